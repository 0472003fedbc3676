"""A game to a target, laid out for value iteration: its table, and its turns in order.

A bank raises the total of the scores, so the turns of one total need only those above it and,
through their farkles, each other. Turns that can be played together make a wave.
"""

from collections.abc import Iterator
from functools import reduce
from itertools import pairwise, product
from typing import NamedTuple

import numpy as np

from ai import Progress
from ai.compute.arrays import Array, Floats, Ints
from ai.compute.rounding import bank_steps
from ai.solver.grid import NEVER, Grid, by_the_score
from ai.solver.last_round import LastRound
from ai.solver.last_turn import LastTurns
from ai.solver.layout import Layout, Slots, points, steps_to_target
from ai.solver.scores import after_farkles, bumped, least_banks, minimums
from ai.solver.turn import Banks, TurnBackend, Turns, movers, slot_at

# A chance too small to matter, for each bank that is made. Stopping there, and not at NEVER, saves
# a sixth of the stakes of `zilch`.
UNLIKELY = 1e-6
# Playing three totals together saves 14% on `facebook`. With six, it takes another sweep.
_WIDEST_GAP = 3
_AT_ONCE = 1 << 13  # turns whose cells are looked up together; all at once would take much memory


class Wave(NamedTuple):
    """Turns that can be played at once. A cell is a place in the flat table."""

    standings: Ints  # [from the mover on, turn]
    turns: Turns
    neighbours: Ints  # where a farkle costs points, a cell like its own that is solved sooner
    farkles: Ints  # the cell that a farkle leads to
    results: Ints  # the cell for the chances as this turn starts, and the one before it ends

    def take(self, some: slice) -> "Wave":
        at, turns, near, farkles, results = self
        return Wave(at[:, some], turns.take(some), near[some], farkles[some], results[some])


def _points(grid: Grid, side: Ints | int, units: Ints) -> Ints:
    """Scores that stand for these units, with the odd point that settles a tie."""
    return points(grid, units) + (grid.tie_winner == 1 - 2 * side)


def _tops(grid: Grid, last_turns: LastTurns) -> Ints:
    """[side, my score, the best rival's]: the stake, in steps, past which no bank is worth more.

    Past the target, that is where the chance of getting so far, times the rival's chance of
    catching up, is too small to matter. Where banks are rare it must be smaller, as games are long.
    """
    me, rival = np.ogrid[: grid.size, : grid.size]
    tops = np.empty((grid.sides, grid.size, grid.size), np.int32)
    tops[:] = steps_to_target(grid, me)
    reach = last_turns.reach[:, :, 0].max(axis=1)
    reach = reach - reach[:, -1:]  # a winning hand is as likely at any distance
    taken = rival // grid.stride if grid.rules.piggyback else 0  # the most to start a turn with
    unlikely = max(UNLIKELY * reach[:, grid.least(grid.modes - 1)].min(), NEVER)
    for side in filter(grid.to_come, range(grid.sides)):
        rivals = np.delete(reach, side, axis=0).max(axis=0) if grid.sides > 1 else reach[0]
        # Find the safe lead for each stake. Invert that to get the top stake for each lead.
        safe = np.searchsorted(-rivals, -unlikely / np.maximum(reach[side], unlikely))
        lead = (me - rival) // grid.stride + taken
        past = taken + np.searchsorted(np.arange(len(safe)) - safe, -lead)
        if grid.rules.throws and grid.rules.piggyback:  # no lead is safe, nor can it be thrown away
            past = last_turns.horizon + taken
        tops[side] = np.maximum(tops[side], past)
    return np.minimum(tops, last_turns.horizon + taken)


def _narrow(numbers: Ints) -> Ints:
    """In the smallest type that holds them. None is negative."""
    return numbers.astype(np.min_scalar_type(numbers.max()))


