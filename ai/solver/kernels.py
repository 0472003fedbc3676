"""Value iteration's compiled loops. They allocate nothing, and trust the indices they are given.

Each vector lane is one turn, in single floats, scaled so that a farkle is 0 and a win 1. So its
rounding error is in proportion to what it gains, and doesn't build up where most turns farkle.
"""

from typing import Any, NamedTuple

import numpy as np

from ai.jit import compiled
from ai.solution.turn import Array, Floats, Ints
from ai.solver.race import MOST_STEPS, SETTLED, Race
from ai.solver.simd import any_above, larger, load, multiply_add, spread, store
from ai.solver.throws import Program, workspace

_u64: Any = np.uint64  # unsigned, to spare each look-up a test for a negative index
_i64: Any = np.int64  # a bare 0 has a type of its own, and would be compiled for again
_ONE = np.float32(1)
kernel = compiled(_nrt=False)
_inner = compiled(_nrt=False, no_cpython_wrapper=True)  # called only by other kernels
_inlined = compiled(_nrt=False, no_cpython_wrapper=True, inline="never", forceinline=True)


@_inlined
def _best(space: Array, here: Any, places: Array, at: Any, size: Any) -> Any:
    """A decision node: the best of a throw's options."""
    best = load(space, here, places[at])
    for other in range(at + _u64(1), at + size):
        best = larger(best, load(space, here, places[other]))
    return best


@_inlined
def _add_run(space: Array, here: Any, throws: Program, run: Any, size: Any, sums: Any) -> Any:
    """Add up a run of throws with `size` options each, in two sums so that neither waits."""
    at, mean, other = throws.runs[run, 1], sums[0], sums[1]
    for n in range(throws.runs[run, 2], throws.runs[run + _u64(1), 2], _u64(2)):
        best = _best(space, here, throws.places, at, size)
        mean = multiply_add(spread(throws.chances[n]), best, mean)
        best = _best(space, here, throws.places, at + size, size)
        other = multiply_add(spread(throws.chances[n + _u64(1)]), best, other)
        at += size + size
    return mean, other


@_inlined
def _throw(space: Array, here: Any, throws: Program, level: int, count: int) -> Any:
    """A chance node: the mean, over the throws of `count` dice, of the best option."""
    zero, run = spread(space.dtype.type(0)), throws.starts[level, count]
    sums = zero, zero
    while throws.runs[run, 0]:
        size = throws.runs[run, 0]
        # The commonest sizes are spelt out, so that their loops are unrolled.
        if size == 1:
            sums = _add_run(space, here, throws, run, _u64(1), sums)
        elif size == 2:
            sums = _add_run(space, here, throws, run, _u64(2), sums)
        elif size == 3:
            sums = _add_run(space, here, throws, run, _u64(3), sums)
        else:
            sums = _add_run(space, here, throws, run, size, sums)
        run += _u64(1)
    return multiply_add(spread(space.dtype.type(1)), sums[0], sums[1])


@_inner
def work_back(
    space: Array, first: int, top: int, throws: Program, rising: bool, worths: Array
) -> None:
    """Backward induction: fill rows `first` to `top` with the better of banking and throwing.

    The worth of throwing goes into `worths`, for as many of the first stakes as it has room for.
    `rising` promises that more points are never worse. throws.py explains the levels.
    """
    width, level = throws.dice + 1, throws.dice
    for row in range(top - 1, first - 1, -1):
        here, wanted = row * width, row - first < len(worths)
        bank, known = load(space, here, 0), level
        fewer_dice = bank  # the best that any but hot dice are worth
        for count in range(1, width):
            if count < level and not wanted and not any_above(spread(throws.safe[count]), bank):
                store(space, here + count, bank)  # a throw is too risky, even if any keep won
                continue
            mean = _throw(space, here, throws, known, count)
            if wanted:
                store(worths, (row - first) * width + count, mean)
            if count < level and any_above(mean, bank):
                level = count
            if count < throws.dice or throws.hot_may_bank:
                mean = larger(mean, bank)
            store(space, here + count, mean)
            if count < throws.dice:
                fewer_dice = larger(fewer_dice, mean)
        if throws.hot_may_bank and any_above(fewer_dice, load(space, here + throws.dice, 0)):
            level = 0
        if not rising and any_above(bank, load(space, here + width, 0)):
            level = 0


