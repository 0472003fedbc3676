"""Whether win chances, and so the `perfect` bot's moves, are exact; and if not, why."""

from ai.chances.contest import grid_of, when_solved, why_estimated
from ai.compute.cores import NoNumba, solving_apart
from farkle.game.state import State


def why_not_exact(state: State, start: State | None = None) -> str | None:
    """`why_estimated`, as things stand now. Given the game's `start`, it speaks of the whole game,
    and begins no solve.

    Ask before asking for the chances, so that a solve that ends meanwhile makes no claim false.
    """
    if (why := why_estimated(start or state)) or not (grid := grid_of(state)) or grid.seats == 2:
        return why
    from ai.chances.fetch import solution_for, solutions, when_exact  # which loads numpy

    if when_exact(grid) == "now" if start else solution_for(state):
        return None
    failure = solutions.failed.get(grid)
    if failure is NoNumba or when_solved(grid, playing=False) == "never":
        return f"solving this game for {grid.seats} players needs a working numba"
    if failure:
        return f"this game could not be solved for {grid.seats} players"
    if solving_apart.is_set():
        return f"the game for {grid.seats} players is still being solved"
    return f'this game is not solved yet; "farkle solve --players {grid.seats}" does that, once'
