"""The solver's numbers: against published figures, and against a slow solver built on `apply`."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import Phase, assume, given, settings

from ai.chances.batch import Batches
from ai.chances.endings import Positions
from ai.chances.everyone import win_chances
from ai.chances.fetch import solution
from ai.chances.overview import fair_head_start, win_map
from ai.chances.plans import plan
from ai.players.perfect import perfect
from ai.solver.grid import starting_grid
from ai.solver.solution import Pairs
from farkle import Bank, Player, Roll, apply, load_rules, new_game
from farkle.game.position import Standings, position
from farkle.game.state import changed
from tests.ai.slow_solver import SlowSolver
from tests.kit import any_rules, play_out, table_for


@pytest.fixture(autouse=True)
def by_the_kernel(monkeypatch):
    """However short a game is."""
    monkeypatch.setattr("ai.solver.solve.AT_ONCE", 0)


def first_wins(rules):
    return win_chances(new_game(rules, "AB"))[0]


def house(settings, target=300, rounds=None):
    return load_rules("classic", settings.split(), target=target, rounds=rounds)


@pytest.mark.parametrize(
    ("preset", "target", "head_start", "chance"),
    [
        ("classic", 1000, 0, 0.609801),
        ("classic", 4000, 0, 0.557117),
        ("classic", 10_000, 0, 0.536511),
        ("minimal", 10_000, 0, 0.536953),
        ("minimal", 10_000, 200, 0.504002),
        ("facebook", 10_000, 0, 0.534870),  # Busche's (2016)
        ("party", 2000, 0, 0.562800),  # in these two, a poorer keep of the same size can be best
        ("box", 2000, 0, 0.555405),
    ],
)
@pytest.mark.slow
def test_the_first_players_chance(preset, target, head_start, chance):
    rules = load_rules(preset, [f"head_start={head_start}"], target=target)
    assert first_wins(rules) == pytest.approx(chance, abs=1e-6)


def test_busche_and_nellers_fair_head_start():
    assert fair_head_start(load_rules("minimal")) == (200, pytest.approx(0.504002, abs=1e-6))


def test_a_fair_head_start_is_found_beyond_the_scores_first_solved():
    rules = house("dice=2 opening=6000 scoring.single_one=6000 scoring.single_five=3000", 60_000)
    points, chance = fair_head_start(rules)
    assert points > 1000
    assert chance == pytest.approx(first_wins(replace(rules, head_start=points)), abs=1e-6)
    for other in (points - 3000, points + 3000):
        assert abs(first_wins(replace(rules, head_start=other)) - 0.5) >= abs(chance - 0.5)


def far_enough(rules):
    """A stake that few turns reach, and that a rival then seldom tops."""
    if rules.ending == "instant" and not rules.rounds:
        return rules.target - rules.score_floor * bool(rules.farkle_penalty) + 400
    turns = solution(starting_grid(rules)).last_turns
    return int(np.argmax(turns.reach[0, 0, 0] < 5e-4)) * turns.step + 500


def agrees_with_the_slow_solver(rules, within=3e-6):
    cap = far_enough(rules)
    slow = SlowSolver(new_game(rules, "AB"), cap)
    states = [s for s in slow.values if max(player.score for player in s.players) < cap / 2 + 300]
    for state in states[:: len(states) // 40 + 1]:
        assert win_chances(state)[state.seat] == pytest.approx(slow.values[state], abs=within)


@settings(max_examples=15, phases=[Phase.generate])  # shrinking would take minutes
@given(any_rules(targets=(150, 175, 300), rounds=(0,)))
@pytest.mark.slow
def test_generated_rules_agree_with_the_slow_solver(rules):
    grid = starting_grid(rules)
    assume(rules.ending == "instant" or grid.size * grid.modes * far_enough(rules) < 40_000)
    agrees_with_the_slow_solver(rules)


@pytest.mark.parametrize(
    "settings",
    [
        "dice=4 ending=last-turn opening=350 bank_minimum=100",
        "dice=3 ending=finish-round hot_dice=must head_start=100",
        "dice=3 ending=last-turn head_start=25",  # odd points settle every tie
        "dice=3 ending=finish-round farkle_penalty=100 farkle_streak=2 score_floor=-100",
        "dice=4 farkle_penalty=75 farkle_streak=2 score_floor=-60 opening=200 hot_dice=must",
        "dice=2 farkle_penalty=150 farkle_streak=1 score_floor=-200 bank_minimum=300",
        # Hardly a turn opens, so the chances drift by less than their rounding in each sweep.
        "dice=2 target=175 ending=finish-round opening=200 hot_dice=must farkle_penalty=150 "
        "farkle_streak=1 score_floor=-100 scoring.single_one=50 scoring.single_five=0",
    ],
)
@pytest.mark.slow
def test_each_rule_agrees_with_the_slow_solver(settings):
    agrees_with_the_slow_solver(load_rules("classic", ["target=300", *settings.split()]))


def test_fixed_rounds_agree_with_the_slow_solver_where_the_floor_is_out_of_play():
    agrees_with_the_slow_solver(house("dice=2 opening=150", rounds=2), within=1e-3)


PENALISED = "dice=2 scoring.single_five=0 farkle_penalty=100 farkle_streak=1"


def test_a_penalty_in_fixed_rounds_is_the_engines_where_the_floor_is_out_of_play():
    agrees_with_the_slow_solver(house(f"{PENALISED} score_floor=-200", rounds=2), within=1e-3)


def test_the_floor_spares_a_penalty_at_the_start_of_fixed_rounds():
    start = new_game(house(f"{PENALISED} score_floor=0", rounds=2), "AB")
    exact = SlowSolver(start, far_enough(start.rules)).values[start]
    assert win_chances(start)[0] == pytest.approx(exact, abs=1e-3)


def test_a_long_game_of_rounds_is_scaled_from_a_shorter_one():
    def chances(rounds, at):
        scores = [Standings(scores=[lead, 0], round=at) for lead in (0, 1000, 4000)]
        return [win_chances(position(house("dice=3", rounds=rounds), s))[0] for s in scores]

    assert chances(60, 41) == pytest.approx(chances(20, 1), abs=1e-9)
    level, ahead, clear = chances(80, 1)
    assert 0.48 < level < 0.5 < ahead < clear
    half_the_lead = position(house("dice=3", rounds=20), Standings(scores=[2000, 0]))
    assert clear == pytest.approx(win_chances(half_the_lead)[0], abs=0.02)


def test_a_piggyback_is_read_from_the_same_solved_round_as_a_fresh_start():
    rules = house("dice=3 piggyback=true scoring.three_ones=300", rounds=21)
    start = changed(new_game(rules, "AB"), seat=1, stake=900)
    state = apply(start, Roll((1, 5, 5)))[0]
    after = apply(state, bank := Bank((1, 5, 5)))[0]
    assert perfect().piggyback(after)
    assert dict(plan(state).ranked(state))[bank] == pytest.approx(win_chances(after)[1], abs=1e-5)


def test_a_piggyback_counts_for_less_in_rounds_that_are_too_early_to_be_solved():
    grid = starting_grid(house("dice=2 piggyback=true", rounds=40))
    whole = replace(grid, rules=replace(grid.rules, rounds=40))
    behind = Pairs._make(np.array([fact]) for fact in (0, 0, 300, 0, 0, 38))
    taken, solved = (solution(each).taken(behind, np.arange(1, 9)) for each in (grid, whole))
    assert taken == pytest.approx(solved, abs=0.03)


def test_just_short_of_the_target_can_beat_reaching_it():
    rules = load_rules("party", target=2000)
    state = position(rules, Standings(scores=[1500, 1900]))
    turn = plan(state)
    assert turn.banked(state, 450) != pytest.approx(turn.banked(state, 500), abs=0.01)
    assert (np.diff(turn.banks[:, 0]) < 0).any()


def test_a_stake_beyond_any_usual_turn_is_still_judged():
    rules = load_rules("party", target=2000)
    state = position(rules, Standings(scores=[0, 60_000]), (1, 2, 3), stake=59_900)
    assert dict(plan(state).ranked(state))[perfect()(state)] == pytest.approx(
        win_chances(position(rules, Standings(scores=[0, 2000]), (1, 2, 3), stake=1900))[0]
    )


@pytest.mark.parametrize("rules", [load_rules("box", target=2000), house("", rounds=3)])
def test_the_map_shows_what_a_turn_from_there_is_worth(rules):
    chart = win_map(rules)
    for row, column in ((0, 0), (1, 7), (-1, 2)):
        down, across = chart.rows[row], chart.columns[column]
        if rules.rounds:
            at = Standings(scores=[9000 + across, 9000], round=down)
        else:
            at = Standings(scores=[down, across])
        assert chart.chances[row][column] == pytest.approx(
            win_chances(position(rules, at))[0], abs=2e-6
        )


GAMES = [
    (load_rules("box", target=2000), 2),
    (house("hot_dice=must farkle_penalty=100 score_floor=-200", 1000), 2),
    (house("ending=finish-round", 1000), 3),
    (load_rules("greed", target=1000), 4),
    (house("opening=300", rounds=3), 3),
    (house("dice=4 piggyback=true", 600), 2),
]


def turn_starts(rules, players):
    games = [play_out(table_for(rules, "ABCD"[:players]), [perfect()] * 4, n) for n in range(4)]
    states = [move.before for game in games for move in game.moves]
    return [state for state in states if not state.stake and not state.showing]


@pytest.mark.parametrize(("rules", "players"), GAMES)
@pytest.mark.slow
def test_plans_made_in_a_batch_are_the_bots_own(rules, players):
    states, batches = turn_starts(rules, players), Batches(rules, players)
    at = Positions.of(states)
    tables, by_key = batches.worths(at), {}
    for state, key, table in zip(
        states, batches.planner.situations(at).tolist(), tables, strict=True
    ):
        turn = plan(state)
        own = np.column_stack([turn.scaled, turn.throws])
        rows = np.minimum(np.arange(len(table)), len(own) - 1)
        np.testing.assert_allclose(table, own[rows], rtol=1e-7)
        assert (by_key.setdefault(key, table) == table).all()
    assert len(states) > len(by_key) > 4
    assert (batches.worths(at, rows=7) == tables[:, :7]).all()


@pytest.mark.parametrize(("rules", "players"), GAMES)
def test_everyones_chances_make_one(rules, players):
    for move in play_out(table_for(rules, "ABCD"[:players]), [perfect()] * 4, 5).moves:
        chances = win_chances(move.after)
        assert sum(chances) == pytest.approx(1)
        assert min(chances) >= 0


def test_a_hopeless_third_player_changes_nothing_in_the_estimate():
    two = position(load_rules("classic", target=10_000), Standings(scores=[9000, 9300]))
    three = replace(two, players=(*two.players, Player("C")))
    assert win_chances(three) == pytest.approx((*win_chances(two), 0), abs=0.003)
