"""A two-player game to a target, laid out for value iteration: its table, and its turns in order.

A bank raises the total of the two scores, so the turns of one total need only those above it and,
through their farkles, each other. Turns that can be played together make a wave.
"""

from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from ai import Progress
from ai.compute.arrays import Array, Floats, Ints
from ai.solver.grid import Grid
from ai.solver.last_turn import NEVER, LastTurns
from ai.solver.solution import Slots
from ai.solver.turn import Banks, TurnBackend, Turns, mover

# A chance too small to matter, for each bank that is made. Stopping there, and not at NEVER, saves
# a sixth of the stakes of `zilch`.
UNLIKELY = 1e-6
# Playing three totals together saves 14% on `facebook`. With six, it takes another sweep.
_WIDEST_GAP = 3
_AT_ONCE = 1 << 13  # turns whose cells are looked up together; all at once would take much memory


class Starts(NamedTuple):
    """Positions at the start of a turn. Scores are in units above the lowest."""

    side: Ints
    mode: Ints
    rival_mode: Ints
    me: Ints
    rival: Ints

    def take(self, some: Array | slice) -> "Starts":
        return Starts._make([column[some] for column in self])


class Wave(NamedTuple):
    """Turns that can be played at once. A cell is a place in the flat table."""

    at: Starts
    turns: Turns
    neighbours: Ints  # where a farkle costs points, a cell like its own that is solved sooner
    farkles: Ints  # the cell that a farkle leads to
    results: Ints  # the cell for the rival's chance as this turn starts

    def take(self, some: slice) -> "Wave":
        at, turns, near, farkles, results = self
        return Wave(at.take(some), turns.take(some), near[some], farkles[some], results[some])


def _points(grid: Grid, side: Ints | int, units: Ints) -> Ints:
    """Scores that stand for these units, with the odd point that settles a tie."""
    return grid.rules.target + (units - grid.size) * grid.unit + (grid.tie_winner == 1 - 2 * side)


