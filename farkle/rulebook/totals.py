"""Which totals a turn can make, for a scorekeeper who enters no dice."""

from functools import lru_cache
from typing import NamedTuple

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
    """Points to be had from some dice, without throwing any of them again after hot dice."""

    kept: frozenset[int]  # after a keep that may land on an exact finish
    banked: frozenset[int]  # after a keep that may be banked
    hot: frozenset[int]  # with all of them used


@lru_cache(maxsize=512)
def _choices(rules: Rules, count: int, sets: Sets = ()) -> frozenset[_Keep]:
    """Every keep that so many dice can make."""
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


@lru_cache(maxsize=512)
def _one_pass(rules: Rules, count: int, sets: Sets = ()) -> _Gains:
    kept: set[int] = set()
    banked: set[int] = set()
    hot: set[int] = set()
    for points, size, grown, banks, lands in _choices(rules, count, sets):
        if lands:
            kept.add(points)
        if banks:
            banked.add(points)
        if size == count:
            hot.add(points)
        else:
            later = _one_pass(rules, count - size, grown)
            kept.update(points + more for more in later.kept)
            banked.update(points + more for more in later.banked)
            hot.update(points + more for more in later.hot)
    return _Gains(frozenset(kept), frozenset(banked), frozenset(hot))


@lru_cache(maxsize=1024)
def _within(rules: Rules, count: int, sets: Sets, left: int, to_win: bool) -> int:
    """Bit n is set if a turn with so many throws `left` can end on a gain of n steps."""
    gains, step = 0, point_step(rules)
    for points, size, grown, banks, lands in _choices(rules, count, sets) if left else ():
        thrown = left_after(rules, count, size, grown)
        ends = lands if to_win else banks
        gains |= (_within(rules, *thrown, left - 1, to_win) | ends) << points // step
    return gains


@lru_cache(maxsize=4096)
def can_gain(
    rules: Rules, count: int, points: int, sets: Sets = (), *, to_win: bool = False, used: int = 0
) -> bool:
    """Can a player about to throw so many dice go on to gain exactly these points, and bank?

    `to_win` is for an exact finish, on which some keeps may land that may not be banked.
    `used` counts the throws that the turn has had.
    """
    step = point_step(rules)
    if points <= 0 or points % step:
        return False
    if rules.throws:
        return bool(_within(rules, count, sets, rules.throws - used, to_win) >> points // step & 1)
    first = _one_pass(rules, count, sets)
    if points in (first.kept if to_win else first.banked):
        return True
    fresh = _one_pass(rules, rules.dice)
    # Bit n is set if n steps can be at stake with all the dice to throw.
    wanted = (2 << points // step) - 1
    stakes = sum(1 << n // step for n in first.hot) & wanted
    for gain in fresh.hot:
        while gain <= points:  # doubling covers any number of repeats
            stakes = (stakes | stakes << gain // step) & wanted
            gain *= 2
    endings = fresh.kept if to_win else fresh.banked
    return any(stakes >> (points - last) // step & 1 for last in endings if last <= points)


def can_bank(rules: Rules) -> bool:
    """Is there any turn that may be banked, if the stake is enough?"""
    if rules.throws:
        return bool(_within(rules, rules.dice, (), rules.throws, False))
    return bool(_one_pass(rules, rules.dice).banked)


def always_hot(rules: Rules) -> bool:
    """Does every keep of a first throw take all the dice?"""
    return all(keep.size == rules.dice for keep in _choices(rules, rules.dice))
