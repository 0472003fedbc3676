"""The guest's logic, with no socket, clock or disk of its own.

- Being disconnected is a normal state: see connection.py for them all. While `link` is None and
  the guest is not `finished`, whoever drives it waits `retry_delay()`, dials, and calls `connect`.
- No method waits. After each call the driver calls `tick`, and again within the time returned.
"""

from collections import deque
from collections.abc import Callable

from msgspec.structs import replace

from farkle.errors import IllegalAction
from farkle.game.actions import Entry
from farkle.game.engine import apply
from farkle.game.lettering import lettered
from farkle.game.table import Table, check_players_entry
from farkle.rooms.commands import Command, Say, chat_line
from farkle.rooms.message import Message
from farkle.rooms.network import Link
from farkle.rooms.room import NO_SEAT, NOT_STARTED, Chat, News, Notice, Refresh
from farkle.storage.config import SECONDS
from farkle.text import one_line
from farkle.words.prompts import connection_lost
from net.guest import join_errors
from net.guest.checks import UnknownRule, checked_backup
from net.guest.connection import Event, Stage
from net.guest.known_room import KnownRoom
from net.guest.pending import Answer, PendingMove
from net.wire import limits, protocol
from net.wire.copying import checked_name
from net.wire.encoding import check_fits, encode
from net.wire.limits import Allowance, Clock, Rate
from net.wire.options import HostOptions
from net.wire.protocol import Backup, Breach, Hello, OtherVersion, OutOfOrder
from net.wire.refusals import WHO_MAY_HOST, Reason

_LONGEST_OUTBOX = 100
_FORGIVEN_BREACHES = Rate(1 / 60, 2)
_COST_OF_A_GAME = 20  # counts as this many messages, since each game makes a file
_LOOK_FOR_NEW_HOST = 0.5  # seconds between rounds of dialling
_OFFER_AFTER = 2.0  # seconds without a host


