"""The host's logic, with no socket, clock or disk of its own.

- Only the referee changes the table, and the store hears of a move before anyone else does.
- No method waits. After each call, whoever drives the host calls `tick`, and again within the
  time that it returns; and gets `job` answered by a bot.
"""

from collections.abc import Callable
from typing import Protocol

from farkle.errors import FarkleError, IllegalAction
from farkle.game.actions import Decision, Entry
from farkle.game.history import Step
from farkle.game.notation import parse
from farkle.game.table import Table
from farkle.rooms.bot_runner import Job
from farkle.rooms.referee import Referee
from farkle.rooms.rollers import Roller
from farkle.rooms.room import Chat, NewGame, News, Notice, Refresh
from farkle.rulebook.rules import Rules, title
from farkle.storage.record import new_setup
from farkle.text import one_line
from net import protocol
from net.host_side.chat import ChatQueue
from net.host_side.connections import Connections, Peer
from net.host_side.feed import Feed
from net.host_side.roster import Person, Roster
from net.host_side.seating import Seating
from net.limits import Awake, Clock
from net.protocol import chat_line
from net.room import HostOptions, Lobby

_SOON = 0.02  # seconds until a queue is looked at again
_ROLL_CALL_GAP = 0.25  # changes to the lobby that come closer than this are sent together


class Store(Protocol):
    def begin(self, table: Table) -> None:
        """Save this new game, and each move as it is made."""

    def remember(self) -> None:
        """The roster has changed."""


