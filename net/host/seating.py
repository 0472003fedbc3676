"""Seats those who arrive, covers for those who go, and moves people between seat and sidelines."""

from collections.abc import Callable
from functools import partial

from farkle.errors import BadInput, IllegalAction
from farkle.game.actions import Rename
from farkle.rooms.carried_over import as_allowed
from farkle.rooms.commands import Sit, Watch
from farkle.rooms.room import renaming
from farkle.rulebook.badges import badge_named
from farkle.storage.catalogue import parse_loadout
from farkle.text import new_name, one_line
from farkle.words.narration import tell_rename
from net.door.connections import Connections, Peer
from net.door.door import Door
from net.door.marks import marks_of
from net.host.admission import bar, pass_held_by
from net.host.chat import ChatQueue
from net.host.feed import Feed
from net.host.games import Games
from net.host.own_dice import check_may_bring, hand_out
from net.host.roster import Person, Roster
from net.wire import limits
from net.wire.protocol import VERSION, Hello, Named, Refused
from net.wire.refusals import Reason

TIME_TO_REDIAL = 3.0  # seconds that a reopened table waits for its guests, however short the grace


class Seating:
    """Every change to the roster is made, remembered and announced here."""

    def __init__(
        self,
        roster: Roster,
        games: Games,
        door: Door,
        connections: Connections,
        feed: Feed,
        chat: ChatQueue,
        remember: Callable[[], None],
    ) -> None:
        self.people: dict[Peer, Person] = {}
        self._roster, self._games, self._door = roster, games, door
        self._connections, self._feed, self._chat = connections, feed, chat
        self._remember = remember

    def news(self, text: str, about: Person | None = None, *, warning: bool = False) -> None:
        self._roster.changed = True
        self._chat.news(text, warning=warning, minor=bool(about and about.watching))

    # Coming.

    def greet(self, peer: Peer, hello: Hello, name: str | None) -> tuple[Person, str] | None:
        """Seat someone whom the door has passed, as the person with this name or as a newcomer.
        Returns who it is and what to tell the table; or None, if there is no place for them.
        Their dice are checked before anything changes, so that a server can break off there."""
        connections = self._connections
        person = self._roster.by_name(name) if name else None
        came = self._returner(person, hello) if person else self._newcomer(peer, hello)
        if isinstance(came, Refused):
            connections.dismiss(peer, came)
            return None
        found, news = came
        if found.peer:
            connections.refuse(self._detach(found), Reason.REPLACED)
        found.peer, found.covered, found.left = peer, False, False
        self.people[peer] = found
        self._identify(found, peer, hello)
        self._door.welcome(peer, hello)
        self._tell_wish(found)
        return found, " ".join(filter(None, news))

    def _identify(self, person: Person, peer: Peer, hello: Hello) -> None:
        """From now on this person is whoever holds this token or key, and nobody else is."""
        roster = self._roster
        self._door.take_pass(pass_held_by(person))
        for other in roster.everyone:  # as when they watched while they asked for the seat
            if other is not person and other.token == hello.token:
                other.token = other.pin = None
        roster.kicked = [token for token in roster.kicked if token != hello.token]
        person.token, person.pin, person.unclaimed = hello.token, peer.pin, False
        person.phone, person.address = peer.phone, peer.bound_to(phone=peer.phone)
        person.with_code, person.marks = peer.with_code, marks_of(peer, hello)

    def call_back(self, token: str) -> None:
        """Someone who was watching has been given a seat. They dial again, and then take it."""
        watcher = self._roster.by_token(token, watching=True)
        if watcher and watcher.peer and watcher.only_watches:
            watcher.peer.link.abort()

    def seat_bot(self, bot: str) -> None:
        if not self._find_a_seat():
            raise IllegalAction(f"The table is full: it has {self._games.seats} seats.")
        seated = self._roster.add_bot(bot, self._games.rules)
        self.news(f"{seated.name}, a bot, sits down.")
        self._remember()

    def expect_everyone(self) -> None:
        """The table has been reopened, and its guests are dialling it."""
        grace = max(self._games.options.grace or 0, TIME_TO_REDIAL)
        for person in self._roster.everyone:
            person.due_back = self._games.now() + grace

    def _returner(self, person: Person, hello: Hello) -> tuple[Person, list[str]]:
        return person, [self._return_of(person), self._change_brought(person, hello)]

    def _newcomer(self, peer: Peer, hello: Hello) -> tuple[Person, list[str]] | Refused:
        roster, games = self._roster, self._games
        guest = Person("Guest", token=hello.token, pin=peer.pin, wants_seat=not hello.watch)
        try:
            self._equip_as_asked(guest, hello)
        except BadInput as error:
            return Refused(Reason.BAD_DICE, VERSION, one_line(str(error)))
        news, used = hand_out(games, guest, hello)
        watching = hello.watch or games.playing
        if watching and len(roster.watchers) >= limits.WATCHERS:
            return Refused(Reason.CROWDED, VERSION)
        if not watching and not self._find_a_seat():
            return Refused(Reason.FULL, VERSION)
        person = roster.add_guest(new_name(hello.name), hello.token, watching=watching)
        person.wants_seat = guest.wants_seat
        person.loadout, person.badge = guest.loadout, guest.badge
        for spares in used:
            del spares[:1]
        return person, [self._arrival_of(person), *news]

    def _equip_as_asked(self, person: Person, hello: Hello) -> None:
        """They keep whatever the hello leaves out. Raises BadInput."""
        games, asked = self._games, badge_named(hello.badge) if hello.badge else None
        if hello.loadout or asked:
            what, flag = ("dice", "--loadout") if hello.loadout else ("badge", "--badge")
            check_may_bring(games.options, what, flag)
        dice = parse_loadout(hello.loadout, games.rules) if hello.loadout else person.loadout
        badge = person.badge
        if hello.badge:
            badge = asked.name if asked else None
        if (dice, badge) != (person.loadout, person.badge):  # or there is nothing to check
            games.equip(person, dice, badge)

    def _change_brought(self, person: Person, hello: Hello) -> str:
        dice, badge = person.loadout, person.badge
        try:
            self._equip_as_asked(person, hello)
        except BadInput as error:
            stay = ["Their dice stay as they were."] if hello.loadout else []
            stay += ["Their badge stays as it was."] if hello.badge else []
            return " ".join([*stay, one_line(str(error))])
        new = ["different dice"] if person.loadout != dice else []
        new += ["a different badge"] if person.badge != badge else []
        return f"They will have {' and '.join(new)} in the next game." if new else ""

    def make_ready(self, player: Person) -> None:
        """A table that was reopened, or took a guest's copy, may hold dice that were chosen for
        other rules. They must not stop the deal, which may have nobody to hear its refusal."""
        seat = as_allowed(player.seat, self._games.rules, partial(self.news, warning=True))
        if not (seat.loadout or seat.badge):
            player.loadout, player.badge = (), None

    def _arrival_of(self, person: Person) -> str:
        if not person.watching:
            return f"{person.name} joined."
        if not person.wants_seat:
            return f"{person.name} is watching."
        return f"{person.name} is watching, and {self._prospects(person)}."

    def _return_of(self, person: Person) -> str:
        if self._games.playing and person.presence == "covered" and not person.watching:
            return f"{person.name} is back, and takes over from the bot."
        if not (person.marks or self._games.table):  # the seat was held for them
            return f"{person.name} is here."
        return "" if person.phone else f"{person.name} is back."

    # Seats and names.

    def want_seat(self, person: Person, wanted: bool) -> None:
        if person.wants_seat == wanted:
            now = "signed up to play" if wanted else "only watching"
            raise IllegalAction(f"You are already {now} in the next game.")
        person.wants_seat, person.voted = wanted, False
        if wanted:  # the rules may have changed while they only watched
            self.make_ready(person)
        self._tell_wish(person)
        plan = self._prospects(person) if wanted else "will watch the next game"
        self.news(f"{person.name} {plan}.", person)
        self.reseat()
        self._remember()

    def vote(self, person: Person, wish: str) -> None:
        if not person.wants_seat:
            self.want_seat(person, True)
        person.voted = True
        voters, wanted = self._games.voters, f"a rematch {wish}".strip()
        count = f" ({sum(p.voted for p in voters)} of {len(voters)})" if person in voters else ""
        self.news(f"{person.name} votes for {wanted}{count}.", person)

    def reseat(self) -> None:
        """Between games, those who asked to watch get up, and those who are waiting sit down."""
        roster = self._roster
        if self._games.playing:
            return
        for person in [player for player in roster.players if not player.wants_seat]:
            roster.move(person, watching=True)
            person.covered = False  # no bot plays for a spectator
            if person.left or (person.presence == "asleep" and not person.keeps_place):
                roster.remove(person)  # nothing else would clear them away
        for person in self._games.next_seated:
            if person.watching and self._find_a_seat():
                roster.move(person, watching=False)
                self.news(f"{person.name} sits down.")

    def rename(self, person: Person, typed: str) -> None:
        games, old, name = self._games, person.name, renaming(person.name, typed).new
        # The engine sees only the seats, and a spectator's name is taken too.
        if self._roster.by_name(name) not in (None, person):
            raise IllegalAction(f"Someone here is already called {name}.")
        if games.playing and person in games.people and games.renames >= limits.RENAMES:
            raise IllegalAction("Names have changed too often in this game. Wait until it is over.")
        self._roster.free_name(name)
        news = tell_rename(old, name)
        if (table := games.table) and person in games.people:
            seat = games.people.index(person)
            if games.playing:  # a local room makes it a move after the end too, having no roster
                games.record(Rename(table.seats[seat].name, name))
                news = ""  # the move says so
            person.plays_as = table.setup.seats[seat].name
        if not games.playing or person not in games.people:
            games.room_record.tally = games.room_record.tally.renamed({old: name})
        person.name, self._roster.changed = name, True
        self._remember()
        if person.peer:
            self._connections.send(person.peer, Named(name))
        if news:
            self.news(news, person)

    def _tell_wish(self, person: Person) -> None:
        """A phone shows whether its owner is down for the next game."""
        if person.peer and person.phone:
            self._connections.send(person.peer, Sit() if person.wants_seat else Watch())

    def _prospects(self, person: Person) -> str:
        if person in self._games.next_seated:
            return "has a seat in the next game"
        return "gets a seat when one is free"

    def _find_a_seat(self) -> bool:
        """Between games, a full table gives up the seat of someone who is absent."""
        roster = self._roster
        absent = roster.giving_way
        if absent and len(roster.players) >= self._games.seats:
            roster.remove(absent[0])
            self.news(f"{absent[0].name} is not here, and gives up the seat.")
        return len(roster.players) < self._games.seats

    # Going.

    def leave(self, peer: Peer) -> None:
        person = self.people[peer]
        if self._is_waited_for(person):
            self._connections.dismiss(self._detach(person))
            self.news(f"{person.name} is away, and keeps their place.", person)
            return
        self._door.take_pass(pass_held_by(person))
        self._connections.dismiss(self._detach(person))
        self._give_up(person, f"{person.name} left.")

    def _is_waited_for(self, person: Person) -> bool:
        """A terminal has no way to stop for the day but to quit."""
        games = self._games
        if games.options.grace is not None or person.phone:
            return False
        if person.watching or not games.table:
            return person.in_charge
        return games.playing

    def kick(self, person: Person, by: str) -> None:
        person.in_charge = False
        record = self._games.room_record
        record.contacts = [contact for contact in record.contacts if contact.pin != person.pin]
        bar(person, self._roster, self._door)
        self._remember()
        if person.peer:
            self._chat.silence(person.peer)
            self._connections.refuse(self._detach(person), Reason.KICKED)
        self._give_up(person, f"{by} removed {person.name}.")

    def count_heads(self) -> list[float]:
        """Note who has dropped, cover for those away too long, and say how long the others have."""
        while self._connections.departed:
            self._dropped(self._connections.departed.popleft())
        waits = []
        for person in [each for each in self._roster.everyone if not each.peer]:
            if (left := self._games.time_to_return(person)) is None:
                continue
            if left > 0:
                waits.append(left)
            elif not self._games.holds_a_seat(person):
                self._give_up(person, f"{person.name} did not come back.")
            else:
                person.covered = self._roster.changed = True
                if self._games.playing:
                    self.news(f"A bot plays for {person.name} until they are back.", warning=True)
        return waits

    def _dropped(self, peer: Peer) -> None:
        if (person := self.people.get(peer)) is None:
            return
        self._detach(person)
        news, grace = f"{person.name} lost the connection.", self._games.options.grace
        if not person.keeps_place:
            self._roster.remove(person)
        if peer.fault:
            self._chat.silence(peer)
            news = f"{person.name}'s connection was dropped: {peer.fault}."
        elif person.phone:
            self._roster.changed = True
            return
        if self._games.playing and grace and not (person.watching or person.phone):
            news += f" A bot takes over unless they are back within {grace:g} seconds."
        self.news(news, person, warning=not person.watching)

    def _detach(self, person: Person) -> Peer:
        peer, person.peer = person.peer, None
        assert peer
        person.due_back = self._games.now() + (self._games.options.grace or 0)
        person.saw_the_end = not self._games.playing
        person.voted &= person.phone  # a phone drops whenever its screen goes off
        del self.people[peer]
        self._feed.forget(peer)
        return peer

    def _give_up(self, person: Person, news: str) -> None:
        person.voted = False
        self._roster.give_up(person, dealt_in=(dealt_in := self._games.holds_a_seat(person)))
        if dealt_in and self._games.playing:
            news += " A bot plays in their place."
        self.news(news, person)
        self.reseat()
        self._remember()
