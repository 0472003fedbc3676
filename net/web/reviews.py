"""What each phone is told of its player's game, once it is over. The table never waits for it."""

import asyncio
from collections.abc import Awaitable, Callable, Sequence

from farkle.errors import FarkleError
from farkle.game.table import Table

Summaries = Sequence[Sequence[str]]  # a few sentences for each seat
Summarise = Callable[[Table], Awaitable[Summaries]]

_WAIT = ("Working out your luck…",)


class Reviews:
    """Goes over one game at a time, and only a game that a player's phone is showing."""

    def __init__(self, summarise: Summarise, changed: Callable[[], None]) -> None:
        self._summarise, self._changed = summarise, changed
        self._game = ""
        self._found: Summaries = ()
        self._working: asyncio.Task[None] | None = None

    def shown_to(self, seat: int | None, table: Table | None) -> Sequence[str]:
        if seat is None or table is None or not table.state.over:
            return ()
        if table.setup.id == self._game:
            return self._found[seat]
        self._working = self._working or asyncio.create_task(self._work(table))
        return _WAIT

    def close(self) -> None:
        if self._working:
            self._working.cancel()

    async def _work(self, table: Table) -> None:
        try:
            found = await self._summarise(table)
        except FarkleError as error:
            found = [(f"This game can't be reviewed. {error}",)] * len(table.seats)
        self._game, self._found, self._working = table.setup.id, found, None
        self._changed()
