"""The host's connections: who may stay connected, and what they may send. Knows no game."""

from collections import Counter, deque
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field

from farkle.rooms.message import Message
from farkle.rooms.network import Link
from net.door.stages import TRANSITIONS, Event, Stage
from net.wire import limits
from net.wire.encoding import TO_HOST, Reader, encode
from net.wire.exchange import Exchange
from net.wire.limits import Allowance, Allowances, Awake, Clock
from net.wire.options import HostOptions
from net.wire.protocol import (
    VERSION,
    Breach,
    Bye,
    Confirm,
    Hello,
    OtherVersion,
    OutOfOrder,
    Ping,
    Pong,
    Probe,
    Prove,
    Refused,
)
from net.wire.refusals import RELOAD, Reason

# What a peer may say before it is in. Once in, it may say anything but a greeting.
_GREETINGS: dict[Stage, tuple[type[Message], ...]] = {
    Stage.GREETING: (Prove, Hello, Probe),
    Stage.CHALLENGED: (Confirm,),
    Stage.PROVED: (Hello,),
}
_EXPECTED = _GREETINGS | {Stage.ASKING: (Pong,)}
_ANY_GREETING = tuple({kind for kinds in _GREETINGS.values() for kind in kinds})
_PING_ASKING = 3.0  # seconds; a guest who is not in yet hangs up after GREETING_TIME of silence


@dataclass(eq=False, slots=True)
class Peer:
    link: Link
    address: str
    nearby: bool
    heard: float
    allowance: Allowance
    reader: Reader = field(default_factory=lambda: Reader(TO_HOST, limits.GUEST_MESSAGE))
    stage: Stage = Stage.GREETING  # only `move` changes it
    exchange: Exchange | None = None
    with_code: bool = False
    pin: str | None = None  # of the key that it has shown
    fault: str | None = None  # the limit or rule that it broke
    pinged: int = 0
    pinged_at: float = 0
    ponged: int = 0
    ping: int | None = None  # milliseconds
    arrived: float = 0
    phone: bool = False  # came through the page, and is sent views
    private: bool = False  # nobody can overhear it
    backed_up: bytes = b""  # the last backup that it was sent

    @property
    def welcomed(self) -> bool:
        return self.stage is Stage.IN

    @property
    def done(self) -> bool:
        return self.stage is Stage.GONE

    def bound_to(self, *, phone: bool) -> str | None:
        """The one address at which a token that comes this way is good, if it is a phone's and so
        could be overheard."""
        return self.address if phone and not self.private else None

    def move(self, event: Event) -> None:
        self.stage = TRANSITIONS[self.stage][event]

    def may_say(self, message: Message | None) -> bool:
        if self.welcomed:
            return not isinstance(message, _ANY_GREETING)
        return isinstance(message, _EXPECTED.get(self.stage, ()))


