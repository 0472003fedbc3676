"""How the kernel throws the dice, and lists the plays that a throw offers.

It can't call numpy's generator, so it draws again what `dice.thrower` does.
"""

from inspect import getmembers, isfunction
from typing import Any

from ai.compute.arrays import Ints
from ai.compute.jit import inlined, share, u64
from ai.players.chance import SINGLES
from ai.selfplay import packing
from ai.selfplay.arrays import (
    Faces,
    KernelRules,
    Throws,
)
from ai.selfplay.dice import fair_pick, height
from ai.selfplay.match import idle_turns
from ai.selfplay.packing import (
    BANKS,
    FARKLE,
    NO_LANDING,
    NODE_SHIFT,
    WINS,
    left_by,
    steps_of,
)
from farkle.rulebook import arithmetic
from farkle.rulebook.arithmetic import fits, forced_order
from farkle.rulebook.dice import SIDES

# The kernel and the lanes both call these, and both import this file.
share(fair_pick, height, idle_turns)
share(*(function for each in (arithmetic, packing) for _, function in getmembers(each, isfunction)))

_NO_SINGLES = ~sum(15 << 4 * SIDES.index(face) for face in SINGLES)  # in `Faces.kept`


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
    return u64(node.slots) + fair_pick(word, u64(node.ways))


@inlined
def throw_of(throws: Throws, node: Any, word: Any) -> Any:
    """The throw that this word picks, as in `dice.thrower`."""
    throw = u64(node.throws) + u64(throws.slots[slot_of(node, word)])
    if node.weighted:
        while throws.bounds[throw] <= height(word):
            throw += u64(1)
    return throw


@inlined
def play_fits(terms: KernelRules, play: int, room: int) -> bool:
    """`room` is the points that an exact finish leaves."""
    points = steps_of(play) * terms.step
    return bool(fits(points, room, play & NO_LANDING == 0, play & WINS != 0))


@inlined
def play_wins(terms: KernelRules, play: int, room: int) -> bool:
    """Does a play that fits win on the spot?"""
    return play & WINS != 0 or steps_of(play) * terms.step == room


@inlined
def settled(terms: KernelRules, plays: Ints, room: int) -> int:
    """The farkle if none of these fits, or else the best that wins on the spot, or else 0."""
    play = FARKLE
    for each in plays:
        if play_fits(terms, each, room):
            if play_wins(terms, each, room):
                return int(each | WINS | BANKS)
            play = 0
    return play


@inlined
def forced_keep(terms: KernelRules, faces: Faces, throw: int, room: int) -> int:
    """The one that `keep_all` forces, of the keeps that fit."""
    shown, best, most = faces.shown[throw], -1, -1
    for keep in range(faces.starts[shown], faces.starts[shown + 1]):
        play = faces.keeps[keep]
        order = forced_order(play & WINS != 0, steps_of(play), left_by(play))
        if play_fits(terms, play, room) and order > most:
            best, most = keep, order
    return best


@inlined
def singles_keep(terms: KernelRules, faces: Faces, throw: int, room: int, forced: int) -> int:
    """The first keep of only 1s and 5s that is allowed, or -1."""
    shown = faces.shown[throw]
    for keep in range(faces.starts[shown], faces.starts[shown + 1]):
        allowed = play_fits(terms, faces.keeps[keep], room) and (forced < 0 or keep == forced)
        if allowed and not faces.kept[keep] & _NO_SINGLES:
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
