"""One browser's visit. To the table it is a guest, but it is sent views in place of moves."""

from collections.abc import Callable

import msgspec

from farkle.rooms.message import Message
from farkle.rooms.network import Entrance, Link
from net.web.log import RoomLog
from net.web.messages import Envelope, PageWelcome, Receipt
from net.web.scene import PageScene, Shown
from net.wire.protocol import encode

# The host's other messages are for a guest that keeps its own copy of the game. Some hold
# secrets, so they must not travel over plain HTTP.
_PASSED_ON = {"refused", "ping", "bye", "moved", "rejected", "note"}
_envelope = msgspec.json.Decoder(Envelope)


class Phone:
    """The `Link` that the table writes to. It turns what the table sends into the page's terms."""

    def __init__(
        self, link: Link, address: str, code: str, door: Entrance, changed: Callable[[], None]
    ) -> None:
        self._link, self._changed = link, changed
        self._shown: Shown = {}, {}
        self._logged = 0
        self._wants_seat = False
        self._receipts: list[Receipt] = []
        self.finish, self.abort = link.finish, link.abort
        self.visit = door.admit(self, address, code)

    @property
    def backlog(self) -> int:
        return self._link.backlog

    def send(self, data: bytes) -> None:
        envelope = _envelope.decode(data)
        match envelope.type:
            case "welcome":
                self.tell(PageWelcome(envelope.timeout))
                self._changed()
            case "sit" | "watch":
                self._wants_seat = envelope.type == "sit"
                self._changed()
            case kind if kind in _PASSED_ON:
                self._link.send(data)

    def tell(self, message: Message) -> None:
        self._link.send(encode(message))

    def answer(self, receipt: Receipt) -> None:
        """It is sent at the next `show`."""
        self._receipts.append(receipt)

    def show(self, scene: PageScene, log: RoomLog) -> None:
        """Send what has changed. Receipts go last, so the page already shows what they confirm."""
        if (name := self.visit.name) is None:
            return
        parts = scene.parts_for(name, wants_seat=self._wants_seat, with_code=self.visit.with_code)
        if update := scene.update(self._shown, parts):
            self._link.send(update)
        if self._logged != log.count and (lines := log.after(self._logged)):
            self._link.send(lines)
        for receipt in self._receipts:
            self.tell(receipt)
        self._shown, self._logged, self._receipts = parts, log.count, []
