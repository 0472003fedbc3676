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

    def in_blocks(self) -> tuple[list[Array], Array]:
        """The throws in blocks of about equally many edges, so that little is padding; then each
        throw's place in the blocks."""
        node, _, offered = self
        sizes = np.count_nonzero(offered != NO_EDGE, axis=1)
        block = np.ceil(np.log2(np.maximum(sizes, 4)) * (1 if len(node) < 2000 else 3))
        order, blocks = np.argsort(block.astype(np.int8), kind="stable"), []
        for rows in np.split(order, np.flatnonzero(np.diff(block[order])) + 1):
            edges = offered[rows, : sizes[rows].max(initial=1)].T.astype(np.intp, "C")
            blocks.append(np.where(edges == NO_EDGE, edges[0], edges))
        return blocks, np.argsort(order)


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
