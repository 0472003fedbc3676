"""Chat and notices for the whole table, paced so that no amount of either crowds out the moves."""

from collections import deque
from collections.abc import Callable

from farkle.errors import IllegalAction
from farkle.rooms.room import Chat, News, Notice
from net.door.connections import Connections, Peer
from net.wire import limits
from net.wire.encoding import encode
from net.wire.limits import Allowance
from net.wire.protocol import Note, Said

_LONGEST_QUEUE = 500


class Announcement(Notice):
    """A notice for the whole table, and not for the host's keyboard alone."""

    __slots__ = ()


class ChatQueue:
    def __init__(self, connections: Connections, tell: Callable[[News], None]) -> None:
        self._connections, self._tell = connections, tell
        self._allowance = Allowance(limits.TABLE_TALK, connections.now())
        self._gallery = Allowance(limits.SPECTATOR_NEWS, connections.now())
        self._notices: deque[Notice] = deque(maxlen=_LONGEST_QUEUE)
        self._chat: deque[tuple[Peer | None, Chat]] = deque()

    def notify(self, notice: Notice) -> None:
        self._notices.append(notice)
        self._flow_notices()

    def news(self, text: str, *, warning: bool = False, minor: bool = False) -> None:
        """When `minor` things happen too fast to follow, only the roll call shows them."""
        if not minor or self._gallery.spend(self._connections.now()):
            self.notify(Notice(text, warning))

    def chat(self, chat: Chat, source: Peer | None = None) -> None:
        """It waits for `flow`, by which time a flood has been noticed and silenced."""
        if len(self._chat) >= _LONGEST_QUEUE:
            raise IllegalAction("Too many people are chatting, so that was not sent. Try again.")
        self._chat.append((source, chat))

    def silence(self, peer: Peer) -> None:
        """Forget what is still waiting from a peer."""
        self._chat = deque(item for item in self._chat if item[0] is not peer)

    def flow(self, *, everything: bool = False) -> bool:
        """Pass on what may be, notices first. True if more is waiting."""
        self._flow_notices(everything)
        while self._chat and (everything or self._allowance.spend(self._connections.now())):
            _, chat = self._chat.popleft()
            self._connections.broadcast(Said(chat.name, chat.text))
            self._tell(chat)
        return bool(self._notices or self._chat)

    def _flow_notices(self, everything: bool = False) -> None:
        while self._notices and (everything or self._allowance.spend(self._connections.now())):
            notice = self._notices.popleft()
            note = encode(Note(notice.text, notice.warning))
            for peer in self._connections.welcomed():
                if not peer.phone:  # which reads it in the room's log, even if it is asleep now
                    self._connections.send(peer, note)
            self._tell(Announcement(notice.text, notice.warning))
