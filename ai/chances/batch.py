"""The plans for many positions at once, for the simulator.

It needs thousands, so they are compiled. A hint must need no numba, and uses `Plan` in plans.py.
"""

import threading

import numpy as np
from numpy.typing import NDArray

from ai.chances.endings import Positions, last_stakes
from ai.chances.planners import planner_for
from ai.compute.arrays import Array, Floats, Ints
from ai.solver.kernel import work_back_compiled
from ai.solver.turn import Mover, mover, work_back
from farkle.game.state import changed, nameless_game
from farkle.rulebook.dice import Loadout
from farkle.rulebook.rules import Rules


def columns_of(player: Mover) -> tuple[Ints, Ints]:
    """By node, the columns of `Batches.worths` for a bank and for a throw. Banks come first."""
    return player.offers, len(player.takers) + np.arange(len(player.offers))


class Batches:
    """For the player at `seat`; or with fair dice all round, for any."""

    def __init__(
        self, rules: Rules, players: int, loadouts: tuple[Loadout, ...] = (), seat: int = 0
    ) -> None:
        start = nameless_game(rules, players, loadouts)
        self.planner = planner_for(changed(start, seat=seat))
        self.mover = mover(self.planner.grid.rules, start.players[seat].loadout)
        self._threads = threading.local()  # each keeps its working memory from call to call

    def worths(self, at: Positions, rows: int | None = None) -> NDArray[np.float32]:
        """[game, stake in steps, column]: as in a `Plan`, or only its first `rows`."""
        if not self.planner.rules.exact_finish:
            return self._worths(at, rows)
        # Turns are worked back together from their last stake, which here is on the target.
        scores = at.scores[np.arange(len(at.seat)), at.seat]
        parts = {score: self._worths(at.take(scores == score), rows) for score in set(scores)}
        shape = max(part.shape[1:] for part in parts.values())
        out = np.zeros((len(scores), *shape), np.float32)
        for score, part in parts.items():
            out[scores == score, : part.shape[1]] = part
        return out

    def _worths(self, at: Positions, rows: int | None) -> NDArray[np.float32]:
        banks = self.planner.endings(at).scaled()
        tops, offers = last_stakes(banks), len(banks)
        needed = int(tops.max()) + 1
        rows = min(needed, rows or needed)
        out = np.empty((len(tops), rows, offers + len(self.mover.graph.nodes)), np.float32)
        out[..., :offers] = banks[..., :rows].transpose(1, 2, 0)
        np.minimum(self._throws(banks, tops, rows), 1, out=out[..., offers:])
        return out

    def _throws(self, banks: Floats, tops: Ints, rows: int) -> Array:
        rules, mine = self.planner.rules, self._threads
        if rules.piggyback or rules.exact_finish:  # which the compiled twin does not take
            by_stake = np.ascontiguousarray(banks[..., : tops.max() + 1].transpose(2, 0, 1))
            return work_back(self.mover, by_stake)[:rows].transpose(2, 0, 1)
        if not hasattr(mine, "work_back"):
            nodes = np.arange(len(self.mover.graph.nodes))
            mine.work_back = work_back_compiled(self.mover, self.planner.horizon, nodes)
        return np.asarray(mine.work_back(banks[0], tops, rows))
