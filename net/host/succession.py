"""How a table changes hosts and stays one table.

- Every guest on the LAN is sent a backup: all that a host needs, except anyone's token. Its
  contacts are the computers that guests will follow: those of seated players who came with a code.
- A host that has just begun holds play until the guests who may have seen more moves have
  answered. Then or later, it takes a copy of the game that wins (see copies.py), but only from a
  guest who came with a code.
- A host keeps looking for other hosts among its absent contacts, and gives way to a stronger one.
"""

from collections import Counter
from collections.abc import Callable, Iterable

from msgspec.structs import replace

from farkle.rooms.bot_runner import built_in_only
from net.door.connections import Peer
from net.door.marks import key_mark
from net.host.copies import Arriving, claim_of, own_copy, wins, wins_by_sharing
from net.host.games import Games
from net.host.roster import Person, Roster, unseated_host
from net.wire import limits
from net.wire.limits import Clock
from net.wire.protocol import Backup, Contact, Fetch, Hello, SavedPerson, Summary

_COPY_TIME = 5.0  # seconds for a guest to send each part of its copy
_RIVAL_TIME = 9.0  # seconds in which two hosts that can call each other have settled
_COPY_TRIES = 3  # for each guest, or one that never sends its copy could hold up play for ever


class Succession:
    """This host's standing among the computers that have hosted the table, or could."""

    def __init__(
        self, roster: Roster, games: Games, now: Clock, stamp: Callable[[int], int]
    ) -> None:
        self.asked: dict[Peer, Arriving] = {}  # guests who have been asked for their copy of a game
        self.successor: Contact | None = None  # once the table has passed to another host
        self.former: str | None = None  # the pin of the host from whom this one took over
        self.settled = True  # False from reopening a table until a guest moves
        self._reopened = False
        self._answering: dict[str, tuple[float, float]] = {}  # a rival's first and latest answer
        self._last_visits: dict[Person | str, Peer] = {}  # in this term, by person and by pin
        self._times_asked: Counter[Person] = Counter()
        self._roster, self._games, self._room_record = roster, games, games.room_record
        self._now, self._stamp = now, stamp
        self._juniors: set[str] = set()  # the pins of those who have been our guests in this term
        self._expected: set[str] = set()
        self._until = self._woke_at = 0.0
        self._room_record.term = stamp(self._room_record.term)

    @property
    def _pin(self) -> str:
        return self._roster.host.pin or ""

    # Contacts.

    def note(self, contact: Contact) -> None:
        """Remember a contact. If the list is full, drop the oldest one that has no seat."""
        room_record, roster = self._room_record, self._roster
        if contact in room_record.contacts:
            return
        others = [each for each in room_record.contacts if each.pin != contact.pin]
        if len(others) >= limits.CONTACTS:
            kept = {person.pin for person in (roster.host, *roster.players)}
            spare = [each for each in others if each.pin not in kept]
            gone = [each for each in spare if not roster.by_pin(each.pin)]
            if not gone and contact.pin not in kept:
                return
            others.remove((gone or spare)[0])
        room_record.contacts = [*others, contact]

    def review_contacts(self, fresh: Contact | None = None) -> None:
        """Someone who has only lost the connection stays listed, as they may be hosting by now.
        A listed address may be newer than a person's own, unless that is `fresh` from a hello."""
        roster, record = self._roster, self._room_record

        def stays(contact: Contact) -> bool:
            if person := roster.by_pin(contact.pin):
                return person.may_inherit or not person.peer
            return record.passes.get(contact.pin, False)

        record.contacts = list(filter(stays, record.contacts))
        for person in roster.players:
            contact = person.contact if person.may_inherit else None
            if contact and (contact is fresh or not self.contact_of(person.pin)):
                self.note(contact)

    def contact_of(self, pin: str | None) -> Contact | None:
        return next((contact for contact in self._room_record.contacts if contact.pin == pin), None)

    @property
    def present(self) -> tuple[str, ...]:
        if not self._room_record.contacts:
            return ()
        here = {person.pin for person in self._roster.everyone if person.peer}
        return tuple(contact.pin for contact in self._room_record.contacts if contact.pin in here)

    @property
    def absent(self) -> list[Contact]:
        here = {self._pin, *self.present}
        return [contact for contact in self._room_record.contacts if contact.pin not in here]

    # Catching up.

    def gather(self, expected: Iterable[str], seconds: float) -> None:
        self._expected, self._until = set(expected), self._now() + seconds
        self.settled, self._reopened = False, True
        self._last_visits.clear()
        self._times_asked.clear()

    def woke(self, seconds: float) -> None:
        """The table may have a new host by now, so this one counts as having only just begun."""
        self._room_record.term = self._stamp(self._room_record.term)
        self._juniors.clear()
        self._woke_at = self._now()
        # Expect our own pin, which never arrives, so that the whole wait runs.
        self.gather([self._pin], seconds)

    @property
    def gathering(self) -> bool:
        return bool(self.asked or (self._expected and self._now() < self._until))

    def wants_copy(self, peer: Peer, hello: Hello, person: Person, *, known: bool) -> bool:
        """Is this guest to be asked for its copy? `known`: it has been at this table before."""
        if pin := person.pin:
            self._juniors.add(pin)
        able = person.with_code and not peer.phone and self._times_asked[person] < _COPY_TRIES
        return able and self.is_ahead(hello) and self.believes(person, known=known)

    def is_ahead(self, hello: Hello) -> bool:
        return hello.game is not None and wins(claim_of(hello), self._games.claim)

    def believes(self, person: Person, *, known: bool) -> bool:
        """A copy can be made up. So none is taken from someone who left this host while another
        guest stayed, since the table is then here; nor from a stranger, once guests are playing."""
        last = self._last_visits.get(person) or self._last_visits.get(person.pin or "")
        if last is None:
            return self._reopened and (known or not self.settled)
        others = (each.peer for each in self._roster.everyone if each is not person)
        return not any(peer and peer.welcomed and peer.arrived <= last.heard for peer in others)

    def ask(self, peer: Peer, hello: Hello, person: Person) -> Fetch:
        own = own_copy(self._games.table, hello)
        self._times_asked[person] += 1
        self.asked[peer] = Arriving(hello, list(own.entries) if own else [])
        peer.reader.longest = limits.COPY_MESSAGE
        return self.ask_for_more(peer)

    def ask_for_more(self, peer: Peer) -> Fetch:
        self.asked[peer].due = self._now() + _COPY_TIME
        return self.asked[peer].next_part

    def took_copy(self, person: Person) -> None:
        del self._times_asked[person]

    def heard_from(self, peer: Peer, person: Person) -> None:
        """Stop waiting for this guest: it has no copy that we still need."""
        self._expected.discard(person.pin or "")
        self.asked.pop(peer, None)
        peer.reader.longest = limits.GUEST_MESSAGE
        known = {*self._roster.everyone, *(contact.pin for contact in self._room_record.contacts)}
        visits = self._last_visits | {person: peer, person.pin or person: peer}
        self._last_visits = {who: visit for who, visit in visits.items() if who in known}

    def expect_nobody(self) -> None:
        self._expected.clear()

    def overdue(self) -> list[Peer]:
        return [peer for peer, copy in self.asked.items() if peer.done or self._now() > copy.due]

    # Two hosts.

    @property
    def heard(self) -> bool:
        """Is any guest following this host? Only one that has spoken since we last slept counts."""
        peers = (person.peer for person in self._roster.everyone if person.peer)
        return not self.gathering and any(peer.heard >= self._woke_at for peer in peers)

    def answer_rival(self, rival: Contact, summary: Summary) -> Summary:
        """To a former guest, this host is the earlier one, however their clocks differ."""
        if known := self.contact_of(rival.pin) is not None:
            self.note(rival)
        term = 0 if rival.pin in self._juniors else self._room_record.term
        removed = not known and key_mark(rival.pin) in self._room_record.barred
        claim = self._games.claim if known else None
        return replace(
            summary, term=term, heard=self.heard, known=known, removed=removed, claim=claim
        )

    def yields_to(self, rival: Contact, summary: Summary) -> bool:
        """A host that guests hear beats one alone, and otherwise the earlier beats the later.
        So nobody wins a table by hanging up on its host and hosting beside it. But of two who are
        alone, one who missed some of the table's play gives way, as its roster is older too."""
        if summary.term is None or summary.removed:  # a table that won't have us can't have ours
            return False
        term = self._room_record.term
        if rival.pin in self._juniors:  # a former guest began later than we did, whatever it says
            if self.heard:
                return False
            summary = replace(summary, term=max(summary.term, term + 1))
        if not summary.known or self._cannot_call(rival):  # only this one can give way
            return True
        if (theirs := summary.claim) and not (self.heard or summary.heard):
            beaten = wins_by_sharing(theirs, self._games.claim)
            if beaten is not None:
                return beaten
        return (not summary.heard, summary.term, rival.pin) < (not self.heard, term, self._pin)

    def _cannot_call(self, rival: Contact) -> bool:
        """A rival that has answered for this long would have called too, but for a firewall."""
        now = self._now()
        first, last = self._answering.get(rival.pin, (now, now))
        first = now if self.heard or now - last > _RIVAL_TIME / 3 else first
        self._answering[rival.pin] = first, now
        return now - first > _RIVAL_TIME


def inherited(backup: Backup, pin: str, name: str) -> tuple[SavedPerson, ...]:
    """The people in a backup, for the guest with this pin to host."""
    people = [
        replace(
            person,
            token=None,
            bot=person.bot and built_in_only(person.bot),
            host=person.pin == pin,
            left=person.left and person.pin != pin,
            unclaimed=False,
        )
        for person in backup.people
    ]
    if not any(person.host for person in people):
        people.append(unseated_host(name, people, pin))
    return tuple(people)
