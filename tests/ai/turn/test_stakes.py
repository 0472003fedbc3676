"""A turn under any rules and dice: independent figures, and a slow solver that uses `apply`."""

from dataclasses import replace
from functools import cache
from itertools import product
from math import prod

import pytest
from hypothesis import Phase, given, settings
from hypothesis import strategies as st

from ai.coaching.cheat_sheet import cheat_sheet
from ai.turn.choices import best_dice, closes
from ai.turn.finish import finish
from ai.turn.flow import best_play, flow
from ai.turn.measures import THOROUGH
from ai.turn.stakes import StakeValues, Terms, chance_of_at_least, for_a_goal
from ai.turn.throw_counts import exact_counts, thrown_counts
from farkle import PRESETS, BadInput, Bank, Keep, Roll, apply, legal_actions, load_rules, new_game
from farkle.game.state import changed
from farkle.rulebook.dice import SIDES
from farkle.storage.catalogue import parse_loadout
from tests.ai.turn.by_callback import best_of, dilemmas, follow
from tests.kit import any_loadout, house_rules

KCD = load_rules("kcd2")


@pytest.mark.parametrize(
    ("changes", "points"),
    [
        ({}, 564.437620),
        ({"add_to_triple": True}, 684.523400),
        ({"toxic": "2 2 2 2"}, 555.668612),
        ({"scoring.full_house_bonus": 250}, 634.725198),
        ({"scoring.hands": {"3 5": 150, "1 1 1": 3000}, "loose_hands": True}, 819.324837),
    ],
)
def test_a_turn_under_house_rules(changes, points):
    values = StakeValues(load_rules("classic", changes), (), Terms(), THOROUGH)
    assert values.exact
    assert values.expected == pytest.approx(points, abs=1e-6)


@pytest.mark.parametrize(
    ("dice", "farkles", "to_2000", "to_4000", "uncapped"),
    [
        ("ordinary", 0.030864, 555.122680, 564.053367, 564.437620),
        ("weighted", 0.012346, 732.216303, 763.338578, 765.538674),
        ("devil's head", 0.030864, 635.948116, 653.446900, 654.217598),
        ("devil's head x3", None, None, 864.500817, 868.907063),
        ("odd x2, heavenly kingdom", 0.011306, 764.494582, 802.843100, 806.137494),
        ("favourable x6", 0.000042, 1702.205388, 2754.159521, 4143.6182),
        ("weighted x6", 0.000126, 1969.222550, 3732.497592, None),
    ],
)
def test_a_turn_with_weighted_dice(dice, farkles, to_2000, to_4000, uncapped):
    loadout = parse_loadout(dice, KCD)
    if farkles:
        first = exact_counts(KCD, 6, loadout)
        assert first.farkles / first.throws == pytest.approx(farkles, abs=1e-6)
    for cap, points in ((2000, to_2000), (4000, to_4000), (0, uncapped)):
        if points:
            values = StakeValues(KCD, loadout, Terms(cap=cap), THOROUGH)
            assert values.expected == pytest.approx(points, abs=1e-4)


def test_six_weighted_dice_with_no_cap():
    values = StakeValues(KCD, parse_loadout("weighted x6", KCD), Terms(), THOROUGH)
    assert values.expected == pytest.approx(17866.64, abs=0.005)  # known to two places


def by_apply(start, banked, farkled, cap):
    """A fresh turn's worth, by trying every move of every throw. `banked` takes the state after."""

    @cache
    def throwing(state):
        sides = [
            [s for s in zip(SIDES, d.chances, strict=True) if s[1]] for d in state.dice_in_play
        ]
        total, which = 0, state.in_play if state.player.loadout else ()
        for throw in product(*sides):
            shown = apply(state, Roll([face for face, _ in throw], which))[0]
            best = choosing(shown) if shown.showing else farkled
            total += prod(chance for _, chance in throw) * best
        return total

    @cache
    def choosing(state):
        return max(worth(apply(state, move)[0], move) for move in legal_actions(state))

    def worth(after, move):
        if after.over or after.stake >= cap:
            return banked(cap)
        if isinstance(move, Bank):
            return banked(min(after.player.score - start.player.score, cap))
        return throwing(changed(after, kept=(), aside=tuple(sorted(after.aside))))

    return throwing(start)


@settings(max_examples=25, phases=[Phase.generate])
@given(house_rules(targets=(300,), rounds=(0,)).filter(lambda r: r.dice <= 4), st.data())
@pytest.mark.slow
def test_generated_rules_and_dice_agree_with_the_engine(rules, data):
    loadout = data.draw(any_loadout(rules)) if rules.dice <= 3 else ()
    start = new_game(rules, ["Ann"], loadouts=[loadout])
    terms = Terms(start.minimum, cost=70, cap=300, exact=rules.exact_finish)
    values = StakeValues(rules, loadout, terms)
    assert values.expected == pytest.approx(by_apply(start, float, -70, 300), abs=1e-9)


