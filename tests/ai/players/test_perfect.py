import pytest
from hypothesis import given, settings

from ai.chances.contest import why_estimated
from ai.players.perfect import perfect
from ai.players.registry import make_bot
from farkle import Bank, Keep, Roll, apply, load_rules, new_game
from farkle.game.actions import Remove
from farkle.game.position import Standings, position
from farkle.game.state import nameless_game
from tests.kit import any_rules, play_out, table_for


def move(rules, scores, dice, stake=0, **more):
    return perfect()(position(rules, Standings(scores=scores, **more), dice, stake))


def test_it_banks_ahead_what_it_risks_behind():
    rules = load_rules("classic", target=4000)
    assert move(rules, [3000, 0], (1, 2, 3, 3), 300) == Bank((1,))
    assert move(rules, [0, 3900], (1, 2, 3, 3), 900) == Keep((1,))


def test_it_takes_a_win_even_with_dice_that_cant_farkle():
    rules = load_rules("classic", ["scoring.no_score=500"])
    assert move(rules, [900, 0], (1,), 50) == Bank((1,))


@pytest.mark.parametrize("others", [[], [500], [500, 0]])
def test_in_a_last_turn_it_throws_until_it_is_ahead(others):
    rules = load_rules("party", target=2000)
    assert move(rules, [1000, 3000, *others], (1, 2), 1800) == Keep((1,))
    assert move(rules, [1000, 3000, *others], (1, 2), 1950) == Bank((1,))


def test_it_goes_further_with_a_strong_rival_still_to_play():
    rules = load_rules("party", target=2000)
    assert move(rules, [1900, 2000], (1, 2, 3, 3, 4, 6), 50) == Bank((1,))
    assert move(rules, [1900, 1950, 2000], (1, 2, 3, 3, 4, 6), 50) == Keep((1,))


@pytest.mark.parametrize("scores", [[200_000, 50], [50, 200_000]])
def test_a_decided_game_is_played_for_points(scores):
    rules = load_rules("classic", rounds=3)
    assert move(rules, scores, (1, 2, 3, 3, 4, 6)) == Keep((1,))
    assert move(rules, scores, (1, 2, 3), 600) == Bank((1,))


def test_alone_it_plays_for_points_and_solves_nothing():
    rules = load_rules("classic", target=1_000_000)
    assert move(rules, [0], (4, 5, 5), 150) == Keep((5, 5))


def test_only_a_game_to_a_target_that_fits_is_exact():
    zilch, classic = load_rules("zilch"), load_rules("classic", target=4000)
    assert [not why_estimated(nameless_game(zilch, n)) for n in (1, 2, 3)] == [False, True, False]
    assert [not why_estimated(nameless_game(classic, n)) for n in (3, 4)] == [True, False]
    assert "fixed number of rounds" in why_estimated(
        nameless_game(load_rules("zilch", rounds=10), 2)
    )


@settings(max_examples=12)
@given(any_rules(targets=(300,)))
@pytest.mark.slow
def test_it_finishes_games_under_any_rules_at_any_table(rules):
    for names in ("AB", "ABC"):
        assert play_out(table_for(rules, names), [make_bot("perfect")] * 3, 1).state.over


def test_it_plays_on_when_its_only_rival_is_removed():
    state = apply(new_game(load_rules("classic"), "AB"), Remove("B"))[0]
    assert perfect()(apply(state, Roll((1, 1, 1, 2, 3, 4)))[0]) == Bank((1, 1, 1))
