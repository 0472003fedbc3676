"""The arrays that the kernel reads and writes. Stakes are counted in point steps."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ai.compute.arrays import Ints

Records = NDArray[np.void]
Int32s = NDArray[np.int32]

# Why a game stopped. The rest say what it needs: a table, or one answer from a user's bot.
OVER, ENDLESS, FOR_THE_ENGINE, USUAL, CLOSING, MOVE, VERDICT, ANSWER = range(8)
# How a bot is played: by its tables alone, with chance, with a bank rule, or as a turn bot.
POLICY, ROOKIE, BANK_RULE, TURN_BOT = range(4)
EARLIER_BANKS = 32  # that are held for each player, under rules that undo banks
# A user's bot's answer, in a cell. It may also be a `turn_bots_move`.
UNKNOWN, NO, YES, ASK_THE_ENGINE = range(4)

OFFSET_BITS = 26  # an entry of `Tables.keys` is the top of a key, over a place in `entries`


def _record(**fields: Any) -> np.dtype[np.void]:
    """A record lets the kernel reach every field from one address."""
    return np.dtype(list(fields.items()), align=True)


class KernelRules(NamedTuple):
    """What happens between turns, named as in `Rules`. All within a turn is in `Throws`."""

    dice: int
    step: int
    target: int
    rounds: int
    ending_number: int
    opening: int
    bank_minimum: int
    farkle_penalty: int  # is there one?
    penalty_number: int
    free_farkles: int
    lowest_score: int
    bump_number: int
    undoes_banks: int
    piggyback: int
    exact_finish: int
    forced: int  # must the best keep that fits an exact finish be taken?
    winning_hands: int  # are there any?
    play_off: int
    pits: Ints  # [pit]: its start and its end


NODE = _record(
    ways=np.uint32,  # its slots
    slots=np.uint32,  # the first of them
    throws=np.uint32,  # the first of its throws
    weighted=np.int8,
    count=np.int8,
    offer=np.int16,  # what a bank here offers: the node of so many fair dice
)


class Throws(NamedTuple):
    """The turn graphs of a match's dice, one after another."""

    nodes: Records  # [bot, node]
    slots: Int32s  # equally likely: a throw, counted from the node's first; if weighted, the least
    bounds: NDArray[np.uint64]  # [throw]: as in `dice.bounds`
    kinds: Int32s  # [throw]: its class, which offers the same plays. Class 0 is the farkle
    starts: Int32s  # [class] and [class + 1] enclose its plays, the greatest first
    plays: Ints
    taken: Int32s  # [bot, offer]: the node of a piggyback


class Faces(NamedTuple):
    """The same throws die by die, for whoever tells apart those that offer the same plays."""

    sides: Int32s  # [throw]: 3 bits for each die, the poorest first
    shown: Int32s  # [throw]: its faces, any set and the throws used, as a number
    starts: Int32s  # [shown] and [shown + 1] enclose its keeps, in the engine's order
    keeps: Ints  # as plays, whose nodes count from the first with the dice that are left
    kept: Int32s  # [keep]: 4 bits for each side, which count the dice that it takes
    left: NDArray[np.int16]  # [bot, node, a bit for each die taken]: that first node


BOT = _record(
    style=np.int64,
    alike=np.int64,  # the first bot that plays as it does with the same dice; they share tables
    reads=np.int64,
    watchful=np.int64,  # does it chase the leader in a last turn?
    steady=np.int64,  # far from the end, is a move settled by its layer, the stake and the throw?
    piggybacks=np.int64,
    most_behind=np.int64,
)


class Bots(NamedTuple):
    about: Records  # [bot]
    columns: Int32s  # [bot, kind of move, node]: where its tables hold that
    enough: NDArray[np.float64]  # [bot, node]: the points that a rookie banks in an even mood
    remembered: Int32s  # [bot, layer, stake, column]: steady moves, or else 0
    column: Int32s  # [throw]: its column there
    # Layers go by `standing`, then by the steps out of a pit, then by a rival's lead.
    streak_layers: int
    pit_layers: int


class Tables(NamedTuple):
    """Tables and cells by key. store.py has their layout."""

    keys: Ints  # a hash table
    entries: Int32s
    cells: NDArray[np.uint8]  # the same memory, byte by byte


# A game before a throw.
GAME = _record(
    dice=(np.uint64, 4),
    stake=np.int64,
    highest=np.int64,
    key=np.int64,  # of what it needs
    about=np.int64,  # the goal, room or stake that this is for
    rival=np.int64,  # the score that a bank rule is to be told
    place=np.int32,  # the rows needed of a table, or else which cell
    stopped=np.int8,
    seat=np.int8,
    closer=np.int8,  # the seat that first reached the target, or -1
    in_pit=np.int8,  # does one raise the least bank of this turn?
    offered=np.int8,  # are the stake and the node those of a piggyback, yet to be answered?
    node=np.int16,
    play_off=np.int32,  # a bit for each seat in one
    winners=np.int32,
    round=np.int32,
    turns=np.int32,
    decided=np.int32,  # the turn, from 1, in which the target was reached
    idle=np.int32,  # turns since a new highest score
    usual=np.int32,  # where this turn's table is, once that is known; and then:
    closing=np.int32,  # its closing table, if a goal is in sight
    goal=np.int32,
    wanted=np.int32,  # the goal's stake
    least=np.int32,  # that may be banked
)
PLAYER = _record(
    score=np.int64,
    luck=np.uint32,
    bot=np.int8,
    opened=np.int8,
    farkles=np.int8,
    latest_bank=np.int32,  # that still stands, if the rules undo banks
    earlier=np.int32,  # how many stand before it
)
