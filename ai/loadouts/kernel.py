"""The compiled loop: backward induction over one turn, with a loadout in each vector lane."""

from typing import NamedTuple

from ai.compute.arrays import Array
from ai.compute.jit import compiled, u64
from ai.compute.simd import larger, load, multiply_add, spread, store
from ai.loadouts.throws import FULL

SIDES = 8  # of a die: six faces, the joker, and set aside
HALF = SIDES**3  # the ways that three dice can lie

_inner = compiled(_nrt=False, no_cpython_wrapper=True)


class FlatGraph(NamedTuple):
    """A `Graph`, with its look-ups turned into offsets in bytes."""

    classes: Array
    throws: Array
    keeps: Array
    halves: Array  # [throw, 2]: how its first three dice lie, and its last three
    places: Array  # [keep]: where it leads, from the row of the stake before it


class Memory(NamedTuple):
    """One thread's. The last axis of each array is the lanes."""

    sides: Array  # [die, side]: its chance
    halves: Array  # [first or last three dice, how they lie]: the chance
    chances: Array  # [class]
    worths: Array  # [stake, node]: the better of banking and throwing


@_inner
def _weigh(program: FlatGraph, memory: Memory) -> None:
    """From the chances of the dice's sides to those of the classes of throw."""
    sides, halves, zero = memory.sides, memory.halves, spread(memory.sides.dtype.type(0))
    for n in range(2 * HALF):
        die = n // HALF * 3
        one = load(sides, die * SIDES + n % SIDES, 0)
        two = multiply_add(one, load(sides, (die + 1) * SIDES + n // SIDES % SIDES, 0), zero)
        third = load(sides, (die + 2) * SIDES + n // SIDES**2 % SIDES, 0)
        store(halves, n, multiply_add(two, third, zero))
    for kind in range(u64(len(program.throws) - 1)):
        chance = zero
        for throw in range(program.throws[kind], program.throws[kind + u64(1)]):
            first = load(halves, 0, program.halves[throw, 0])
            chance = multiply_add(first, load(halves, HALF, program.halves[throw, 1]), chance)
        store(memory.chances, kind, chance)


@_inner
def _work_back(program: FlatGraph, steps: Array, banks: Array, memory: Memory) -> None:
    worths, places, zero = memory.worths, program.places, spread(memory.sides.dtype.type(0))
    for n in range(len(steps)):
        stake, node = steps[n, 0], steps[n, 1]
        row, mean = stake * banks.shape[1], zero
        for kind in range(program.classes[node], program.classes[node + 1]):
            first = program.keeps[kind]
            best = load(worths, row, places[first])
            for keep in range(first + u64(1), program.keeps[kind + u64(1)]):
                best = larger(best, load(worths, row, places[keep]))
            mean = multiply_add(load(memory.chances, kind, 0), best, mean)
        store(worths, row + node, larger(mean, spread(banks[stake, node])))


@compiled(_nrt=False)
def play(
    loadouts: Array,
    kinds: Array,
    program: FlatGraph,
    steps: Array,
    banks: Array,
    memory: Memory,
    out: Array,
) -> None:
    """Each loadout's points a turn. `kinds` has the chance of each side of each kind of die.

    Only the stakes and nodes in `steps` are worked out, in that order. All others are worth their
    entry in `banks`, which is by stake and node.
    """
    lanes = memory.sides.shape[2]
    for stake in range(len(banks)):
        for node in range(banks.shape[1]):
            store(memory.worths, stake * banks.shape[1] + node, spread(banks[stake, node]))
    for block in range(0, len(loadouts), lanes):
        used = min(lanes, len(loadouts) - block)
        for lane in range(used):
            for die in range(loadouts.shape[1]):
                for side in range(kinds.shape[1]):
                    memory.sides[die, side, lane] = kinds[loadouts[block + lane, die], side]
        _weigh(program, memory)
        _work_back(program, steps, banks, memory)
        for lane in range(used):
            out[block + lane] = memory.worths[0, FULL, lane]
