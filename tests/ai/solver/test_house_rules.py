"""The solver under house rules: against another solver's figures, and one built on `apply`."""

import random

import numpy as np
import pytest
from hypothesis import Phase, assume, given, settings
from hypothesis import strategies as st

from ai.chances.contest import why_estimated
from ai.chances.everyone import win_chances
from ai.chances.plans import plan
from ai.solver import solve
from ai.solver.grid import grid_for
from ai.solver.kernel import play_compiled
from ai.solver.last_turn import solve_last_turns
from ai.solver.turn import play_on_numpy
from farkle import apply, load_rules, new_game
from farkle.rulebook.scores import without_history
from farkle.storage.catalogue import parse_loadout
from tests.ai.slow_solver import SlowSolver
from tests.kit import any_loadout, any_throw, house_rules


@pytest.fixture(autouse=True)
def compiled(monkeypatch):
    """The kernel is the quicker once it is loaded."""
    monkeypatch.setattr(solve, "AT_ONCE", 0)


def game(settings, target, *loadouts, scores=None, preset="classic", rounds=None):
    rules = load_rules(preset, settings.split(), target=target, rounds=rounds)
    dice = [parse_loadout(text, rules) for text in loadouts]
    return new_game(rules, "AB", loadouts=dice, scores=scores)


@pytest.mark.parametrize(
    ("given", "first", "behind"),
    [
        (("piggyback=true", 2000), 0.578990, 0.406312),
        (("piggyback=true", 4000), 0.555374, None),
        (("exact_finish=true", 2000), 0.572881, 0.417069),
        (("add_to_triple=true", 2000), 0.569205, 0.474849),
        (("toxic=2222", 2000), 0.578496, 0.416177),
        (("scoring.full_house_bonus=250", 2000), 0.581719, None),
        (("scoring.hands.35=150 scoring.hands.111=3000 loose_hands=true", 2000), 0.570820, None),
        (("confirm=alike", 2000), 0.562089, 0.412733),
        (("confirm=alike,straight", 2000), 0.558018, 0.410506),
        (("bank_dice=2", 2000), 0.576000, 0.420948),
        (("throws=3", 2000), 0.590164, 0.397713),
        (("pits=500-1000,1500-2000", 2000), 0.579083, 0.415345),
        (("bump=0", 2000), 0.566293, 0.477910),
        (("bump=swap", 2000), 0.564792, 0.448343),
        (("", 2000, "weighted"), 0.735996, 0.567946),
        (("", 4000, "odd x2, heavenly kingdom", "odd x2"), 0.650091, 0.562111),
    ],
)
@pytest.mark.slow
def test_an_independent_solvers_figures(given, first, behind):
    assert win_chances(game(*given))[0] == pytest.approx(first, abs=2e-6)
    if behind:
        assert win_chances(game(*given, scores=[500, 1000]))[0] == pytest.approx(behind, abs=2e-6)


def far_enough(start):
    """A stake that few turns reach, and that a rival then seldom tops."""
    rules, grid = start.rules, grid_for(start.rules, start.players)
    if not grid.chased:
        return rules.target - grid.rules.score_floor + 400
    reach = solve_last_turns(grid).reach[:, 0, 0].max(axis=0)
    seldom = 1e-6 if rules.piggyback and not rules.rounds else 5e-4  # a piggyback tops any stake
    return int(np.argmax(reach - reach[-1] < seldom)) * grid.step + rules.target + 300


def agrees_with_the_slow_solver(start, within=3e-6):
    """In some positions that a turn ends in, and for every move of a turn played from each."""
    cap, source = far_enough(start), random.Random(0)
    slow = SlowSolver(start, cap)

    def well_known(state):
        """Far enough below the cap to be right."""
        highest = max(state.stake, *(player.score for player in state.players))
        return state.over or (slow.knows(state) and highest < cap / 3 + 300)

    ends = [end for ends in slow.ends.values() for end in ends if end and not end.over]
    ends = [end for end in source.sample(ends, min(len(ends), 200)) if well_known(end)]
    for state in [start, *ends[:20]]:
        seat = state.seat
        assert win_chances(state)[seat] == pytest.approx(slow.chance(state, seat), abs=within)
        assert start.rules.rounds or why_estimated(state) is None
        while state.seat == seat and not state.over and state.stake < 300:
            if state.phase == "chance":
                state = apply(state, any_throw(state, source))[0]
                continue
            ranked = plan(state).ranked(state)
            for move, win in ranked:
                after = apply(state, move)[0]
                if well_known(after):
                    assert win == pytest.approx(slow.chance(after, seat), abs=within)
            assert ranked[0][1] >= max(win for _, win in ranked) - within
            state = apply(state, source.choice(ranked)[0])[0]
    grid = grid_for(start.rules, start.players)
    tables = [
        solve.solve_with(e, grid, lambda share: None).table for e in (play_on_numpy, play_compiled)
    ]
    np.testing.assert_allclose(*tables, atol=within)


