"""Who sits at the host's table and who watches."""

from collections.abc import Iterable, Mapping
from functools import cached_property
from operator import attrgetter

from msgspec.structs import asdict, replace

from farkle.game.table import Seat, Table
from farkle.rooms.bot_runner import built_in_only
from farkle.rooms.rivals import seat_with_dice
from farkle.rooms.status import Member, Presence
from farkle.rulebook.badges import wearing_named
from farkle.rulebook.dice import Loadout
from farkle.rulebook.playable import playable_with
from farkle.rulebook.rules import Rules
from farkle.text import same_name, unused_name
from net.door.connections import Peer
from net.wire.codes import same_secret
from net.wire.protocol import Contact, SavedPerson

_saved_fields = attrgetter(*SavedPerson.__struct_fields__)


def check_brought(rules: Rules, dice: Loadout, badge: str | None) -> None:
    """Raises BadInput, unless one seat can play with both. Each alone may be fine."""
    playable_with(rules, wearing_named(dice, badge))


def unseated_host(name: str, others: Iterable[SavedPerson], pin: str | None = None) -> SavedPerson:
    """One who holds the table and only watches, under a name that none of the `others` has."""
    name = unused_name(name, [person.name for person in others])
    return SavedPerson(name, host=True, pin=pin, watching=True, wants_seat=False)


def holder_of(seat: Seat) -> SavedPerson:
    """All that a game tells of someone whom the host does not know."""
    bot = seat.bot and built_in_only(seat.bot)
    return SavedPerson(seat.name, bot=bot, loadout=tuple(seat.loadout), badge=seat.badge)


class Person(SavedPerson, eq=False):
    """Anyone in the room, bots and spectators included. A guest's presence goes:

    here           --drops-------------> away, or for a phone asleep
    away           --grace runs out----> covered; or out of the room, if not in the game
    asleep         --turn runs out-----> covered
    any            --quits, or kicked--> covered and `left`; or out, if not in the game
    any            --comes back--------> here
    """

    peer: Peer | None = None
    contact: Contact | None = None  # where their computer would host, if it may
    marks: tuple[str, ...] = ()  # what would identify them if they were kicked and came back
    due_back: float = 0  # while away: when the grace runs out
    covered: bool = False
    saw_the_end: bool = False  # was still connected when the latest game ended
    voted: bool = False

    @property
    def presence(self) -> Presence:
        if self.bot:
            return "bot"
        if self.host or self.peer:
            return "here"
        if self.covered or self.left:
            return "covered"
        return "asleep" if self.phone else "away"

    @property
    def names(self) -> tuple[str, ...]:
        """After a rename, the old name also stays theirs until the next game."""
        return (self.name, self.plays_as) if self.plays_as else (self.name,)

    @property
    def only_watches(self) -> bool:
        """Has no seat, and wants none. A guest has only names, and asks `Lobby.only_watches`."""
        return self.watching and not self.wants_seat

    @property
    def unseated(self) -> bool:
        """A host who only watches. Their name is free, since they may play on their own phone."""
        return self.host and self.only_watches

    @property
    def keeps_place(self) -> bool:
        """Is their place kept while they are gone? A mere spectator just comes in again."""
        return not self.only_watches or self.in_charge

    @property
    def may_inherit(self) -> bool:
        return self.with_code and not self.watching

    @property
    def seat(self) -> Seat:
        return self.seat_with(self.loadout)

    def seat_with(self, dice: Loadout) -> Seat:
        return Seat(self.name, self.bot, wearing_named(dice, self.badge))

    @property
    def member(self) -> Member:
        ping, dice = self.peer.ping if self.peer else None, tuple([d.name for d in self.loadout])
        joker = bool(dice) and any(die.has_joker for die in self.loadout)
        return Member(self.name, self.presence, ping, self.host, dice, joker, self.badge)

    @property
    def saved(self) -> SavedPerson:
        saved = SavedPerson(*_saved_fields(self))
        return replace(saved, in_charge=False) if self.host else saved  # it goes with the table


