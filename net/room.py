"""What a screen can see and do at a network table, as host or as guest."""

from abc import abstractmethod
from dataclasses import dataclass
from typing import Literal

from farkle.rooms.room import Room
from farkle.storage.config import PACE

PORT = 9313

# `away`: dropped, and the seat is waiting. `covered`: a bot is playing it until its owner is back.
Presence = Literal["here", "away", "covered", "bot"]


@dataclass(frozen=True, slots=True, kw_only=True)
class HostOptions:
    address: str | None = None
    port: int = PORT
    seats: int | None = None  # start by itself once this many are filled
    heartbeat: float = 10
    timeout: float = 30
    grace: float = 20
    turn_time: float = 120
    pace: float = PACE
    hints: bool = False
    upnp: bool = False
    public_address: str | None = None


@dataclass(frozen=True, slots=True)
class Member:
    name: str
    presence: Presence
    ping: int | None = None  # milliseconds
    host: bool = False


@dataclass(frozen=True, slots=True, kw_only=True)
class Lobby:
    """Who is in the room and how others get in. A guest's has no invite."""

    members: tuple[Member, ...] = ()  # those with seats, in playing order
    watchers: tuple[str, ...] = ()
    seats: int | None = None
    address: str | None = None  # IP:PORT
    lobby_id: str | None = None
    room_code: str | None = None
    invite: str | None = None


class NetworkRoom(Room):
    """The host's commands raise IllegalAction at a guest, and for any other refusal."""

    @property
    @abstractmethod
    def hosting(self) -> bool: ...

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
        """False while a guest is trying to get back in."""

    @property
    @abstractmethod
    def seconds_left(self) -> float | None:
        """Until a bot makes the move that is due, if the clock is running."""

    @property
    @abstractmethod
    def inviting(self) -> bool:
        """Has the host asked to be reached from the internet?"""

    @abstractmethod
    def announce(self, text: str) -> None:
        """Give everyone at the table a notice. Only the host's are passed on."""

    @abstractmethod
    def say(self, text: str) -> None: ...

    @abstractmethod
    def start(self) -> None: ...

    @abstractmethod
    def add_bot(self, bot: str) -> None: ...

    @abstractmethod
    def skip(self, name: str) -> None:
        """A bot finishes this player's turn."""

    @abstractmethod
    def kick(self, name: str) -> None: ...
