"""Division that rounds up, of a whole number or an array of them. It loads no numpy."""

from typing import TYPE_CHECKING, TypeVar

if TYPE_CHECKING:
    from ai.compute.arrays import Ints

Whole = TypeVar("Whole", int, "Ints")


def ceil_div(points: Whole, step: int) -> Whole:
    """How many steps it takes to cover these points."""
    return -(-points // step)
