"""Lets browsers into a room, and keeps each one's view up to date."""

import asyncio
from functools import partial

from farkle.errors import FarkleError, IllegalAction
from farkle.game.refusals import deciding
from farkle.rooms.commands import chat_line
from farkle.rooms.message import LONGEST_WORD
from farkle.rooms.network import Entrance, Refusal, refusal_of
from farkle.rooms.room import News, Room
from farkle.rulebook.presets import title
from farkle.storage.json_files import UNREADABLE
from farkle.text import new_name
from net.web.controls import Bots, ControlPanel
from net.web.downloads import Downloads
from net.web.hints import Advise, Hints
from net.web.link import Guard, SocketLink
from net.web.log import RoomLog
from net.web.messages import Envelope, JoinForm, Receipt, read_envelope
from net.web.phone import Phone
from net.web.reviews import Reviews, Summarise
from net.web.room_scene import RoomScene, outdates_the_room
from net.web.scene import PageScene, screen_of
from net.wire.encoding import check_fits

_REQUESTS_REMEMBERED = 50  # for each phone; a server can't afford more
# Stands in for a request that is answered here, so that it still counts against the rate limit.
_COUNT_ONLY = b'{"type":"heard"}\n'
# Seconds to wait, so that a move and the throw after it go in one update. A server's table needs no
# wait, since it throws in the same pass of the loop.
_GATHER = 0.001


class Phones:
    """All the browsers in one room. News that comes together is sent as one scene."""

    def __init__(
        self,
        room: Room,
        door: Entrance,
        advise: Advise,
        summarise: Summarise,
        bots: Bots,
        guard: Guard,
        downloads: Downloads,
    ) -> None:
        self._room, self._door, self._guard, self._downloads = room, door, guard, downloads
        self._phones: set[Phone] = set()
        self.log, self._hints = RoomLog(room.table), Hints(advise, self._show_soon)
        self._reviews = Reviews(summarise, self._show_soon)
        self._panel = ControlPanel(bots)
        self._around: RoomScene | None = None
        self._outdated = True  # `_around` must be made anew
        self._outcomes: dict[str, asyncio.Future[str] | str] = {}  # by request id, the oldest first
        self._most_phones = 4
        self._due = False
        self.held = False  # no scene is made until someone taps, or `stop_holding` is called
        room.listen(self._hear)

    async def visit(self, link: SocketLink, address: str, code: str) -> None:
        phone = Phone(link, address, code, self._door, self._room_changed)
        if phone.visit.turned_away:
            try:
                await link.run(lambda data: link.abort(), self._guard)
            finally:
                phone.visit.closed()
            return
        seen = self._door.seen_from_outside or (title(self._room.status.rules), 0)
        phone.tell(JoinForm(*seen, self._room.keeps_score))
        self._phones.add(phone)
        self._most_phones = max(self._most_phones, len(self._phones))
        try:
            await link.run(lambda data: self._received(phone, data + b"\n"), self._guard)
        finally:
            self._phones.remove(phone)
            phone.visit.closed()

    def close(self) -> None:
        self._room.stop_listening(self._hear)
        self._reviews.close()
        self._hints.close()
        for phone in self._phones:
            phone.finish()

    def _received(self, phone: Phone, data: bytes) -> None:
        """A page sends a request until it has the receipt, so each is obeyed only once."""
        try:
            envelope = read_envelope(data)
        except UNREADABLE:
            envelope = Envelope()  # passed on below, and the door hangs up on it
        if not (request := envelope.request) or phone.visit.name is None:
            phone.visit.received(data)
            return
        self.held = False  # a page that has no receipt would dial again
        if envelope.type == "leave":  # the table hangs up, so the receipt goes first
            phone.tell(Receipt(request, ""))
            phone.visit.received(data)
            return
        if (outcome := self._outcomes.get(request)) is not None:
            phone.visit.received(_COUNT_ONLY)
        else:
            refusal = self._obey(phone, envelope, data)
            outcome = refusal if isinstance(refusal, str) else asyncio.ensure_future(refusal)
            self._outcomes[request] = outcome
            if len(self._outcomes) > _REQUESTS_REMEMBERED * self._most_phones:
                del self._outcomes[next(iter(self._outcomes))]
        if isinstance(outcome, str):
            phone.answer(Receipt(request, outcome))
            # A receipt follows what it confirms, and the table tells of some changes only later.
            self._outdated |= envelope.type not in ("move", "say", "hint")
            self._show_soon()
        else:
            outcome.add_done_callback(partial(self._answer_later, phone, request))

    def _answer_later(self, phone: Phone, request: str, done: asyncio.Future[str]) -> None:
        if not done.cancelled():
            self._guard.run(lambda: phone.answer(Receipt(request, done.result())))
            self._room_changed()

    def _obey(self, phone: Phone, request: Envelope, data: bytes) -> Refusal:
        table, meant = self._room.table, (request.game, request.number)
        current = table.is_current(*meant) if table else meant == screen_of(None)
        try:
            match request.type:
                case "hint" | "again" | "newsheet" if not current:
                    raise IllegalAction("The game changed before your tap arrived. Look again.")
                case "hint":
                    self._ask_for_hint(phone.visit.name or "")
                case "download":
                    phone.tell(self._downloads.latest())
                case "name":  # these two say what the limit is, as `check_fits` can't
                    new_name(request.name)
                case "say":
                    chat_line(request.text)
            if request.type != "move" or len(request.move) > LONGEST_WORD:  # a move must be quick
                check_fits(data)
            return phone.visit.ask(data)
        except FarkleError as refusal:
            phone.visit.received(_COUNT_ONLY)
            return refusal_of(refusal)

    def _ask_for_hint(self, name: str) -> None:
        status, table = self._room.status, self._room.table
        seat = status.seat_of(name)
        status.check_hints("The host can allow them.")
        anyones = self._room.keeps_score
        # It is worked out on the host's computer, so it is only for whoever has to choose.
        if not table or not (anyones or seat == table.state.seat):
            raise IllegalAction("You can get a hint when it is your turn to choose dice.")
        self._hints.ask(seat, screen_of(table), deciding(table.state))

    def offer_hint(self) -> None:
        """To every phone at a score sheet, as if one had asked."""
        if table := self._room.table:
            self._hints.ask(None, screen_of(table), table.state)

    def _hear(self, news: News) -> None:
        self.log.add(news, self._room.table)
        self._outdated = self._outdated or outdates_the_room(news, self._room)
        self._show_soon()

    def _room_changed(self) -> None:
        self._outdated = True
        self._show_soon()

    def stop_holding(self) -> None:
        self.held = False
        self._show_soon()

    def _show_soon(self) -> None:
        if self._phones and not (self._due or self.held):
            self._due, rest = True, self._guard.rest
            wait = _GATHER if rest is None else rest
            asyncio.get_running_loop().call_later(wait, self._guard.run, self._show)

    def _show(self) -> None:
        self._due = False
        if self._phones and self._room.page_url:
            if self._outdated or not self._around:
                self._around = RoomScene(self._room, self._panel, self._around)
                self._outdated = False
            parts = self._around, self.log, self._hints, self._reviews
            scene = PageScene(self._room, *parts, download=self._downloads.ready)
            for phone in self._phones:
                phone.show(scene, self.log)
