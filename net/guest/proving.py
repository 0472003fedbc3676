"""A guest's proof that it knows a table's code. It has no I/O, and says nothing of the guest."""

from collections.abc import Callable
from enum import Enum, auto

from farkle.rooms.message import Message
from net.wire import limits
from net.wire.encoding import TO_GUEST, Reader, encode
from net.wire.exchange import Exchange
from net.wire.protocol import (
    VERSION,
    Breach,
    Challenge,
    CodeKind,
    Confirm,
    OutOfOrder,
    Prove,
    Proved,
    Refused,
)
from net.wire.refusals import Reason


class Verdict(Enum):
    RIGHT = auto()  # each end has shown the other that it knows the code
    WRONG = auto()
    UNCHECKED = auto()  # the table has stopped checking codes
    BROKEN = auto()  # it was given up, or the other end does not behave as a table does


class Proving:
    """Send `opening`, and then whatever `received` returns, until there is a `verdict`."""

    def __init__(
        self, kind: CodeKind, code: str, pin: str, may_spend: Callable[[], bool] = lambda: True
    ) -> None:
        self._may_spend = may_spend
        self.verdict: Verdict | None = None
        self.refused: Refused | None = None
        self.spent = False  # the other end has been able to test one guess at the code
        self._exchange = Exchange("guest", kind, code, pin)
        self._reader = Reader(TO_GUEST, limits.GUEST_MESSAGE)
        self.opening = encode(Prove(VERSION, kind, self._exchange.share))

    def received(self, data: bytes) -> bytes:
        try:
            return b"".join(self._answer(each) for each in self._reader.feed(data))
        except Breach:
            self.verdict = Verdict.BROKEN
            return b""

    def _answer(self, message: Message | None) -> bytes:
        match message:
            case _ if self.verdict:
                raise OutOfOrder
            case Challenge(share) if not self.spent and self._may_spend():
                self._exchange.finish(share)
                self.spent = True
                return encode(Confirm(self._exchange.mac("guest")))
            case Proved(mac) if self._exchange.confirms("host", mac):
                self.verdict = Verdict.RIGHT
            case Refused(reason):
                self.refused = message
                self.verdict = Verdict.UNCHECKED if reason == Reason.NO_CODES else Verdict.WRONG
            case _:
                raise OutOfOrder
        return b""
