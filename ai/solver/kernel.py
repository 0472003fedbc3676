"""The compiled form of turn.py, hundreds of times as quick. Each lane of a vector is one turn.

The loops release the GIL, allocate nothing, and trust the indices that they are given.
"""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import numpy as np

from ai.compute.arrays import Array, Floats, Ints
from ai.compute.cores import cores, share_out
from ai.compute.jit import compiled, inlined, u64
from ai.compute.simd import (
    any_above,
    larger,
    load,
    multiply_add,
    spread,
    store,
    vectors,
    where_above,
)
from ai.solver.program import Program, program
from ai.solver.turn import BANK, FORBIDDEN, Banks, Mover, Play, Turns
from ai.solver.workspace import Rivals, Workspace, fill_lane
from ai.turn.graph import FULL

_WORTH_SHARING = 100_000  # options to look at, which take longer than waking another thread


@inlined
def _throw(mine: Any, shares: Any, throws: Program, at: Any, illegal: float | None) -> Any:
    """Over a node's throws, the mean of one player's share in the option that the mover takes.

    `mine` is the mover's table and row. `shares` is a rival's, or None for the mover's own share.
    `at` is the list of throws, and the node. `illegal` is FORBIDDEN if a throw can have no legal
    move, which makes it a farkle; or else None.
    """
    places, runs, (known, node), one = throws.places, throws.runs, at, u64(1)
    kind = throws.chances.dtype.type
    zero = spread(kind(0))
    mean = spread(throws.won[at]) if shares is None else zero
    for run in range(throws.firsts[known, node], throws.firsts[known, node + one]):
        size, first, total = runs[run, 0], runs[run, 1], zero
        for n in range(runs[run, 2], runs[run + one, 2]):
            best = share = load(*mine, places[first])
            if shares is not None:
                share = load(*shares, places[first])
            for other in range(first + one, first + size):
                worth = load(*mine, places[other])
                if shares is None:
                    best = share = larger(best, worth)
                else:
                    share = where_above(worth, best, load(*shares, places[other]), share)
                    best = larger(worth, best)
            if illegal is not None:
                share = where_above(best, spread(kind(illegal)), share, zero)
            total, first = multiply_add(spread(throws.chances[n]), share, total), first + size
        mean = multiply_add(spread(kind(1)), total, mean)
    return mean


@inlined
def _fill_beyond(table: Array, here: int, width: int, reach: int, later: Any) -> None:
    # These rows are often just as the turns before left them. Not filling them again saves 6% of
    # the kernel's time on `classic` and `facebook`.
    held = load(table, here + width, 0)
    if any_above(held, later) or any_above(later, held):
        for row in range(1, reach + 1):
            store(table, here + row * width, later)


@inlined
def _past_the_top(space: Workspace, rivals: Rivals | None, top: int, throws: Program) -> None:
    """Fill the last stake's row, and those that an option can reach beyond it."""
    best, kind = space.best, space.best.dtype.type
    (rows, width, _), (stakes, offers, _), zero = best.shape, space.banks.shape, spread(kind(0))
    for column in range(width):
        node, here = throws.nodes[column], space.end * width + column
        offer, barred = top * offers + throws.offers[node], column == throws.barred[node] != BANK
        bank = load(space.banks, offer, 0)
        last = later = larger(bank, zero)
        if throws.exact:
            last, later = spread(kind(1)), spread(kind(FORBIDDEN * throws.forces_a_bank))
        elif barred:
            banked, won = spread(throws.safest[node, 0]), spread(throws.safest[node, 1])
            last = later = multiply_add(banked, last, won)
        store(best, here, last)
        _fill_beyond(best, here, width, throws.reach, later)
        if rivals is None:
            continue
        for rival in range(0 if throws.exact else len(rivals.best)):
            share = load(rivals.banks, rival * stakes * offers + offer, 0)
            share = where_above(bank, zero, share, zero)
            if barred:
                share = multiply_add(spread(throws.safest[node, 0]), share, zero)
            store(rivals.best, rival * rows * width + here, share)
            _fill_beyond(rivals.best, rival * rows * width + here, width, throws.reach, share)


