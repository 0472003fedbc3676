"""Running kernels on every core, in plain threads that never hold up the program's exit."""

import threading
from collections.abc import Callable, Sequence
from typing import TypeVar

import numpy as np

from ai.solver.kernels import Bench, Turns
from ai.solver.throws import Program, workspace

T = TypeVar("T")


def bench(throws: Program, top: int, turns: int, stride: int, rising: bool) -> Bench:
    """Working memory for so many turns at a time."""
    space = workspace(throws, top)
    start, least, tops = np.zeros((3, turns), np.int64)
    farkle, worth = np.zeros((2, turns))
    listed = Turns(start, least, tops, farkle, worth)
    cells, before = np.zeros((turns, 4), np.int64), np.zeros((turns, 2))
    return Bench(space, top, np.zeros_like(space[:1]), listed, cells, before, stride, rising)


def share_out(tasks: Sequence[T], work: Callable[[int, T], None], workers: int) -> None:
    """Do work(worker, task) for every task. This thread is worker 0, so Ctrl-C gets through."""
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
