"""Which copy of a table's game wins, and how a host gets that copy from a guest.

This is the only place that says so. Copies differ when computers have played on apart.

1. What people played together beats what somebody played alone. A copy wins if two computers
   surely shared it past the last point at which any two can have shared the other. So a guest who
   left early can't replace the table's game, however long they go on against the bots.
2. Otherwise the copy that has got further wins: the later game, and in one game the more moves.
   So moves that two people saw never give way to fewer, and a save does not get shorter.

A host knows only roughly what it has shared, since its last moves may have gone down a dead link.
That is why rule 1 sets a sure point against a possible one: a move that died with its host must
not undo an evening's play by the guest who took over.

It does not matter who is hosting: a host takes the winning copy from any guest who brings it, with
the one exception in `Succession.believes`. Moves that lose are set aside, and never deleted.
"""

from dataclasses import dataclass, field

from msgspec.structs import replace

from farkle.game.actions import Entry
from farkle.game.table import Table
from farkle.rooms.tally import Tally
from net.wire import limits
from net.wire.checksum import check_of
from net.wire.copying import UNPLAYABLE, read_game, read_moves, read_tally
from net.wire.protocol import Breach, Claim, Copy, Fetch, Hello, Point, Shared


def wins(one: Claim, other: Claim) -> bool:
    """If two copies are level, neither wins, and so the host keeps its own."""
    by_sharing = wins_by_sharing(one, other)
    return _end(_dated_as(one, other)) > _end(other) if by_sharing is None else by_sharing


def wins_by_sharing(one: Claim, other: Claim) -> bool | None:
    """By rule 1 alone. None if that does not part them."""
    one = _dated_as(one, other)
    if played_without(one, other):
        return True
    return False if played_without(other, one) else None


def played_without(one: Claim, other: Claim) -> bool:
    """Rule 1: did people go on with one copy after everyone had left the other?"""
    return _bounds(_dated_as(one, other))[0] > _bounds(other)[1]


def claim_of(hello: Hello) -> Claim:
    return Claim(hello.game, hello.dealt if hello.game else 0, hello.have, hello.shared)


def shared_to(shared: Shared | None, end: Point) -> Shared:
    """A copy that does not say how far it was shared, as a guest's does not, was to its `end`."""
    return shared or Shared(end)


def own_copy(own: Table | None, hello: Hello) -> Table | None:
    """The host's game, if it is the one that this guest has."""
    return own if own and own.setup.id == hello.game else None


def _end(claim: Claim) -> Point:
    return claim.dealt, claim.have


def _bounds(claim: Claim) -> tuple[Point, Point]:
    """How far a copy was surely shared, and at most. A power cut may have cut both short."""
    end = _end(claim)
    shared = shared_to(claim.shared, end)
    return min(shared.surely, end), min(shared.at_most or end, end)


def _dated_as(claim: Claim, other: Claim) -> Claim:
    """A game has one date, though a host that lost its private file had to guess it."""
    if claim.game != other.game or claim.dealt == other.dealt:
        return claim
    surely, at_most = (
        (other.dealt, n) if at == claim.dealt else (0, 0) for at, n in _bounds(claim)
    )
    return replace(claim, dealt=other.dealt, shared=Shared(surely, at_most))


@dataclass(slots=True)
class Arriving:
    """A guest's copy, which comes in parts. It starts as the moves that the host already has."""

    hello: Hello
    entries: list[Entry]
    due: float = 0
    header: str = ""
    tally: Tally | None = None
    pins: dict[str, str] = field(default_factory=dict)
    bot_moves: tuple[int, ...] = ()

    @property
    def next_part(self) -> Fetch:
        return Fetch(self.hello.game, len(self.entries), check_of(self.entries))

    def add(self, part: Copy) -> bool:
        """True if more is to come. Each later part must follow on, so the parts must end."""
        astray = part.first != len(self.entries) and (self.header or part.first)
        if astray or not part.header:
            raise Breach("moves out of order")
        self.entries[part.first :] = read_moves(part.first, part.moves)
        self.header, self.pins, self.bot_moves = part.header, part.pins, part.bot_moves
        self.tally = part.tally and read_tally(part.tally)
        return len(part.moves) >= limits.COPY_MOVES

    @property
    def claim(self) -> Claim:
        """It counts the moves that arrived, not those that the guest said it had."""
        return replace(claim_of(self.hello), have=len(self.entries))

    def replayed(self, own: Table | None) -> Table:
        """A game that the host has too keeps the host's rules and seats."""
        same = own_copy(own, self.hello)
        table = read_game(same.setup if same else self.header, self.entries)
        if table.setup.id != self.hello.game:
            raise Breach(UNPLAYABLE)
        return table
