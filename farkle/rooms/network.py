"""A room at a network table, and the connections that reach it."""

from abc import abstractmethod
from collections.abc import Awaitable
from typing import Protocol

from farkle.errors import FarkleError
from farkle.rooms.room import Room
from farkle.text import one_line

# Empty if the request was obeyed. It has to be awaited for an entry that takes time to check.
Refusal = Awaitable[str] | str


def refusal_of(error: FarkleError) -> str:
    """As its sender is told it. It may quote what they sent."""
    return one_line(str(error))


class Link(Protocol):
    """A connection, as the host's and the guest's logic see it. No call waits or calls back."""

    @property
    def backlog(self) -> int:
        """Bytes sent that the network has not taken yet."""

    def send(self, data: bytes) -> None: ...

    def finish(self) -> None:
        """Close, once what was sent has had a fair chance to arrive."""

    def abort(self) -> None: ...


class Visit(Protocol):
    """A phone's connection, once the door has admitted it."""

    @property
    def name(self) -> str | None:
        """None until it is welcomed."""

    @property
    def with_code(self) -> bool:
        """Only someone who came with a code may be shown one."""

    @property
    def turned_away(self) -> bool: ...

    def received(self, data: bytes) -> None: ...

    def ask(self, data: bytes) -> Refusal:
        """Like `received`, but a refusal is returned, and not sent down the link."""

    def closed(self) -> None: ...


class Entrance(Protocol):
    """Where phones come in to a table that this computer holds."""

    @property
    def seen_from_outside(self) -> tuple[str, int] | None:
        """The rules' title, and how many have a seat. None at a score sheet."""

    def set_link_secret(self, secret: str) -> None:
        """The secret in the page's address and its QR code."""

    def delay_for(self, address: str) -> float:
        """Seconds for which a new connection from there must wait."""

    def admit(self, link: Link, address: str, code: str = "") -> Visit: ...


class NetworkRoom(Room):
    """Adds what concerns this computer's part in the table, which no command can ask for."""

    @property
    @abstractmethod
    def entrance(self) -> Entrance | None:
        """None at a guest's. It is a new one each time that this computer becomes the host."""

    @abstractmethod
    async def take_over(self) -> None:
        """Become the host, now that the host is gone."""

    @abstractmethod
    def announce(self, text: str) -> None:
        """Tell the whole table what this computer is doing, if it is the host."""
