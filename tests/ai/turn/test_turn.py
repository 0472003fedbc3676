"""One turn played for points: the published figures, and a slow solver that uses only `apply`."""

from dataclasses import replace

import pytest
from hypothesis import Phase, given, settings

from ai.coaching.cheat_sheet import cheat_sheet
from ai.coaching.dilemmas import dilemmas_in
from ai.turn.choices import plain_points, worths
from ai.turn.flow import Flow
from ai.turn.graph import FULL, turn_graph
from ai.turn.measures import QUICK, THOROUGH, best_average
from ai.turn.stakes import Terms, break_evens, for_a_goal, for_points
from farkle import PRESETS, Bank, Keep, Player, Roll, State, apply, legal_actions, load_rules
from farkle.rulebook.odds import point_step, throws
from farkle.rulebook.playable import playable
from farkle.rulebook.reach import _chance_of_banking
from farkle.rulebook.scoring import keeps
from tests.ai.turn.by_callback import Play, best_of, follow
from tests.kit import any_rules

ONE_TURN = {
    "classic": (564.437620, [300, 250, 450, 1050, 3400, 12950]),
    "party": (601.558654, [350, 300, 450, 1050, 3100, 18400]),
    "box": (542.063244, [300, 250, 400, 950, 2800, 16800]),  # Krock gives 542.06324
    "facebook": (548.736282, [300, 300, 450, 1050, 3050, 16400]),
    "zilch": (623.017489, [350, 300, 450, 1050, 3150, None]),
    "greed": (293.600946, [200, 200, 350, 950, 2800]),
    "minimal": (446.571440, [250, 250, 400, 1000, 2900, 10050]),
}


def best_turn(rules, minimum=0, cost=0, one_by_one=QUICK):
    return for_points(rules, (), Terms(minimum, cost), one_by_one)


@pytest.mark.parametrize("name", ONE_TURN)
def test_the_single_turn_table(name):
    rules = PRESETS[name]
    turn = best_turn(rules, rules.bank_minimum)
    assert turn.exact
    assert turn.expected == pytest.approx(ONE_TURN[name][0], abs=5e-7)
    assert turn.bank_at()[::-1] == ONE_TURN[name][1]


@pytest.mark.parametrize(("name", "points"), [("zilch", 620.855), ("facebook", 545.902)])
def test_the_long_run_with_a_penalty(name, points):
    """Zilch's is from Busche, "Maximizing Expected Scores in the Game of Zilch" (2010)."""
    rules = PRESETS[name]

    def worth(cost):
        return best_turn(rules, rules.bank_minimum, cost).expected

    assert best_average(worth, rules.flat_penalty, rules.farkle_streak, 6).points == pytest.approx(
        points, abs=5e-4
    )


def expected_points(state, move):
    return worths(plain_points(state), state, [move])[move]


def test_the_myopic_break_even_points():
    found = [round(even, 1) for even in break_evens(turn_graph(PRESETS["party"])).tolist()[::-1]]
    assert found == [37.5, 112.5, 312.5, 912.3, 2930.4, 18368.1]


def test_what_each_move_from_5_5_4_is_worth():
    state = State(PRESETS["classic"], (Player("Ann"),), 3, stake=150, showing=(4, 5, 5))
    found = [expected_points(state, move) for move in (Keep((5,)), Keep((5, 5)), Bank((5, 5)))]
    assert found == pytest.approx([224.669, 280.006, 250], abs=5e-4)


def by_apply(rules, worth_of_bank, top):
    """What fresh dice are worth, by trying every move of every throw at stakes up to `top`."""
    start = State(replace(rules, farkle_penalty=0), (Player("Ann", opened=True),), rules.dice)
    solved = {}

    def worth(state, move):
        after = apply(state, move)[0]
        if isinstance(move, Bank):
            return worth_of_bank(after.players[0].score)
        return solved.get((after.stake, after.dice_left), worth_of_bank(after.stake))

    for stake in range(top, -1, -point_step(rules)):
        for count in range(1, rules.dice + 1):
            total = 0
            for dice, ways in throws(count):
                state = apply(replace(start, stake=stake, dice_left=count), Roll(dice))[0]
                total += ways * max(
                    (worth(state, move) for move in legal_actions(state)), default=0
                )
            solved[stake, count] = total / 6**count
    return solved[0, rules.dice]