class Race:
    """A game being solved. `table` is as `Layout` has it, and `cells` is the same by [cell, share].

    `closing` says what follows when someone reaches the target in a game of more than two.
    """

    def __init__(
        self, grid: Grid, last_turns: LastTurns, closing: LastRound | None, backend: TurnBackend
    ) -> None:
        self.grid, players, plain = grid, movers(grid)[: grid.sides], Layout(grid)
        distinct = list(dict.fromkeys(players))
        self._movers = np.array([distinct.index(player) for player in players])  # by side
        # By standing: its score, its smallest bank in steps, and the standing after a farkle.
        self._scores = scores = points(grid, plain.units)
        self._least = bank_steps(least_banks(grid, scores, plain.modes), grid.step)
        self._farkled = plain.standings(*after_farkles(grid, scores, plain.modes))
        # Totals that are closer than this may be played together, since no bank is so small.
        self.gap = min(grid.least(0) * grid.stride, _WIDEST_GAP) if grid.rules.farkle_penalty else 1
        if grid.rules.bumps:  # [the banker's first score, a rival's standing]: where they fall to
            fallen = bumped(grid, scores, points(grid, np.arange(grid.size))[:, None])
            self._fallen = plain.standings(fallen, plain.modes)
        tops = _tops(grid, last_turns)
        self._at, self._tops, self._waves = self._in_order(plain, tops)

        furthest = np.maximum(tops.max(axis=(0, 2))[plain.units], self._least) * grid.stride
        past = max(int((plain.units + furthest).max()) + 1 - grid.size, self.gap)
        self.layout = layout = Layout(grid, past)
        # One share is 1 less the other player's, which needs doubles. More would fill the memory.
        kind = np.float64 if grid.shares == 1 else np.float32
        self.table = np.full(layout.shape, 1 / grid.seats, kind)
        self.cells, self._slots = (
            self.table.reshape(-1, grid.shares),
            Slots(grid, last_turns.horizon),
        )
        self.offers = np.zeros((self._slots.total, len(players[0].takers), grid.shares), np.float32)
        self.table[..., grid.standings :, :] = np.arange(grid.shares) == 0
        if closing:
            self._close_round(closing)
        else:
            self._close(last_turns)
        self._banks = Banks(self.cells, grid.stride, self.offers)
        self._play = backend(distinct, int(self._tops.max()), grid.shares)
        # More points are never worse, unless they end the game too soon, or land on a bad score,
        # or change how two rivals play against each other.
        self._rising = not (grid.chased or by_the_score(grid.rules) or grid.seats > 2)

    @property
    def chances(self) -> Array:
        """The table without the scores past the target."""
        return self.table[..., : self.grid.standings, :]

    def _in_order(self, layout: Layout, tops: Ints) -> tuple[Ints, Ints, Ints]:
        """For every turn: its side and its standings, its last stake and the number of its wave.

        They are in small types.
        """
        grid, shape = self.grid, layout.shape[:-1]
        side, me, *rivals = at = np.indices(shape, sparse=True)
        units, streaks = layout.units.astype(np.int32), grid.farkles(layout.modes.astype(np.int32))

        def listed(numbers: Ints) -> Ints:
            return np.broadcast_to(_narrow(numbers), shape).ravel()

        # A farkle lengthens a streak, so longer streaks go earlier. They share a wave with the
        # shorter streaks of higher totals.
        total = reduce(np.add, [units[each] for each in at[1:]])
        waves = listed(total * grid.streaks // self.gap + sum(streaks[each] for each in at[1:]))
        tops = tops[side, units[me], reduce(np.maximum, [units[each] for each in rivals])]
        if not grid.rules.exact_finish:  # where landing on the target needs no bank
            tops = np.maximum(tops, self._least.astype(np.int32)[me])
        tops = listed(tops)
        # Turns that are played side by side take as long as the longest, so they go by length.
        order = np.lexsort((~tops, listed(self._movers[side]), ~waves))
        return np.stack([listed(each)[order] for each in at]), tops[order], waves[order]

    def _close(self, last_turns: LastTurns) -> None:
        """Fill in the banks that reach the target, where one rival may answer."""
        grid, size, layout = self.grid, self.grid.size, self.layout
        rival, me = np.ogrid[: grid.standings, : size + layout.width - grid.standings]
        modes, opened = layout.modes[rival], grid.opened(layout.modes)
        minimum = minimums(grid, modes)
        for side in filter(grid.to_come, range(grid.sides)):
            leads = _points(grid, side, me) - _points(grid, 1 - side, layout.units[rival])
            held = last_turns.holding(side, leads[:, size:], minimum)
            self.table[side, :, grid.standings :, 0] = held
            if grid.rules.piggyback:
                first, slots = self._slots.of(layout.rows(side, [rival]), modes, me[:, :size])
                taken = last_turns.taking(1 - side, leads[opened, :size])
                self.offers[(first + slots - 1)[opened], :, 0] = taken

    def _close_round(self, closing: LastRound) -> None:
        """The same where two may, one standing of the next player at a time to save memory."""
        grid, layout = self.grid, self.layout
        last, past = np.ogrid[: grid.standings, : layout.width - grid.standings]

        def ending(side: int, rivals: list[Ints], mine: Ints, stakes: Ints | None) -> Floats:
            scores = np.broadcast_arrays(mine, *(self._scores[each] for each in rivals))
            modes = np.broadcast_arrays(mine * 0, *(layout.modes[each] for each in rivals))
            facts = np.stack(scores, axis=-1), np.stack(modes, axis=-1), stakes
            return closing.after(side, grid.to_come(side), *facts)

        sides = filter(grid.to_come, range(grid.sides))
        for side, following in product(sides, np.arange(grid.standings)):
            closed = ending(side, [following, last], points(grid, grid.size + past), None)
            self.table[side, following, :, grid.standings :] = closed[..., 0, :]
            if grid.rules.piggyback and grid.opened(layout.modes[following]):
                rows, began = layout.rows(side, [following, last]), np.arange(grid.size)
                first, slots = self._slots.of(rows, 0, began)
                after = began[:, None] + np.arange(slots.max()) * grid.stride
                me, stake = np.nonzero(after >= grid.size)
                mine = points(grid, after[me, stake])
                self.offers[first[:, me] + stake] = ending(
                    side, [following, last], mine, stake * grid.step
                )

    def _bumps(self, side: Ints, me: Ints, rivals: Ints) -> Ints:
        """As `Turns` has them. `me` is in units.

        The engine's `list_bumps` is for one game, so the engine says only where a score lands.
        """
        grid, layout = self.grid, self.layout
        bumps = np.empty((len(me), len(rivals) if grid.rules.bumps else 0, 3), np.int64)
        for n in range(bumps.shape[1]):
            scores = layout.units[rivals]
            stake, odd = np.divmod(scores[n] - me, grid.stride)
            row = layout.rows(side, np.where(scores == scores[n], self._fallen[me, rivals], rivals))
            first, slots = self._slots.of(row, layout.modes[rivals[0]], me)
            bumps[:, n, 0] = np.where((stake > 0) & (odd == 0), stake, -1)
            bumps[:, n, 1] = row * layout.width + layout.firsts[0] + scores[n]
            bumps[:, n, 2] = slot_at(first, slots, np.maximum(stake, 0))
        return bumps

    def _looked_up(self, at: Ints, tops: Ints) -> Wave:
        grid, layout, at = self.grid, self.layout, at.astype(np.int64)
        side, standing, rivals = at[0], at[1], at[2:]
        row, me, farkled = (
            layout.rows(side, rivals),
            layout.units[standing],
            self._farkled[standing],
        )
        first = row * layout.width
        turns = Turns(
            self._movers[side],
            first + layout.firsts[0] + me,
            self._least[standing],
            tops.astype(np.int64),
            *self._slots.of(row, layout.modes[rivals[0]], me),
            self._bumps(side, me, rivals),
        )
        # The table's last cell is past the target, so it never changes.
        mode, higher = layout.modes[farkled], me + self.gap
        falls = (layout.units[farkled] < me) & (higher < layout.counts[mode])
        neighbours = np.where(falls, first + layout.firsts[mode] + higher, len(self.cells) - 1)
        results = layout.rows((side - 1) % grid.sides, at[1:-1]) * layout.width + at[-1]
        return Wave(at[1:], turns, neighbours, first + farkled, results)

    def waves(self, progress: Progress, lowest: int = 0) -> Iterator[Wave]:
        """In the order that they are played. Turns with a score below `lowest` are left out."""
        at, tops, waves = self._at, self._tops, self._waves
        if lowest:
            some = np.flatnonzero((self.layout.units >= lowest).take(at[1:]).all(axis=0))
            at, tops, waves = at[:, some], tops[some], waves[some]
        bounds = [0, *(np.flatnonzero(waves[1:] != waves[:-1]) + 1).tolist(), len(waves)]
        effort, done, first, end = int(tops.sum()), 0, 0, 0
        for start, stop in pairwise(bounds):
            if stop > end:
                progress(done / effort)
                first, end = start, max(stop, start + _AT_ONCE)
                ahead = self._looked_up(at[:, first:end], tops[first:end])
            wave = ahead.take(slice(start - first, stop - first))
            yield wave
            done += int(wave.turns.top.sum())
        progress(1.0)

    def stakes(self, wave: Wave) -> int:
        """How many stakes these turns can begin with."""
        if not self.grid.rules.piggyback:
            return 1
        banked = self.layout.units[wave.standings[-1]].max()  # a rival has all that they banked
        return 1 + int(min(banked // self.grid.stride, wave.turns.top.max()))

    def play(self, turns: Turns, farkles: Floats, stakes: int, rough: bool) -> Array:
        """[turn, stake, offer, share]: the scaled worth of beginning so. Afresh is [0, 0].

        Rough play takes it that more points are never worse, whatever the rules.
        """
        return self._play(self._banks, turns, farkles, stakes, rough or self._rising)

    def record_offers(self, wave: Wave, chances: Floats) -> None:
        """Tell the turns that lead to these what the next player makes of each bank.

        `chances` is laid out as `play` gives it, but is not scaled.
        """
        grid, layout = self.grid, self.layout
        modes, banked = layout.modes[wave.standings], layout.units[wave.standings[-1]]
        most = banked // grid.stride
        if grid.rules.exact_finish:
            most = np.minimum(most, wave.turns.top - 1)
        most[(modes[-1] != 0) | ~grid.opened(modes[0])] = 0
        turn, stake = np.nonzero(np.arange(most.max()) < most[:, None])
        stake += 1
        rows = (wave.results // layout.width)[turn]
        first, _ = self._slots.of(rows, 0, banked[turn] - stake * grid.stride)
        stakes, chances = chances.shape[1], np.roll(chances.astype(np.float32), 1, axis=-1)
        flat = chances.reshape(-1, *chances.shape[2:])
        self.offers[first + stake] = flat.take(turn * stakes + np.minimum(stake, stakes - 1), 0)
