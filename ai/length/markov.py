"""How long a race lasts, from an absorbing Markov chain for each player. It knows no game."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from math import prod

import numpy as np

from ai.compute.arrays import Floats, Ints
from ai.simulator.significance import round_and_seat

NEGLIGIBLE = 1e-13  # the chain is followed until so few games are still going
MOST_WORK = 10**9  # moves times rounds: a few seconds
_OVERHEAD = 10_000  # what a round costs besides, in moves


class TooLong(Exception):
    """Following the chain to its end would take too much work."""


@dataclass(frozen=True, slots=True, eq=False)
class Chain:
    """One player's moves between unfinished states, and each state's chance of finishing."""

    finishing: Floats
    sources: Ints
    targets: Ints
    chances: Floats

    def step(self, where: Floats) -> Floats:
        moved = np.bincount(self.targets, where[self.sources] * self.chances, len(where))
        return np.asarray(moved, np.float64)


Racer = tuple[Chain, int]  # and the state that they start in


@dataclass(frozen=True, slots=True, eq=False)
class Lengths:
    """When the first player finishes."""

    chances: Floats  # [round - 1, seat]

    @property
    def by_round(self) -> Floats:
        return np.asarray(self.chances.sum(axis=1))

    @property
    def mean(self) -> float:
        return float(self.by_round @ np.arange(1, len(self.chances) + 1))

    @property
    def least(self) -> int:
        return int(np.flatnonzero(self.by_round)[0]) + 1

    def done_by(self, share: float) -> int:
        """The first round by whose end this share of games is decided."""
        reached = np.searchsorted(np.cumsum(self.by_round), share - 1e-12)
        return min(int(reached) + 1, len(self.chances))


def observed(turns: Mapping[int, int], players: int) -> Lengths:
    """From how many games were decided in each turn, counted from 1 across all players."""
    games = np.zeros((round_and_seat(max(turns), players)[0] + 1, players))
    for turn, count in turns.items():
        games[round_and_seat(turn, players)] = count
    return Lengths(games / games.sum())


def race(racers: Sequence[Racer]) -> Lengths:
    """Players who don't affect each other, in seat order. Raises TooLong.

    A game is still going if every player is, so the chances that each is simply multiply.
    """
    where = {racer: np.eye(1, len(racer[0].finishing), racer[1])[0] for racer in racers}
    work = sum(len(chain.chances) + _OVERHEAD for chain, _ in where)
    unfinished, ends = [1.0] * len(racers), []
    for _ in range(MOST_WORK // work):
        finish = {racer: float(racer[0].finishing @ now) for racer, now in where.items()}
        where = {racer: racer[0].step(now) for racer, now in where.items()}
        left = {racer: float(now.sum()) for racer, now in where.items()}
        for seat, racer in enumerate(racers):
            ends.append(finish[racer] * prod(unfinished[:seat] + unfinished[seat + 1 :]))
            unfinished[seat] = left[racer]
        if prod(unfinished) < NEGLIGIBLE:
            return Lengths(np.reshape(ends, (-1, len(racers))))
    raise TooLong
