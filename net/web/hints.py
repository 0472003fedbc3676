"""The hint that phones have asked for. It is on show until the dice change."""

import asyncio
from collections.abc import Awaitable, Callable

from msgspec import Struct
from msgspec.structs import replace

from farkle.errors import FarkleError
from farkle.game.actions import Decision
from farkle.game.state import State
from farkle.words.preview import preview
from farkle.words.throw import chosen, showing

# Gives the best move and its reason, and meanwhile reports the share of the work that is done.
Advise = Callable[[State, Callable[[float], None]], Awaitable[tuple[Decision, str]]]


class Hint(Struct, frozen=True):
    text: str = "Working it out. The first hint can take a while."
    dice: tuple[bool, ...] = ()  # which of those showing the page marks
    progress: float | None = 0  # None once it is ready


class Hints:
    """Works out one hint at a time. A hint that is asked for meanwhile comes next."""

    def __init__(self, advise: Advise, changed: Callable[[], None]) -> None:
        self._advise, self._changed = advise, changed
        self._screen: object = None
        self._due: State | None = None
        self._askers: set[int | None] = set()
        self._hint = Hint()
        self._working: asyncio.Task[None] | None = None

    def ask(self, seat: int | None, screen: object, state: State) -> None:
        if not self.asked(screen):
            self._screen, self._due, self._askers, self._hint = screen, state, set(), Hint()
        self._askers.add(seat)
        if not self._working or self._working.done():
            self._working = asyncio.create_task(self._work())

    def asked(self, screen: object) -> bool:
        return screen == self._screen

    def shown_to(self, seat: int | None, screen: object) -> Hint | None:
        return self._hint if self.asked(screen) and seat in self._askers else None

    def close(self) -> None:
        if self._working:
            self._working.cancel()

    async def _work(self) -> None:
        while state := self._due:
            self._due = None
            try:
                move, text = await self._advise(state, self._progressed)
                keys = [die.key for die in showing(state, frozenset()).dice]
                hint = Hint(text, tuple(chosen(keys, preview(state, move).key)), None)
            except FarkleError as error:
                hint = Hint(str(error), progress=None)
            if not self._due:
                self._hint = hint
                self._changed()

    def _progressed(self, share: float) -> None:
        if self._hint.progress is not None:
            self._hint = replace(self._hint, progress=round(share, 2))
            self._changed()
