"""What a screen can see and do at a network table, as host or as guest."""

from abc import abstractmethod
from dataclasses import dataclass
from typing import Literal, Protocol

import msgspec

from farkle.rooms.room import Room
from farkle.rulebook.rules import Rules

# `away`: dropped, and the seat waits out the grace. `asleep`: a phone with its screen off.
# `covered`: a bot plays the seat until its owner is back.
Presence = Literal["here", "away", "asleep", "covered", "bot"]


class Member(msgspec.Struct, frozen=True, omit_defaults=True):
    """Someone with a seat."""

    name: str
    presence: str  # a Presence, once it has been checked
    ping: int | None = None  # milliseconds
    host: bool = False
    loadout: tuple[str, ...] = ()  # the names of their dice
    plays_as: str | None = None  # their name on this game's score sheet, if that differs
    joker: bool = False  # one of their dice has a joker


@dataclass(frozen=True, slots=True, kw_only=True)
class Lobby:
    """Who is in the room, what comes next, and how others get in. A guest's has no invite."""

    members: tuple[Member, ...] = ()  # in playing order
    watchers: tuple[str, ...] = ()
    waiting: tuple[str, ...] = ()  # those spectators who want a seat in the next game
    votes: tuple[str, ...] = ()  # for a rematch
    asking: tuple[str, ...] = ()  # to be let in; the host alone sees them
    heirs: tuple[str, ...] = ()  # those to whom the host could hand the table
    host: str = ""  # who may have no seat
    rules: Rules = Rules()  # noqa: RUF009  (frozen) of the next game
    locked: bool = False
    paused: bool = False
    seats: int | None = None
    address: str | None = None  # IP:PORT
    lobby_id: str | None = None
    room_code: str | None = None
    invite: str | None = None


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
    """A phone's connection, once the host has admitted it."""

    @property
    def name(self) -> str | None:
        """None until it is welcomed."""

    @property
    def watching(self) -> bool: ...
    def received(self, data: bytes) -> None: ...
    def closed(self) -> None: ...


class HostControls(Protocol):
    """A person is named by their name, its start, or the number of their seat."""

    def start(self, first: str | None = None) -> None: ...
    def add_bot(self, bot: str) -> None: ...
    def skip(self, name: str) -> None: ...
    def kick(self, name: str) -> None: ...
    def let_in(self, name: str) -> None: ...
    def hand_over(self, name: str) -> None: ...
    def lock(self) -> None: ...
    def set_rules(self, rules: Rules) -> None: ...
    def set_hints(self, on: bool) -> None: ...
    def announce(self, text: str) -> None: ...
    def admit(self, link: Link, address: str) -> Visit: ...
    def seat_of(self, name: str) -> int | None: ...


class NetworkRoom(Room):
    @property
    def hosting(self) -> bool:
        return self.host is not None

    @property
    @abstractmethod
    def name(self) -> str:
        """The name that this keyboard's player goes by here."""

    @property
    @abstractmethod
    def lobby(self) -> Lobby: ...

    @property
    @abstractmethod
    def connected(self) -> bool:
        """False while a guest is trying to get in."""

    @property
    @abstractmethod
    def seconds_left(self) -> float | None:
        """Until a bot makes the move that is due, if the clock is running."""

    @property
    @abstractmethod
    def inviting(self) -> bool:
        """Has the host asked to be reached from the internet?"""

    @property
    @abstractmethod
    def can_take_over(self) -> bool: ...

    @abstractmethod
    async def take_over(self) -> None:
        """Become the host, now that the host is gone."""

    @abstractmethod
    def say(self, text: str) -> None: ...

    @abstractmethod
    def sit(self) -> None:
        """Take a seat in the next game."""

    @abstractmethod
    def watch(self) -> None:
        """Give up the seat in the next game."""
