"""A rule that changes nothing in a position changes no bot's move."""

from dataclasses import replace
from random import Random

import pytest

from farkle import Bank, Keep, Roll, apply, bot, load_rules, new_game
from farkle.game.state import changed
from farkle.rulebook.dice import Die

SIMPLE = ("rookie", "threshold:600", "threshold:300:2", "chaser", "fussy", "myopic")
GAMES = {
    "classic": {},
    "penalty": {"farkle_penalty": 500, "farkle_streak": 2},
    "must throw": {"hot_dice": "must", "dice": 4, "bank_minimum": 200},
    "last turn": {"ending": "last-turn", "opening": 350, "scoring.three_pairs": 750},
    "rounds": {"rounds": 3},
}


def positions(rules, seats, count):
    """Choices at any score, stake, streak and number of dice, some of them in a last turn."""
    source = Random(1)
    while count:
        scores = [source.randrange(0, rules.target, 50) for _ in range(seats)]
        state = new_game(rules, "AB"[:seats], scores=scores)
        if seats > 1 and source.random() < 0.3:
            state = apply(changed(state, stake=rules.target), Roll([1] * rules.dice))[0]
            state = apply(state, Bank([1]))[0]
        if state.over:
            continue
        players = list(state.players)
        if rules.farkle_penalty:
            players[state.seat] = changed(state.player, farkles=source.randrange(2))
        left = source.randint(1, rules.dice)
        stake = 50 * source.randrange(left < rules.dice, 14)
        state = changed(state, players=tuple(players), dice_left=left, stake=stake)
        state = apply(state, Roll(source.choices([1, 1, 2, 3, 4, 5, 5, 6], k=left)))[0]
        if state.showing:
            count -= 1
            yield state


def under(state, **keys):
    return changed(state, rules=replace(state.rules, **keys))


def with_a_fair_loadout(state):
    dice = (Die("Even", (2, 2, 2, 2, 2, 2, 0)),) * state.rules.dice
    players = tuple(changed(player, loadout=dice) for player in state.players)
    which = tuple(range(state.rules.dice))
    left = state.dice_left
    return changed(state, players=players, which=which[:left], aside=which[left:])


def assert_same_move(name, state, other, seed):
    usual, move = bot(name, seed=seed)(state), bot(name, seed=seed)(other)
    assert (type(move), move.dice) == (type(usual), usual.dice), state


@pytest.mark.parametrize("game", GAMES)
@pytest.mark.parametrize("name", SIMPLE)
def test_a_simple_bot_minds_only_what_is_in_front_of_it(name, game):
    rules = load_rules("classic", GAMES[game], target=None if game == "rounds" else 1500)
    for seed, state in enumerate(positions(rules, 2, 120)):
        assert_same_move(name, state, under(state, piggyback=True), seed)
        assert_same_move(name, state, with_a_fair_loadout(state), seed)
        if max(map(state.showing.count, state.showing)) < 3:
            assert_same_move(name, state, under(state, add_to_triple=True), seed)


@pytest.mark.parametrize("game", GAMES)
@pytest.mark.parametrize("name", ["solved", "perfect"])
def test_piggyback_changes_nothing_with_nobody_to_take_over(name, game):
    rules = load_rules("classic", GAMES[game], target=None if game == "rounds" else 1500)
    for seed, state in enumerate(positions(rules, 1, 120)):
        assert_same_move(name, state, under(state, piggyback=True), seed)


@pytest.mark.parametrize("name", [*SIMPLE, "solved"])
def test_an_exact_finish_far_off_and_a_penalty_of_nothing_change_nothing(name):
    rules = load_rules("classic", target=200_000)
    for seed, state in enumerate(positions(replace(rules, target=1000), 1, 100)):
        state = changed(state, rules=rules, players=(changed(state.player, score=0),))
        assert_same_move(name, state, under(state, exact_finish=True), seed)
        assert_same_move(name, state, under(state, farkle_penalty="all", score_floor=0), seed)


def test_threshold_does_not_count_a_flat_penalty_toward_its_points():
    rules = load_rules("classic", ["add_to_triple=true", "farkle_penalty=500", "farkle_streak=1"])
    state = apply(new_game(rules, "AB"), Roll((1, 2, 3, 3, 4, 6)))[0]
    assert bot("threshold:600")(state) == Keep((1,))
    assert bot("threshold:600")(changed(state, stake=500)) == Bank((1,))


@pytest.mark.parametrize("name", [*SIMPLE, "solved"])
def test_where_hot_dice_must_be_thrown_a_die_is_left_out_to_win(name):
    state = new_game(load_rules("classic", ["hot_dice=must"]), "AB", scores=[500, 0])
    state = apply(changed(state, stake=400, dice_left=2), Roll((1, 5)))[0]
    assert bot(name)(state) == Bank((1,))
