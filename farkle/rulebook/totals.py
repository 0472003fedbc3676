"""Which totals a turn can make, for a scorekeeper who enters no dice."""

from functools import lru_cache
from typing import NamedTuple

from farkle.rulebook.arithmetic import no_throw_left
from farkle.rulebook.banking import might_bank
from farkle.rulebook.odds import point_step, scoring_keeps, throws
from farkle.rulebook.rules import Rules
from farkle.rulebook.scoring import Sets, left_after, may_land, sets_after


class _Keep(NamedTuple):
    points: int
    size: int
    sets: Sets  # that it leaves
    banks: bool
    lands: bool  # on an exact finish


class _Gains(NamedTuple):
    """In each, bit n is set if n steps of points can be had."""

    ends: int  # with a keep that may end the turn
    hot: int  # with all the dice used, where any number of throws may follow


@lru_cache(maxsize=512)
def _choices(rules: Rules, count: int, sets: Sets = ()) -> frozenset[_Keep]:
    """Every keep that pays. Unlike `reach._moves`, it does not ask whether a throw allows it:
    a sheet must replay, so it errs towards accepting."""
    return frozenset(
        _Keep(
            paid.points,
            len(dice),
            sets_after(rules, sets, paid),
            might_bank(rules, dice, paid, (rest for rest, _ in throws(count - len(dice)))),
            may_land(rules, paid),
        )
        for dice, paid in scoring_keeps(rules, count, sets)
        if not paid.wins
    )


@lru_cache(maxsize=1024)
def _gains(rules: Rules, count: int, sets: Sets, used: int, to_win: bool) -> _Gains:
    """From a throw of so many dice up to the last throw, or with no limit, up to hot dice."""
    ends, hot, step = 0, 0, point_step(rules)
    if no_throw_left(rules, used):
        return _Gains(0, 0)
    for points, size, grown, banks, lands in _choices(rules, count, sets):
        if size == count and not rules.throws:
            later = _Gains(0, 1)
        else:
            thrown = left_after(count - size, rules.dice, grown)
            later = _gains(rules, *thrown, rules.throws and used + 1, to_win)
        ends |= (later.ends | (lands if to_win else banks)) << points // step
        hot |= later.hot << points // step
    return _Gains(ends, hot)


@lru_cache(maxsize=64)
def _steps_in(bits: int) -> list[int]:
    return [n for n, bit in enumerate(reversed(f"{bits:b}")) if bit == "1"]


@lru_cache(maxsize=4096)
def can_gain(
    rules: Rules, count: int, points: int, sets: Sets = (), *, to_win: bool = False, used: int = 0
) -> bool:
    """Can a player about to throw so many dice go on to gain exactly these points, and bank?

    `to_win` is for an exact finish, on which some keeps may land that may not be banked.
    `used` counts the throws that the turn has had.
    """
    steps, spare = divmod(points, point_step(rules))
    if points <= 0 or spare:
        return False
    ends, stakes = _gains(rules, count, sets, used, to_win)
    if ends >> steps & 1:
        return True
    if not stakes:  # at which all the dice are to be thrown again
        return False
    fresh = _gains(rules, rules.dice, (), 0, to_win)
    for gain in _steps_in(fresh.hot):
        while gain <= steps:  # doubling covers any number of repeats
            stakes = (stakes | stakes << gain) & ((2 << steps) - 1)
            gain *= 2
    return any(stakes >> (steps - last) & 1 for last in _steps_in(fresh.ends) if last <= steps)


def can_bank(rules: Rules) -> bool:
    """Is there any turn that may be banked, if the stake is enough?"""
    return bool(_gains(rules, rules.dice, (), 0, False).ends)


def always_hot(rules: Rules) -> bool:
    """Does every keep of a first throw take all the dice?"""
    return all(keep.size == rules.dice for keep in _choices(rules, rules.dice))
