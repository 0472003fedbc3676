"""How two computers tell that their copies of a game are the same."""

import zlib
from collections.abc import Iterable
from itertools import accumulate

from farkle.game.actions import Entry
from farkle.game.notation import spell
from farkle.game.table import Table
from net.wire.protocol import Fetch, Hello


def _checks(moves: Iterable[str], so_far: int = 0) -> list[int]:
    """The running CRC-32 by which a guest shows that its copy of a game is the host's: before
    these moves, and after each."""
    lines = (move.encode() + b"\n" for move in moves)
    return list(accumulate(lines, lambda check, line: zlib.crc32(line, check), initial=so_far))


def check_of(entries: Iterable[Entry]) -> int:
    return _checks(map(spell, entries))[-1]


class Spelt:
    """A game's moves as they are sent. Each is spelt only once, and not until it is needed."""

    def __init__(self, table: Table) -> None:
        self.table = table
        self._moves: list[str] = []
        self._checks = _checks(())  # of each beginning of the game, so a hello costs a look-up

    def moves(self, first: int, most: int) -> tuple[str, ...]:
        self._spell_to(first + most)
        return tuple(self._moves[first : first + most])

    def continues(self, other: Hello | Fetch) -> bool:
        """Is the other computer's copy a beginning of this one?"""
        if other.game != self.table.setup.id or other.have > self.table.number:
            return False
        self._spell_to(other.have)
        return self._checks[other.have] == other.check

    def first_lacking(self, other: Hello | Fetch) -> int:
        """Where to send from: after the moves that it has, or the start if it has other ones."""
        return other.have if self.continues(other) else 0

    def _spell_to(self, number: int) -> None:
        if more := [spell(entry) for entry in self.table.entries[len(self._moves) : number]]:
            self._moves += more
            self._checks[-1:] = _checks(more, self._checks[-1])
