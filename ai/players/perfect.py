"""The bot that plays for the best chance of winning. Nothing heavy loads until it must move."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

from ai import Progress
from ai.players.builtin import Solved
from ai.players.goals import Goal
from ai.players.policy import Reads
from farkle.game.state import State
from farkle.game.turn_order import contenders
from farkle.rulebook.dice import Loadout
from farkle.rulebook.rules import Rules

if TYPE_CHECKING:
    from ai.players.tables import Table


def plays_as_solved(contenders: int) -> bool:
    """With nobody to beat, only points are left to play for."""
    return contenders == 1


@dataclass(frozen=True)
class Perfect(Solved):
    progress: Progress | None = None  # hears of any solve that a move has to wait for

    def reads(self, rules: Rules, loadout: Loadout) -> Reads:
        return Reads.EVERYTHING

    def usual(self, state: State) -> "Table":
        if plays_as_solved(len(contenders(state))):
            return super().usual(state)
        from ai.chances.plans import plan
        from ai.players.tables import Worths

        return Worths(plan(state, self.progress))

    def goal(self, state: State) -> tuple[Goal, int]:
        return super().goal(state) if plays_as_solved(len(contenders(state))) else (Goal.NONE, 0)


perfect = Perfect
