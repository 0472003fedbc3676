"""The coach under conditions on banking, scores that fall, and badges."""

import pytest

import farkle
from ai.coaching.advice import advice, why_not
from ai.players.registry import make_bot
from farkle import Bank, Keep, load_rules
from farkle.game.engine import legal_actions
from tests.kit import play_out, table_for


def advised(words, scores, showing, stake=0, **more):
    rules = load_rules("classic", ["target=2000", *words.split()])
    return advice(farkle.position(rules, scores=scores, showing=showing, stake=stake, **more))


@pytest.mark.parametrize("others", [pytest.param([], marks=pytest.mark.slow), [0, 0, 0]])
def test_it_banks_less_to_bump_the_leader_and_says_so(others):
    found = advised("bump=0", [1200, 1600, *others], "1 5 2", 300)
    assert found.moves[0].action == Bank((1,))
    assert found.why.endswith(" back to 0.")
    assert "That bank bumps" in why_not(found.state, found, Bank((1, 5)))


@pytest.mark.parametrize("others", [pytest.param([], marks=pytest.mark.slow), [0, 0, 0]])
def test_it_says_why_it_throws_on_from_a_hand_that_must_be_confirmed(others):
    found = advised("confirm=alike", [0, 0, *others], "1 1 1 2 3 4")
    assert found.moves[0].action == Keep((1, 1, 1))
    assert "don't let you bank 1 1 1" in why_not(found.state, found, Bank((1, 1)))


def test_it_counts_the_hands_of_the_movers_badge():
    found = advised("", [1500, 0, 0, 0, 0], "1 3 5", badges=["eye"])
    assert (found.moves[0].action, found.moves[0].win) == (Bank((1, 3, 5)), 1)


@pytest.mark.slow
@pytest.mark.parametrize("names", ["AB", "ABCDE"])
@pytest.mark.parametrize(
    "words",
    [
        "confirm=alike,straight bank_dice=2 ending=last-turn",
        "throws=2 pits=300-700 bump=swap",
        "throws=3 confirm=alike exact_finish=true",
        "bump=last farkle_penalty=last farkle_streak=2 piggyback=true",
    ],
)
def test_it_ranks_just_the_legal_moves_and_has_a_reason_against_each(words, names):
    table = table_for(load_rules("classic", words.split()), names)
    for move in play_out(table, [make_bot("rookie", seed=2)] * 5, 2).moves:
        if (state := move.before).phase == "choice":
            found = advice(state)
            assert {option.action for option in found.moves} == set(legal_actions(state))
            assert all(why_not(state, found, each).endswith(".") for each in legal_actions(state))
