"""How a table changes hosts and stays one table.

- Every guest on the LAN is sent a backup: all that a host needs, except anyone's token.
- A host that has just begun holds play until the guests who may have seen more moves have
  answered, and takes those moves from them. Once it has played, it takes nothing more.
- A host keeps looking for other hosts among its absent contacts, and gives way to a stronger one.
"""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator

from msgspec.structs import replace

from farkle.errors import FarkleError
from farkle.game.actions import Entry
from farkle.game.notation import parse
from farkle.game.table import Table
from farkle.rooms.bot_runner import built_in_only
from farkle.storage import record
from farkle.text import unused_name
from net import limits
from net.host_side.connections import Peer
from net.host_side.games import Games
from net.host_side.roster import Person, Roster
from net.limits import Clock
from net.protocol import Backup, Breach, Contact, Copy, Hello, SavedPerson, Summary

_COPY_TIME = 5.0  # seconds for a guest to send its copy
_COPY_TRIES = 3  # for each guest, or one that never sends its copy could hold up play for ever


class Succession:
    """This host's standing among the computers that have hosted the table, or could."""

    def __init__(
        self, roster: Roster, games: Games, now: Clock, stamp: Callable[[int], int]
    ) -> None:
        self.asked: dict[Peer, tuple[Hello, float]] = {}  # for their copies, and until when
        self.successor: Contact | None = None  # once the table has passed to another host
        self._times_asked: Counter[Person] = Counter()
        self._roster, self._games, self._night = roster, games, games.night
        self._now, self._stamp = now, stamp
        self._juniors: set[str] = set()  # have been guests in this term
        self._expected: set[str] = set()
        self._until = self._woke_at = 0.0
        self._night.term = stamp(self._night.term)

    @property
    def _pin(self) -> str:
        return self._roster.host.pin or ""

    # Contacts.

    def note(self, contact: Contact) -> None:
        """At the limit, the oldest who has no seat gives way."""
        night, roster = self._night, self._roster
        if contact in night.contacts:
            return
        others = [each for each in night.contacts if each.pin != contact.pin]
        if len(others) >= limits.CONTACTS:
            kept = {person.pin for person in (roster.host, *roster.players)}
            spare = [each for each in others if each.pin not in kept]
            gone = [each for each in spare if not roster.pinned(each.pin)]
            if not gone and contact.pin not in kept:
                return
            others.remove((gone or spare)[0])
        night.contacts = [*others, contact]

    def contact_of(self, pin: str | None) -> Contact | None:
        return next((contact for contact in self._night.contacts if contact.pin == pin), None)

    @property
    def present(self) -> tuple[str, ...]:
        here = {person.pin for person in self._roster.everyone if person.peer}
        return tuple(contact.pin for contact in self._night.contacts if contact.pin in here)

    @property
    def absent(self) -> list[Contact]:
        here = {self._pin, *self.present}
        return [contact for contact in self._night.contacts if contact.pin not in here]

    # Catching up.

    def gather(self, expected: Iterable[str], seconds: float) -> None:
        self._expected, self._until = set(expected), self._now() + seconds
        self._games.played = False
        self._times_asked.clear()

    def woke(self, seconds: float) -> None:
        """The table may have a new host by now, so this one starts again as the junior."""
        self._night.term = self._stamp(self._night.term)
        self._juniors.clear()
        self._woke_at = self._now()
        self.gather([self._pin], seconds)  # itself: it waits the whole time

    @property
    def gathering(self) -> bool:
        return bool(self.asked or (self._expected and self._now() < self._until))

    def welcomed(self, peer: Peer, hello: Hello, person: Person) -> bool:
        """Is this guest to be asked for its copy?"""
        if pin := person.pin:
            self._juniors.add(pin)
        known = person in self._games.people or self.contact_of(pin)
        able = hello.highest > 1 and not peer.phone and self._times_asked[person] < _COPY_TRIES
        if self._games.played or not (known and able and self.is_ahead(hello)):
            self.heard_from(pin)
            return False
        self._times_asked[person] += 1
        peer.reader.longest = limits.COPY_MESSAGE
        self.asked[peer] = hello, self._now() + _COPY_TIME
        return True

    def expect_nobody(self) -> None:
        self._expected.clear()

    def heard_from(self, pin: str | None) -> None:
        """That guest has nothing more to give."""
        self._expected.discard(pin or "")

    def is_ahead(self, hello: Hello) -> bool:
        table = self._games.table
        if table and hello.game == table.setup.id:
            return hello.have > table.number
        return hello.game is not None and hello.dealt > self._night.dealt

    def overdue(self) -> list[Peer]:
        return [peer for peer, (_, due) in self.asked.items() if peer.done or self._now() > due]

    def later_game(self, copy: Copy) -> Table | None:
        """The game in a copy, if it was dealt after this host's."""
        if copy.dealt <= self._night.dealt or copy.first:
            return None
        try:
            table = Table(record.read_header(copy.header), map(parse, copy.moves))
        except FarkleError:
            raise Breach("a game that can't be played") from None
        if table.setup.kind != "network":
            raise Breach("a game that can't be played")
        return table

    def later_moves(self, copy: Copy) -> Iterator[Entry]:
        """Those of a copy's moves that carry on from where this host's game stands."""
        table = self._games.running().table
        for number, entry in enumerate(map(parse, copy.moves), copy.first):
            if number == table.number:
                yield entry
            elif number > table.number or table.entries[number] != entry:
                return

    # Two hosts.

    @property
    def heard(self) -> bool:
        """A connection from before a sleep may have been given up long ago at its other end."""
        peers = (person.peer for person in self._roster.everyone if person.peer)
        return not self.gathering and any(peer.heard >= self._woke_at for peer in peers)

    def answer_rival(self, rival: Contact, summary: Summary) -> Summary:
        """To a former guest, this host is the earlier one, however their clocks differ."""
        if known := self.contact_of(rival.pin) is not None:
            self.note(rival)
        term = 0 if rival.pin in self._juniors else self._night.term
        return replace(summary, term=term, heard=self.heard, known=known)

    def yields_to(self, rival: Contact, summary: Summary) -> bool:
        """A host that guests hear beats one alone, and otherwise the earlier beats the later.
        So nobody wins a table by hanging up on its host and hosting beside it."""
        if summary.term is None:
            return False
        term = self._night.term
        if rival.pin in self._juniors:  # whatever it claims
            if self.heard:
                return False
            summary = replace(summary, term=max(summary.term, term + 1))
        if not summary.known:  # it will never look for this host, so only this one can give way
            return True
        return (not summary.heard, summary.term, rival.pin) < (not self.heard, term, self._pin)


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
        name = unused_name(name, [person.name for person in people])
        people.append(SavedPerson(name, host=True, pin=pin, watching=True, wants_seat=False))
    return tuple(people)
