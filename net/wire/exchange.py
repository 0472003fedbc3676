"""Shows that two computers know the same short code, and gives the code away to neither.

It is SPAKE2, with the host's pin among its inputs, so an exchange can't be passed on to another
table. Someone who lacks the code learns only whether one guess was right.
"""

import hmac
from importlib import import_module
from typing import Literal

from net.wire.protocol import CodeKind, Malformed

Side = Literal["guest", "host"]


def load() -> None:
    """The library takes 0.05 s to import, which is better spent while waiting for the network."""
    import_module("spake2")


class Exchange:
    """One side of one exchange. It takes about 5 ms to make, and as long again to `finish`."""

    def __init__(self, side: Side, kind: CodeKind, code: str, pin: str) -> None:
        from spake2 import SPAKE2_A, SPAKE2_B

        role = SPAKE2_A if side == "guest" else SPAKE2_B
        self._spake = role(code.encode(), idA=f"farkle {kind}".encode(), idB=pin.encode())
        self.share: str = self._spake.start().hex()
        self._key = b""

    def finish(self, theirs: str) -> None:
        try:
            self._key = self._spake.finish(bytes.fromhex(theirs))
        except Exception:  # the library's errors have no common base
            raise Malformed from None

    def mac(self, side: Side) -> str:
        """What that side sends, to confirm that it has the same key."""
        return hmac.digest(self._key, side.encode(), "sha256").hex()

    def confirms(self, side: Side, mac: str) -> bool:
        return bool(self._key) and hmac.compare_digest(self.mac(side), mac)
