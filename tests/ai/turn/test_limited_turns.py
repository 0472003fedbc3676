"""A turn under conditions on banking: its worth, the bots' play, and the ranking of loadouts."""

from functools import cache

import pytest

import farkle
from ai.players.registry import make_bot
from ai.turn.flow import best_play, flow
from ai.turn.stakes import Terms, for_a_goal, for_points
from farkle import Bank, Roll, apply, legal_actions, load_rules, new_game
from farkle.game.engine import choose
from farkle.game.state import changed
from farkle.rulebook.odds import throws
from farkle.storage.catalogue import parse_loadout

BOTS = ("rookie", "threshold:300", "myopic", "solved", "chaser", "fussy")


def by_the_engine(start, worth):
    """The mean worth of a turn's bank, with the best play of every throw."""

    @cache
    def throwing(state):
        total = 0
        for dice, ways in throws(state.dice_left):
            thrown = apply(state, Roll(dice))[0]
            total += ways * max((after(thrown, move) for move in legal_actions(thrown)), default=0)
        return total / 6**state.dice_left

    def after(state, move):
        state = apply(state, move)[0]
        if state.seat or state.over:
            return worth(state.players[0].score)
        return throwing(changed(state, kept=(), last_throw=()))

    return throwing(start)


@pytest.mark.parametrize(
    "settings",
    [
        "dice=3 throws=3",
        "dice=3 throws=3 confirm=alike bank_minimum=300",
        "dice=4 throws=2 bank_dice=1 hot_dice=must add_to_triple=true",
        "dice=3 throws=1 keep_all=true confirm=alike",
    ],
)
def test_a_limited_turn_is_worth_what_the_engine_makes_of_it(settings):
    rules = load_rules("classic", settings.split(), target=100_000)
    start, values = new_game(rules, "AB"), for_points(rules, (), Terms(rules.bank_minimum))
    assert values.expected == pytest.approx(by_the_engine(start, lambda points: points))
    assert flow(values, best_play).expected == pytest.approx(values.expected)
    chance = by_the_engine(start, lambda points: points >= 400)
    assert for_a_goal(rules, (), 400).expected == pytest.approx(chance)


def test_a_hand_that_must_be_confirmed_is_no_way_to_land():
    rules = load_rules("classic", ["dice=3", "confirm=alike", "exact_finish=true"], target=300)
    chance = by_the_engine(new_game(rules, "AB"), lambda points: points == 300)
    assert for_a_goal(rules, (), 300, exact=True).expected == pytest.approx(chance)


def facing(settings, dice, score=0, **more):
    rules = load_rules("classic", settings.split(), target=10_000)
    state = changed(new_game(rules, "AB", scores=[score, 0]), dice_left=len(dice), **more)
    return apply(state, Roll(list(map(int, dice))))[0]


@pytest.mark.parametrize("name", BOTS)
def test_every_bot_banks_the_most_after_its_last_throw(name):
    state = facing("throws=2", "115", stake=300, throws_used=1)
    assert choose(make_bot(name, seed=1), state) == Bank((1, 1, 5))


@pytest.mark.parametrize("name", BOTS)
def test_where_only_hot_dice_may_be_banked_every_bot_banks_them(name):
    assert choose(make_bot(name, seed=1), facing("bank_dice=0", "1", stake=5000)) == Bank((1,))


@pytest.mark.parametrize("name", [name for name in BOTS if name != "solved"])
def test_a_simple_bot_that_can_bank_the_target_does_not_throw_on_with_many_dice(name):
    state = facing("bank_dice=2 ending=last-turn", "112355", score=9950, stake=2000)
    assert isinstance(choose(make_bot(name, seed=1), state), Bank)


@pytest.mark.slow
@pytest.mark.parametrize(
    "settings",
    [
        "throws=3",
        "throws=2 confirm=alike bank_dice=2 bank_minimum=300 add_to_triple=true",
        "throws=2 confirm=alike exact_finish=true",
        "confirm=alike exact_finish=true hot_dice=must",
    ],
)
def test_loadouts_are_ranked_by_what_the_turn_graph_makes_of_them(settings):
    rules = load_rules("kcd2", ["dice=4", *settings.split()], target=1000)
    terms = Terms(rules.bank_minimum, cap=1000, exact=rules.exact_finish)
    every = farkle.best_loadouts(rules, "odd x2, lucky, devil's head", top=100).loadouts
    for row in every[:2]:
        values = for_points(rules, parse_loadout(", ".join(row.dice), rules), terms)
        assert row.expected == pytest.approx(values.expected, rel=1e-5)
    assert farkle.best_loadouts(rules, "odd x2, lucky, devil's head", top=1).loadouts == every[:1]
