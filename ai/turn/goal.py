"""A turn played to reach one score, when anything less is worth nothing."""

import threading
from functools import lru_cache

from ai.turn.turn import (
    QUICK,
    ActionClass,
    action_classes,
    knows,
    may_bank,
    scoring_throws,
)
from farkle.rulebook.dice import Loadout
from farkle.rulebook.odds import Choice, dice_after, point_step
from farkle.rulebook.rules import Rules, within_a_turn


class GoalChances:
    """The best chance of success, by the units still short of a goal and the dice to throw.

    Banking past the goal is worth 1, and banking exactly on it is worth `level`.
    """

    def __init__(self, rules: Rules, unit: int, level: float) -> None:
        self.rules, self.unit, self.level = rules, unit, level
        self._scoring_throws = scoring_throws(rules)
        self._growing = threading.Lock()
        # Row 0 is for every stake past the goal. Only forced hot dice are thrown from there, and
        # they lead back to the same row, so it is iterated until it settles.
        self._rows = [dict.fromkeys(self._scoring_throws, 1.0)]
        for _ in range(QUICK):
            if (row := self._row(-1)) == self._rows[0]:
                break
            self._rows[0] = row

    def _banked(self, short: int) -> float:
        return 1.0 if short < 0 else self.level if short == 0 else 0.0

    def _row(self, short: int) -> dict[int, float]:
        row = {}
        for count, throws in self._scoring_throws.items():
            worths = []
            for points, left, banks in throws.options:
                after = max(short - max(round(points / self.unit), 1), -1)
                banked = self._banked(after) if banks else 0.0
                worths.append(max(self._rows[after + 1][left], banked))
            row[count] = throws.mean(worths, 0.0)
        return row

    def chance(self, short: int, count: int) -> float:
        """With so many points still to find, and so many dice about to be thrown."""
        index = max(-(-short // self.unit), -1) + 1
        if index >= len(self._rows):
            with self._growing:
                while index >= len(self._rows):
                    self._rows.append(self._row(len(self._rows) - 1))
        return self._rows[index][count]

    def best(self, short: int, count: int, choices: tuple[Choice, ...]) -> ActionClass:
        def worth(action: ActionClass) -> float:
            if not action.bank:
                return self.chance(
                    short - action.points, dice_after(self.rules, count, action.size)
                )
            enough = action.points >= short and may_bank(self.rules, count, action.size)
            return self._banked(short - action.points) if enough else -1.0

        return max(action_classes(choices), key=worth)


@lru_cache(maxsize=64)
def _goal_chances(rules: Rules, unit: int, level: float) -> GoalChances:
    return GoalChances(within_a_turn(rules), unit, level)


def chance_of_at_least(rules: Rules, points: int, loadout: Loadout = ()) -> float:
    """The best chance that a fresh turn banks this much; a close estimate, for very much."""
    if points <= 0:
        return 1.0
    if knows(rules) and not loadout:
        return goal_chances(rules, points).chance(points, rules.dice)
    from ai.turn.stakes import for_a_goal

    return for_a_goal(rules, loadout, points).expected


def goal_chances(rules: Rules, short: int, level: float = 1.0) -> GoalChances:
    """A table that reaches this far: exact within QUICK point steps, and coarser beyond."""
    step = point_step(rules)
    return _goal_chances(rules, step << (max(short, 0) // step // QUICK).bit_length(), level)
