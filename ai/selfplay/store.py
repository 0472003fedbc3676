"""The tables and answers that the kernel has been given, by key, in a fixed amount of memory.

A table is its number of rows, whether the last stands for all higher stakes, where the kernel notes
its choices and for how many rows, where each column begins and the last one ends, and then the
columns. A user's bot's answers are runs of cells.
"""

import threading
from collections.abc import Hashable

import numpy as np

from ai.compute.arrays import Array, Ints
from ai.compute.jit import compiled
from ai.compute.rounding import ceil_div
from ai.selfplay.arrays import OFFSET_BITS, Int32s, Tables
from ai.selfplay.kernel_tables import (
    COLUMNS,
    NOTED_ROWS,
    NOTES,
    ROWS,
    WHOLE,
    find,
    reaches,
    slot_of,
)

FEWEST_ENTRIES = 1 << 19
MOST_ENTRIES = 1 << OFFSET_BITS  # 256 MB
_ENTRIES_A_KEY = 32
_NOTED_ROWS, _MOST_NOTES = 48, 1 << 17


@compiled(_nrt=False)
def _find_all(tables: Tables, keys: Ints, found: Ints) -> None:
    for n in range(len(keys)):
        found[n] = find(tables, keys[n])


@compiled(_nrt=False)
def _link(tables: Tables, keys: Ints, places: Ints) -> int:
    """Says how many of the keys are new."""
    new = 0
    for n in range(len(keys)):
        slot = slot_of(tables, keys[n])
        new += tables.keys[slot] == 0
        tables.keys[slot] = keys[n] >> OFFSET_BITS << OFFSET_BITS | places[n]
    return new


@compiled(_nrt=False)
def _pack(entries: Int32s, end: int, orders: Int32s, whole: bool, banks: Ints, places: Ints) -> int:
    """Add tables [table, stake, column] without what can't change a move, and say where they end.

    Two things are left out. A whole table ends in equal rows, and one stands for all. And a column
    ends once its column in `banks`, if it has one, is at least as good at every higher stake.
    """
    count, rows, columns = orders.shape
    for index in range(count):
        table, length, repeats = orders[index], rows, whole
        while length > 1 and repeats:
            for n in range(columns):
                repeats &= table[length - 2, n] == table[rows - 1, n]
            length -= repeats
        places[index] = place = end
        entries[place + ROWS], entries[place + WHOLE] = length, whole
        end += COLUMNS + columns + 1
        for n in range(columns):
            kept, bank = length, banks[n]
            while bank >= 0 and kept and 0 <= table[kept - 1, n] <= table[kept - 1, bank]:
                kept -= 1
            entries[place + COLUMNS + n] = end
            for row in range(kept):
                entries[end + row] = table[row, n]
            end += kept
        entries[place + COLUMNS + columns] = end
    return end


class Full(Exception):
    """A store has no room for something."""


class Store:
    """Nothing in it ever moves, so kernels may read it while it is added to."""

    def __init__(self, size: int) -> None:
        entries = np.zeros(size, np.int32)
        index = np.zeros(max(size // _ENTRIES_A_KEY, 16), np.int64)
        self.tables = Tables(index, entries, entries.view(np.uint8))
        self.known: dict[Hashable, int] = {}  # where a policy's tables are, which keys may share
        self._end, self._keys, self._lock = 1, 0, threading.RLock()

    @property
    def size(self) -> int:
        """The bytes in use."""
        return self.tables.keys.nbytes + self._end * self.tables.entries.itemsize

    def find(self, keys: Ints) -> Ints:
        """Where each key's table is, or 0."""
        found = np.empty(len(keys), np.int64)
        _find_all(self.tables, np.ascontiguousarray(keys), found)
        return found

    def reaches(self, places: Array | int, rows: Array | int) -> Array:
        """Is there a table at each place, with so many rows?"""
        return np.asarray(reaches(self.tables.entries, places, rows - 1))

    def link(self, keys: Ints, places: Ints) -> None:
        with self._lock:
            if 4 * (self._keys + len(keys)) > 3 * len(self.tables.keys):
                raise Full
            self._keys += _link(self.tables, np.ascontiguousarray(keys), places)

    def check_room(self, entries: int) -> None:
        if self._end + entries > len(self.tables.entries):
            raise Full

    def add(self, orders: Array, whole: bool = False, banks: Ints | None = None) -> Ints:
        """Tables by [table, stake, column]. It gives their places."""
        count, rows, columns = orders.shape
        places, banks = np.empty(count, np.int64), np.full(columns, -1) if banks is None else banks
        with self._lock:
            self.check_room(count * (COLUMNS + 1 + columns * (rows + 1)) + rows)
            orders = np.ascontiguousarray(orders)
            self._end = _pack(self.tables.entries, self._end, orders, whole, banks, places)
        return places

    def add_notes(self, table: int, kinds: int) -> None:
        """Room for a table's choice from each class of throw, unless there are too many."""
        rows = _NOTED_ROWS if _NOTED_ROWS * kinds <= _MOST_NOTES else 0
        with self._lock:
            self.check_room(rows * kinds)
            self.tables.entries[[table + NOTES, table + NOTED_ROWS]] = self._end, rows
            self._end += rows * kinds

    def set_cells(self, keys: Ints, size: int, places: Array, answers: list[int]) -> None:
        """Each key has a run of `size` cells."""
        size = ceil_div(size, 4)
        with self._lock:
            new = np.unique(keys[self.find(keys) == 0])
            self.check_room(size * len(new))
            self.link(new, self._end + size * np.arange(len(new)))
            self._end += size * len(new)
            self.tables.cells[4 * self.find(keys) + places] = answers
