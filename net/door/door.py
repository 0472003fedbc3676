"""The one way in to a game or a score sheet, for terminals and phones alike.

It checks keys, has each hello judged, and keeps the host's word on who may come. Then it hands
each message on, and returns any refusal. Whoever drives it calls `tick`.
"""

import asyncio
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Protocol

from farkle.errors import FarkleError
from farkle.rooms.commands import Command
from farkle.rooms.message import Message
from farkle.rooms.network import Link, Refusal, refusal_of
from farkle.rooms.room import Notice
from net.door.connections import Connections, Peer
from net.door.keys import KeyCheck, Keys
from net.door.marks import marks_of, pass_of
from net.door.requests import Request, Requests
from net.door.stages import Event, Stage
from net.door.verdict import Admit, Ask, Facts, Refuse, Standing, judge
from net.wire.limits import PASSES
from net.wire.protocol import (
    VERSION,
    Confirm,
    Hello,
    Move,
    Note,
    Probe,
    Prove,
    Refused,
    Rejected,
    RoomRecord,
    Summary,
)
from net.wire.refusals import Reason

_MOST_BARRED = 200
_GUESSED_OUT = (
    "Too many wrong codes have been tried at this table. From now on, everyone new must ask you "
    "to let them in."
)


@dataclass(frozen=True, slots=True)
class Outcome:
    """What came of one message."""

    refusal: Refusal = ""
    free: bool = False  # it does not count against the rate limit


class OpenTable(Protocol):
    """What a door leads to. `move` and `command` refuse by raising FarkleError."""

    closed: bool

    def notice_caller(self) -> None:
        """A phone, or a hello that has waited, is about to be read; or a phone has gone."""

    @property
    def summary(self) -> Summary | None:
        """What a stranger may see. None if there is nobody whom a stranger could ask."""

    def notice_door(self, *, lasting: bool) -> None:
        """Those who ask have changed; or, if `lasting`, the room's record has."""

    def standing(self, peer: Peer, hello: Hello) -> Standing: ...

    def greet(self, peer: Peer, hello: Hello, name: str | None) -> None:
        """Take this peer in as the person of that name, or as a newcomer, by way of `Door.welcome`.
        A table may still refuse for reasons of its own, such as being full."""

    def name_of(self, peer: Peer) -> str | None:
        """None until it is welcomed."""

    def move(self, peer: Peer, move: Move) -> Outcome: ...

    def command(self, peer: Peer, command: Command) -> None: ...

    def other(self, peer: Peer, message: Message) -> None:
        """A look, or any message from someone who is in that is not a move or a command."""


