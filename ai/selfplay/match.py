"""What is to be simulated, and what came of it."""

from collections import Counter
from dataclasses import dataclass, field
from typing import NamedTuple, Self

import numpy as np

from ai.players.registry import built_in
from ai.selfplay.arrays import Ints
from farkle.errors import FarkleError
from farkle.rulebook.rules import Rules
from farkle.text import listed

# A game is given up after so many turns, or so many without a new highest score.
MOST_TURNS = 250_000
MOST_IDLE_TURNS = 20_000


def as_played(name: str, seats: int) -> str:
    """With nobody to beat, `perfect` is `solved`."""
    return "solved" if seats == 1 and built_in(name) == "perfect" else name


@dataclass(frozen=True, slots=True)
class Match:
    """Numbered games between some bots. Unless seats are fixed, each game has the next first."""

    rules: Rules
    bots: tuple[str, ...]
    seed: int
    fixed_seats: bool = False

    def seating(self, games: range) -> Ints:
        """Which bot has each seat, in each game."""
        seats = np.arange(len(self.bots), dtype=np.int64)
        orders = (seats[:, None] * (not self.fixed_seats) + seats) % len(seats)
        first = games.start % len(seats)
        return np.tile(orders, (len(games) // len(seats) + 2, 1))[first : first + len(games)]

    def endless(self) -> FarkleError:
        return FarkleError(
            f"These games can't end in practice: with {listed(list(dict.fromkeys(self.bots)))}, "
            f"one went {MOST_IDLE_TURNS:,} turns without a new highest score, or "
            f"{MOST_TURNS:,} in all. Try a lower target or penalty, another bot, or --rounds."
        )


class Results(NamedTuple):
    """A row for each game."""

    scores: Ints  # by seat
    turns: Ints  # the turn, from 1, in which the target was reached; or the last of fixed rounds


def counted(values: Ints) -> Counter[int]:
    distinct, times = np.unique(values, return_counts=True)
    return Counter(dict(zip(distinct.tolist(), times.tolist(), strict=True)))


@dataclass(frozen=True, slots=True)
class Tally:
    """Whole-number counts, so that adding tallies in any order gives the very same sum."""

    scores: tuple[Counter[int], ...]  # for each bot, the games that ended on each score
    winners: Counter[int] = field(default_factory=Counter)  # bit n is set if bot n won or tied
    turns: Counter[int] = field(default_factory=Counter)  # as in Results

    @classmethod
    def empty(cls, match: Match) -> Self:
        return cls(tuple(Counter() for _ in match.bots))

    @classmethod
    def of(cls, results: Results, seating: Ints) -> Self:
        by_bot = np.empty(seating.shape[::-1], np.int64)
        by_bot[seating.T, np.arange(len(seating))] = results.scores.T
        best = by_bot.max(axis=0)
        winners = np.zeros_like(best)
        for bot, scores in enumerate(by_bot):
            winners += (scores == best) * (1 << bot)
        return cls(tuple(map(counted, by_bot)), counted(winners), counted(results.turns))

    @property
    def games(self) -> int:
        return self.turns.total()

    def __add__(self, other: "Tally") -> "Tally":
        scores = tuple(a + b for a, b in zip(self.scores, other.scores, strict=True))
        return Tally(scores, self.winners + other.winners, self.turns + other.turns)
