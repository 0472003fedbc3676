"""The guest's logic, with no socket, clock or disk of its own.

- Being disconnected is a normal state. While `link` is None and the guest is not `finished`,
  whoever drives it waits `retry_delay()`, dials, and calls `connect`.
- A move is sent again after each reconnection until the table shows what became of it.
- No method waits. After each call the driver calls `tick`, and again within the time returned.
"""

from collections import deque
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import cast, get_args

from msgspec.structs import replace as changed

from farkle.errors import BadInput, IllegalAction
from farkle.game.actions import Bank, Entry, Keep
from farkle.game.engine import apply
from farkle.game.notation import spell
from farkle.game.table import Table
from farkle.rooms.room import Chat, News, Notice, Refresh
from farkle.rulebook.playable import playable
from farkle.rulebook.rules import Rules
from farkle.storage.config import LONGEST_PACE, PACE
from farkle.text import one_line, player_name
from net import limits, protocol
from net.codes import LobbyId, RoomCode, parse_code
from net.guest_side import join_errors
from net.guest_side.replica import Replica
from net.limits import Allowance, Awake, Clock, Rate
from net.protocol import Breach, Hello, Link, Message, OtherVersion, Reader, chat_line, encode
from net.room import Lobby, Member, Presence

Answer = Callable[[str | None], None]  # given None if the move was made, or else why not

_LONGEST_OUTBOX = 100
_FORGIVEN_BREACHES = Rate(1 / 60, 2)
_COST_OF_A_GAME = 20  # in messages, since each one makes a file
_RETRY_DELAYS = (0.05, 0.2, 0.5, 1.0)


@dataclass(slots=True)
class _Pending:
    table: Table
    number: int
    move: Keep | Bank
    answer: Answer
    sent: bool = False


