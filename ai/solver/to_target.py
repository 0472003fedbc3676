"""Solving a two-player game to a target, from the highest scores down.

A turn at scores (a, b) needs only the pairs with a higher a or b. So the pairs are cut into tiles,
by the lesser score and by the total, and the tiles of each wave are independent of each other.
"""

from collections.abc import Callable
from dataclasses import replace
from itertools import product

import numpy as np

from ai import Progress
from ai.cores import cores, share_out
from ai.solution.grid import Grid, steps
from ai.solution.last_turn import LastTurn
from ai.solution.turn import Array
from ai.solver import kernels
from ai.solver.converge import Sweep, converge
from ai.solver.kernels import Tile
from ai.solver.race import SETTLED, Race, new_race
from ai.solver.throws import program

BAND = 32  # lesser scores in a tile: one for each lane
SPAN = 16  # totals in a tile


def _waves(size: int) -> list[list[Tile]]:
    waves: dict[int, list[Tile]] = {}
    for band, span in product(range(steps(size, BAND)), range(steps(2 * size - 1, SPAN))):
        low, high = band * BAND, min((band + 1) * BAND, size)
        least, end = max(span * SPAN, 2 * low), min((span + 1) * SPAN, high + size - 1)
        if least < end:
            waves.setdefault(band + span, []).append(Tile(low, high, least, end))
    return [waves[n] for n in sorted(waves, reverse=True)]


def _sweeper(grid: Grid, race: Race, kernel: Callable[..., float]) -> Sweep:
    top, turns = int(max(race.tops.max(), race.least.max())), 2 * BAND * len(race.planes)
    throws = program(grid.rules, top, np.float32)
    workers = min(cores(), steps(grid.size, BAND))
    benches = [
        kernels.bench(throws, top, turns, grid.stride, not grid.chased) for _ in range(workers)
    ]
    waves = _waves(grid.size)
    effort = np.cumsum([sum(2 * grid.size - tile.least_total for tile in wave) for wave in waves])

    def sweep(bold: bool, progress: Progress) -> float:
        changes, game = [0.0], race._replace(bold=bold)

        def work(worker: int, tile: Tile) -> None:
            changes.append(kernel(game, tile, throws, benches[worker]))

        for wave, done in zip(waves, effort / effort[-1], strict=True):
            share_out(wave, work, workers)
            progress(float(done))
        return max(changes)

    return sweep


def solve_race(grid: Grid, chase: LastTurn, progress: Progress) -> Array:
    """[side, my mode, their mode, their score, mine]: my chance as I end a turn."""
    race = new_race(grid, chase)
    table = race.chances
    if grid.rules.farkle_penalty:
        # The game without the penalty is a good first guess, and costs less than one sweep.
        mild = replace(grid, rules=replace(grid.rules, farkle_penalty=0, farkle_streak=1))
        opened = np.arange(grid.modes) // grid.streaks
        table[...] = solve_race(mild, chase, lambda share: None)[:, opened[:, None], opened]
    elif _sweeper(grid, race, kernels.settle)(True, progress) < SETTLED:
        return table.astype(np.float32)
    converge(table, _sweeper(grid, race, kernels.sweep), progress)
    return table.astype(np.float32)
