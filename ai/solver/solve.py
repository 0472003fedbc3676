"""Solving a game here and now: a short one on numpy, and a longer one by the compiled kernel."""

from ai import Progress
from ai.solver.grid import Grid, estimate
from ai.solver.last_turn import solve_last_turns
from ai.solver.rounds import solve_rounds
from ai.solver.solution import Solution
from ai.solver.to_target import solve_race
from ai.solver.turn import TurnBackend, play_on_numpy
from farkle.errors import BadInput
from farkle.rulebook.rules import VERSION_1_KEYS, unknown_to
from farkle.text import listed

AT_ONCE = 1.5  # use numpy up to this many seconds: compiling the kernel takes longer
BEARABLE = 60  # seconds on numpy, where there is no numba

KNOWN_KEYS = VERSION_1_KEYS | {
    *("add_to_triple", "toxic", "keep_all", "scoring.full_house_bonus"),  # through the graph
    *("scoring.alike=sums", "scoring.hands", "scoring.hands=win", "scoring.loose_hands"),
    *("piggyback", "exact_finish", "tie", "farkle_penalty=all"),
}

_SLOWER = 700  # numpy than the kernel, roughly


def seconds_on_numpy(grid: Grid) -> float:
    return estimate(grid).seconds * _SLOWER


def at_once(grid: Grid) -> bool:
    return seconds_on_numpy(grid) <= AT_ONCE


def solve_with(backend: TurnBackend, grid: Grid, progress: Progress) -> Solution:
    if unknown := unknown_to(grid.rules, KNOWN_KEYS):
        raise BadInput(f"The solver does not know {listed(unknown)}.")
    solver = solve_rounds if grid.rules.rounds else solve_race
    return solver(grid, solve_last_turns(grid), backend, progress)


def solve(grid: Grid, progress: Progress) -> Solution:
    """Raises BadInput if the game needs numba, and there is none."""
    if at_once(grid):
        return solve_with(play_on_numpy, grid, progress)
    from ai.compute import jit

    if not jit.HAVE_NUMBA and seconds_on_numpy(grid) <= BEARABLE:
        return solve_with(play_on_numpy, grid, progress)
    jit.need_numba("Solving a game of this size")
    with jit.compiling(progress) as advance:
        from ai.solver.kernel import play_compiled

        return solve_with(play_compiled, grid, advance)
