"""Solving a game here and now, by whichever way is quickest for it.

A short game is solved on numpy before a compiler could have loaded. A longer one goes to the first
kernels if they know its rules and dice, and otherwise to the general kernel.
"""

from ai import Progress
from ai.general.last_turn import solve_last_turns
from ai.general.rounds import solve_rounds
from ai.general.to_target import solve_race
from ai.general.turn import Engine, play_on_numpy
from ai.solution.grid import Grid, estimate
from ai.solution.last_turn import solve_chase
from ai.solution.solution import Solution, solution_of
from farkle.errors import BadInput
from farkle.rulebook.rules import FIRST_KEYS, unknown_to
from farkle.text import listed

AT_ONCE = 0.5  # seconds on numpy: about what it takes just to load the kernels
UNCOMPILED = 2  # and well under what it takes to compile the general one, which is seldom ready
BEARABLE = 60  # seconds on numpy, where there is no numba

KNOWN_KEYS = FIRST_KEYS | {
    *("add_to_triple", "toxic", "keep_all", "scoring.full_house_bonus"),  # through the graph
    *("scoring.alike=sums", "scoring.hands", "scoring.hands=win", "scoring.loose_hands"),
    *("piggyback", "exact_finish", "tie", "farkle_penalty=all"),
}

_SLOWER = 700  # numpy than the first kernels, roughly


def seconds_on_numpy(grid: Grid) -> float:
    return estimate(grid).seconds * _SLOWER


def at_once(grid: Grid) -> bool:
    return seconds_on_numpy(grid) <= (UNCOMPILED if grid.general else AT_ONCE)


def solve_with(engine: Engine, grid: Grid, progress: Progress) -> Solution:
    if unknown := unknown_to(grid.rules, KNOWN_KEYS):
        raise BadInput(f"The solver does not know {listed(unknown)}.")
    solver = solve_rounds if grid.rules.rounds else solve_race
    solved = solver(grid, solve_last_turns(grid), engine, progress)
    return solved if grid.general else solution_of(grid, solve_chase(grid), solved.table)


def solve(grid: Grid, progress: Progress) -> Solution:
    """Raises BadInput if the game needs numba, and there is none."""
    if at_once(grid):
        return solve_with(play_on_numpy, grid, progress)
    from ai import jit

    if not jit.HAVE_NUMBA and seconds_on_numpy(grid) <= BEARABLE:
        return solve_with(play_on_numpy, grid, progress)
    jit.need_numba("Solving a game of this size")
    with jit.compiling(progress) as advance:
        if grid.general:
            from ai.general.kernel import play_compiled

            return solve_with(play_compiled, grid, advance)
        from ai.solver import solve as first_kernels

        return first_kernels.solve(grid, advance)