class Host:
    def __init__(
        self,
        rules: Rules,
        roster: Roster,
        options: HostOptions,
        *,
        nonce: int,
        secret: str,
        roller: Roller,
        clock: Clock,
        store: Store,
        tell: Callable[[News], None],
    ) -> None:
        self.rules, self.roster, self.options = rules, roster, options
        # Three pings to a timeout, whatever was asked for: one late ping must not drop a guest.
        heartbeat = min(options.heartbeat, options.timeout / 3)
        self._now = Awake(clock, min(heartbeat / 2, 2))
        self.connections = Connections(self._now, heartbeat, options.timeout, nonce, secret)
        self._feed = Feed(self.connections)
        self._chat = ChatQueue(self.connections, tell)
        self._seating = Seating(
            rules, roster, options, self.connections, self._feed, self._chat, store.remember
        )
        self._roller, self._store, self._tell = roller, store, tell
        self._sweep_at = self._roll_call_at = 0.0
        self._closed = False

    # What there is to see.

    @property
    def table(self) -> Table | None:
        return self._referee.table if self._referee else None

    @property
    def job(self) -> Job | None:
        return self._referee.job if self._referee and not self._closed else None

    @property
    def seconds_left(self) -> float | None:
        return self._seating.clock

    @property
    def lobby(self) -> Lobby:
        return self._seating.lobby

    @property
    def owes_the_ending(self) -> bool:
        """Is the game over, with a player who dropped before its end still expected back?"""
        if not self._referee or self._seating.playing:
            return False
        return any(not player.saw_the_end for player in self.roster.who("away"))

    def post(self, signs: Lobby) -> None:
        """Change what the lobby shows of the ways in."""
        self._seating.signs, self._seating.changed = signs, True

    # From the host's keyboard. Each raises IllegalAction if it can't be done.

    def submit(self, entry: Entry, number: int) -> None:
        self._running().play(self.roster.host, entry, number)

    def say(self, text: str) -> None:
        self._chat.chat(Chat(self.roster.host.name, chat_line(text)))

    def start(self) -> None:
        if self._referee:
            advice = "" if self._seating.playing else " Type again for a rematch."
            raise IllegalAction(f"The game has already started.{advice}")
        self._deal()

    def again(self) -> None:
        if self._running().mover:
            raise IllegalAction("A rematch comes after this game is over.")
        self.roster.rotate()
        self._deal()

    def add_bot(self, bot: str) -> None:
        self._seating.seat_bot(bot)

    def skip(self, name: str) -> None:
        player = self.roster.named(name)
        self._running().skip(player)
        self._seating.news(f"The host has a bot finish {player.name}'s turn.")

    def kick(self, name: str) -> None:
        self._seating.kick(self.roster.named(name))

    def resume(self, table: Table) -> None:
        """Go on with a saved game, which the store is already watching."""
        self._seating.expect_everyone()
        self._take_up(table)

    def close(self) -> None:
        self._feed.flow(None)
        self._chat.flow(everything=True)
        self._closed = True
        self.connections.shut()

    # From the network, the bots and the clock.

    def received(self, peer: Peer, data: bytes) -> None:
        self.connections.read(peer, data, self._handle)

    def bot_moved(self, job: Job, move: Decision) -> None:
        if self._referee and not self._closed:
            self._referee.finish(job, move)

    def announce(self, text: str, *, warning: bool = False) -> None:
        self._chat.notify(Notice(one_line(text), warning))

    def tick(self) -> float:
        """Do what is due, and return the most seconds that may pass before the next call."""
        if self._closed:
            return self._now.beat
        connections, seating, roster = self.connections, self._seating, self.roster
        if (now := self._now()) >= self._sweep_at:
            self._sweep_at = now + self._now.beat
            connections.sweep()
        waits = [self._sweep_at - now, *seating.count_heads()]
        filled = len(roster.players) == self.options.seats and not roster.who("away")
        if filled and not self._referee:
            self._deal()
        if self._referee and (wait := self._referee.step()) is not None:
            waits.append(wait)
        behind = self._feed.flow(seating.clock)
        if (seating.changed or connections.new_pings) and now >= self._roll_call_at:
            seating.changed = connections.new_pings = False
            self._roll_call_at = now + _ROLL_CALL_GAP
            connections.broadcast(seating.roll_call())
            self._tell(Refresh())
        if self._chat.flow() or behind or connections.departed:
            waits.append(_SOON)
        if seating.changed or connections.new_pings:
            waits.append(max(0, self._roll_call_at - now))
        return min(waits)

    # The game.

    @property
    def _referee(self) -> Referee | None:
        return self._seating.referee

    def _running(self) -> Referee:
        if not self._referee:
            raise IllegalAction("The game has not started. Type start when everyone is in.")
        if self._closed:
            raise IllegalAction("The table is closed.")
        return self._referee

    def _deal(self) -> None:
        table = Table(new_setup("network", self.rules, self.roster.seats))
        self._store.begin(table)
        self._take_up(table)

    def _take_up(self, table: Table) -> None:
        # After a game, a seat may have been given up; nobody is asked to move for it then.
        players = [self.roster.called(seat.name) or Person(seat.name) for seat in table.setup.seats]
        for player in players:
            player.saw_the_end = False
        seating = self._seating
        seating.referee = referee = Referee(
            table, players, self.options, self._roller, self._now, self._moved, seating.news
        )
        seating.changed = True
        self._feed.begin(table)
        self._tell(NewGame(table))
        referee.throw()

    def _moved(self, move: Step) -> None:
        self._feed.add(move.action)  # the next tick sends it, with any throw that follows
        self._tell(move)

    # Guests' messages.

    def _handle(self, peer: Peer, message: protocol.Message) -> bool:
        """True for a move that was made, which no rate limit counts."""
        match message:
            case protocol.Hello():
                self._seating.greet(peer, message)
            case protocol.Look(nonce=nonce):
                self._show(peer, nonce)
            case protocol.Move():
                return self._move(peer, message)
            case protocol.Say(text) if said := one_line(text):
                self._chat.chat(Chat(self._seating.people[peer].name, said), peer)
            case protocol.Leave():
                self._seating.leave(peer)
        return False

    def _move(self, peer: Peer, move: protocol.Move) -> bool:
        try:
            if not self._referee or move.game != self._referee.table.setup.id:
                raise IllegalAction("That move is not for the game that is being played.")
            self._referee.play(self._seating.people[peer], parse(move.move), move.number)
        except FarkleError as refusal:
            self.connections.send(peer, protocol.Rejected(move.number, str(refusal)))
            return False
        return True

    def _show(self, peer: Peer, nonce: int) -> None:
        if objection := self.connections.objection(peer, nonce, None, known=False):
            self.connections.refuse(peer, objection)
            return
        roster, playing = self.roster, self._seating.playing
        summary = protocol.Summary(
            roster.host.name, title(self.rules), len(roster.players), playing
        )
        self.connections.dismiss(peer, summary)
