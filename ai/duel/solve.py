"""Solving a game here and now. Importing this loads the compiler."""

from ai.duel import Progress
from ai.duel.chase import solve_chase
from ai.duel.grid import Grid
from ai.duel.race import solve_race
from ai.duel.rounds import solve_rounds
from ai.duel.tables import Solution, solution_of


def solve(grid: Grid, progress: Progress) -> Solution:
    chase = solve_chase(grid)
    solver = solve_rounds if grid.rules.rounds else solve_race
    return solution_of(grid, chase, solver(grid, chase, progress))
