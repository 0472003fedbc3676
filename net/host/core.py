"""The host's logic, with no socket or disk: what it does as guests speak and time passes.

- The store hears of a move before anyone else does.
- No method waits. After each call, whoever drives the host calls `tick`, and again within the
  time that it returns; and gets `job` answered by a bot.
"""

import time
from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence

from farkle.errors import IllegalAction
from farkle.game.actions import Decision, Entry
from farkle.game.notation import parse
from farkle.game.table import Table
from farkle.rooms.bot_runner import Job
from farkle.rooms.commands import Command
from farkle.rooms.message import Message
from farkle.rooms.pausing import check_not_paused
from farkle.rooms.rollers import Roller
from farkle.rooms.room import NewGame, News, Refresh, is_sequel, next_order
from farkle.rooms.status import RoomStatus
from farkle.rulebook.rules import Rules
from farkle.storage import record
from net.door.connections import Connections, Peer
from net.door.door import Door, Outcome
from net.door.keys import Keys
from net.door.verdict import Standing
from net.host.admission import standing_of
from net.host.briefing import Briefing
from net.host.catching_up import CatchingUp
from net.host.chat import ChatQueue
from net.host.cohosts import Appointments, put_in_charge
from net.host.feed import Feed
from net.host.games import Games, Store
from net.host.handover import Handing
from net.host.own_dice import note_dice
from net.host.roster import Person, Roster
from net.host.seating import TIME_TO_REDIAL, Seating
from net.host.succession import Succession
from net.wire import protocol
from net.wire.limits import Clock
from net.wire.options import HostOptions
from net.wire.protocol import Backup, Contact, RoomRecord

_SOON = 0.02  # seconds until a queue is looked at again
_WHILE_GATHERING = 0.25


