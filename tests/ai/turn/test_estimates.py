"""Every figure of a turn that is interpolated, extrapolated or cut off, against the exact one."""

from dataclasses import replace
from math import inf

import numpy as np
import pytest
from hypothesis import Phase, assume, example, given, settings
from hypothesis import strategies as st

from ai.solver.turn import mover, work_back
from ai.turn import finish as finishing
from ai.turn.choices import farkle_cost, least_cap
from ai.turn.flow import best_play, flow
from ai.turn.graph import FULL
from ai.turn.high_stakes import high_stakes, longest_turn
from ai.turn.measures import QUICK, THOROUGH
from ai.turn.stakes import StakeValues, Terms, chance_of_at_least, for_a_goal
from farkle import BadInput, Bank, Roll, advise, apply, bot, load_rules, new_game, simulate
from farkle.game.state import changed
from farkle.rulebook.odds import point_step
from farkle.storage.catalogue import parse_loadout
from tests.ai.extremes import extreme_games, extreme_rules

KCD = load_rules("kcd2")
WEIGHTED = parse_loadout("weighted x6", KCD)


def quickly(examples):
    return settings(max_examples=examples, phases=[Phase.explicit, Phase.generate])


def reach(rules, loadout, steps):
    """The solver's chance of banking each number of steps, which interpolates nothing."""
    player = mover(rules, loadout)
    banks = np.zeros((steps + 1, len(player.takers), 1))
    banks[steps] = 1
    return work_back(player, banks, 0)[::-1, FULL, 0]


@pytest.mark.parametrize("one_by_one", [64, QUICK, 4096])
def test_six_weighted_dice_are_worth_the_same_on_any_grid(one_by_one):
    values = StakeValues(KCD, WEIGHTED, Terms(), one_by_one)
    assert values.expected == pytest.approx(17866.64, rel=2e-4)


def test_advice_and_play_with_six_weighted_dice_over_fixed_rounds():
    rules = load_rules("classic", {"rounds": 5})
    state = new_game(rules, ["Ann"], loadouts=[WEIGHTED])
    state = apply(state, Roll((1, 1, 1, 5, 2, 3), state.in_play))[0]
    assert advise(state).moves[0].expected == pytest.approx(17_310, abs=5)
    assert isinstance(bot("solved")(changed(state, stake=5_000_000)), Bank)
    played = simulate(rules, ["solved"], 20, seed=1, loadouts=[WEIGHTED]).players[0]
    assert played.score_interval[0] < 5 * 17_867 < played.score_interval[1]


@quickly(25)
@given(extreme_games(), st.sampled_from([0, 3000]), st.sampled_from([0, 700]))
@pytest.mark.slow
def test_interpolated_stakes_are_within_a_fiftieth(game, cost, minimum):
    rules, loadout = game
    step = point_step(rules)
    terms = Terms(minimum * step, cost, cap=1500 * step)
    exact, rough = (StakeValues(rules, loadout, terms, n) for n in (THOROUGH, QUICK))
    assert exact.exact
    assert not rough.exact
    stakes = np.arange(0, 1500, 37) * step
    wanted, got = exact.look_ahead(stakes) + cost, rough.look_ahead(stakes) + cost
    assert got == pytest.approx(wanted, rel=0.02, abs=0.02 * step)


