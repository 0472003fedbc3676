"""How far a score falls, where that follows from the scores alone."""

from dataclasses import replace
from functools import lru_cache
from math import gcd

from farkle.rulebook.arithmetic import bumped
from farkle.rulebook.odds import first_throws_points, point_step, throws
from farkle.rulebook.rules import Rules
from farkle.rulebook.scoring import keeps

_BANK_TO_FIRST_THROW = 1.5


def bumped_to(rules: Rules, score: int, began: int, latest: int = 0) -> int:
    """Where a rival on `score` lands, when a banker who `began` lower has drawn level.

    `latest` is the rival's latest bank that still stands.
    """
    return bumped(rules.bump_number, score, began, latest)


def score_offsets(rules: Rules) -> dict[str, int]:
    """By key, the settings that can put a score off the step of the dice's points."""
    offsets = {"head_start": rules.head_start}
    if rules.flat_penalty:
        offsets |= {"farkle_penalty": rules.flat_penalty, "score_floor": rules.score_floor}
    if isinstance(rules.bump, int) and rules.bump < rules.target:
        offsets["bump"] = rules.bump
    return offsets


def score_step(rules: Rules) -> int:
    """Banks and flat penalties move a score by multiples of this, unless the floor stops them."""
    return gcd(point_step(rules), rules.flat_penalty)


@lru_cache(maxsize=64)
def usual_bank(rules: Rules) -> int:
    """Roughly what a bank is worth, for estimates where the real one is not known."""
    scoring = sum(ways for dice, ways in throws(rules.dice) if keeps(rules, dice))
    mean = first_throws_points(rules) / scoring
    step = point_step(rules)
    return step * max(round(max(_BANK_TO_FIRST_THROW * mean, rules.bank_minimum) / step), 1)


def without_history(rules: Rules) -> Rules:
    """The nearest rules under which the scores are all that matters; these very ones, if they are.

    A swap costs a rival one bank too, though it is the banker's and not their own.
    """
    if rules.bump == "last":
        rules = replace(rules, bump="swap")
    if rules.farkle_penalty == "last":
        rules = replace(rules, farkle_penalty=usual_bank(rules), score_floor=0)
    return rules
