"""How the kernel throws the dice, and lists the plays that a throw offers."""

from typing import Any

import numpy as np

from ai.compute.arrays import Ints
from ai.compute.jit import compiled
from ai.selfplay.arrays import (
    BANKS,
    FARKLE,
    LEFT_SHIFT,
    NO_LANDING,
    NODE_SHIFT,
    STEPS_SHIFT,
    WINS,
    Faces,
    KernelRules,
    Throws,
)

u64: Any = np.uint64  # an unsigned index spares a look-up its test for a negative one
i64: Any = np.int64
inlined = compiled(_nrt=False, inline="never", forceinline=True)  # LLVM inlines faster than numba

_NEITHER_1_NOR_5 = 0x0FF0FFF0  # in `Faces.kept`


@inlined
def next_word(dice: Any) -> Any:
    """What numpy's SFC64 gives next, from its four words of state."""
    return dice[0] + dice[1] + dice[3]


@inlined
def drawn(dice: Any) -> Any:
    """The state of that generator once it has given the word."""
    _, b, c, count = dice
    mixed = (c << u64(24) | c >> u64(40)) + next_word(dice)
    return b ^ b >> u64(11), c + (c << u64(3)), mixed, count + u64(1)


@inlined
def slot_of(node: Any, word: Any) -> Any:
    """Which of the node's equally likely slots this word picks."""
    return u64(node.slots) + ((word >> u64(16)) * u64(node.ways) >> u64(48))


@inlined
def throw_of(throws: Throws, node: Any, word: Any) -> Any:
    """The throw that this word picks, as in `dice.thrower`."""
    throw = u64(node.throws) + u64(throws.slots[slot_of(node, word)])
    if node.weighted:
        while throws.bounds[throw] <= word >> u64(11):
            throw += u64(1)
    return throw


@inlined
def fits(terms: KernelRules, play: int, room: int) -> bool:
    """`room` is the points that an exact finish leaves."""
    return (play >> STEPS_SHIFT) * terms.step < room + (play & NO_LANDING == 0) or play & WINS != 0


@inlined
def settled(terms: KernelRules, plays: Ints, room: int) -> int:
    """The farkle if none of these fits, or else the best that wins on the spot, or else 0."""
    play = FARKLE
    for each in plays:
        if fits(terms, each, room):
            if each & WINS or (each >> STEPS_SHIFT) * terms.step == room:
                return int(each | WINS | BANKS)
            play = 0
    return play


@inlined
def forced_keep(terms: KernelRules, faces: Faces, throw: int, room: int) -> int:
    """Of the keeps that fit, the one that pays most; on a tie, the one with the most dice."""
    shown, best, most = faces.shown[throw], -1, -1
    for keep in range(faces.starts[shown], faces.starts[shown + 1]):
        play = faces.keeps[keep]
        if fits(terms, play, room) and (play >> LEFT_SHIFT ^ 7) > most:
            best, most = keep, play >> LEFT_SHIFT ^ 7
    return best


@inlined
def singles_keep(terms: KernelRules, faces: Faces, throw: int, room: int, forced: int) -> int:
    """The first keep of only 1s and 5s that is allowed, or -1."""
    shown = faces.shown[throw]
    for keep in range(faces.starts[shown], faces.starts[shown + 1]):
        allowed = fits(terms, faces.keeps[keep], room) and (forced < 0 or keep == forced)
        if allowed and not faces.kept[keep] & _NEITHER_1_NOR_5:
            return keep
    return -1


@inlined
def ways_to_keep(faces: Faces, left: Any, count: int, throw: int, keep: int, ways: Ints) -> int:
    """Lists a keep's plays, the greatest first, and says how many.

    With room for only one, it is the one that gives up the poorest dice.
    """
    sides, kept, able, found = faces.sides[throw], faces.kept[keep], 0, 0
    for die in range(count):
        able |= (kept >> 4 * (sides >> 3 * die & 7) & 15 != 0) << die
    taken = able & -able
    while taken and found < len(ways):
        counts = 0
        for die in range(count):
            counts += (taken >> die & 1) << 4 * (sides >> 3 * die & 7)
        if counts == kept:
            play, place, found = faces.keeps[keep] + (left[taken] << NODE_SHIFT), found, found + 1
            while place and ways[place - 1] < play:
                ways[place], place = ways[place - 1], place - 1
            ways[place] = play
        taken = taken - able & able  # the next of its subsets
    return found
