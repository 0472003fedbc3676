"""One browser's visit. To the table it is a guest, but it is sent views in place of moves."""

from collections.abc import Callable
from contextlib import suppress

import msgspec

from farkle.rooms.network import Link, Visit
from farkle.storage.record import UNREADABLE
from farkle.words.line import Line
from net.protocol import Message, encode
from net.web.messages import Envelope, Log, Update, Welcome
from net.web.scene import Parts, Scene

Admit = Callable[[Link, str], Visit]  # given the visitor's address

# The rest are for a guest that keeps its own copy of the game, and have no business on plain HTTP.
_PASSED_ON = {"refused", "rejected", "note", "ping", "bye"}
_envelope = msgspec.json.Decoder(Envelope)


class Phone:
    """The `Link` that the table writes to."""

    def __init__(
        self, link: Link, address: str, admit: Admit, welcomed: Callable[[], None]
    ) -> None:
        self._link, self._welcomed = link, welcomed
        self._shown: Parts = {}
        self.has_log = False
        self.finish, self.abort = link.finish, link.abort
        self.visit = admit(self, address)

    @property
    def backlog(self) -> int:
        return self._link.backlog

    def send(self, data: bytes) -> None:
        envelope = _envelope.decode(data)
        if envelope.type in _PASSED_ON:
            self._link.send(data)
        elif envelope.type == "welcome":
            self.tell(Welcome(envelope.timeout))
            self._welcomed()

    def tell(self, message: Message) -> None:
        self._link.send(encode(message))

    def show(self, scene: Scene, log: list[Line], news: list[Line]) -> None:
        """Send what has changed. `news` is the end of the log that is new since the last call."""
        if (name := self.visit.name) is None:
            return
        parts = scene.parts_for(name)
        if changed := {key: part for key, part in parts.items() if self._shown.get(key) != part}:
            self.tell(Update(changed))
        if news or not self.has_log:
            self.tell(Log(news if self.has_log else log, fresh=not self.has_log))
        self._shown, self.has_log = parts, True


def asks_for_hint(data: bytes) -> bool:
    with suppress(*UNREADABLE):
        return _envelope.decode(data).type == "hint"
    return False
