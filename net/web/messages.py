"""What the page is sent, beyond the guests' own messages. types.js mirrors this."""

import msgspec

from farkle.rooms.message import Message, Word
from farkle.words.line import Line


class JoinForm(Message, tag="sign", frozen=True):
    """What the page needs to draw its form. It is all that a stranger is shown."""

    title: str
    players: int
    scoring: bool  # true for a score sheet


class PageWelcome(Message, tag="welcome", frozen=True):
    """The phone is in. It dials again if the host is silent for `timeout` seconds."""

    timeout: float


class Update(Message, frozen=True):
    parts: dict[str, msgspec.Raw]  # the parts of the scene that differ from the last update's


class Log(Message, frozen=True):
    """Numbered lines of news and chat. The page skips those that it already has."""

    run: str  # changes when the host starts again, and so numbers its lines from 1
    lines: list[tuple[int, Line]]


class Receipt(Message, frozen=True):
    """The one answer to a request. It follows the update that shows what the request did."""

    request: str
    refusal: str  # empty if it was obeyed


class Save(Message, frozen=True):
    """A finished game, for the browser to keep as a file of this name."""

    name: str
    text: str


class Envelope(msgspec.Struct):
    """As much of a message, in either direction, as is needed to route it."""

    type: str = ""
    request: Word = ""  # the page's id for a request, which stays the same when it is resent
    game: str = ""  # the game, and with `number` the move, that the page was showing
    number: int = 0
    move: str = ""
    name: str = ""
    text: str = ""
    timeout: float = 0


read_envelope = msgspec.json.Decoder(Envelope).decode
