"""Who is looking at a table, and what is known of the room that the table itself can't say."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

# A phone; the full screen, with its arrow keys; plain mode.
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
    exact: bool = True  # are those chances?
    records: tuple[str, ...] = ()  # a sentence for each that the finished game broke
