"""A guest's move on its way to the host.

The guest's own copy of the game settles it. The page has no copy, so requests.js awaits a receipt.
"""

from collections.abc import Callable
from dataclasses import dataclass

from farkle.errors import IllegalAction
from farkle.game.actions import Decision
from farkle.game.notation import spell
from farkle.game.table import TOO_LATE, Table, outdates_a_move
from net.wire.protocol import Move

Answer = Callable[[str | None], None]  # given None if the move was made, or else why not


@dataclass(slots=True)
class _Move:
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
        if since := next(filter(outdates_a_move, self.table.entries[self.number :]), None):
            made = since == self.move
            return True, None if made else "Too late: a bot has made that move for you."
        return self.table is not current, TOO_LATE


class PendingMove:
    """Holds at most one move, which is sent again after each reconnection until the table shows
    what became of it. Its `answer` is called exactly once."""

    def __init__(self) -> None:
        self._move: _Move | None = None

    def hold(self, table: Table, number: int, move: Decision, auto: bool, answer: Answer) -> None:
        if self._move:
            raise IllegalAction("Your last move is still on its way.")
        self._move = _Move(table, number, move, auto, answer)

    def to_send(self) -> Move | None:
        """Its message, once for each link."""
        if not self._move or self._move.sent:
            return None
        self._move.sent = True
        return self._move.message

    def send_again(self) -> None:
        if self._move:
            self._move.sent = False

    def settle(self, table: Table | None) -> None:
        """Answer it, if the guest's table shows that it was made or never can be."""
        settled, refusal = self._move.fate(table) if self._move else (False, None)
        if settled:
            self.answer(refusal)

    def reject(self, number: int, why: str) -> None:
        if self._move and self._move.sent and self._move.number == number:
            self.answer(why)

    def answer(self, refusal: str | None) -> None:
        move, self._move = self._move, None
        if move:
            move.answer(refusal)
