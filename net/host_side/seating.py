"""Seats those who arrive, covers for those who go, and tells everyone who is in the room.

A seat belongs to a token: never to a connection, an address or a name.
"""

from collections.abc import Callable
from dataclasses import replace

from farkle.errors import BadInput, IllegalAction
from farkle.game.state import MOST_SEATS
from farkle.rooms.referee import Referee
from farkle.rooms.room import Notice
from farkle.rulebook.rules import Rules
from farkle.text import player_name
from net import limits
from net.host_side.chat import ChatQueue
from net.host_side.connections import Connections, Peer
from net.host_side.feed import Feed
from net.host_side.roster import Person, Roster
from net.protocol import VERSION, Hello, RollCall, Sitter, Welcome
from net.room import HostOptions, Lobby

_TIME_TO_REDIAL = 3.0  # seconds that a resumed table waits for its guests, however short the grace


class Seating:
    def __init__(
        self,
        rules: Rules,
        roster: Roster,
        options: HostOptions,
        connections: Connections,
        feed: Feed,
        chat: ChatQueue,
        remember: Callable[[], None],
    ) -> None:
        self.referee: Referee | None = None  # of the latest game
        self.people: dict[Peer, Person] = {}
        self.signs = Lobby()  # the ways in
        self.changed = False  # since the last roll call
        self._rules, self._roster, self._options = rules, roster, options
        self._connections, self._feed, self._chat, self._remember = (
            connections,
            feed,
            chat,
            remember,
        )
        self._gallery = limits.Allowance(limits.SPECTATOR_NEWS, connections.now())

    @property
    def playing(self) -> bool:
        return bool(self.referee and self.referee.mover)

    @property
    def clock(self) -> float | None:
        left = self.referee.seconds_left if self.referee else None
        mover = self.referee.mover if self.referee and self.referee.table.state.showing else None
        if isinstance(mover, Person) and mover.presence == "away":
            grace = max(0.0, mover.due_back - self._connections.now())
            left = grace if left is None else min(grace, left)
        return left and round(left, 2)

    @property
    def lobby(self) -> Lobby:
        return replace(
            self.signs,
            members=tuple(player.member for player in self._roster.players),
            watchers=tuple(watcher.name for watcher in self._roster.watchers),
            seats=None if self.referee else self._options.seats,
        )

    def roll_call(self) -> RollCall:
        lobby = self.lobby
        members = tuple(Sitter(m.name, m.presence, m.ping, m.host) for m in lobby.members)
        return RollCall(
            members, lobby.watchers, lobby.seats, lobby.lobby_id, lobby.room_code, self.clock
        )

    def news(self, text: str, about: Person | None = None, *, warning: bool = False) -> None:
        """When spectators come and go too fast to follow, only the roll call shows it."""
        self.changed = True
        if not (about and about.watching) or self._gallery.spend(self._connections.now()):
            self._chat.notify(Notice(text, warning))

    # Coming.

    def greet(self, peer: Peer, hello: Hello) -> None:
        roster, connections = self._roster, self._connections
        person = roster.holding(hello.token, watching=hello.watch)
        objection = connections.objection(peer, hello.nonce, hello.secret, known=person is not None)
        if objection := objection or self._objection(hello, person):
            connections.refuse(peer, objection)
            return
        if person is None:
            person = roster.add_guest(player_name(hello.name), hello.token, watching=hello.watch)
            news = f"{person.name} is watching." if hello.watch else f"{person.name} joined."
        elif self.playing and person.presence == "covered":
            news = f"{person.name} is back, and takes over from the bot."
        else:
            news = f"{person.name} is back."
            if person.peer:
                connections.refuse(self._detach(person), "replaced")
        self._welcome(peer, person, hello)
        self.news(news, person)

    def seat_bot(self, bot: str) -> None:
        if self.playing:
            raise IllegalAction("A bot can sit down before a game or after it, not during one.")
        if not self._find_a_seat():
            raise IllegalAction(f"The table is full: it has {self._seats} seats.")
        self.news(f"{self._roster.add_bot(bot).name}, a bot, sits down.")
        self._remember()

    def expect_everyone(self) -> None:
        """The table has been reopened, and its guests are dialling it."""
        for player in self._roster.who("away"):
            player.due_back = self._connections.now() + max(self._options.grace, _TIME_TO_REDIAL)

    def _objection(self, hello: Hello, person: Person | None) -> str:
        if hello.token in self._roster.kicked:
            return "kicked"
        if person:
            return "taken" if hello.polite and person.peer else ""
        try:
            name = player_name(hello.name)
        except BadInput:
            return "name"
        if hello.watch:
            return "crowded" if len(self._roster.watchers) >= limits.WATCHERS else ""
        if self._roster.called(name):
            return "taken"
        if self.playing:
            return "started"
        return "" if self._find_a_seat() else "full"

    @property
    def _seats(self) -> int:
        return MOST_SEATS if self.referee else self._options.seats or MOST_SEATS

    def _find_a_seat(self) -> bool:
        """Between games, a full table gives up a seat that a bot was keeping warm."""
        roster = self._roster
        if len(roster.players) >= self._seats and (absent := roster.who("covered")):
            roster.remove(absent[0])
            self.news(f"{absent[0].name} is not here, and gives up the seat.")
        return len(roster.players) < self._seats

    def _welcome(self, peer: Peer, person: Person, hello: Hello) -> None:
        had_left = person.left
        person.peer, person.covered, person.left = peer, False, False
        peer.welcomed, self.people[peer] = True, person
        dealt_in = person.watching or self._dealt_in(person)
        if had_left or not dealt_in:
            self._remember()
        connections, options = self._connections, self._options
        welcome = Welcome(
            version=VERSION,
            name=person.name,
            rules=self._rules,
            heartbeat=connections.heartbeat,
            timeout=connections.timeout,
            pace=options.pace,
            hints=options.hints,
            lobby=self.roll_call(),
        )
        connections.send(peer, welcome)
        connections.ping(peer)
        # Someone whose seat went to a newcomer after the game must still see how it ended.
        seats = self.referee.table.seats if self.referee else ()
        played = hello.game is not None or any(seat.name == person.name for seat in seats)
        self._feed.follow(peer, hello, current=dealt_in or played)
        self._feed.flow(self.clock)

    def _dealt_in(self, person: Person) -> bool:
        return self.referee is not None and person in self.referee.players

    # Going.

    def leave(self, peer: Peer) -> None:
        person = self.people[peer]
        self._connections.dismiss(self._detach(person))
        self._give_up(person, f"{person.name} left.")

    def kick(self, person: Person) -> None:
        if person.host:
            raise IllegalAction("You can't remove yourself. Type quit to close the table.")
        if person.bot and self.playing:
            raise IllegalAction(f"{person.name} is a bot, and keeps its seat until the game ends.")
        if person.token:
            self._roster.kicked.append(person.token)
            self._remember()
        if person.peer:
            self._chat.silence(person.peer)
            self._connections.refuse(self._detach(person), "kicked")
        self._give_up(person, f"The host removed {person.name}.")

    def count_heads(self) -> list[float]:
        """Note who has dropped, cover for those away too long, and say how long the others have."""
        while self._connections.departed:
            self._dropped(self._connections.departed.popleft())
        waits = []
        for player in self._roster.who("away"):
            if (left := player.due_back - self._connections.now()) > 0:
                waits.append(left)
            elif not self._dealt_in(player):
                self._give_up(player, f"{player.name} did not come back.")
            else:
                player.covered = self.changed = True
                if self.playing:
                    self.news(f"A bot plays for {player.name} until they are back.", warning=True)
        return waits

    def _dropped(self, peer: Peer) -> None:
        if (person := self.people.get(peer)) is None:
            return
        self._detach(person)
        news = f"{person.name} lost the connection."
        if peer.fault:
            self._chat.silence(peer)
            news = f"{person.name}'s connection was dropped: {peer.fault}."
        if person.watching:
            self._roster.remove(person)
        elif self.playing and self._options.grace:
            news += f" A bot takes over unless they are back within {self._options.grace:g} s."
        self.news(news, person, warning=not person.watching)

    def _detach(self, person: Person) -> Peer:
        peer, person.peer = person.peer, None
        assert peer
        person.due_back = self._connections.now() + self._options.grace
        person.saw_the_end = not self.playing
        del self.people[peer]
        self._feed.forget(peer)
        return peer

    def _give_up(self, person: Person, news: str) -> None:
        if self._dealt_in(person) and not person.bot:
            person.left = True
            news += " A bot plays the seat." if self.playing else ""
        else:
            self._roster.remove(person)
        if not person.watching:
            self._remember()
        self.news(news, person)