class HostCore(ABC):
    """Joins the host's parts. `Host` adds commands, and the opening and closing of the table."""

    # Set by whoever drives it.
    wake: Callable[[], None] = staticmethod(lambda: None)  # asks for a tick
    check_bot: Callable[[str], object] = staticmethod(lambda bot: None)  # raises BadInput
    on_a_server = False  # nobody is at its keyboard, and no guest's copy is ever taken

    def __init__(
        self,
        rules: Rules,
        roster: Roster,
        options: HostOptions,
        *,
        nonce: int,
        secret: str,
        room_code: str = "",
        roller: Roller,
        clock: Clock,
        store: Store,
        tell: Callable[[News], None],
        room_record: RoomRecord | None = None,
        prover: Callable[[str], str | None] = lambda proof: None,  # whose pin a proof shows
        calendar: Clock = time.time,
    ) -> None:
        self.roster, self.room_record = roster, room_record or RoomRecord()
        self.closed = False
        self._store, self._tell, self._calendar = store, tell, calendar
        self.connections = connections = Connections(clock, options)
        self._now = now = connections.now
        keys = Keys(nonce, room_code, secret, pin=roster.host.pin or "")
        self.door = door = Door(
            connections, self, keys, self.room_record, tell, open=options.open, prover=prover
        )
        self._feed = feed = Feed(connections)
        self.chat = chat = ChatQueue(connections, tell)
        self.games = Games(
            rules,
            options,
            self.room_record,
            roster,
            feed,
            chat,
            roller,
            now,
            lambda: self.stopped,
            tell,
        )
        self.seating = Seating(roster, self.games, door, connections, feed, chat, store.remember)
        self.succession = Succession(roster, self.games, now, self._stamp)
        self.briefing = Briefing(
            roster, self.games, door, self.succession, connections, feed, store.remember
        )
        self._catching_up = CatchingUp(
            roster,
            self.games,
            self.seating,
            self.succession,
            self.briefing,
            connections,
            feed,
            chat,
            self._begin,
            store.remember,
        )
        self.handing = Handing(roster, connections, tell)
        self._shared_on_disk = self.games.shared
        self._held: dict[Peer, protocol.Move] = {}  # moves that wait until the guests are back
        self._sweep_at = 0.0
        self._appointments = Appointments(roster, self.room_record)

    # What there is to see.

    @property
    def table(self) -> Table | None:
        return self.games.table

    @property
    def job(self) -> Job | None:
        return self.games.referee.job if self.games.referee else None

    @property
    def backup(self) -> Backup:
        return self.briefing.backup

    @property
    def successor(self) -> Contact | None:
        """Who has the table, once this host has nothing left to do for it."""
        return None if self.handing.phones else self.succession.successor

    @property
    @abstractmethod
    def status(self) -> RoomStatus: ...

    # From the network, the bots and the clock.

    @abstractmethod
    def obey(self, command: Command, asker: Person) -> None: ...

    def received(self, peer: Peer, data: bytes) -> None:
        self._notice_sleep()
        self.door.received(peer, data)

    def bot_moved(self, job: Job, move: Decision) -> None:
        if self.games.referee:
            self.games.referee.finish(job, move)

    def tick(self) -> float:
        """Do what is due, and return the most seconds that may pass before the next call."""
        if self.closed:
            if self.handing.phones:
                self.connections.sweep()
            return self._now.beat
        self._notice_sleep()
        connections, now = self.connections, self._now()
        # Sweeping a little early, while it is at work anyway, saves a server a fifth of its ticks.
        if now >= self._sweep_at - (self._now.beat / 2 if self.on_a_server else 0):
            self._sweep_at = now + self._now.beat
            connections.sweep()
            self.handing.check_time()
            # It is saved here, not at every move. A server takes no copy, and so never needs it.
            if self._shared_on_disk != self.games.shared and not self.on_a_server:
                self._shared_on_disk = self.games.shared
                self._store.remember()
        for peer in self.succession.overdue() if self.succession.asked else ():
            del self.succession.asked[peer]
            connections.drop(peer)
        at_the_door = self.door.tick()
        company = any(peer not in self.succession.asked for peer in connections.welcomed())
        if self.games.note_company(company):
            self._store.remember()
        self.games.now.run(not self.stopped)
        waits = [self._sweep_at - now, *self.seating.count_heads(), *self._play_on()]
        self._keep_a_cohost(now)
        behind = self._feed.behind and self._feed.flow(self.games.clock)
        if ended := self.games.count_result():
            self.seating.reseat()
            self._store.remember()
        if (roll_due := 0 if ended else self.briefing.due_in(now)) == 0:
            self._call_roll()
            roll_due = self.briefing.due_in(now)
        if self.chat.flow() or behind or connections.departed:
            waits.append(_SOON)
        return min(waits + [wait for wait in (at_the_door, roll_due) if wait is not None])

    def _keep_a_cohost(self, now: float) -> None:
        if person := self._appointments.due(now, self.door, anyone=self.on_a_server):
            self.changed(put_in_charge(person))

    def _notice_sleep(self) -> None:
        connections, succession = self.connections, self.succession
        if self._now.slept() > connections.timeout / 2 and (
            succession.present or succession.absent
        ):
            succession.woke(min(TIME_TO_REDIAL, connections.timeout))
            for peer in connections.welcomed():  # to learn which of them are still there
                connections.ping(peer)

    # The game.

    @property
    def stopped(self) -> bool:
        return self.closed or self.room_record.paused or self.succession.gathering

    def _stamp(self, after: int) -> int:
        """Milliseconds by the calendar, but later than `after` whatever the clocks say."""
        return max(int(self._calendar() * 1000), after + 1)

    def _play_on(self) -> list[float]:
        if self.succession.gathering:
            return [_WHILE_GATHERING]
        while self._held:
            peer, move = self._held.popitem()
            if peer.welcomed:
                self.door.answer(peer, move)
        roster, games = self.roster, self.games
        if (seats := games.starts_at) and len(games.seated) == seats and not roster.who("away"):
            self.deal(None)
        if not games.playing and (voters := games.voters) and all(p.voted for p in voters):
            self.chat.news("Everyone wants a rematch.")
            self.deal(None)
        games.end_if_too_long()
        wait = games.referee.step() if games.referee else None
        return [] if wait is None else [wait]

    def deal(self, first: str | None) -> None:
        """If nobody is named `first`, any `--first` that is still unused counts."""
        roster, games, room_record = self.roster, self.games, self.room_record
        self.seating.reseat()
        try:
            order = self.next_players(first or room_record.first)
        except IllegalAction as refusal:
            if first:
                raise
            order = self.next_players(None)
            self.chat.news(f"--first was not used. {refusal}", warning=True)
        games.count_result()
        roster.players = order
        for player in order:
            self.seating.make_ready(player)
        table = Table(record.new_setup("network", games.rules, roster.seats))
        for person in roster.everyone:
            person.plays_as = None
        room_record.dealt = self._stamp(room_record.dealt)
        room_record.first, room_record.paused = None, False
        self._begin(table)
        games.running().begin()

    def next_players(self, first: str | None) -> list[Person]:
        players = self.roster.players
        seats = [None if player.left else player.seat for player in players]
        if not any(seats):
            raise IllegalAction('Nobody has a seat. Type "sit" or "bot", or wait for a guest.')
        # If whoever started the last game has got up, the next is at the front already.
        rematch = players[0] in self.games.people[:1]
        return [players[n] for n in next_order(seats, first, rematch=rematch)]

    def _begin(self, table: Table, bot_moves: Sequence[int] = ()) -> None:
        self._held.clear()  # they were for the game that this one replaces
        if self.table and not is_sequel(table, self.table):
            for peer in filter(self._feed.follows, self.connections.welcomed()):
                self.connections.drop(peer)  # it dials again, and is then sent the new game
        self.games.take_up(table, bot_moves)
        self._store.begin(table)
        self.briefing.send()
        self.games.begin_feed()
        self._tell(NewGame(table))

    def _play(self, person: Person, entry: Entry, number: int, auto: bool) -> None:
        referee = self.games.running()
        check_not_paused(self.room_record.paused, in_charge=person.in_charge)
        if self.stopped:
            raise IllegalAction("The table is not open yet.")
        referee.play(person, entry, number, auto=auto)

    def check_open(self) -> None:
        """Raises IllegalAction while a reopened table is still waiting for its guests."""
        if self.closed or self.succession.gathering:
            raise IllegalAction("The guests are still coming back. Try again in a few seconds.")

    def changed(self, news: str) -> None:
        """Store a change to the room, and tell everyone of it."""
        self._store.remember()
        self.seating.news(news)
        self._call_roll()

    def _call_roll(self) -> None:
        self.briefing.send()
        self._tell(Refresh())

    # What the door hands on: see `OpenTable`.

    def notice_caller(self) -> None:
        self._notice_sleep()
        self.wake()

    @property
    def summary(self) -> protocol.Summary:
        return self.briefing.summary

    def notice_door(self, *, lasting: bool) -> None:
        self.roster.changed = True
        if lasting:
            self._store.remember()

    def standing(self, peer: Peer, hello: protocol.Hello) -> Standing:
        return standing_of(self.roster, peer, hello, playing=self.games.playing)

    def name_of(self, peer: Peer) -> str | None:
        person = self.seating.people.get(peer)
        return person.name if person else None

    def move(self, peer: Peer, move: protocol.Move) -> Outcome:
        # Its answer is a message, so it can be held. The keyboard's waits in `Running.submit`.
        if self.succession.gathering:
            self._held[peer] = move
            return Outcome()
        self.games.running().table.check_turn(None, None, move.game)  # the referee checks the rest
        self._play(self.seating.people[peer], parse(move.move), move.number, move.auto)
        self.games.note_seen(move.number)
        self.succession.settled = True
        return Outcome(free=True)

    def command(self, peer: Peer, command: Command) -> None:
        self.obey(command, self.seating.people[peer])

    def other(self, peer: Peer, message: Message) -> None:
        match message:
            case protocol.Probe():
                self.connections.dismiss(peer, self.briefing.answer(peer, message))
            case protocol.Copy():
                self._catching_up.receive(peer, message)
            case protocol.Leave():
                self.seating.leave(peer)

    def greet(self, peer: Peer, hello: protocol.Hello, name: str | None) -> None:
        before, contact = self.roster.everyone, self.succession.contact_of(peer.pin)
        if (greeted := self.seating.greet(peer, hello, name)) is None:
            return
        (person, news), connections, fresh = greeted, self.connections, None
        if peer.pin and hello.port and peer.nearby and hello.secret is None:
            person.contact = Contact(peer.pin, peer.address, hello.port)
            fresh = person.contact
        self.succession.review_contacts(fresh)
        note_dice(self.room_record, self.roster)
        self._store.remember()
        connections.send(peer, self.briefing.welcome(person))
        connections.start_pinging(peer)
        known = person in before or bool(contact)
        if not self.on_a_server and self.succession.wants_copy(peer, hello, person, known=known):
            connections.send(peer, self.succession.ask(peer, hello, person))
        else:
            self._catching_up.follow(peer, hello)
        self.roster.changed = True
        if news:
            self.seating.news(news, person)
