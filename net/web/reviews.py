"""What each phone is told of its player's game, once it is over."""

import asyncio
from collections.abc import Awaitable, Callable, Sequence
from contextlib import suppress
from functools import partial

from farkle.game.table import Table
from net.web.working import TooBusy, Working

Summaries = Sequence[Sequence[str]]  # a few sentences for each seat
Summarise = Callable[[Table], Awaitable[Summaries]]

_WAIT = ("Working out your luck…",)
_AGAIN_IN = 10.0  # seconds


class Reviews:
    """Goes over only a game that a player's phone is showing."""

    def __init__(self, summarise: Summarise, changed: Callable[[], None]) -> None:
        self._summarise, self._working = summarise, Working[Summaries](changed)
        self.close = self._working.close

    def shown_to(self, seat: int | None, table: Table | None) -> Sequence[str]:
        if seat is None or table is None or not table.state.over:
            return ()
        self._working.ask(table.setup.id, partial(self._review, table))
        if isinstance(found := self._working.answer, str):
            return (f"This game can't be reviewed. {found}",)
        return _WAIT if found is None else found[seat]

    async def _review(self, table: Table) -> Summaries:
        """Nobody taps for a review, so it waits out a busy server by itself."""
        while self._working.question == table.setup.id:
            with suppress(TooBusy):
                return await self._summarise(table)
            await asyncio.sleep(_AGAIN_IN)
        return ()  # a later game's has been asked for
