"""Passing a table on: the host lets go only once it has reached the heir, and phones follow."""

from collections.abc import Callable

from farkle.errors import IllegalAction
from farkle.rooms.room import Notice
from farkle.text import first_few
from net.door.connections import Connections, Peer
from net.host.roster import Person, Roster
from net.wire import limits
from net.wire.codes import new_token
from net.wire.protocol import Contact, Moved, Note, Offer


class Handing:
    """Whoever drives the host dials `heir` while there is one, and then, while `phones` are
    waiting, asks the new host for its page."""

    def __init__(
        self, roster: Roster, connections: Connections, tell: Callable[[Notice], None]
    ) -> None:
        self.heir: Contact | None = None
        self.phones: dict[Peer, Moved] = {}  # what each will be told, once the address is known
        # For the new host: by name, the token with which each phone will come for its place.
        self.seats: dict[str, str] = {}
        self._roster, self._connections, self._tell = roster, connections, tell
        self._name, self._due = "", 0.0
        self._asked_about: Person | None = None

    @property
    def busy(self) -> bool:
        return bool(self.heir or self.phones)

    def offer(self, person: Person, contact: Contact) -> None:
        """Have this guest's computer listen, to find out whether it can be called."""
        if self.heir:
            raise IllegalAction(f"The table is already being passed to {self._name}.")
        self._ask_about_phones(person)
        assert person.peer
        self._connections.send(person.peer, Offer())
        self.heir, self._name = contact, person.name
        self._due = self._connections.now() + limits.HEIR_TIME

    def check_time(self) -> None:
        if not self.heir or self._connections.now() < self._due:
            return
        heir, name, self.heir = self.heir, self._name, None
        person = self._roster.by_pin(heir.pin)
        why = (
            f"{name}'s computer can't be reached at {heir.ip}, port {heir.port}. A firewall there "
            "may be blocking it: let farkle through it and try again, or pick someone else."
            if person and person.peer
            else f"{name} is no longer connected."
        )
        self._tell(Notice(f"You are still the host. {why}", warning=True))

    def hold_phones(self) -> None:
        """A place that is kept gets a new token, so that no host is shown the one that another was.
        A spectator's opens no place, and the pass that lets them back in is made from it."""
        for person in self._roster.everyone:
            if person.peer and person.peer.phone and person.token:
                token = new_token() if person.keeps_place else person.token
                self.phones[person.peer] = Moved("", person.name, token, person.only_watches)
                if person.keeps_place and len(self.seats) < limits.CONTACTS:
                    self.seats[person.name] = token

    def send_phones_on(self, page: str | None, host: str) -> None:
        for peer, moved in self.phones.items():
            if page:
                url = page if peer.with_code else page.partition("#")[0]
                self._connections.dismiss(peer, Moved(url, moved.name, moved.token, moved.watch))
            else:
                self._connections.send(peer, Note(ask_the_way(host)))
        self.phones = {}

    def _ask_about_phones(self, heir: Person) -> None:
        phones = [person for person in self._roster.everyone if person.phone and not person.left]
        if phones and self._asked_about is not heir:
            self._asked_about = heir
            who = first_few([person.name for person in phones])
            raise IllegalAction(
                f"{who} {'is on a phone' if len(phones) == 1 else 'are on phones'}. A phone that "
                f"is awake moves to {heir.name}'s page and keeps its seat. One that is asleep "
                f'must scan {heir.name}\'s code. To go ahead, type "handover {heir.name}" again.'
            )


def ask_the_way(host: str) -> str:
    return f"{host} hosts this table now. Ask them for the code, and join with your name."
