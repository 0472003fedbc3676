"""The messages, and their form on the wire: one JSON object a line. See docs/protocol.md.

Every release must go on reading what this one writes. Add fields with defaults, and new kinds of
message, freely: readers skip what they don't know. Anything else needs a new VERSION.
"""

import re
import zlib
from collections.abc import Iterator, Mapping
from itertools import accumulate
from typing import Annotated, Any, Protocol

import msgspec
from msgspec import Meta

from farkle.errors import BadInput, IllegalAction
from farkle.game.state import MOST_SEATS
from farkle.rulebook.rules import Rules
from farkle.storage.record import UNREADABLE
from farkle.text import one_line
from net import limits

VERSION = 1

Count = Annotated[int, Meta(ge=0, le=1 << 53)]
Seconds = Annotated[float, Meta(ge=0, le=1e9)]
Word = Annotated[str, Meta(max_length=64)]
Token = Annotated[str, Meta(pattern=r"\A[0-9a-f]{32}\Z")]
ChatText = Annotated[str, Meta(max_length=limits.CHAT_LENGTH)]
NoticeText = Annotated[str, Meta(max_length=limits.NOTICE_LENGTH)]


class Breach(Exception):
    """The other end broke the protocol. The text says how."""


class OtherVersion(Breach):
    def __init__(self, version: int) -> None:
        super().__init__(f"protocol version {version}")
        self.version = version


class Link(Protocol):
    """A connection, as the host's and the guest's logic see it. No call waits or calls back."""

    @property
    def backlog(self) -> int:
        """Bytes sent that the network has not taken yet."""

    def send(self, data: bytes) -> None: ...

    def finish(self) -> None:
        """Close, once what was sent has had a fair chance to arrive."""

    def abort(self) -> None: ...


class Message(msgspec.Struct, tag_field="type", tag=str.lower, frozen=True, omit_defaults=True):
    pass


# From a guest.


class Hello(Message, frozen=True):
    version: Count
    name: str
    token: Token
    nonce: Count | None = None
    secret: Word | None = None
    watch: bool = False
    polite: bool = False  # don't displace a live connection that has this token
    game: Word | None = None  # the game that the guest has a copy of,
    have: Count = 0  # its number of moves,
    check: Count = 0  # and their checksum


class Look(Message, frozen=True):
    version: Count
    nonce: Count


class Move(Message, frozen=True):
    game: Word
    number: Count
    move: Word


class Say(Message, frozen=True):
    text: ChatText


class Pong(Message, frozen=True):
    id: Count


class Leave(Message, frozen=True):
    pass


# From the host.


class Sitter(msgspec.Struct, frozen=True, omit_defaults=True):
    name: Word
    presence: Word
    ping: Count | None = None
    host: bool = False


class RollCall(Message, tag="lobby", frozen=True):
    members: Annotated[tuple[Sitter, ...], Meta(max_length=MOST_SEATS)]
    watchers: Annotated[tuple[Word, ...], Meta(max_length=limits.WATCHERS)] = ()
    seats: Count | None = None
    lobby_id: Word | None = None
    room_code: Word | None = None
    clock: Seconds | None = None


class Welcome(Message, frozen=True):
    version: Count
    name: Word
    rules: Rules
    heartbeat: Seconds
    timeout: Seconds
    pace: Seconds
    hints: bool
    lobby: RollCall


class Refused(Message, frozen=True):
    reason: Word
    version: Count | None = None
    text: NoticeText = ""


class Summary(Message, frozen=True):
    host: Word
    rules: Word
    players: Count
    started: bool


class Game(Message, frozen=True):
    header: str
    first: Count  # the number of the move that comes next: 0, unless the guest's copy is good
    count: Annotated[int, Meta(ge=0, le=limits.GAME_LENGTH)]  # the moves made so far


class Moves(Message, frozen=True):
    first: Count
    moves: tuple[Word, ...]
    clock: Seconds | None = None


class Rejected(Message, frozen=True):
    number: Count
    text: NoticeText


class Said(Message, frozen=True):
    name: Word
    text: ChatText


class Note(Message, frozen=True):
    text: NoticeText
    warning: bool = False


class Ping(Message, frozen=True):
    id: Count


class Bye(Message, frozen=True):
    pass


class _Envelope(msgspec.Struct):
    type: str
    version: Any = None


Kinds = Mapping[object, msgspec.json.Decoder[Message]]


def _kinds(*kinds: type[Message]) -> Kinds:
    return {kind.__struct_config__.tag: msgspec.json.Decoder(kind) for kind in kinds}


TO_HOST = _kinds(Hello, Look, Move, Say, Pong, Leave)
TO_GUEST = _kinds(Welcome, Refused, Summary, RollCall, Game, Moves, Rejected, Said, Note, Ping, Bye)

_OPENERS = ("hello", "look", "welcome")
_envelope = msgspec.json.Decoder(_Envelope)
_ALL_BUT_BRACKETS = re.compile(rb'"(?:[^"\\]|\\.)*+"?|[^"\[\]{}]++')


def encode(message: Message) -> bytes:
    return msgspec.json.encode(message) + b"\n"


def decode(line: bytes, kinds: Kinds) -> Message | None:
    """The message on a line, or None if it is of a kind from some later release."""
    if _too_deep(line):
        raise Breach(f"a message nested more than {limits.NESTING} deep")
    try:
        envelope = _envelope.decode(line)
        if (decoder := kinds.get(envelope.type)) is None:
            return None
        # Before the shape is checked, since another version may have another shape.
        if envelope.type in _OPENERS:
            version = msgspec.convert(envelope.version, Count)
            if version != VERSION:
                raise OtherVersion(version)
        return decoder.decode(line)
    except (*UNREADABLE, BadInput):
        raise Breach("a malformed message") from None


def _too_deep(line: bytes) -> bool:
    if line.count(b"{") + line.count(b"[") <= limits.NESTING:
        return False
    steps = (1 if bracket in b"[{" else -1 for bracket in _ALL_BUT_BRACKETS.sub(b"", line))
    return any(depth > limits.NESTING for depth in accumulate(steps))


class Reader:
    """Turns the bytes from one connection into messages. Raises Breach, and is then spent."""

    def __init__(self, kinds: Kinds, longest: int) -> None:
        self._kinds, self._longest = kinds, longest
        self._partial = b""

    def feed(self, data: bytes) -> Iterator[Message | None]:
        *lines, self._partial = (self._partial + data).split(b"\n")
        for line in lines:
            yield decode(self._measured(line), self._kinds)
        self._measured(self._partial)

    def _measured(self, line: bytes) -> bytes:
        if len(line) > self._longest:
            raise Breach(f"a message of more than {self._longest:,} bytes")
        return line


def checksum(move: str, so_far: int) -> int:
    """The running CRC-32 by which a guest shows that its copy of a game is the host's."""
    return zlib.crc32(move.encode() + b"\n", so_far)


def chat_line(typed: str) -> str:
    """What this keyboard's player typed, fit to send."""
    text = one_line(typed)
    if not text:
        raise IllegalAction("Say what? Type it after the word, like: say good luck")
    if len(text) > limits.CHAT_LENGTH:
        raise IllegalAction(
            f"That is {len(text):,} characters, and a line of chat holds {limits.CHAT_LENGTH}."
        )
    return text
