"""One choice in a game, as a review judges it."""

from bisect import bisect_right
from dataclasses import dataclass

from ai.coaching.advice import MARKS
from farkle.game import actions
from farkle.game.state import State

MARK_NAMES = ("slip", "mistake", "blunder")


@dataclass(frozen=True, slots=True)
class Decision:
    turn: int  # from 1, across all players
    state: State
    played: actions.Decision
    best: actions.Decision
    cost: float
    at_random: float  # what any legal move, picked blind, would have cost on average

    @property
    def mark(self) -> str | None:
        return (None, *MARK_NAMES)[bisect_right(MARKS, self.cost)]
