"""Reading a game that the general solver has solved."""

from functools import lru_cache

import numpy as np

from ai.general.last_turn import LastTurns
from ai.solution.grid import Grid
from ai.solution.solution import ALMOST, Pairs, Solution, solution_of, units
from ai.solution.turn import Array, Floats, Ints


class Slots:
    """Where a piggyback's worth is kept, in an array by [slot, offer].

    Each turn has a run of slots, one for each stake that it may bank, and they hold the rival's
    chance on taking that bank over. In a game to a target the last is for all that reach it. Slot 0
    holds nothing, and stands for every bank that the rival may not take.
    """

    def __init__(self, grid: Grid, horizon: int) -> None:
        self._grid = grid
        if grid.rules.rounds:  # by my lead
            self._counts = np.full(4 * horizon + 1, horizon + 1)
            tables = 2 * grid.rules.rounds * grid.streaks
        else:  # by my score
            self._counts = 1 - (np.arange(grid.size) - grid.size) // grid.stride
            tables = grid.sides * grid.size * grid.streaks
        self._starts = np.append(0, self._counts.cumsum())
        self.total = 1 + tables * int(self._starts[-1]) if grid.rules.piggyback else 1

    def of(self, table: Ints | int, rival_mode: Ints | int, me: Ints) -> tuple[Ints, Ints]:
        """A turn's first slot, and how many it has.

        In a game to a target, `table` is side * size + the rival's score, and `me` my score. In
        one of fixed rounds they are the turns to go and the place of my lead.
        """
        grid = self._grid
        offered = np.logical_and(grid.rules.piggyback, rival_mode < grid.streaks)
        first = 1 + (table * grid.streaks + rival_mode) * self._starts[-1] + self._starts[me]
        return np.where(offered, first, 0), np.where(offered, self._counts[me], 1)


class GeneralSolution(Solution):
    """A solution with a last turn for each side, and what each piggyback is worth to its taker.

    The table is for a rival who starts afresh.
    """

    def __init__(self, grid: Grid, last_turns: LastTurns, table: Array, offers: Array) -> None:
        super().__init__(grid, last_turns.of(0), table)
        self.last_turns, self.offers = last_turns, offers
        self._afresh = solution_of(grid, self.chase, table)
        self._slots = Slots(grid, self.chase.horizon)

    def plan_from(self, stake: int) -> int:
        # With no last turn, a plan reaches the target from anywhere.
        return super().plan_from(stake) if self.grid.chased else stake % self.grid.step

    def chance(self, pairs: Pairs) -> Floats:
        return self._afresh.chance(pairs)

    def banking(self, pairs: Pairs, rows: int) -> Array:
        grid = self.grid
        if grid.rules.rounds:
            return self._afresh.banking(pairs, rows)
        each = Pairs._make(fact[:, None] for fact in pairs)
        scores, side = each.score + grid.step * np.arange(rows), each.second % grid.sides
        racing = self.table[
            side, 0, each.rival_mode, units(grid, each.rival_score), units(grid, scores)
        ]
        closed = np.ones(scores.shape)
        for game in np.flatnonzero([grid.answered(second) for second in pairs.second]):
            lead, minimum = (
                scores[game] - pairs.rival_score[game],
                grid.minimum(pairs.rival_mode[game]),
            )
            closed[game] = 1 - self.last_turns.afresh(1 - pairs.second[game], lead, minimum)
        return np.where(scores < grid.rules.target, np.minimum(racing, ALMOST), closed)

    def taken(self, pairs: Pairs, stakes: Ints) -> Floats:
        """[game, n, offer]: the rival's chance on taking over my bank of stakes[n] steps."""
        grid, horizon = self.grid, self.chase.horizon
        if grid.rules.rounds:
            solved = 2 * grid.rules.rounds
            left = 2 * pairs.rounds_left + 1 - pairs.second
            table = np.minimum(left, solved - 1 - (left + 1) % 2)
            # A lead counts for less in a game longer than the one solved, as in RoundsSolution.
            lead = (pairs.score - pairs.rival_score) / grid.step * np.sqrt(table / left)
            me = (lead.round().astype(np.int64) + 2 * horizon).clip(0, 4 * horizon)
        else:
            table = pairs.second % grid.sides * grid.size + units(grid, pairs.rival_score)
            me = units(grid, pairs.score)
        first, count = self._slots.of(table, pairs.rival_mode, me)
        slots = first[:, None] + np.minimum(stakes, count[:, None] - 1)
        return np.asarray(self.offers[slots], np.float64)


def as_general(solved: Solution) -> GeneralSolution:
    """Two players with fair dice may share a table with a third who has others."""
    return solved if isinstance(solved, GeneralSolution) else _wrapped(solved)


@lru_cache(maxsize=4)
def _wrapped(solved: Solution) -> GeneralSolution:
    last_turns = LastTurns(solved.grid.step, solved.chase.table[None, None], np.array([1 / 2]))
    return GeneralSolution(solved.grid, last_turns, solved.table, np.zeros((1, 1), np.float32))
