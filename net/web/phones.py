"""Lets browsers into a room, and keeps each one's view up to date."""

import asyncio
from collections.abc import Awaitable, Callable
from hmac import compare_digest

from farkle.errors import FarkleError
from farkle.game.history import Step
from farkle.game.state import State
from farkle.game.table import Corrected
from farkle.rooms.network import NetworkRoom
from farkle.rooms.room import Chat, NewGame, News, Room
from farkle.rulebook.rules import title
from farkle.words.line import Line, line
from farkle.words.narration import tell
from net import limits
from net.protocol import Refused, encode
from net.web.link import SocketLink
from net.web.messages import Hint, Sign
from net.web.phone import Admit, Phone, asks_for_hint
from net.web.scene import Scene

Advise = Callable[[State], Awaitable[str]]

_LOG_LINES = 40
_GATHER = 0.001  # seconds in which a throw that follows a move at once joins it


class Phones:
    """All the browsers in one room. News that comes together is sent as one scene."""

    def __init__(self, room: Room, admit: Admit, advise: Advise) -> None:
        self._room, self._admit, self._advise = room, admit, advise
        self._guesses = limits.Allowances(limits.WRONG_SECRETS)
        self._phones: set[Phone] = set()
        self._log: list[Line] = []  # for a phone that wakes, or comes late
        self._news: list[Line] = []
        self._due = False
        room.listen(self._hear)

    async def visit(self, link: SocketLink, address: str, code: str) -> None:
        if objection := self._objection(address, code):
            link.send(encode(Refused(objection)))
            link.finish()
            await link.run(lambda data: link.abort())
            return
        phone = Phone(link, address, self._admit, self._changed)
        phone.tell(Sign(title(self._room.rules), scoring=self._room.host is None))
        hint: asyncio.Task[None] | None = None

        def received(data: bytes) -> None:
            nonlocal hint
            phone.visit.received(data + b"\n")  # which counts even a hint against the limits
            if asks_for_hint(data) and (hint is None or hint.done()):
                hint = asyncio.create_task(self._hint(phone))

        self._phones.add(phone)
        try:
            await link.run(received)
        finally:
            self._phones.remove(phone)
            phone.visit.closed()

    def close(self) -> None:
        for phone in self._phones:
            phone.finish()

    def _objection(self, address: str, code: str) -> str:
        room, now = self._room, asyncio.get_running_loop().time()
        guesses = self._guesses.of(address, now)
        if guesses.left(now) < 1:
            return "wait"
        # A table's room code changes if another table has it, and the page's does not.
        codes = (room.web_code, room.lobby.room_code if isinstance(room, NetworkRoom) else None)
        if any(
            each and compare_digest(code.encode(errors="replace"), each.encode()) for each in codes
        ):
            return ""
        if code:
            guesses.spend(now)
        return "table"

    def _hear(self, news: News) -> None:
        if isinstance(news, NewGame):
            self._log = []
            for phone in self._phones:
                phone.has_log = False
        lines = _log_lines(news, self._room)
        self._log = (self._log + lines)[-_LOG_LINES:]
        self._news += lines
        self._changed()

    def _changed(self) -> None:
        if not self._due:
            self._due = True
            asyncio.get_running_loop().call_later(_GATHER, self._show)

    def _show(self) -> None:
        news, self._news, self._due = self._news, [], False
        if self._phones and self._room.page_url:
            scene = Scene(self._room, self._log[-1] if self._log else None)
            for phone in self._phones:
                phone.show(scene, self._log, news)

    async def _hint(self, phone: Phone) -> None:
        room, name = self._room, phone.visit.name
        if name is None or not (table := room.table) or table.state.phase != "choice":
            return
        if not room.hints or (room.host and room.host.seat_of(name) != table.state.seat):
            return
        number = table.number
        try:
            text = await self._advise(table.state)
        except FarkleError as error:
            text = str(error)
        phone.tell(Hint(number, text))


def _log_lines(news: News, room: Room) -> list[Line]:
    """Not throws and keeps, which the dice show. Nor notices, which may be for the room's own
    keyboard alone: the host sends its guests those that are for everyone."""
    if isinstance(news, Chat):
        return [line(news.name, "bold", (": ", ""), (news.text, "chat"))]
    if not isinstance(news, NewGame | Step | Corrected):
        return []
    return [each for each in tell(news, room.table, frozenset()) if each.spans[0].role != "other"]
