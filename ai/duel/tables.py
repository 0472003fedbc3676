"""Reading a solved game: my chance against one rival as I end a turn, with that rival to throw."""

from abc import ABC, abstractmethod
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from ai.duel.chase import Chase
from ai.duel.grid import Grid
from ai.duel.turns import Array, Floats, Ints

ALMOST = np.float32(1 - 1e-7)  # only a game that is really won is worth 1


class Pairs(NamedTuple):
    """Me and a rival, in each of many games."""

    score: Ints
    mode: Ints
    rival_score: Ints
    rival_mode: Ints
    second: Ints  # 1 if the rival sits before me
    rounds_left: Ints  # after this one, where rounds are fixed


def closing(grid: Grid, chase: Chase, width: int) -> Array:
    """[side, their mode, their score, units past the target]: my chance once I have banked so."""
    chances = np.ones((grid.sides, grid.modes, grid.size, width), np.float32)
    leads = np.arange(1, grid.size + width + 1) * grid.unit
    for side in filter(grid.answered, range(grid.sides)):
        odd = -grid.edge if side else grid.edge
        for mode in range(grid.modes):
            held = 1 - chase.chance(leads + odd, grid.minimum(mode))
            chances[side, mode] = sliding_window_view(held, width)[grid.size - 1 :: -1]
    return chances


class Solution(ABC):
    def __init__(self, grid: Grid, chase: Chase, table: Array) -> None:
        self.grid, self.chase, self.table = grid, chase, table

    @abstractmethod
    def chance(self, pairs: Pairs) -> Floats:
        """As things stand, while nobody has reached the target."""

    @abstractmethod
    def banking(self, pairs: Pairs, rows: int) -> Array:
        """[game, n]: after I bank n steps more."""


class RaceSolution(Solution):
    def _units(self, score: Ints) -> Ints:
        grid = self.grid
        return np.maximum(grid.size + (score - grid.rules.target) // grid.unit, 0)

    @cached_property
    def _banked(self) -> Array:
        """The table for a player who has just banked, going on past the target."""
        past = closing(self.grid, self.chase, 2 * self.chase.horizon * self.grid.stride + 1)
        return np.concatenate([np.minimum(self.table[:, 0], ALMOST), past], axis=-1)

    def chance(self, pairs: Pairs) -> Floats:
        side, rival = pairs.second % self.grid.sides, self._units(pairs.rival_score)
        chances = self.table[side, pairs.mode, pairs.rival_mode, rival, self._units(pairs.score)]
        return np.minimum(chances, ALMOST).astype(np.float64)

    def banking(self, pairs: Pairs, rows: int) -> Array:
        grid, side = self.grid, pairs.second % self.grid.sides
        me = np.minimum(self._units(pairs.score), grid.size + self.chase.horizon * grid.stride)
        runs = sliding_window_view(self._banked, (rows - 1) * grid.stride + 1, axis=-1)
        return runs[..., :: grid.stride][side, pairs.rival_mode, self._units(pairs.rival_score), me]


class RoundsSolution(Solution):
    """With more turns to go than were solved, a lead counts for less, by the square root."""

    @cached_property
    def _level(self) -> Floats:
        """[turns to go, my mode, their mode]: the place of the lead that makes the game even."""
        return np.asarray((1 - self.table).sum(axis=-1, dtype=np.float64) - 1 / 2)

    def _at(self, pairs: Pairs, mode: Ints, rows: int) -> Floats:
        solved, _, _, size = self.table.shape
        left = 2 * pairs.rounds_left + 1 - pairs.second
        known = np.minimum(left, solved - 1 - (left + solved - 1) % 2)
        lead = (pairs.score - pairs.rival_score)[:, None] / self.grid.step + np.arange(rows)
        place = lead + size // 2
        if (known < left).any():
            level = self._level[known, mode, pairs.rival_mode][:, None]
            shrink = 1 - np.sqrt(np.maximum(known, 1) / np.maximum(left, 1))
            place -= (place - level) * shrink[:, None]
        place = place.clip(0, size - 1)
        below = np.minimum(place.astype(np.int64), size - 2)
        plane = (known * self.grid.modes + mode) * self.grid.modes + pairs.rival_mode
        cell, flat = plane[:, None] * size + below, self.table.ravel()
        low = flat[cell].astype(np.float64)
        chances: Floats = np.minimum(low + (flat[cell + 1] - low) * (place - below), ALMOST)
        chances[left == 0] = (np.sign(lead[left == 0]) + 1) / 2
        return chances

    def chance(self, pairs: Pairs) -> Floats:
        return self._at(pairs, pairs.mode, 1)[:, 0]

    def banking(self, pairs: Pairs, rows: int) -> Array:
        return self._at(pairs, np.zeros_like(pairs.mode), rows)


def solution_of(grid: Grid, chase: Chase, table: Array) -> Solution:
    return (RoundsSolution if grid.rules.rounds else RaceSolution)(grid, chase, table)
