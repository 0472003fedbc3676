"""Keeps each guest's copy of the game up to date, at the pace at which that guest reads."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from farkle.game.table import Table
from farkle.rooms.room import is_sequel
from net.door.connections import Connections, Peer
from net.wire.checksum import Spelt
from net.wire.copying import header_of
from net.wire.encoding import encode
from net.wire.protocol import GameStart, Hello, Moves

_WINDOW = 16 << 10  # bytes of backlog at which a guest gets no more moves for now
_CHUNK = 500  # moves in one message


class _Script(Spelt):
    """One game, shared by all who will be sent it."""

    def __init__(self, table: Table, dealt: int, bot_moves: Sequence[int]) -> None:
        super().__init__(table)
        self.id, self.dealt = table.setup.id, dealt
        self._bot_moves = bot_moves  # the referee's own list, which it keeps up to date
        self.sequel: _Script | None = None
        self._latest: object = None
        self._line = b""

    @cached_property
    def header(self) -> str:
        return header_of(self.table.setup)

    def line(self, first: int, clock: float | None) -> tuple[bytes, int]:
        """A message of moves, and their number. Most guests want the same one."""
        wanted = first, min(self.table.number, first + _CHUNK), clock
        if wanted != self._latest:
            self._latest = wanted
            counted = tuple(self._bot_moves) if any(self._bot_moves) else ()
            self._line = encode(Moves(first, self.moves(first, _CHUNK), clock, counted))
        return self._line, wanted[1] - first


@dataclass(slots=True)
class _Place:
    script: _Script | None  # None while waiting for the next game
    sent: int = 0


class Feed:
    """Sends each guest the moves that it lacks, one game after another."""

    def __init__(self, connections: Connections) -> None:
        self._connections = connections
        self._places: dict[Peer, _Place] = {}
        self._behind: dict[Peer, None] = {}
        self._current: _Script | None = None
        self._previous: _Script | None = None  # for a guest who dropped before seeing its end

    def begin(self, table: Table, dealt: int, bot_moves: Sequence[int]) -> None:
        script, last = _Script(table, dealt, bot_moves), self._current
        if last and is_sequel(table, last.table):
            last.sequel = script
        self._previous, self._current = last if last and last.sequel else None, script
        for peer, place in self._places.items():
            if place.script is None:
                self._open(peer, script, 0)
        self._behind = dict.fromkeys(self._places)
        self.flow(None)

    def moved(self) -> None:
        self._behind = dict.fromkeys(self._places)

    def follow(self, peer: Peer, hello: Hello, *, current: bool) -> None:
        """Start feeding a peer: from the `current` game, or else from the next."""
        self._places[peer] = _Place(None)
        if self._current and current:
            script = self._current
            if self._previous and self._previous.continues(hello):
                script = self._previous
            self._open(peer, script, script.first_lacking(hello))
            self._behind[peer] = None

    def continues(self, hello: Hello) -> bool:
        return self._current is not None and self._current.continues(hello)

    def follows(self, peer: Peer) -> bool:
        return peer in self._places

    def forget(self, peer: Peer) -> None:
        self._places.pop(peer, None)
        self._behind.pop(peer, None)

    @property
    def behind(self) -> bool:
        return bool(self._behind)

    def flow(self, clock: float | None) -> bool:
        """Send what can be sent. True if someone is still behind."""
        self._behind = {peer: None for peer in self._behind if not self._caught_up(peer, clock)}
        return self.behind

    def _caught_up(self, peer: Peer, clock: float | None) -> bool:
        while not peer.done and (script := (place := self._places[peer]).script):
            if place.sent == script.table.number:
                if not script.sequel:
                    break
                self._open(peer, script.sequel, 0)
            elif peer.link.backlog > _WINDOW:
                return False
            else:
                line, count = script.line(place.sent, clock)
                self._connections.send(peer, line)
                place.sent += count
        return True

    def _open(self, peer: Peer, script: _Script, first: int) -> None:
        self._places[peer] = _Place(script, first)
        self._connections.send(
            peer, GameStart(script.header, first, script.table.number, script.dealt)
        )
