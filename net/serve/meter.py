"""Keeps one table's failure, or its flood of work, from reaching the others."""

import time
from collections.abc import Callable

from net.serve import limits
from net.web.link import Guard
from net.wire.limits import Allowance, Rate


class Meter(Guard):
    """Counts the processor time that a table takes. Past its share, its messages wait."""

    def __init__(self, failed: Callable[[BaseException], None]) -> None:
        self._failed = failed
        self._share = Allowance(Rate(*limits.SHARE), time.monotonic())

    def run(self, work: Callable[[], object]) -> None:
        began = time.thread_time()
        try:
            work()
        except Exception as error:
            self._failed(error)
        self.count_since(began)

    def count_since(self, began: float) -> None:
        """`began` is by `time.thread_time`."""
        self._share.overdraw(time.monotonic(), time.thread_time() - began)

    @property
    def rest(self) -> float:
        return self._share.owed(time.monotonic())
