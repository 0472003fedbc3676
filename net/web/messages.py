"""What the page is sent, beyond the guests' own messages. page/scripts/types.js mirrors this."""

import msgspec

from farkle.words.line import Line
from net.wire.protocol import Message, Word


class Sign(Message, frozen=True):
    """The first message on a connection that has the right code."""

    title: str
    scoring: bool
    longest_name: int
    longest_chat: int


class Welcome(Message, frozen=True):
    timeout: float


class Update(Message, frozen=True):
    parts: dict[str, msgspec.Raw]  # those that have changed since this connection's last


class Log(Message, frozen=True):
    """The page adds the lines that it lacks to those that it has."""

    run: str  # a resumed host numbers its lines afresh
    lines: list[tuple[int, Line]]


class Receipt(Message, frozen=True):
    """The one answer to a request. It follows the update that shows what the request did."""

    request: str
    refusal: str  # empty if it was obeyed


class Envelope(msgspec.Struct):
    """As much of a message, in either direction, as is needed to route it."""

    type: str = ""
    request: Word = ""  # the page's own id for it, which is the same each time that it is sent
    game: str = ""  # with `number`, the screen that it was sent from
    number: int = 0
    name: str = ""
    text: str = ""
    timeout: float = 0