@kernel
def work_out(
    banks: Floats, tops: Ints, order: Ints, throws: Program, spaces: tuple[Array, Array], out: Array
) -> None:
    """Every stake's values, for the simulator's policies. `order` sorts the turns by length."""
    space, thrown = spaces
    end, width, lanes = thrown.shape
    for block in range(0, len(order), lanes):
        used = min(lanes, len(order) - block)
        rows = tops[order[block + used - 1]]
        for lane in range(lanes):
            game = _u64(order[block + min(lane, used - 1)])
            scale = 1 / max(banks[game, -1], 1e-30)
            for row in range(rows):
                space[_u64(end - rows + row), 0, _u64(lane)] = banks[game, _u64(row)] * scale
        work_back(space, end - rows, end, throws, False, thrown)
        for lane in range(used):
            game = _u64(order[block + lane])
            last = max(banks[game, -1], 0)
            for row in range(_u64(out.shape[1])):
                out[game, row, 0] = banks[game, row]
                for count in range(_u64(1), _u64(width)):
                    share = thrown[row, count, _u64(lane)] if row < rows else throws.safe[count]
                    out[game, row, count] = share * last


class Turns(NamedTuple):
    """Turns to be played. Banking t steps is worth table[start + t * stride], and 1 from `top`."""

    start: Ints
    least: Ints
    top: Ints
    farkle: Array  # what a farkle is worth
    worth: Array  # the result


class Bench(NamedTuple):
    """One thread's working memory."""

    space: Array
    top: int  # the row of `space` at which every turn ends
    first_row: Array
    turns: Turns
    cells: Ints  # [turn]: where its result goes, where a farkle leads, the scores, a farkle's cost
    before: Array  # [turn]: its farkle and its worth in the pass before
    stride: int
    rising: bool


def bench(throws: Program, top: int, turns: int, stride: int, rising: bool) -> Bench:
    """Working memory for so many turns at a time."""
    space = workspace(throws, top)
    start, least, tops = np.zeros((3, turns), np.int64)
    farkle, worth = np.zeros((2, turns))
    listed = Turns(start, least, tops, farkle, worth)
    cells, before = np.zeros((turns, 5), np.int64), np.zeros((turns, 2))
    return Bench(space, top, np.zeros_like(space[:1]), listed, cells, before, stride, rising)


@kernel
def play(table: Array, count: int, throws: Program, bench: Bench) -> None:
    """The Bellman update: what the best policy makes of each of the first `count` turns listed."""
    space, turns, lanes = bench.space, bench.turns, bench.space.shape[2]
    for block in range(0, count, lanes):
        used = min(lanes, count - block)
        rows = 1
        for lane in range(used):
            rows = max(rows, turns.top[block + lane])
        first = bench.top - rows
        for row in range(first, bench.top):
            store(space, row * space.shape[1], spread(_ONE))
        for lane in range(used):
            n = block + lane
            farkle, least = turns.farkle[n], turns.least[n]
            scale = 1 / max(1 - farkle, 1e-12)
            for row in range(_u64(first), _u64(first + least)):
                space[row, 0, _u64(lane)] = -1
            source = _u64(turns.start[n] + least * bench.stride)
            for row in range(_u64(first + least), _u64(first + turns.top[n])):
                space[row, 0, _u64(lane)] = (table[source] - farkle) * scale
                source += _u64(bench.stride)
        work_back(space, first, bench.top, throws, bench.rising, bench.first_row)
        for lane in range(used):
            farkle = turns.farkle[block + lane]
            share = min(bench.first_row[0, throws.dice, lane], _ONE)
            turns.worth[block + lane] = farkle + (1 - farkle) * share


class Tile(NamedTuple):
    """The pairs whose lesser score, and whose total, are in these half-open ranges."""

    low: int
    high: int
    least_total: int
    end_total: int


@_inlined
def _cell(race: Race, side: int, mine: int, theirs: int, me: int, rival: int) -> int:
    plane = (side * race.modes + mine) * race.modes + theirs
    return (plane * race.size + rival) * race.width + me


