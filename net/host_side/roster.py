"""Who sits at the host's table and who watches, and who may join them."""

from collections.abc import Iterable
from dataclasses import dataclass
from hmac import compare_digest

import msgspec

from farkle.errors import IllegalAction
from farkle.game.table import Seat, bot_seat
from farkle.rooms.referee import Participant
from farkle.text import listed, quoted, same_name, unused_name
from net.host_side.connections import Peer
from net.protocol import Token
from net.room import Member, Presence


class SavedPerson(msgspec.Struct, frozen=True, omit_defaults=True):
    """A seat as it is remembered for `farkle resume`."""

    name: str
    token: Token | None = None
    bot: str | None = None
    host: bool = False
    left: bool = False


@dataclass(eq=False, slots=True)
class Person(Participant):
    """Anyone in the room, bots and watchers included."""

    token: str | None = None
    host: bool = False
    left: bool = False  # quit or was removed, and so is not expected back
    watching: bool = False
    peer: Peer | None = None
    due_back: float = 0  # while away: when the grace runs out
    covered: bool = False
    saw_the_end: bool = False  # was still connected when the latest game ended

    @property
    def presence(self) -> Presence:
        if self.bot:
            return "bot"
        if self.host or self.peer:
            return "here"
        return "covered" if self.covered or self.left else "away"

    @property
    def member(self) -> Member:
        return Member(self.name, self.presence, self.peer.ping if self.peer else None, self.host)


class Roster:
    def __init__(self, holders: Iterable[SavedPerson], kicked: Iterable[str] = ()) -> None:
        self.players = [Person(h.name, h.bot, h.token, h.host, h.left) for h in holders]
        self.watchers: list[Person] = []
        self.kicked = list(kicked)  # tokens

    @property
    def holders(self) -> tuple[SavedPerson, ...]:
        return tuple(SavedPerson(p.name, p.token, p.bot, p.host, p.left) for p in self.players)

    @property
    def seats(self) -> list[Seat]:
        return [Seat(player.name, player.bot) for player in self.players]

    @property
    def host(self) -> Person:
        return next(player for player in self.players if player.host)

    @property
    def everyone(self) -> list[Person]:
        return self.players + self.watchers

    @property
    def names(self) -> list[str]:
        return [person.name for person in self.everyone]

    def who(self, presence: Presence) -> list[Person]:
        return [player for player in self.players if player.presence == presence]

    def holding(self, token: str, *, watching: bool) -> Person | None:
        people = self.watchers if watching else self.players
        return next((p for p in people if p.token and compare_digest(p.token, token)), None)

    def called(self, name: str) -> Person | None:
        return next((p for p in self.everyone if same_name(p.name, name)), None)

    def named(self, typed: str) -> Person:
        """Whom the host means by a name, or by the start of one."""
        name = " ".join(typed.split())
        if not name:
            raise IllegalAction(f"Say who, by name: {listed(self.names[:12], 'or')}.")
        starts = [p for p in self.everyone if p.name.casefold().startswith(name.casefold())]
        if person := self.called(name) or (starts[0] if len(starts) == 1 else None):
            return person
        here = listed(self.names[:12])
        raise IllegalAction(f"Nobody here is called {quoted(name)}. The names are {here}.")

    def add_guest(self, name: str, token: str, *, watching: bool) -> Person:
        person = Person(unused_name(name, self.names), token=token, watching=watching)
        (self.watchers if watching else self.players).append(person)
        return person

    def add_bot(self, bot: str) -> Person:
        seat = bot_seat(bot, self.names)
        self.players.append(Person(seat.name, bot=seat.bot))
        return self.players[-1]

    def remove(self, person: Person) -> None:
        (self.watchers if person.watching else self.players).remove(person)

    def rotate(self) -> None:
        """For a rematch: the next player goes first, and those who left are not dealt in."""
        self.players = [p for p in (*self.players[1:], self.players[0]) if not p.left]
