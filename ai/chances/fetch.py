"""Getting a game's solution: from memory, from disk, or by solving it."""

import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from ai import Progress
from ai.chances.contest import check_size, grid_of, when_solved
from ai.compute.cores import solving_apart
from ai.compute.recent import Recent
from ai.solver import cache
from ai.solver.grid import Grid, check
from ai.solver.solution import Solution
from farkle.errors import BadInput
from farkle.game.state import State
from farkle.threads import on_a_thread

MOST_HELD = 8
_MOST_BYTES = 256 << 20  # held, unless one alone is larger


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
        self._held = Recent(_bytes, _MOST_BYTES, MOST_HELD)
        self._locks: dict[Grid, threading.Lock] = {}  # so that no game is solved twice at once
        self._changing = threading.Lock()
        self._behind = threading.Lock()  # one solve at a time runs behind the play
        self._begun: set[Grid] = set()  # those that do, or did and failed
        self.failed: dict[Grid, type[Exception]] = {}  # of more than two; none is tried again

    def _hold(self, solved: Solution) -> Solution:
        return self._held.hold(solved.grid, solved)

    def get(self, grid: Grid, progress: Progress | None = None, *, fresh: bool = False) -> Solution:
        """Raises BadInput if the game is too large. `progress` hears only of a solve."""
        if not fresh and (found := self._held.get(grid)):
            return found
        check(grid)
        with self._locks.setdefault(grid, threading.Lock()):
            found = None if fresh else self._held.get(grid) or cache.load(grid)
            if found is None:
                found = _solved(grid, progress or (lambda share: None))
                cache.save(found)
            return self._hold(found)

    def attempt(self, grid: Grid, progress: Progress | None, *, fresh: bool) -> Solution | None:
        """`get`, for a game that can be estimated if it can't be solved."""
        try:
            return self.get(grid, progress, fresh=fresh)
        except BadInput as error:
            self.failed[grid] = type(error)
            return None

    def has(self, grid: Grid) -> bool:
        """In memory or on the disk. Nothing is loaded."""
        return grid in self._held or cache.path_for(grid).exists()

    def if_ready(self, grid: Grid) -> Solution | None:
        """From memory or the disk."""
        if (found := self._held.get(grid)) or grid in self._begun:
            return found
        return (found := cache.load(grid)) and self._hold(found)

    def solve_behind(self, grid: Grid) -> None:
        """Begin a solve that nobody waits for, not even to quit. It is tried once."""

        def work() -> None:
            from ai.solver.child import solve_apart

            with self._behind:
                try:
                    found = solve_apart(grid, lambda share: None, gently=True)
                except BadInput as error:
                    self.failed[grid] = type(error)
                    return
                if found:
                    cache.save(self._hold(found))
                    self._begun.discard(grid)
                else:
                    self.failed[grid] = ChildProcessError

        with self._changing:
            if grid not in self._begun:
                self._begun.add(grid)
                on_a_thread(work)


def _bytes(solved: Solution) -> int:
    return solved.table.nbytes + solved.offers.nbytes


solutions = Solutions()  # the one that the whole process shares
solution = solutions.get


def is_solved(state: State) -> bool:
    """Is all that the position's win chances need at hand, so that nothing need be solved?"""
    return _unsolved(state) is None


def _unsolved(state: State) -> Grid | None:
    return grid if (grid := grid_of(state)) and not solutions.has(grid) else None


def waits_for(state: State) -> Grid | None:
    """The solve, if any, that asking for the position's win chances would have to begin with."""
    grid = _unsolved(state)
    return grid if grid and _when(grid) == "now" else None


_unasked = ContextVar("unasked", default=False)


def _when(grid: Grid) -> str:
    """`when_solved`, as things stand now."""
    if grid.seats > 2 and (_unasked.get() or grid in solutions.failed):
        return "never"
    return when_solved(grid, playing=solving_apart.is_set())


def when_exact(grid: Grid) -> str:
    """When its chances will be exact: `now`, `later` or `never`. It begins no solve."""
    return "now" if solutions.has(grid) else _when(grid)


@contextmanager
def unasked() -> Iterator[None]:
    """For work that nobody asked for: where the estimate can serve, no solve is begun."""
    token = _unasked.set(True)
    try:
        yield
    finally:
        _unasked.reset(token)


def solution_for(
    state: State, progress: Progress | None = None, *, patient: bool = False, fresh: bool = False
) -> Solution | None:
    """The position's solved game; None if the estimate is to serve, for now or for good.

    Unless `patient`, a long solve for more than two is not waited for. In a game, it is begun.
    """
    if not (grid := grid_of(state)):
        return None
    if grid.seats == 2:
        return solution(grid, progress, fresh=fresh)
    if not fresh and (found := solutions.if_ready(grid)):
        return found
    if (when := _when(grid)) == "never":
        return None
    if patient or when == "now":
        return solutions.attempt(grid, progress, fresh=fresh)
    if solving_apart.is_set():
        solutions.solve_behind(grid)
    return None


def prepare(
    state: State, progress: Progress | None = None, *, patient: bool = False, fresh: bool = False
) -> None:
    """Solve or load what the position's win chances need. Raises BadInput if it is too large."""
    check_size(state)
    solution_for(state, progress, patient=patient, fresh=fresh)
