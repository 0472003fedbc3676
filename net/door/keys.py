"""A table's codes and secrets, and the count that keeps guessing from paying."""

from collections.abc import Callable
from dataclasses import dataclass

from net.door.connections import Connections, Peer
from net.door.stages import Event, Stage
from net.wire import limits
from net.wire.codes import room_letters, same_secret
from net.wire.exchange import Exchange
from net.wire.limits import Allowances
from net.wire.protocol import (
    Breach,
    Challenge,
    Confirm,
    Hello,
    OutOfOrder,
    Prove,
    Proved,
    RoomRecord,
)
from net.wire.refusals import Reason

# Seconds left to the game after each exchange. Without it, 40 at once would crowd out the moves.
_REST = 0.015


@dataclass(slots=True)
class Keys:
    """One that is empty opens nothing."""

    nonce: int | None = None  # in the lobby ID
    room_code: str = ""
    invite: str = ""  # the secret in an invite, or in the link of a table on a server
    link: str = ""  # the secret in the page's address; it can be overheard, so only phones use it
    pin: str = ""  # of this host's certificate


class KeyCheck:
    """Sets `with_code` on a peer that shows a key. Its methods return a reason to refuse, or ""."""

    def __init__(
        self, keys: Keys, connections: Connections, record: RoomRecord, counted: Callable[[], None]
    ) -> None:
        self._keys, self._connections, self._record = keys, connections, record
        self._counted = counted
        self._wrong_secrets = Allowances(limits.WRONG_SECRETS)
        self._queue: dict[Peer, Prove] = {}
        self._served: dict[str, float] = {}  # when each address in the queue last had a turn
        self._next_at = 0.0
        # A message has just been read, and others may be right behind it. An exchange waits for a
        # tick of its own, so that on a slow computer several don't run before a move is read.
        self.reading = False

    @property
    def guessed_out(self) -> bool:
        """From then on no short code is compared, so no guess can be right."""
        return self._record.wrong_codes >= limits.WRONG_CODES

    # Keys that are sent as they are.

    def from_page(self, peer: Peer, typed: str) -> str:
        keys = self._keys
        if (letters := room_letters(typed)) and keys.room_code:
            return self._short(peer, letters, keys.room_code)
        return self._long(peer, typed, keys.link, Reason.WRONG_TABLE, known=False) if typed else ""

    def from_hello(self, peer: Peer, hello: Hello, *, known: bool, with_code: bool) -> str:
        """`known`: it holds a place at the table, and `with_code` if it came there with one."""
        if hello.secret is not None:
            return self._long(
                peer, hello.secret, self._keys.invite, Reason.WRONG_SECRET, known=known
            )
        if not peer.nearby:
            return Reason.NEEDS_INVITE
        if None in (hello.nonce, self._keys.nonce) or with_code or peer.with_code:
            return ""
        wrong = self._short(peer, str(hello.nonce), str(self._keys.nonce))
        return "" if known else wrong

    def take_report(self, hello: Hello) -> None:
        """Add the guesses that a guest saw: by false hosts at it, and at this table's last host."""
        if self._keys.nonce is None:  # there is no short code to guess
            return
        most = max(self._record.wrong_codes, hello.wrong_codes)
        self._count(most + min(hello.missed, limits.TRIES))

    def _short(self, peer: Peer, given: str, code: str) -> str:
        return "" if self.guessed_out else self._settle(peer, same_secret(given, code))

    def _settle(self, peer: Peer, right: bool) -> str:
        peer.with_code = right
        self._count(self._record.wrong_codes + (not right))
        return "" if right else Reason.WRONG_TABLE

    def _count(self, wrong: int) -> None:
        if not self.guessed_out and wrong != self._record.wrong_codes:
            self._record.wrong_codes = min(wrong, limits.WRONG_CODES)
            self._counted()

    def _long(self, peer: Peer, given: str, secret: str, wrong: str, *, known: bool) -> str:
        """A long secret can't be guessed, so a wrong one only slows its own address."""
        right, now = bool(secret) and same_secret(given, secret), self._connections.now()
        if not (self._wrong_secrets.may_try(peer.address, now, right=right) or known):
            return Reason.TOO_MANY_GUESSES
        peer.with_code |= right
        return "" if right else wrong

    # Codes that are proved, and never sent.

    def begin(self, peer: Peer, prove: Prove) -> str:
        if not peer.nearby:
            return Reason.NEEDS_INVITE
        if peer.phone:
            raise OutOfOrder
        if self.guessed_out:
            return Reason.NO_CODES
        peer.move(Event.PROVE)
        self._queue[peer] = prove
        return ""

    def work(self) -> float | None:
        """Answer one peer, taking addresses in turn. Returns the seconds until the next is due."""
        reading, self.reading = self.reading, False
        if not self._queue:
            return None
        now, served = self._connections.now, self._served
        self._queue = queue = {p: m for p, m in self._queue.items() if p.stage is Stage.PROVING}
        if queue and not reading and now() >= self._next_at:
            peer = min(queue, key=lambda each: served.get(each.address, -1))
            self._challenge(peer, queue.pop(peer))
            served[peer.address], self._next_at = now(), now() + _REST
            self._served = {p.address: served.get(p.address, -1) for p in (peer, *queue)}
        return max(0, self._next_at - now()) if queue else None

    def _challenge(self, peer: Peer, prove: Prove) -> None:
        keys = self._keys
        code = keys.room_code if prove.kind == "room" else str(keys.nonce or "")
        if not code:
            self._connections.refuse(peer, Reason.WRONG_TABLE)
            return
        peer.exchange = exchange = Exchange("host", prove.kind, code, keys.pin)
        try:
            exchange.finish(prove.share)
        except Breach:
            self._connections.drop(peer)
            return
        peer.move(Event.CHALLENGE)
        peer.heard = self._connections.now()  # the wait for its turn was not its own silence
        self._connections.send(peer, Challenge(exchange.share))

    def confirm(self, peer: Peer, confirm: Confirm) -> str:
        """The guest confirms first, so it learns nothing until its guess has been counted."""
        assert peer.exchange
        if self.guessed_out:
            return Reason.NO_CODES
        if wrong := self._settle(peer, peer.exchange.confirms("guest", confirm.mac)):
            return wrong
        peer.move(Event.CONFIRM)
        self._connections.send(peer, Proved(peer.exchange.mac("host")))
        return ""
