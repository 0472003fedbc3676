"""What the host's own keyboard can do. Each command raises IllegalAction if it can't be obeyed."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime

from farkle.errors import BadInput, IllegalAction
from farkle.game.actions import Entry
from farkle.game.table import Seat, Table
from farkle.rooms.network import Link
from farkle.rooms.rivals import own_dice
from farkle.rooms.room import PAUSED, Chat, NewGame, Notice
from farkle.rooms.tally import Tally
from farkle.rulebook.rules import Rules, title
from farkle.storage import record
from farkle.storage.rules_file import load_rules
from farkle.text import listed, one_line
from net.door.connections import Peer
from net.host.core import HostCore
from net.host.games import Store as Store
from net.host.handover import ask_the_way
from net.host.own_dice import note_dice
from net.host.roster import Person
from net.host.seating import TIME_TO_REDIAL
from net.wire.options import HostOptions, Lobby, chat_line
from net.wire.protocol import Backup, Bye, Contact, Handover, Note, Shared, Summary


class Host(HostCore):
    """A table's host, and its `HostControls`."""

    # Set by whoever drives it.
    wake: Callable[[], None] = staticmethod(lambda: None)  # asks for a tick
    check_bot: Callable[[str], object] = staticmethod(lambda bot: None)  # raises BadInput

    @property
    def rules(self) -> Rules:
        return self.games.rules

    @property
    def options(self) -> HostOptions:
        return self.games.options

    @property
    def name(self) -> str:
        return self.roster.host.name

    @property
    def mine(self) -> frozenset[int]:
        return frozenset(n for n, person in enumerate(self.games.people) if person.host)

    @property
    def hints(self) -> bool:
        return self.options.hints

    @property
    def pace(self) -> float:
        return self.options.pace

    @property
    def paused(self) -> bool:
        return self.night.paused

    @property
    def tally(self) -> Tally:
        return self.games.tally

    @property
    def seconds_left(self) -> float | None:
        return self.games.clock

    @property
    def owes_the_ending(self) -> bool:
        """Is the game over, with a player who dropped before its end still expected back?"""
        if not self.table or self.games.playing:
            return False
        return any(not player.saw_the_end for player in self.roster.who("away"))

    def seat_of(self, name: str) -> int | None:
        return next((n for n, each in enumerate(self.games.people) if each.name == name), None)

    # Opening and closing.

    def post(self, signs: Lobby) -> None:
        """Change what the lobby shows of the ways in."""
        self.briefing.signs, self.roster.changed = signs, True
        if signs.address and (pin := self.roster.host.pin):
            ip, _, port = signs.address.partition(":")
            self.succession.note(Contact(pin, ip, int(port)))

    def resume(
        self, table: Table | None, bot_moves: Sequence[int] = (), shared: Shared | None = None
    ) -> None:
        """Reopen a table that this computer hosted. The store is already watching its game."""
        expected = [contact.pin for contact in self.succession.absent]
        self._reopen(table, shared, bot_moves, expected, TIME_TO_REDIAL)
        if table:
            self._tell(NewGame(table))
        if not self._stopped and self.games.referee:
            self.games.referee.throw()

    def take_over(
        self, table: Table | None, backup: Backup, shared: Shared | None, *, handed: bool
    ) -> None:
        """Open a table at which this computer was a guest."""
        former = next((person.pin for person in backup.people if person.host), None)
        self.succession.former = former
        expected = {*backup.present, *filter(None, [former if handed else None])}
        if not handed and (person := self.roster.pinned(former)) and not person.host:
            person.left = True
            if person.watching:
                self.roster.remove(person)
        # A guest finds that a silent host has gone up to a heartbeat later than another does.
        patience = self.connections.heartbeat + TIME_TO_REDIAL
        bot_moves = backup.bot_moves if table and backup.game == table.setup.id else ()
        self._reopen(table, shared, bot_moves, list(expected - {self.roster.host.pin}), patience)

    def _reopen(
        self,
        table: Table | None,
        shared: Shared | None,
        bot_moves: Sequence[int],
        expected: list[str],
        patience: float,
    ) -> None:
        self._seating.expect_everyone()
        note_dice(self.night, self.roster)
        self.succession.gather(expected, patience)
        if table:
            # With no record of it, any game that a guest holds would seem the later one.
            self.night.dealt = self.night.dealt or _dealt_by(table)
            self.games.shared = shared or Shared((self.night.dealt, table.number))
            self.games.take_up(table)
            self._feed.begin(table, self.night.dealt)
            if len(bot_moves) == len(table.seats):
                self.games.running().bot_moves = list(bot_moves)

    def close(self, *, stopped: bool = False) -> None:
        self._stop()
        self.connections.shut(stopped=stopped)

    def _stop(self) -> None:
        if not self.closed:
            self._feed.flow(None)
            self._chat.flow(everything=True)
            self.closed, self.handing.heir = True, None

    def hand_over(self, name: str) -> None:
        heirs = self.lobby.heirs
        if len(heirs) == 1 and not name.strip():
            name = heirs[0]
        person = self.roster.named(name, self.games.seated)
        contact = self.succession.contact_of(person.pin)
        if not contact or person.name not in heirs:
            others = f"It could go to {listed(heirs, 'or')}." if heirs else "Nobody here is."
            raise IllegalAction(
                f"{person.name} can't take the table: a new host must be a guest on this network, "
                f"connected from a terminal. {others}"
            )
        self._open_for_play()
        self.handing.offer(person, contact)
        self.wake()

    def reached(self, heir: Contact) -> None:
        """That computer has answered a call, so the guests can reach it too."""
        person = self.roster.pinned(heir.pin)
        if heir == self.handing.heir and person and person.peer and not self.succession.gathering:
            self._feed.flow(None)
            self.handing.hold_phones()
            self.succession.successor = heir
            self._call_roll()
            self._give_way(heir, person.name)

    def meet(self, rival: Contact, summary: Summary) -> None:
        """Another computer is hosting this table too."""
        if not self.closed and self.succession.yields_to(rival, summary):
            self.handing.hold_phones()
            self._give_way(rival, one_line(summary.host))

    def _give_way(self, successor: Contact, name: str) -> None:
        """Send the guests on to another host, and close. Phones wait here for its page."""
        self.succession.successor = successor
        self._stop()
        for peer in [each for each in self.connections.peers if not each.done]:
            if not peer.welcomed:
                self.connections.drop(peer)
            elif peer.backed_up:
                self.connections.dismiss(peer, Handover(successor.pin, name))
            elif peer not in self.handing.phones:
                self.connections.send(peer, Note(ask_the_way(name)))
                self.connections.dismiss(peer, Bye())
        self._tell(Notice(f"The table passes to {name}, and you become a guest."))
        self.wake()

    def send_phones_on(self, page: str | None) -> None:
        """To the new host's page, or with advice if it has none."""
        heir = self.succession.successor and self.roster.pinned(self.succession.successor.pin)
        self.handing.send_phones_on(page, heir.name if heir else "Someone else")
        self.close()

    def admit(self, link: Link, address: str) -> "PhoneVisit":
        peer = self.connections.admit(link, address, nearby=True)
        peer.phone = True
        if self.closed:
            self.connections.drop(peer)
        return PhoneVisit(self, peer, self._seating.people)

    # Playing.

    def submit(self, entry: Entry, number: int, *, auto: bool = False) -> None:
        self._play(self.roster.host, entry, number, auto)

    def start(self, first: str | None = None) -> None:
        if self.games.playing:
            raise IllegalAction("The game has already started.")
        self._stop_gathering()
        self._deal(first or self.night.first, strict=first is not None)
        self.wake()

    def again(self, target: int | None = None, first: str | None = None) -> None:
        if self.games.running().mover:
            raise IllegalAction("A rematch comes after this game is over.")
        self._stop_gathering()
        self._lead(first)  # a wrong name must not change the target
        if target is not None:
            self.set_rules(load_rules(self.rules, target=target))
        self.start(first)

    def pause(self) -> None:
        if not self.games.playing:
            raise IllegalAction("There is nothing to pause just now.")
        self.night.paused = not self.night.paused
        self.games.now.run(not self._stopped)
        self._changed(PAUSED.format("the host types") if self.night.paused else "The game goes on.")

    def skip(self, name: str) -> None:
        player = self.roster.named(name, self.games.seated)
        self.games.running().skip(player)
        self._changed(f"The host has a bot finish {player.name}'s turn.")

    # The next game.

    def set_rules(self, rules: Rules) -> None:
        if self.games.playing:
            raise IllegalAction("The rules can be changed before a game or after it.")
        everyone = self.roster.everyone
        rivals = [p for p in everyone if p.bot and p.loadout == own_dice(p.bot, self.rules)]
        dice = [p.loadout for p in everyone if p not in rivals] + self.night.loadouts
        for loadout in {(), *dice}:
            record.new_setup("network", rules, [Seat("Anyone", loadout=loadout)])
        for rival in rivals:
            rival.loadout = own_dice(rival.bot, rules)
        self.games.set_rules(rules)
        self._changed(f"The next game: {title(rules)}.")

    def set_hints(self, on: bool) -> None:
        self.games.set_hints(on)
        self._changed("Hints are on at this table, for everyone." if on else "Hints are off.")

    # People.

    def say(self, text: str) -> None:
        self._chat.chat(Chat(self.roster.host.name, chat_line(text)))
        self.wake()

    def announce(self, text: str, *, warning: bool = False) -> None:
        self._chat.notify(Notice(one_line(text), warning))
        self.wake()

    def rename(self, name: str) -> None:
        self._rename(self.roster.host, name)
        self.wake()

    def want_seat(self, wanted: bool) -> None:
        self._seating.want_seat(self.roster.host, wanted)
        self.wake()

    def add_bot(self, bot: str) -> None:
        try:
            self.check_bot(bot)
        except BadInput as error:
            raise IllegalAction(str(error)) from None
        self._seating.seat_bot(bot)
        self.wake()

    def kick(self, name: str) -> None:
        self._seating.kick(self.roster.named(name, self.games.seated))
        self.wake()

    def lock(self) -> None:
        self.night.locked = not self.night.locked
        locked = "The table is locked: nobody new can come in."
        self._changed(locked if self.night.locked else "The table is open again.")

    def let_in(self, name: str) -> None:
        self._changed(f"The host lets {self._admission.let_in(name)} in.")

    def _stop_gathering(self) -> None:
        """The host's word to deal ends the wait for guests, unless a copy is on its way."""
        self.succession.expect_nobody()
        self._open_for_play()

    def _changed(self, news: str) -> None:
        self._store.remember()
        self._seating.news(news)
        self._call_roll()
        self.wake()


@dataclass(slots=True)
class PhoneVisit:
    _host: Host
    _peer: Peer
    _people: dict[Peer, Person]

    @property
    def name(self) -> str | None:
        person = self._people.get(self._peer)
        return person.name if person else None

    @property
    def watching(self) -> bool:
        person = self._people.get(self._peer)
        return person is None or person.watching

    def received(self, data: bytes) -> None:
        self._host.received(self._peer, data)
        self._host.wake()

    def closed(self) -> None:
        self._host.connections.drop(self._peer)
        self._host.wake()


def _dealt_by(table: Table) -> int:
    """Milliseconds by the calendar, to the end of the second that the save names."""
    started = datetime.fromisoformat(table.setup.started).replace(tzinfo=UTC)
    return max(int(started.timestamp()) * 1000 + 999, 0)
