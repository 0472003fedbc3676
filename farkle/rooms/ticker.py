"""Runs a room's logic, which never waits, on the event loop."""

import asyncio
from collections.abc import Callable, Coroutine
from math import inf
from typing import Any, TypeVar

T = TypeVar("T")

_EARLY = 0.001  # seconds by which a loop that counts in milliseconds may ring too soon


class Ticker:
    """Calls `tick` after each event and whenever it asked to be. An exception in a callback or
    a background task would only be logged, leaving a wedged table: here it ends `wait`."""

    def __init__(self, tick: Callable[[], float]) -> None:
        self._tick = tick
        self.when_due: Callable[[Callable[[], None]], None] = lambda tick: tick()  # or a bit later
        self._timer: asyncio.Handle | None = None
        self._due = inf  # when the timer rings
        self._tasks: set[asyncio.Task[None]] = set()
        self._ended = asyncio.Event()
        self._failure: BaseException | None = None
        self._stopped = self._asked = False

    def after(self, event: Callable[..., object], *arguments: object) -> None:
        try:
            event(*arguments)
            if not self._stopped:
                self._wake_in(self._tick())
        except Exception as error:
            self.fail(error)

    def now(self) -> None:
        self.after(lambda: None)

    def soon(self) -> None:
        """For calls from the screen, which may themselves come from inside a tick."""
        if not self._asked:
            self._asked = True
            asyncio.get_running_loop().call_soon(self._answer)

    def spawn(self, work: Coroutine[Any, Any, None]) -> asyncio.Task[None]:
        task = asyncio.create_task(work)
        self._tasks.add(task)
        task.add_done_callback(self._reap)
        return task

    def fail(self, error: BaseException) -> None:
        self._failure = self._failure or error
        self._ended.set()

    def finish(self) -> None:
        self._ended.set()

    async def wait(self) -> None:
        await self._ended.wait()
        if self._failure:
            raise self._failure

    async def stop(self) -> None:
        self._stopped = True
        if self._timer:
            self._timer.cancel()
        for task in self._tasks:
            task.cancel()
        await asyncio.gather(*self._tasks, return_exceptions=True)

    def _wake_in(self, seconds: float) -> None:
        loop = asyncio.get_running_loop()
        if self._stopped or self._due <= (when := loop.time() + seconds):
            return
        if self._timer:
            self._timer.cancel()
        self._timer, self._due = loop.call_later(seconds and seconds + _EARLY, self._ring), when

    def _answer(self) -> None:
        self._asked = False
        self.now()

    def _ring(self) -> None:
        self._timer, self._due = None, inf
        self.when_due(self.now)

    def _reap(self, task: asyncio.Task[None]) -> None:
        self._tasks.discard(task)
        if not task.cancelled() and (error := task.exception()):
            self.fail(error)


def run_loop(
    main: Coroutine[Any, Any, T],
    new_loop: Callable[[], asyncio.AbstractEventLoop] = asyncio.SelectorEventLoop,
) -> T:
    """`asyncio.run`, but not on Windows' usual loop: that one closes a listening socket for good
    when a connection is reset before it is accepted."""
    with asyncio.Runner(loop_factory=new_loop) as runner:
        return runner.run(main)
