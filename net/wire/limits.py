"""Every limit that one end holds the other to, and the tools that measure time for them."""

import sys
import time
from collections.abc import Callable
from dataclasses import dataclass

Clock = Callable[[], float]  # seconds, from any start

GUEST_MESSAGE = 4 << 10  # bytes
HOST_MESSAGE = 64 << 10
COPY_MESSAGE = 192 << 10  # from a guest who was asked for its copy of the game
COPY_MOVES = 5000  # in each part of that copy
HEIR_TIME = 5.0  # seconds for which a host tries to reach the guest who is to have its table
NESTING = 8
NOTICE_LENGTH = 400  # characters
GAME_LENGTH = 400_000  # moves; more than a save can hold
RENAMES = 100  # in a game; or a leader could use up its moves, and so have it ended

CONNECTIONS = 160  # with a batch of new arrivals, still within the 256 files that macOS allows
CONNECTIONS_PER_ADDRESS = 64
STRANGERS = 96  # connections that have not been welcomed yet
WATCHERS = 100
CONTACTS = 24  # computers that could take a table over
GREETING_TIME = 10.0  # seconds
OPENING_TIME = 3.5  # seconds to find or reach a table, so that a failure is explained within 5 s
ARRIVAL_GAP = 0.005  # seconds between new connections' TLS handshakes, so that moves pass between
REQUESTS, REQUESTS_PER_ADDRESS = 20, 4  # people who wait to be let in
PASSES = 2 * WATCHERS  # people who may come back after losing their connection

# There are over 170,000 room codes. A table checks WRONG_CODES guesses in its whole life, counting
# those that guests report. A guest who never gets in gives false hosts TRIES more. With seven such
# guests that is 130 guesses, which get in less than once in 1,000.
WRONG_CODES = 60
TRIES = 10
BACKLOG = 256 << 10  # bytes waiting for a peer that does not read
_ADDRESSES_REMEMBERED = 1024


@dataclass(frozen=True, slots=True)
class Rate:
    per_second: float
    burst: float

    @property
    def gap(self) -> float:
        """Seconds until one more is allowed, once the burst is spent."""
        return 1 / self.per_second


FROM_GUEST = Rate(20, 200)  # accepted moves and answers to pings are not counted
FROM_HOST = Rate(200, 5000)  # new moves are not counted
OWN_CHAT = Rate(4, 40)  # what a guest holds itself to, well inside FROM_GUEST
TABLE_TALK = Rate(50, 10)  # chat and notices, as the host passes them on
SPECTATOR_NEWS = Rate(0.5, 40)
REQUEST_NEWS = Rate(1 / 15, 5)  # lines that tell the host who is asking

# Rates for one address. Past either of the last two, its new connections wait DELAY seconds.
WRONG_SECRETS = Rate(0.1, 5)
NEW_CONNECTIONS, BUSY_DELAY = Rate(20, 64), 0.05
FLOODS, FLOOD_DELAY = Rate(0.5, 3), 0.5


class Allowance:
    """A token bucket."""

    def __init__(self, rate: Rate, now: float) -> None:
        self._rate, self._left, self._counted = rate, rate.burst, now

    def left(self, now: float) -> float:
        gained = (now - self._counted) * self._rate.per_second
        self._left, self._counted = min(self._left + gained, self._rate.burst), now
        return self._left

    def spend(self, now: float, cost: float = 1) -> bool:
        if self.left(now) < cost:
            return False
        self._left -= cost
        return True

    def overdraw(self, now: float, cost: float) -> None:
        """For a cost that is known only afterwards."""
        self._left = self.left(now) - cost

    def owed(self, now: float) -> float:
        """Seconds until it is no longer overdrawn."""
        return 0.0 if self._left >= 0 else max(0.0, -self.left(now) * self._rate.gap)


class Allowances:
    """A bucket for each of the addresses that were heard from most lately."""

    def __init__(self, rate: Rate) -> None:
        self._rate = rate
        self._kept: dict[str, Allowance] = {}

    def has_left(self, address: str, now: float) -> bool:
        return self._of(address, now).left(now) >= 1

    def spend(self, address: str, now: float) -> bool:
        return self._of(address, now).spend(now)

    def may_try(self, address: str, now: float, *, right: bool) -> bool:
        """At a secret. Only a wrong try is spent. With none left, a right one is refused too, or
        the refusal would tell them apart."""
        return self.has_left(address, now) if right else self.spend(address, now)

    def _of(self, address: str, now: float) -> Allowance:
        known = self._kept.pop(address, None)
        self._kept[address] = known or Allowance(self._rate, now)
        if len(self._kept) > _ADDRESSES_REMEMBERED:
            del self._kept[next(iter(self._kept))]
        return self._kept[address]


_SINCE_BOOT = getattr(time, "CLOCK_BOOTTIME", getattr(time, "CLOCK_MONOTONIC", 0))


def since_boot() -> float:
    """Counts the time for which the computer sleeps, as `monotonic` does on Windows alone."""
    if sys.platform == "win32":
        return time.monotonic()
    return time.clock_gettime(_SINCE_BOOT)


class Awake:
    """A clock that stands still while this process is suspended, so that on waking it does not
    blame others for its own silence. It must be read at least once every `beat` seconds."""

    def __init__(self, clock: Clock, beat: float) -> None:
        self.beat = beat
        self._longest_gap = 0.0
        self._clock, self._read, self._now = clock, clock(), 0.0

    def __call__(self) -> float:
        before, self._read = self._read, self._clock()
        gap = self._read - before
        if gap > self._longest_gap:
            self._longest_gap = gap
        self._now += gap if gap < self.beat else min(gap, 1.25 * self.beat)
        return self._now

    def slept(self) -> float:
        """The longest time between two readings, since this was last asked."""
        self()
        gap, self._longest_gap = self._longest_gap, 0.0
        return gap


class Stopwatch:
    """A clock that can be paused."""

    def __init__(self, clock: Clock) -> None:
        self._clock, self._lost = clock, 0.0
        self._stopped_at: float | None = None

    def __call__(self) -> float:
        return (self._clock() if self._stopped_at is None else self._stopped_at) - self._lost

    def run(self, running: bool) -> None:
        if running and self._stopped_at is not None:
            self._lost += self._clock() - self._stopped_at
            self._stopped_at = None
        elif not running and self._stopped_at is None:
            self._stopped_at = self._clock()


def has_stopped_reading(backlog: int) -> bool:
    """Of the far end of a link, by the bytes that wait to be sent to it."""
    return backlog > BACKLOG