class Guest(KnownRoom):
    """One person's visit to a table, through any number of connections and hosts."""

    on_a_server = False

    def __init__(
        self,
        name: str,
        table: Table | None,
        *,
        clock: Clock,
        save: Callable[[Table], None],
        tell: Callable[[News], None],
        backup: Backup | None = None,
    ) -> None:
        super().__init__(name, table, clock, save, tell, backup)
        self.patience = 0.0  # seconds for which it waits to be let in
        self.asks_for_seat = True  # it waits even if it was only that its name is taken
        self.expects_a_call = False  # the host wants to hand over, so the driver must listen
        self.failure: str | None = None  # why it finished, if it finished badly
        self.refusal: str | None = None  # the `reason` with which the host turned it away
        self._allowance = Allowance(limits.FROM_HOST, 0)
        self._breaches = Allowance(_FORGIVEN_BREACHES, 0)
        self._chat = Allowance(limits.OWN_CHAT, 0)
        self._outbox: deque[str] = deque()
        self._pending = PendingMove()
        self._unanswered = ""  # what to say if the host never answers its request

    @property
    def link(self) -> Link | None:
        return self._connection.link

    @property
    def ever_seated(self) -> bool:
        return self._connection.has_been(Stage.SEATED)

    @property
    def asking(self) -> bool:
        return self.stage is Stage.ASKING

    @property
    def finished(self) -> bool:
        return self._connection.ended

    @property
    def taking_over(self) -> bool:
        """It has finished as a guest, and whoever drives it must now make it the host."""
        return self.stage in (Stage.TAKING_OVER, Stage.HANDED_THE_TABLE)

    @property
    def handed(self) -> bool:
        return self.stage is Stage.HANDED_THE_TABLE

    @property
    def can_take_over(self) -> bool:
        return self.can_host and self._connection.allows(Event.TAKE_OVER)

    # From the keyboard.

    def submit(self, entry: Entry, number: int, answer: Answer, *, auto: bool = False) -> None:
        """Raises IllegalAction for what can be refused here; otherwise `answer` will be called."""
        table = self.table
        if table is None:
            raise IllegalAction(NOT_STARTED)
        if not self.mine:
            raise IllegalAction(NO_SEAT)
        table.check_turn(min(self.mine), number)
        entry = lettered(table.state, check_players_entry(entry))
        apply(table.state, entry)
        if self.finished:
            raise IllegalAction(self._why_finished)
        self._pending.hold(table, number, entry, auto, answer)

    def ask(self, command: Command) -> None:
        """Send the host a command, which it obeys or refuses in a notice."""
        if not self.seated:
            raise IllegalAction("You are not connected, so that was not sent.")
        check_fits(encode(command))
        if not self._chat.spend(self._now()):
            raise IllegalAction("That is too much at once. Wait a moment.")
        self._send(command)

    def take_over(self) -> None:
        if self.seated:
            host = self.lobby.host or "the host"
            raise IllegalAction(
                f'The host is still here. Ask {host} to type "handover {self.name}".'
            )
        if not self.can_take_over:
            raise IllegalAction(
                f"You can't take this table over. {WHO_MAY_HOST} To go on with your own copy of "
                "the game, quit and run: farkle resume --anew"
            )
        self._connection.move(Event.TAKE_OVER)

    def say(self, text: str) -> None:
        line = chat_line(text)
        if not self.seated:
            raise IllegalAction("You are not connected, so nobody would hear that.")
        if len(self._outbox) >= _LONGEST_OUTBOX:
            raise IllegalAction("Too much of your chat is still waiting to go. Wait a moment.")
        self._outbox.append(line)
        self._send_chat()

    def close(self, *, leaving: bool) -> None:
        if self.seated:
            while self._outbox:
                self._send(Say(self._outbox.popleft()))
            if leaving:
                self._send(protocol.Leave())
        self._finish(None)

    # From the network and the clock.

    def retry_delay(self) -> float:
        delay = self._connection.retry_delay()
        return min(delay, _LOOK_FOR_NEW_HOST) if len(self.contacts) > 1 else delay

    def connect(self, link: Link, hello: Hello) -> None:
        self._connection.use(link)
        if table := self.table:
            hello = replace(hello, game=table.setup.id, have=table.number, check=self.replica.check)
        dealt, shared = self.replica.dealt, self.replica.shared
        wrong = self.backup.night.wrong_codes if self.backup else 0
        self._send(replace(hello, dealt=dealt, shared=shared, wrong_codes=wrong))

    def received(self, link: Link, data: bytes) -> None:
        if link is not self.link:
            return
        try:
            for message in self._connection.reader.feed(data):
                self._connection.heard_at = now = self._now()
                cost = self._handle(message) if self.seated else self._handle_first(message)
                if link is not self.link:
                    return
                if not self._allowance.spend(now, cost):
                    raise Breach("too many messages")
        except OtherVersion as other:
            self._refused(protocol.Refused(Reason.VERSION, other.version))
        except UnknownRule as unknown:
            self.give_up(str(unknown))
        except Breach as breach:
            if self.ever_seated and self._breaches.spend(self._now()):
                self._hang_up(f"The host sent {breach}, which was ignored. Reconnecting.")
            else:
                self.give_up(
                    f"The host sent {breach}: it does not seem to be a working farkle table."
                )

    def lost(self, link: Link) -> None:
        if link is self.link:
            choice = "" if self.over else ' You can wait, or type "quit".'
            self._hang_up(connection_lost(self.on_a_server) + choice)

    def nobody_there(self) -> None:
        """The host's computer has no table open. Wait for it only if there is a game to resume."""
        connection = self._connection
        if self.table is None and connection.since(Stage.DIALLING) > connection.timeout:
            self.give_up("The host has gone, and the game had not started.")

    def give_up(self, why: str) -> None:
        """Stop for good. Once the game is over, that is no failure."""
        if self.over and self.ever_seated:
            self._tell(Notice(why))
            self._finish(None)
        else:
            self._finish(why)
        self._tell(Refresh())

    def tick(self) -> float:
        connection = self._connection
        if connection.silent and self.link:
            self.lost(self.link)
        if self.asking and connection.since(Stage.ASKING) >= self.patience:
            self.give_up(self._unanswered)
        self._pending.settle(self.table)
        if self.replica.caught_up and (move := self._pending.to_send()):
            self._send(move)
        if not self.link and connection.since(Stage.DIALLING) > _OFFER_AFTER:
            self._offer_the_table(
                'The host does not answer. If they are gone for good, type "host".'
            )
        self._send_chat()
        soon = self._outbox or (self.can_host and connection.allows(Event.MISS_THE_HOST))
        return min(self._now.beat, 0.25) if soon else self._now.beat

    # The host's messages. Each handler returns what the message costs against the rate limit.

    def _handle_first(self, message: Message | None) -> int:
        waiting = self.asking and isinstance(message, (protocol.Ping, protocol.Bye))
        if waiting or isinstance(message, protocol.Refused):
            return self._handle(message)
        if not isinstance(message, protocol.Welcome):
            raise OutOfOrder
        last_host = self.lobby.host
        self._read_welcome(message)
        if self.ever_seated and self.lobby.host != last_host:
            self._tell(Notice(f"{self.lobby.host} is the host now."))
        self._connection.timeout = timeout = max(message.timeout, SECONDS["timeout"][0])
        self._now.beat = HostOptions(timeout=timeout).beat
        self._connection.move(Event.WELCOME)
        self._tell(Refresh())
        return 1

    def _handle(self, message: Message | None) -> int:
        match message:
            case protocol.Moves():
                self._set_clock(message.clock)
                return 0 if self.replica.extend(message) else 1
            case protocol.GameStart():
                self.replica.begin(message)
                return _COST_OF_A_GAME
            case protocol.Ping(id=number):
                self._send(protocol.Pong(number))
            case protocol.RollCall():
                self._read_roll_call(message)
                self._tell(Refresh())
            case protocol.Rejected(number, text):
                self._pending.settle(self.table)
                self._pending.reject(number, one_line(text))
            case protocol.Refused():
                self._refused(message)
            case protocol.Welcome() | protocol.Summary() | protocol.Challenge() | protocol.Proved():
                raise OutOfOrder
            case _:
                return self._handle_news(message)
        return 1

    def _handle_news(self, message: Message | None) -> int:
        match message:
            case protocol.Said(name, text):
                self._tell(Chat(checked_name(name), one_line(text)))
            case protocol.Note(text, warning):
                self._tell(Notice(one_line(text), warning))
            case protocol.Named():
                self._read_name(message)
            case protocol.Backup():
                self.backup = checked_backup(message)
            case protocol.Fetch():
                self._send(self.replica.copy(message, self.backup))
                return _COST_OF_A_GAME
            case protocol.Offer():
                self.expects_a_call = self.can_host
            case protocol.Handover():
                self._handed_over(message)
            case protocol.Bye(stopped):
                self._host_left(stopped=stopped)
        return 1

    def _advice(self, refused: protocol.Refused) -> str:
        return join_errors.refusal(refused, self.name, "server" if self.on_a_server else "host")

    def _refused(self, refused: protocol.Refused) -> None:
        advice = self._advice(refused)
        wants_to = self.patience and (self.asks_for_seat or refused.reason != Reason.TAKEN)
        if not (refused.asking and wants_to) or self.seated:
            self.refusal = refused.reason
            self.give_up(advice)
        elif self._connection.move(Event.ASK):
            self._unanswered = f"The host has not answered. {advice}"
            self._tell(Notice(f"{advice} Waiting for the host.", warning=True))

    def _host_left(self, *, stopped: bool) -> None:
        # A guest who came between two games has no game of its own, yet the table may go on.
        goes_on = self.backup and (stopped or self.backup.game)
        if self.table is None and not goes_on:
            self.give_up("The host closed the table before the game started.")
        elif self.over and not self.backup:
            self.give_up("The host has closed the table.")
        elif self.over or self.table is None:
            self._hang_up('The host has closed the table. It reopens if they run "farkle resume".')
        else:
            self._hang_up(
                f"The host has left. {join_errors.UNTIL_RESUMED} "
                'You can wait for that, or type "quit".'
            )
        self._offer_the_table('To keep the table going without them, type "host".')

    def _offer_the_table(self, news: str) -> None:
        if self.can_host and self._connection.move(Event.MISS_THE_HOST):
            self._tell(Notice(news, warning=not self.over))

    def _handed_over(self, handover: protocol.Handover) -> None:
        self._hang_up(f"{checked_name(handover.name)} becomes the host.", warning=False)
        if handover.pin == self.pin and self.can_host:
            self._connection.move(Event.HANDOVER)

    # The connection.

    def _send(self, message: Message) -> None:
        if self.link:
            self.link.send(encode(message))
            if limits.has_stopped_reading(self.link.backlog):
                self.lost(self.link)

    def _send_chat(self) -> None:
        while self.seated and self._outbox and self._chat.spend(self._now()):
            self._send(Say(self._outbox.popleft()))

    def _hang_up(self, news: str, *, warning: bool = True) -> None:
        was_seated = self._connection.hang_up()
        self.replica.disconnect()
        self._pending.send_again()
        if was_seated:
            self._tell(Notice(news, warning=warning and not self.over))
            self._tell(Refresh())

    def _finish(self, failure: str | None) -> None:
        self._connection.move(Event.STOP)
        self.failure = self.failure or failure
        self._pending.settle(self.table)
        self._pending.answer(self._why_finished)

    @property
    def _why_finished(self) -> str:
        changed = "The table has changed hosts. Make that move again."
        return self.failure or (changed if self.taking_over else "You have left the table.")
