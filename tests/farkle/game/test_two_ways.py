"""Where the engine has a general way to do a job and a special one, the two must agree."""

from contextlib import suppress
from random import Random

import pytest
from hypothesis import given, settings

from farkle import Die, IllegalAction, Roll, apply, legal_actions, load_rules
from farkle.errors import BadInput
from farkle.game.actions import Add, Amendment
from farkle.game.history import ENDS_A_TURN, MAY_END_A_TURN, turns
from farkle.game.position import Standings, position
from farkle.game.state import changed, new_game
from farkle.game.turn_order import next_to_play
from farkle.rulebook import reach, totals
from farkle.rulebook.dice import ORDINARY
from farkle.rulebook.playable import playable, playable_with
from tests.kit import house_rules, played

NEARLY_FAIR = Die("Nearly fair", (101, 100, 100, 100, 100, 100))


@settings(max_examples=12)
@given(house_rules())
def test_dice_that_throw_what_fair_ones_do_are_as_playable_and_have_the_same_moves(rules):
    # Rules are checked once by the odds of fair dice, and then each loadout only by what it can
    # throw. Fair dice's moves are kept by throw, since bots ask for them by the million.
    loadout = playable_with(rules, [NEARLY_FAIR] * rules.dice)
    fair, own = new_game(rules, ["Ann"]), new_game(rules, ["Ann"], loadouts=[loadout])
    chance = Random(0)
    for _ in range(60):
        if fair.over:
            break
        if moves := legal_actions(fair):
            assert [type(move)(move.dice) for move in legal_actions(own)] == list(moves)
            plain = lettered = chance.choice(moves)
        else:
            faces = [chance.randint(1, 6) for _ in range(fair.dice_left)]
            plain, lettered = Roll(faces), Roll(faces, own.in_play)
        fair, own = apply(fair, plain)[0], apply(own, lettered)[0]


def test_an_action_that_is_not_played_at_once_is_known_to_end_a_turn_or_not():
    # A save with many edits is loaded without replaying it at each, which would be quadratic.
    script = (
        "roll 122346, bank 1, take, total 200, fresh, farkle, skip, add Cy, rename Cy Di, "
        "swap Ann Di, move Bob before Di, adjust Ann 50, target 2000, remove Di, end"
    )
    moves = played(script, "classic", "piggyback=true").moves
    assert {type(move.action) for move in moves} >= {*ENDS_A_TURN, *Amendment.__args__}
    for move in moves:
        if not isinstance(move.action, MAY_END_A_TURN):
            assert move.ends_turn == isinstance(move.action, ENDS_A_TURN)


def test_the_next_seat_and_the_ends_of_turns_are_the_same_the_quick_way():
    script = "roll 122346, keep 1, roll 52346, bank 5, take, total 300, fresh, farkle, skip"
    script += ", remove C, farkle, farkle, farkle"
    moves = played(script, "classic", "piggyback=true", names="ABC").moves
    for move in moves:
        seating_given = changed(move.before, order=(0, 1, 2))
        assert next_to_play(move.before) == next_to_play(seating_given)
    assert [turn.moves[-1] for turn in turns(moves)] == [move for move in moves if move.ends_turn]


def test_a_starting_score_is_no_bank_though_a_position_guesses_one():
    rules, scores = load_rules("classic", ["bump=last"], target=4000), [0, 2000]
    game = new_game(rules, "AB", scores=scores)
    asked = position(rules, Standings(scores=scores))
    assert not game.players[1].banks and asked.players[1].banks


@pytest.mark.parametrize("change", ["keep_all=false", "keep_all=true", "bank_dice=1"])
def test_a_typed_total_may_hold_every_keep_that_dice_can_make(change):
    rules = load_rules("classic", ["dice=4", change])
    typed = {(each.points, each.size, each.banks) for each in totals._choices(rules, 4)}
    moves = reach._moves(rules, (ORDINARY,) * 4, ())
    thrown = {(paid.points, 4 - len(left), banks) for paid, left, _, banks in moves}
    assert thrown <= typed if rules.keep_all else thrown == typed


def test_rules_with_no_farkle_and_few_throws_need_only_a_play_off_that_can_end():
    def one_die(*pays):
        hands = [f"scoring.hands.{face}={points}" for face, points in enumerate(pays, 1)]
        return playable(
            load_rules(
                "classic", ["dice=1", "throws=2", "tie=play-off", "ending=last-turn", *hands]
            )
        )

    playable_with(one_die(100, 50, 50, 50, 50, 50), [NEARLY_FAIR])
    with pytest.raises(BadInput, match="play-off might never end"):
        one_die(*[50] * 6)


@pytest.mark.parametrize("score", [-3000, -50, 0, 25, 50, 3950, 4000, 4050])
def test_a_sheet_and_a_new_game_take_the_same_starting_scores_but_below_0(score):
    rules = load_rules(
        "classic", ["exact_finish=true", "opening=500", "farkle_penalty=50"], target=4000
    )

    def opened(start):
        with suppress(BadInput, IllegalAction):
            return start().players[1].opened

    in_a_game = opened(lambda: new_game(rules, "AB", scores=[0, score]))
    on_a_sheet = opened(lambda: apply(new_game(rules, "A"), Add("B", score))[0])
    assert (in_a_game, on_a_sheet) == {-3000: (None, False), -50: (True, False)}.get(
        score, (on_a_sheet, in_a_game)
    )


@pytest.mark.parametrize(
    ("settings", "matters"),
    [
        ("opening=300", False),
        ("opening=350", True),
        ("opening=300 piggyback=true", True),
        ("piggyback=true", False),
        ("bump=last", True),
    ],
)
def test_who_has_opened_is_called_needless_only_where_it_changes_nothing(settings, matters):
    rules = load_rules("facebook", settings.split())
    assert bool(Standings(scores=[500, 0], opened=[False, False]).needless(rules)) != matters


@pytest.mark.parametrize("throws", [1, 2])
def test_a_play_off_that_cannot_end_is_refused_though_some_throws_are_not_hot_dice(throws):
    pays = ["scoring.single_five=0", "scoring.no_score=100", "scoring.hands.11=100"]
    ending = ["dice=2", f"throws={throws}", "ending=last-turn", "tie=play-off"]
    with pytest.raises(BadInput, match="play-off might never end"):
        load_rules("classic", [*ending, *pays])
