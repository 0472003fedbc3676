"""Who may come in, and as whom.

A seat belongs to a token, or to the key that its owner showed with that token: never to a
connection, an address or a name. Anyone else gets it only if the host lets them in.
"""

from collections.abc import Callable
from dataclasses import dataclass
from hashlib import sha256

from farkle.errors import BadInput, IllegalAction
from farkle.rooms.room import Notice, find_name
from farkle.text import new_name
from net.door.connections import Peer
from net.host.roster import Person, Roster
from net.wire import limits
from net.wire.limits import Allowance, Clock
from net.wire.protocol import VERSION, Hello, Refused, RoomRecord

_MOST_REQUESTS = 20
_MOST_BARRED = 200
_REQUEST_HOLDS = 5.0  # seconds for which nobody else may ask under the same name


@dataclass(slots=True)
class _Request:
    token: str
    marks: tuple[str, ...]
    at: float


class Admission:
    """Recognises those who come back, bars those who were removed, and keeps their requests."""

    def __init__(
        self, roster: Roster, room_record: RoomRecord, now: Clock, tell: Callable[[Notice], None]
    ) -> None:
        self.requests: dict[str, _Request] = {}  # by name
        self._roster, self._room_record, self._now, self._tell = roster, room_record, now, tell
        self._let_in: dict[str, str] = {}  # for a token, the name that it asked for
        self._notices = Allowance(limits.SPECTATOR_NEWS, now())

    def recognise(self, hello: Hello, pin: str | None) -> Person | None:
        roster = self._roster
        if person := roster.by_token(hello.token) or roster.by_pin(pin):
            return person
        if granted := self._let_in.get(hello.token):
            return self._claimable(granted, by_phone=True)
        named = None if hello.watch else self._claimable(hello.name, by_phone=False)
        return named if named and named.unclaimed else None

    def objection(
        self, peer: Peer, hello: Hello, pin: str | None, person: Person | None
    ) -> Refused | None:
        if person:
            taken = person.host or (hello.polite and person.peer)
            if hello.token not in self._roster.kicked:
                return Refused("taken", VERSION) if taken else None
        try:
            name = new_name(hello.name)
        except BadInput:
            return Refused("name", VERSION)
        marks = marks_of(peer, hello, pin)
        if hello.token in self._roster.kicked or self._barred(hello, marks):
            self._ask(name, hello, marks, f"{name}, who seems to be someone that you removed,")
            return Refused("kicked", VERSION)
        if not hello.watch and self._roster.by_name(name):
            if asking := self._claimable(name, by_phone=peer.phone) is not None:
                self._ask(name, hello, marks, f"Someone at {peer.address}, as {name},")
            return Refused("taken", VERSION, asking=asking)
        known = _digest(hello.token) in self._room_record.seen
        known = known or any(contact.pin == pin for contact in self._room_record.contacts)
        if self._room_record.locked and not known and hello.token not in self._let_in:
            self._ask(name, hello, marks, name)
            return Refused("locked", VERSION, "The host has locked the table.")
        return None

    def admitted(self, person: Person, peer: Peer, hello: Hello, pin: str | None) -> None:
        self._let_in.pop(hello.token, None)
        if not hello.watch:  # one who watches meanwhile is still asking
            self.requests = {n: r for n, r in self.requests.items() if r.token != hello.token}
        if not (person.phone and person.token == hello.token):  # nor does an old phone's waking
            self.requests.pop(person.name, None)
        if (digest := _digest(hello.token)) not in self._room_record.seen:
            self._room_record.seen = [*self._room_record.seen, digest][-2 * limits.WATCHERS :]
        person.token, person.pin, person.unclaimed = hello.token, pin, False
        person.phone = peer.phone
        person.marks = marks_of(peer, hello, pin)

    def bar(self, person: Person) -> None:
        room_record = self._room_record
        if person.token:
            self._roster.kicked.append(person.token)
        if not person.bot:
            marks = [*person.marks, f"name {person.name.casefold()}", f"key {person.pin}"]
            barred = [*room_record.barred, *(m for m in marks if m != "key None")]
            room_record.barred = barred[-_MOST_BARRED:]
        room_record.contacts = [
            contact for contact in room_record.contacts if contact.pin != person.pin
        ]
        person.token, person.pin, person.unclaimed = None, None, False

    def let_in(self, typed: str) -> str:
        if not self.requests:
            raise IllegalAction("Nobody is asking to be let in. They ask by joining the table.")
        names = list(self.requests)
        request = self.requests.pop(name := names[find_name(typed, names)])
        self._let_in[request.token] = name
        watcher = self._roster.by_token(request.token, watching=True)
        if watcher and watcher.peer and not watcher.wants_seat:
            watcher.token = None
            watcher.peer.link.abort()  # it dials again, and is then given the seat
        self._roster.kicked = [token for token in self._roster.kicked if token != request.token]
        own = [mark for mark in request.marks if not mark.startswith("address")]
        self._room_record.barred = [mark for mark in self._room_record.barred if mark not in own]
        return name

    def _claimable(self, name: str, *, by_phone: bool) -> Person | None:
        """A phone that has been put away, or whose battery has died, may still seem to be here."""
        person = self._roster.by_name(" ".join(name.split()))
        if person is None or person.bot:
            return None
        return person if person.presence != "here" or (by_phone and person.phone) else None

    def _barred(self, hello: Hello, marks: tuple[str, ...]) -> bool:
        return hello.token not in self._let_in and any(m in self._room_record.barred for m in marks)

    def _ask(self, name: str, hello: Hello, marks: tuple[str, ...], who: str) -> None:
        now, earlier = self._now(), self.requests.get(name)
        if earlier and earlier.token == hello.token:
            earlier.at = now
        elif (not earlier or now - earlier.at > _REQUEST_HOLDS) and self._notices.spend(now):
            self.requests[name] = _Request(hello.token, marks, now)
            if len(self.requests) > _MOST_REQUESTS:
                del self.requests[next(iter(self.requests))]
            self._tell(Notice(f"{who} asks to come in. To agree, type: let {name} in", True))


def _digest(token: str) -> str:
    """What is remembered of a token: the room's record goes to guests, and a token must not."""
    return sha256(token.encode()).hexdigest()[:16]


def marks_of(peer: Peer, hello: Hello, pin: str | None) -> tuple[str, ...]:
    """What could give away someone who comes back under another name."""
    # Not parsed, since `admit` takes any text as an address.
    shared = peer.address.startswith("127.")  # by everyone at this computer, or in a tunnel
    marks = {
        "name": " ".join(hello.name.split()).casefold(),
        "key": pin,
        "device": hello.device,
        "address": None if shared else peer.address,
    }
    return tuple(f"{kind} {value}" for kind, value in marks.items() if value)