class Guest:
    def __init__(
        self,
        name: str,
        table: Table | None,
        *,
        clock: Clock,
        save: Callable[[Table], None],
        tell: Callable[[News], None],
    ) -> None:
        self.name = name
        self.replica = Replica(table, save, tell)
        self.rules = table.setup.rules if table else Rules()
        self.hints, self.pace = False, PACE
        self.lobby = Lobby()
        self.link: Link | None = None
        self.seated = False  # on this connection
        self.ever_seated = False
        self.watching = False
        self.finished = False
        self.failure: str | None = None  # why, if it finished badly
        self.refusal: str | None = None  # the host's word for it
        self._tell = tell
        self._now = Awake(clock, 1)
        self._timeout = limits.GREETING_TIME
        self._reader = Reader(protocol.TO_GUEST, limits.HOST_MESSAGE)
        self._allowance = Allowance(limits.FROM_HOST, 0)
        self._breaches = Allowance(_FORGIVEN_BREACHES, 0)
        self._chat = Allowance(limits.OWN_CHAT, 0)
        self._outbox: deque[str] = deque()
        self._pending: _Pending | None = None
        self._heard = self._seated_at = self._lost_at = 0.0
        self._deadline: float | None = None
        self._attempts = 0

    @property
    def table(self) -> Table | None:
        return self.replica.table

    @property
    def over(self) -> bool:
        return self.table is not None and self.table.state.over

    @property
    def mine(self) -> frozenset[int]:
        seats = self.table.setup.seats if self.table and not self.watching else ()
        return frozenset(n for n, seat in enumerate(seats) if seat.name == self.name)

    @property
    def seconds_left(self) -> float | None:
        if self._deadline is None or not self.seated:
            return None
        return max(0.0, self._deadline - self._now())

    # From the keyboard.

    def submit(self, entry: Entry, number: int, answer: Answer) -> None:
        """Raises IllegalAction for what can be refused here; otherwise `answer` will be called."""
        table = self.table
        if table is None:
            raise IllegalAction("The game has not started: the host starts it.")
        if self.watching:
            raise IllegalAction("You are watching this game.")
        if not table.state.over and table.state.seat not in self.mine:
            raise IllegalAction(f"It is {table.state.player.name}'s turn.")
        if number != table.number:
            raise IllegalAction("That move was for an earlier throw.")
        if not isinstance(entry, (Keep, Bank)):
            raise IllegalAction("A move is a keep or a bank: the host's computer throws the dice.")
        apply(table.state, entry)
        if self.finished or self._pending:
            raise IllegalAction(self.failure or "Your last move is still on its way to the host.")
        self._pending = _Pending(table, number, entry, answer)

    def say(self, text: str) -> None:
        line = chat_line(text)
        if not self.seated:
            raise IllegalAction("You are not connected, so nobody would hear that.")
        if len(self._outbox) >= _LONGEST_OUTBOX:
            raise IllegalAction("Too much of your chat is still waiting to go. Give it a moment.")
        self._outbox.append(line)
        self._send_chat()

    def close(self, *, leaving: bool) -> None:
        if self.link and self.seated:
            while self._outbox:
                self._send(protocol.Say(self._outbox.popleft()))
            if leaving:
                self._send(protocol.Leave())
        self._finish(None)

    # From the network and the clock.

    def retry_delay(self) -> float:
        self._attempts += 1
        return _RETRY_DELAYS[min(self._attempts, len(_RETRY_DELAYS)) - 1]

    def connect(self, link: Link, hello: Hello) -> None:
        self.link, self.watching, self._heard = link, hello.watch, self._now()
        self._reader = Reader(protocol.TO_GUEST, limits.HOST_MESSAGE)
        if table := self.table:
            hello = changed(hello, game=table.setup.id, have=table.number, check=self.replica.check)
        self._send(hello)

    def received(self, link: Link, data: bytes) -> None:
        if link is not self.link:
            return
        try:
            for message in self._reader.feed(data):
                self._heard = self._now()
                cost = self._handle(message) if self.seated else self._handle_first(message)
                if link is not self.link:
                    return
                if not self._allowance.spend(self._heard, cost):
                    raise Breach("too many messages")
        except OtherVersion as other:
            self.give_up(join_errors.other_version(other.version))
        except Breach as breach:
            if self.ever_seated and self._breaches.spend(self._now()):
                self._hang_up(f"The host sent {breach}, which was ignored. Reconnecting.")
            else:
                self.give_up(f"The host sent {breach}: it does not behave as a farkle table does.")

    def lost(self, link: Link) -> None:
        if link is self.link:
            self._hang_up(
                "The connection to the host is lost."
                + ("" if self.over else " Reconnecting; you can wait, or type quit.")
            )

    def nobody_there(self) -> None:
        """The host's computer says that no table is open. Only a game can be resumed."""
        if self.table is None and self._now() - self._lost_at > self._timeout:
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
        now = self._now()
        if self.link and now - self._heard > self._timeout:
            self.lost(self.link)
        self._settle()
        if (pending := self._pending) and not pending.sent and self.replica.caught_up:
            pending.sent = True
            self._send(protocol.Move(pending.table.setup.id, pending.number, spell(pending.move)))
        self._send_chat()
        return min(self._now.beat, 0.25) if self._outbox else self._now.beat

    # The host's messages. Each handler returns what the message costs against the rate limit.

    def _handle_first(self, message: Message | None) -> int:
        if isinstance(message, protocol.Refused):
            return self._handle(message)
        if not isinstance(message, protocol.Welcome):
            raise Breach("a message out of order")
        try:
            name, rules = player_name(message.name), playable(message.rules)
        except BadInput:
            raise Breach("a welcome that makes no sense") from None
        self._call_roll(message.lobby)
        self.name, self.rules, self.hints = name, rules, message.hints
        self.pace = min(message.pace, LONGEST_PACE)
        self._timeout = max(message.timeout, 0.1)
        self._now.beat = min(self._timeout / 6, 2)
        self.seated = self.ever_seated = True
        self._seated_at = self._now()
        self._tell(Refresh())
        return 1

    def _handle(self, message: Message | None) -> int:
        match message:
            case protocol.Moves():
                self._set_clock(message.clock)
                return 0 if self.replica.extend(message) else 1
            case protocol.Game():
                self.replica.begin(message)
                return _COST_OF_A_GAME
            case protocol.Ping(id=number):
                self._send(protocol.Pong(number))
            case protocol.RollCall():
                self._call_roll(message)
                self._tell(Refresh())
            case protocol.Said(name, text):
                self._tell(Chat(_name(name), one_line(text)))
            case protocol.Note(text, warning):
                self._tell(Notice(one_line(text), warning))
            case protocol.Rejected(number, text):
                self._rejected(number, one_line(text))
            case protocol.Refused(reason):
                self.refusal = reason
                self.give_up(join_errors.refusal(message, self.name))
            case protocol.Bye():
                self._host_left()
            case protocol.Welcome() | protocol.Summary():
                raise Breach("a message out of order")
        return 1

    def _call_roll(self, roll: protocol.RollCall) -> None:
        members = [
            Member(_name(m.name), _presence(m.presence), m.ping, m.host) for m in roll.members
        ]
        self.lobby = replace(
            self.lobby,
            members=tuple(members),
            watchers=tuple(map(_name, roll.watchers)),
            seats=roll.seats,
            lobby_id=_code(roll.lobby_id, LobbyId),
            room_code=_code(roll.room_code, RoomCode),
        )
        self._set_clock(roll.clock)

    def _set_clock(self, seconds: float | None) -> None:
        self._deadline = None if seconds is None else self._now() + seconds

    def _host_left(self) -> None:
        if self.table is None:
            self.give_up("The host closed the table before the game started.")
        elif self.over:
            self.give_up("The host has closed the table.")
        else:
            self._hang_up(
                "The host has left. The game goes on by itself when they run farkle resume; "
                "you can wait for that, or type quit."
            )

    # The move that is on its way.

    def _settle(self) -> None:
        if (pending := self._pending) is None:
            return
        if pending.table.number > pending.number:
            made = pending.table.entries[pending.number] == pending.move
            self._answer(None if made else "Too late: a bot has made that move for you.")
        elif pending.table is not self.table:
            self._answer("That move was for an earlier throw.")

    def _rejected(self, number: int, why: str) -> None:
        self._settle()
        if self._pending and self._pending.sent and self._pending.number == number:
            self._answer(why)

    def _answer(self, refusal: str | None) -> None:
        pending, self._pending = self._pending, None
        if pending:
            pending.answer(refusal)

    # The connection.

    def _send(self, message: Message) -> None:
        if self.link:
            self.link.send(encode(message))
            if self.link.backlog > limits.BACKLOG:
                self.lost(self.link)

    def _send_chat(self) -> None:
        while self.seated and self._outbox and self._chat.spend(self._now()):
            self._send(protocol.Say(self._outbox.popleft()))

    def _hang_up(self, news: str) -> None:
        if self.link:
            self.link.abort()
        was_seated, self.link, self.seated = self.seated, None, False
        self.replica.disconnect()
        if self._pending:
            self._pending.sent = False
        if was_seated:
            self._lost_at = self._now()
            if self._lost_at - self._seated_at > 1:  # don't hammer a host that keeps dropping us
                self._attempts = 0
            self._tell(Notice(news, warning=not self.over))
            self._tell(Refresh())

    def _finish(self, failure: str | None) -> None:
        if self.link:
            self.link.finish()
        self.link, self.seated, self.finished = None, False, True
        self.failure = self.failure or failure
        self._settle()
        self._answer(failure or "You have left the table.")


@lru_cache(maxsize=256)  # each roll call repeats the last one's
def _name(text: str) -> str:
    try:
        return player_name(text)
    except BadInput:
        raise Breach("a name that can't be shown") from None


def _presence(word: str) -> Presence:
    return cast(Presence, word) if word in get_args(Presence) else "away"


@lru_cache(maxsize=4)
def _code(text: str | None, kind: type) -> str | None:
    with suppress(BadInput):
        if text and isinstance(code := parse_code(text), kind):
            return str(code)
    return None
