"""Serves the page for phones whenever this computer holds a table that asked for one."""

import asyncio
from collections.abc import Callable
from copy import copy
from functools import partial
from typing import TYPE_CHECKING, NamedTuple

from ai.players.registry import ON_OFFER, built_in
from farkle.errors import BadInput, FarkleError
from farkle.game.actions import Decision
from farkle.game.notation import spell
from farkle.game.state import State
from farkle.game.table import USUAL_BOT, Change, Table
from farkle.rooms.bot_runner import in_background
from farkle.rooms.bot_spec import BotSpec
from farkle.rooms.room import News, Refresh, Room
from farkle.storage.config import WEB_PORT
from tui.session.coaching import Coach, marked

if TYPE_CHECKING:
    from ai.coaching.advice import Advice
    from net.web.downloads import Downloads
    from net.web.site import Site


def can_serve(room: Room) -> bool:
    return room.status.hosting or room.keeps_score


def summarising(table: Table) -> Callable[[], list[list[str]]]:
    """The work of reviewing the game as it stands now, for another thread or process."""
    return partial(_summaries_of, table.snapshot())


def _summaries_of(copy: Callable[[], Table]) -> list[list[str]]:
    from ai.coaching.summary import summaries

    return summaries(copy())


async def _summaries(table: Table) -> list[list[str]]:
    return await in_background(summarising(table))


def bot_to_add(usual: str, *, at_the_host: bool) -> str:
    """When none is named."""
    spec = BotSpec.parse(usual)
    known = spec.module or built_in(usual)
    return usual if known and spec.may_be_seated(at_the_host=at_the_host) else USUAL_BOT


def offered_bots(usual: str) -> dict[str, str]:
    """Those that a phone may seat, the usual one first."""
    first = bot_to_add(usual, at_the_host=False)
    return {first: ON_OFFER.get(first, "the host's usual bot")} | ON_OFFER


def as_a_hint(advice: "Advice") -> tuple[Decision, str]:
    move = advice.moves[0].action
    best = marked(f"Best: {spell(move)}", advice)
    return move, f"{best}. {advice.explanation}"


class PageChoice(NamedTuple):
    """The flags, each None unless it was given. A resumed game keeps what they don't change."""

    web: bool | None = None
    port: int | None = None
    address: str | None = None

    @property
    def asked(self) -> bool:
        return bool(self.web) or self.port is not None

    def apply(self, room: Room, usual_address: str | None = None) -> None:
        if self.web is False:
            room.web_port = None
        elif self.port is not None:
            room.web_port = self.port
        elif self.web and room.web_port is None:
            room.web_port = WEB_PORT
        if self.asked and not can_serve(room):
            raise BadInput("--web is for a table that you host, or a score sheet. This is neither.")
        room.web_address = self.address or room.web_address or usual_address


class PhonePage:
    """The page goes where the table does: to a guest who takes over, and to a new address."""

    def __init__(self, room: Room, coach: Coach, usual_bot: str = USUAL_BOT) -> None:
        self._usual_bot = usual_bot
        self._room, self._coach = room, coach
        self._site: Site | None = None
        self._downloads: Downloads | None = None  # they outlast each site
        self._finished = False
        self._following: asyncio.Task[None] | None = None

    async def open(self) -> None:
        if self._wanted:
            await self._serve()
        self._room.listen(self._hear)

    async def close(self) -> None:
        self._finished = True
        if self._following:
            await self._following
        await self._stop()

    @property
    def _wanted(self) -> bool:
        return self._room.web_port is not None and can_serve(self._room) and not self._finished

    @property
    def _outdated(self) -> bool:
        return (not self._wanted or self._site.stale) if self._site else self._wanted

    def _hear(self, news: News) -> None:
        if self._site and isinstance(news, Change) and self._coach.hints_unasked(self._room):
            self._site.offer_hint()  # the keyboard's comes with its own line, which must wait
        idle = not self._following or self._following.done()
        if idle and isinstance(news, Refresh) and self._outdated:
            self._following = asyncio.create_task(self._follow())

    async def _follow(self) -> None:
        try:
            while self._outdated:
                await (self._stop() if self._site else self._serve())
        except FarkleError as error:
            self._room.web_port = None
            await self._stop()
            self._room.warn(f"There is no page for phones. {error}")

    async def _serve(self) -> None:
        from net.web.downloads import Downloads
        from net.web.site import Site  # aiohttp is slow to load

        room, bots = self._room, offered_bots(self._usual_bot)
        self._downloads = self._downloads or Downloads(room)
        self._site = Site(room, self._hint, _summaries, self._coach.doubt, bots, self._downloads)
        await self._site.open()

    async def _stop(self) -> None:
        if site := self._site:
            self._site = None
            await site.close()

    async def _hint(
        self, state: State, progressed: Callable[[float], None]
    ) -> tuple[Decision, str]:
        coach = copy(self._coach)  # so that progress shows on the phone, and not the terminal
        coach.on_progress(lambda: progressed(1 if coach.solving is None else coach.solving))
        return as_a_hint(await coach.advice(state))
