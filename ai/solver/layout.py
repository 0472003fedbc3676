"""Where a solved game keeps each position, and each piggyback."""

from collections.abc import Sequence

import numpy as np

from ai.compute.arrays import Ints
from ai.compute.rounding import ceil_div
from ai.solver.grid import Grid, offer_rows


def units(grid: Grid, score: Ints, beyond: int = 0) -> Ints:
    """A score's place among the scores, which may go on so many units past the target."""
    places = grid.size + (score - grid.rules.target) // grid.unit
    within: Ints = np.minimum(np.maximum(places, 0), grid.size - 1 + beyond)
    return within


def points(grid: Grid, places: Ints) -> Ints:
    """Undoes `units`: of the scores at each place, the one with no odd points."""
    return (places - grid.size + ceil_div(grid.rules.target, grid.unit)) * grid.unit


def steps_to_target(grid: Grid, places: Ints) -> Ints:
    return ceil_div(grid.size - places, grid.stride)


def leads_in_rounds(horizon: int) -> Ints:
    """Those that a game of fixed rounds tells apart, in steps. Any larger lead is decisive."""
    return np.arange(-2 * horizon, 2 * horizon + 1)


class Layout:
    """The table of a game to a target, which has the chances as a player ends a turn.

    It is by [that player's side, each rival's standing in playing order, their own, share]. A
    standing is a mode and a score in one number. Mode 0, which every bank leads to, comes last, so
    that while a game is being solved the player's own scores can go on `past` the target.
    """

    def __init__(self, grid: Grid, past: int = 0) -> None:
        modes = np.arange(grid.modes)
        self.grid, self.counts = grid, np.where(grid.opened(modes), grid.size, grid.unopened)
        self.firsts = grid.standings - self.counts.cumsum()  # by mode
        self.width = grid.standings + past
        self.modes = modes[::-1].repeat(self.counts[::-1])  # by standing, as is the next
        self.units = np.arange(grid.standings) - self.firsts[self.modes]
        self.highest = self.units + 1 == self.counts[self.modes]  # is it its mode's top score?
        # In cells, from the player who ends the turn on.
        self.strides = np.append(1, self.width * grid.standings ** np.arange(grid.seats - 1)[::-1])[
            :, None
        ]
        self.shape = grid.sides, *[grid.standings] * (grid.seats - 1), self.width, grid.shares

    def standings(self, scores: Ints, modes: Ints | int) -> Ints:
        """Of scores in points."""
        within = np.minimum(units(self.grid, scores), self.counts[modes] - 1)
        return np.asarray(self.firsts[modes] + within)

    def rows(self, side: Ints | int, rivals: Sequence[Ints] | Ints) -> Ints:
        """In the flat table, the row for a player of this side, with rivals who stand so."""
        for standing in rivals:
            side = side * self.grid.standings + standing
        return np.asarray(side)


class Slots:
    """Where a piggyback's worth is kept, in an array by [slot, offer, share].

    Each turn has a run of slots, one for each stake that it may bank, and they hold the chances
    when the next player takes that bank over. The last is for all higher stakes too. Slot 0 holds
    nothing, and stands for every bank that may not be taken.
    """

    def __init__(self, grid: Grid, horizon: int) -> None:
        self._grid = grid
        if grid.rules.rounds:  # by my lead
            self._counts = np.full(len(leads_in_rounds(horizon)), horizon + 1)
        else:  # by my score
            self._counts = 1 + steps_to_target(grid, np.arange(grid.size))
            if grid.has_last_round:  # the player after the taker has the bank to beat
                self._counts[:] = 2 + horizon + grid.size // grid.stride
        self._starts = np.append(0, self._counts.cumsum())
        self.total = 1 + offer_rows(grid) * int(self._starts[-1]) if grid.rules.piggyback else 1

    def of(self, row: Ints | int, next_mode: Ints | int, me: Ints) -> tuple[Ints, Ints]:
        """A turn's first slot, and how many it has.

        In a game to a target, `row` is the layout's, and `me` my score in units. In one of fixed
        rounds they are the turns to go, and the place of my lead.
        """
        grid = self._grid
        if not grid.rules.piggyback:  # looking none up saves 20 ms on `facebook`
            none = np.zeros(np.broadcast(row, next_mode, me).shape, np.int64)
            return none, none + 1
        if grid.rules.rounds:
            row = row * grid.streaks + next_mode
        offered, first = grid.opened(next_mode), 1 + row * self._starts[-1] + self._starts[me]
        return np.where(offered, first, 0), np.where(offered, self._counts[me], 1)