@inlined
def _rivals_shares(
    space: Workspace,
    rivals: Rivals,
    row: int,
    top: int,
    noted: bool,
    mean: Any,
    throws: Program,
    at: Any,
) -> None:
    """Each rival's share at one stake and node, where the mover's throw is worth `mean`.

    `at` is the list of throws, and the node.
    """
    (rows, width, _), (stakes, offers, _) = space.best.shape, space.banks.shape
    (_, node), here = at, (space.end - top + row) * width
    offer, barred = row * offers + throws.offers[node], throws.barred[node]
    bank = load(space.banks, offer, 0)
    thrown = noted or barred or any_above(mean, bank)
    for rival in range(len(rivals.best)):
        there, banks = rival * rows * width + here, rival * stakes * offers
        share = banked = load(rivals.banks, banks + offer, 0)
        if thrown:
            share = _throw((space.best, here), (rivals.best, there), throws, at, None)
        if noted:
            asked = (rival * stakes + row) * space.throws.shape[1] + space.asked[node]
            store(rivals.throws, asked, share)
        if row < top:
            store(rivals.best, there + 1 + node, where_above(mean, bank, share, banked))
            if barred:
                store(rivals.best, there + barred, share)
            if node == FULL:
                store(rivals.best, there + BANK, banked)


@inlined
def _work_back(
    space: Workspace,
    rivals: Rivals | None,
    top: int,
    wanted: int,
    throws: Program,
    rising: bool,
    illegal: float | None,
) -> None:
    """Backward induction. The worth of throwing is noted for the first `wanted` stakes.

    `rising` promises that more points are never worse. program.py explains the levels.
    """
    best, banks = space.best, space.banks
    width, offers, level = best.shape[1], banks.shape[1], throws.levels
    level *= rising or not throws.forces_a_bank  # more points may force a bad bank
    hot_is_best = not throws.bars_a_bank
    for row in range(top if top < wanted else top - 1, -1, -1):
        here = (space.end - top + row) * width
        known = level + throws.levels if level and hot_is_best else level
        if throws.exact:
            known = throws.by_room[min(top - row, len(throws.by_room) - 1)]
        for node in range(len(throws.counts)):
            offer, asked = row * offers + throws.offers[u64(node)], space.asked[u64(node)]
            noted, barred = row < wanted and asked >= 0, throws.barred[u64(node)]
            # A throw is skipped if it is too risky even with a win for every keep. That saves
            # 14% of the kernel's time on `facebook`.
            mean, at = spread(throws.scoring[u64(node)]), (u64(known), u64(node))
            if noted or barred or any_above(mean, load(banks, offer, 0)):
                mean = _throw((best, here), None, throws, at, illegal)
            if noted:
                store(space.throws, row * space.throws.shape[1] + asked, mean)
            if rivals is not None:
                _rivals_shares(space, rivals, row, top, noted, mean, throws, at)
            if row == top:
                continue
            bank = load(banks, offer, 0)
            store(best, here + 1 + node, larger(mean, bank))
            if barred:  # which is the same column, if no keep that leads here may be banked
                store(best, here + barred, mean)
            if level and barred != 1 + node and any_above(mean, bank):
                level = min(level, throws.counts[u64(node)])
                hot_is_best = hot_is_best and not any_above(mean, load(best, here + 1 + FULL, 0))
        if row < top:
            bank = load(banks, row * offers, 0)
            store(best, here + BANK, bank)
            if not rising and any_above(bank, load(best, here + width + BANK, 0)):
                level = 0


@compiled(_nrt=False)
def _play(
    banks: Banks,
    turns: Turns,
    farkles: Floats,
    blocks: tuple[int, int, int],
    throws: Program,
    rising: bool,
    illegal: float | None,
    space: Workspace,
    rivals: Rivals | None,
    out: Array,
) -> None:
    """Play a block of turns from each place in a range."""
    lanes = space.best.shape[2]
    for block in range(*blocks):
        used, top, shortest = min(lanes, blocks[1] - block), 0, space.end
        for n in range(block, block + used):
            top, shortest = max(top, turns.top[n]), min(shortest, turns.top[n])
        # An exact finish lines up the lanes' last stakes, and any other game their first.
        for lane in range(lanes):
            n = block + min(lane, used - 1)
            first = top - turns.top[n] if throws.exact else 0
            fill_lane(space, rivals, u64(lane), (first, top + 1), banks, turns, n, farkles[n])
        _past_the_top(space, rivals, top, throws)
        wanted = out.shape[1] + (top - shortest) * throws.exact
        _work_back(space, rivals, top, wanted, throws, rising, illegal)
        for n in range(block, block + used):
            first = top - turns.top[n] if throws.exact else 0
            for stake in range(out.shape[1]):
                row = u64(min(first + stake, top))
                for node in range(u64(out.shape[2])):
                    at, lane = (u64(n), u64(stake), node), u64(n - block)
                    out[(*at, 0)] = space.throws[row, node, lane]
                    if rivals is None:
                        continue
                    for rival in range(len(rivals.throws)):
                        out[(*at, 1 + rival)] = rivals.throws[rival, row, node, lane]


