"""Bots, solvers, the coach and the simulator."""

from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext

Progress = Callable[[float], None]  # takes the share done, from 0 to 1
Stages = Callable[[str], AbstractContextManager[Progress]]  # begins the stage of work of this name
SOLVING, PLAYING = "Finding the best moves", "Playing"


def unwatched(stage: str) -> AbstractContextManager[Progress]:
    return nullcontext(lambda share: None)


def part_of(progress: Progress, start: float, end: float) -> Progress:
    """Progress for one stage of a longer work."""
    return lambda share: progress(start + (end - start) * share)
