"""Checks of rules and dice that may take a second. Each verdict is kept, so that a server can have
it worked out in another process."""

from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from functools import lru_cache
from typing import NamedTuple

from farkle.errors import BadInput


class Check(NamedTuple):
    work: Callable[..., object]  # raises BadInput
    arguments: tuple[Hashable, ...]

    def fault(self) -> str:
        """Empty if there is none."""
        try:
            self.work(*self.arguments)
        except BadInput as fault:
            return str(fault)
        return ""

    def note(self, fault: str) -> None:
        _verdict(self)[:] = [fault]


class Unchecked(Exception):
    """Work this check out, note its verdict, and try again."""

    def __init__(self, check: Check) -> None:
        super().__init__()
        self.check = check


class NoVerdict(BadInput):
    """The check could not be made in time, so nothing is known against what it was for."""


_judges: list[Callable[[Check], str]] = [Check.fault]  # the last one is asked


@lru_cache(maxsize=4096)
def _verdict(check: Check) -> list[str]:
    """Empty until it is known."""
    return []


def check_once(work: Callable[..., object], *arguments: Hashable) -> None:
    """Raises BadInput if `work` does."""
    verdict = _verdict(check := Check(work, arguments))
    if not verdict:
        verdict.append(_judges[-1](check))
    if verdict[0]:
        raise BadInput(verdict[0])


@contextmanager
def judged_by(judge: Callable[[Check], str]) -> Iterator[None]:
    """It gives each verdict that is not yet known. Nothing may be awaited meanwhile."""
    _judges.append(judge)
    try:
        yield
    finally:
        _judges.pop()


def put_off(check: Check) -> str:
    raise Unchecked(check)


def trust(check: Check) -> str:
    """For what passed its checks before it was stored."""
    return ""