@pytest.mark.slow
@quickly(20)
@given(extreme_games())
@example((KCD, parse_loadout("100:1:1:1:1:1 x6", KCD)))
@example((replace(KCD, hot_dice="must"), parse_loadout("1000000:1:1:1:1:1 x6", KCD)))
def test_with_no_cap_a_turn_is_worth_what_a_cap_out_of_reach_gives(game):
    rules, loadout = game
    if not high_stakes(rules, loadout):
        assert least_cap(rules, loadout)
        with pytest.raises(BadInput, match="cap"):
            StakeValues(rules, loadout, Terms())
        return
    free = StakeValues(rules, loadout, Terms(), QUICK // 8)
    assume(not free.graph.wins.any())  # a winning hand is worth the cap
    far = int(longest_turn(rules, loadout, 1e-9))
    assume(far < 1e12)
    assert free.expected < far
    capped = StakeValues(rules, loadout, Terms(cap=far))
    assert free.expected == pytest.approx(capped.expected, rel=0.002)


@quickly(15)
@given(extreme_games())
@example((KCD, WEIGHTED))
@pytest.mark.slow
def test_the_longest_turn_is_about_as_rare_as_it_is_said_to_be(game):
    rules, loadout = game
    chances = reach(rules, loadout, 3000)
    for chance in (1e-2, 1e-4, 1e-8):
        steps = longest_turn(rules, loadout, chance) / point_step(rules)
        if steps < 3000:
            assert chances[int(steps) + 1] <= 2 * chance
        elif steps < inf:
            assert chances[3000] >= chance**2


@quickly(4)
@given(extreme_games())
@example((KCD, WEIGHTED))
@pytest.mark.slow
def test_the_chance_of_a_far_goal_is_within_a_twentieth(game):
    rules, loadout = game
    values = for_a_goal(rules, loadout, 4000 * point_step(rules))
    assume(not values.graph.wins.any())
    assert not values.exact
    assert values.expected == pytest.approx(reach(rules, loadout, 4000)[-1], rel=0.05, abs=1e-6)


@quickly(10)
@given(extreme_rules(), st.sampled_from([0, 1500]), st.sampled_from([0, 2000]))
def test_the_quick_table_for_fair_dice_is_within_a_fiftieth(rules, minimum, cost):
    exact = StakeValues(rules, (), Terms(minimum, cost), THOROUGH)
    assume(exact.exact)
    quick = StakeValues(rules, (), Terms(minimum, cost), QUICK)
    assert quick.expected + cost == pytest.approx(exact.expected + cost, rel=0.02, abs=0.01)


@pytest.mark.slow
@quickly(10)
@given(extreme_rules(), st.sampled_from([600, 2500]))
def test_the_chance_of_a_far_goal_with_fair_dice(rules, steps):
    step = point_step(rules)
    assume(not mover(rules, ()).graph.wins.any())
    exact = reach(rules, (), steps)[-1]
    assert chance_of_at_least(rules, steps * step) == pytest.approx(exact, rel=0.05, abs=1e-6)


@quickly(10)
@given(extreme_games())
def test_rare_stakes_that_are_not_followed_change_next_to_nothing(game):
    rules, loadout = game
    values = StakeValues(rules, loadout, Terms(cap=400 * point_step(rules)))
    cut = flow(values, best_play, 1e-7)
    assert cut.expected == pytest.approx(values.expected, rel=1e-3)
    assert cut.farkle_rate + sum(cut.totals.values()) == pytest.approx(1, abs=1e-3)


@pytest.mark.parametrize(
    ("changes", "dice"),
    [
        ({"dice": 3, "hot_dice": "must"}, ""),
        ({"bank_minimum": 500}, ""),
        ({"scoring.three_ones": 100_000}, ""),
        ({}, "weighted x6"),
        ({"keep_all": True, "dice": 4}, "1:30:30:30:1:30 x4"),
    ],
)
@pytest.mark.slow
def test_the_turns_to_a_far_exact_finish_are_within_a_fifth(changes, dice, monkeypatch):
    rules = load_rules("classic", {"exact_finish": True, **changes})
    loadout = parse_loadout(dice, rules)
    estimate = finishing.Finish(rules, loadout).turns(2250)
    monkeypatch.setattr(finishing, "CLOSE", 45)
    assert estimate == pytest.approx(finishing.Finish(rules, loadout).turns(2250), rel=0.2)


@pytest.mark.slow
@quickly(10)
@given(extreme_games(), st.integers(1, 9000), st.sampled_from([0, 1, 2]))
def test_a_whole_score_at_risk_is_rounded_by_no_more_than_its_first_digit(game, score, farkles):
    rules, loadout = game
    rules = replace(rules, target=10_000, farkle_penalty="all", farkle_streak=3, score_floor=0)
    state = new_game(rules, ["Ann"], loadouts=[loadout], scores=[score])
    state = changed(state, players=(changed(state.player, farkles=farkles),))
    assert 0 <= farkle_cost(state) <= 4 / 3 * score + 5
    if farkles == 2:
        assert farkle_cost(state) == pytest.approx(score, rel=0.05)
