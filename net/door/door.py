"""The one way in to a game or a score sheet. It hands each message on, and sends any refusal."""

from collections.abc import Awaitable
from dataclasses import dataclass
from typing import Protocol

from farkle.errors import FarkleError
from farkle.rooms.commands import Command
from farkle.rooms.network import Link
from farkle.text import one_line
from net.door.connections import Connections, Peer
from net.wire.limits import NOTICE_LENGTH
from net.wire.protocol import Hello, Message, Move, Note, Rejected

Later = Awaitable[str]  # for a move that takes time to check: its refusal, or an empty string


class OpenTable(Protocol):
    """What a door leads to. `move` and `command` refuse by raising FarkleError."""

    closed: bool

    def attend(self) -> None:
        """A phone is about to be read, or has gone."""

    def greet(self, peer: Peer, hello: Hello) -> None:
        """Welcome this peer, or refuse it."""

    def name_of(self, peer: Peer) -> str | None:
        """None until it is welcomed."""

    def move(self, peer: Peer, move: Move) -> bool | Later:
        """True if the move was made, and is not to count against the rate limit."""

    def command(self, peer: Peer, command: Command) -> None: ...

    def other(self, peer: Peer, message: Message) -> None:
        """Any message that is not a hello, a move or a command."""


class Door:
    """Terminals and phones alike are read here, under the limits that `connections` keeps."""

    def __init__(self, connections: Connections, table: OpenTable) -> None:
        self.connections, self.table = connections, table
        self._later: Later | None = None

    def admit(self, link: Link, address: str) -> "PhoneVisit":
        """For a phone, whose address and room code the page's server has checked."""
        peer = self.connections.admit(link, address, nearby=True)
        peer.phone = True
        if self.table.closed:
            self.connections.drop(peer)
        return PhoneVisit(self, peer)

    def received(self, peer: Peer, data: bytes) -> Later | None:
        self._later = None
        self.connections.read(peer, data, self._handle)
        return self._later

    def move(self, peer: Peer, move: Move) -> bool:
        """Put a move to the table, and answer a refusal. True if it was free of the rate limit."""
        try:
            outcome = self.table.move(peer, move)
        except FarkleError as refusal:
            self.connections.send(peer, Rejected(move.number, str(refusal)))
            return False
        if not isinstance(outcome, bool):
            self._later = outcome
        return outcome is True

    def _handle(self, peer: Peer, message: Message) -> bool:
        match message:
            case Hello():
                self.table.greet(peer, message)
            case Move():
                return self.move(peer, message)
            case Command():
                try:
                    self.table.command(peer, message)
                except FarkleError as refusal:
                    why = one_line(str(refusal))[:NOTICE_LENGTH]
                    self.connections.send(peer, Note(why, warning=True))
            case _:
                self.table.other(peer, message)
        return False


@dataclass(frozen=True, slots=True)
class PhoneVisit:
    """One phone's connection, as the page's server holds it."""

    door: Door
    peer: Peer

    @property
    def name(self) -> str | None:
        return self.door.table.name_of(self.peer)

    def received(self, data: bytes) -> Later | None:
        self.door.table.attend()
        return self.door.received(self.peer, data)

    def closed(self) -> None:
        self.door.connections.drop(self.peer)
        self.door.table.attend()