@pytest.mark.parametrize(
    ("changes", "dice"),
    [
        ({"hot_dice": "must", "bank_minimum": 300}, "odd, devil's head"),
        ({"scoring.hands": {"6 6 6": "win"}, "keep_all": True}, ""),
    ],
)
def test_the_straight_line_at_high_stakes_is_what_a_far_cap_gives(changes, dice):
    rules = load_rules("classic", {"dice": 4, **changes})
    loadout, terms = parse_loadout(dice, rules) if dice else (), Terms(rules.bank_minimum)
    values = StakeValues(rules, loadout, terms, THOROUGH)
    assert flow(values, best_play).expected == pytest.approx(values.expected, abs=1e-6)
    if dice:
        capped = StakeValues(rules, loadout, terms._replace(cap=60_000), THOROUGH)
        assert capped.expected == pytest.approx(values.expected, abs=1e-6)


@pytest.mark.parametrize("changes", [{}, {"keep_all": True}, {"bank_minimum": 150}])
def test_an_exact_finish_takes_the_turns_that_the_engine_gives(changes):
    rules = load_rules("classic", {"dice": 3, "exact_finish": True, **changes}, target=400)
    table = finish(rules, ())
    for needed in (50, 200, 400):
        start = new_game(rules, ["Ann"], scores=[400 - needed])
        turns = table.turns(needed)
        rest = -by_apply(start, lambda s, n=needed: -table.turns(n - s), -turns, needed)
        assert turns == pytest.approx(1 + rest, abs=1e-6)


def test_the_vector_flow_is_the_plain_one():
    rules = PRESETS["greed"]
    turn, sheet = StakeValues(rules, (), Terms(), THOROUGH), cheat_sheet(rules)
    plain = follow(rules, best_of(turn))
    assert sheet.farkle_rate == pytest.approx(plain.farkle_rate, abs=1e-9)
    assert [d.stakes for d in dilemmas(turn, plain)[:8]] == [d.stakes for d in sheet.dilemmas]


def test_the_chance_of_a_large_turn():
    classic = PRESETS["classic"]
    assert chance_of_at_least(classic, 50) == pytest.approx(1 - 1440 / 46656)
    assert chance_of_at_least(classic, 1500) == pytest.approx(
        for_a_goal(classic, (), 1500).expected
    )
    assert chance_of_at_least(load_rules("classic", ["hands.111111=win"]), 900_000) < 1e-9
    assert chance_of_at_least(classic, 45_000) < 1e-5 < chance_of_at_least(classic, 4500)
    growing = replace(classic, add_to_triple=True)
    assert chance_of_at_least(growing, 1500) > chance_of_at_least(classic, 1500)


@pytest.mark.parametrize(("dice", "kept"), [("weighted, odd", 1), ("unlucky, odd", 0)])
def test_of_two_equal_faces_the_poorer_die_is_kept(dice, kept):
    state = new_game(KCD, ["Ann"], loadouts=[parse_loadout(dice, KCD)])
    state = apply(state, Roll((1, 1, 2, 3, 4, 4), state.in_play))[0]
    assert best_dice(state, Keep((1,))) == Keep((1,), (kept,))
    assert best_dice(state, Keep((1,), (1 - kept,))).which == (1 - kept,)


def test_a_turn_that_begins_too_far_from_an_exact_finish_keeps_its_aim():
    start = new_game(load_rules("classic", ["exact_finish=true"], target=51_300), ["Ann"])
    aims = [closes(changed(start, stake=stake)) for stake in (0, 100, 5000, 51_000)]
    assert aims == [False, False, False, True]  # the last is a position that someone typed


def test_dice_that_need_never_farkle_need_a_cap():
    sure = parse_loadout("1:0:0:0:0:0 x6", KCD)
    with pytest.raises(BadInput, match="cap"):
        cheat_sheet(KCD, loadout=sure)
    assert cheat_sheet(KCD, loadout=sure, cap=20_000).expected == pytest.approx(20_000)


def test_weighted_throws_come_as_often_as_counted():
    dice = parse_loadout("devil's head x2, odd", KCD)[:4]
    exact, thrown = exact_counts(KCD, 4, dice), thrown_counts(KCD, 4, 200_000, 1, print, dice)
    for count in (lambda c: c.farkles, lambda c: c.hot_dice, lambda c: c.combinations["3_alike"]):
        assert count(thrown) / 200_000 == pytest.approx(count(exact) / exact.throws, abs=0.004)
