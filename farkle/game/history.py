"""A game's moves, and the turns that they make up."""

from bisect import bisect
from collections.abc import Iterable, Sequence
from itertools import compress, count, pairwise
from typing import NamedTuple

from farkle.game.actions import (
    Action,
    Bank,
    Banked,
    Bumped,
    Event,
    Farkle,
    Farkled,
    Keep,
    Roll,
    Skip,
    Skipped,
    Total,
)
from farkle.game.state import State

_TURN_ENDS = frozenset([Banked, Farkled, Skipped])
# Whether any other action ends a turn is known without playing it, as `Step.ends_turn` must.
# So `Table.load` need not replay a game at each edit.
MAY_END_A_TURN, ENDS_A_TURN = (Roll, Keep), (Bank, Total, Farkle, Skip)


class Step(NamedTuple):
    """An action, with what it did."""

    action: Action
    before: State
    after: State
    events: tuple[Event, ...]

    @property
    def ends_turn(self) -> bool:
        return not _TURN_ENDS.isdisjoint(map(type, self.events))

    @property
    def farkled(self) -> bool:
        return Farkled in map(type, self.events)

    def gain(self, seat: int) -> int:
        """What it added to a seat's score. Someone who has just joined had none."""
        before = self.before.players
        return self.after.players[seat].score - (before[seat].score if seat < len(before) else 0)

    @property
    def bumps(self) -> list[Bumped]:
        return [event for event in self.events if isinstance(event, Bumped)]


class Turn(NamedTuple):
    number: int  # from 1, across all players
    first: int  # where its moves begin in the game's list
    moves: tuple[Step, ...]
    round: int
    seat: int
    points: int  # banked; 0 for a farkle or a skip, or less with a penalty
    score: int  # afterwards

    @property
    def farkled(self) -> bool:
        return self.moves[-1].farkled


def turn_starts(ends_turn: Iterable[bool]) -> list[int]:
    """Where turn 1 begins in a game's list of moves, and then each later one."""
    return [0, *compress(count(1), ends_turn)]


def turns(moves: Sequence[Step]) -> list[Turn]:
    """The finished turns."""
    # No turn ends with dice showing or points at stake. Asking that first is a quarter faster.
    ends = [not (move.after.showing or move.after.stake) and move.ends_turn for move in moves]
    done: list[Turn] = []
    for number, (first, end) in enumerate(pairwise(turn_starts(ends)), 1):
        last = moves[end - 1]
        seat, played = last.before.seat, tuple(moves[first:end])
        points, score = last.gain(seat), last.after.players[seat].score
        done.append(Turn(number, first, played, last.before.round, seat, points, score))
    return done


def numbered(moves: Sequence[Step]) -> list[tuple[int, Step]]:
    """Each move, with the number of its turn."""
    starts = turn_starts(move.ends_turn for move in moves)
    return [(bisect(starts, place), move) for place, move in enumerate(moves)]
