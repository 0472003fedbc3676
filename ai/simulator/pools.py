"""Where chunks of games are played on this machine: in this thread, in threads or in processes."""

import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import BrokenExecutor, Future, ThreadPoolExecutor
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from multiprocessing import resource_tracker
from typing import Any

from farkle.errors import FarkleError

_MOST_PROCESSES = 60  # Windows can wait on no more


@dataclass(frozen=True, slots=True)
class Pool:
    submit: Callable[..., Future[Any]]
    room: Callable[[], int]  # how many chunks to have under way; raises if the pool is lost
    seconds: float = 0.2  # that a chunk should take: Ctrl-C loses no more than this


@contextmanager
def this_thread() -> Iterator[Pool]:
    def submit(work: Callable[..., object], *args: object) -> Future[object]:
        done: Future[object] = Future()
        done.set_result(work(*args))
        return done

    yield Pool(submit, lambda: 1)


@contextmanager
def threads(jobs: int) -> Iterator[Pool]:
    """For the kernel, which lets go of the interpreter's lock."""
    executor = ThreadPoolExecutor(jobs)
    try:
        yield Pool(executor.submit, lambda: jobs + 1)
    finally:
        executor.shutdown(wait=False, cancel_futures=True)


def _become_a_worker(parent: Any) -> None:
    """Leave Ctrl-C and stdout to the parent, and end as soon as its end of this pipe closes."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    sys.stdout = sys.stderr

    def follow_parent() -> None:
        with suppress(EOFError, OSError):
            parent.recv()
        os._exit(1)

    threading.Thread(target=follow_parent, daemon=True).start()


@contextmanager
def _ctrl_c_held() -> Iterator[None]:
    """A process started meanwhile inherits this, so Ctrl-C can't catch it while it loads."""
    if sys.platform == "win32":
        yield
        return
    resource_tracker.ensure_running()  # now, since starting it lets Ctrl-C through again
    before = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


@contextmanager
def processes(jobs: int) -> Iterator[Pool]:
    """loky's workers take a function from a notebook's cell, and never run a script again."""
    from loky import ProcessPoolExecutor

    jobs, (theirs, ours) = min(jobs, _MOST_PROCESSES), multiprocessing.Pipe(duplex=False)
    executor = ProcessPoolExecutor(jobs, initializer=_become_a_worker, initargs=(theirs,))

    def submit(work: Callable[..., object], *args: object) -> Any:
        with _ctrl_c_held():
            return executor.submit(work, *args)

    with theirs, ours:
        try:
            yield Pool(submit, lambda: jobs + 1)
            executor.shutdown()
        except BrokenExecutor:
            raise FarkleError(
                "A process that was playing games died: a bot crashed it, or memory ran out."
            ) from None
        finally:
            executor.shutdown(kill_workers=True)
