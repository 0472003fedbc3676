"""Bots, solvers, the coach and the simulator."""

from collections.abc import Callable

Progress = Callable[[float], None]  # takes the share done, from 0 to 1


def part_of(progress: Progress, start: float, end: float) -> Progress:
    """Progress for one stage of a longer work."""
    return lambda share: progress(start + (end - start) * share)
