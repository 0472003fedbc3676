"""`perfect`'s tables for the kernel: a plan for each position that games reach, kept for reuse.

A plan's first rows serve nearly every turn, so only those are kept until some turn runs past them.
This knows version 1's rules and fair dice. Under any others, `perfect` plays through the engine.
"""

import threading
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from ai.chances.batch import Batches
from ai.chances.endings import Positions
from ai.compute.arrays import Ints
from ai.compute.jit import compiled
from ai.selfplay.arrays import OFF_THE_TABLE, PLAN_BITS, Plans, Records
from ai.turn.turn import most_dice_left
from farkle.rulebook.rules import Rules

MOST_WORTHS = 1 << 26  # 256 MB; when they are used up, all the plans are forgotten
MOST_PLANS = (1 << PLAN_BITS) - 1
_ROWS_AT_ONCE = 1 << 17


@compiled(_nrt=False)
def _slots(known: Ints, keys: Ints, found: Ints) -> None:
    """Where each key is in a hash table of [key, plan + 1], or else where it would go."""
    mask = len(known) - 1
    for index in range(len(keys)):
        slot = keys[index] & mask
        while known[slot, 1] and known[slot, 0] != keys[index]:
            slot = (slot + 1) & mask
        found[index] = slot


@compiled(_nrt=False)
def _pack(
    tables: NDArray[np.float32], whole: bool, bankable: int, plans: Plans, first: int
) -> None:
    """Add tables [plan, stake, n] from plan `first` on, without what can't change a move.

    Two things are left out. A table that reaches the highest stakes ends in equal rows, and one
    stands for all. And once banking is at least as good as throwing n dice at every higher stake,
    column n ends: the kernel never picks a throw that has no worth.
    """
    count, rows, columns = tables.shape
    end = plans.bounds[first - 1, columns] if first else 0
    for index in range(count):
        table, length, repeats = tables[index], rows, whole
        while length > 1 and repeats:
            for n in range(columns):
                repeats &= table[length - 2, n] == table[rows - 1, n]
            length -= repeats
        for n in range(columns):
            kept = length
            while 0 < n <= bankable and kept and 0 <= table[kept - 1, n] <= table[kept - 1, 0]:
                kept -= 1
            plans.bounds[first + index, n] = end
            for row in range(kept):
                plans.worths[end + row] = table[row, n]
            end += kept
        plans.bounds[first + index, columns], plans.whole[first + index] = end, whole


class _Store:
    """Plans by key. Nothing in it ever moves, so kernels may read it while it is added to."""

    def __init__(self, rules: Rules) -> None:
        self.plans = Plans(
            np.zeros((MOST_PLANS, rules.dice + 2), np.int32),
            np.zeros(MOST_PLANS, np.bool_),
            np.empty(MOST_WORTHS, np.float32),
            np.zeros(2 << PLAN_BITS, np.int64),
        )
        self.full = False
        self._bankable = most_dice_left(rules)
        self._known, self._count = np.zeros((2 << PLAN_BITS, 2), np.int64), 0
        self._lock = threading.Lock()

    def _slots(self, keys: Ints) -> Ints:
        found = np.empty_like(keys)
        _slots(self._known, keys, found)
        return found

    def find(self, keys: Ints) -> Ints:
        """Each key's plan, or -1."""
        with self._lock:
            return np.asarray(self._known[self._slots(keys), 1] - 1)

    def add(self, keys: Ints, tables: NDArray[np.float32], whole: bool) -> None:
        with self._lock:
            first = self._count
            used = int(self.plans.bounds[first - 1, -1]) if first else 0
            self.full |= first + len(keys) > len(self.plans.whole)
            self.full |= used + tables.size > len(self.plans.worths)
            if self.full:
                return
            _pack(tables, whole, self._bankable, self.plans, first)
            self._count += len(keys)
            entries = np.column_stack([keys, np.arange(first, self._count) + 1])
            while len(entries):  # of keys that want one slot, one gets it and the rest look again
                slots = self._slots(entries[:, 0].copy())
                _, winners = np.unique(slots, return_index=True)
                self._known[slots[winners]] = entries[winners]
                entries = np.delete(entries, winners, axis=0)


class Planning:
    def __init__(self, rules: Rules, players: int) -> None:
        self._rules, self._batches = rules, Batches(rules, players)
        self._store = _Store(rules)
        horizon = self._batches.planner.horizon
        self._first_rows = max(horizon // 8, 8)
        self._at_once = min(max(_ROWS_AT_ONCE // horizon, 1), MOST_PLANS)

    @property
    def plans(self) -> Plans:
        return self._store.plans

    def provide(self, games: Records, seats: Records) -> tuple[Ints, Plans]:
        """Each game's plan, among the plans. Any for which there was no room get -1."""
        if self._store.full:
            self._store = _Store(self._rules)
        store = self._store
        players = seats["score"], seats["opened"] > 0, seats["farkles"]
        at = Positions(*players, games["seat"], games["round"], games["closer"])
        deep = games["stopped"] == OFF_THE_TABLE
        keys = self._batches.planner.situations(at) + deep
        found = store.find(keys)
        if len(missing := np.flatnonzero(found < 0)):
            new = missing[np.unique(keys[missing], return_index=True)[1]]
            # Whole plans first: each ends a turn, so games move on however little room there is.
            for group, rows in ((new[deep[new]], None), (new[~deep[new]], self._first_rows)):
                for start in range(0, len(group), self._at_once):
                    if not store.full:
                        some = group[start : start + self._at_once]
                        tables = self._batches.worths(at.take(some), rows)
                        store.add(keys[some], tables, whole=tables.shape[1] != rows)
            found[missing] = store.find(keys[missing])
        return found, store.plans


@lru_cache(maxsize=1)
def planning(rules: Rules, players: int) -> Planning:
    return Planning(rules, players)
