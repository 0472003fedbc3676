"""A game's moves, and the turns that they make up."""

from collections.abc import Sequence
from typing import NamedTuple

from farkle.game.actions import Action, Banked, Bumped, Event, Farkled, Skipped
from farkle.game.state import State

_TURN_ENDS = frozenset([Banked, Farkled, Skipped])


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


def turns(moves: Sequence[Step]) -> list[Turn]:
    """The finished turns."""
    done: list[Turn] = []
    first = 0
    for end, move in enumerate(moves, 1):
        after = move.after
        # No turn ends with dice showing or points at stake. Asking that first is a quarter faster.
        if not (after.showing or after.stake) and move.ends_turn:
            before = move.before
            score = after.players[before.seat].score
            points = move.gain(before.seat)
            played = tuple(moves[first:end])
            done.append(
                Turn(len(done) + 1, first, played, before.round, before.seat, points, score)
            )
            first = end
    return done
