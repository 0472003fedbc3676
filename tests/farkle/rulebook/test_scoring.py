from collections import Counter
from functools import cache
from itertools import combinations, product

import numpy as np
import pytest
from hypothesis import given, settings

from farkle import (
    PRESETS,
    Bank,
    Die,
    IllegalAction,
    Keep,
    Roll,
    State,
    apply,
    legal_actions,
    load_rules,
    new_game,
    score,
)
from farkle.rulebook.odds import risk, throws
from tests.kit import SCORED_APART, any_rules


def as_one_hand(scoring, dice):
    """The rule book, written a second time and by shape, to check the engine against."""
    shape = sorted(Counter(dice).values())
    if len(shape) == 1 and len(dice) >= 3:
        triple = scoring.three_ones if dice[0] == 1 else dice[0] * 100
        return {
            "double": [triple, 2 * triple, 4 * triple, 8 * triple],
            "add": [triple, 2 * triple, 3 * triple, 4 * triple],
            "flat": [triple, 1000, 2000, 3000],
            "none": [triple, 0, 0, 0],
        }[scoring.alike][len(dice) - 3]
    exact = {
        (1,): scoring.single_one,
        (5,): scoring.single_five,
        (1, 2, 3, 4, 5): scoring.low_straight,
        (2, 3, 4, 5, 6): scoring.high_straight,
        (1, 2, 3, 4, 5, 6): scoring.straight,
    }
    shaped = {
        (2, 2, 2): scoring.three_pairs,
        (2, 4): scoring.four_and_pair,
        (3, 3): scoring.two_triples,
        (2, 3): scoring.full_house,
    }
    return exact.get(dice) or shaped.get(tuple(shape), 0)


def subsets(dice):
    return {part for n in range(1, len(dice) + 1) for part in combinations(dice, n)}


@cache
def worth(scoring, dice):
    best = as_one_hand(scoring, dice)
    for part in subsets(dice) - {dice}:
        rest = tuple((Counter(dice) - Counter(part)).elements())
        if worth(scoring, part) and worth(scoring, rest):
            best = max(best, worth(scoring, part) + worth(scoring, rest))
    return best


def keeps_by_the_book(rules, throw):
    paid = {part: worth(rules.scoring, part) for part in subsets(throw)}
    paid = {part: points for part, points in paid.items() if points}
    if not paid and len(throw) == rules.dice and rules.scoring.no_score:
        return {throw: rules.scoring.no_score}
    return paid


def check_throw(rules, faces):
    before = State(rules, new_game(rules, ["Ann", "Bob"]).players, len(faces))
    state, _ = apply(before, Roll(faces))
    expected = keeps_by_the_book(rules, faces)
    if not expected:
        assert (state.seat, state.showing) == (1, ())
        return
    assert {move.dice for move in legal_actions(state) if type(move) is Keep} == set(expected)
    for part in subsets(state.showing) | {()}:
        if part in expected:
            assert apply(state, Keep(part))[0].stake == expected[part]
        else:
            assert is_refused(state, Keep(part))
            assert is_refused(state, Bank(part))


def is_refused(state, move):
    try:
        apply(state, move)
    except IllegalAction:  # `pytest.raises` would take most of the time
        return True
    return False


def check_every_throw(rules):
    for count in range(1, rules.dice + 1):
        for faces, _ in throws(count):
            check_throw(rules, faces)


def test_the_order_in_which_dice_fall_makes_no_difference():
    for count in range(1, 7):
        seen = Counter(map(Roll, product(range(1, 7), repeat=count)))
        assert seen == {Roll(faces): ways for faces, ways in throws(count)}


@pytest.mark.parametrize("preset", SCORED_APART)
@pytest.mark.slow
def test_every_throw_offers_the_keeps_that_score_and_refuses_every_other_subset(preset):
    check_every_throw(PRESETS[preset])


@settings(max_examples=10)
@given(any_rules())
@pytest.mark.slow
def test_house_rules_score_by_the_book(rules):
    check_every_throw(rules)


@pytest.mark.parametrize(
    ("preset", "dice", "points"),
    [
        ("classic", "123455", 550),
        ("classic", "1111", 2000),
        ("greed", "1111", 1100),
        ("greed", "1222", 300),
        ("party", "1111", 1100),
        ("party", "222333", 2500),
        ("box", "111", 300),
        ("box", "1111", 1000),
        ("zilch", "333344", 1500),
        ("zilch", "223346", 500),
        ("facebook", "333344", None),
        ("facebook", "66666", 1800),
        ("minimal", "2222", None),
        ("minimal", "222222", 400),
        ("kcd", "23456", 750),
    ],
)
def test_known_hands(preset, dice, points):
    paid = score(load_rules(preset), tuple(map(int, dice)))
    assert (paid and paid.points) == points


def test_a_score_names_its_parts():
    parts = score(PRESETS["classic"], (5, 2, 2, 1, 2)).parts
    assert [(hand.name, hand.points) for hand in parts] == [
        ("three 2s", 200),
        ("a 1", 100),
        ("a 5", 50),
    ]


def test_the_ways_to_throw_heavy_dice_do_not_overflow_when_numpy_gives_their_weights():
    heavy = Die("Heavy", np.full(6, 1_000_000))
    assert risk(PRESETS["classic"], (heavy,) * 6) == 1440 / 46656
