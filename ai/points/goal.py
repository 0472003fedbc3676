"""A turn played to reach one score, when anything less is worth nothing."""

import threading
from functools import lru_cache

from ai.points.turn import QUICK, Play, may_bank, menus, plays, within_a_turn
from farkle.rulebook.odds import Choice, dice_after, point_step
from farkle.rulebook.rules import Rules


class Chase:
    """The best chance of success, by the units still short of a mark and the dice to throw.

    Banking past the mark is worth 1, and banking exactly on it is worth `level`.
    """

    def __init__(self, rules: Rules, unit: int, level: float) -> None:
        self.rules, self.unit, self.level = rules, unit, level
        self._menus = menus(rules)
        self._growing = threading.Lock()
        # Row 0 is for every stake past the mark. Only forced hot dice are thrown from there, and
        # they lead back to the same row, so it is iterated until it settles.
        self._rows = [dict.fromkeys(self._menus, 1.0)]
        for _ in range(QUICK):
            if (row := self._row(-1)) == self._rows[0]:
                break
            self._rows[0] = row

    def _units(self, points: int) -> int:
        return max(round(points / self.unit), 1)

    def _banked(self, short: int) -> float:
        return 1.0 if short < 0 else self.level if short == 0 else 0.0

    def _row(self, short: int) -> dict[int, float]:
        row = {}
        for count, menu in self._menus.items():
            worths = []
            for points, left, banks in menu.options:
                after = max(short - self._units(points), -1)
                worths.append(max(self._rows[after + 1][left], banks * self._banked(after)))
            row[count] = menu.mean(worths, 0.0)
        return row

    def chance(self, short: int, count: int) -> float:
        """With so many points still to find, and so many dice about to be thrown."""
        index = max(-(-short // self.unit), -1) + 1
        if index >= len(self._rows):
            with self._growing:
                while index >= len(self._rows):
                    self._rows.append(self._row(len(self._rows) - 1))
        return self._rows[index][count]

    def best(self, short: int, count: int, choices: tuple[Choice, ...]) -> Play:
        def worth(play: Play) -> float:
            if not play.bank:
                return self.chance(short - play.points, dice_after(self.rules, count, play.size))
            enough = play.points >= short and may_bank(self.rules, count, play.size)
            return self._banked(short - play.points) if enough else -1.0

        return max(plays(choices), key=worth)


@lru_cache(maxsize=64)
def _chase(rules: Rules, unit: int, level: float) -> Chase:
    return Chase(within_a_turn(rules), unit, level)


def chase(rules: Rules, short: int, level: float = 1.0) -> Chase:
    """A table that reaches this far: exact within QUICK point steps, and coarser beyond."""
    step = point_step(rules)
    return _chase(rules, step << (max(short, 0) // step // QUICK).bit_length(), level)
