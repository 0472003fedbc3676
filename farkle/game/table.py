"""The table holds a game's list of moves. Everything else watches it or feeds it."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Literal

from farkle.errors import IllegalAction
from farkle.game.actions import Action, Add, Bank, Correction, Edit, Entry, Keep, Redo, Roll, Undo
from farkle.game.engine import apply
from farkle.game.history import Move, turns
from farkle.game.state import State, new_game
from farkle.rulebook.rules import Rules
from farkle.text import LONGEST_NAME, unused_name

Kind = Literal["local", "network", "score"]  # `score` is a game with real dice


@dataclass(frozen=True, slots=True)
class Seat:
    name: str
    bot: str | None = None


def bot_seat(bot: str, taken: Iterable[str]) -> Seat:
    """A seat named after its bot: `Rookie`, `Threshold 300`, or a user's function's name."""
    family, _, detail = bot.strip().partition(":")
    name = detail if detail.isidentifier() else f"{family} {detail}"
    return Seat(unused_name(name[:LONGEST_NAME].strip().capitalize(), taken), bot.strip())


@dataclass(frozen=True, slots=True, kw_only=True)
class Setup:
    """All that is known of a game before its first throw."""

    id: str
    started: str  # ISO 8601, UTC
    kind: Kind
    rules: Rules
    seats: tuple[Seat, ...]


@dataclass(frozen=True, slots=True)
class Corrected:
    """The list of moves was rewritten: its end, `removed`, gave way to `added`."""

    entry: Correction
    removed: tuple[Move, ...]
    added: tuple[Move, ...]


Change = Move | Corrected
Watcher = Callable[[Change], None]


def entry_of(change: Change) -> Entry:
    return change.action if isinstance(change, Move) else change.entry


class Table:
    def __init__(self, setup: Setup, entries: Iterable[Entry] = ()) -> None:
        self.setup = setup
        self.start = new_game(setup.rules, [seat.name for seat in setup.seats])
        self.state = self.start
        self.moves: list[Move] = []  # the game as it stands, after any corrections
        self.entries: list[Entry] = []  # all that was submitted: the lines of the record
        self._done: list[Change] = []
        self._undone: list[Change] = []
        self._watchers: list[Watcher] = []
        for entry in entries:
            self.submit(entry)

    @property
    def number(self) -> int:
        """The number that the next entry will have, from 0."""
        return len(self.entries)

    @property
    def seats(self) -> tuple[Seat, ...]:
        """Everyone playing, latecomers included."""
        seats = self.setup.seats
        return seats + tuple(Seat(late.name) for late in self.state.players[len(seats) :])

    def watch(self, watcher: Watcher) -> None:
        """Watchers hear of each change in the order added, so the one that saves goes first."""
        self._watchers.append(watcher)

    def submit(self, entry: Entry, *, seat: int | None = None, number: int | None = None) -> Change:
        """Apply an entry or raise IllegalAction, checking who sent it and when, if given."""
        state = self.state
        if seat is not None and seat != state.seat and not state.over:
            raise IllegalAction(f"It is {state.player.name}'s turn.")
        if number is not None and number != len(self.entries):
            raise IllegalAction("That move was for an earlier throw.")
        if self.setup.kind != "score" and not isinstance(entry, (Roll, Keep, Bank)):
            raise IllegalAction("That is only for keeping score with real dice.")
        change = self._change(entry)
        self.entries.append(entry)
        for watcher in self._watchers:
            watcher(change)
        return change

    def _change(self, entry: Entry) -> Change:
        if isinstance(entry, (Undo, Redo)):
            return self._step(entry)
        change: Change
        if isinstance(entry, Edit):
            change = self._splice(entry, *_edited(self.moves, entry))
        else:
            change = Move(entry, self.state, *apply(self.state, entry))
            self.moves.append(change)
            self.state = change.after
        self._done.append(change)
        self._undone.clear()
        return change

    def _step(self, entry: Undo | Redo) -> Corrected:
        back = isinstance(entry, Undo)
        source, sink = (self._done, self._undone) if back else (self._undone, self._done)
        if not source:
            raise IllegalAction(f"There is nothing to {'undo' if back else 'redo'}.")
        change = source.pop()
        sink.append(change)
        old, new = ((), (change,)) if isinstance(change, Move) else (change.removed, change.added)
        return self._splice(entry, new, old) if back else self._splice(entry, old, new)

    def _splice(self, entry: Correction, old: tuple[Move, ...], new: tuple[Move, ...]) -> Corrected:
        self.moves[len(self.moves) - len(old) :] = new
        self.state = self.moves[-1].after if self.moves else self.start
        return Corrected(entry, old, new)


def _edited(moves: list[Move], edit: Edit) -> tuple[tuple[Move, ...], tuple[Move, ...]]:
    """The moves from an edited turn onwards: as they were, and as they become."""
    played = turns(moves)
    if not 1 <= edit.turn <= len(played):
        span = f"Turns run from 1 to {len(played)}" if played else "No turn is finished yet"
        raise IllegalAction(f"There is no turn {edit.turn}. {span}.")
    turn = played[edit.turn - 1]
    old = moves[turn.first :]
    joins = [move.action for move in turn.moves if isinstance(move.action, Add)]
    actions: list[Action] = [*joins, edit.total, *(move.action for move in old[len(turn.moves) :])]
    new: list[Move] = []
    state, number = old[0].before, edit.turn
    for action in actions:
        try:
            new.append(Move(action, state, *apply(state, action)))
        except IllegalAction as error:
            if number == edit.turn:
                raise
            raise IllegalAction(_spoilt(number, action, state, error)) from None
        state = new[-1].after
        number += new[-1].ends_turn
    return tuple(old), tuple(new)


def _spoilt(number: int, action: Action, state: State, error: IllegalAction) -> str:
    if state.over:
        return f"Nothing changed: the game would be over before turn {number}. Undo back to there."
    what = f"adding {action.name}" if isinstance(action, Add) else f"{state.player.name}'s"
    return f"Nothing changed: turn {number} ({what}) would no longer be legal. {error}"
