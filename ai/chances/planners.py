"""Which planner serves a position: a solved game where there is one, and otherwise the estimate."""

from functools import lru_cache

from ai import Progress
from ai.chances.endings import Planner
from ai.chances.estimate.planner import estimate
from ai.chances.fetch import solution
from ai.chances.pair import Pair
from ai.solver.grid import Grid, essentials, grid_for
from farkle.game.state import State
from farkle.rulebook.dice import unnamed
from farkle.rulebook.odds import point_step
from farkle.rulebook.scores import without_history

_pair = lru_cache(maxsize=8)(Pair)


def planner_for(start: State, progress: Progress | None = None) -> Planner:
    rules, players = start.rules, start.players
    if len(players) == 2:
        return _pair(rules, solution(grid_for(rules, players), progress))
    dice = tuple(unnamed(player.loadout) for player in players[start.seat :] + players[: start.seat])
    return estimate(rules, Grid(essentials(without_history(rules)), point_step(rules)), dice)
