"""No setting is accepted and then ignored."""

from dataclasses import replace
from decimal import Decimal
from functools import cache
from itertools import combinations, combinations_with_replacement

import numpy as np
import pytest
from click.testing import CliRunner
from hypothesis import given, settings
from hypothesis import strategies as st

import cli
from farkle import BadInput, Rules, load_rules, score
from farkle.rulebook.dice import JOKER
from farkle.rulebook.scoring import hands, without
from farkle.rulebook.shapes import FACES
from farkle.storage.rules_file import typed_rules
from tests.kit import SCORINGS

# Few faces, so that the hands overlap.
DICE = st.lists(st.sampled_from((1, 1, 5, 5, 2, 6)), min_size=1, max_size=6).map(
    lambda faces: tuple(sorted(faces))
)
OWN_HANDS = st.dictionaries(DICE, st.sampled_from((0, 50, 150, 650, 1200, 5000)), max_size=8)


def pays(dice, *changes):
    faces = [JOKER if face == "J" else int(face) for face in dice]
    paid = score(load_rules("classic", changes), faces)
    return paid and paid.points


@pytest.mark.parametrize(
    ("changes", "expected"),
    [
        ("hands.666=1200", {"666": 1200, "6666": 2400, "66666": 4800, "666666": 9600}),
        ("hands.111=3000", {"1111": 6000, "11111": 12_000, "111111": 24_000, "11JJ": 6000}),
        ("hands.666=1200 alike=add", {"6666": 2400, "666666": 4800}),
        ("hands.666=1200 hands.6666=1500", {"6666": 1500, "66666": 4800}),
        ("hands.222=0", {"222": None, "2222": None}),
        ("hands.111=0", {"111": 300}),
        ("hands.1111=1000 alike=flat", {"1111": 1000, "11115": 1050, "111J": 1000}),
        ("hands.1111=1000 alike=none", {"11111": 1100, "111111": 2000}),
        ("hands.555555=650", {"555555": 650, "55555": 2000}),
        ("hands.15=100", {"15": 100, "115": 200, "1155": 200, "1115": 1050}),
        ("hands.111111=500 alike=none", {"111111": 500, "111JJJ": 1600}),
        ("hands.666=1200 loose_hands=true", {"6666": 1200}),
        ("hands.1111=1000 alike=flat loose_hands=true", {"1111": 1100}),
    ],
)
def test_known_hands(changes, expected):
    assert {dice: pays(dice, *changes.split()) for dice in expected} == expected


def test_a_winning_hand_wins_inside_a_hand_of_ones_own():
    assert score(load_rules("classic", ["hands.111=win", "hands.1111=500"]), (1,) * 4).wins


@settings(max_examples=150)
@given(SCORINGS, OWN_HANDS)
def test_every_hand_that_is_set_pays_what_was_written(scoring, own):
    rules = Rules(scoring=replace(scoring, hands=own))
    written = {dice: points for dice, points in own.items() if points}
    assert {dice: score(rules, dice).points for dice in written} == written


@cache
def partitions(dice):
    if not dice:
        return {()}
    firsts = {(dice[0], *more) for n in range(len(dice)) for more in combinations(dice[1:], n)}
    return {(first, *rest) for first in firsts for rest in partitions(without(dice, first))}


@settings(max_examples=25)
@given(SCORINGS, OWN_HANDS)
def test_dice_pay_the_best_split_that_takes_no_hand_of_ones_own_apart(scoring, own):
    scoring = replace(scoring, hands=own, no_score=0)
    known, rules = hands(scoring), Rules(scoring=scoring)

    def counts(parts):
        groups = (group for n in range(2, 7) for group in combinations(parts, n))
        return all(part in known for part in parts) and not any(
            own.get(tuple(sorted(sum(group, ())))) for group in groups
        )

    for size in range(1, 7):
        for dice in combinations_with_replacement((1, 2, 5, 6), size):
            splits = filter(counts, partitions(dice))
            best = max((sum(known[part].points for part in each) for each in splits), default=None)
            paid = score(rules, dice)
            assert (paid and paid.points) == best


@settings(max_examples=100)
@given(SCORINGS, OWN_HANDS, DICE)
def test_a_joker_never_pays_more_than_the_best_face_would(scoring, own, dice):
    rules = Rules(scoring=replace(scoring, hands=own, no_score=0))
    if paid := score(rules, (*dice[1:], JOKER)):
        faces = filter(None, (score(rules, (*dice[1:], face)) for face in FACES))
        assert paid.points <= max(each.points for each in faces)


@pytest.mark.parametrize(
    ("changes", "why"),
    [
        ("straight=500", "1 2 3 4 5 6 pays 850 as high straight and a 1. .*hands.123456"),
        ("three_ones=200", "1 1 1 pays 300"),
        ("three_ones=500 hands.111=3000", "another key"),
        ("full_house=300 full_house_bonus=250", "another key"),
        ("dice=5 three_pairs=750", "takes 6 dice, and this game has 5"),
        ("dice=3 alike=flat", "four or more dice"),
        ("toxic=123 straight=2000", "toxic"),
        ("no_score=500 hands.22=50 hands.33=50 hands.44=50 hands.66=50", "every throw"),
        ("loose_hands=true", "none of your"),
        ("rounds=3 ending=last-turn", "no target"),
        ("farkle_streak=2", "no penalty"),
        ("score_floor=0", "no penalty"),
        ("farkle_penalty=all score_floor=-500", "stops at 0"),
    ],
)
def test_a_setting_that_would_have_no_effect_is_refused_with_the_cause(changes, why):
    with pytest.raises(BadInput, match=f"would have no effect: .*{why}"):
        typed_rules("classic", changes.split())


def test_the_command_line_refuses_it_too():
    done = CliRunner().invoke(cli.farkle, ["rules", "--set", "farkle_streak=2"])
    assert done.exit_code and "Set farkle_penalty first" in f"{done.output}{done.exception}"


@pytest.mark.parametrize("kind", [float, Decimal, np.float32])
def test_a_fraction_is_not_taken_for_thousands(kind):
    with pytest.raises(BadInput, match="whole number"):
        load_rules("classic", {"target": kind("1.125")})
    assert load_rules("classic", {"target": kind("500.000")}).target == 500


def test_what_a_preset_or_a_stored_file_leaves_idle_is_not_refused(tmp_path):
    assert typed_rules("party", ["dice=5"]).scoring.three_pairs == 1500
    (path := tmp_path / "ours.toml").write_text("farkle_streak = 2\nscoring.straight = 500")
    assert typed_rules(path, ["opening=300"]).farkle_streak == 2


def test_a_new_target_replaces_fixed_rounds():
    rules = load_rules(load_rules(rounds=3), ["target=500"])
    assert (rules.target, rules.rounds) == (500, 0)
