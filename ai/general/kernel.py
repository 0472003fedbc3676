"""The compiled form of turn.py. Each lane of a vector is one turn.

The loops release the GIL, allocate nothing, and trust the indices that they are given.
"""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from ai.cores import cores
from ai.general.program import Program, program
from ai.general.turn import Banks, Mover, Play, Turns
from ai.jit import compiled
from ai.points.graph import FULL
from ai.solution.turn import BANK, FORBIDDEN, Array, Floats
from ai.solver.simd import (
    VECTOR_BYTES,
    any_above,
    larger,
    load,
    multiply_add,
    spread,
    store,
    vectors,
)

LANES = VECTOR_BYTES // 4
_BATCH = 64  # throws summed by themselves, so that small chances are not lost in a large sum
_WORTH_SHARING = 100_000  # options to look at, which take longer than waking another thread

_u64: Any = np.uint64  # an unsigned index needs no test for being negative
_f32: Any = np.float32
_inner = compiled(_nrt=False, no_cpython_wrapper=True)


class Workspace(NamedTuple):
    """One thread's working memory."""

    best: Array  # [stake, BANK or node, lane]: of banking and throwing on
    banks: Array  # [stake, offer, lane]
    throws: Array  # the same shape: the worth of taking each offer


@compiled(inline="always")
def _throw(best: Array, here: int, throws: Program, level: int, node: int) -> Any:
    """The mean, over a node's throws, of the best option."""
    places, starts, one = throws.places, throws.starts, _u64(1)
    n, end = throws.firsts[level, node], throws.firsts[level, node + 1]
    mean, at = spread(throws.won[level, node]), _u64(starts[n])
    while n < end:
        part, stop = spread(_f32(0)), min(n + _u64(_BATCH), end)
        while n < stop:
            most, last = load(best, here, places[at]), _u64(starts[n + one])
            at += one
            while at < last:
                most = larger(most, load(best, here, places[at]))
                at += one
            part = multiply_add(spread(throws.chances[n]), most, part)
            n += one
        mean = multiply_add(spread(_f32(1)), part, mean)
    return mean


@_inner
def _past_the_top(space: Workspace, top: int, throws: Program) -> None:
    """Fill the last stake's row, and those that an option can reach beyond it."""
    width, offers, zero = space.best.shape[1], space.banks.shape[1], spread(_f32(0))
    for column in range(width):
        node = max(column - 1, 0)
        last = later = larger(load(space.banks, top * offers + throws.offers[node], 0), zero)
        if throws.exact:
            last, later = spread(_f32(1)), zero
        elif column == FULL + 1 and throws.must_throw:
            last = later = multiply_add(spread(throws.forced[0]), last, spread(throws.forced[1]))
        store(space.best, top * width + column, last)
        for row in range(top + 1, top + throws.reach + 1):
            store(space.best, row * width + column, later)


@_inner
def _work_back(space: Workspace, top: int, throws: Program) -> None:
    best, banks = space.best, space.banks
    width, offers, level = best.shape[1], banks.shape[1], len(throws.firsts) - 1
    for row in range(top, -1, -1):
        here, known = row * width, level
        if throws.exact:
            known = throws.by_room[min(top - row, len(throws.by_room) - 1)]
        for node in range(width - 1):
            offer = throws.offers[node]
            mean, bank = (
                _throw(best, here, throws, known, node),
                load(banks, row * offers + offer, 0),
            )
            if throws.takers[offer] == node:
                store(space.throws, row * offers + offer, mean)
            if row < top:
                if throws.counts[node] < level and any_above(mean, bank):
                    level = throws.counts[node]
                if node != FULL or not throws.must_throw:
                    mean = larger(mean, bank)
                store(best, here + node + 1, mean)
        if row < top:
            bank = load(banks, row * offers, 0)
            store(best, here + BANK, bank)
            if not throws.rising and any_above(bank, load(best, here + width + BANK, 0)):
                level = 0


