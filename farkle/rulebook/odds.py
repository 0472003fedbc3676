"""Exact counts of what dice can show, and of the choices that a throw leaves."""

from collections import Counter
from dataclasses import dataclass
from functools import cache, lru_cache
from itertools import combinations_with_replacement, product
from math import factorial, gcd, prod

from farkle.rulebook.rules import Rules
from farkle.rulebook.scoring import FACES, Dice, hands, keeps

Choice = tuple[int, int]  # the points of a keep, and how many dice it takes


@dataclass(frozen=True, slots=True)
class ThrowClass:
    """Throws that leave the same choices. With no choices, they are the farkles."""

    choices: tuple[Choice, ...]
    ways: int  # out of 6 ** dice
    throws: tuple[Dice, ...]


def arrangements(dice: Dice) -> int:
    return factorial(len(dice)) // prod(map(factorial, Counter(dice).values()))


@cache
def throws(count: int) -> tuple[tuple[Dice, int], ...]:
    """Each distinct throw of so many dice, with the number of ways to throw it."""
    return tuple((dice, arrangements(dice)) for dice in combinations_with_replacement(FACES, count))


@lru_cache(maxsize=512)
def farkle_ways(rules: Rules, count: int) -> int:
    # Asked on every keystroke, so it avoids working out the keeps of every throw.
    if rules.scoring.no_score and count == rules.dice:
        return 0
    smallest = [hand for hand in hands(rules.scoring) if len(hand) <= count]
    smallest.sort(key=len)
    return sum(
        ways
        for dice, ways in throws(count)
        if not any(all(dice.count(face) >= hand.count(face) for face in hand) for hand in smallest)
    )


def farkle_chance(rules: Rules, count: int) -> float:
    """The chance that a throw of so many dice scores nothing."""
    return farkle_ways(rules, count) / float(6**count)


@lru_cache(maxsize=512)
def throw_classes(rules: Rules, count: int, every: bool = False) -> tuple[ThrowClass, ...]:
    """The throws of so many dice, merged by their choices.

    A class lists the best-paying keep of each size, which is enough wherever more points are
    never worse. With `every` it also lists the keeps of the same size that pay less.
    """
    merged: dict[tuple[Choice, ...], list[tuple[Dice, int]]] = {}
    for dice, ways in throws(count):
        choices = sorted({(paid.points, len(keep)) for keep, paid in keeps(rules, dice).items()})
        if not every:
            choices = sorted({size: (points, size) for points, size in choices}.values())
        merged.setdefault(tuple(choices), []).append((dice, ways))
    return tuple(
        ThrowClass(choices, sum(ways for _, ways in group), tuple(dice for dice, _ in group))
        for choices, group in merged.items()
    )


def dice_after(rules: Rules, count: int, kept: int) -> int:
    """How many dice are thrown next, once `kept` of `count` are set aside."""
    return count - kept or rules.dice


@lru_cache(maxsize=64)
def point_step(rules: Rules) -> int:
    """The largest number that divides every keep's points: 50 in every preset."""
    paid = (hand.points for dice, hand in hands(rules.scoring).items() if len(dice) <= rules.dice)
    return gcd(rules.scoring.no_score, *paid)


@cache
def ordered_throws(count: int) -> tuple[Dice, ...]:
    """All 6 ** count throws, equally likely, each with its faces sorted."""
    distinct: dict[Dice, Dice] = {}
    every = (tuple(sorted(faces)) for faces in product(FACES, repeat=count))
    return tuple(distinct.setdefault(dice, dice) for dice in every)