class Roster:
    """The people in a room. During a game, `players` are exactly those who were dealt in."""

    def __init__(self, holders: Iterable[SavedPerson], kicked: Iterable[str] = ()) -> None:
        people = [Person(**asdict(saved)) for saved in holders]
        for person in people:
            person.in_charge |= person.host
            person.with_code |= person.host
        self.players = [person for person in people if not person.watching]
        self.watchers = [person for person in people if person.watching]
        self.kicked = list(kicked)  # their tokens
        self.changed = False  # since the last roll call

    @property
    def holders(self) -> tuple[SavedPerson, ...]:
        """Those whose places must outlast this program."""
        return tuple(person.saved for person in self.everyone if person.keeps_place)

    @property
    def seats(self) -> list[Seat]:
        return [player.seat for player in self.players]

    @cached_property
    def host(self) -> Person:
        return next(person for person in self.everyone if person.host)

    @property
    def giving_way(self) -> list[Person]:
        """At a full table, those whose seats a bot is playing give them up to any who wait, in
        this order: whoever has left goes before someone who may come back."""
        absent = [player for player in self.players if player.presence == "covered"]
        return sorted(absent, key=lambda player: not player.left)

    @property
    def everyone(self) -> list[Person]:
        return self.players + self.watchers

    @property
    def waiting(self) -> list[Person]:
        return [person for person in self.watchers if person.wants_seat]

    @property
    def names(self) -> list[str]:
        return [person.name for person in self.everyone]

    def who(self, presence: Presence) -> list[Person]:
        return [player for player in self.players if player.presence == presence]

    def by_token(self, token: str, *, watching: bool | None = None) -> Person | None:
        people = (p for p in self.everyone if watching in (None, p.watching))
        return next((p for p in people if p.token and same_secret(token, p.token)), None)

    def by_pin(self, pin: str | None) -> Person | None:
        return next((p for p in self.everyone if pin and p.pin == pin), None)

    def by_name(self, name: str) -> Person | None:
        people = (person for person in self.everyone if not person.unseated)
        return next((p for p in people if any(same_name(own, name) for own in p.names)), None)

    def free_name(self, name: str) -> None:
        """A guest is about to take this name, so a host with no seat gives it up."""
        for host in (person for person in self.watchers if person.unseated):
            if same_name(host.plays_as or "", name):
                host.plays_as = None
            if same_name(host.name, name):
                host.name = unused_name("Host", self._names_in_use)

    def add_guest(self, name: str, token: str, *, watching: bool) -> Person:
        self.free_name(name)
        name = unused_name(name, self._names_in_use)
        person = Person(name, token=token, watching=watching, wants_seat=not watching)
        (self.watchers if watching else self.players).append(person)
        return person

    def expect_owners(self, pins: Mapping[str, str]) -> None:
        """A game that this host missed may have seats for people whom it did not know."""
        for person in self.players:
            pin = pins.get(person.dealt_as)
            if not (person.bot or person.token or person.pin or self.by_pin(pin)):
                person.pin = pin

    def expect_phones(self, tokens: Mapping[str, str]) -> bool:
        """Give phones' seats the tokens that the last host sent. True if any seat took one."""
        empty = [p for p in self.everyone if p.phone and not p.token and p.name in tokens]
        for person in empty:
            person.token = tokens[person.name]
        return bool(empty)

    def seat_for(self, bot: str, rules: Rules) -> Seat:
        return seat_with_dice(bot, self._names_in_use, rules)

    def add_bot(self, bot: str, rules: Rules) -> Person:
        seat = self.seat_for(bot, rules)
        self.players.append(Person(seat.name, bot=seat.bot, loadout=seat.loadout))
        return self.players[-1]

    def remove(self, person: Person) -> None:
        (self.watchers if person.watching else self.players).remove(person)

    def give_up(self, person: Person, *, dealt_in: bool) -> None:
        """They have gone for good. A seat in the latest game stays, for a bot to play."""
        person.left = True
        if not dealt_in:
            self.remove(person)

    def move(self, person: Person, *, watching: bool) -> None:
        self.remove(person)
        person.watching = watching
        (self.watchers if watching else self.players).append(person)

    def match(self, table: Table) -> list[Person]:
        """The person for each of a game's seats. If the game is still on, they become `players`:
        after a crash or a change of host, the roster may be a game ahead or behind."""
        known = {person.dealt_as: person for person in self.everyone}
        people = [known.get(seat.name) or self._stranger(seat) for seat in table.setup.seats]
        if not table.state.over and people != self.players:
            others = [p for p in self.everyone if p not in people and not (p.bot or p.left)]
            self.players, self.watchers = list(people), others
            for person in self.everyone:
                person.watching = person in others
        return people

    def _stranger(self, seat: Seat) -> Person:
        person = Person(**asdict(holder_of(seat)), covered=True)
        if (name := unused_name(seat.name, self._names_in_use)) != seat.name:
            person.name, person.plays_as = name, seat.name
        return person

    @property
    def _names_in_use(self) -> list[str]:
        return [name for p in self.everyone for name in p.names]
