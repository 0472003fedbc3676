"""Chat and notices for the whole table, paced so that no amount of either crowds out the moves."""

from collections import deque
from collections.abc import Callable

from farkle.errors import IllegalAction
from farkle.room import Chat, News, Notice
from farkle.text import printable
from net import limits
from net.door import Door, Peer
from net.limits import Allowance
from net.protocol import Note, Said

_LONGEST_QUEUE = 500


def one_line(text: str) -> str:
    return printable(" ".join(text.split()))


def chat_line(typed: str) -> str:
    """What this keyboard's player typed, fit to send."""
    text = one_line(typed)
    if not text:
        raise IllegalAction("Say what? Type it after the word, like: say good luck")
    if len(text) > limits.CHAT_LENGTH:
        raise IllegalAction(
            f"That is {len(text):,} characters, and a line of chat holds {limits.CHAT_LENGTH}."
        )
    return text


class Talk:
    def __init__(self, door: Door, tell: Callable[[News], None]) -> None:
        self._door, self._tell = door, tell
        self._allowance = Allowance(limits.TABLE_TALK, door.now())
        self._queue: deque[tuple[Peer | None, Chat | Notice]] = deque()

    def add(self, news: Chat | Notice, source: Peer | None = None) -> None:
        if source and len(self._queue) >= _LONGEST_QUEUE:
            if isinstance(news, Chat):
                self._door.send(source, Note("The table is too noisy: that was not said.", True))
            return
        self._queue.append((source, news))
        self.flow()

    def silence(self, peer: Peer) -> None:
        """Forget what is still waiting from a peer."""
        self._queue = deque(item for item in self._queue if item[0] is not peer)

    def flow(self, *, everything: bool = False) -> bool:
        """Pass on what may be. True if more is waiting."""
        while self._queue and (everything or self._allowance.spend(self._door.now())):
            _, news = self._queue.popleft()
            if isinstance(news, Chat):
                self._door.broadcast(Said(news.name, news.text))
            else:
                self._door.broadcast(Note(news.text[: limits.NOTICE_LENGTH], news.warning))
            self._tell(news)
        return bool(self._queue)
