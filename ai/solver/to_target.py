"""Value iteration for a game to a target, from the highest total of the scores down."""

from dataclasses import replace
from itertools import chain, repeat

import numpy as np

from ai import Progress, part_of
from ai.compute.arrays import Array
from ai.solver.converge import converge, converge_shares
from ai.solver.grid import Grid
from ai.solver.last_round import solve_last_round
from ai.solver.last_turn import LastTurns
from ai.solver.race import Race, Wave
from ai.solver.rings import settle_pairs, settle_rings
from ai.solver.solution import RaceSolution, Solution
from ai.solver.turn import TurnBackend, unscaled, unscaled_shares

# Under a penalty the end of the game is the slowest part to settle, the cheapest to sweep, and
# feeds all the rest. So these many of the highest scores are swept in turn, ahead of the first
# whole sweep, the second, and each later one. They save `facebook` two of five sweeps.
ENDGAMES = (60, 60, 120, 60), (60, 60, 120), (60,)
_SWING = 1e-4  # a smaller change of direction is not counted as one
_FREE_SWINGS = 3  # are usual on the way to a steady figure
_DAMPING = 0.6  # of a position's steps, for each further swing
_ROUGH = 0.01  # more than a rough sweep is out by


def _without_falls(race: Race, progress: Progress, rough: bool = False) -> Array:
    """Solve a game in which scores never fall, and give its table."""
    if race.grid.seats == 2:
        slopes = np.full(len(race.cells), 0.3, np.float32)  # each is the chance of a farkle
        for wave in race.waves(progress):
            settle_pairs(race, wave, slopes, rough)
    else:
        for wave in race.waves(progress):
            settle_rings(race, wave, rough)
    return race.chances


class _Sweeps:
    """Gauss-Seidel sweeps over a game for two in which scores can fall.

    A fall leads to a turn that the sweep has yet to play. After a penalty, a bold sweep corrects
    the last one's figure for that turn by how much a neighbour has since moved.
    """

    def __init__(self, race: Race) -> None:
        self._race, self._changes = race, np.zeros(len(race.cells), np.float32)
        # Losing the whole score leads too far for a neighbour or the endgame to be of any help.
        self._near = bool(race.grid.rules.flat_penalty)
        self._endgames = chain(ENDGAMES, repeat(ENDGAMES[-1])) if self._near else repeat(())
        # Playing the guess and the first sweep roughly saves 7% of the kernel's time on `zilch`.
        self._rough = race.grid.chased

    def _improve(self, wave: Wave, bold: bool) -> None:
        race, table, changes = self._race, self._race.cells.ravel(), self._changes
        farkle = table.take(wave.farkles)
        if bold and self._near:
            farkle = np.minimum(np.maximum(farkle + changes.take(wave.neighbours), 0), 1)
        throws = race.play(wave.turns, farkle, race.stakes(wave), self._rough)
        if throws.shape[1] > 1:
            race.record_offers(wave, unscaled(throws.T, farkle).T)
        left = 1 - unscaled(np.minimum(throws[:, 0, 0, 0], 1), farkle)
        changes[wave.results], table[wave.results] = left - table.take(wave.results), left

    def sweep(self, bold: bool, progress: Progress) -> float:
        """Improve the whole table, and return the largest change."""
        race, size = self._race, self._race.grid.size
        depths = [depth for depth in next(self._endgames) if depth < size]
        endgames = [race.waves(lambda share: None, size - depth) for depth in depths]
        for wave in chain(*endgames, race.waves(progress)):
            self._improve(wave, bold)
        change = float(max(self._changes.max(), -self._changes.min()))
        rough, self._rough = self._rough, False
        return max(change, _ROUGH) if rough else change


class _SharedSweeps:
    """The same for more players, whose best replies to each other may cycle.

    A position whose chances swing to and fro takes ever smaller steps, and so settles between them.
    """

    def __init__(self, race: Race) -> None:
        self._race, self._misses = race, np.zeros_like(race.cells)
        self._swings = np.zeros((len(race.cells), 1), np.int16)

    def _improve(self, wave: Wave) -> tuple[float, float]:
        race, cells = self._race, wave.results
        farkle = race.cells.take(wave.farkles, 0).astype(np.float64)
        farkle /= farkle.sum(axis=1, keepdims=True)
        throws = race.play(wave.turns, farkle[:, 0].copy(), race.stakes(wave), False)
        chances = unscaled_shares(throws, farkle[:, None, None])
        if throws.shape[1] > 1:
            race.record_offers(wave, chances)
        miss = np.roll(chances[:, 0, 0], 1, axis=1) - race.cells.take(cells, 0)
        swung = (miss * self._misses.take(cells, 0)).sum(axis=1, keepdims=True) < -(_SWING**2)
        swings = self._swings.take(cells, 0) + swung
        steps = _DAMPING ** np.maximum(swings - _FREE_SWINGS, 0)
        self._misses[cells], self._swings[cells] = miss, swings
        race.cells[cells] += (change := steps * miss)
        return np.abs(change).sum(), np.abs(miss - change).sum()

    def sweep(self, progress: Progress) -> tuple[float, float]:
        """Improve the whole table. Returns the mean change, and the mean that was held back."""
        totals = np.sum([self._improve(wave) for wave in self._race.waves(progress)], axis=0)
        change, held_back = totals / self._race.chances.size
        return change, held_back


def solve_race(
    grid: Grid, last_turns: LastTurns, backend: TurnBackend, progress: Progress
) -> Solution:
    closing = None
    if grid.has_last_round:
        closing = solve_last_round(grid, last_turns.horizon, backend, part_of(progress, 0, 0.1))
        progress = part_of(progress, 0.1, 1)
    if grid.falls:
        # The game without falls is a good first guess, and costs less than one sweep.
        rules = replace(grid.rules, farkle_penalty=0, farkle_streak=1, bump="none")
        mild = replace(grid, rules=rules)
        first = Race(mild, last_turns, closing and replace(closing, grid=mild), backend)
        guess = _without_falls(first, lambda share: None, rough=True)
        race = Race(grid, last_turns, closing, backend)
        modes = mild.mode(0, grid.opened(race.layout.modes))
        alike = first.layout.firsts[modes] + race.layout.units
        race.chances[...] = guess[np.ix_(np.arange(grid.sides), *[alike] * grid.seats)]
        if grid.seats == 2:
            converge(race.chances, _Sweeps(race).sweep, progress)
        else:
            converge_shares(_SharedSweeps(race).sweep, progress)
    else:
        _without_falls(race := Race(grid, last_turns, closing, backend), progress)
    return RaceSolution(grid, last_turns, race.chances.astype(np.float32), race.offers, closing)