class Connections:
    """Every open connection, welcomed or not, held to the limits and checked for life."""

    def __init__(self, clock: Clock, options: HostOptions) -> None:
        self.now = Awake(clock, options.beat)
        self.heartbeat, self.timeout = options.ping_every, options.timeout
        self.peers: dict[Peer, None] = {}  # the oldest first
        # Welcomed peers that have gone. The host collects them when it is between jobs.
        self.departed: deque[Peer] = deque()
        self.new_pings = False  # since the host last passed them on
        self.timed = True  # each peer's ping time is measured
        self.private = False  # no peer can be overheard, not even a phone
        self._next_turn = 0.0
        self._floods = Allowances(limits.FLOODS)
        self._arrivals = Allowances(limits.NEW_CONNECTIONS)

    def admit(self, link: Link, address: str, nearby: bool) -> Peer:
        now = self.now()
        peer = Peer(link, address, nearby, now, Allowance(limits.FROM_GUEST, now), arrived=now)
        peer.private = self.private
        if self._make_room(address):
            self.peers[peer] = None
        else:
            self.drop(peer)
        return peer

    def delay_for(self, address: str) -> float:
        """Seconds before a new connection is read, so that redialling can't keep the host busy."""
        now = self.now()
        if not self._floods.has_left(address, now):
            return limits.FLOOD_DELAY
        return 0 if self._arrivals.spend(address, now) else limits.BUSY_DELAY

    def turn_to_speak(self) -> float:
        """Seconds before a new connection's handshake, so that a crowd's don't all come at once."""
        now = self.now()
        turn = min(max(now, self._next_turn), now + limits.STRANGERS * limits.ARRIVAL_GAP)
        self._next_turn = turn + limits.ARRIVAL_GAP
        return turn - now

    def _make_room(self, address: str) -> bool:
        """At a limit, the oldest stranger gives way: idle connections must not keep guests out.
        One who is asking goes last. `Requests` and `LimitedServer` each spare someone else."""
        strangers = [peer for peer in self.peers if not peer.welcomed]
        if sum(peer.address == address for peer in self.peers) < limits.CONNECTIONS_PER_ADDRESS:
            if len(strangers) < limits.STRANGERS and len(self.peers) < limits.CONNECTIONS:
                return True
            for busiest, _ in Counter(peer.address for peer in strangers).most_common(1):
                address = busiest
        own = (peer for peer in strangers if peer.address == address)
        oldest = min(own, key=lambda peer: peer.stage is Stage.ASKING, default=None)
        if oldest:
            self.drop(oldest)
        return oldest is not None

    def read(self, peer: Peer, data: bytes, handle: Callable[[Peer, Message], bool]) -> None:
        """Pass on each message. `handle` says if it was free of charge, or raises Breach."""
        if peer.done:
            return
        try:
            if data.count(b"\n") > 2 * limits.FROM_GUEST.burst:  # not worth reading one by one
                raise self._flood(peer)
            for message in peer.reader.feed(data):
                if not peer.may_say(message):
                    raise OutOfOrder
                now = peer.heard = self.now()
                if isinstance(message, Pong):
                    free = self._answered(peer, message, now)
                else:
                    free = message is not None and handle(peer, message)
                if peer.done:
                    return
                if not free and not peer.allowance.spend(now):
                    raise self._flood(peer)
        except OtherVersion:
            self.dismiss(peer, Refused(Reason.VERSION, VERSION, RELOAD if peer.phone else ""))
        except Breach as breach:
            self.drop(peer, f"it sent {breach}")

    def _flood(self, peer: Peer) -> Breach:
        self._floods.spend(peer.address, self.now())
        return Breach("too many messages")

    def _answered(self, peer: Peer, pong: Pong, now: float) -> bool:
        if not peer.ponged < pong.id <= peer.pinged:
            return False
        peer.ponged = pong.id
        if pong.id == peer.pinged:
            self._time(peer, now)
        return True

    def _time(self, peer: Peer, now: float) -> None:
        if not self.timed:
            return
        ping = round((now - peer.pinged_at) * 1000)
        self.new_pings |= peer.welcomed and ping != peer.ping
        peer.ping = ping

    def welcomed(self) -> Iterator[Peer]:
        return (peer for peer in tuple(self.peers) if peer.welcomed)

    def send(self, peer: Peer, message: Message | bytes) -> None:
        if peer.done:
            return
        peer.link.send(message if isinstance(message, bytes) else encode(message))
        if limits.has_stopped_reading(peer.link.backlog):
            self.drop(peer, "it stopped reading")

    def broadcast(self, message: Message) -> None:
        line = encode(message)
        for peer in self.welcomed():
            self.send(peer, line)

    def start_pinging(self, peer: Peer) -> None:
        """At once, if its ping time is to be shown."""
        peer.pinged_at = self.now()
        if self.timed:
            self.ping(peer)

    def ping(self, peer: Peer) -> None:
        peer.pinged, peer.pinged_at = peer.pinged + 1, self.now()
        self.send(peer, Ping(peer.pinged))

    def sweep(self) -> None:
        """Drop the silent, and ping those who are due."""
        now = self.now()
        for peer in tuple(self.peers):
            if now - peer.heard > (self.timeout if peer.welcomed else limits.GREETING_TIME):
                self.drop(peer)
            elif peer.welcomed and now - self._checked_at(peer) >= self.heartbeat:
                if peer.ponged < peer.pinged:  # show a failing link as slow, not as it last was
                    self._time(peer, now)
                self.ping(peer)
            elif peer.stage is Stage.ASKING and now - peer.pinged_at >= _PING_ASKING:
                self.ping(peer)

    def _checked_at(self, peer: Peer) -> float:
        """A phone's tap and its receipt serve as a ping, unless the time that it takes is shown."""
        return max(peer.pinged_at, peer.heard) if peer.phone and not self.timed else peer.pinged_at

    def shut(self, *, stopped: bool = False) -> None:
        for peer in tuple(self.peers):
            self.see_off(peer, stopped=stopped)

    def see_off(self, peer: Peer, *, stopped: bool = False) -> None:
        if peer.stage in (Stage.IN, Stage.ASKING):
            self.dismiss(peer, Bye(stopped))
        elif not peer.done:
            self.drop(peer)

    def refuse(self, peer: Peer, reason: str) -> None:
        self.dismiss(peer, Refused(reason, VERSION))

    def dismiss(self, peer: Peer, last: Message | None = None) -> None:
        """Part in good order. The connection counts as a stranger's until it has closed."""
        if last:
            self.send(peer, last)
        if not peer.done:
            peer.link.finish()
        self._part(peer)

    def drop(self, peer: Peer, fault: str | None = None) -> None:
        peer.link.abort()
        peer.fault = peer.fault or fault
        self.peers.pop(peer, None)
        self._part(peer)

    def _part(self, peer: Peer) -> None:
        if peer.welcomed:
            self.departed.append(peer)
        peer.move(Event.PART)
