"""Getting a game's solution: from memory, from disk, or by solving it."""

import sys
import threading

from ai import Progress
from ai.chances.contest import check_size, grids
from ai.compute.cores import solving_apart
from ai.solver import cache
from ai.solver.grid import Grid, check
from ai.solver.solution import Solution
from farkle.game.state import State

MOST_HELD = 8


def _solved(grid: Grid, progress: Progress) -> Solution:
    from ai.solver.solve import at_once, solve

    def advance(share: float) -> None:
        progress(min(share, 0.99))

    progress(0.0)
    try:
        if solving_apart.is_set() and sys.executable and not at_once(grid):
            from ai.solver.child import solve_apart

            if found := solve_apart(grid, advance):
                return found
        return solve(grid, advance)
    finally:
        progress(1.0)


class Solutions:
    """The last few solutions used, in memory, in front of the disk's cache."""

    def __init__(self) -> None:
        self._held: dict[Grid, Solution] = {}
        self._lock = threading.Lock()  # so that a bot and the coach never solve one game twice

    def get(self, grid: Grid, progress: Progress | None = None, *, fresh: bool = False) -> Solution:
        """Raises BadInput if the game is too large. `progress` hears only of a solve."""
        if not fresh and (found := self._held.get(grid)):
            return found
        check(grid)
        with self._lock:
            found = None if fresh else self._held.get(grid) or cache.load(grid)
            if found is None:
                found = _solved(grid, progress or (lambda share: None))
                cache.save(found)
            self._held[grid] = found
            if len(self._held) > MOST_HELD:
                del self._held[next(iter(self._held))]
        return found


solution = Solutions().get  # the one that the whole process shares


def is_solved(state: State) -> bool:
    """Is all that the position's win chances need on disk, so that nothing need be solved?"""
    return all(cache.path_for(grid).exists() for grid in grids(state))


def prepare(state: State, progress: Progress | None = None, *, fresh: bool = False) -> None:
    """Solve or load all that the position's win chances need."""
    check_size(state)
    for grid in grids(state):
        solution(grid, progress, fresh=fresh)