@settings(max_examples=4, phases=[Phase.generate])
@given(any_rules().filter(lambda rules: rules.dice <= 3 and point_step(rules) >= 50))
def test_generated_rules_agree_with_the_engine(rules):
    turn = best_turn(rules, rules.bank_minimum)
    assert turn.expected == pytest.approx(
        by_apply(rules, float, 100 * (40 + int(turn.expected) // 5)), rel=2e-5
    )
    assert follow(rules, best_of(turn)).expected == pytest.approx(turn.expected, abs=1e-6)


@pytest.mark.parametrize("hot_dice", ["may", "must"])
def test_a_chase_agrees_with_the_engine(hot_dice):
    rules = load_rules("classic", ["dice=3", f"hot_dice={hot_dice}"])
    slow = by_apply(rules, lambda score: (score >= 400) / 2 + (score > 400) / 2, 5000)
    assert for_a_goal(rules, (), 400, level=0.5).expected == pytest.approx(slow, abs=1e-6)


def test_odd_points_are_solved_closely_at_once_and_exactly_on_request():
    rules = load_rules("classic", ["dice=4", "scoring.single_one=101"])
    quick, thorough = best_turn(rules, 0, 0, QUICK), best_turn(rules, 0, 0, THOROUGH)
    assert (quick.exact, thorough.exact) == (False, True)
    assert quick.expected == pytest.approx(thorough.expected, abs=0.01)


def test_the_farkle_rate_of_banking_at_once_is_that_of_one_throw():
    flow = follow(PRESETS["classic"], lambda stake, count, choices: Play(*max(choices), True))
    assert flow.farkle_rate == pytest.approx(1440 / 46656)


@pytest.mark.parametrize(
    "change", ["throws=2", "bank_dice=1", "keep_all=true", "hands.666=win", "add_to_triple=true"]
)
def test_the_check_of_a_minimum_finds_the_chance_that_best_play_has(change):
    rules = load_rules("classic", ["dice=5", change])
    assert _chance_of_banking(rules, 1500) == pytest.approx(for_a_goal(rules, (), 1500).expected)


def test_a_minimum_that_growing_sets_can_reach_is_allowed():
    playable(load_rules("classic", ["add_to_triple=true", "opening=9000"]))


def test_a_dilemma_counts_only_the_throws_that_hold_its_dice():
    values = for_points(PRESETS["zilch"], (), Terms(0))
    found = dilemmas_in(values, Flow(0, 0, {(0, FULL): 1.0}))
    shares = {each.keep: each.share for each in found if each.most == (1, 1, 1, 1)}
    assert shares[1, 1, 1, 1, 2, 2] == shares[1, 1, 1, 1, 3, 3] == pytest.approx(15 / 6**6)


def test_each_dilemma_holds_at_both_ends_of_its_stakes():
    rules = PRESETS["classic"]
    sheet = cheat_sheet(rules)
    assert (sheet.dilemmas[0].most, sheet.dilemmas[0].keep) == ((1, 5, 5), (1,))
    for dilemma in sheet.dilemmas[:8]:
        dice = next(
            throw
            for throw, _ in throws(dilemma.dice)
            if next(iter(keeps(rules, throw)), None) == dilemma.most
        )
        for stake in dilemma.stakes:
            state = State(rules, (Player("Ann"),), dilemma.dice, stake=stake, showing=dice)
            best = max(legal_actions(state), key=lambda move: expected_points(state, move))
            assert best == Keep(dilemma.keep)
