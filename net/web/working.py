"""An answer that phones wait for, such as a hint. The table never waits for it."""

import asyncio
from collections.abc import Awaitable, Callable
from typing import Generic, TypeVar

from farkle.errors import FarkleError
from farkle.text import cause_of

T = TypeVar("T")


class TooBusy(FarkleError):
    """The same work may well be done if it is asked for later."""


class Working(Generic[T]):
    """Works out one answer at a time. Of those that are asked for meanwhile, the last is next."""

    def __init__(self, changed: Callable[[], None]) -> None:
        self.question: object = None
        self.answer: T | str | None = None  # None until it is ready; a text says why there is none
        self._changed = changed
        self._due: Callable[[], Awaitable[T]] | None = None
        self._task: asyncio.Task[None] | None = None

    def ask(self, question: object, work: Callable[[], Awaitable[T]]) -> None:
        if question != self.question:
            self.question, self.answer, self._due = question, None, work
            self._task = self._task or asyncio.create_task(self._work())

    def forget_failure(self) -> None:
        """If there is no answer to be had, the same question will be worked out again."""
        if isinstance(self.answer, str):
            self.question = None

    def close(self) -> None:
        if self._task:
            self._task.cancel()

    async def _work(self) -> None:
        answer: T | str
        while work := self._due:
            self._due = None
            try:
                answer = await work()
            except FarkleError as error:
                answer = str(error)
            except Exception as error:  # or the phones would wait for ever
                answer = f"Something went wrong ({cause_of(error)})."
        self.answer, self._task = answer, None
        self._changed()
