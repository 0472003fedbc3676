"""Value iteration for a game to a target, from the highest total of the two scores down."""

from dataclasses import replace
from itertools import chain, count, repeat

import numpy as np

from ai import Progress
from ai.compute.arrays import Array, Floats
from ai.solver.converge import converge
from ai.solver.grid import Grid
from ai.solver.last_turn import LastTurns
from ai.solver.race import Race, Wave
from ai.solver.solution import RaceSolution, Solution
from ai.solver.turn import TurnBackend
from farkle.errors import BadInput

SETTLED = 4e-6  # a Newton step this small leaves an error near the rounding of a float
ROUGHLY_SETTLED = 1e-3  # is enough for a first guess, and halves its passes on `facebook`
_NEWTON_STEPS = 20  # after which plain steps take over, which are slow but sure
_MOST_STEPS = 20_000

# Under a penalty the end of the game is the slowest part to settle, the cheapest to sweep, and
# feeds all the rest. So these many of the highest scores are swept in turn, ahead of the first
# whole sweep, the second, and each later one. They save `facebook` two of five sweeps.
ENDGAMES = (60, 60, 120, 60), (60, 60, 120), (60,)
_ROUGH = 0.01  # more than a rough sweep is out by


def _guess(race: Race, wave: Wave, slopes: Array) -> tuple[Floats, Floats]:
    """Each farkle's worth and its slope, carried on from its solved neighbours."""
    table, cells, last = race.table.ravel(), wave.farkles, race.grid.size - 1
    mine, theirs = wave.at.me < last, (wave.at.rival < last) * race.width
    near = cells + np.where(mine, 1, theirs)
    # At an edge of the table, the second and third of these are one cell.
    beside = np.where(mine, cells + theirs, cells)
    across = np.where(theirs * mine, beside + 1, beside)
    guess = table[near] + table[beside] - table[across]
    return np.minimum(np.maximum(guess, 0), 1), slopes[near].astype(np.float64)


def _settle(race: Race, wave: Wave, slopes: Array, rough: bool) -> None:
    """Solve the turns of one total, where no farkle costs a penalty.

    A turn's worth and the rival's at the same scores depend on each other only through the farkle,
    and almost linearly. So each pass takes a Newton step for every pair that is still unsettled.
    """
    cells, stakes = wave.farkles, race.stakes(wave)
    farkle, slope = _guess(race, wave, slopes)
    by_cell = cells.argsort()
    pair = by_cell[cells[by_cell].searchsorted(wave.results)]
    # What a piggyback is worth is kept from the last pass, which must therefore be close.
    settled = ROUGHLY_SETTLED if rough else SETTLED / 8 if race.grid.rules.piggyback else SETTLED
    throws = race.play(wave.turns, farkle, stakes, rough)
    before = earlier = farkle  # the worths of the pass before, and the farkles that it played
    for attempt in count():
        share = np.minimum(throws[:, 0, 0], 1, dtype=np.float64)
        worth = farkle + (1 - farkle) * share
        # Where turns seldom gain anything, a small step may still be far from the answer.
        close = np.minimum(25 * settled * (share + share[pair]), settled)
        if attempt:
            moved = farkle - earlier
            np.divide(worth - before, moved, out=slope, where=np.abs(moved) > close)
        slope = np.minimum(np.maximum(slope, 0), 1 - share if attempt < _NEWTON_STEPS else 0)
        miss, theirs = 1 - worth[pair] - farkle, slope[pair]
        step = (miss - theirs * miss[pair]) / np.maximum(1 - slope * theirs, 1e-12)
        better = np.minimum(np.maximum(farkle + step, 0), 1)
        unsettled = np.abs(step) > close
        if not close.all():  # neither player can win
            better[close == 0], unsettled[close == 0] = 1 / 2, False
        unsettled |= unsettled[pair]
        if not len(some := unsettled.nonzero()[0]):
            break
        if attempt == _MOST_STEPS:
            raise BadInput("These rules are too slow to solve: turns hardly ever gain anything.")
        before, earlier, farkle = worth, farkle, np.where(unsettled, better, farkle)
        throws[some] = race.play(wave.turns.take(some), farkle[some], stakes, rough)
    race.table.ravel()[cells], slopes[cells] = better, slope
    if stakes > 1:
        race.record_offers(wave, farkle, throws)


def _without_penalty(race: Race, progress: Progress, rough: bool = False) -> Array:
    """Solve a game in which scores never fall, and give its table."""
    slopes = np.full(race.table.size, 0.3, np.float32)  # each is the chance of a farkle
    for wave in race.waves(progress):
        _settle(race, wave, slopes, rough)
    return race.table[..., : race.grid.size]


class _Sweeps:
    """Gauss-Seidel sweeps over a game with a penalty.

    A penalty leads to a turn that the sweep has yet to play. A bold sweep corrects the last one's
    figure for it by how much a neighbour has since moved.
    """

    def __init__(self, race: Race) -> None:
        self._race, self._changes = race, np.zeros(race.table.size, np.float32)
        # Losing the whole score leads too far for a neighbour or the endgame to be of any help.
        self._near = race.grid.rules.farkle_penalty != "all"
        self._endgames = chain(ENDGAMES, repeat(ENDGAMES[-1])) if self._near else repeat(())
        # Playing the guess and the first sweep roughly saves 7% of the kernel's time on `zilch`.
        self._rough = race.grid.chased

    def _improve(self, wave: Wave, bold: bool) -> None:
        race, table, changes = self._race, self._race.table.ravel(), self._changes
        farkle = table.take(wave.farkles)
        if bold and self._near:
            farkle = np.minimum(np.maximum(farkle + changes.take(wave.neighbours), 0), 1)
        throws = race.play(wave.turns, farkle, race.stakes(wave), self._rough)
        if throws.shape[1] > 1:
            race.record_offers(wave, farkle, throws)
        left = (1 - farkle) * (1 - np.minimum(throws[:, 0, 0], 1, dtype=np.float64))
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


def solve_race(
    grid: Grid, last_turns: LastTurns, backend: TurnBackend, progress: Progress
) -> Solution:
    if grid.rules.farkle_penalty:
        # The game without the penalty is a good first guess, and costs less than one sweep.
        mild = replace(grid, rules=replace(grid.rules, farkle_penalty=0, farkle_streak=1))
        guess = _without_penalty(Race(mild, last_turns, backend), lambda share: None, rough=True)
        race, opened = Race(grid, last_turns, backend), np.arange(grid.modes) // grid.streaks
        chances = race.table[..., : grid.size]
        chances[...] = guess[:, opened[:, None], opened]
        converge(chances, _Sweeps(race).sweep, progress)
    else:
        race = Race(grid, last_turns, backend)
        chances = _without_penalty(race, progress)
    return RaceSolution(grid, last_turns, chances.astype(np.float32), race.offers)
