"""A game's moves, and the turns that they make up."""

from collections.abc import Sequence
from typing import NamedTuple

from farkle.game.actions import Action, Event
from farkle.game.state import State


class Move(NamedTuple):
    action: Action
    before: State
    after: State
    events: tuple[Event, ...]

    @property
    def ends_turn(self) -> bool:
        before, after = self.before, self.after
        return after.seat != before.seat or after.round != before.round or bool(after.winners)


class Turn(NamedTuple):
    number: int  # from 1, across all players
    first: int  # where its moves begin in the game's list
    moves: tuple[Move, ...]
    round: int
    seat: int
    points: int  # banked; 0 for a farkle, or less with a penalty
    score: int  # afterwards

    @property
    def farkled(self) -> bool:
        return self.points <= 0


def turns(moves: Sequence[Move]) -> list[Turn]:
    """The finished turns."""
    done: list[Turn] = []
    first = 0
    for end, move in enumerate(moves, 1):
        if move.ends_turn:
            before = move.before
            score = move.after.players[before.seat].score
            points = score - before.player.score
            played = tuple(moves[first:end])
            done.append(
                Turn(len(done) + 1, first, played, before.round, before.seat, points, score)
            )
            first = end
    return done
