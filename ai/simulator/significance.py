"""From counts to estimates, and to whether a difference between them is more than luck."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations
from math import comb, inf, sqrt

from ai.selfplay.match import MatchCounts
from ai.simulator.students_t import students_t


def _reach(comparisons: int = 1, freedom: float = inf) -> float:
    """How many standard errors luck exceeds 1 time in 20, over so many tries (Bonferroni)."""
    return students_t(0.05 / comparisons, freedom)


@dataclass(frozen=True, slots=True)
class Estimate:
    value: float
    low: float  # the 95% interval
    high: float
    freedom: float = inf  # degrees of freedom, where the spread was itself estimated

    @property
    def margin(self) -> float:
        return (self.high - self.low) / 2


def share(hits: float, tries: int) -> Estimate:
    """With Wilson's interval, which holds near 0 and 1 too."""
    value, pull = hits / tries, _reach() ** 2 / tries
    middle = (value + pull / 2) / (1 + pull)
    margin = sqrt(pull * value * (1 - value) + pull**2 / 4) / (1 + pull)
    return Estimate(value, max(min(middle - margin, value), 0), min(max(middle + margin, value), 1))


def mean(counts: Mapping[int, int]) -> Estimate:
    """With Student's interval, which is endless for a single game."""
    games = sum(counts.values())
    total = sum(value * times for value, times in counts.items())
    squares = sum(value**2 * times for value, times in counts.items())
    spread = (games * squares - total**2) / (games**2 * (games - 1)) if games > 1 else inf
    value, freedom = total / games, max(games - 1, 1)
    margin = _reach(freedom=freedom) * sqrt(spread)
    return Estimate(value, value - margin, value + margin, freedom)


def _credit(winners: int, bot: int) -> float:
    """Those who tie share one win."""
    return (winners >> bot & 1) / winners.bit_count()


def win_rate(tally: MatchCounts, bot: int) -> Estimate:
    # Sorted, so that the sum is the same whichever chunk came in first.
    wins = sum(_credit(winners, bot) * n for winners, n in sorted(tally.winners.items()))
    return share(wins, tally.games)


def above(weights: Mapping[int, float], points: int) -> float:
    """The counts, or the chances, of all the scores over these points."""
    return sum(weight for score, weight in weights.items() if score > points)


def over(tally: MatchCounts, bot: int, points: int) -> Estimate:
    return share(above(tally.scores[bot], points), tally.games)


def round_and_seat(turn: int, players: int) -> tuple[int, int]:
    """Both from 0, of a turn that is counted from 1 across all players."""
    return divmod(turn - 1, players)


def in_rounds(turns: Mapping[int, int], players: int) -> Counter[int]:
    """How many games were decided in each round, from how many were in each turn."""
    counts: Counter[int] = Counter()
    for turn, games in turns.items():
        counts[round_and_seat(turn, players)[0] + 1] += games
    return counts


def rounds(tally: MatchCounts) -> Counter[int]:
    return in_rounds(tally.turns, len(tally.scores))


@dataclass(frozen=True, slots=True)
class Gap:
    """The difference between two bots' win rates."""

    ahead: int
    behind: int
    size: float
    luck: float  # the most that luck would explain

    @property
    def real(self) -> bool:
        return self.size > self.luck


def gaps(tally: MatchCounts) -> list[Gap]:
    """For every two bots, best first. They sat at the same games, so this is a sign test."""
    bots = range(len(tally.scores))
    ranked = sorted(bots, key=lambda bot: -win_rate(tally, bot).value)
    found = []
    for ahead, behind in combinations(ranked, 2):
        leads = [
            (_credit(winners, ahead) - _credit(winners, behind), games)
            for winners, games in sorted(tally.winners.items())
        ]
        size = sum(lead * games for lead, games in leads)
        spread = sqrt(sum(lead**2 * games for lead, games in leads))
        luck = _reach(comb(len(bots), 2)) * spread + 1  # the 1 is a continuity correction
        found.append(Gap(ahead, behind, size / tally.games, luck / tally.games))
    return found


def level_with_best(ranked: Sequence[Estimate]) -> list[int]:
    """The places, after the first, that luck alone could have kept from the top."""
    best, freedom = ranked[0], min(each.freedom for each in ranked)
    stretch = _reach(max(len(ranked) - 1, 1), freedom) / _reach(1, freedom)
    return [
        place
        for place, other in enumerate(ranked[1:], 1)
        if abs(best.value - other.value) <= stretch * sqrt(best.margin**2 + other.margin**2)
    ]