@_inner
def _list_turns(race: Race, first: int, end: int, tile: Tile, total: int, bench: Bench) -> int:
    """List the tile's turns whose scores make `total`, for these rows of `race.planes`."""
    turns, cells, count = bench.turns, bench.cells, 0
    low, high = max(tile.low, total - race.size + 1), min(tile.high, total // 2 + 1)
    for ahead in range(2):
        for n in range(first, end):
            side, mine, theirs = race.planes[n, 0], race.planes[n, 1], race.planes[n, 2]
            for lesser in range(low, high):
                me = total - lesser if ahead else lesser
                rival = total - me
                if me >= race.scores[mine] or rival >= race.scores[theirs]:
                    continue
                if ahead and me == rival:
                    continue
                fallen = max(me - race.drop[mine], 0)
                turns.start[count] = _cell(race, side, 0, theirs, me, rival)
                turns.least[count] = race.least[mine]
                turns.top[count] = max(race.tops[side, me, rival], race.least[mine])
                cells[count, 0] = _cell(race, race.sides - 1 - side, theirs, mine, rival, me)
                cells[count, 1] = _cell(race, side, race.next_mode[mine], theirs, fallen, rival)
                cells[count, 2], cells[count, 3], cells[count, 4] = me, rival, race.drop[mine]
                count += 1
    return count


@_inlined
def _guess(race: Race, cell: int, me: int, rival: int) -> None:
    """Carry on a cell's chance and slope from its solved neighbours."""
    table, slopes, width = race.table, race.memory, race.width
    if max(me, rival) + 1 < race.size:
        guess = table[cell + 1] + table[cell + width] - table[cell + width + 1]
        table[cell], slopes[cell] = min(max(guess, 0), 1), slopes[cell + 1]
    elif min(me, rival) + 1 < race.size:
        near = cell + (1 if me < rival else width)
        table[cell], slopes[cell] = table[near], slopes[near]


@_inner
def _newton_step(race: Race, count: int, bench: Bench, learn: bool) -> float:
    """From the turns just played, move each farkle's worth to where its pair would agree."""
    table, slopes, turns = race.table, race.memory, bench.turns
    cells, before, moved = bench.cells, bench.before, 0.0
    for n in range(count):
        farkle, worth = turns.farkle[n], turns.worth[n]
        if learn and abs(farkle - before[n, 0]) > SETTLED:
            slope = (worth - before[n, 1]) / (farkle - before[n, 0])
            slopes[cells[n, 1]] = min(max(slope, 0), 0.9995)
        before[n, 0], before[n, 1] = farkle, worth
        # For now, how far the rival's farkle is from what this turn says it should be.
        table[cells[n, 0]] = 1 - worth - table[cells[n, 0]]
    for n in range(count):
        mine, theirs = slopes[cells[n, 1]], slopes[cells[n, 0]]
        step = (table[cells[n, 1]] - theirs * table[cells[n, 0]]) / (1 - mine * theirs)
        turns.farkle[n] = min(max(turns.farkle[n] + step, 0), 1)
        moved = max(moved, abs(step))
    for n in range(count):
        table[cells[n, 1]] = turns.farkle[n]
    return moved


@kernel
def settle(race: Race, tile: Tile, throws: Program, bench: Bench) -> float:
    """Solve a tile of a game without a penalty, and return the largest step left unsettled.

    A turn's worth x and the rival's y at the same scores depend on each other only through the
    farkle, and almost linearly. So each pass takes a Newton step for the pair. `memory` holds the
    slopes, which are the chances of a farkle.
    """
    cells, unsettled = bench.cells, 0.0
    for total in range(tile.end_total - 1, tile.least_total - 1, -1):
        count = _list_turns(race, _i64(0), len(race.planes), tile, total, bench)
        for n in range(count):
            _guess(race, cells[n, 1], cells[n, 2], cells[n, 3])
            bench.turns.farkle[n] = race.table[cells[n, 1]]
        moved = 0.0
        for attempt in range(MOST_STEPS):
            play(race.table, count, throws, bench)
            moved = _newton_step(race, count, bench, attempt > 0)
            if moved < SETTLED:
                break
        unsettled = max(unsettled, moved)
    return unsettled


@kernel
def sweep(race: Race, tile: Tile, throws: Program, bench: Bench) -> float:
    """A Gauss-Seidel sweep over a tile of a game with a penalty. Returns the largest change.

    The longest streaks come first, so only a farkle that costs the penalty leads to a stale value.
    That may be extrapolated by how far a neighbour has just moved, which `memory` holds.
    """
    table, changes, turns, cells, moved = race.table, race.memory, bench.turns, bench.cells, 0.0
    for total in range(tile.end_total - 1, tile.least_total - 1, -1):
        for group in range(len(race.groups) - 1):
            count = _list_turns(
                race, race.groups[group], race.groups[group + 1], tile, total, bench
            )
            for n in range(count):
                cell, me, drop = cells[n, 1], cells[n, 2], cells[n, 4]
                farkle = table[cell]
                if race.bold and drop and me + 1 < race.size:
                    farkle += changes[cell + min(drop, me) + 1]
                turns.farkle[n] = min(max(farkle, 0), 1)
            play(table, count, throws, bench)
            for n in range(count):
                cell, left = cells[n, 0], 1 - turns.worth[n]
                changes[cell], table[cell] = left - table[cell], left
                moved = max(moved, abs(changes[cell]))
    return moved
