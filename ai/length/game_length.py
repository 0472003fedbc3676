"""What `farkle length --json` prints, and `length` returns."""

from collections.abc import Sequence
from dataclasses import field
from numbers import Real
from typing import Any

from ai import BOARD_TURN_SECONDS, DICE_TURN_SECONDS, PLAYING, Stages
from ai.length.board import board_lengths, play_board
from ai.length.board_file import load_board
from ai.length.forecast import Forecast, Sample, all_alike, forecast
from ai.length.markov import Lengths
from ai.selfplay.match import Match, seed_or_any
from ai.simulator import significance
from ai.simulator.summary import interval
from farkle.errors import BadInput
from farkle.game.state import Bot
from farkle.results import Result
from farkle.rulebook.dice import Badge, Loadout
from farkle.rulebook.rules import Rules
from farkle.text import must_be

LONGEST_TURN = 86_400  # seconds
SHARES = {"median": 0.5, "p95": 0.95, "p99": 0.99}  # of games that have ended
NOT_FOR_A_BOARD = ("rules", "bot", "loadouts", "badges")  # of the arguments of `game_length`


class Rounds(Result):
    """Of the round in which someone first finishes."""

    mean: float
    median: int
    p95: int
    p99: int
    distribution: list[float]  # from round 1

    def rows(self) -> list[dict[str, Any]]:
        return [{"round": n, "chance": chance} for n, chance in enumerate(self.distribution, 1)]


class PlayedRounds(Rounds):
    games: int
    seed: int
    interval: list[float] | None  # of the mean
    likely_mean: significance.Estimate = field(repr=False)


class GameLength(Rounds):
    minutes: float
    minutes_p95: float
    turn_seconds: float
    exact: bool
    check: PlayedRounds | None
    forecast: Forecast = field(repr=False)
    match: Match | None = field(repr=False)  # None on a board


def game_length(
    rules: Rules,
    players: int,
    *,
    bot: str | None = None,
    function: Bot | None = None,
    loadouts: Sequence[Loadout] = (),
    badges: tuple[Badge | None, ...] = (),
    board: str | None = None,
    check: int | None = None,
    turn_seconds: float | None = None,
    seed: int | None = None,
    stages: Stages,
    keep_partial: bool = True,
) -> GameLength:
    """Of the race game on that `board`, or else of Farkle. A `bot` only labels a `function`."""
    seed = seed_or_any(seed)
    if board is not None:
        found = _on_a_board(board, players, check, seed, stages, keep_partial)
        return _result(found, turn_seconds or BOARD_TURN_SECONDS, seed, None)
    match = all_alike(rules, players, seed, bot, loadouts, badges, function)
    found = forecast(match, check, stages, keep_partial)
    return _result(found, turn_seconds or DICE_TURN_SECONDS, seed, match)


def _on_a_board(
    source: str, players: int, check: int | None, seed: int, stages: Stages, keep_partial: bool
) -> Forecast:
    board = load_board(source)
    lengths = board_lengths(board, players)
    with stages(PLAYING) as progress:
        turns = play_board(board, players, check, seed, progress, keep_partial) if check else None
    return Forecast(lengths, sample=Sample(turns, players) if turns else None)


def _rounds(lengths: Lengths) -> dict[str, Any]:
    done = {key: lengths.done_by(share) for key, share in SHARES.items()}
    return {"mean": lengths.mean, **done, "distribution": lengths.by_round.tolist()}


def _result(found: Forecast, seconds: float, seed: int, match: Match | None) -> GameLength:
    played = None
    if sample := found.sample:
        mean = significance.mean(significance.in_rounds(sample.turns, sample.players))
        played = PlayedRounds(
            **_rounds(sample.lengths),
            games=sample.games,
            seed=seed,
            interval=interval(mean),
            likely_mean=mean,
        )
    return GameLength(
        **_rounds(found.lengths),
        minutes=found.mean_turns * seconds / 60,
        minutes_p95=found.turns_by(SHARES["p95"]) * seconds / 60,
        turn_seconds=seconds,
        exact=found.exact,
        check=played,
        forecast=found,
        match=match,
    )


def refuse_with_a_board(flag: str, given: Sequence[str]) -> None:
    """`given` has those of `NOT_FOR_A_BOARD` that were chosen, as the user wrote their names."""
    if given:
        raise BadInput(f"{flag} takes no {given[0]}: that is for Farkle.")


def as_turn_seconds(name: str, given: object) -> float:
    if not (isinstance(given, Real) and 0 < float(given) <= LONGEST_TURN):
        raise must_be(name, "more than 0, and no more than a day", given)
    return float(given)
