"""One process that does a server's calculating, a job at a time, so that no table waits for it."""

import asyncio
import signal
import sys
from collections.abc import Callable
from functools import partial
from typing import TypeVar

from ai import Progress
from ai.compute.child import Child
from ai.solver.grid import hold_to
from farkle.errors import FarkleError
from farkle.rooms.bot_runner import in_background
from net.web.working import TooBusy

T = TypeVar("T")

SOLVE_SECONDS, SOLVE_BYTES = 20, 64 << 20  # by the solver's estimate; a larger solve is refused
_IDLE = 300.0  # seconds, after which the process ends and gives its memory back


class TooMuch(FarkleError):
    """A job took too long, or its process died."""


class Worker:
    """It starts with its first job. Jobs go in the order in which they came. `niceness` lets the
    tables come first, on a machine with one core."""

    def __init__(self, *, most_waiting: int, seconds: float, niceness: int) -> None:
        self._most_waiting, self._seconds, self._niceness = most_waiting, seconds, niceness
        self._waiting, self._turn = 0, asyncio.Lock()
        self._child: Child | None = None
        self._closed = False
        self._idle: asyncio.Task[None] | None = None

    async def run(self, work: Callable[[], T]) -> T:
        """Raises TooBusy if too many are waiting, or TooMuch if the job takes too long."""
        if self._waiting >= self._most_waiting:
            raise TooBusy("The server is too busy to work that out. Try again in a minute.")
        self._waiting += 1
        try:
            await self._turn.acquire()
        finally:
            self._waiting -= 1
        if self._idle:
            self._idle.cancel()
        # A job that has begun keeps its turn until it ends, even if nobody wants its answer.
        job = asyncio.create_task(self._do(work))
        job.add_done_callback(self._done)
        return await asyncio.shield(job)

    async def close(self) -> None:
        self._closed = True
        if self._idle:
            self._idle.cancel()
        await self._end()

    def _done(self, job: asyncio.Task[T]) -> None:
        self._turn.release()
        if not job.cancelled():
            job.exception()  # or it would be logged, if nobody is waiting for it
            self._idle = asyncio.create_task(self._end_when_idle())

    async def _end_when_idle(self) -> None:
        await asyncio.sleep(_IDLE)
        await self._end()

    async def _do(self, work: Callable[[], T]) -> T:
        try:
            if self._closed:
                raise ChildProcessError
            self._child = child = self._child or Child(self._niceness, quiet=False)
            async with asyncio.timeout(self._seconds):
                return await in_background(partial(child.run, partial(_apart, work)))
        except (OSError, MemoryError):  # which takes in a timeout
            await self._end()
            raise TooMuch("That is too much for this server to work out.") from None

    async def _end(self) -> None:
        child, self._child = self._child, None
        if child:
            await asyncio.shield(in_background(child.close))


def within(seconds: float, work: Callable[[], T]) -> T:
    """A job whose process ends after so much processor time. Windows has no such timer."""
    if sys.platform == "win32":
        return work()
    signal.setitimer(signal.ITIMER_PROF, seconds)
    try:
        return work()
    finally:
        signal.setitimer(signal.ITIMER_PROF, 0)


def _apart(work: Callable[[], T], _: Progress) -> T:
    hold_to(SOLVE_SECONDS, SOLVE_BYTES)
    return work()
