"""A bot that is only a rule for when to bank."""

import pytest

import farkle
from farkle import Bank, Keep, Roll, apply, bank_rule, load_rules, new_game
from farkle.game.state import changed


def showing(dice, *changes, scores=(1000, 3000, 2000), stake=0):
    rules = load_rules("classic", changes, target=10_000)
    state = new_game(rules, "ABC"[: len(scores)], scores=scores)
    return apply(changed(state, stake=stake, dice_left=len(dice)), Roll(dice))[0]


@pytest.mark.parametrize(
    ("state", "facts", "dice"),
    [
        (showing((1, 5, 2, 3, 3, 6)), (1000, 3000, 100, 5), (1,)),
        (showing((1, 5), stake=300), (1000, 3000, 450, 6), (1, 5)),
        (showing((1, 5, 2), stake=900, scores=[700]), (700, 0, 1050, 1), (1, 5)),
        (
            changed(showing((1, 5), stake=3000), play_off=(0, 2)),
            (1000, 2000, 3150, 6),
            (1, 5),
        ),
    ],
)
def test_it_keeps_as_solved_does_and_is_asked_about_what_that_leaves(state, facts, dice):
    assert farkle.bot("solved")(state).dice == dice
    assert bank_rule(lambda *given: given == facts)(state) == Bank(dice)
    assert bank_rule(lambda *given: given != facts)(state) == Keep(dice)


def test_it_is_not_asked_where_a_bank_is_not_allowed():
    state = showing((1, 5, 2, 3, 3, 6), "bank_minimum=300")
    assert bank_rule(lambda *given: 1 / 0)(state) == Keep((1,))


def test_a_rule_that_fails_is_named_with_what_it_was_asked():
    @bank_rule
    def hasty(score, rival, stake, dice_left):
        return stake / score > 0.5

    with pytest.raises(farkle.FarkleError, match=r"score=0, rival=0, .* hasty failed .ZeroDiv"):
        farkle.simulate("classic", [hasty, hasty], 10, seed=1)


def test_only_a_function_makes_one():
    with pytest.raises(farkle.BadInput, match="function"):
        bank_rule(300)
