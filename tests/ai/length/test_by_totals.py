import pytest

from ai.coaching.cheat_sheet import cheat_sheet
from ai.length.by_totals import mean_rounds, turn_for_points
from ai.length.forecast import forecast
from ai.selfplay.match import Match
from farkle import load_rules


@pytest.mark.parametrize(
    "changes",
    [
        ["ending=last-turn", "opening=500"],
        ["ending=finish-round", "head_start=500", "farkle_penalty=200", "farkle_streak=5"],
        ["farkle_penalty=500", "farkle_streak=3"],
    ],
)
def test_drawing_whole_turns_comes_close_to_the_exact_chain(changes):
    rules = load_rules("greed", changes, target=2000)
    exact = forecast(Match(rules, ("solved",) * 2, 0, fixed_seats=True)).mean_turns / 2
    assert mean_rounds(rules) == pytest.approx(exact, 0.04)


def test_a_turns_totals_and_farkles_make_up_all_its_points():
    turn = turn_for_points(load_rules("greed"), 0)
    assert turn.farkle_rate + sum(turn.totals.values()) == pytest.approx(1, abs=1e-5)
    assert sum(total * p for total, p in turn.totals.items()) == pytest.approx(turn.expected, 1e-3)


def test_the_editors_average_turn_is_the_cheat_sheets():
    rules = load_rules("zilch")
    turn, sheet = turn_for_points(rules, rules.bank_minimum), cheat_sheet(rules)
    assert (turn.expected, turn.farkle_rate) == pytest.approx(
        (sheet.expected, sheet.farkle_rate), 1e-4
    )


def test_each_rule_moves_the_length_the_way_that_it_must():
    def rounds(*changes):
        return mean_rounds(load_rules("greed", changes))

    assert rounds("hands.11111=win") < rounds() < rounds("farkle_penalty=all")
    assert rounds("rounds=3", "hands.111=win") < rounds("rounds=3") == 3
    assert rounds("target=1000000") is None
