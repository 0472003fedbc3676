"""What the host of a network table chooses when opening it."""

from dataclasses import dataclass, replace

from farkle.storage.config import (
    GRACE,
    HEARTBEAT,
    PACE,
    PORT,
    PORTS,
    ROUTE_OPTIONS,
    SEATS,
    SECONDS,
    TIMEOUT,
    TURN_TIME,
)
from farkle.text import check_range

SERVER_HEARTBEAT = 20  # seconds
_RANGES = {"port": PORTS, "seats": SEATS, **SECONDS}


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
        usual = HostOptions()
        return replace(self, **{name: getattr(usual, name) for name in ("address", *ROUTE_OPTIONS)})

    @property
    def ping_every(self) -> float:
        """Three pings to a timeout, whatever was asked for: one late ping must not drop a guest."""
        return min(self.heartbeat, self.timeout / 3)

    @property
    def beat(self) -> float:
        """Seconds between looks for silence. A server's slower pings need half as many."""
        return min(self.ping_every / 2, 2 if self.ping_every < SERVER_HEARTBEAT else 4)


def in_range(options: HostOptions) -> HostOptions:
    for name, (least, most) in _RANGES.items():
        if (value := getattr(options, name)) is not None:
            check_range(f"--{name.replace('_', '-')}", value, least, most)
    return options