@_inner
def _fill_lane(
    out: Array, lane: int, first: int, rows: int, banks: Banks, turns: Turns, n: int, farkle: float
) -> None:
    """Scale turn n's banks into a lane, from row `first` on."""
    scale, top, start = 1 / max(1 - farkle, 1e-12), turns.top[n], turns.start[n]
    allowed = min(first + turns.least[n], rows)
    for row in range(_u64(allowed)):
        for offer in range(_u64(out.shape[1])):
            out[row, offer, _u64(lane)] = FORBIDDEN
    if out.shape[1] == 1 and turns.slots[n] == 1:
        for row in range(allowed, rows):
            afresh = banks.table[_u64(start + min(row - first, top) * banks.stride)]
            out[_u64(row), 0, _u64(lane)] = (afresh - farkle) * scale
        return
    for row in range(allowed, rows):
        stake = min(row - first, top)
        afresh = banks.table[_u64(start + stake * banks.stride)]
        slot = _u64(turns.slot[n] + min(stake, turns.slots[n] - 1))
        for offer in range(_u64(out.shape[1])):
            chance = min(afresh, 1 - np.float64(banks.offers[slot, offer]))
            out[_u64(row), offer, _u64(lane)] = (chance - farkle) * scale


@compiled(_nrt=False)
def _play(
    banks: Banks,
    turns: Turns,
    farkles: Floats,
    blocks: tuple[int, int, int],
    throws: Program,
    space: Workspace,
    out: Array,
) -> None:
    """Play a block of turns from each place in a range."""
    for block in range(*blocks):
        used, top = min(LANES, blocks[1] - block), 0
        for n in range(block, block + used):
            top = max(top, turns.top[n])
        # An exact finish lines up the lanes' last stakes, and any other game their first.
        for lane in range(LANES):
            n = block + min(lane, used - 1)
            first = top - turns.top[n] if throws.exact else 0
            _fill_lane(space.banks, lane, first, top + 1, banks, turns, n, farkles[n])
        _past_the_top(space, top, throws)
        _work_back(space, top, throws)
        for n in range(block, block + used):
            first = top - turns.top[n] if throws.exact else 0
            for stake in range(out.shape[1]):
                row = _u64(min(first + stake, top))
                for offer in range(_u64(out.shape[2])):
                    out[_u64(n), _u64(stake), offer] = space.throws[row, offer, _u64(n - block)]


def _workspace(throws: Program, top: int) -> Workspace:
    best = vectors((top + 1 + throws.reach, len(throws.counts) + 1), np.float32)
    return Workspace(best, *vectors((2, top + 1, len(throws.takers)), np.float32))


def play_compiled(movers: Sequence[Mover], top: int) -> Play:
    """On every core, for turns whose last stake is at most `top` steps."""
    made = {player: program(player, top) for player in dict.fromkeys(movers)}
    programs, count = [made[player] for player in movers], cores()
    spaces = [[_workspace(throws, top) for _ in range(count)] for throws in programs]
    options = max(len(throws.places) // len(throws.firsts) for throws in programs)
    # A solve plays thousands of times, too often to start threads for each.
    helpers = ThreadPoolExecutor(max(count - 1, 1))

    def play(banks: Banks, turns: Turns, farkles: Floats, stakes: int) -> Array:
        out = np.empty((len(farkles), stakes, len(movers[0].takers)), np.float32)
        shares = min(int(turns.top.sum()) * options // (LANES * _WORTH_SHARING) + 1, count)
        tasks = [
            partial(
                _play,
                banks,
                turns,
                farkles,
                (block, end, shares * LANES),
                programs[who],
                space,
                out,
            )
            for who, first, end in turns.by_mover()
            for block, space in zip(range(first, end, LANES)[:shares], spaces[who], strict=False)
        ]
        given = {task: helpers.submit(task) for task in tasks[1:] if shares > 1}
        # This thread does whatever no helper has begun, so a busy machine keeps nobody waiting.
        for task in tasks:
            if task not in given or given[task].cancel():
                task()
        for future in given.values():
            if not future.cancelled():
                future.result()
        return out

    return play
