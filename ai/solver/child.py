"""Solving in a process of its own, since loading and compiling the kernel would hog the GIL."""

from contextlib import closing, suppress
from functools import partial

from ai import Progress
from ai.compute.child import Child
from ai.compute.cores import use_one_core
from ai.solver import cache
from ai.solver.grid import Grid
from ai.solver.solution import Solution
from farkle.errors import BadInput


def solve_apart(grid: Grid, progress: Progress, *, gently: bool = False) -> Solution | None:
    """None if no child could do it. `gently` is for a solve that nobody is waiting for."""
    with suppress(OSError), closing(Child(niceness=19 if gently else 0)) as child:
        if solved := child.run(partial(_solve, grid, gently), progress):
            return cache.decode(grid, solved)
    return None


def _solve(grid: Grid, gently: bool, progress: Progress) -> bytes | None:
    if gently:
        use_one_core()
    try:
        from ai.solver.solve import solve

        return cache.encode(solve(grid, progress))
    except BadInput:
        raise
    except Exception:  # the game's own process may do better, or else can say what is wrong
        return None
