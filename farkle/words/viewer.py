"""Who is looking at a table, and what is known of the room that the table itself can't say."""

from collections.abc import Mapping
from dataclasses import field
from typing import Literal

from farkle.frozen import Frozen
from farkle.rooms.network import NetworkRoom
from farkle.rooms.room import Room
from farkle.rooms.status import Lobby, Member, RoomStatus

# How moves are made: on a phone, with the full screen's arrow keys, or typed in plain mode.
Controls = Literal["touch", "keys", "typing"]
_SLOW_PING = 500  # milliseconds there and back, from which a player feels the delay

# The notes beside a name that say how good its link is, and that its player is missing.
_HERE, _SLOW, _COVERED, LEFT = "here", "slow link", "bot plays", "left"
CONNECTED = (_HERE, _SLOW)
ABSENT = ("away", "asleep", _COVERED, LEFT)


class Viewer(Frozen, kw_only=True):
    status: RoomStatus  # as this viewer sees the room
    controls: Controls = "touch"
    network: bool = False
    bare_dice: bool = False  # a real throw needs no word before it
    auto: bool = False  # a bot plays this viewer's seats
    members: Mapping[str, str] = field(default_factory=dict)  # a note by name: `host`, `away`
    chances: tuple[float, ...] = ()  # of winning, by seat, while they are switched on
    records: tuple[str, ...] = ()  # a sentence for each that the finished game broke

    @property
    def tally(self) -> Mapping[str, int]:
        """Games won tonight, by name."""
        return {} if self.status.mode else self.status.tally.wins

    @property
    def in_charge(self) -> bool:
        """Of a network table, as its host or as a co-host."""
        return self.network and self.status.in_charge

    @property
    def runs_table(self) -> bool:
        """In charge, and able to give a command now."""
        return self.in_charge and self.status.connected

    @property
    def may_pause(self) -> bool:
        return self.runs_table or not self.network

    @property
    def may_ask_again(self) -> bool:
        """Someone who only watches a local game, or its replay, has no rematch to ask for."""
        return bool(self.status.mine) or self.network

    @property
    def lobby(self) -> Lobby | None:
        return self.status.lobby if self.network else None


def viewer_of(room: Room) -> Viewer:
    """This computer's player. A screen puts in its own controls, and a phone its own seat."""
    status = room.status
    notes = {member.name: presence(member, status.lobby) for member in status.lobby.members}
    return Viewer(status=status, network=isinstance(room, NetworkRoom), members=notes)


def presence(member: Member, lobby: Lobby) -> str:
    if member.presence != "here":
        return _COVERED if member.presence == "covered" else member.presence
    if member.host:
        return "host"
    if member.name in lobby.in_charge:
        return "in charge"
    return _SLOW if (member.ping or 0) >= _SLOW_PING else _HERE
