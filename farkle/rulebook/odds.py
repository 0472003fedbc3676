"""Exact counts of what dice can show, and of how often they score."""

from collections.abc import Callable, Iterator, Mapping
from functools import cache, lru_cache
from itertools import product
from math import gcd

from farkle.rulebook.banking import bankable
from farkle.rulebook.dice import ORDINARY, SIDES, Die
from farkle.rulebook.rules import Dice, Rules, check_rules
from farkle.rulebook.scoring import Score, Sets, hands, is_farkle, keeps, most_points, worth
from farkle.rulebook.shapes import FACES, MOST_DICE
from farkle.text import whole


@lru_cache(maxsize=256)
def throw_ways(dice: tuple[Die, ...]) -> Mapping[Dice, int]:
    """In how many ways these dice make each throw, whichever die shows which face. A side has as
    many ways as its weight."""
    if not dice:
        return {(): 1}
    sides = [(face, weight) for face, weight in zip(SIDES, dice[0].weights, strict=True) if weight]
    ways: dict[Dice, int] = {}
    for rest, so_far in throw_ways(dice[1:]).items():
        for face, weight in sides:
            throw = tuple(sorted((*rest, face)))
            ways[throw] = ways.get(throw, 0) + so_far * weight
    return ways


@cache
def throws(count: int) -> tuple[tuple[Dice, int], ...]:
    """Each distinct throw of so many fair dice, with the number of ways to throw it."""
    return tuple(sorted(throw_ways((ORDINARY,) * count).items()))


@lru_cache(maxsize=256)
def throw_chances(dice: tuple[Die, ...]) -> Mapping[Dice, float]:
    every = sum(throw_ways(dice).values())
    return {throw: ways / every for throw, ways in throw_ways(dice).items()}


def _chance_that(holds: Callable[[Dice], bool], dice: tuple[Die, ...]) -> float:
    every = throw_ways(dice)
    return sum(ways for throw, ways in every.items() if holds(throw)) / sum(every.values())


def scoring_keeps(rules: Rules, most: int, sets: Sets = ()) -> Iterator[tuple[Dice, Score]]:
    """All dice that score when set aside together, from one die up to `most`."""
    every = (dice for count in range(1, most + 1) for dice, _ in throws(count))
    return ((dice, paid) for dice in every if (paid := worth(rules, dice, sets)))


@lru_cache(maxsize=512)  # bots ask at every move
def farkle_chance(rules: Rules, count: int) -> float:
    """The chance that a throw of so many fair dice scores nothing."""
    check_rules(rules)
    return risk(rules, (ORDINARY,) * whole("count", count, 1, MOST_DICE))


def first_throws_points(rules: Rules) -> int:
    """The most that a throw of all the dice pays, summed over every way to throw them."""
    return sum(ways * most_points(keeps(rules, dice)) for dice, ways in throws(rules.dice))


@lru_cache(maxsize=4096)
def risk(
    rules: Rules, dice: tuple[Die, ...], sets: Sets = (), points_to_go: int | None = None
) -> float:
    """The chance that a throw of these very dice leaves no legal keep."""
    return _chance_that(lambda throw: is_farkle(rules, throw, sets, points_to_go), dice)


@lru_cache(maxsize=4096)
def last_risk(
    rules: Rules, dice: tuple[Die, ...], sets: Sets, points_to_go: int | None, short: int
) -> float:
    """`risk`, for a turn's last throw, which must leave something to bank."""
    return _chance_that(
        lambda throw: not bankable(rules, throw, keeps(rules, throw, sets, points_to_go), short),
        dice,
    )


@lru_cache(maxsize=64)
def point_step(rules: Rules) -> int:
    """The largest number that divides every keep's points: 50 in every preset."""
    return gcd(rules.scoring.no_score, *_hands_points(rules)) or 1


def richest_hand(rules: Rules) -> int:
    return max(_hands_points(rules), default=0)


def _hands_points(rules: Rules) -> Iterator[int]:
    """Of those that the game has enough dice for."""
    return (hand.points for dice, hand in hands(rules.scoring).items() if len(dice) <= rules.dice)


@cache
def ordered_throws(count: int) -> tuple[Dice, ...]:
    """All 6 ** count throws, equally likely, each with its faces sorted."""
    distinct: dict[Dice, Dice] = {}
    every = (tuple(sorted(faces)) for faces in product(FACES, repeat=count))
    return tuple(distinct.setdefault(dice, dice) for dice in every)
