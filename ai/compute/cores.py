"""What this process may use for heavy work: how many cores, and whether it may do it itself."""

import os
import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from functools import cache
from typing import TypeVar

from farkle.errors import BadInput
from farkle.threads import usable_cores

T = TypeVar("T")

solving_apart = threading.Event()  # set while games are to be solved in a child process
_one_core = threading.Event()


class NoNumba(BadInput):
    """It is here so that it can be caught without loading numba."""


def use_one_core() -> None:
    """For the rest of this process."""
    _one_core.set()


def cores() -> int:
    return 1 if _one_core.is_set() else usable_cores()


@cache
def _helpers(process: int) -> ThreadPoolExecutor:
    """They are kept, since a solve shares work out thousands of times. A fork leaves them behind,
    so each process has its own."""
    return ThreadPoolExecutor(max(usable_cores() - 1, 1))


def share_out(tasks: Sequence[T], work: Callable[[int, T], None], workers: int) -> None:
    """Do work(worker, task) for every task. This thread is worker 0, so Ctrl-C gets through.

    It does whatever no helper has begun, so a busy machine keeps nobody waiting.
    """
    waiting = list(reversed(tasks))
    failures: list[BaseException] = []

    def run(worker: int) -> None:
        try:
            while not failures:
                try:
                    task = waiting.pop()
                except IndexError:
                    return
                work(worker, task)
        except BaseException as failure:
            failures.append(failure)

    helping = []
    with suppress(RuntimeError):  # once the main thread has ended, no helper may start
        for worker in range(1, min(workers, len(tasks))):
            helping.append(_helpers(os.getpid()).submit(run, worker))
    run(0)
    for helper in helping:
        if not helper.cancel():
            helper.result()
    if failures:
        raise failures[0]


@contextmanager
def staying_responsive() -> Iterator[None]:
    """For a process that runs a screen or a table, which compiling would stall."""
    solving_apart.set()
    try:
        yield
    finally:
        solving_apart.clear()
