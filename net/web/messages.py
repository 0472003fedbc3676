"""What the page is sent, beyond the guests' own messages. page/scripts/types.js mirrors this."""

import msgspec

from farkle.words.line import Line
from net.protocol import Message


class Sign(Message, frozen=True):
    """The first message on a connection that has the right code."""

    title: str
    scoring: bool


class Welcome(Message, frozen=True):
    timeout: float


class Update(Message, frozen=True):
    parts: dict[str, msgspec.Raw]  # those that have changed since this connection's last


class Log(Message, frozen=True):
    lines: list[Line]
    fresh: bool  # they replace the lines on show


class Hint(Message, frozen=True):
    number: int
    text: str


class Envelope(msgspec.Struct):
    """As much of a message, in either direction, as is needed to route it."""

    type: str = ""
    timeout: float = 0
