"""Writes and reads messages in their form on the wire: one JSON object a line."""

import re
from collections.abc import Iterator, Mapping
from itertools import accumulate
from typing import Any

import msgspec

from farkle.errors import BadInput, IllegalAction
from farkle.rooms.message import Count, Message
from farkle.storage.json_files import UNREADABLE
from net.wire import limits
from net.wire.protocol import (
    GUEST_MESSAGES,
    HOST_MESSAGES,
    VERSION,
    Breach,
    Malformed,
    OtherVersion,
)


class _Envelope(msgspec.Struct):
    type: str
    version: Any = None


Kinds = Mapping[object, msgspec.json.Decoder[Message]]


def _kinds(*kinds: type[Message]) -> Kinds:
    return {kind.__struct_config__.tag: msgspec.json.Decoder(kind) for kind in kinds}


TO_HOST, TO_GUEST = _kinds(*GUEST_MESSAGES), _kinds(*HOST_MESSAGES)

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
        if envelope.type in ("prove", "hello", "look", "welcome"):
            check_version(envelope.version)
        return decoder.decode(line)
    except (*UNREADABLE, BadInput):
        raise Malformed from None


def check_version(said: object) -> None:
    """Raises OtherVersion. Ask before a shape is checked, since theirs may be another."""
    if (version := msgspec.convert(said, Count)) != VERSION:
        raise OtherVersion(version)


def _too_deep(line: bytes) -> bool:
    if line.count(b"{") + line.count(b"[") <= limits.NESTING:
        return False
    steps = (1 if bracket in b"[{" else -1 for bracket in _ALL_BUT_BRACKETS.sub(b"", line))
    return any(depth > limits.NESTING for depth in accumulate(steps))


class Reader:
    """Turns the bytes from one connection into messages. Raises Breach, and is then spent."""

    def __init__(self, kinds: Kinds, longest: int) -> None:
        self._kinds, self.longest = kinds, longest
        self._partial = b""

    def feed(self, data: bytes) -> Iterator[Message | None]:
        *lines, self._partial = (self._partial + data).split(b"\n")
        for line in lines:
            yield decode(self._measured(line), self._kinds)
        self._measured(self._partial)

    def _measured(self, line: bytes) -> bytes:
        if len(line) > self.longest:
            raise Breach(f"a message of more than {self.longest:,} bytes")
        return line


def check_fits(line: bytes) -> None:
    """A host drops whoever sends what it can't read, so ask this first. Raises IllegalAction."""
    try:
        list(Reader(TO_HOST, limits.GUEST_MESSAGE).feed(line))
    except Breach:
        raise IllegalAction("That is too long, or too large a number, to send.") from None
