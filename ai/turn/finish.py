"""Closing an exact finish: the play that lands on the target in the fewest turns, on average.

With r points still needed, a farkle leaves r and a bank of s leaves r - s, so

    turns(r) = 1 + the least mean of turns(what the turn leaves),    turns(0) = 0

Put another way, a turn played best saves one turn on average. Each r is solved for that.
"""

import threading
from functools import lru_cache

import numpy as np

from ai.compute.arrays import Floats, Ints
from ai.turn.measures import root
from ai.turn.stakes import LONG_TURN, StakeValues, Terms, for_points
from farkle.rulebook.banking import least_bank
from farkle.rulebook.dice import Loadout
from farkle.rulebook.rules import Rules

CLOSE = 30  # the distances that are solved; further ones are estimated from the pace of play
_STRANDED = 100.0  # the turns counted for a distance that can't be made


class Finish:
    """The turns that each distance takes. They are solved from the nearest out, when asked for."""

    def __init__(self, rules: Rules, loadout: Loadout) -> None:
        self._rules, self._loadout = rules, loadout
        self._least = least_bank(rules, opened=True)
        # Exact, so that a hand too large to fit does not quicken the pace.
        usual = for_points(rules, loadout, Terms(self._least, cap=LONG_TURN, exact=True))
        self.step, self.pace = usual.graph.step, usual.expected
        self._turns = [0.0]  # by steps
        self._solving = threading.Lock()

    def turns(self, needed: int) -> float:
        """From the start of a turn, that one included."""
        with self._solving:
            while len(self._turns) <= min(needed // self.step, CLOSE):
                self._turns.append(self._solve(len(self._turns) * self.step))
        return float(self._known(np.array(needed)))

    def turn(self, needed: int, minimum: int, cost: float = 0) -> StakeValues:
        """Worths are in points: a turn saved counts as an average turn's."""
        return self._turn(needed, Terms(minimum, cost), self.turns(needed))

    def _turn(self, needed: int, terms: Terms, turns: float) -> StakeValues:
        def saved(stakes: Ints) -> Floats:
            return self.pace * (turns - self._known(np.maximum(needed - stakes, 0)))

        terms = terms._replace(cap=needed, exact=True)
        return StakeValues(self._rules, self._loadout, terms, pays=saved)

    def _known(self, needed: Ints) -> Floats:
        solved = np.minimum(needed // self.step, len(self._turns) - 1)
        turns: Floats = np.take(self._turns, solved) + (needed - solved * self.step) / self.pace
        return turns

    def _solve(self, needed: int) -> float:
        def miss(turns: float) -> float:
            terms = Terms(self._least)
            return self._turn(needed, terms, turns).expected / self.pace - 1

        return _STRANDED if miss(_STRANDED) < 0 else root(miss, max(self._turns[-1], 2), 1e-8)


finish = lru_cache(maxsize=16)(Finish)


@lru_cache(maxsize=512)
def for_the_finish(
    rules: Rules, loadout: Loadout, needed: int, minimum: int, cost: float
) -> StakeValues:
    return finish(rules, loadout).turn(needed, minimum, cost)
