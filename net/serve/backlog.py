"""In a busy moment a tap is answered first, and a throw that follows a pause comes a bit later."""

import asyncio
import time
from collections import deque
from collections.abc import Callable

# Seconds: several times what a piece takes, with its scenes. Timers then never fill a pass, and yet
# go on while a crowd is coming in.
_EVERY = 0.005


class Backlog:
    """What the tables' timers ask for. One piece is done in each pass of the loop, between which
    the sockets are read; and more after a long pass."""

    def __init__(self) -> None:
        self._waiting: deque[Callable[[], None]] = deque()

    def add(self, work: Callable[[], None]) -> None:
        """The work must not raise."""
        if not self._waiting:
            self._go_on()
        self._waiting.append(work)

    def _go_on(self) -> None:
        asyncio.get_running_loop().call_soon(self._work, time.monotonic())

    def _work(self, since: float) -> None:
        count = min(len(self._waiting), 1 + int((time.monotonic() - since) / _EVERY))
        due = [self._waiting.popleft() for _ in range(count)]
        if self._waiting:
            self._go_on()
        for work in due:
            work()
