"""What this process may use for heavy work: how many cores, and whether it may do it itself."""

import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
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


def share_out(tasks: Sequence[T], work: Callable[[int, T], None], workers: int) -> None:
    """Do work(worker, task) for every task. This thread is worker 0, so Ctrl-C gets through.

    The rest are plain threads, which never hold up the program's exit.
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

    others = range(1, min(workers, len(tasks)))
    threads = [threading.Thread(target=run, args=(n,), daemon=True) for n in others]
    for thread in threads:
        thread.start()
    run(0)
    for thread in threads:
        thread.join()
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
