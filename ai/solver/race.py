"""A two-player game to a target, laid out as arrays for value iteration."""

from itertools import product
from typing import NamedTuple

import numpy as np

from ai.solution.grid import Grid
from ai.solution.last_turn import NEVER, LastTurn
from ai.solution.solution import closing
from ai.solution.turn import Array, Ints

SETTLED = 4e-6  # a Newton step this small leaves an error near the rounding of a float
MOST_STEPS = 60
UNLIKELY = 2e-7  # for each bank that is made, even by a player who risks all


class Race(NamedTuple):
    """A game to a target. Scores are in units above the lowest."""

    table: Array  # [side, my mode, their mode, their score, mine], as I end a turn; flat
    memory: Array  # the same shape: slopes for `kernels.settle`, or changes for `kernels.sweep`
    sides: int
    modes: int
    size: int
    width: int
    scores: Ints  # by mode: how many are solved
    least: Ints  # by mode: the minimum, in steps
    next_mode: Ints  # by mode: after a farkle
    drop: Ints  # by mode: what that farkle costs
    tops: Array  # [side, my score, theirs]: the stakes worth telling apart
    planes: Ints  # [n]: a side, my mode and theirs, the longest streaks first
    groups: Ints  # where each run of planes with equal streaks starts, and then the end
    bold: bool = True  # may a sweep extrapolate?

    @property
    def shape(self) -> tuple[int, ...]:
        return self.sides, self.modes, self.modes, self.size, self.width

    @property
    def chances(self) -> Array:
        """A view of the table, for the scores below the target."""
        return self.table.reshape(self.shape)[..., : self.size]


def _tops(grid: Grid, chase: LastTurn) -> Array:
    """[side, my score, theirs]: the stake, in steps, from which a bank is as good as a win.

    Past the target, that is where the chance of getting so far, times the rival's chance of
    catching up, is too small to matter. Where banks are rare it must be smaller, as games are long.
    """
    size, stride, reach = grid.size, grid.stride, chase.table[0]
    unlikely = max(UNLIKELY * reach[grid.least(grid.modes - 1)], NEVER)
    me, rival = np.ogrid[:size, :size]
    tops = np.empty((grid.sides, size, size), np.int32)
    tops[:] = -((me - size) // stride)
    for side in filter(grid.answered, range(grid.sides)):
        # For each stake, the least lead that makes it safe enough; then the other way about.
        lead = np.searchsorted(-reach, -unlikely / np.maximum(reach, unlikely), "left")
        head_start = lead - np.arange(len(reach))
        past = np.searchsorted(-head_start, -((me - rival) // stride), "left")
        np.maximum(tops[side], past, out=tops[side], casting="unsafe")
    return np.minimum(tops, chase.horizon)


def new_race(grid: Grid, chase: LastTurn) -> Race:
    size, modes = grid.size, range(grid.modes)
    tops = _tops(grid, chase)
    least = np.array([grid.least(mode) for mode in modes], np.int64)
    furthest = np.arange(size) + grid.stride * (np.maximum(tops.max(axis=(0, 2)), least.max()) - 1)
    width = max(int(furthest.max()) + 1, size)
    table = np.full((grid.sides, grid.modes, grid.modes, size, width), 0.5)
    table[:, 0, :, :, size:] = closing(grid, chase, width - size)
    next_mode, cost = np.array([grid.after_farkle(mode) for mode in modes], np.int64).T
    every = product(range(grid.sides), modes, modes)
    planes = np.array(list(every), np.int64)
    streaks = (planes[:, 1:] % grid.streaks).sum(axis=1)
    return Race(
        table.ravel(),
        np.full(table.size, 0.0 if grid.rules.farkle_penalty else 0.3),
        grid.sides,
        grid.modes,
        size,
        width,
        np.array([size if mode < grid.streaks else grid.unopened for mode in modes], np.int64),
        least,
        next_mode.copy(),
        cost // grid.unit,
        tops,
        planes[np.argsort(-streaks, kind="stable")],
        np.concatenate([[0], np.bincount(streaks)[::-1].cumsum()]),
    )
