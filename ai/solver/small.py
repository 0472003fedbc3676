"""Value iteration on numpy alone, for a game to a target that is not worth a compiler's while."""

from math import inf

import numpy as np

from ai import Progress
from ai.solution.grid import Grid, estimate
from ai.solution.last_turn import LastTurn
from ai.solution.turn import FORBIDDEN, Array, Floats, Ints, turn
from ai.solver.converge import converge
from ai.solver.race import MOST_STEPS, SETTLED, Race, new_race

_SLOWER = 1000  # than the kernels, roughly


def seconds(grid: Grid) -> float:
    """Roughly how long `solve_small` takes."""
    return inf if grid.rules.rounds else estimate(grid).seconds * _SLOWER


class _Diagonal:
    """The turns at which the two scores make one total. Only their farkles tie them together."""

    def __init__(self, grid: Grid, race: Race, total: int) -> None:
        self._rules, self._table = grid.rules, race.table
        scores = np.arange(max(total - race.size + 1, 0), min(total + 1, race.size))
        side, mine, theirs = np.repeat(race.planes, len(scores), axis=0).T
        me = np.tile(scores, len(race.planes))
        solved = (me < race.scores[mine]) & (total - me < race.scores[theirs])
        side, mine, theirs, me = side[solved], mine[solved], theirs[solved], me[solved]
        rival, least = total - me, race.least[mine]

        def cells(*place: Ints | int) -> Ints:
            return np.asarray(np.ravel_multi_index(place, race.shape, mode="clip"))

        tops = np.maximum(race.tops[side, me, rival], least)
        stakes = np.arange(tops.max(initial=0) + 1)[:, None]
        self._too_low, self._won = stakes < least, stakes >= tops
        self._banks = cells(side, 0, theirs, rival, me + stakes * grid.stride)
        self.farkles = cells(side, race.next_mode[mine], theirs, rival, me - race.drop[mine])
        self.results = cells(race.sides - 1 - side, theirs, mine, me, rival)

    def worths(self) -> Floats:
        """Each mover's chance under the best policy, by the table as it stands."""
        farkle = self._table[self.farkles]
        banks = (self._table[self._banks] - farkle) / np.maximum(1 - farkle, 1e-12)
        banks[self._won], banks[self._too_low] = 1, FORBIDDEN
        return np.asarray(farkle + (1 - farkle) * turn(self._rules, banks)[0, self._rules.dice])


def _settle(race: Race, turns: _Diagonal) -> None:
    """Newton's method on each pair of turns, as in `kernels.settle`."""
    table, slopes, mine, theirs = race.table, race.memory, turns.farkles, turns.results
    farkle, worth, misses = table[mine], turns.worths(), np.zeros_like(table)
    for _ in range(MOST_STEPS):
        misses[theirs] = 1 - worth - table[theirs]
        step = misses[mine] - slopes[theirs] * misses[theirs]
        step /= 1 - slopes[mine] * slopes[theirs]
        table[mine] = (farkle + step).clip(0, 1)
        if np.abs(step).max(initial=0) < SETTLED:
            return
        moved, gained = table[mine] - farkle, turns.worths() - worth
        learnt = np.abs(moved) > 1e-12
        slopes[mine[learnt]] = (gained[learnt] / moved[learnt]).clip(0, 0.9995)
        farkle, worth = table[mine], worth + gained


def solve_small(grid: Grid, chase: LastTurn, progress: Progress) -> Array:
    """The same table as `solve_race` gives."""
    race = new_race(grid, chase)
    totals = range(2 * grid.size - 2, -1, -1)

    def sweep(bold: bool, advance: Progress) -> float:
        before = race.table.copy()
        for done, total in enumerate(totals, 1):
            turns = _Diagonal(grid, race, total)
            if grid.rules.farkle_penalty:
                race.table[turns.results] = 1 - turns.worths()
            else:
                _settle(race, turns)
            advance((done / len(totals)) ** 2)  # lower scores have more stakes
        return float(np.abs(race.table - before).max())

    if grid.rules.farkle_penalty:
        converge(race.chances, sweep, progress)
    else:
        sweep(False, progress)
    return race.chances.astype(np.float32)
