"""Solving a game here and now: a short one on numpy, and a longer one by the compiled kernel."""

from ai import Progress
from ai.solver.grid import Grid, estimate
from ai.solver.last_turn import solve_last_turns
from ai.solver.rounds import solve_rounds
from ai.solver.solution import Solution
from ai.solver.to_target import solve_race
from ai.solver.turn import TurnBackend, play_on_numpy
from farkle.errors import BadInput
from farkle.rulebook.in_force import unknown_between_turns
from farkle.rulebook.rules import Rules
from farkle.rulebook.scores import without_history
from farkle.text import listed

AT_ONCE = 1.5  # use numpy up to this many seconds: compiling the kernel takes longer
BEARABLE = 60  # seconds on numpy, where there is no numba

# The solver has code of its own for each of these. Every other rule that it can take is on the turn
# graph, and is never named here.
GAME_KEYS = {
    *("target", "rounds", "ending", "tie", "exact_finish", "head_start", "opening", "bank_minimum"),
    *("piggyback", "farkle_penalty", "farkle_penalty=all", "farkle_streak", "score_floor"),
    *("pits", "bump"),
}

_SLOWER = 700  # numpy than the kernel, roughly


def _seconds_on_numpy(grid: Grid) -> float:
    return estimate(grid).seconds * _SLOWER


def at_once(grid: Grid) -> bool:
    return _seconds_on_numpy(grid) <= AT_ONCE


def needs_numba(grid: Grid) -> bool:
    return _seconds_on_numpy(grid) > BEARABLE


def unknown_to_solver(rules: Rules) -> list[str]:
    return unknown_between_turns(without_history(rules), GAME_KEYS)


def solve_with(backend: TurnBackend, grid: Grid, progress: Progress) -> Solution:
    if unknown := unknown_to_solver(grid.rules):
        raise BadInput(f"The solver does not know {listed(unknown)}.")
    solver = solve_rounds if grid.rules.rounds else solve_race
    return solver(grid, solve_last_turns(grid), backend, progress)


def solve(grid: Grid, progress: Progress) -> Solution:
    """Raises BadInput if the game needs numba, and there is none."""
    if at_once(grid):
        return solve_with(play_on_numpy, grid, progress)
    from ai.compute import jit

    if not (jit.HAVE_NUMBA or needs_numba(grid)):
        return solve_with(play_on_numpy, grid, progress)
    jit.need_numba("Solving a game of this size")
    with jit.compiling(progress) as advance:
        from ai.solver.kernel import play_compiled

        return solve_with(play_compiled, grid, advance)
