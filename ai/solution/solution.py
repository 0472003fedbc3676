"""Reading a solved game: my chance against one rival as I end a turn, with that rival to throw."""

from abc import ABC, abstractmethod
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from ai.solution.grid import Grid
from ai.solution.last_turn import LastTurn
from ai.solution.turn import Array, Floats, Ints

ALMOST = np.float32(1 - 1e-7)  # only a game that is really won is worth 1


class Pairs(NamedTuple):
    """A player ending a turn, and one rival, in each of many games."""

    score: Ints
    mode: Ints
    rival_score: Ints
    rival_mode: Ints
    second: Ints  # 1 if the rival sits before me
    rounds_left: Ints  # after this one, where rounds are fixed


def units(grid: Grid, score: Ints, beyond: int = 0) -> Ints:
    """A score's place in the table, which may go on so many units past the target."""
    places = grid.size + (score - grid.rules.target) // grid.unit
    within: Ints = np.minimum(np.maximum(places, 0), grid.size - 1 + beyond)
    return within


def closing(grid: Grid, chase: LastTurn, width: int) -> Array:
    """[side, their mode, their score, units past the target]: my chance once I have banked so."""
    chances = np.ones((grid.sides, grid.modes, grid.size, width), np.float32)
    leads = np.arange(1, grid.size + width + 1) * grid.unit
    for side in filter(grid.answered, range(grid.sides)):
        odd = -grid.edge if side else grid.edge
        for mode in range(grid.modes):
            safe = 1 - chase.chance(leads + odd, grid.minimum(mode))
            chances[side, mode] = sliding_window_view(safe, width)[grid.size - 1 :: -1]
    return chances


class Solution(ABC):
    """The value function of a two-player game: every win chance at the end of a turn."""

    def __init__(self, grid: Grid, chase: LastTurn, table: Array) -> None:
        self.grid, self.chase, self.table = grid, chase, table

    def plan_from(self, stake: int) -> int:
        """The stake to plan a turn from. A plan reaches only so far above where it starts."""
        step = self.grid.step
        return stake - stake // step % max(self.chase.horizon // 8, 1) * step

    @abstractmethod
    def chance(self, pairs: Pairs) -> Floats:
        """As things stand, while nobody has reached the target."""

    @abstractmethod
    def banking(self, pairs: Pairs, rows: int) -> Array:
        """[game, n]: after I bank n steps more."""


class RaceSolution(Solution):
    """A game to a target. The table is by [side, my mode, their mode, their score, mine]."""

    @cached_property
    def _banked(self) -> Array:
        """The table for a player who has just banked, going on past the target."""
        past = closing(self.grid, self.chase, 2 * self.chase.horizon * self.grid.stride + 1)
        return np.concatenate([np.minimum(self.table[:, 0], ALMOST), past], axis=-1)

    def chance(self, pairs: Pairs) -> Floats:
        side, rival = pairs.second % self.grid.sides, units(self.grid, pairs.rival_score)
        chances = self.table[
            side, pairs.mode, pairs.rival_mode, rival, units(self.grid, pairs.score)
        ]
        return np.minimum(chances, ALMOST).astype(np.float64)

    def banking(self, pairs: Pairs, rows: int) -> Array:
        grid, side = self.grid, pairs.second % self.grid.sides
        me = units(grid, pairs.score, self.chase.horizon * grid.stride + 1)
        runs = sliding_window_view(self._banked, (rows - 1) * grid.stride + 1, axis=-1)
        return runs[..., :: grid.stride][
            side, pairs.rival_mode, units(self.grid, pairs.rival_score), me
        ]


class RoundsSolution(Solution):
    """A game of fixed rounds. The table is by [turns to go, my mode, their mode, my lead].

    With more turns to go than were solved, a lead counts for less, by the square root.
    """

    @cached_property
    def _level(self) -> Floats:
        """[turns to go, my mode, their mode]: the place of the lead that makes the game even."""
        return np.asarray((1 - self.table).sum(axis=-1, dtype=np.float64) - 1 / 2)

    @cached_property
    def _padded(self) -> Array:
        """With a turn's reach of lost leads before the table, and of won ones after it."""
        reach = self.chase.horizon + 2
        return np.pad(np.minimum(self.table, ALMOST), [(0, 0)] * 3 + [(reach, reach)], "edge")

    def _at(self, pairs: Pairs, mode: Ints, rows: int) -> Array:
        solved, _, _, size = self.table.shape
        left = 2 * pairs.rounds_left + 1 - pairs.second
        known = np.minimum(left, solved - 1 - (left + solved - 1) % 2)
        lead, width = (pairs.score - pairs.rival_score) / self.grid.step, self._padded.shape[-1]
        place = (lead + width // 2).clip(0, width - rows - 1)
        runs = sliding_window_view(self._padded, rows + 1, axis=-1)
        run = runs[known, mode, pairs.rival_mode, place.astype(np.int64)]
        chances: Array = run[:, :-1] + np.diff(run) * (place % 1).astype(np.float32)[:, None]
        if (last := left == 0).any():
            chances[last] = (np.sign(lead[last, None] + np.arange(rows)) + 1) / 2
        if (early := known < left).any():
            plane = known[early], mode[early], pairs.rival_mode[early]
            level = self._level[plane][:, None]
            beyond = lead[early, None] + np.arange(rows) + size // 2 - level
            shrunk = level + beyond * np.sqrt(known[early] / left[early])[:, None]
            chances[early] = self._between(plane, shrunk + (width - size) // 2)
        return chances

    def _between(self, plane: tuple[Ints, ...], places: Floats) -> Array:
        """The padded table, read at places that need not be whole."""
        places = places.clip(0, self._padded.shape[-1] - 2)
        below, planes = places.astype(np.int64), [index[:, None] for index in plane]
        low, high = self._padded[*planes, below], self._padded[*planes, below + 1]
        return np.asarray(low + (high - low) * (places - below))

    def chance(self, pairs: Pairs) -> Floats:
        return self._at(pairs, pairs.mode, 1)[:, 0].astype(np.float64)

    def banking(self, pairs: Pairs, rows: int) -> Array:
        return self._at(pairs, np.zeros_like(pairs.mode), rows)


def solution_of(grid: Grid, chase: LastTurn, table: Array) -> Solution:
    return (RoundsSolution if grid.rules.rounds else RaceSolution)(grid, chase, table)
