"""One turn, worked out from what each bank would be worth. A farkle is worth 0.

    throw(s, n) = the mean, over throws of n dice, of the best keep's
                  max(bank(s + p), throw(s + p, dice left))

This is the plain form, in numpy. The solver's kernels do the same, compiled.
"""

from dataclasses import dataclass
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ai.points.turn import within_a_turn
from farkle.rulebook.odds import dice_after, farkle_chance, point_step, throw_classes
from farkle.rulebook.rules import Rules

Floats = NDArray[np.float64]
Ints = NDArray[np.int64]
Array = NDArray[Any]
Option = tuple[int, int]  # the steps that a keep gains, and the dice that it leaves to throw

BANK = 0  # a turn's table has this column, and then one for each number of dice
FORBIDDEN = -1.0  # the worth of a bank below the minimum
NOISE = 1e-6  # the tables can't tell apart two chances that are closer than this
A_STEP = 1e-12  # what points are worth in themselves, so that a decided game is played for them


class Endings(NamedTuple):
    """The mover's win chance after each way that the turn can end."""

    banks: Floats  # [game, steps banked]
    farkle: Floats
    least: Ints  # the smallest bank allowed, in steps

    def scaled(self) -> Floats:
        """The banks, on a scale where the farkle is 0 and a win 1."""
        stakes, farkle = np.arange(self.banks.shape[1]), self.farkle[:, None]
        scaled: Floats = self.banks - farkle
        alike = (scaled > -NOISE) & (scaled < NOISE)
        scaled *= 1 / np.maximum(1 - farkle, NOISE)
        np.copyto(scaled, A_STEP * stakes, where=alike)
        np.copyto(scaled, 1.0, where=self.banks >= 1)
        np.copyto(scaled, FORBIDDEN, where=stakes < self.least[:, None])
        return scaled


@lru_cache(maxsize=64)
def options(rules: Rules, count: int) -> tuple[tuple[int, tuple[Option, ...]], ...]:
    """The scoring throws of so many dice: in how many ways each comes, and its options."""
    step = point_step(rules)
    return tuple(
        (kind.ways, tuple((p // step, dice_after(rules, count, n)) for p, n in kind.choices))
        for kind in throw_classes(within_a_turn(rules), count, every=True)
        if kind.choices
    )


def may_bank(rules: Rules, left: int) -> bool:
    return left < rules.dice or rules.hot_dice == "may"


@lru_cache(maxsize=64)
def safe_shares(rules: Rules) -> tuple[float, ...]:
    """A row of the table once every bank is worth 1: the chance of living to bank."""
    again = sum(
        ways
        for ways, offered in options(rules, rules.dice)
        if not any(may_bank(rules, left) for _, left in offered)
    )
    scoring = sum(ways for ways, _ in options(rules, rules.dice))
    fresh = (scoring - again) / (6**rules.dice - again)
    shares = [1.0]
    for count in range(1, rules.dice + 1):
        stuck = sum(
            ways
            for ways, offered in options(rules, count)
            if not any(may_bank(rules, left) for _, left in offered)
        )
        shares.append(1 - farkle_chance(rules, count) - stuck / 6**count * (1 - fresh))
    return tuple(shares)


@dataclass(frozen=True, slots=True)
class _Throws:
    gains: Ints  # [option, throw], with short lists padded by repeats
    left: Ints
    chances: Floats  # [dice - 1, throw]


@lru_cache(maxsize=64)
def _throws(rules: Rules) -> _Throws:
    counts = range(1, rules.dice + 1)
    every = [(n, ways, offered) for n in counts for ways, offered in options(rules, n)]
    most = max(len(offered) for _, _, offered in every)
    padded = np.array([(offered * most)[:most] for _, _, offered in every], np.int64)
    chances = [[ways / 6**n * (n == count) for n, ways, _ in every] for count in counts]
    return _Throws(padded[:, :, 0].T.copy(), padded[:, :, 1].T.copy(), np.array(chances))


def changing(banks: Floats) -> Ints:
    """How many stakes come before the banks settle at their last value."""
    differs = banks != banks[..., -1:]
    last = banks.shape[-1] - differs[..., ::-1].argmax(axis=-1)
    return np.asarray(last * differs.any(axis=-1), np.int64)


def turn(rules: Rules, banks: Floats) -> Floats:
    """The worth of banking and of throwing, by [stake in steps, BANK or dice].

    Every stake past the end of `banks` is worth the same as the last, and the same goes for the
    table, which may be shorter. With a last axis of many turns, the table has that axis too.
    """
    throws, width, many = _throws(rules), rules.dice + 1, banks.shape[1:]
    top = int(changing(banks.T).max(initial=0))
    table = np.empty((top + 1, width, *many))
    table[top] = np.multiply.outer(safe_shares(rules), np.maximum(banks[-1], 0))
    table[:, BANK] = banks[: top + 1]
    floors = np.repeat(table[:, :1], width, axis=1)
    floors[:, [not may_bank(rules, n) for n in range(width)]] = FORBIDDEN
    best = np.empty((2 * top + 1, width, *many))  # of banking and throwing on
    best[top:] = np.maximum(table[top], floors[top])
    flat = best.reshape(len(best) * width, *many)
    places = np.minimum(throws.gains, top) * width + throws.left
    for stake in reversed(range(top)):
        table[stake, 1:] = throws.chances @ flat[stake * width :].take(places, axis=0).max(axis=0)
        np.maximum(table[stake], floors[stake], out=best[stake])
    return table
