"""The throws as flat arrays, for kernels that know no scoring.

There is a list of throws for each level of what is known about the stakes above:

    0      nothing: every keep counts
    1      more points are never worse, so only the best keep of each size counts
    1 + k  as well, a player left with k dice or fewer always banks

Each level drops only the keeps that can't be best, and then merges the throws that are left alike.
"""

from collections import Counter
from typing import Any, NamedTuple

import numpy as np

from ai.duel.lanes import VECTOR_BYTES
from ai.duel.turns import BANK, Array, Option, may_bank, options, safe_shares
from farkle.rules import Rules


class Program(NamedTuple):
    dice: int
    hot_may_bank: bool
    groups: Array  # [level, dice, k]: the first throw with more than k options; the last, the end
    first_places: Array  # [level, dice]
    places: Array  # each throw's options in turn, as offsets in a turn's table
    chances: Array  # by throw
    safe: Array  # from safe_shares


def _worthwhile(rules: Rules, offered: tuple[Option, ...], level: int) -> tuple[Option, ...]:
    if not level:
        return offered
    best = {BANK if left < level else left: gain for gain, left in sorted(offered)}
    # A player who may throw on may also bank, so that is worth at least a bank of as much.
    richest = max((gain for n, gain in best.items() if n and may_bank(rules, n)), default=0)
    return tuple(sorted((gain, n) for n, gain in best.items() if n or gain > richest))


def program(rules: Rules, top: int, dtype: type[np.floating[Any]]) -> Program:
    """For turns that tell apart no more than `top` stakes."""
    width = rules.dice + 1
    most = max(len(offered) for n in range(1, width) for _, offered in options(rules, n))
    groups = np.zeros((width, width, most + 1), np.int64)
    first_places = np.zeros((width, width), np.int64)
    places: list[int] = []
    chances: list[float] = []
    for level in range(width):
        for count in range(1, width):
            merged: Counter[tuple[Option, ...]] = Counter()
            for ways, offered in options(rules, count):
                merged[_worthwhile(rules, offered, level)] += ways
            throws = sorted(merged, key=len)
            sizes = [len(offered) for offered in throws]
            groups[level, count] = len(chances) + np.searchsorted(sizes, range(most + 1), "right")
            first_places[level, count] = len(places)
            places += (min(gain, top) * width + n for offered in throws for gain, n in offered)
            chances += (merged[offered] / 6**count for offered in throws)
    return Program(
        rules.dice,
        rules.hot_dice == "may",
        groups,
        first_places,
        np.array(places, np.uint32),
        np.array(chances, dtype),
        np.array(safe_shares(rules), dtype),
    )


def workspace(throws: Program, top: int) -> Array:
    """[stake, BANK or dice, lane]. A turn ends at row `top`, past which every bank is worth 1."""
    width, dtype = throws.dice + 1, throws.chances.dtype
    rows = top + 1 + int(throws.places.max()) // width
    raw = np.empty((rows * width + 1) * VECTOR_BYTES, np.uint8)
    start = -raw.ctypes.data % VECTOR_BYTES  # a vector that straddles cache lines loads slowly
    space = raw[start : start - VECTOR_BYTES].view(dtype).reshape(rows, width, -1)
    space[top:] = 1
    if not throws.hot_may_bank:
        space[top:, -1] = throws.safe[-1]
    return space
