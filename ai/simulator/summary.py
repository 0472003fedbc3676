"""From a run's tallies to what `farkle simulate --json` prints, and `simulate` returns."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import field
from math import isinf

from ai.selfplay.match import Match, MatchCounts
from ai.simulator import significance
from ai.simulator.run import Run
from ai.simulator.significance import Estimate
from farkle.results import UNLESS_NONE, Result
from farkle.rulebook.dice import badge_of


class Scores(Result):
    min: int
    mean: float
    max: int


class BotRecord(Result):
    bot: str
    win_rate: float
    interval: list[float] | None
    score: Scores
    score_interval: list[float] | None
    over: float | None
    rounds: float
    loadout: list[str] | None = field(metadata=UNLESS_NONE)
    badge: str | None = field(metadata=UNLESS_NONE)
    final_scores: Mapping[int, int] = field(repr=False)  # how many games ended on each
    # The same figures with their margins, for drawing.
    likely_wins: Estimate = field(repr=False)
    likely_score: Estimate = field(repr=False)
    likely_rounds: Estimate = field(repr=False)


class Difference(Result):
    ahead: int
    behind: int
    size: float
    real: bool
    luck: float = field(repr=False)  # the most that luck would explain


class ExactScores(Result):
    """The exact figures that simulated solitaire over fixed rounds only estimates."""

    mean: float
    over: float | None


class Simulation(Result):
    games: int
    games_per_second: float = field(compare=False)
    players: list[BotRecord]
    gaps: list[Difference]
    seed: int
    interrupted: bool
    exact: ExactScores | None
    by_rounds: Counter[int] = field(repr=False)  # how many games were decided in each


def interval(estimate: Estimate) -> list[float] | None:
    return None if isinf(estimate.margin) else [estimate.low, estimate.high]


def bot_record(match: Match, tally: MatchCounts, bot: int, over: int | None) -> BotRecord:
    wins, scores = significance.win_rate(tally, bot), tally.scores[bot]
    mean, dice = significance.mean(scores), match.start(bot).player.loadout
    rounds = significance.mean(significance.rounds(tally))
    return BotRecord(
        bot=match.bots[bot],
        win_rate=wins.value,
        interval=interval(wins),
        score=Scores(min=min(scores), mean=mean.value, max=max(scores)),
        score_interval=interval(mean),
        over=None if over is None else significance.over(tally, bot, over).value,
        rounds=rounds.value,
        loadout=[die.name for die in dice] or None,
        badge=badge.name if (badge := badge_of(dice)) else None,
        final_scores=dict(sorted(scores.items())),
        likely_wins=wins,
        likely_score=mean,
        likely_rounds=rounds,
    )


def is_level(match: Match) -> bool:
    """Are the true win rates surely equal? They are if one bot takes every seat in turn."""
    return not any(match.alike) and not match.fixed_seats


def summary(
    match: Match, run: Run, over: int | None, chances: Mapping[int, float] | None
) -> Simulation:
    """`chances` are those of each final score, where they are known exactly."""
    tally, level, exact = run.tallies[0], is_level(match), None
    if chances:
        exact = ExactScores(
            mean=sum(score * chance for score, chance in chances.items()),
            over=None if over is None else significance.above(chances, over),
        )
    return Simulation(
        games=tally.games,
        games_per_second=run.games_per_second,
        players=[bot_record(match, tally, bot, over) for bot in range(len(match.bots))],
        gaps=[
            Difference(
                ahead=gap.ahead,
                behind=gap.behind,
                size=gap.size,
                real=gap.real and not level,
                luck=gap.luck,
            )
            for gap in significance.gaps(tally)
        ],
        seed=match.seed,
        interrupted=run.interrupted,
        exact=exact,
        by_rounds=significance.rounds(tally),
    )
