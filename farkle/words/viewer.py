"""Who is looking at a table, and what is known of the room that the table itself can't say."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Literal

from farkle.rooms.mode import Mode
from farkle.rooms.network import NetworkRoom
from farkle.rooms.room import Room
from farkle.rooms.status import Lobby, Member

# How moves are made: on a phone, with the full screen's arrow keys, or typed in plain mode.
Controls = Literal["touch", "keys", "typing"]


@dataclass(frozen=True, slots=True, kw_only=True)
class Viewer:
    mine: frozenset[int] = frozenset()  # the seats played from here: none for a spectator
    controls: Controls = "touch"
    hints: bool = True
    network: bool = False
    hosting: bool = False
    connected: bool = True
    auto: bool = False  # a bot plays these seats
    paused: bool = False
    to_throw: bool = False  # the room waits for the player to throw their own first dice
    members: Mapping[str, str] = field(default_factory=dict)  # a note by name: `host`, `away`
    tally: Mapping[str, int] = field(default_factory=dict)  # games won tonight, by name
    chances: tuple[float, ...] = ()  # of winning, by seat, while they are switched on
    exact: bool = True  # whether those chances are exact
    records: tuple[str, ...] = ()  # a sentence for each that the finished game broke
    mode: Mode | None = None
    lobby: Lobby | None = None
    name: str = ""  # this viewer's name in the lobby
    can_take_over: bool = False


def viewer_of(room: Room) -> Viewer:
    """All that the room knows. A screen puts in its own controls, and a phone its own seat."""
    status = room.status
    viewer = Viewer(
        mine=status.mine,
        hints=status.hints,
        paused=status.paused,
        to_throw=status.to_throw,
        tally={} if status.mode else status.tally.wins,
        mode=status.mode,
    )
    if not isinstance(room, NetworkRoom):
        return viewer
    lobby, notes = status.lobby, {}
    for member in lobby.members:
        as_dealt = member.plays_as if room.table else None
        notes[as_dealt or member.name] = presence(member)
    return replace(viewer, network=True, connected=status.connected, members=notes, lobby=lobby)


def presence(member: Member) -> str:
    if member.presence != "here":
        return "bot plays" if member.presence == "covered" else member.presence
    if member.host:
        return "host"
    return "here" if member.ping is None else f"{member.ping} ms"
