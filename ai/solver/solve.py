"""Solving a game by the first kernels. Importing this loads the compiler."""

from ai import Progress
from ai.solution.grid import Grid
from ai.solution.last_turn import solve_chase
from ai.solution.solution import Solution, solution_of
from ai.solver.rounds import solve_rounds
from ai.solver.to_target import solve_race


def solve(grid: Grid, progress: Progress) -> Solution:
    if grid.general:
        raise ValueError("These kernels know only fair dice, and the rules of format version 1.")
    chase = solve_chase(grid)
    solver = solve_rounds if grid.rules.rounds else solve_race
    return solution_of(grid, chase, solver(grid, chase, progress))
