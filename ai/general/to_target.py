"""Value iteration for a game to a target, from the highest total of the two scores down.

A bank raises the total, so the turns of one total need only those above it and, through their
farkles, each other. They are played together, one to a lane.
"""

from collections.abc import Iterator
from dataclasses import replace
from itertools import count, pairwise
from typing import NamedTuple

import numpy as np

from ai import Progress
from ai.general.last_turn import LastTurns
from ai.general.solution import GeneralSolution, Slots
from ai.general.turn import Banks, Engine, Turns, mover
from ai.solution.grid import Grid
from ai.solution.last_turn import NEVER
from ai.solution.turn import Array, Floats, Ints
from ai.solver.converge import converge
from farkle.errors import BadInput

SETTLED = 4e-6  # a Newton step this small leaves an error near the rounding of a float
_NEWTON_STEPS = 20  # after which plain steps take over, which are slow but sure
_MOST_STEPS = 20_000


class Starts(NamedTuple):
    """Positions at the start of a turn. Scores are in units above the lowest."""

    side: Ints
    mode: Ints
    rival_mode: Ints
    me: Ints
    rival: Ints

    def take(self, some: Array | slice) -> "Starts":
        return Starts._make(column[some] for column in self)


def _points(grid: Grid, side: Ints | int, units: Ints) -> Ints:
    """Scores that stand for these units, with the odd point that settles a tie."""
    return grid.rules.target + (units - grid.size) * grid.unit + (grid.edge == 1 - 2 * side)


