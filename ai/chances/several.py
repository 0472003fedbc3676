"""What the ends of a turn are worth in a solved game of more than two.

Each player has a share. pair.py reads a game of two, where one number says all.
"""

from functools import lru_cache

import numpy as np

from ai.chances.endings import Planner, Positions, Turn
from ai.compute.arrays import Floats, Ints
from ai.solver.reading import endings, throwing
from ai.solver.solution import ALMOST, Solution
from farkle.rulebook.arithmetic import closes
from farkle.rulebook.rules import Rules


class Several(Planner):
    def __init__(self, rules: Rules, solved: Solution) -> None:
        super().__init__(rules, solved.grid, solved.grid.seats)
        self._solved, self.horizon = solved, solved.horizon
        self._everyone = lru_cache(maxsize=4)(self._worked_back)

    def worths(self, at: Positions, stakes: Ints) -> tuple[Floats, Floats]:
        seats = self.seats(at)
        farkle, banks = endings(self._solved, seats, stakes)
        # Only a game that is really won is worth 1, however the table was rounded.
        racing = seats.to_come < 0
        short = racing[:, None] & ~closes(self.rules, -1, seats.scores[:, :1] + stakes)
        mine = np.minimum(banks[..., 0], np.where(short, ALMOST, 1))
        return mine, np.minimum(farkle[:, 0], np.where(racing, ALMOST, 1))

    def _worked_back(self, turn: Turn) -> Floats:
        farkle, banks = endings(self._solved, self.seats(turn.at), turn.stakes)
        return throwing(turn.player, turn.banks, banks[:, 0].transpose(1, 0, 2), farkle[0])

    def rivals(self, turn: Turn, row: int, node: int) -> Floats:
        return np.asarray(self._everyone(turn)[row, node, 1:])
