"""Throws as the rows of arrays: listing them, and merging those that are alike."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from ai.compute.arrays import Array
from farkle.rulebook.dice import Die
from farkle.rulebook.odds import throw_chances

NO_EDGE = -1  # pads a list of edges


class Throws(NamedTuple):
    """The scoring throws of every node in turn, merged where they offer the same edges."""

    node: Array
    chances: Array
    offered: Array  # [throw, n]: its edges, and then NO_EDGE


def distinct_rows(rows: Array) -> tuple[Array, Array]:
    """The index of one row of each kind, and the kind of each row."""
    whole = np.ascontiguousarray(rows).view(f"V{rows.shape[1] * rows.itemsize}").ravel()
    return np.unique(whole, return_index=True, return_inverse=True)[1:]


def descending(rows: Array) -> Array:
    """Each row with the highest first, and with no column that is only padding."""
    rows = np.sort(rows, axis=1)[:, ::-1]
    return rows[:, : max((rows != NO_EDGE).any(axis=0).sum(), 1)]


@lru_cache(maxsize=256)
def throws_of_equal_dice(die: Die, count: int) -> tuple[Array, Array]:
    """By throw: the side of each die, from 0, and the chance."""
    throws, chances = zip(*sorted(throw_chances((die,) * count).items()), strict=True)
    return np.array(throws, np.int8) - 1, np.array(chances)
