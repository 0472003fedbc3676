"""What this process may use for heavy work: how many cores, and whether it may do it itself."""

import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from typing import TypeVar

from farkle.errors import BadInput
from farkle.threads import usable_cores

T = TypeVar("T")

solving_apart = threading.Event()  # set while games are to be solved in a child process
_one_core = threading.Event()
# They are kept, since a solve shares work out thousands of times. None starts until it is needed.
_helpers = ThreadPoolExecutor(max(usable_cores() - 1, 1))


class NoNumba(BadInput):
    """It is here so that it can be caught without loading numba."""


def use_one_core() -> None:
    """For the rest of this process."""
    _one_core.set()


def cores() -> int:
    return 1 if _one_core.is_set() else usable_cores()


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

    helping = [_helpers.submit(run, n) for n in range(1, min(workers, len(tasks)))]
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