def _workspace(
    throws: Program, top: int, nodes: Ints, shares: int = 1
) -> tuple[float | None, Workspace, Rivals | None]:
    """What `_play` takes for one thread."""
    count, dtype = len(throws.counts), throws.chances.dtype
    best, asked = vectors((top + 2 + throws.reach, len(throws.nodes)), dtype), np.full(count, -1)
    best[top:], asked[nodes] = 0, range(len(nodes))
    banks = vectors((top + 1, int(throws.offers.max()) + 1), dtype)
    noted = vectors((top + 1, len(nodes)), dtype)
    rivals = [vectors((shares - 1, *table.shape[:2]), dtype) for table in (best, banks, noted)]
    rivals[0][:, top:] = 0
    space = Workspace(best, top, banks, noted, asked)
    return (
        FORBIDDEN if throws.forces_a_bank else None,
        space,
        Rivals(*rivals) if shares > 1 else None,
    )


def play_compiled(movers: Sequence[Mover], top: int, shares: int) -> Play:
    """On every core, for turns whose last stake is at most `top` steps."""
    made = {player: program(player, top, np.float32) for player in dict.fromkeys(movers)}
    programs, count = [made[player] for player in movers], cores()
    spaces = [
        [_workspace(made[one], top, one.takers, shares) for _ in range(count)] for one in movers
    ]
    options = max(len(throws.places) // len(throws.firsts) for throws in programs)
    lanes = spaces[0][0][1].best.shape[2]

    def play(banks: Banks, turns: Turns, farkles: Floats, stakes: int, rising: bool) -> Array:
        out = np.empty((len(farkles), stakes, len(movers[0].takers), shares), np.float32)
        parts = min(int(turns.top.sum()) * options * shares // (lanes * _WORTH_SHARING) + 1, count)
        these = partial(_play, banks, turns, farkles)
        tasks = [
            partial(these, (block, end, parts * lanes), programs[who], rising, *space, out)
            for who, first, end in turns.by_mover()
            for block, space in zip(range(first, end, lanes)[:parts], spaces[who], strict=False)
        ]
        share_out(tasks, lambda _, task: task(), count if parts > 1 else 1)
        return out

    return play


def work_back_compiled(
    player: Mover, top: int, nodes: Ints
) -> Callable[[Floats, Ints, int], Array]:
    """The compiled twin of `work_back`, in doubles, for many turns with no piggyback to weigh.

    It takes the scaled banks by [turn, stake], each turn's last stake, and how many stakes are
    wanted. It gives the worth of a throw by [turn, stake, one of `nodes`].

    Only one thread may use it at a time.
    """
    throws = program(player, top, np.float64)
    space, no_offers = _workspace(throws, top, nodes), np.zeros((1, 1, 1), np.float32)

    def work_back(banks: Floats, tops: Ints, stakes: int) -> Array:
        order = np.argsort(tops)  # turns of a length share a block
        turns = Turns.plain(len(tops), 0, order * banks.shape[1], 0, tops[order], 0, 1)
        out = np.empty((len(tops), stakes, len(nodes), 1), np.float32)
        table = Banks(np.ascontiguousarray(banks).reshape(-1, 1), 1, no_offers)
        blocks = 0, len(tops), space[1].best.shape[2]
        _play(table, turns, np.zeros(len(tops)), blocks, throws, False, *space, out)
        return out[..., 0].take(np.argsort(order), axis=0)

    return work_back
