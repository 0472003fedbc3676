"""Keeps one table's failure, or its flood of work, from reaching the others."""

import time
from collections.abc import Callable

from net.serve import limits
from net.web.link import Guard

_LONGEST_REST = 5.0  # seconds


class Meter(Guard):
    """Counts the processor time that a table takes. Past its share, its messages wait."""

    def __init__(self, failed: Callable[[BaseException], None]) -> None:
        self._failed = failed
        self._paid_until = 0.0

    def run(self, work: Callable[[], object]) -> None:
        began = time.thread_time()
        try:
            work()
        except Exception as error:
            self._failed(error)
        self.count_since(began)

    def count_since(self, began: float) -> None:
        earliest = time.monotonic() - limits.SAVED_UP / limits.SHARE
        cost = (time.thread_time() - began) / limits.SHARE
        self._paid_until = max(self._paid_until, earliest) + cost

    @property
    def rest(self) -> float:
        return min(max(0.0, self._paid_until - time.monotonic()), _LONGEST_REST)
