"""Keeps one table's failure, or its flood of work, from reaching the others."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from math import ceil

from farkle.errors import BadInput
from net.serve import limits
from net.web.link import Guard


class Share:
    """A part of the processor's time. It can be overdrawn, since no cost is known beforehand."""

    def __init__(self, part: float, saved_up: float) -> None:
        self._part, self._saved_up = part, saved_up
        self._paid_until = float("-inf")

    @property
    def owed(self) -> float:
        """Seconds until it is no longer overdrawn."""
        return max(0.0, self._paid_until - time.monotonic())

    def count_since(self, began: float) -> None:
        """`began` is by `time.thread_time`."""
        earliest = time.monotonic() - self._saved_up / self._part
        cost = (time.thread_time() - began) / self._part
        self._paid_until = max(self._paid_until, earliest) + cost


class Meter(Guard):
    """Counts the processor time that a table takes. Past its share, its messages wait."""

    def __init__(self, failed: Callable[[BaseException], None]) -> None:
        self._failed = failed
        self.share, self._for_checks = Share(*limits.SHARE), Share(*limits.SHARE_FOR_CHECKS)

    def run(self, work: Callable[[], object]) -> None:
        began = time.thread_time()
        try:
            work()
        except Exception as error:
            self._failed(error)
        self.share.count_since(began)

    @property
    def rest(self) -> float:
        return self.share.owed

    @contextmanager
    def slow_check(self) -> Iterator[None]:
        """Checking the dice that a guest arrives with stops every table, so it must be rare."""
        if owed := self._for_checks.owed:
            raise BadInput(
                "This table has been brought many unusual dice in a short time. "
                f"Try again in {ceil(owed) + 1} seconds."
            )
        began = time.thread_time()
        try:
            yield
        finally:
            self._for_checks.count_since(began)
