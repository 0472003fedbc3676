"""The hint that phones have asked for. It is on show until the dice change."""

from collections.abc import Awaitable, Callable
from functools import partial

from msgspec import Struct

from farkle.game.actions import Decision
from farkle.game.state import State
from farkle.words.preview import preview
from farkle.words.throw import chosen, showing
from net.web.working import Working

# Gives the best move and its reason, and meanwhile reports the share of the work that is done.
Advise = Callable[[State, Callable[[float], None]], Awaitable[tuple[Decision, str]]]


class Hint(Struct, frozen=True):
    text: str = "Working it out. The first hint can take a while."
    dice: tuple[bool, ...] = ()  # which of those showing the page marks
    progress: float | None = 0  # None once it is ready


class Hints:
    def __init__(self, advise: Advise, changed: Callable[[], None]) -> None:
        self._advise, self._changed = advise, changed
        self._working = Working[Hint](changed)
        self.close = self._working.close
        self._askers: set[int | None] = set()
        self._meanwhile = Hint()

    def ask(self, seat: int | None, screen: object, state: State) -> None:
        self._working.forget_failure()
        if not self.asked(screen):
            self._askers, self._meanwhile = set(), Hint()
        self._askers.add(seat)
        self._working.ask(screen, partial(self._hint, state))

    def asked(self, screen: object) -> bool:
        return screen == self._working.question

    def shown_to(self, seat: int | None, screen: object) -> Hint | None:
        if not (self.asked(screen) and seat in self._askers):
            return None
        hint = self._working.answer
        return Hint(hint, progress=None) if isinstance(hint, str) else hint or self._meanwhile

    async def _hint(self, state: State) -> Hint:
        move, text = await self._advise(state, self._progressed)
        dice = showing(state, frozenset()).dice
        return Hint(text, chosen(dice, preview(state, move).key), None)

    def _progressed(self, share: float) -> None:
        self._meanwhile = Hint(progress=round(share, 2))
        self._changed()