def _tops(grid: Grid, last_turns: LastTurns, at: Starts) -> Ints:
    """The stake, in steps, past which a higher bank is worth no more.

    Past the target, that is where the chance of getting so far, times the rival's chance of
    catching up, is out of reach.
    """
    tops = -((at.me - grid.size) // grid.stride)
    if grid.rules.exact_finish:
        return tops
    reach = last_turns.reach[:, :, 0].max(axis=1)
    reach = reach - reach[:, -1:]  # a winning hand is as likely at any distance
    taken = at.rival // grid.stride if grid.rules.piggyback else 0  # the most to start a turn with
    for side in filter(grid.answered, range(grid.sides)):
        # For each stake, the least lead that makes it safe enough; then the other way about.
        safe = np.searchsorted(-reach[-1 - side], -NEVER / np.maximum(reach[side], NEVER))
        lead = (at.me - at.rival) // grid.stride + taken
        past = taken + np.searchsorted(np.arange(len(safe)) - safe, -lead)
        tops = np.where(at.side == side, np.maximum(tops, past), tops)
    least = np.array([grid.least(mode) for mode in range(grid.modes)])
    return np.asarray(np.maximum(tops, least[at.mode]))


class Race:
    """A game being solved, with its turns listed in the order that they are played.

    The table is by [side, my mode, their mode, their score, mine], as I end a turn and they start
    afresh. My scores go on past the target.
    """

    def __init__(self, grid: Grid, last_turns: LastTurns, engine: Engine) -> None:
        self.grid, modes, size = grid, range(grid.modes), grid.size
        at = Starts._make(
            np.indices((grid.sides, grid.modes, grid.modes, size, size)).reshape(5, -1)
        )
        solved = np.array([size if mode < grid.streaks else grid.unopened for mode in modes])
        at = at.take((at.me < solved[at.mode]) & (at.rival < solved[at.rival_mode]))
        tops = _tops(grid, last_turns, at)
        movers = [mover(grid.rules, loadout) for loadout in grid.loadouts]
        who = at.side * (movers[0] is not movers[1])
        # A farkle lengthens a streak, so the longest streaks go first.
        wave = (
            (at.me + at.rival) * 2 * grid.streaks
            + at.mode % grid.streaks
            + at.rival_mode % grid.streaks
        )
        order = np.lexsort((-tops, who, -wave))
        self.at, tops, who = at, tops, who = at.take(order), tops[order], who[order]
        bounds = [0, *np.flatnonzero(np.diff(wave[order])) + 1, len(order)]
        self._waves = [slice(*bound) for bound in pairwise(bounds)]
        self._effort = np.add.reduceat(tops, bounds[:-1]).cumsum() / tops.sum()

        self.width = max(int((at.me + tops * grid.stride).max()) + 1, size + 1)
        self.table = np.full((grid.sides, grid.modes, grid.modes, size, self.width), 1 / 2)
        self._slots = Slots(grid, 0)
        self.offers = np.zeros((self._slots.total, len(movers[0].takers)), np.float32)
        self._close(last_turns)
        self._banks = Banks(self.table.ravel(), grid.stride, self.offers)
        self._play = engine(list(dict.fromkeys(movers)), int(tops.max()))

        next_mode, cost = np.array([grid.after_farkle(mode) for mode in modes]).T
        self.drops = np.minimum(cost[at.mode] // grid.unit, at.me)
        self.farkles = self._cells(
            at.side, next_mode[at.mode], at.rival_mode, at.rival, at.me - self.drops
        )
        self.results = self._cells(
            grid.sides - 1 - at.side, at.rival_mode, at.mode, at.me, at.rival
        )
        self._turns = Turns(
            who,
            self._cells(at.side, 0, at.rival_mode, at.rival, at.me),
            np.array([grid.least(mode) for mode in modes])[at.mode],
            tops,
            *self._slots.of(at.side * size + at.rival, at.rival_mode, at.me),
        )

    def _cells(self, *place: Ints | int) -> Ints:
        return np.asarray(np.ravel_multi_index(place, self.table.shape), np.int64)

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

    def waves(self, progress: Progress) -> Iterator[slice]:
        """Runs of turns that can be played at once."""
        for wave, done in zip(self._waves, self._effort, strict=True):
            yield wave
            progress(float(done))

    def stakes(self, wave: slice) -> int:
        """How many stakes these turns can begin with."""
        if not self.grid.rules.piggyback:
            return 1
        most = self.at.rival[wave].max() // self.grid.stride  # a rival has all that they banked
        return 1 + int(min(most, self._turns.top[wave].max()))

    def play(self, some: Ints | slice, farkles: Floats, stakes: int) -> Array:
        """[turn, stake, offer]: the scaled worth of beginning so. A fresh start is at [0, 0]."""
        return self._play(self._banks, self._turns.take(some), farkles, stakes)

    def record_offers(self, wave: slice, farkles: Floats, throws: Array) -> None:
        """Tell the turns that lead to these what the rival makes of each bank."""
        grid, at = self.grid, self.at.take(wave)
        most = at.rival // grid.stride
        if grid.rules.exact_finish:
            most = np.minimum(most, self._turns.top[wave] - 1)
        most[(at.rival_mode != 0) | (at.mode >= grid.streaks)] = 0
        turn, stake = np.nonzero(np.arange(most.max()) < most[:, None])
        stake += 1
        table = (grid.sides - 1 - at.side) * grid.size + at.me
        first, _ = self._slots.of(table[turn], at.mode[turn], at.rival[turn] - stake * grid.stride)
        stakes, farkle = throws.shape[1], farkles[:, None, None]
        worths = (farkle + (1 - farkle) * throws).astype(np.float32).reshape(-1, throws.shape[2])
        self.offers[first + stake] = worths.take(turn * stakes + np.minimum(stake, stakes - 1), 0)


def _guess(race: Race, wave: slice, slopes: Floats) -> None:
    """Carry on each farkle's worth, and its slope, from its solved neighbours."""
    table, cells, at = race.table.ravel(), race.farkles[wave], race.at.take(wave)
    mine = np.where(at.me + 1 < race.grid.size, 1, 0)
    theirs = np.where(at.rival + 1 < race.grid.size, race.width, 0)
    carried = table[cells + mine] + table[cells + theirs] - table[cells + mine + theirs]
    near = cells + np.maximum(mine, theirs * (1 - mine))
    table[cells] = np.where(mine * theirs, carried.clip(0, 1), table[near])
    slopes[cells] = slopes[near]


def _settle(race: Race, wave: slice, slopes: Floats) -> None:
    """Solve the turns of one total, where no farkle costs a penalty.

    A turn's worth and the rival's at the same scores depend on each other only through the farkle,
    and almost linearly. So each pass takes a Newton step for every pair that is still unsettled.
    """
    _guess(race, wave, slopes)
    table, cells = race.table.ravel(), race.farkles[wave]
    by_cell = np.argsort(cells)
    pair = by_cell[np.searchsorted(cells, race.results[wave], sorter=by_cell)]
    farkle, slope = table[cells], slopes[cells]
    played, worth, stakes = farkle.copy(), np.zeros(len(cells)), race.stakes(wave)
    throws = np.zeros((len(cells), stakes, race.offers.shape[1]))
    # What a piggyback is worth is kept from the last pass, which must therefore be close.
    settled = SETTLED / 8 if race.grid.rules.piggyback else SETTLED
    some = np.arange(len(cells))
    for attempt in count():
        throws[some] = race.play(some + wave.start, farkle[some], stakes)
        before, share = worth.copy(), np.minimum(throws[:, 0, 0], 1)
        worth[some] = farkle[some] + (1 - farkle[some]) * share[some]
        # Where turns seldom gain anything, a small step may still be far from the answer.
        close = settled * np.minimum(25 * (share + share[pair]), 1)
        learnt = some[np.abs(farkle - played)[some] > close[some]]
        slope[learnt] = (worth - before)[learnt] / (farkle - played)[learnt]
        slope = slope.clip(0, 1 - share if attempt < _NEWTON_STEPS else 0)
        played[some] = farkle[some]
        miss = 1 - worth[pair] - played
        step = (miss - slope[pair] * miss[pair]) / np.maximum(1 - slope * slope[pair], 1e-12)
        farkle = np.where(close > 0, (played + step).clip(0, 1), 1 / 2)  # else neither can win
        unsettled = (np.abs(step) > close) & (close > 0)
        some = np.flatnonzero(unsettled | unsettled[pair])
        if not len(some):
            break
        if attempt == _MOST_STEPS:
            raise BadInput("These rules are too slow to solve: turns hardly ever gain anything.")
    table[cells], slopes[cells] = farkle, slope
    if stakes > 1:
        race.record_offers(wave, played, throws)


def _sweep(race: Race, changes: Floats, bold: bool, progress: Progress) -> float:
    """Improve the whole table of a game with a penalty, and return the largest change.

    A penalty leads to a turn that this sweep has yet to play. A bold sweep corrects the last one's
    figure for it by how much a neighbour has since moved.
    """
    table, grid = race.table.ravel(), race.grid
    bold = bold and grid.rules.farkle_penalty != "all"  # which leads too far from any neighbour
    for wave in race.waves(progress):
        cells, drops, results = race.farkles[wave], race.drops[wave], race.results[wave]
        farkle = table[cells]
        if bold:
            farkle = (farkle + np.where(drops > 0, changes[cells + drops + 1], 0)).clip(0, 1)
        throws = race.play(wave, farkle, race.stakes(wave))
        if throws.shape[1] > 1:
            race.record_offers(wave, farkle, throws)
        left = (1 - farkle) * (1 - np.minimum(throws[:, 0, 0], 1, dtype=np.float64))
        changes[results], table[results] = left - table[results], left
    return float(np.abs(changes).max())


def solve_race(
    grid: Grid, last_turns: LastTurns, engine: Engine, progress: Progress
) -> GeneralSolution:
    guess = None
    if grid.rules.farkle_penalty:
        # The game without the penalty is a good first guess, and costs less than one sweep.
        mild = replace(grid, rules=replace(grid.rules, farkle_penalty=0, farkle_streak=1))
        opened = np.arange(grid.modes) // grid.streaks
        guess = solve_race(mild, last_turns, engine, lambda share: None).table
        guess = guess[:, opened[:, None], opened]
    race = Race(grid, last_turns, engine)
    chances = race.table[..., : grid.size]
    if guess is None:
        slopes = np.full(race.table.size, 0.3)  # each is the chance of a farkle
        for wave in race.waves(progress):
            _settle(race, wave, slopes)
    else:
        chances[...], changes = guess, np.zeros(race.table.size)
        converge(chances, lambda bold, advance: _sweep(race, changes, bold, advance), progress)
    return GeneralSolution(grid, last_turns, chances.astype(np.float32), race.offers)
