"""Whether a turn can get as far as a bank: often enough with fair dice, or at all with others."""

from collections import Counter
from collections.abc import Iterator
from functools import cache, lru_cache
from itertools import chain, combinations, product
from math import ceil
from typing import NamedTuple

from farkle.rulebook.arithmetic import no_throw_left
from farkle.rulebook.banking import bankable, is_enough, limits_banks, may_bank, might_bank
from farkle.rulebook.dice import Die
from farkle.rulebook.odds import point_step, throw_chances, throws
from farkle.rulebook.rules import Dice, Rules
from farkle.rulebook.scoring import Score, Sets, keeps, left_after, sets_after, worth

LONGEST_ODDS = 1000  # a bank that fewer than 1 turn in this many can make is out of reach
FINEST_GRID = 400  # stakes tried when estimating those odds
_MOST_THROWS = 30  # followed in search of a bank, once the stake is enough

Pool = tuple[Die, ...]


class _Offer(NamedTuple):
    """What a throw allows, for a player who only wants more points."""

    wins: bool
    bank: int | None  # the most that may be banked
    onward: frozenset[tuple[tuple[int, Sets], int]]  # dice and sets to go on with; the best points


def out_of_reach(rules: Rules, minimum: int) -> bool:
    """Is a bank of so much too unlikely? A few throws are tried first, which is far quicker."""
    chance = 0.0
    for dice, ways in throws(rules.dice):
        if bankable(rules, dice, keeps(rules, dice), minimum):
            chance += ways / 6**rules.dice
        if chance >= 1 / LONGEST_ODDS:
            return False
    return _chance_of_banking(rules, minimum) < 1 / LONGEST_ODDS


def _chance_of_banking(rules: Rules, minimum: int) -> float:
    """The best chance of banking `minimum` in one turn; a little generous on a coarse grid.

    Hot dice that must be thrown are, by themselves, too small a risk to count. The exact chance is
    `for_a_goal` in ai/turn/stakes.py, which needs numpy, and this is asked before every game.
    """
    step = max(point_step(rules), ceil(minimum / FINEST_GRID))

    @cache
    def chance(short: int, count: int, sets: Sets, left: int) -> float:
        """With so many steps still `short`, dice to throw, and throws `left`."""
        total, later = 0.0, left if short and not rules.throws else left - 1
        for (wins, bank, onward), ways in _offers(rules, count, sets).items() if left else ():
            if wins or (bank is not None and ceil(bank / step) >= short):
                total += ways
            elif onward:
                total += ways * max(
                    chance(max(short - ceil(points / step), 0), *dice, later)
                    for dice, points in onward
                )
        return total / float(6**count)

    furthest = ceil(minimum / step)
    if not rules.throws:  # from the nearest out, to keep the recursion shallow
        for short, count in product(range(furthest), range(1, rules.dice + 1)):
            chance(short, count, (), _MOST_THROWS)
    return chance(furthest, rules.dice, (), rules.throws or _MOST_THROWS)


@lru_cache(maxsize=512)
def _offers(rules: Rules, count: int, sets: Sets) -> Counter[_Offer]:
    """In how many ways so many fair dice make each."""
    found, any_keep = Counter[_Offer](), not limits_banks(rules)
    for dice, ways in throws(count):
        legal = keeps(rules, dice, sets).items()
        banks = (p.points for kept, p in legal if any_keep or may_bank(rules, dice, kept, p))
        onward: dict[tuple[int, Sets], int] = {}
        for kept, paid in legal:  # the best-paying first
            after = left_after(count - len(kept), rules.dice, sets_after(rules, sets, paid))
            onward.setdefault(after, paid.points)
        wins = any(paid.wins for _, paid in legal)
        found[_Offer(wins, max(banks, default=None), frozenset(onward.items()))] += ways
    return found


@lru_cache(maxsize=256)
def _moves(rules: Rules, pool: Pool, sets: Sets) -> frozenset[tuple[Score, Pool, Sets, bool]]:
    """Of each keep that these dice can make: what it pays and leaves, and if it may bank.

    It is stricter than `totals._choices`, since one wrong keep could let an endless game begin.
    """

    def found() -> Iterator[tuple[Score, Pool, Sets, bool]]:
        for size in range(1, len(pool) + 1):
            for taken in combinations(range(len(pool)), size):
                left = tuple(die for n, die in enumerate(pool) if n not in taken)
                for kept in throw_chances(tuple(pool[n] for n in taken)):
                    if not (paid := worth(rules, kept, sets)):
                        continue
                    legal = (
                        rest for rest in throw_chances(left) if _keeps(rules, kept, rest, sets)
                    )
                    if (first := next(legal, None)) is not None:
                        grown = sets_after(rules, sets, paid)
                        banks = might_bank(rules, kept, paid, chain([first], legal))
                        yield Score(paid.points, (), paid.wins), left, grown, banks

    return frozenset(found())


def _keeps(rules: Rules, kept: Dice, rest: Dice, sets: Sets) -> bool:
    return kept in keeps(rules, tuple(sorted(kept + rest)), sets)


def ever_banks(rules: Rules, dice: Pool, minimum: int) -> bool:
    """Can a turn with these dice end in a bank of so much, however seldom?"""
    if all(all(die.chances[:6]) for die in dice):  # they can throw whatever fair dice can
        return True
    most: dict[tuple[Pool, Sets, int], int] = {}  # that can be at stake, up to the minimum
    waiting: list[tuple[int, Pool, Sets, int]] = [(0, dice, (), 0)]
    while waiting:
        stake, pool, sets, used = waiting.pop()
        if most.get((pool, sets, used), -1) >= stake or no_throw_left(rules, used):
            continue
        most[pool, sets, used] = stake
        for paid, left, grown, banks in _moves(rules, pool, sets):
            if banks and is_enough(paid, minimum - stake):
                return True
            # With no limit on throws, hot dice can come as often as the minimum needs.
            after = min(stake + paid.points, minimum) if left or rules.throws else minimum
            waiting.append((after, *left_after(left, dice, grown), used + bool(rules.throws)))
    return False
