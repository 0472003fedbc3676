"""What a move is measured by: win chance, or points where there is no win chance to be had."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Protocol

from ai import Progress
from ai.chances.fetch import solution
from ai.chances.plans import plan
from ai.players.builtin import Solved
from ai.points.turn import ActionClass, TurnValues, best_turn, long_run
from ai.solution.grid import grid_for, holds_exactly
from ai.solution.turn import BANK
from farkle.errors import BadInput
from farkle.game.actions import Bank, Keep
from farkle.game.engine import legal_actions
from farkle.game.state import State
from farkle.rulebook.odds import dice_after, farkle_chance
from farkle.rulebook.scoring import keeps

A_WIN = 10_000  # the points that count as one whole win, so that both measures share their marks

Ranking = list[tuple[Keep | Bank, float]]


class Evaluator(Protocol):
    """Every figure is the mover's, in wins."""

    @property
    def by_chance(self) -> bool: ...

    def exact(self, state: State) -> bool: ...

    def throwing(self, state: State) -> float:
        """What a position is worth just before its dice are thrown."""

    def farkled(self, state: State) -> float: ...

    def banked(self, state: State, points: int) -> float: ...

    def ranked(self, state: State) -> Ranking:
        """Every legal move, best first."""


@dataclass(frozen=True, slots=True)
class ByChance:
    progress: Progress | None = None
    by_chance = True

    def exact(self, state: State) -> bool:
        return holds_exactly(state.rules, state.players, state.stake)

    def throwing(self, state: State) -> float:
        return plan(state, self.progress).win(state.stake, state.dice_left)

    def farkled(self, state: State) -> float:
        return plan(state, self.progress).farkle

    def banked(self, state: State, points: int) -> float:
        return plan(replace(state, stake=points), self.progress).win(points, BANK)

    def ranked(self, state: State) -> Ranking:
        return plan(state, self.progress).ranked(state)


@dataclass(frozen=True, slots=True)
class ByPoints:
    """Agrees with the `solved` bot."""

    by_chance = False

    def _turn(self, state: State) -> TurnValues:
        rules = state.rules
        cost = long_run(rules).costs[state.player.farkles] if rules.farkle_penalty else 0
        return best_turn(rules, state.minimum, cost)

    def exact(self, state: State) -> bool:
        return False

    def throwing(self, state: State) -> float:
        return self._turn(state).throw(state.stake, state.dice_left) / A_WIN

    def farkled(self, state: State) -> float:
        return -self._turn(state).cost / A_WIN

    def banked(self, state: State, points: int) -> float:
        return points / A_WIN

    def ranked(self, state: State) -> Ranking:
        turn, paid, worths = self._turn(state), keeps(state.rules, state.showing), {}
        for move in legal_actions(state):
            play = ActionClass(paid[move.dice].points, len(move.dice), isinstance(move, Bank))
            worths[move] = turn.worth(state.stake, state.dice_left, play) / A_WIN
        best, most = Solved()(state), max(worths.values())
        if worths[best] < most:  # the end is in sight, so what counts is whether to risk the stake
            left = dice_after(state.rules, state.dice_left, len(best.dice))
            risked = farkle_chance(state.rules, left) * (state.stake + paid[best.dice].points)
            for move in worths:
                worths[move] = most - risked / A_WIN * (type(move) is not type(best))
        return sorted(worths.items(), key=lambda row: (row[0] != best, -row[1]))


def evaluator_for(states: Iterable[State], progress: Progress | None = None) -> Evaluator:
    """By win chance if all these positions have a rival and can be solved; otherwise by points."""
    try:
        for state in states:
            if len(state.players) == 1:
                return ByPoints()
            solution(grid_for(state.rules, state.players), progress)
    except BadInput:
        return ByPoints()
    return ByChance(progress)