def _tops(grid: Grid, last_turns: LastTurns) -> Ints:
    """[side, my score, theirs]: the stake, in steps, past which a higher bank is worth no more.

    Past the target, that is where the chance of getting so far, times the rival's chance of
    catching up, is too small to matter. Where banks are rare it must be smaller, as games are long.
    """
    me, rival = np.ogrid[: grid.size, : grid.size]
    tops = np.empty((grid.sides, grid.size, grid.size), np.int32)
    tops[:] = -((me - grid.size) // grid.stride)
    reach = last_turns.reach[:, :, 0].max(axis=1)
    reach = reach - reach[:, -1:]  # a winning hand is as likely at any distance
    taken = rival // grid.stride if grid.rules.piggyback else 0  # the most to start a turn with
    unlikely = max(UNLIKELY * reach[:, grid.least(grid.modes - 1)].min(), NEVER)
    for side in filter(grid.answered, range(grid.sides)):
        # Find the safe lead for each stake. Invert that to get the top stake for each lead.
        safe = np.searchsorted(-reach[-1 - side], -unlikely / np.maximum(reach[side], unlikely))
        lead = (me - rival) // grid.stride + taken
        past = taken + np.searchsorted(np.arange(len(safe)) - safe, -lead)
        tops[side] = np.maximum(tops[side], past)
    return np.minimum(tops, last_turns.horizon + taken)


def _narrow(numbers: Ints) -> Ints:
    """In the smallest type that holds them. None is negative."""
    return numbers.astype(np.min_scalar_type(numbers.max()))


class Race:
    """A game being solved.

    The table is by [side, my mode, their mode, their score, mine], as I end a turn and they start
    afresh. My scores go on past the target.
    """

    def __init__(self, grid: Grid, last_turns: LastTurns, backend: TurnBackend) -> None:
        self.grid, modes, size = grid, range(grid.modes), grid.size
        movers = [mover(grid.rules, loadout) for loadout in grid.loadouts]
        self._alike = movers[0] is movers[1]
        self._least = np.array([grid.least(mode) for mode in modes])
        self._next_mode, self._cost = np.array([grid.after_farkle(mode) for mode in modes]).T
        # Totals that are closer than this may be played together, since no bank is so small.
        self.gap = min(grid.least(0) * grid.stride, _WIDEST_GAP) if grid.rules.farkle_penalty else 1
        tops = _tops(grid, last_turns)
        self._at, self._tops, self._waves = self._in_order(tops)

        furthest = np.maximum(tops.max(axis=(0, 2)), self._least.max()) * grid.stride
        self.width = max(int((np.arange(size) + furthest).max()) + 1, size + self.gap)
        self.table = np.full((grid.sides, grid.modes, grid.modes, size, self.width), 1 / 2)
        self._slots = Slots(grid, 0)
        self.offers = np.zeros((self._slots.total, len(movers[0].takers)), np.float32)
        self._close(last_turns)
        self._banks = Banks(self.table.ravel(), grid.stride, self.offers)
        self._play = backend(list(dict.fromkeys(movers)), int(self._tops.max()))

    def _in_order(self, tops: Ints) -> tuple[Starts, Ints, Ints]:
        """Every turn's start, its last stake and the number of its wave, in small types."""
        grid = self.grid
        shape = grid.sides, grid.modes, grid.modes, grid.size, grid.size
        at = Starts._make(np.indices(shape, sparse=True))
        scores = np.where(np.arange(grid.modes) < grid.streaks, grid.size, grid.unopened)
        solved = (at.me < scores[at.mode]) & (at.rival < scores[at.rival_mode])
        solved = np.broadcast_to(solved, shape)

        def listed(numbers: Ints) -> Ints:
            return np.asarray(np.broadcast_to(_narrow(numbers), shape)[solved])

        # A farkle lengthens a streak, so longer streaks go earlier. They share a wave with the
        # shorter streaks of higher totals.
        by_total = listed((at.me + at.rival) * grid.streaks // self.gap)
        by_streaks = listed(at.mode % grid.streaks + at.rival_mode % grid.streaks)
        waves = _narrow(np.add(by_total, by_streaks, dtype=np.int32))
        tops = listed(tops[:, None, None])
        if not grid.rules.exact_finish:  # where landing on the target needs no bank
            tops = np.maximum(tops, listed(self._least[at.mode]))
        at = Starts._make(map(listed, at))
        # Turns that are played side by side take as long as the longest, so they go by length.
        order = np.lexsort((~tops, at.side * (not self._alike), ~waves))
        return at.take(order), tops[order], waves[order]

    def _cells(self, side: Ints, mode: Ints | int, theirs: Ints, rival: Ints, me: Ints) -> Ints:
        modes = self.grid.modes
        return (((side * modes + mode) * modes + theirs) * self.grid.size + rival) * self.width + me

    def _close(self, last_turns: LastTurns) -> None:
        """Fill in the banks that reach the target."""
        grid, size = self.grid, self.grid.size
        self.table[..., size:] = 1
        rival, me = np.ogrid[:size, : self.width]
        for side in filter(grid.answered, range(grid.sides)):
            leads = _points(grid, side, me) - _points(grid, 1 - side, rival)
            for mode in range(grid.modes):
                caught = last_turns.afresh(1 - side, leads[:, size:], grid.minimum(mode))
                self.table[side, 0, mode, :, size:] = 1 - caught
                if grid.rules.piggyback and mode < grid.streaks:
                    first, slots = self._slots.of(side * size + rival, mode, me[:, :size])
                    self.offers[first + slots - 1] = last_turns.taking(1 - side, leads[:, :size])

    def _looked_up(self, at: Starts, tops: Ints) -> Wave:
        grid, modes, plane = self.grid, self.grid.modes, self.grid.size * self.width
        side, mode, theirs, me, rival = at = Starts._make(column.astype(np.int64) for column in at)
        who = side * (not self._alike)
        start = self._cells(side, 0, theirs, rival, me)
        slots = self._slots.of(side * grid.size + rival, theirs, me)
        turns = Turns(who, start, self._least.take(mode), tops.astype(np.int64), *slots)
        unfallen = start + (self._next_mode * (modes * plane)).take(mode)
        drops = np.minimum((self._cost // grid.unit).take(mode), me)
        # The table's last cell is past the target, so it never changes.
        neighbours = np.where(drops, unfallen + self.gap, self.table.size - 1)
        results = self._cells(grid.sides - 1 - side, theirs, mode, me, rival)
        return Wave(at, turns, neighbours, unfallen - drops, results)

    def waves(self, progress: Progress, lowest: int = 0) -> Iterator[Wave]:
        """In the order that they are played. Turns with a score below `lowest` are left out."""
        at, tops, waves = self._at, self._tops, self._waves
        if lowest:
            some = np.flatnonzero(np.minimum(at.me, at.rival) >= lowest)
            at, tops, waves = at.take(some), tops[some], waves[some]
        bounds = [0, *(np.flatnonzero(waves[1:] != waves[:-1]) + 1).tolist(), len(waves)]
        effort, done, first, end = int(tops.sum()), 0, 0, 0
        for start, stop in pairwise(bounds):
            if stop > end:
                progress(done / effort)
                first, end = start, max(stop, start + _AT_ONCE)
                ahead = self._looked_up(at.take(slice(first, end)), tops[first:end])
            wave = ahead.take(slice(start - first, stop - first))
            yield wave
            done += int(wave.turns.top.sum())
        progress(1.0)

    def stakes(self, wave: Wave) -> int:
        """How many stakes these turns can begin with."""
        if not self.grid.rules.piggyback:
            return 1
        most = wave.at.rival.max() // self.grid.stride  # a rival has all that they banked
        return 1 + int(min(most, wave.turns.top.max()))

    def play(self, turns: Turns, farkles: Floats, stakes: int, rough: bool) -> Array:
        """[turn, stake, offer]: the scaled worth of beginning so. A fresh start is at [0, 0].

        Rough play takes it that more points are never worse, even with a last turn to come.
        """
        return self._play(self._banks, turns, farkles, stakes, rough or not self.grid.chased)

    def record_offers(self, wave: Wave, farkles: Floats, throws: Array) -> None:
        """Tell the turns that lead to these what the rival makes of each bank."""
        grid, at = self.grid, wave.at
        most = at.rival // grid.stride
        if grid.rules.exact_finish:
            most = np.minimum(most, wave.turns.top - 1)
        most[(at.rival_mode != 0) | (at.mode >= grid.streaks)] = 0
        turn, stake = np.nonzero(np.arange(most.max()) < most[:, None])
        stake += 1
        table = (grid.sides - 1 - at.side) * grid.size + at.me
        first, _ = self._slots.of(table[turn], at.mode[turn], at.rival[turn] - stake * grid.stride)
        stakes, farkle = throws.shape[1], farkles[:, None, None]
        worths = (farkle + (1 - farkle) * throws).astype(np.float32).reshape(-1, throws.shape[2])
        self.offers[first + stake] = worths.take(turn * stakes + np.minimum(stake, stakes - 1), 0)
