"""Which planner serves a position: a solved game where there is one, and otherwise the estimate."""

from functools import lru_cache

from ai import Progress
from ai.chances.contest import turn_start
from ai.chances.endings import Planner
from ai.chances.fetch import solution_for
from ai.chances.pair import Pair
from ai.chances.several import Several
from ai.solver.grid import Grid, essentials
from ai.solver.solution import Solution
from farkle.game.state import State
from farkle.rulebook.dice import unnamed
from farkle.rulebook.odds import point_step
from farkle.rulebook.rules import Rules


@lru_cache(maxsize=4)
def _reading(rules: Rules, solved: Solution) -> Planner:
    return Pair(rules, solved) if solved.grid.seats == 2 else Several(rules, solved)


def estimate_for(state: State) -> Planner:
    from ai.chances.estimate.planner import estimate

    rules, start = state.rules, turn_start(state)
    in_order = start.players[start.seat :] + start.players[: start.seat]
    dice = tuple(unnamed(player.loadout) for player in in_order)
    return estimate(rules, Grid(essentials(rules), point_step(rules)), dice)


def planner_for(state: State, progress: Progress | None = None) -> Planner:
    """For the player to move, among those who can still win."""
    solved = solution_for(state, progress)
    return _reading(state.rules, solved) if solved else estimate_for(state)
