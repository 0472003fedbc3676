"""Which of two moves comes first, for the bots' tables and for advice alike."""

from typing import Any

import numpy as np

from ai.compute.arrays import Array
from farkle.rulebook.arithmetic import keep_order

NODE_BITS = 13  # are enough to number any turn graph's nodes


def in_order(worths: Array) -> Array:
    """Whole numbers in the order of these worths, once they are rounded to single precision."""
    bits = np.asarray(worths, np.float32).view(np.int32)
    return np.where(bits < 0, -(bits & 0x7FFFFFFF), bits)


def move_order(order: Any, banks: Any) -> Any:
    """Of moves, the greatest is taken: the first in a table, and then a bank."""
    return order << 1 | banks


def edge_order(points: Any, left: Any, node: Any) -> Any:
    """Of moves that still tie, the greatest is taken: by `keep_order`, and then by its node."""
    return keep_order(points, left) << NODE_BITS | node
