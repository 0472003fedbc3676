"""What this process may use for heavy work: how many cores, and whether it may do it itself."""

import os
import threading
from collections.abc import Iterator
from contextlib import contextmanager

solving_apart = threading.Event()  # set while games are to be solved in a child process


def cores() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


@contextmanager
def staying_responsive() -> Iterator[None]:
    """For a process that runs a screen or a table, which compiling would stall."""
    solving_apart.set()
    try:
        yield
    finally:
        solving_apart.clear()
