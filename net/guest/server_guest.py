"""A guest at a table on a server, which comes back after a restart and is never taken over."""

import random

from farkle.errors import IllegalAction
from farkle.rooms.network import Link
from farkle.rooms.room import Notice
from farkle.text import one_line
from net.guest.guest import Guest
from net.wire import protocol
from net.wire.refusals import MEANINGS, NO_TABLE, RETRY_AFTER, TABLE_REMOVED, Reason

UNTIL_BACK = "The game goes on by itself when it is back."

_IN_ITS_OWN_WORDS = (Reason.GONE, Reason.SHEET, Reason.SERVER_FULL, Reason.BROKEN)
_REFUSALS: dict[str, str] = {
    Reason.WRONG_SECRET: MEANINGS[Reason.WRONG_SECRET],
    Reason.BUSY: f"{MEANINGS[Reason.BUSY]} Ask someone at the table for its link.",
}
_OWN_COPY = "To play your copy of the game on your own network, run: farkle resume --anew"


class ServerGuest(Guest):
    """Only its words and its patience differ from those of a guest on the LAN."""

    on_a_server = True
    _held_off = 0.0  # seconds for which the server has asked it to stay away
    _excuse = ""  # why, as the player was last told

    def take_over(self) -> None:
        raise IllegalAction("This table is on a server, so nobody needs to take it over.")

    def retry_delay(self) -> float:
        """It varies, so that a restarted server is not dialled by all its guests at once."""
        held_off, self._held_off = self._held_off, 0.0
        return held_off + super().retry_delay() * random.uniform(1, 2)

    def lost(self, link: Link) -> None:
        if link is self.link and self.seated:
            self._excuse = ""
        super().lost(link)

    def _host_left(self, *, stopped: bool) -> None:
        self._hang_up(f"The server has stopped. {UNTIL_BACK}")

    def _refused(self, refused: protocol.Refused) -> None:
        """Before it has a seat it stops with an error, where the page, with no way out, waits."""
        if refused.reason not in RETRY_AFTER or not (self.ever_seated or self.table):
            super()._refused(refused)
            return
        self._held_off, excuse = RETRY_AFTER[refused.reason], self._advice(refused)
        news = f'{excuse} Trying again; you can wait, or type "quit".'
        told = self.seated or excuse == self._excuse
        self._excuse = excuse
        self._hang_up(news)
        if not told:
            self._tell(Notice(news, warning=True))

    def _advice(self, refused: protocol.Refused) -> str:
        if refused.reason in NO_TABLE and (self.ever_seated or self.table):
            unfinished = self.table and not self.over
            return f"{TABLE_REMOVED} {_OWN_COPY if unfinished else ''}".strip()
        if refused.reason in _IN_ITS_OWN_WORDS and refused.text:
            return one_line(refused.text)
        return _REFUSALS.get(refused.reason) or super()._advice(refused)
