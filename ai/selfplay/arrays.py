"""The arrays that the kernel reads and writes. Stakes are counted in point steps."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ai.compute.arrays import Floats, Ints
from ai.players.policy import Goal

# Why a game stopped. A number from 0 up is the place of a cell that must be filled.
OVER, ENDLESS, NEEDS_PLAN, OFF_THE_TABLE = -1, -2, -3, -4
# What a cell holds. From FIRST_PLAY up, it is one of the throw's plays.
UNKNOWN, AS_USUAL, FIRST_PLAY = 0, 1, 2
FIRST_USUAL_LAYER = int(max(Goal))  # of the cells; a layer for each Goal comes before it
# How a bot is played. SOLITARY and WATCHFUL read their moves from cells, and only the second looks
# at its rivals. PLANNED is `perfect`. The last two see a throw's faces, not only what it pays.
SOLITARY, WATCHFUL, PLANNED, TURN_BOT, ROOKIE = range(5)
INSTANT, LAST_TURN, FINISH_ROUND = 0, 1, 2
PLAN_BITS = 20  # an entry of `Plans.recent` is a hash, with a plan's number + 1 in these low bits


class KernelRules(NamedTuple):
    dice: int
    step: int
    target: int
    rounds: int
    ending: int
    opening: int
    bank_minimum: int
    farkle_penalty: int
    farkle_streak: int
    score_floor: int
    most_turns: int
    most_idle_turns: int
    bankable: int  # the most dice that a bank may pass up: not all, if hot dice must be thrown


class ThrowTable(NamedTuple):
    """Throws of the same kind leave the same plays. Kind 0 is the farkle."""

    kind: NDArray[np.uint16]  # [dice, which of the 6 ** dice throws]
    ways: NDArray[np.uint64]  # [dice]: 6 ** dice
    most: NDArray[np.int32]  # [kind]: what its best keep pays
    plays: NDArray[np.int32]  # [kind, play]: 8 * pay + the dice thrown next, 0 to bank; 0 ends it


class Rookies(NamedTuple):
    # [kind]: the play of every die that scores, of the 1s and 5s or 0, and the best bank or 0
    keeps: NDArray[np.int32]
    enough: Floats  # [dice left]: the points that it banks in an even mood
    states: Ints  # [game, bot]: of its random numbers, for `chance.draw`


class Policies(NamedTuple):
    """The bots' moves. Always MOST_SEATS arrays, so that the kernel is compiled only once."""

    cells: tuple[NDArray[np.uint8], ...]  # as in PolicyArray
    styles: Ints
    every_throw: ThrowTable  # with a kind for each throw
    rookies: Rookies


class Plans(NamedTuple):
    """What each stake is worth in one turn of one position, to bank (0) or to throw n dice (n)."""

    bounds: NDArray[np.int32]  # [plan, n] and [plan, n + 1] enclose the worths for n
    whole: NDArray[np.bool_]  # [plan]: does its last stake stand for all the higher ones?
    worths: NDArray[np.float32]
    recent: Ints  # a hash table of positions that the kernel has met, and of their plans


# A game before a throw. Records, so that the kernel reaches every field from one address.
_GAME_FIELDS = (
    "stake",
    "dice_left",  # 0 once the turn has ended
    "seat",
    "round",
    "closer",  # the seat that first reached the target, or -1
    "decided",  # the turn, from 1, in which it did so
    "highest",
    "idle",  # turns since a new highest score
    "plan",  # given for this turn, or -1
    "stopped",
)
GAME = np.dtype([("dice", np.uint64, 4), *((name, np.int64) for name in _GAME_FIELDS)], align=True)
PLAYER = np.dtype([(name, np.int64) for name in ("bot", "score", "opened", "farkles")], align=True)

Records = NDArray[np.void]
