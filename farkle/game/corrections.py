"""What undo, redo, edit, insert and delete do to a list of actions. The table checks the result."""

from typing import NamedTuple

from farkle.errors import IllegalAction
from farkle.game.actions import (
    Action,
    Amendment,
    Correction,
    Delete,
    Fresh,
    Insert,
    Redo,
    Rewrite,
    Undo,
)
from farkle.game.history import turn_starts


class Splice(NamedTuple):
    """From index `at`, `new` replaces `old`. Each action is paired with whether it ends a turn."""

    at: int
    old: tuple[tuple[Action, bool], ...]
    new: tuple[tuple[Action, bool], ...]


class Corrections:
    """A scored game's actions as they stand, and the changes to them that can be undone."""

    def __init__(self) -> None:
        self.actions: list[tuple[Action, bool]] = []
        self._done: list[Splice] = []
        self._undone: list[Splice] = []

    @property
    def can_undo(self) -> bool:
        return bool(self._done)

    def append(self, action: Action, ends_turn: bool) -> None:
        self.make(Splice(len(self.actions), (), ((action, ends_turn),)))

    def plan(self, entry: Correction) -> Splice:
        """What a correction would change, or IllegalAction."""
        if isinstance(entry, Rewrite):
            return self._rewritten(entry)
        stack = self._done if isinstance(entry, Undo) else self._undone
        if not stack:
            raise IllegalAction(f"There is nothing to {type(entry).__name__.lower()}.")
        at, old, new = stack[-1]
        return Splice(at, new, old)

    def make(self, splice: Splice, entry: Correction | None = None) -> None:
        self.actions[splice.at : splice.at + len(splice.old)] = splice.new
        if isinstance(entry, Undo):
            self._done.pop()
            self._undone.append(splice)
            return
        if isinstance(entry, Redo):
            self._undone.pop()
        else:
            self._undone.clear()
        self._done.append(splice)

    def _rewritten(self, entry: Rewrite) -> Splice:
        starts = turn_starts([ends_turn for _, ends_turn in self.actions])
        last = len(starts) if isinstance(entry, Insert) else len(starts) - 1
        if not 1 <= entry.turn <= last:
            span = (
                f"The turns are numbered 1 to {len(starts) - 1}"
                if starts[1:]
                else "No turn is finished yet"
            )
            raise IllegalAction(f"There is no turn {entry.turn}. {span}.")
        at = starts[entry.turn - 1]
        if isinstance(entry, Insert):
            # It goes after the amendments there, such as the latecomer whose turn was missed.
            at = end = self._past_amendments(at)
        else:
            end = starts[entry.turn]
        new = [each for each in self.actions[at:end] if isinstance(each[0], Amendment)]
        if not isinstance(entry, Delete):
            new.append((entry.total, True))
        # The next player may have turned down a bank that is gone. Their turn stands without that.
        answer = self._past_amendments(end)
        if self.actions[answer : answer + 1] == [(Fresh(), False)]:
            new, end = new + self.actions[end:answer], answer + 1
        return Splice(at, tuple(self.actions[at:end]), tuple(new))

    def _past_amendments(self, at: int) -> int:
        while at < len(self.actions) and isinstance(self.actions[at][0], Amendment):
            at += 1
        return at
