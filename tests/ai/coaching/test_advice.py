from dataclasses import replace

import pytest

from ai.chances.everyone import win_chances
from ai.coaching.advice import advice, cost, costly, points_advice
from ai.coaching.wording import cost_in_words
from ai.players.registry import make_bot
from farkle import Bank, IllegalAction, Keep, advise, apply, legal_actions, load_rules, new_game
from farkle.game.actions import Total
from farkle.game.position import Standings, position
from farkle.game.state import Offer
from farkle.text import percent
from tests.kit import play_out, table_for
from tui.phones import as_a_hint

CLASSIC = load_rules("classic", target=4000)
PARTY = load_rules("party", target=2000)


def at(rules, scores, dice, stake=0, **more):
    return position(rules, Standings(scores=scores, **more), dice, stake)


def test_both_aims_agree_when_no_streak_or_target_lies_beyond_the_turn():
    rules = load_rules("classic", ["farkle_penalty=500", "farkle_streak=1"], rounds=9)
    state = at(rules, [3000], (4, 5, 5), 150)
    alone, in_a_game = (
        {move.action: move.expected for move in found.moves}
        for found in (points_advice(state), advice(state))
    )
    assert alone == pytest.approx(in_a_game)
    assert alone[Keep((5, 5))] < alone[Bank((5, 5))]  # with no penalty, it is the better move


def test_points_for_two_fives():
    found = points_advice(at(load_rules("classic", rounds=9), [0], (4, 5, 5), 150))
    assert [(move.action, move.points, round(move.expected, 3)) for move in found.moves] == [
        (Keep((5, 5)), 100, 280.006),
        (Bank((5, 5)), 100, 250),
        (Keep((5,)), 50, 224.669),
        (Bank((5,)), 50, 200),
    ]


@pytest.mark.parametrize("rules", [CLASSIC, PARTY, load_rules("box", target=2000)])
@pytest.mark.slow
def test_each_moves_chance_is_that_of_the_position_it_leads_to(rules):
    game = play_out(table_for(rules), [make_bot("rookie", seed=1), make_bot("solved")], 2)
    for state in (move.before for move in game.moves if move.before.showing):
        found = advice(state)
        assert found.exact
        assert {move.action for move in found.moves} == set(legal_actions(state))
        assert found.moves[0].action == make_bot("perfect")(state)
        assert found.why.endswith(".")
        assert found.why.count(". ") <= 1  # a sentence or two
        for move in found.moves:
            after = win_chances(apply(state, move.action)[0])[state.seat]
            assert move.win == pytest.approx(after, abs=3e-6)
            assert cost(found, move.action) == pytest.approx(found.moves[0].win - after, abs=3e-6)


@pytest.mark.parametrize(
    ("state", "words"),
    [
        (at(CLASSIC, [3900, 0], (1, 2, 3)), "Banking 100 wins the game."),
        (at(CLASSIC, [0, 0], (1, 2, 3), 900), "A sure 1,000 beats a 44% farkle risk on 2 dice: "),
        (
            at(CLASSIC, [0, 0], (1, 2, 3, 3, 4, 6)),
            "Throw again: 5 dice farkle only 7.7% of the time",
        ),
        (
            at(CLASSIC, [0, 0], (1, 2, 3, 3, 5, 6)),
            "Keep fewer dice, to throw again with just a 7.7% farkle",
        ),
        (at(CLASSIC, [0, 3900], (1, 2, 3, 3), 900), "As you are 3,900 behind, throw again, even"),
        (at(PARTY, [0, 2500], (1, 2), 900), "A bank now would leave you 1,500 short in your last"),
        (at(load_rules("box", target=2000), [0, 0], (1, 2)), "There is no choice, since a bank"),
        (
            at(load_rules("classic", ["hot_dice=must"]), [0, 0], (1,)),
            "There is no choice, since the rules",
        ),
        (at(CLASSIC, [0, 0], (2, 3)), "Nothing scores"),
    ],
)
def test_the_reason_fits_the_position(state, words):
    assert advice(state).why.startswith(words)


def test_the_reason_quotes_the_ranking():
    found = advice(at(CLASSIC, [0, 0], (1, 2, 3), 900))
    bank, keep = found.moves
    assert found.why.endswith(f"{bank.win:.1%} to win, against {keep.win:.1%} for keep 1.")
    assert costly(found, keep.action) == (
        f"{100 * (bank.win - keep.win):.1f}% in chance of winning"
    )


@pytest.mark.parametrize(
    "state",
    [
        at(CLASSIC, [0, 0, 0, 0], (1, 2, 3), 900),
        at(load_rules("classic", rounds=3), [0, 0], (1, 2, 3), 900),
        at(PARTY, [0, 0], (1, 2, 3), 925),
    ],
)
def test_an_estimate_says_so(state):
    found = advice(state)
    assert not found.exact
    assert costly(found, Keep((1,))).startswith("about ")


@pytest.mark.parametrize("scores", [[0], [0, 0]])
def test_points_take_over_alone_and_where_the_game_is_too_large(scores):
    found = advice(at(load_rules("classic", target=1_000_000), scores, (4, 5, 5), 150))
    assert (found.exact, found.moves[0].win) == (False, None)
    lost = cost(found, Bank((5, 5)))
    assert cost_in_words(lost, by_chance=found.by_chance, exact=False) == "30 points on average"


def test_alone_it_still_takes_the_finish():
    found = advice(at(CLASSIC, [3950], (2, 3, 3, 4, 5, 6)))
    assert found.why == "Banking 750 finishes the game."
    assert cost(found, Keep((5,))) > 0


def test_there_is_no_advice_without_a_choice_to_make():
    with pytest.raises(IllegalAction, match="No dice"):
        advice(new_game(CLASSIC, "AB"))
    with pytest.raises(IllegalAction, match="keep 2 is not"):
        cost(advice(at(CLASSIC, [0, 0], (1, 2))), Keep((2,)))


def test_nearly_sure_is_not_called_sure():
    assert [percent(p, 1) for p in (0, 1e-5, 0.5, 0.99999, 1)] == [
        *("0.0%", "<0.1%", "50.0%", ">99.9%", "100.0%")
    ]


def test_a_piggyback_on_a_typed_total_is_advised_by_its_dice():
    rules = load_rules("classic", {"piggyback": True}, target=2000)
    state = apply(new_game(rules, "AB"), Total(500))[0]
    found, perfect = advice(state), make_bot("perfect")
    least = next(n for n in range(1, 7) if perfect.piggyback(replace(state, offer=Offer(500, n))))
    assert least > 1
    assert found.why == f"The dice were not counted. Take it with {least} or more dice left."
    assert [cost(found, move.action) for move in found.moves] == [0, 0]


def test_advice_says_that_a_game_is_too_large_only_when_it_is():
    huge = at(replace(CLASSIC, target=1_000_000), [0, 0], (1, 5, 2))
    assert "too large to solve" in advise(huge).notes[-1]
    assert "too large to solve" in as_a_hint(advice(huge))[1]
    me, rival = (pair := at(CLASSIC, [0, 0], (1, 5, 2))).players
    left_alone = replace(pair, players=(me, replace(rival, removed=True)))
    assert "too large" not in f"{advise(left_alone).notes} {as_a_hint(advice(left_alone))}"
