"""The throws as flat arrays, for kernels that know no scoring.

There is a list of throws for each level of what is known about the stakes above:

    0      nothing: every keep counts
    1      more points are never worse, and nor are hot dice where they may be banked;
           so only the best keep of each size counts, or only the hot dice
    1 + k  as well, a player left with k dice or fewer always banks

Each level drops only the keeps that can't be best, and then merges the throws that are left alike.
"""

from collections import Counter
from collections.abc import Iterator
from itertools import cycle, groupby, islice, product, zip_longest
from typing import Any, NamedTuple

import numpy as np

from ai.solution.turn import BANK, Array, Option, may_bank, options, safe_shares
from ai.solver.simd import VECTOR_BYTES, vectors
from farkle.rulebook.rules import Rules


class Program(NamedTuple):
    dice: int
    hot_may_bank: bool
    starts: Array  # [level, dice]: the first run
    runs: Array  # [run] of throws with equally many options: how many, the first place and throw
    places: Array  # the options, as offsets in bytes in a turn's table
    chances: Array  # by throw
    safe: Array  # from safe_shares


def _worthwhile(rules: Rules, offered: tuple[Option, ...], level: int) -> tuple[Option, ...]:
    if not level:
        return offered
    best = {BANK if left < level else left: gain for gain, left in sorted(offered)}
    if rules.hot_dice == "may" and best.get(rules.dice) == max(best.values()):
        return ((best[rules.dice], rules.dice),)
    # A player who may throw on may also bank, so that is worth at least a bank of as much.
    richest = max((gain for n, gain in best.items() if n and may_bank(rules, n)), default=0)
    return tuple(sorted((gain, n) for n, gain in best.items() if n or gain > richest))


def _in_twos(rules: Rules, count: int, level: int) -> Iterator[tuple[list[Option], list[float]]]:
    """Throws side by side, so that neither sum waits on the other: their options, and chances."""
    merged: Counter[tuple[Option, ...]] = Counter()
    for ways, offered in options(rules, count):
        merged[_worthwhile(rules, offered, level)] += ways
    throws = sorted(merged, key=len, reverse=True)
    for one, other in zip_longest(throws[::2], throws[1::2], fillvalue=()):
        padded = islice(cycle(other or one), len(one))  # repeating an option changes nothing
        yield [*one, *padded], [merged[one] / 6**count, merged[other] / 6**count]


def program(rules: Rules, top: int, dtype: type[np.floating[Any]]) -> Program:
    """For turns that tell apart no more than `top` stakes."""
    width = rules.dice + 1
    starts = np.zeros((width, width), np.uint64)
    runs: list[tuple[int, int, int]] = []
    places: list[int] = []
    chances: list[float] = []
    for level, count in product(range(width), range(1, width)):
        starts[level, count] = len(runs)
        for size, twos in groupby(_in_twos(rules, count, level), lambda two: len(two[0]) // 2):
            runs.append((size, len(places), len(chances)))
            for offered, both in twos:
                places += ((min(gain, top) * width + n) * VECTOR_BYTES for gain, n in offered)
                chances += both
        runs.append((0, len(places), len(chances)))  # the end of the list
    return Program(
        rules.dice,
        rules.hot_dice == "may",
        starts,
        np.array(runs, np.uint64),
        np.array(places, np.uint32),
        np.array(chances, dtype),
        np.array(safe_shares(rules), dtype),
    )


def workspace(throws: Program, top: int) -> Array:
    """[stake, BANK or dice, lane]. A turn ends at row `top`, past which every bank is worth 1."""
    width, dtype = throws.dice + 1, throws.chances.dtype
    rows = top + 1 + int(throws.places.max()) // (width * VECTOR_BYTES)
    space = vectors((rows, width), dtype)
    space[top:] = 1
    if not throws.hot_may_bank:
        space[top:, -1] = throws.safe[-1]
    return space
