"""What a turn is worth with each of many loadouts: exactly, or as a quick upper bound."""

from collections.abc import Callable
from functools import cache
from typing import Any

import numpy as np

from ai.compute.arrays import Array, Floats
from ai.compute.cores import cores, share_out
from ai.compute.rounding import ceil_div
from ai.compute.simd import VECTOR_BYTES, vectors
from ai.loadouts import kernel
from ai.loadouts.inventory import Choices, Inventory
from ai.loadouts.throws import FULL, WON, before_starting_over, graph
from ai.turn.stakes import Terms, counts_at_the_cap
from farkle.rulebook.banking import least_bank
from farkle.rulebook.odds import point_step
from farkle.rulebook.rules import Rules

_LANES = VECTOR_BYTES // 4
_STEPS_A_TASK = 200_000  # a few hundredths of a second, so that Ctrl-C gets through
_NUDGE = 1e-4  # points: well above the rounding, and too little to change a move


class _Batch:
    """Plays loadouts whose dice can show these sides."""

    def __init__(self, rules: Rules, kinds: Floats, dice: tuple[tuple[int, ...], ...]) -> None:
        self._rules, self._kinds = rules, kinds
        turn, step = graph(rules, dice), point_step(rules)
        top, self._nodes = ceil_div(rules.target, step), len(turn.dice)
        self._may_bank, self._may_land = turn.endings.T
        self._hot, self._spent = turn.dice == rules.dice, turn.spent
        gains = np.minimum(turn.gains, top + 1)
        self._stakes = np.arange(top + gains.max(initial=0) + 1) * step
        halves = turn.sides.reshape(-1, 2, 3) @ kernel.SIDES ** np.arange(3)
        offsets = halves, gains * self._nodes + turn.leads_to
        self._program = kernel.FlatGraph(
            turn.classes,
            turn.throws,
            turn.keeps,
            *((offset * VECTOR_BYTES).astype(np.uint32) for offset in offsets),
        )
        self._first_steps = np.array(before_starting_over(turn, top))
        self._all_steps = np.mgrid[top - 1 : -1 : -1, FULL : self._nodes].reshape(2, -1).T.copy()
        if rules.throws:
            self._all_steps = self._first_steps
        self._memory = cache(self._new_memory)

    def _new_memory(self, worker: int, dtype: Any) -> kernel.Memory:
        memory = kernel.Memory(
            vectors((6, kernel.SIDES), dtype),
            vectors((2, kernel.HALF), dtype),
            vectors((len(self._program.throws),), dtype),
            vectors((len(self._stakes), self._nodes), dtype),
        )
        memory.sides[:] = 1  # which stays the chance that a die set aside is so
        return memory

    def _banks(self) -> Floats:
        """[stake, node]: the stake, up to the cap, as if it could always be banked."""
        banks = np.minimum(self._stakes[:, None], np.full(self._nodes, float(self._rules.target)))
        banks[:, WON] = self._rules.target
        return np.asarray(banks)

    def points(self, loadouts: Choices, dtype: Any = np.float32, bonus: float = 0) -> Floats:
        """With a bonus for any turn that ends in a bank."""
        rules, stakes = self._rules, self._stakes[:, None]
        terms = Terms(least_bank(rules, opened=True), cap=rules.target, exact=rules.exact_finish)
        may_bank = self._may_bank & (stakes >= terms.minimum)
        capped = counts_at_the_cap(terms, stakes, may_bank, self._may_land, self._spent)
        banks = self._banks()
        banks[:, FULL:] *= np.where(stakes < terms.cap, may_bank, capped)[:, FULL:]
        banks[banks > 0] += bonus
        return self._play(loadouts, self._all_steps, banks.astype(dtype))

    def bounds(self, loadouts: Choices, bar: float) -> Floats:
        """The points if hot dice added `bar` to the stake at no risk, and ended the turn."""
        if self._rules.throws:  # the whole turn is then no more work
            return self.points(loadouts)
        banks = self._banks()
        banks[1:, self._hot] = np.minimum(self._stakes[1:, None] + bar, self._rules.target)
        return self._play(loadouts, self._first_steps, banks.astype(np.float32))

    def _play(self, loadouts: Choices, order: Array, banks: Array) -> Floats:
        out = np.empty(len(loadouts))
        blocks = min(ceil_div(len(out), _LANES * cores()), ceil_div(_STEPS_A_TASK, len(order) * 10))
        size = blocks * _LANES

        def work(worker: int, start: int) -> None:
            part, memory = slice(start, start + size), self._memory(worker, banks.dtype)
            kernel.play(loadouts[part], self._kinds, self._program, order, banks, memory, out[part])

        share_out(range(0, len(out), size), work, cores())
        return out


class LoadoutValues:
    """One turn played for points, which ends at the target, with loadouts from one inventory."""

    def __init__(self, rules: Rules, inventory: Inventory) -> None:
        self._rules, self._kinds = rules, inventory.chances
        self._has_joker = inventory.chances[:, -1] > 0
        self._batch = cache(self._new_batch)

    def _new_batch(self, jokers: int) -> _Batch:
        wild = tuple(np.flatnonzero(self._kinds[self._has_joker].any(axis=0)).tolist())
        dice = (wild,) * jokers + (tuple(range(6)),) * (self._rules.dice - jokers)
        return _Batch(self._rules, self._kinds, dice)

    def _each(self, loadouts: Choices, work: Callable[[_Batch, Choices], Floats]) -> Floats:
        out, jokers = np.empty(len(loadouts)), self._has_joker[loadouts].sum(axis=1)
        for count in np.unique(jokers).tolist():
            out[jokers == count] = work(self._batch(count), loadouts[jokers == count])
        return out

    def points(self, loadouts: Choices) -> Floats:
        """To about six figures."""
        return self._each(loadouts, _Batch.points)

    def bounds(self, loadouts: Choices, bar: float) -> Floats:
        """A figure below `bar` proves that the loadout makes less than `bar` points a turn.

        Hot dice add no more to a stake than a fresh turn is worth. So a loadout that is worth
        `bar` or more would still be so if hot dice added just `bar`, and the turn ended there.
        """
        return self._each(loadouts, lambda batch, some: batch.bounds(some, bar))

    def figures(self, loadouts: Choices) -> tuple[Floats, Floats]:
        """The points in double precision, and the share of turns that end in a farkle."""
        points = self._each(loadouts, lambda batch, some: batch.points(some, np.float64))
        # A bonus for banking raises the mean by that bonus times the chance of banking.
        more = self._each(loadouts, lambda batch, some: batch.points(some, np.float64, _NUDGE))
        return points, (1 - (more - points) / _NUDGE).clip(0, 1).round(6)
