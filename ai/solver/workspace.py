"""The kernel's working memory, and how a turn's banks are put into one of its lanes."""

from typing import Any, NamedTuple

import numpy as np

from ai.compute.arrays import Array, Ints
from ai.compute.jit import inlined, share, u64
from ai.solver.turn import (
    FORBIDDEN,
    Banks,
    Turns,
    after_offer,
    scaled,
    scaled_share,
    slot_at,
    to_gain,
)

share(after_offer, scaled, scaled_share, slot_at, to_gain)


class Workspace(NamedTuple):
    """One thread's working memory. The last axis of each table is the lanes."""

    best: Array  # [row, column]: of banking and throwing on
    end: int  # the row of `best` for every turn's last stake
    banks: Array  # [stake, offer]
    throws: Array  # [stake, one of the nodes asked for]: the worth of throwing
    asked: Ints  # by node: its place in `throws`, or -1


class Rivals(NamedTuple):
    """A workspace's three tables again, by rival, for their shares.

    A game for two has None instead, and so is compiled without them. Testing as it ran for rivals,
    and for a forced bank, took a third longer.
    """

    best: Array
    banks: Array
    throws: Array


@inlined
def _fill_row(
    space: Workspace,
    rivals: Rivals | None,
    row: Any,
    lane: Any,
    banks: Banks,
    cell: Any,
    slot: Any,
    farkle: float,
) -> None:
    """Scale one bank into a lane, as `_scaled_banks` in turn.py does."""
    table, offers = banks.table, banks.offers
    for offer in range(u64(offers.shape[1])):
        if rivals is None:
            chance = after_offer(table[cell, 0], np.float64(offers[slot, offer, 0]))
            space.banks[row, offer, lane] = scaled(chance, farkle)
            continue
        taken = offers[slot, offer, 1] > table[cell, 1]
        worth = np.float64(offers[slot, offer, 0] if taken else table[cell, 0])
        for column in range(u64(1), u64(table.shape[1])):
            chance = offers[slot, offer, column] if taken else table[cell, column]
            rivals.banks[column - u64(1), row, offer, lane] = chance
            worth = scaled_share(worth, chance, farkle)
        space.banks[row, offer, lane] = worth


@inlined
def fill_lane(
    space: Workspace,
    rivals: Rivals | None,
    lane: Any,
    rows: tuple[int, int],
    banks: Banks,
    turns: Turns,
    n: int,
    farkle: float,
) -> None:
    """Scale turn n's banks into a lane. `rows` is that of no stake, and the end."""
    (first, end), out, top, start = rows, space.banks, turns.top[n], turns.start[n]
    allowed = min(first + turns.least[n], end)
    for row in range(u64(allowed)):
        for offer in range(u64(out.shape[1])):
            out[row, offer, lane] = FORBIDDEN
            if rivals is not None:
                for rival in range(u64(len(rivals.banks))):
                    rivals.banks[rival, row, offer, lane] = 0
    # With one share and no piggyback to weigh, a tighter loop will do. It saves 25% of the kernel's
    # time on `facebook`.
    if rivals is None and out.shape[1] == 1 and turns.slots[n] == 1:
        source, last = u64(start + turns.least[n] * banks.stride), max(first + top, allowed)
        table = banks.table
        for row in range(u64(allowed), u64(last)):
            out[row, 0, lane] = scaled(table[source, 0], farkle)
            source += u64(banks.stride)
        settled = scaled(table[start + top * banks.stride, 0], farkle)
        for row in range(u64(last), u64(end)):
            out[row, 0, lane] = settled
    else:
        for row in range(allowed, end):
            stake = min(row - first, top)
            cell, slot = start + stake * banks.stride, slot_at(turns.slot[n], turns.slots[n], stake)
            _fill_row(space, rivals, u64(row), lane, banks, u64(cell), u64(slot), farkle)
    for bump in range(turns.bumps.shape[1]):
        stake, cell, slot = (
            turns.bumps[n, bump, 0],
            turns.bumps[n, bump, 1],
            turns.bumps[n, bump, 2],
        )
        if turns.least[n] <= stake < top:
            _fill_row(space, rivals, u64(first + stake), lane, banks, u64(cell), u64(slot), farkle)
