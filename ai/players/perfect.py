"""The bot that plays for the best chance of winning. Nothing heavy loads until it must move."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal

from ai import Progress
from ai.players.builtin import Solved
from ai.players.goals import Goal
from ai.players.policy import Reads
from farkle.game.state import State, new_game
from farkle.game.turn_order import contenders
from farkle.rulebook.dice import Loadout
from farkle.rulebook.rules import Rules

if TYPE_CHECKING:
    from ai.players.tables import Table


def _start(rules: Rules, players: int, loadouts: Sequence[Loadout]) -> State:
    return new_game(rules, [str(seat) for seat in range(players)], loadouts=loadouts)


def why_estimated(rules: Rules, players: int, loadouts: Sequence[Loadout] = ()) -> str | None:
    """None if such a game is solved exactly."""
    from ai.chances import contest

    return contest.why_estimated(_start(rules, players, loadouts))


def when_exact(state: State) -> Literal["now", "later", "never"]:
    """In a game that can be solved. Until then, the estimate serves."""
    from ai.chances import contest

    grid = contest.grid_of(state)
    if not grid or (when := contest.when_solved(grid, playing=True)) == "now":
        return "now"
    from ai.chances.fetch import is_solved

    return "now" if is_solved(state) else when


def check_size(rules: Rules, players: int, loadouts: Sequence[Loadout] = ()) -> None:
    """Raises BadInput, with the estimate, if the game is too large to solve."""
    if players > 1:
        from ai.chances import contest

        contest.check_size(_start(rules, players, loadouts))


def prepare(
    rules: Rules, players: int, progress: Progress | None = None, loadouts: Sequence[Loadout] = ()
) -> None:
    """Solve or load the game now, so that no move has to wait."""
    if players > 1:
        from ai.chances.plans import plan

        plan(_start(rules, players, loadouts), progress)


@dataclass(frozen=True)
class Perfect(Solved):
    """With nobody to beat, only points are left to play for, and it is `solved`."""

    progress: Progress | None = None  # hears of any solve that a move has to wait for

    def reads(self, rules: Rules, loadout: Loadout) -> Reads:
        return Reads.EVERYTHING

    def usual(self, state: State) -> "Table":
        if len(contenders(state)) == 1:
            return super().usual(state)
        from ai.chances.plans import plan
        from ai.players.tables import Worths

        return Worths(plan(state, self.progress))

    def goal(self, state: State) -> tuple[Goal, int]:
        return super().goal(state) if len(contenders(state)) == 1 else (Goal.NONE, 0)


perfect = Perfect
