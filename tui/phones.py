"""Serves the page for phones whenever this computer holds a table that asked for one."""

import asyncio
from typing import TYPE_CHECKING, NamedTuple

from farkle.errors import BadInput, FarkleError
from farkle.game.notation import spell
from farkle.game.state import State
from farkle.rooms.network import NetworkRoom
from farkle.rooms.room import News, Room
from tui.session.coaching import Coach
from tui.session.scorekeeping import unlikely

if TYPE_CHECKING:
    from net.web.site import Site


WEB_PORT = 9380


class PageChoice(NamedTuple):
    """The flags, each None unless it was given. A resumed game keeps what they don't change."""

    web: bool | None
    port: int | None
    address: str | None

    def apply(self, room: Room, usual_address: str | None) -> None:
        if self.web is False:
            room.web_port = None
        elif self.port is not None:
            room.web_port = self.port
        elif self.web and room.web_port is None:
            room.web_port = WEB_PORT
        if room.web_port is None:
            return
        if not isinstance(room, NetworkRoom) and room.table and room.table.setup.kind != "score":
            raise BadInput("--web is for a network table or a score sheet, and this is neither.")
        room.web_address = self.address or room.web_address or usual_address


class PhonePage:
    """A guest who takes over a table with a page starts serving it; a host who hands over stops."""

    def __init__(self, room: Room, coach: Coach) -> None:
        self._room, self._coach = room, coach
        self._site: Site | None = None
        self._following: asyncio.Task[None] | None = None

    async def open(self) -> None:
        if self._wanted:
            await self._serve()
        self._room.listen(self._hear)

    async def close(self) -> None:
        self._room.web_port = None
        if self._following:
            await self._following
        await self._stop()

    @property
    def _wanted(self) -> bool:
        guest = isinstance(self._room, NetworkRoom) and not self._room.hosting
        return self._room.web_port is not None and not guest

    def _hear(self, _: News) -> None:
        if self._wanted != bool(self._site) and (not self._following or self._following.done()):
            self._following = asyncio.create_task(self._follow())

    async def _follow(self) -> None:
        try:
            while self._wanted != bool(self._site):
                await (self._serve() if self._wanted else self._stop())
        except FarkleError as error:
            self._room.web_port = None
            self._room.warn(f"There is no page for phones. {error}")

    async def _serve(self) -> None:
        from net.web.site import Site  # aiohttp is slow to load

        self._site = Site(self._room, self._hint, unlikely)
        await self._site.open()

    async def _stop(self) -> None:
        if site := self._site:
            self._site = None
            await site.close()

    async def _hint(self, state: State) -> str:
        advice = await self._coach.advice(state)
        best = "Best" if advice.exact else "Probably best"
        return f"{best}: {spell(advice.moves[0].action)}. {advice.why}"
