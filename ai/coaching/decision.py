"""One choice in a game, as a review judges it."""

from dataclasses import dataclass

from ai.coaching.advice import mark_for
from farkle.game import actions
from farkle.game.state import State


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
        return mark_for(self.cost)