class Door:
    """Terminals and phones alike are read here, under the limits that `connections` keeps."""

    def __init__(
        self,
        connections: Connections,
        table: OpenTable,
        keys: Keys,
        record: RoomRecord,
        tell: Callable[[Notice], None],
        *,
        open: bool = False,
        prover: Callable[[str], str | None] = lambda proof: None,  # whose pin a proof shows
    ) -> None:
        self.connections, self.table, self.keys = connections, table, keys
        self.open, self.prover = open, prover
        self.welcomed: Callable[[], None] = lambda: None  # hears of each who comes in
        # On a server, these two may wait for a worker to check new rules or dice.
        self.take_hello: Callable[[Peer, Hello, Standing], None] = self.decide
        self.take_command: Callable[[Peer, Command], Refusal] = self.obey
        self.requests = Requests(connections, tell)
        self._record, self._tell = record, tell
        self._check = KeyCheck(keys, connections, record, self._counted)

    def tick(self) -> float | None:
        """Returns the most seconds that may pass before the next call, if it is in a hurry."""
        self.requests.announce()
        if self.requests.expire():
            self.table.notice_door(lasting=False)
        return self._check.work()

    # Coming in.

    @property
    def seen_from_outside(self) -> tuple[str, int] | None:
        return (seen.rules, seen.players) if (seen := self.table.summary) else None

    def set_link_secret(self, secret: str) -> None:
        self.keys.link = secret

    def delay_for(self, address: str) -> float:
        return self.connections.delay_for(address)

    def connect(self, link: Link, address: str, *, nearby: bool) -> Peer:
        peer = self.connections.admit(link, address, nearby)
        if self.table.closed:
            self.connections.drop(peer)
        return peer

    def admit(self, link: Link, address: str, code: str = "") -> "PhoneVisit":
        """For a phone on this network. `code` is what its page was given, if anything."""
        peer = self.connect(link, address, nearby=True)
        peer.phone = True
        if not (code or self.keys.invite) and self.table.summary is None:
            self.connections.refuse(peer, Reason.WRONG_TABLE)
        elif not peer.done:
            self._refuse_for(peer, self._check.from_page(peer, code))
        return PhoneVisit(self, peer)

    def _hear(self, peer: Peer, hello: Hello) -> None:
        peer.pin = self.prover(hello.proof) if hello.proof else None
        standing = self.table.standing(peer, hello)
        known = standing.has_a_place and not standing.moved
        with_code = known and standing.with_code
        if reason := self._check.from_hello(peer, hello, known=known, with_code=with_code):
            self.connections.refuse(peer, reason)
            return
        peer.with_code |= with_code
        self.take_hello(peer, hello, standing)
        if peer.with_code and not peer.phone:
            self._check.take_report(hello)

    def decide(self, peer: Peer, hello: Hello, standing: Standing) -> None:
        record, granted = self._record, self.requests.granted(peer, hello)
        has_pass = (own_pass := _pass_of(peer, hello)) in record.passes
        peer.with_code |= record.passes.get(own_pass, False)
        # Only a guest with a code is known by name alone, or a stranger could test for names.
        marks = marks_of(peer, hello, name=peer.with_code)
        facts = Facts(
            standing=standing,
            watch=hello.watch,
            with_code=peer.with_code,
            has_pass=has_pass,
            barred=not has_pass and any(mark in record.barred for mark in marks),
            granted=Admit(_still_free(granted.ask.person, standing)) if granted else None,
            open=self.open,
            locked=record.locked,
            after_kick=record.after_kick,
            guessed_out=self._check.guessed_out,
        )
        match judge(facts):
            case Admit(person):
                self.table.greet(peer, hello, person)
                if peer.welcomed:
                    # An old phone that wakes must not cancel its owner's request from a new one.
                    woke = peer.phone and not granted
                    self.requests.came_in(peer, hello, None if woke else person)
            case Ask() as ask:
                self._have_ask(peer, hello, ask, standing)
            case Refuse(reason):
                self.connections.refuse(peer, reason)

    def _have_ask(self, peer: Peer, hello: Hello, ask: Ask, standing: Standing) -> None:
        name, before = ask.person or standing.name or "", self.requests.names
        trouble = self.requests.add(peer, hello, ask, name, name_taken=standing.name_taken)
        if before != self.requests.names:
            self.table.notice_door(lasting=False)
        if not ask.waits and trouble != Reason.DECLINED:
            self.connections.refuse(peer, ask.reason)
        elif trouble or (seen := self.table.summary) is None:
            self.connections.refuse(peer, trouble or Reason.WRONG_TABLE)
        else:
            peer.move(Event.ASK)
            wait = Refused(ask.reason, VERSION, asking=True, rules=seen.rules, players=seen.players)
            self.connections.send(peer, wait)

    def welcome(self, peer: Peer, hello: Hello) -> None:
        """The table has a place for this peer."""
        peer.move(Event.ADMIT)
        self.give_pass(_pass_of(peer, hello), with_code=peer.with_code)
        self.welcomed()

    def _refuse_for(self, peer: Peer, reason: str) -> None:
        if reason:
            self.connections.refuse(peer, reason)

    def _counted(self) -> None:
        self.table.notice_door(lasting=True)
        self.warn_if_guessed_out()

    def warn_if_guessed_out(self) -> None:
        if self._check.guessed_out and not self.open:
            self._tell(Notice(_GUESSED_OUT, warning=True))

    # The host's word. A pass lets someone come back after losing their connection.

    def let_in(self, typed: str) -> Request:
        """The name may be left out if only one is asking."""
        request = self.requests.grant(typed)
        peer, hello = request.peer, request.hello
        own = marks_of(peer, hello, address=False)
        self._record.barred = [mark for mark in self._record.barred if mark not in own]
        if peer.stage is Stage.ASKING:
            self.take_hello(peer, hello, self.table.standing(peer, hello))
        return request

    def give_pass(self, name: str, *, with_code: bool) -> None:
        others = [each for each in self._record.passes.items() if each[0] != name]
        self._record.passes = dict([*others, (name, with_code)][-PASSES:])

    def take_pass(self, name: str) -> None:
        self.keep_passes(self._record.passes.keys() - {name})

    def keep_passes(self, names: Iterable[str]) -> None:
        kept = set(names)
        self._record.passes = {n: code for n, code in self._record.passes.items() if n in kept}

    def bar(self, marks: Iterable[str]) -> None:
        """Someone has been kicked. They may change every mark, so from now on newcomers ask."""
        self._record.barred = [*self._record.barred, *marks][-_MOST_BARRED:]
        self._record.after_kick = True

    # Messages.

    def received(
        self, peer: Peer, data: bytes, handle: Callable[[Peer, Message], bool] | None = None
    ) -> None:
        self._check.reading = True
        self.connections.read(peer, data, handle or self.answer)

    def answer(self, peer: Peer, message: Message) -> bool:
        """Hand a message on, and send any refusal. True if it was free of the rate limit."""
        outcome = self._hand_on(peer, message)

        def refuse(why: str) -> None:
            if why and isinstance(message, Move):
                self.connections.send(peer, Rejected(message.number, why))
            elif why:
                self.connections.send(peer, Note(why, warning=True))

        if isinstance(outcome.refusal, str):
            refuse(outcome.refusal)
        else:
            later = asyncio.ensure_future(outcome.refusal)
            later.add_done_callback(lambda _: refuse("" if later.cancelled() else later.result()))
        return outcome.free

    def obey(self, peer: Peer, command: Command) -> str:
        """Returns the refusal, if there is one."""
        try:
            self.table.command(peer, command)
        except FarkleError as refusal:
            return refusal_of(refusal)
        return ""

    def ask(self, peer: Peer, data: bytes) -> Refusal:
        """Read one request, and return its refusal in place of sending it."""
        outcome = Outcome()

        def hand_on(peer: Peer, message: Message) -> bool:
            nonlocal outcome
            outcome = self._hand_on(peer, message)
            return outcome.free

        self.received(peer, data, hand_on)
        return outcome.refusal

    def _hand_on(self, peer: Peer, message: Message) -> Outcome:
        match message:
            case Prove():
                self._refuse_for(peer, self._check.begin(peer, message))
            case Confirm():
                self._refuse_for(peer, self._check.confirm(peer, message))
            case Hello():
                self._hear(peer, message)
            case Probe() if peer.phone or not peer.nearby:
                self.connections.refuse(peer, Reason.NEEDS_INVITE)
            case Move():
                try:
                    return self.table.move(peer, message)
                except FarkleError as refusal:
                    return Outcome(refusal_of(refusal))
            case Command():
                return Outcome(self.take_command(peer, message))
            case _:
                self.table.other(peer, message)
        return Outcome()


def _pass_of(peer: Peer, hello: Hello) -> str:
    return pass_of(peer.pin, hello.token, peer.bound_to(phone=peer.phone))


def _still_free(person: str | None, standing: Standing) -> str | None:
    """The place that the host agreed to give, unless its owner has come back to it since."""
    return person if person in (standing.own, standing.absent) else None


@dataclass(frozen=True, slots=True)
class PhoneVisit:
    """One phone's connection, as the page's server holds it."""

    door: Door
    peer: Peer

    @property
    def name(self) -> str | None:
        return self.door.table.name_of(self.peer)

    @property
    def with_code(self) -> bool:
        return self.peer.with_code

    @property
    def turned_away(self) -> bool:
        return self.peer.done

    def received(self, data: bytes) -> None:
        self.door.table.notice_caller()
        self.door.received(self.peer, data)

    def ask(self, data: bytes) -> Refusal:
        self.door.table.notice_caller()
        return self.door.ask(self.peer, data)

    def closed(self) -> None:
        self.door.connections.drop(self.peer)
        self.door.table.notice_caller()
