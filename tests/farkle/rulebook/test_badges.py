"""A badge acts for its own seat, in the engine and in a save."""

import pickle
from collections import Counter

import pytest

from farkle import BadInput, IllegalAction, apply, load_rules, new_game, position
from farkle.game.actions import Total
from farkle.game.state import options
from farkle.rulebook.badges import BADGES, badge_named
from farkle.rulebook.dice import wearing
from farkle.statistics.fair_dice import audit, thrown
from farkle.storage import record
from farkle.storage.catalogue import parse_loadout
from tests.kit import played, scores

KCD = load_rules("kcd2")


def worn(*names):
    return [wearing((), BADGES.get(name)) for name in names]


def pays(dice, *badges, loadouts=()):
    state = position(KCD, scores=[0] * len(badges), showing=dice, badges=badges, loadouts=loadouts)
    paid = options(state).get(state.showing)
    return paid and paid.points


@pytest.mark.parametrize(
    ("badge", "dice", "points", "without"),
    [
        ("cut", "35", 200, None),
        ("cut", "33551", 500, None),
        ("gallows", "456", 400, None),
        ("gallows", "456456", 800, None),
        ("eye", "135", 500, None),
        *[("emperor", "1" * (3 + n), 3000 << n, 1000 << n) for n in range(4)],
        *[("tyche", "6" * (3 + n), 1200 << n, 600 << n) for n in range(4)],
        ("eye", "123456", 1500, 1500),
    ],
)
def test_a_badge_pays_its_wearer_alone(badge, dice, points, without):
    assert (pays(dice, badge, None), pays(dice, None, badge)) == (points, without)


def test_a_joker_joins_a_badges_hand_only_if_that_has_three_dice():
    assert pays("J 4 6 - - -", "gallows", loadouts=["devil"]) == 400
    assert pays("J 3 - - - -", "cut", loadouts=["devil"]) is None


@pytest.mark.parametrize(
    ("typed", "name"),
    [
        *[(name, name) for name in BADGES],
        ("Carpenter's", "cut"),
        ("Carpenter’s Badge of Advantage", "cut"),
        ("executioners", "gallows"),
        ("PRIEST", "eye"),
        ("Gold Emperor's badge", "emperor"),
        ("Tin badge of headstart", "tin-headstart"),
        ("silver head start", "silver-headstart"),
        ("gold_defense", "gold-defence"),
        ("None", None),
    ],
)
def test_names_as_people_type_them(typed, name):
    assert badge_named(typed) is BADGES.get(name)


@pytest.mark.parametrize(
    ("typed", "why"),
    [
        ("Gold badge of might", "has no badge called"),
        ("emporer", "Did you mean emperor"),
        ("headstart", "tin-headstart, silver-headstart or gold-headstart"),
        ("tin eye", "only in gold"),
        ("🎲", "has no badge called"),
    ],
)
def test_other_badges_are_refused(typed, why):
    with pytest.raises(BadInput, match=why):
        badge_named(typed)


def starts(rules, *badges):
    return [each.score for each in new_game(rules, "ABC"[: len(badges)], badges=badges).players]


def test_a_head_start_is_a_share_of_the_target():
    assert starts(KCD, "tin-headstart", "silver-headstart", "gold-headstart") == [200, 400, 800]
    assert starts(load_rules(KCD, ["head_start=100"]), None, "tin-headstart") == [0, 300]
    short = load_rules(KCD, target=1500)
    assert starts(short, "tin-headstart") == [75]
    assert starts(load_rules(short, ["exact_finish=true"]), "tin-headstart") == [50]


@pytest.mark.parametrize(
    ("defence", "left"),
    [("tin", [0, 400, 800]), ("silver", [0, 0, 800]), ("gold", [0, 0, 0])],
)
def test_a_defence_cancels_its_tier_and_lower(defence, left):
    tiers, guard = ("tin", "silver", "gold"), f"{defence}-defence"
    assert [starts(KCD, f"{tier}-headstart", guard)[0] for tier in tiers] == left
    hands = pays("35", "cut", guard), pays("456", "gallows", guard), pays("135", "eye", guard)
    assert [bool(paid) for paid in hands] == [bool(start) for start in left]


@pytest.mark.parametrize(
    ("changes", "badge", "why"),
    [
        (["rounds=5"], "tin-headstart", "fixed rounds"),
        (["head_start=3500"], "gold-headstart", "start at the target"),
        (["scoring.hands.35=300"], "cut", "add nothing"),
        (["dice=2"], "emperor", "add nothing"),
    ],
)
def test_a_badge_that_the_rules_would_spoil_is_refused(changes, badge, why):
    with pytest.raises(BadInput, match=why):
        new_game(load_rules(KCD, changes), "AB", badges=[badge])


def test_a_typed_total_may_count_the_wearers_badge_only():
    rules = load_rules(KCD, ["keep_all=true"])

    def banked(points, *badges):
        state = position(rules, scores=(0, 0), showing="111234", badges=badges)
        return apply(state, Total(points))[0].players[0].score

    assert (banked(3000, "emperor"), banked(1000, None, "emperor")) == (3000, 1000)
    with pytest.raises(IllegalAction, match="can't lead to a total of 1,000"):
        banked(1000, "emperor")


def test_loadouts_with_different_badges_are_never_taken_for_each_other():
    dice = parse_loadout("odd", KCD)
    every = [(), dice, *worn("eye", "cut"), wearing(dice, BADGES["eye"])]
    assert len(set(every)) == len({repr(each) for each in every}) == 5
    assert all((a == b) == (a is b) != (a != b) for a in every for b in every)
    assert pickle.loads(pickle.dumps(every)) == every


def test_a_save_keeps_badges_even_when_they_are_cancelled():
    names, badges = ("Ann", "Bob", "Cy"), worn("cut", "tin-defence", "eye")
    table = played("farkle, farkle, roll 135224, bank 135", "kcd2", names=names, loadouts=badges)
    saved = record.encode(table).decode()
    again = record.decode(saved)[0]
    assert [seat.badge for seat in again.seats] == ["cut", "tin-defence", "eye"]
    assert (again.state, scores(again)) == (table.state, [0, 0, 500])
    with pytest.raises(BadInput, match="does not know the badge 'might'"):
        record.decode(saved.replace('"eye"', '"might"'))


def test_the_audit_of_the_dice_knows_what_a_badge_saves_from_a_farkle():
    dice = parse_loadout("devil", KCD)
    script = "roll AJ B2 C2 D3 E4 F6, bank AJ B2 C2, farkle, roll AJ B1 C1 D1 E4 F6, keep B1 C1 D1"
    script += ", roll AJ E4 F6"

    def farkles(badge):
        table = played(script, "kcd2", loadouts=[wearing(dice, BADGES.get(badge))])
        return audit({KCD: Counter(thrown(table.moves))}).farkles

    assert (farkles(None), farkles("gallows")) == (1, 0)
