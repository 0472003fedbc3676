"""The plans for many positions at once, for the simulator."""

import threading
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ai.duel.kernels import kernel, work_back
from ai.duel.plans import Planner, Positions
from ai.duel.program import Program, program, workspace
from ai.duel.turns import Array, Floats, Ints, changing

_u64: Any = np.uint64
_tools = threading.local()


@kernel
def _work_out(
    banks: Floats, tops: Ints, order: Ints, throws: Program, spaces: tuple[Array, Array], out: Array
) -> None:
    """Each game's banks are divided by its last, since a turn ends on banks that are worth 1."""
    space, thrown = spaces
    end, width, lanes = thrown.shape
    for block in range(0, len(order), lanes):
        used = min(lanes, len(order) - block)
        rows = tops[order[block + used - 1]]
        for lane in range(lanes):
            game = _u64(order[block + min(lane, used - 1)])
            scale = 1 / max(banks[game, -1], 1e-30)
            for row in range(rows):
                space[_u64(end - rows + row), 0, _u64(lane)] = banks[game, _u64(row)] * scale
        work_back(space, end - rows, end, throws, False, thrown)
        for lane in range(used):
            game = _u64(order[block + lane])
            last = max(banks[game, -1], 0)
            for row in range(_u64(out.shape[1])):
                out[game, row, 0] = banks[game, row]
                for count in range(_u64(1), _u64(width)):
                    share = thrown[row, count, _u64(lane)] if row < rows else throws.safe[count]
                    out[game, row, count] = share * last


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
    _work_out(banks, tops, np.argsort(tops), *_tools_for(planner), out)
    return out
