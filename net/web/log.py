"""The news and chat that a room keeps for a phone that wakes, or comes late."""

import secrets
import time
from collections import deque
from collections.abc import Iterable
from itertools import chain, takewhile

from farkle.game.history import Step
from farkle.game.table import Corrected, Table
from farkle.rooms.room import Chat, NewGame, News
from farkle.words.line import Line
from farkle.words.narration import retell, tell
from net.host.chat import Announcement
from net.web.messages import Log
from net.wire.encoding import encode

LINES = 40  # kept of each kind: play, chat and notices

_RETOLD = 12  # moves

Numbered = tuple[int, Line]
Spoken = tuple[int, str, str]  # a line's number, a name, and what they said


class RoomLog:
    """Each kind of line is kept apart, so that a run of moves can't push out what was said."""

    def __init__(self, table: Table | None) -> None:
        """`table` is any game that began before there were phones to tell."""
        self.run = secrets.token_hex(4)
        self.count = 0
        self._play, self._chat, self._notices = (deque[Numbered](maxlen=LINES) for _ in range(3))
        self._sent = (0, 0), b""
        self.latest_play: Line | None = None
        if table:
            story, now = retell(table, frozenset(), last=_RETOLD, brief=True)
            self._keep(self._play, story + now)
            self.latest_play = story[-1] if story else None

    def carry_on(self, chat: Iterable[Spoken]) -> None:
        """For a room that is woken again and again. Its lines are numbered by the clock, so that
        a page which stayed open is shown none of them twice."""
        for number, name, text in chat:
            self.count = max(self.count, number - 1)
            self.add(Chat(name, text), None)
        self.run, self.count = "lasting", max(self.count, time.time_ns() // 1000)

    @property
    def latest_notice(self) -> str:
        return self._notices[-1][1].plain if self._notices else ""

    def after(self, number: int) -> bytes:
        """The message with any later lines. Most phones want the same one."""
        if self._sent[0] != (wanted := (number, self.count)):
            kinds = self._play, self._chat, self._notices
            new = (takewhile(lambda each: each[0] > number, reversed(kind)) for kind in kinds)
            lines = sorted(chain(*new))
            self._sent = wanted, encode(Log(self.run, lines)) if lines else b""
        return self._sent[1]

    def add(self, news: News, table: Table | None) -> None:
        """Notices that are meant only for the host's keyboard are left out."""
        match news:
            case Step() | Corrected() | NewGame():
                kept = self._play
            case Chat():
                kept = self._chat
            case Announcement():
                kept = self._notices
            case _:
                return
        self._keep(kept, lines := tell(news, table, frozenset(), brief=True))
        if lines and kept is self._play:
            self.latest_play = lines[-1]

    def _keep(self, kept: deque[Numbered], lines: Iterable[Line]) -> None:
        for each in lines:
            self.count += 1
            kept.append((self.count, each))
