"""Rounding up, of a whole number or an array of them. It loads no numpy."""

from itertools import count
from typing import TYPE_CHECKING, TypeVar

if TYPE_CHECKING:
    from ai.compute.arrays import Ints

Whole = TypeVar("Whole", int, "Ints")


def ceil_div(points: Whole, step: int) -> Whole:
    """How many steps it takes to cover these points."""
    return -(-points // step)


def bank_steps(minimum: Whole, step: int, held: int = 0) -> Whole:
    """The steps from a stake of `held` to the smallest bank, which is never of nothing."""
    points: Whole = minimum + (minimum == 0) - held
    return ceil_div(points, step)


def round_number_from(least: int, digits: tuple[int, ...] = (1, 2, 5)) -> int:
    """The first that is no less, of those that are one of these digits and then only zeros."""
    rounded = (digit * int(10**power) for power in count() for digit in digits)
    return next(each for each in rounded if each >= least)
