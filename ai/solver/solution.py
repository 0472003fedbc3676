"""A solved game, and my chance against one rival as I end a turn, with that rival to throw."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from functools import cached_property
from itertools import product
from typing import NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from ai.compute.arrays import Array, Floats, Ints
from ai.compute.rounding import ceil_div
from ai.solver.grid import Grid
from ai.solver.last_round import LastRound
from ai.solver.last_turn import LastTurns
from ai.solver.layout import Layout, Slots, units
from ai.solver.scores import bumped, equalled
from ai.solver.turn import slot_at

ALMOST = np.float32(1 - 1e-7)  # only a game that is really won is worth 1


class Pairs(NamedTuple):
    """A player ending a turn, and one rival, in each of many games."""

    score: Ints
    mode: Ints
    rival_score: Ints
    rival_mode: Ints
    second: Ints  # 1 if the rival sits before me
    rounds_left: Ints  # after this one, where rounds are fixed

    def take(self, games: Array) -> "Pairs":
        return Pairs._make(column[games] for column in self)


class Solution(ABC):
    """The value function of a game: every win chance at the end of a turn.

    The table is for a next player who starts afresh, and `offers` for one who takes a piggyback.
    The methods that take `Pairs` read a game for two; reading.py reads one for more.
    """

    def __init__(
        self,
        grid: Grid,
        last_turns: LastTurns,
        table: Array,
        offers: Array,
        last_round: LastRound | None = None,
    ) -> None:
        self.grid, self.last_turns, self.table, self.offers = grid, last_turns, table, offers
        self.last_round, self.horizon = last_round, last_turns.horizon
        self.slots = Slots(grid, self.horizon)

    @abstractmethod
    def chance(self, pairs: Pairs) -> Floats:
        """As things stand, before the last round."""

    @abstractmethod
    def _banking(self, pairs: Pairs, rows: int) -> Array:
        """`banking`, with nothing at stake and nobody bumped."""

    @abstractmethod
    def _row(self, pairs: Pairs, stakes: Ints) -> tuple[Ints, Ints]:
        """By [game, stake]: where my turn is, as `Slots.of` takes it."""

    def bumps(self, pairs: Pairs, stakes: Ints) -> tuple[Ints, Ints, Pairs]:
        """The games in which one of these banks equals the rival's score, which bank that is, and
        those games with the rival fallen."""
        scores = np.column_stack([pairs.score, pairs.rival_score])
        game, bank, _ = equalled(scores, stakes).nonzero()
        some = pairs.take(game)
        fallen = bumped(self.grid, some.rival_score, some.score)
        return game, bank, some._replace(rival_score=fallen)

    def banking(self, pairs: Pairs, rows: int, held: int = 0) -> Array:
        """[game, n]: after I bank `held` points and n steps more, if the rival starts afresh."""
        chances = self._banking(pairs._replace(score=pairs.score + held), rows)
        if self.grid.rules.bumps:
            game, bank, fallen = self.bumps(pairs, held + self.grid.step * np.arange(rows))
            level = fallen._replace(score=pairs.rival_score[game], mode=fallen.mode * 0)
            chances[game, bank] = self.chance(level)
        return chances

    def _slots(self, pairs: Pairs, stakes: Ints) -> Ints:
        row, me = self._row(pairs, stakes)
        return np.asarray(slot_at(*self.slots.of(row, pairs.rival_mode[:, None], me), stakes))

    def taken(self, pairs: Pairs, stakes: Ints) -> Floats:
        """[game, n, offer]: the rival's chance on taking over my bank of stakes[n] steps.

        The stakes rise by one.
        """
        slots = self._slots(pairs, stakes)
        if self.grid.rules.bumps:
            game, bank, fallen = self.bumps(pairs, stakes * self.grid.step)
            slots[game, bank] = self._slots(fallen, stakes[bank, None])[:, 0]
        return np.asarray(self.offers[slots, :, 0], np.float64)


class RaceSolution(Solution):
    """A game to a target. Its table is as `Layout` has it."""

    @cached_property
    def layout(self) -> Layout:
        return Layout(self.grid)

    @cached_property
    def _runs(self) -> dict[int, tuple[Array, Array]]:
        return {}

    def _racing(self, rows: int) -> Array:
        """[side, their standing, my score, n]: after a bank of n steps; 1 from the target."""
        span = (rows - 1) * self.grid.stride + 1
        banked = np.minimum(self.table[..., -self.grid.size :, 0], ALMOST)
        padded = np.pad(banked, [(0, 0), (0, 0), (0, span)], constant_values=1)
        return sliding_window_view(padded, span, axis=-1)[..., :: self.grid.stride]

    def _closing(self, rows: int) -> Array:
        """[side, their mode, any odd points, rows + my lead in steps, n]: after a bank of n steps
        that reaches the target."""
        grid = self.grid
        leads = np.arange(-rows, self.horizon + rows + 1) * grid.step + np.arange(2)[:, None]
        chances = np.ones((grid.sides, grid.modes, *leads.shape), np.float32)
        for side, mode in product(filter(grid.to_come, range(grid.sides)), range(grid.modes)):
            chances[side, mode] = self.last_turns.holding(side, leads, grid.minimum(mode))
        return sliding_window_view(chances, rows, axis=-1)

    def chance(self, pairs: Pairs) -> Floats:
        me = self.layout.standings(pairs.score, pairs.mode)
        chances = self.table[pairs.second % self.grid.sides, self._rival(pairs), me, 0]
        return np.asarray(np.minimum(chances, ALMOST), np.float64)

    def _rival(self, pairs: Pairs) -> Ints:
        return self.layout.standings(pairs.rival_score, pairs.rival_mode)

    def _banking(self, pairs: Pairs, rows: int) -> Array:
        grid, most = self.grid, max(rows, self.horizon + 1)
        if most not in self._runs:
            self._runs[most] = self._racing(most), self._closing(most)
        racing, closing = (runs[..., :rows] for runs in self._runs[most])
        plane = pairs.second % grid.sides, pairs.rival_mode
        chances: Array = racing[plane[0], self._rival(pairs), units(grid, pairs.score, 1)]
        if grid.chased:
            lead, odd = np.divmod(pairs.score - pairs.rival_score, grid.step)
            closed = closing[*plane, np.sign(odd), most + lead.clip(-most, self.horizon + 1)]
            needed = ceil_div(grid.rules.target - pairs.score, grid.step)
            np.copyto(chances, closed, where=np.arange(rows) >= needed[:, None])
        return chances

    def _row(self, pairs: Pairs, stakes: Ints) -> tuple[Ints, Ints]:
        row = self.layout.rows(pairs.second % self.grid.sides, [self._rival(pairs)])
        return row[:, None], units(self.grid, pairs.score)[:, None]


class RoundsSolution(Solution):
    """A game of fixed rounds. The table is by [turns to go, my mode, their mode, my lead].

    With more turns to go than were solved, a lead counts for less, by the square root.
    """

    @cached_property
    def _level(self) -> Floats:
        """[turns to go, my mode, their mode]: the place of the lead that makes the game even."""
        return np.asarray((1 - self.table).sum(axis=-1, dtype=np.float64) - 1 / 2)

    @cached_property
    def _padded(self) -> Array:
        """With a turn's reach of lost leads before the table, and of won ones after it."""
        reach = self.horizon + 2
        return np.pad(np.minimum(self.table, ALMOST), [(0, 0)] * 3 + [(reach, reach)], "edge")

    def _to_go(self, pairs: Pairs) -> tuple[Ints, Ints]:
        """The turns after mine, and the solved number that stands for them, with the same mover."""
        left = 2 * pairs.rounds_left + 1 - pairs.second
        return left, np.minimum(left, len(self.table) - 1 - left % 2)

    def _place(self, pairs: Pairs) -> Floats:
        """That of my lead in the table."""
        middle: int = self.table.shape[-1] // 2
        return (pairs.score - pairs.rival_score) / self.grid.step + middle

    def _weight(self, pairs: Pairs) -> Floats:
        """[game, 1]: what a lead counts for in the table, which may have fewer turns to go."""
        left, known = self._to_go(pairs)
        return np.asarray(np.sqrt(known / left))[:, None]

    def _shrunk(self, pairs: Pairs, mode: Ints, steps: Ints) -> Floats:
        """[game, n]: the place in the table that stands for my lead and so many steps more."""
        level = self._level[self._to_go(pairs)[1], mode, pairs.rival_mode][:, None]
        places = self._place(pairs)[:, None] + steps
        return np.asarray(level + (places - level) * self._weight(pairs))

    def _at(self, pairs: Pairs, mode: Ints, rows: int) -> Array:
        """[game, n]: my chance with n steps more."""
        left, known = self._to_go(pairs)
        plane = known, mode, pairs.rival_mode
        chances: Array = self._read(plane, self._place(pairs), rows)
        if (early := known < left).any():  # where the places are less than a step apart
            shrunk = self._shrunk(pairs.take(early), mode[early], np.arange(rows))
            chances[early] = self._read([index[early, None] for index in plane], shrunk, 1)[..., 0]
        return chances

    def _read(self, plane: Sequence[Ints], places: Floats, rows: int) -> Array:
        """[..., n]: the table, n whole steps on from places that need not be whole.

        Reading those as one run takes a sixth of the time of reading each place.
        """
        width = self._padded.shape[-1]
        places = (places + (width - self.table.shape[-1]) // 2).clip(0, width - rows - 1)
        below = places.astype(np.int64)
        runs = sliding_window_view(self._padded.ravel(), rows)
        first = np.ravel_multi_index([*plane, 0], self._padded.shape) + below
        low, high, part = runs[first], runs[first + 1], (places - below).astype(np.float32)
        return np.asarray(low + (high - low) * part[..., None])

    def chance(self, pairs: Pairs) -> Floats:
        return self._at(pairs, pairs.mode, 1)[:, 0].astype(np.float64)

    def _banking(self, pairs: Pairs, rows: int) -> Array:
        return self._at(pairs, np.zeros_like(pairs.mode), rows)

    def _row(self, pairs: Pairs, stakes: Ints) -> tuple[Ints, Ints]:
        (left, known), size = self._to_go(pairs), self.table.shape[-1]
        places = self._place(pairs)[:, None].round()
        if (early := known < left).any():  # a turn whose bank ends where `_at` reads it
            ends = self._shrunk(pairs, np.zeros_like(pairs.mode), stakes)
            places = np.where(early[:, None], ends.round() - stakes.clip(0, self.horizon), places)
        return known[:, None], places.astype(np.int64).clip(0, size - 1)

    def taken(self, pairs: Pairs, stakes: Ints) -> Floats:
        taken = super().taken(pairs, stakes)
        if ((weight := self._weight(pairs)) < 1).any():  # what taking gains counts for less, too
            held = int(stakes[0]) * self.grid.step
            afresh = 1 - self.banking(pairs, len(stakes), held)[..., None]
            taken += (1 - weight[..., None]) * (afresh - taken)
        return taken
