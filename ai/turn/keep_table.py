"""Every keep of every throw, as the engine has them, in a table that numpy can look up."""

from collections.abc import Iterable
from functools import cache, lru_cache
from itertools import combinations_with_replacement
from typing import NamedTuple

import numpy as np

from ai.compute.arrays import Array
from farkle.rulebook.banking import may_bank
from farkle.rulebook.dice import SIDES
from farkle.rulebook.rules import Dice, Rules
from farkle.rulebook.scoring import Sets, keeps, may_land, sets_after

_MAY_BANK, _WINS, _NO_LANDING, _POINTS_SHIFT = 1, 2, 4, 3  # in the code of a keep


class Facts(NamedTuple):
    """What the codes of some keeps say."""

    points: Array
    wins: Array
    may_bank: Array
    may_land: Array  # may it end an exact finish? If not, it is then no better than going past


def decoded(codes: Array) -> Facts:
    flags = codes & _WINS != 0, codes & _MAY_BANK != 0, codes & _NO_LANDING == 0
    return Facts(codes >> _POINTS_SHIFT, *flags)


class Keeps(NamedTuple):
    """What the engine makes of each throw of some number of dice."""

    table: Array  # [throw, keep], by `_numbers`: an index into the rest, or 0 if it is not legal
    codes: Array  # for `decoded`
    sets: list[Sets]  # that may grow afterwards

    def of(self, sides: Array, subsets: Array) -> Array:
        """[throw, subset]: the table's entry for keeping those of its dice.

        `sides` is by [throw, die], from 0, and `subsets` by [subset, die], with all the dice last.
        """
        codes = (7 ** np.arange(7)).astype(np.float32)[sides] @ subsets.T.astype(np.float32)
        kept = _numbers().take(codes.astype(np.intp))
        return np.asarray(self.table[kept[:, -1:], kept])


def _code(dice: Iterable[int]) -> int:
    """How many show each side, as digits in base 7. The code of two sets of dice is their sum."""
    return sum(7 ** (side - 1) for side in dice)


@cache
def _numbers() -> Array:
    """By code, a number for each set of up to six dice, the smaller sets first."""
    every = (dice for n in range(7) for dice in combinations_with_replacement(SIDES, n))
    codes, numbers = [_code(dice) for dice in every], np.zeros(7**7, np.int16)
    numbers[codes] = range(len(codes))
    return numbers


@lru_cache(maxsize=64)
def keeps_of(rules: Rules, sides: Dice, count: int, sets: Sets, room: int | None) -> Keeps:
    """For so many dice, which can show these sides."""
    numbers = _numbers()
    outcomes: dict[tuple[int, Sets], int] = {(0, ()): 0}
    number = cache(lambda dice: int(numbers[_code(dice)]))
    size = number((SIDES[-1],) * count) + 1
    table = np.zeros((size, size), np.int16)
    for throw in combinations_with_replacement(sides, count):
        legal = keeps(rules, throw, sets, None)
        if room is not None and any(paid.points >= room for paid in legal.values()):
            legal = keeps(rules, throw, sets, room)
        for dice, paid in legal.items():
            flags = _MAY_BANK * may_bank(rules, throw, dice, paid) + _WINS * paid.wins
            flags += _NO_LANDING * (not may_land(rules, paid))
            outcome = paid.points << _POINTS_SHIFT | flags, sets_after(rules, sets, paid)
            table[number(throw), number(dice)] = outcomes.setdefault(outcome, len(outcomes))
    return Keeps(table, np.array([code for code, _ in outcomes]), [sets for _, sets in outcomes])
