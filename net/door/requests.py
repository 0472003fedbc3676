"""Those who wait for the host's word, kept few enough and quiet enough to be read."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass

from farkle.errors import IllegalAction
from farkle.rooms.room import Notice
from farkle.rooms.status import Wish, news_of
from farkle.text import find_name, or_the_only, unused_name
from net.door.connections import Connections, Peer
from net.door.marks import address_mark
from net.door.verdict import Ask
from net.wire import limits
from net.wire.limits import Allowance
from net.wire.protocol import Hello
from net.wire.refusals import Reason

_KEPT = 120.0  # seconds for which a request outlasts its connection
_DECLINED = 600.0  # seconds before someone who was turned away may ask again without a code


@dataclass(eq=False, slots=True)
class Request:
    name: str  # as the host sees it: no two are alike
    ask: Ask
    peer: Peer
    hello: Hello
    announced: bool = False

    @property
    def wish(self) -> Wish:
        return Wish(self.name, self.ask.person, removed=self.ask.reason == Reason.KICKED)

    @property
    def asker(self) -> tuple[str, str]:
        return _asker(self.peer, self.hello)


def _asker(peer: Peer, hello: Hello) -> tuple[str, str]:
    """The host's word is for one token, at one address."""
    return hello.token, peer.address


class Requests:
    def __init__(self, connections: Connections, tell: Callable[[Notice], None]) -> None:
        self._connections, self._tell = connections, tell
        self.tell_cohosts: Callable[[str], None] = lambda news: None
        self._waiting: list[Request] = []  # the oldest first
        self._granted: dict[tuple[str, str], Request] = {}
        self._declined: dict[str, float] = {}  # until when, by token or by address
        self._notices = Allowance(limits.REQUEST_NEWS, connections.now())

    @property
    def names(self) -> tuple[str, ...]:
        return tuple([request.name for request in self._waiting]) if self._waiting else ()

    @property
    def wishes(self) -> tuple[Wish, ...]:
        return tuple([request.wish for request in self._waiting])

    @property
    def with_code(self) -> tuple[str, ...]:
        return tuple(request.name for request in self._waiting if request.peer.with_code)

    def add(self, peer: Peer, hello: Hello, ask: Ask, name: str, *, name_taken: bool) -> str:
        """Returns a reason to refuse, or ""."""
        now = self._connections.now()
        if peer.with_code and self._declined.pop(hello.token, 0) > now:
            return Reason.DECLINED  # once, so that a page that keeps dialling a locked table stops
        marks = () if peer.with_code else _asker(peer, hello)
        if any(self._declined.get(mark, 0) > now for mark in marks):
            return Reason.DECLINED
        own = [each for each in self._waiting if each.peer.address == peer.address]
        for earlier in own:
            same = earlier.hello.token == hello.token
            if (same or earlier.peer.done) and (earlier.name, earlier.ask) == (name, ask):
                self._replace(earlier, peer, hello)
                return ""
            if same:
                self._dismiss(earlier, Reason.REPLACED)
        if not self._make_room(peer):
            return Reason.BUSY
        shown = unused_name(name, [*self.names, *([name] if name_taken and not ask.person else [])])
        self._waiting.append(Request(shown, ask, peer, hello))
        self.announce()
        return ""

    def announce(self) -> None:
        """Tell those in charge of new requests. When they come too fast, one line names several."""
        new = self._waiting and [request for request in self._waiting if not request.announced]
        if new and self._notices.spend(self._connections.now()):
            self._tell(Notice(self._news(new, new[0].peer.address), warning=True))
            self.tell_cohosts(self._news(new))
            for request in new:
                request.announced = True

    @property
    def news_so_far(self) -> str:
        """For a co-host who was not there, or not in charge, when these were announced."""
        announced = [request for request in self._waiting if request.announced]
        return self._news(announced) if announced else ""

    def _news(self, requests: list[Request], address: str = "") -> str:
        wishes = [each.wish for each in sorted(requests, key=lambda r: not r.peer.with_code)]
        return news_of(wishes, len(self._waiting), address)

    def _replace(self, request: Request, peer: Peer, hello: Hello) -> None:
        self._connections.refuse(request.peer, Reason.REPLACED)
        request.peer, request.hello = peer, hello

    def _make_room(self, peer: Peer) -> bool:
        """When the list is full, a request of the busiest address gives way, so that no crowd of
        strangers can keep a friend from asking. Unlike `Connections` and `LimitedServer`, this
        spares those who came with a code."""
        own = [each for each in self._waiting if each.peer.address == peer.address]
        if len(own) >= limits.REQUESTS_PER_ADDRESS:
            if gone := next((each for each in own if each.peer.done), None):
                self._waiting.remove(gone)
            return gone is not None
        if len(self._waiting) >= limits.REQUESTS:
            counts = Counter(each.peer.address for each in self._waiting)
            last = max(
                self._waiting,
                key=lambda r: (not r.peer.with_code, counts[r.peer.address], r.peer.done),
            )
            self._dismiss(last, Reason.BUSY)
        return True

    def grant(self, typed: str) -> Request:
        request = self._find(typed)
        self._waiting.remove(request)
        self._granted[request.asker] = request
        return request

    def granted(self, peer: Peer, hello: Hello) -> Request | None:
        return self._granted.get(_asker(peer, hello))

    def decline(self, typed: str) -> Request:
        request, now = self._find(typed), self._connections.now()
        token, address = request.asker
        self._declined = {who: until for who, until in self._declined.items() if until > now}
        if request.peer.done or not request.peer.with_code:
            self._declined[token] = now + _DECLINED
        self._dismiss(request, Reason.DECLINED)
        if address_mark(request.peer):
            self._declined[address] = now + _DECLINED
            for other in [each for each in self._waiting if each.peer.address == address]:
                self._dismiss(other, Reason.DECLINED)
        return request

    def came_in(self, peer: Peer, hello: Hello, person: str | None) -> None:
        """Nobody need ask for the place of a `person` who is back in it."""
        self._granted.pop(asker := _asker(peer, hello), None)
        for request in tuple(self._waiting):
            if request.asker == asker and not hello.watch:  # one who watches is still asking
                self._dismiss(request, Reason.REPLACED)
            elif person and request.ask.person == person:
                self._dismiss(
                    request, Reason.TAKEN if request.ask.reason == Reason.TAKEN else Reason.DECLINED
                )

    def withdraw_grants(self) -> None:
        self._granted.clear()

    def expire(self) -> bool:
        """Forget those who have been gone for a while. True if the list has changed."""
        if not self._waiting:
            return False
        before, since = len(self._waiting), self._connections.now() - _KEPT
        self._waiting = [r for r in self._waiting if not r.peer.done or r.peer.heard > since]
        return len(self._waiting) < before

    def _find(self, typed: str) -> Request:
        if not self._waiting:
            raise IllegalAction("Nobody is asking to be let in. They ask by joining the table.")
        return self._waiting[find_name(or_the_only(typed, self.names), self.names)]

    def _dismiss(self, request: Request, reason: str) -> None:
        self._waiting.remove(request)
        self._connections.refuse(request.peer, reason)
