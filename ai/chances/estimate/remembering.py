"""Keeping what was last worked out for a position, since a turn asks for it after every move."""

from collections.abc import Callable
from typing import TypeVar

from ai.solver.reading import Seats

T = TypeVar("T")


def remembering(work: Callable[[Seats], T]) -> Callable[[Seats], T]:
    """Callers must not change what it returns."""
    last: list[tuple[list[bytes], T] | None] = [None]

    def remembered(at: Seats) -> T:
        key, known = [column.tobytes() for column in at], last[0]
        if known is None or known[0] != key:
            last[0] = known = key, work(at)
        return known[1]

    return remembered