@settings(max_examples=15, phases=[Phase.generate])  # shrinking would take minutes
@given(st.data())
@pytest.mark.slow
def test_generated_rules_and_dice_agree_with_the_slow_solver(data):
    rules = without_history(data.draw(house_rules(targets=(150, 200, 300), rounds=(0,))))
    loadouts = [data.draw(any_loadout(rules)) for _ in range(2)] if rules.dice < 5 else ()
    start = new_game(rules, "AB", loadouts=loadouts)
    grid = grid_for(rules, start.players)
    assume(grid.size * grid.modes < 20)
    assume(not grid.chased or (rules.dice < 4 and grid.size * grid.modes < 10))
    assume(far_enough(start) < 2000)
    agrees_with_the_slow_solver(start)


@pytest.mark.parametrize(
    "given",
    [
        ("dice=3 piggyback=true scoring.three_ones=300 opening=50 bank_minimum=150", 400),
        ("dice=2 piggyback=true ending=last-turn tie=play-off", 200, "odd"),
        ("dice=2 piggyback=true ending=finish-round hot_dice=must head_start=25", 200),
        ("dice=2 ending=last-turn tie=play-off farkle_penalty=all farkle_streak=2", 150),
        ("dice=2 ending=finish-round tie=play-off scoring.hands.66=win bank_minimum=100", 200),
        ("dice=4 add_to_triple=true piggyback=true exact_finish=true", 500),
        ("dice=3 exact_finish=true bank_minimum=300", 400),  # near the end, no bank is allowed
        ("dice=3 exact_finish=true keep_all=true hot_dice=must toxic=22", 350, "devil's head"),
        ("dice=3 piggyback=true farkle_penalty=100 farkle_streak=2 score_floor=-100", 250),
        ("dice=3 piggyback=true", 400, "even, weighted", "weighted, devil's head, even"),
        ("dice=3 bump=swap piggyback=true pits=100-250 opening=100", 400),
        ("dice=2 bump=100 ending=last-turn head_start=25 pits=50-150,200-900", 250),
        (
            "dice=3 bump=0 exact_finish=true farkle_penalty=100 farkle_streak=2 score_floor=-100",
            250,
        ),
        ("dice=3 throws=2 pits=50-400 ending=last-turn", 400),  # a bank may be worse than a farkle
        ("dice=2 throws=1 piggyback=true ending=last-turn bank_minimum=150", 200),
    ],
    ids=str,
)
@pytest.mark.slow
def test_rules_that_meet_agree_with_the_slow_solver(given):
    agrees_with_the_slow_solver(game(*given))


@pytest.mark.parametrize("settings", ["piggyback=true", "tie=play-off toxic=16"])
@pytest.mark.slow
def test_fixed_rounds_come_close_to_the_slow_solver(settings):
    agrees_with_the_slow_solver(
        game(f"dice=2 scoring.single_five=0 {settings}", None, "odd", rounds=2), within=1e-3
    )


@pytest.mark.parametrize(
    ("settings", "scores"),
    [
        ("bump=0", [0, 100]),
        ("bump=swap piggyback=true", [100, 200]),
        ("bump=0 tie=play-off", [0, 0]),
        ("bump=0 farkle_penalty=100 farkle_streak=1", [200, 100]),  # a fall to level bumps nobody
        ("piggyback=true bank_minimum=200", [0, 200]),  # a taker who farkles may still be level
    ],
)
def test_the_last_of_fixed_rounds_agrees_with_the_slow_solver(settings, scores):
    start = game(f"dice=2 scoring.single_five=0 {settings}", None, scores=scores, rounds=1)
    slow = SlowSolver(start, far_enough(start))
    for state in [start, *filter(None, slow.ends[start][:4])]:
        assert win_chances(state)[0] == pytest.approx(slow.chance(state, 0), abs=3e-6)
