"""One browser's visit. To the table it is a guest, but it is sent views in place of moves."""

from collections.abc import Callable

from farkle.rooms.message import Message
from farkle.rooms.network import Entrance
from net.web.link import SocketLink
from net.web.log import RoomLog
from net.web.messages import PageWelcome, Receipt, read_envelope
from net.web.scene import PageScene, Shown
from net.wire.encoding import encode

# The host's other messages are for a guest that keeps its own copy of the game. Some hold
# secrets, so they must not travel over plain HTTP.
_PASSED_ON = {"refused", "ping", "bye", "moved", "rejected", "note"}


class Phone:
    """The `Link` that the table writes to. It turns what the table sends into the page's terms."""

    def __init__(
        self, link: SocketLink, address: str, code: str, door: Entrance, changed: Callable[[], None]
    ) -> None:
        self._link, self._changed = link, changed
        self._shown: Shown = {}, {}
        self._logged = 0
        self._wants_seat = False
        self._receipts: list[bytes] = []
        self.finish, self.abort = link.finish, link.abort
        self.visit = door.admit(self, address, code)

    @property
    def backlog(self) -> int:
        return self._link.backlog

    def send(self, data: bytes) -> None:
        envelope = read_envelope(data)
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
        self._receipts.append(encode(receipt))

    def show(self, scene: PageScene, log: RoomLog) -> None:
        """Send what has changed. Receipts go last, so the page already shows what they confirm."""
        if (name := self.visit.name) is None:
            return
        parts = scene.parts_for(name, self._wants_seat, self.visit.with_code)
        update, self._shown = scene.update(self._shown, parts), parts
        lines = b"" if self._logged == log.count else log.after(self._logged)
        receipts, self._logged, self._receipts = self._receipts, log.count, []
        self._link.send_now(update, lines, *receipts)
