"""What the kernel packs into one number: each way in, beside its ways out.

The kernel compiles these, and Python calls them too.
"""

from typing import Any

from ai.turn.move_order import NODE_BITS, edge_order
from farkle.rulebook.arithmetic import LEFT_BITS

# A play is an edge of the turn graph: its `edge_order`, over these flags.
BANKS, MAY_BANK, WINS, MUST_BANK, NO_LANDING = 1, 2, 4, 8, 16
FARKLE = BANKS  # a turn that ends with nothing
NODE_SHIFT = 5
LEFT_SHIFT = NODE_SHIFT + NODE_BITS

_MOVE_BITS = 10
MOST_REMEMBERED = 1 << _MOVE_BITS  # steps in a remembered move, which has half as many nodes

VERDICT_STAKES = 16  # that share one run of a bank rule's cells
VERDICT_CELLS = VERDICT_STAKES << LEFT_BITS


def play_of(
    steps: Any, left: Any, node: Any, wins: Any, may_bank: Any, must_bank: Any, may_land: Any
) -> Any:
    """Of numbers, or of arrays of them."""
    flags = WINS * wins + MAY_BANK * may_bank + MUST_BANK * must_bank + NO_LANDING * (1 - may_land)
    return edge_order(steps, left, node) << NODE_SHIFT | flags


def steps_of(play: int) -> int:
    return play >> LEFT_SHIFT + LEFT_BITS


def left_by(play: int) -> int:
    return play >> LEFT_SHIFT & (1 << LEFT_BITS) - 1


def node_after(play: int) -> int:
    return play >> NODE_SHIFT & (1 << NODE_BITS) - 1


def remembered_move(reach: int, stake: int, node: int, ends: int) -> int:
    """`reach` is the most that its throw could bring the stake to. It is 0 if it can't be held."""
    move = (reach << _MOVE_BITS | stake) << _MOVE_BITS | node << 1 | ends
    return move if node < MOST_REMEMBERED >> 1 else 0


def recalled(move: int) -> tuple[int, int, int, int]:
    """Undoes `remembered_move`."""
    mask = MOST_REMEMBERED - 1
    return move >> 2 * _MOVE_BITS, move >> _MOVE_BITS & mask, (move & mask) >> 1, move & 1


def standing(farkles: int, opened: int) -> int:
    """A player's streak, and whether they have opened."""
    return farkles << 1 | opened


def farkles_and_opened(both: int) -> tuple[int, int]:
    return both >> 1, both & 1


def turn_bots_move(keep: int, banks: int) -> int:
    """For a cell, and so never 0. `keep` is a place among a throw's keeps."""
    return (keep << 1 | banks) + 1


def keep_and_banks(move: int) -> tuple[int, int]:
    return move - 1 >> 1, move - 1 & 1


def verdict_cell(stake: int, dice: int) -> int:
    return stake % VERDICT_STAKES << LEFT_BITS | dice


def dice_in(cell: Any) -> Any:
    """Of a `verdict_cell`, or an array of them."""
    return cell & (1 << LEFT_BITS) - 1
