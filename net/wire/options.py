"""What the host of a network table chooses when opening it."""

from dataclasses import dataclass, replace

from farkle.errors import BadInput
from farkle.game.state import MOST_SEATS
from farkle.storage.config import (
    GRACE,
    HEARTBEAT,
    LONGEST_PACE,
    LONGEST_WAIT,
    PACE,
    PORT,
    TIMEOUT,
    TURN_TIME,
)

_RANGES = {
    "port": (0, 65535),
    "seats": (1, MOST_SEATS),
    "heartbeat": (0.01, LONGEST_WAIT),
    "timeout": (0.1, LONGEST_WAIT),
    "grace": (0, LONGEST_WAIT),
    "turn_time": (0, LONGEST_WAIT),
    "pace": (0, LONGEST_PACE),
}


@dataclass(frozen=True, slots=True, kw_only=True)
class HostOptions:
    address: str | None = None
    port: int = PORT
    seats: int | None = None  # start by itself once this many are filled
    heartbeat: float = HEARTBEAT
    timeout: float = TIMEOUT
    grace: float | None = GRACE  # None: an absent player is waited for, however long
    turn_time: float = TURN_TIME
    pace: float = PACE
    hints: bool = False
    upnp: bool = False
    public_address: str | None = None
    guest_dice: bool = False  # guests may bring their own
    open: bool = False  # anyone on the network comes in, without a code

    @property
    def shared(self) -> "HostOptions":
        """Without those that concern only this computer and its router."""
        return replace(self, address=None, port=PORT, upnp=False, public_address=None)


def in_range(options: HostOptions) -> HostOptions:
    for name, (least, most) in _RANGES.items():
        if (value := getattr(options, name)) is not None and not least <= value <= most:
            flag = name.replace("_", "-")
            raise BadInput(f"--{flag} must be from {least:g} to {most:,}, not {value:g}.")
    return options
