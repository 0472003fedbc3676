"""Solving a two-player game to a target, by value iteration from the highest scores down.

A turn at scores (a, b) needs only the pairs with a higher a or b. So the pairs are cut into tiles,
by the lesser score and by the total, and the tiles on one wavefront can be solved in parallel.
"""

from collections.abc import Callable, Iterable
from dataclasses import replace
from itertools import product

import numpy as np

from ai import Progress
from ai.cores import cores, share_out
from ai.solution.grid import Grid, steps
from ai.solution.last_turn import LastTurn
from ai.solution.turn import Array
from ai.solver import kernels
from ai.solver.converge import converge
from ai.solver.kernels import Tile
from ai.solver.race import SETTLED, Race, new_race
from ai.solver.throws import program

BAND = 32  # lesser scores in a tile: one for each lane
SPAN = 16  # totals in a tile
# Under a penalty the end of the game is the slowest part to settle, the cheapest to sweep, and
# feeds all the rest. So these many of the highest bands are swept in turn, ahead of the first whole
# sweep, the second, and each later one.
ENDGAMES = (2, 2, 4, 2), (2, 2, 4), (2,)
_ROUGH = 0.01  # more than a rough sweep is out by


def _waves(size: int) -> list[list[Tile]]:
    waves: dict[int, list[Tile]] = {}
    for band, span in product(range(steps(size, BAND)), range(steps(2 * size - 1, SPAN))):
        low, high = band * BAND, min((band + 1) * BAND, size)
        least, end = max(span * SPAN, 2 * low), min((span + 1) * SPAN, high + size - 1)
        if least < end:
            waves.setdefault(band + span, []).append(Tile(low, high, least, end))
    return [waves[n] for n in sorted(waves, reverse=True)]


class _Sweeper:
    """Runs a kernel over a game's tiles, a wave at a time, on every core."""

    def __init__(self, grid: Grid, race: Race, kernel: Callable[..., float]) -> None:
        top, turns = int(max(race.tops.max(), race.least.max())), 2 * BAND * len(race.planes)
        self._race, self._kernel, self._waves = race, kernel, _waves(grid.size)
        self._throws, self._rising = program(grid.rules, top, np.float32), not grid.chased
        self._benches = [
            kernels.bench(self._throws, top, turns, grid.stride, self._rising)
            for _ in range(min(cores(), steps(grid.size, BAND)))
        ]
        self._sweeps = 0

    def _endgame(self, bands: int) -> list[list[Tile]]:
        """The waves of just the highest bands; none, if those are the whole game."""
        lowest = (steps(self._race.size, BAND) - bands) * BAND
        waves = ([tile for tile in wave if tile.low >= lowest > 0] for wave in self._waves)
        return [wave for wave in waves if wave]

    def run(
        self,
        extrapolate: bool,
        progress: Progress,
        endgames: Iterable[int] = (),
        rough: bool = False,
    ) -> float:
        """The largest change. A rough run takes it that more points are never worse."""
        changes, race = [0.0], self._race._replace(bold=extrapolate)
        benches = [bench._replace(rising=self._rising or rough) for bench in self._benches]

        def work(worker: int, tile: Tile) -> None:
            changes.append(self._kernel(race, tile, self._throws, benches[worker]))

        waves = [wave for bands in endgames for wave in self._endgame(bands)] + self._waves
        effort = np.cumsum([sum(2 * race.size - t.least_total for t in wave) for wave in waves])
        for wave, done in zip(waves, effort / effort[-1], strict=True):
            share_out(wave, work, len(benches))
            progress(float(done))
        return max(changes)

    def sweep(self, extrapolate: bool, progress: Progress) -> float:
        """The next sweep of value iteration. The first is rough, so it must not be the last."""
        endgames, first = ENDGAMES[min(self._sweeps, len(ENDGAMES) - 1)], self._sweeps == 0
        self._sweeps += 1
        change = self.run(extrapolate, progress, endgames, rough=first)
        return max(change, _ROUGH) if first else change


def _without_penalty(grid: Grid, chase: LastTurn) -> Array:
    """Roughly, the table if farkles cost nothing: a first guess that costs less than a sweep."""
    mild = replace(grid, rules=replace(grid.rules, farkle_penalty=0, farkle_streak=1))
    race, opened = new_race(mild, chase), np.arange(grid.modes) // grid.streaks
    _Sweeper(mild, race, kernels.settle).run(True, lambda share: None, rough=True)
    return race.chances[:, opened[:, None], opened]


def solve_race(grid: Grid, chase: LastTurn, progress: Progress) -> Array:
    """[side, my mode, their mode, their score, mine]: my chance as I end a turn."""
    race = new_race(grid, chase)
    if grid.rules.farkle_penalty:
        race.chances[...] = _without_penalty(grid, chase)
    elif _Sweeper(grid, race, kernels.settle).run(True, progress) < SETTLED:
        return race.chances.astype(np.float32)
    converge(race.chances, _Sweeper(grid, race, kernels.sweep).sweep, progress)
    return race.chances.astype(np.float32)
