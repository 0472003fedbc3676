"""The plans for many positions at once, for the simulator."""

import threading

import numpy as np
from numpy.typing import NDArray

from ai.chances.endings import Planner, Positions, last_stakes
from ai.chances.fetch import solution
from ai.solver.grid import starting_grid
from ai.solver.kernel import work_back_compiled
from ai.solver.turn import BANK, mover
from farkle.rulebook.rules import Rules


class Batches:
    """For fair dice, in a game where a move is settled by the stake and the number of dice."""

    def __init__(self, rules: Rules, players: int) -> None:
        self._mover = mover(rules, ())
        if (
            rules.piggyback
            or rules.exact_finish
            or rules.add_to_triple
            or self._mover.graph.wins.any()
        ):
            raise ValueError("A stake and a number of dice don't settle a move under these rules.")
        self.planner = Planner(rules, [solution(starting_grid(rules, players))] * (players - 1))
        self._nodes = np.array([self._mover.graph.taken(n + 1) for n in range(rules.dice)])
        self._threads = threading.local()  # each keeps its working memory from call to call

    def worths(self, at: Positions, rows: int | None = None) -> NDArray[np.float32]:
        """[game, stake in steps, BANK or dice]: as in a `Plan`, or only its first `rows`."""
        if not hasattr(mine := self._threads, "work_back"):
            mine.work_back = work_back_compiled(self._mover, self.planner.horizon, self._nodes)
        banks = self.planner.endings(at).scaled()
        tops = last_stakes(banks)
        needed = int(tops.max()) + 1
        rows = min(needed, rows or needed)
        out = np.empty((len(tops), rows, len(self._nodes) + 1), np.float32)
        out[..., BANK], out[..., 1:] = banks[0, :, :rows], mine.work_back(banks[0], tops, rows)
        return out
