"""A table's host, as its room sees it: status and commands, opening, handing over and closing."""

from collections.abc import Sequence

from farkle.game.actions import Entry
from farkle.game.table import Table
from farkle.rooms.commands import Command, check_allowed
from farkle.rooms.room import NewGame, Notice
from farkle.rooms.status import Lobby, RoomStatus, rules_to_show
from farkle.storage.record import started_at
from farkle.text import one_line
from net.host.copies import shared_to
from net.host.core import HostCore
from net.host.handlers import handle
from net.host.handover import ask_the_way
from net.host.own_dice import note_dice
from net.host.roster import Person
from net.host.seating import TIME_TO_REDIAL
from net.wire.codes import parse_address
from net.wire.protocol import Backup, Contact, Handover, Note, Shared, Summary


class Host(HostCore):
    @property
    def status(self) -> RoomStatus:
        """As the player at this computer sees it."""
        games, me, lobby = self.games, self.roster.host, self.briefing.lobby
        hosting = self.successor is None
        return RoomStatus(
            rules=rules_to_show(games.table, games.rules),
            mine=frozenset(seat for seat, person in enumerate(games.people) if person is me),
            pace=games.options.pace,
            hints=games.options.hints,
            paused=self.room_record.paused,
            tally=games.tally,
            in_charge=hosting and me.in_charge,
            hosting=hosting,
            on_a_server=self.on_a_server,
            name=me.name,
            lobby=lobby,
            playing=games.playing,
            dealt_in=games.dealt_in,
            connected=hosting,
            seconds_left=games.clock,
            guest_dice=games.options.guest_dice,
            inviting=hosting and bool(games.options.upnp or lobby.invite),
        )

    @property
    def owes_the_ending(self) -> bool:
        """Is the game over, with a player who dropped before its end still expected back?"""
        if not self.table or self.games.playing:
            return False
        return any(not player.saw_the_end for player in self.roster.who("away"))

    # Opening and closing.

    def post(self, ways_in: Lobby) -> None:
        """Change what the lobby shows of the ways in."""
        self.briefing.ways_in, self.roster.changed = ways_in, True
        if ways_in.address and (pin := self.roster.host.pin):
            place = parse_address(ways_in.address)
            self.succession.note(Contact(pin, place.ip, place.port))
            self.door.give_pass(pin, with_code=True)

    def resume(
        self, table: Table | None, bot_moves: Sequence[int] = (), shared: Shared | None = None
    ) -> None:
        """Reopen a table that this computer hosted. The store is already watching its game."""
        expected = [contact.pin for contact in self.succession.absent]
        self._reopen(table, shared, bot_moves, expected, TIME_TO_REDIAL)
        if table:
            self._tell(NewGame(table))
            self.games.running().begin()

    def take_over(
        self,
        table: Table | None,
        backup: Backup,
        shared: Shared | None,
        bot_moves: Sequence[int] = (),
        *,
        handed: bool,
    ) -> None:
        """Open a table at which this computer was a guest."""
        former = next((person.pin for person in backup.people if person.host), None)
        self.succession.former = former
        expected = {*backup.present, *filter(None, [former if handed else None])}
        # A guest finds that a silent host has gone up to a heartbeat later than another does.
        patience = self.connections.heartbeat + TIME_TO_REDIAL
        self._reopen(table, shared, bot_moves, list(expected - {self.roster.host.pin}), patience)
        if not handed and (person := self.roster.by_pin(former)) and not person.host:
            self.roster.give_up(person, dealt_in=self.games.holds_a_seat(person))

    def _reopen(
        self,
        table: Table | None,
        shared: Shared | None,
        bot_moves: Sequence[int],
        expected: list[str],
        patience: float,
    ) -> None:
        self.seating.expect_everyone()
        self.door.warn_if_guessed_out()
        note_dice(self.room_record, self.roster)
        self.succession.gather(expected, patience)
        if table:
            # If we had no time of dealing, any game that a guest holds would seem newer.
            self.room_record.dealt = self.room_record.dealt or _dealt_by(table)
            self.games.shared = shared_to(shared, (self.room_record.dealt, table.number))
            self.games.take_up(table, bot_moves)
            self.games.begin_feed()

    def close(self, *, stopped: bool = False) -> None:
        self._stop()
        self.connections.shut(stopped=stopped)

    def _stop(self) -> None:
        if not self.closed:
            self._feed.flow(None)
            self.chat.flow(everything=True)
            self.closed, self.handing.heir = True, None

    def reached(self, heir: Contact) -> None:
        """That computer has answered a call, so the guests can reach it too."""
        person = self.roster.by_pin(heir.pin)
        if heir == self.handing.heir and person and person.peer and not self.succession.gathering:
            self._feed.flow(None)
            self._name_successor(heir)
            self._call_roll()
            self._give_way(heir, person.name)

    def meet(self, rival: Contact, summary: Summary) -> None:
        """Another computer is hosting this table too."""
        if not self.closed and self.succession.yields_to(rival, summary):
            self._name_successor(rival)
            self._give_way(rival, one_line(summary.host))

    def _name_successor(self, successor: Contact) -> None:
        self.handing.hold_phones()  # first, or the table would seem to be done with
        self.succession.successor = successor

    def _give_way(self, successor: Contact, name: str) -> None:
        """Send the guests on to another host, and close. Phones wait here for its page."""
        self._stop()
        for peer in [each for each in self.connections.peers if not each.done]:
            if peer.backed_up:
                self.connections.dismiss(peer, Handover(successor.pin, name))
            elif peer not in self.handing.phones:
                if peer.welcomed:
                    self.connections.send(peer, Note(ask_the_way(name)))
                self.connections.see_off(peer)
        self._tell(Notice(f"{name} becomes the host, and you become a guest."))
        self.wake()

    def send_phones_on(self, page: str | None) -> None:
        """To the new host's page, or with advice if it has none."""
        heir = self.succession.successor and self.roster.by_pin(self.succession.successor.pin)
        self.handing.send_phones_on(page, heir.name if heir else "Someone else")
        self.close()

    # Moves and commands.

    def submit(self, entry: Entry, number: int, *, auto: bool = False) -> None:
        self._play(self.roster.host, entry, number, auto)

    def obey(self, command: Command, asker: Person | None = None) -> None:
        """Every command comes through here. The asker is by default this computer's player."""
        asker = asker or self.roster.host
        check_allowed(command, in_charge=asker.in_charge)
        handle(command, self, asker)
        self.wake()

    def announce(self, text: str, *, warning: bool = False) -> None:
        self.chat.notify(Notice(one_line(text), warning))
        self.wake()


def _dealt_by(table: Table) -> int:
    """When a game was dealt, in milliseconds. A save gives only the second, so take its end."""
    return max(int(started_at(table.setup).timestamp()) * 1000 + 999, 0)
