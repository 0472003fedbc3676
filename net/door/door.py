"""The one way in to a game or a score sheet. It hands each message on, and returns any refusal."""

from dataclasses import dataclass
from typing import Protocol

from farkle.errors import FarkleError
from farkle.rooms.commands import Command
from farkle.rooms.message import Message
from farkle.rooms.network import Link, Refusal
from farkle.text import one_line
from net.door.connections import Connections, Peer
from net.wire.limits import NOTICE_LENGTH
from net.wire.protocol import Hello, Move, Note, Rejected


@dataclass(frozen=True, slots=True)
class Outcome:
    """What came of one message."""

    refusal: Refusal = ""
    free: bool = False  # it does not count against the rate limit


class OpenTable(Protocol):
    """What a door leads to. `move` and `command` refuse by raising FarkleError."""

    closed: bool

    def notice_phone(self) -> None:
        """A phone is about to be read, or has gone."""

    def greet(self, peer: Peer, hello: Hello) -> None:
        """Welcome this peer, or refuse it."""

    def name_of(self, peer: Peer) -> str | None:
        """None until it is welcomed."""

    def move(self, peer: Peer, move: Move) -> Outcome: ...

    def command(self, peer: Peer, command: Command) -> None: ...

    def other(self, peer: Peer, message: Message) -> None:
        """Any message that is not a hello, a move or a command."""


class Door:
    """Terminals and phones alike are read here, under the limits that `connections` keeps."""

    def __init__(self, connections: Connections, table: OpenTable) -> None:
        self.connections, self.table = connections, table

    def admit(self, link: Link, address: str) -> "PhoneVisit":
        """For a phone, whose address and room code the page's server has checked."""
        peer = self.connections.admit(link, address, nearby=True)
        peer.phone = True
        if self.table.closed:
            self.connections.drop(peer)
        return PhoneVisit(self, peer)

    def received(self, peer: Peer, data: bytes) -> None:
        self.connections.read(peer, data, self.answer)

    def answer(self, peer: Peer, message: Message) -> bool:
        """Hand a message on, and send any refusal. True if it was free of the rate limit."""
        outcome = self._hand_on(peer, message)
        if isinstance(why := outcome.refusal, str) and why:
            reply = (
                Rejected(message.number, why)
                if isinstance(message, Move)
                else Note(why, warning=True)
            )
            self.connections.send(peer, reply)
        return outcome.free

    def ask(self, peer: Peer, data: bytes) -> Refusal:
        """Read one request, and return its refusal in place of sending it."""
        outcome = Outcome()

        def hand_on(peer: Peer, message: Message) -> bool:
            nonlocal outcome
            outcome = self._hand_on(peer, message)
            return outcome.free

        self.connections.read(peer, data, hand_on)
        return outcome.refusal

    def _hand_on(self, peer: Peer, message: Message) -> Outcome:
        match message:
            case Hello():
                self.table.greet(peer, message)
            case Move():
                try:
                    return self.table.move(peer, message)
                except FarkleError as refusal:
                    return Outcome(str(refusal))
            case Command():
                try:
                    self.table.command(peer, message)
                except FarkleError as refusal:
                    return Outcome(one_line(str(refusal))[:NOTICE_LENGTH])
            case _:
                self.table.other(peer, message)
        return Outcome()


@dataclass(frozen=True, slots=True)
class PhoneVisit:
    """One phone's connection, as the page's server holds it."""

    door: Door
    peer: Peer

    @property
    def name(self) -> str | None:
        return self.door.table.name_of(self.peer)

    def received(self, data: bytes) -> None:
        self.door.table.notice_phone()
        self.door.received(self.peer, data)

    def ask(self, data: bytes) -> Refusal:
        self.door.table.notice_phone()
        return self.door.ask(self.peer, data)

    def closed(self) -> None:
        self.door.connections.drop(self.peer)
        self.door.table.notice_phone()
