"""Where chunks of games are played on this machine: in this thread, in threads or in processes."""

import queue
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from farkle.errors import FarkleError
from farkle.storage.files import reason

_MOST_PROCESSES = 60  # each holds two files open, and macOS allows 256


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
    """For work that lets go of the interpreter's lock, as the kernel does."""
    executor = ThreadPoolExecutor(jobs)
    try:
        yield Pool(executor.submit, lambda: jobs + 1)
    finally:
        executor.shutdown(wait=False, cancel_futures=True)


@contextmanager
def processes(jobs: int) -> Iterator[Pool]:
    """They take a function from a notebook's cell, and never run a script again."""
    from ai.compute.child import Child

    idle: queue.SimpleQueue[Child] = queue.SimpleQueue()

    def apart(work: Callable[..., object], *args: object) -> object:
        child = idle.get()
        try:
            return child.run(lambda progress: work(*args))
        except ChildProcessError:
            raise FarkleError(
                "A process that was playing games died: a bot crashed it, or memory ran out."
            ) from None
        finally:
            idle.put(child)

    with ExitStack() as stack:
        children = list[Child]()
        for _ in range(min(jobs, _MOST_PROCESSES)):
            try:
                children.append(stack.enter_context(closing(Child(quiet=False, alike=True))))
            except OSError as error:
                why = f"A process to play games could not start: {reason(error)}. Use fewer jobs."
                raise FarkleError(why) from None
            idle.put(children[-1])
        with threads(len(children)) as pool:
            yield replace(pool, submit=partial(pool.submit, apart))
            for ending in [pool.submit(child.finish) for child in children]:
                ending.result()
