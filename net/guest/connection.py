"""A guest's connection to its table: one named state, and the link that is in use, if any."""

from enum import Enum, auto

from farkle.rooms.network import Link
from net.wire import limits
from net.wire.encoding import TO_GUEST, Reader
from net.wire.limits import Clock

# The page's link.js has its own, in net/web/dialling.py: a server's phones must try less often.
_RETRY_DELAYS = (0.05, 0.2, 0.5, 1.0)
_STEADY = 1.0  # seconds for which a connection must last before redialling is quick again


class Stage(Enum):
    """In the first three, links come and go."""

    DIALLING = auto()
    ASKING = auto()  # the host has been asked to let this guest in
    HOST_GONE = auto()  # the player has been told that they can take the table over
    SEATED = auto()  # welcomed on the link that is in use, to play or to watch
    TAKING_OVER = auto()  # the player chose to become the host
    HANDED_THE_TABLE = auto()  # the host chose this guest to follow it
    FINISHED = auto()


class Event(Enum):
    WELCOME = auto()
    HANG_UP = auto()
    ASK = auto()
    MISS_THE_HOST = auto()
    TAKE_OVER = auto()
    HANDOVER = auto()
    STOP = auto()


# An event that a stage does not list changes nothing. A stage that lists none ends the visit.
TRANSITIONS: dict[Stage, dict[Event, Stage]] = {
    Stage.DIALLING: {
        Event.WELCOME: Stage.SEATED,
        Event.ASK: Stage.ASKING,
        Event.MISS_THE_HOST: Stage.HOST_GONE,
        Event.TAKE_OVER: Stage.TAKING_OVER,
        Event.HANDOVER: Stage.HANDED_THE_TABLE,  # the old host's link has just been hung up
        Event.STOP: Stage.FINISHED,
    },
    Stage.ASKING: {Event.WELCOME: Stage.SEATED, Event.STOP: Stage.FINISHED},
    Stage.HOST_GONE: {
        Event.WELCOME: Stage.SEATED,
        Event.ASK: Stage.ASKING,
        Event.TAKE_OVER: Stage.TAKING_OVER,
        Event.STOP: Stage.FINISHED,
    },
    Stage.SEATED: {Event.HANG_UP: Stage.DIALLING, Event.STOP: Stage.FINISHED},
    Stage.TAKING_OVER: {},
    Stage.HANDED_THE_TABLE: {},
    Stage.FINISHED: {},
}


class Connection:
    """Lasts for the whole visit, through any number of links. Only `move` changes its stage."""

    def __init__(self, now: Clock) -> None:
        self.stage = Stage.DIALLING
        self.link: Link | None = None
        self.reader = Reader(TO_GUEST, limits.HOST_MESSAGE)
        self.timeout = limits.GREETING_TIME  # seconds of silence after which a link is dead
        self.heard_at = 0.0
        self._now = now
        self._entered = {Stage.DIALLING: 0.0}  # when each stage last began
        self._attempts = 0

    @property
    def ended(self) -> bool:
        return not TRANSITIONS[self.stage]

    @property
    def silent(self) -> bool:
        return self._now() - self.heard_at > self.timeout

    def has_been(self, stage: Stage) -> bool:
        return stage in self._entered

    def since(self, stage: Stage) -> float:
        """Seconds since that stage last began."""
        return self._now() - self._entered[stage]

    def allows(self, event: Event) -> bool:
        return event in TRANSITIONS[self.stage]

    def move(self, event: Event) -> bool:
        """True if the event changed the stage."""
        if not self.allows(event):
            return False
        self.stage = TRANSITIONS[self.stage][event]
        self._entered[self.stage] = self._now()
        if self.ended and self.link:
            self.link.finish()
            self.link = None
        return True

    def use(self, link: Link) -> None:
        self.link, self.heard_at = link, self._now()
        self.reader = Reader(TO_GUEST, limits.HOST_MESSAGE)

    def hang_up(self) -> bool:
        """Drop the link. True if the guest was seated on it."""
        if self.link:
            self.link.abort()
        self.link = None
        was_seated = self.move(Event.HANG_UP)
        if was_seated and self.since(Stage.SEATED) > _STEADY:
            self._attempts = 0
        return was_seated

    def retry_delay(self) -> float:
        """Seconds to wait before dialling. It grows with each call."""
        self._attempts += 1
        return _RETRY_DELAYS[min(self._attempts, len(_RETRY_DELAYS)) - 1]
