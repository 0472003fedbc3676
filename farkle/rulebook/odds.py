"""Exact counts of what dice can show, and of the choices that a throw leaves."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from functools import cache, lru_cache
from itertools import combinations_with_replacement, product
from math import factorial, gcd, prod
from typing import TypeVar

from farkle.frozen import Frozen
from farkle.rulebook.banking import bankable, may_bank
from farkle.rulebook.dice import SIDES, Die
from farkle.rulebook.rules import MOST_DICE, Dice, Rules, check_rules
from farkle.rulebook.scoring import Score, Sets, hands, is_farkle, keeps, worth
from farkle.rulebook.shapes import FACES
from farkle.text import whole

Choice = tuple[int, int]  # the points of a keep, and how many dice it takes
Weight = TypeVar("Weight", int, float)  # a number of ways, or a chance


class ThrowClass(Frozen):
    """Throws that leave the same choices. With no choices, they are the farkles."""

    choices: tuple[Choice, ...]
    banks: tuple[Choice, ...]  # the same, of the keeps that may be banked
    wins: bool  # one of the keeps wins the game at once
    ways: int  # out of 6 ** dice
    throws: tuple[Dice, ...]


def arrangements(dice: Dice) -> int:
    return factorial(len(dice)) // prod(map(factorial, Counter(dice).values()))


@cache
def throws(count: int) -> tuple[tuple[Dice, int], ...]:
    """Each distinct throw of so many dice, with the number of ways to throw it."""
    return tuple((dice, arrangements(dice)) for dice in combinations_with_replacement(FACES, count))


def scoring_keeps(rules: Rules, most: int, sets: Sets = ()) -> Iterator[tuple[Dice, Score]]:
    """All dice that score when set aside together, from one die up to `most`."""
    every = (dice for count in range(1, most + 1) for dice, _ in throws(count))
    return ((dice, paid) for dice in every if (paid := worth(rules, dice, sets)))


@lru_cache(maxsize=512)
def farkle_ways(rules: Rules, count: int) -> int:
    # Few throws are farkles. Counting the ways of all, with `throws`, adds 3 ms to a game's start.
    every = combinations_with_replacement(FACES, count)
    return sum(arrangements(dice) for dice in every if is_farkle(rules, dice))


@lru_cache(maxsize=512)  # bots ask at every move
def farkle_chance(rules: Rules, count: int) -> float:
    """The chance that a throw of so many fair dice scores nothing."""
    check_rules(rules)
    count = whole("count", count, 1, MOST_DICE)
    return farkle_ways(rules, count) / float(6**count)


def first_throws_points(rules: Rules) -> int:
    """The most that a throw of all the dice pays, summed over every way to throw them."""
    return sum(
        ways * max((paid.points for paid in keeps(rules, dice).values()), default=0)
        for dice, ways in throws(rules.dice)
    )


def with_another_die(before: Mapping[Dice, Weight], sides: Iterable[Weight]) -> dict[Dice, Weight]:
    """The weight of each throw, once it has one more die, whose sides have these weights."""
    weights = [(face, weight) for face, weight in zip(SIDES, sides, strict=True) if weight]
    after: dict[Dice, Weight] = {}
    rest: Dice
    for rest, so_far in before.items():
        for face, weight in weights:
            throw = tuple(sorted((*rest, face)))
            after[throw] = after.get(throw, 0) + so_far * weight
    return after


@lru_cache(maxsize=256)
def throw_chances(dice: tuple[Die, ...]) -> Mapping[Dice, float]:
    """The chance of each throw of these dice, whichever die shows which face."""
    return with_another_die(throw_chances(dice[1:]), dice[0].chances) if dice else {(): 1.0}


@lru_cache(maxsize=4096)
def risk(
    rules: Rules, dice: tuple[Die, ...], sets: Sets = (), points_to_go: int | None = None
) -> float:
    """The chance that a throw of these very dice leaves no legal keep."""
    chances = throw_chances(dice).items()
    return sum(chance for throw, chance in chances if is_farkle(rules, throw, sets, points_to_go))


@lru_cache(maxsize=4096)
def last_risk(
    rules: Rules, dice: tuple[Die, ...], sets: Sets, points_to_go: int | None, short: int
) -> float:
    """`risk`, for a turn's last throw, which must leave something to bank."""
    return sum(
        chance
        for throw, chance in throw_chances(dice).items()
        if not bankable(rules, throw, keeps(rules, throw, sets, points_to_go), short)
    )


@lru_cache(maxsize=512)
def throw_classes(rules: Rules, count: int) -> tuple[ThrowClass, ...]:
    """The throws of so many dice, merged by their choices.

    A class lists the best-paying keep of each size, which is enough wherever more points are
    never worse.
    """
    merged: dict[tuple[tuple[Choice, ...], tuple[Choice, ...], bool], list[tuple[Dice, int]]] = {}
    for dice, ways in throws(count):
        legal = keeps(rules, dice).items()
        choices = _best_of_each_size((paid.points, len(keep)) for keep, paid in legal)
        banks = _best_of_each_size(
            (paid.points, len(keep)) for keep, paid in legal if may_bank(rules, dice, keep, paid)
        )
        wins = any(paid.wins for _, paid in legal)
        merged.setdefault((choices, banks, wins), []).append((dice, ways))
    return tuple(
        ThrowClass(*alike, sum(n for _, n in group), tuple(dice for dice, _ in group))
        for alike, group in merged.items()
    )


def _best_of_each_size(choices: Iterable[Choice]) -> tuple[Choice, ...]:
    return tuple(sorted({size: (points, size) for points, size in sorted(choices)}.values()))


@lru_cache(maxsize=64)
def point_step(rules: Rules) -> int:
    """The largest number that divides every keep's points: 50 in every preset."""
    paid = (hand.points for dice, hand in hands(rules.scoring).items() if len(dice) <= rules.dice)
    return gcd(rules.scoring.no_score, *paid) or 1


@cache
def ordered_throws(count: int) -> tuple[Dice, ...]:
    """All 6 ** count throws, equally likely, each with its faces sorted."""
    distinct: dict[Dice, Dice] = {}
    every = (tuple(sorted(faces)) for faces in product(FACES, repeat=count))
    return tuple(distinct.setdefault(dice, dice) for dice in every)
