"""In a busy moment a tap is answered first, and a throw that follows a pause comes a bit later."""

import asyncio
import time
from collections import deque
from collections.abc import Callable

_LONGEST_WAIT = 0.5  # seconds


class Backlog:
    """What the tables' timers ask for. One piece is done in each pass of the loop, between which
    the sockets are read; and so is any that has waited too long."""

    def __init__(self) -> None:
        self._waiting: deque[tuple[float, Callable[[], None]]] = deque()

    def add(self, work: Callable[[], None]) -> None:
        """The work must not raise."""
        if not self._waiting:
            asyncio.get_running_loop().call_soon(self._work)
        self._waiting.append((time.monotonic() + _LONGEST_WAIT, work))

    def _work(self) -> None:
        waiting, now = self._waiting, time.monotonic()
        due = [waiting.popleft()]
        while waiting and waiting[0][0] <= now:
            due.append(waiting.popleft())
        if waiting:
            asyncio.get_running_loop().call_soon(self._work)
        for _, work in due:
            work()
