"""A guest's move on its way to the host."""

from collections.abc import Callable
from dataclasses import dataclass

from farkle.game.actions import Decision, Rename
from farkle.game.notation import spell
from farkle.game.table import Table
from net.wire.protocol import Move

Answer = Callable[[str | None], None]  # given None if the move was made, or else why not


@dataclass(slots=True)
class PendingMove:
    """It is sent again after each reconnection, until the table shows what became of it."""

    table: Table
    number: int
    move: Decision
    auto: bool
    answer: Answer
    sent: bool = False

    @property
    def message(self) -> Move:
        return Move(self.table.setup.id, self.number, spell(self.move), self.auto)

    def fate(self, current: Table | None) -> tuple[bool, str | None]:
        """Whether the game has settled it; and if so None, or why it was not made."""
        entries = self.table.entries
        while self.number < len(entries) and isinstance(entries[self.number], Rename):
            self.number, self.sent = self.number + 1, False  # a rename changes no dice
        if self.number < len(entries):
            made = entries[self.number] == self.move
            return True, None if made else "Too late: a bot has made that move for you."
        return self.table is not current, "That move was for an earlier throw."
