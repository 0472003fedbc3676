"""Solving a game here and now: a small one on numpy, and any other by the compiled kernels."""

from ai import Progress
from ai.solution.grid import Grid
from ai.solution.last_turn import solve_chase
from ai.solution.solution import Solution, solution_of
from ai.solver import small

AT_ONCE = 0.5  # seconds on numpy: about what it takes just to load the kernels
BEARABLE = 60  # seconds on numpy, where there is no numba


def at_once(grid: Grid) -> bool:
    return small.seconds(grid) <= AT_ONCE


def solve(grid: Grid, progress: Progress) -> Solution:
    """Raises BadInput if the game needs numba, and there is none."""
    chase = solve_chase(grid)
    if not at_once(grid):
        from ai import jit

        if jit.HAVE_NUMBA or small.seconds(grid) > BEARABLE:
            jit.need_numba("Solving a game of this size")
            from ai.solver.rounds import solve_rounds
            from ai.solver.to_target import solve_race

            solver = solve_rounds if grid.rules.rounds else solve_race
            with jit.compiling(progress) as advance:
                return solution_of(grid, chase, solver(grid, chase, advance))
    return solution_of(grid, chase, small.solve_small(grid, chase, progress))
