"""The plans for many positions at once, for the simulator."""

import threading

import numpy as np
from numpy.typing import NDArray

from ai.chances.plans import Planner, Positions
from ai.solution.turn import Array, changing
from ai.solver.kernels import work_out
from ai.solver.throws import Program, program, workspace

_tools = threading.local()


def _tools_for(planner: Planner) -> tuple[Program, tuple[Array, Array]]:
    """Each thread keeps its own working memory from one call to the next."""
    if getattr(_tools, "grid", None) != planner.grid:
        top = planner.solved.chase.horizon
        throws = program(planner.grid.rules, top, np.float64)
        spaces = workspace(throws, top), workspace(throws, top)[:top]
        _tools.grid, _tools.kit = planner.grid, (throws, spaces)
    kit: tuple[Program, tuple[Array, Array]] = _tools.kit
    return kit


def worths(planner: Planner, at: Positions, rows: int | None = None) -> NDArray[np.float32]:
    """[game, stake in steps, BANK or dice]: as `Plan.worths`, or only its first `rows`."""
    banks = planner.endings(at).scaled()
    tops = changing(banks)
    needed = int(tops.max()) + 1
    out = np.empty((len(banks), min(needed, rows or needed), planner.rules.dice + 1), np.float32)
    work_out(banks, tops, np.argsort(tops), *_tools_for(planner), out)
    return out
