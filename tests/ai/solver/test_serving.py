"""Which games the solver takes, what is kept of it, and what is said of its figures."""

import json
from dataclasses import replace

import pytest

from ai.chances.contest import check_size, why_estimated
from ai.chances.everyone import win_chances
from ai.chances.fetch import Solutions
from ai.chances.overview import fair_head_start, win_table
from ai.chances.plans import plan
from ai.solver import cache, kernel, solve
from ai.solver.grid import starting_grid
from ai.solver.kernel import play_compiled
from ai.solver.turn import play_on_numpy
from farkle import BadInput, Roll, advise, apply, load_rules, new_game, position
from farkle.game.actions import Add, Fresh, Remove, Take, Total
from farkle.game.state import Offer, changed
from farkle.rulebook.rules import FIELDS
from farkle.storage.catalogue import parse_loadout
from tests.in_process import run


def game(settings, target, *loadouts, names="AB", scores=None, rounds=None):
    rules = load_rules("classic", settings.split(), target=target, rounds=rounds)
    dice = [parse_loadout(text, rules) for text in loadouts]
    return new_game(rules, names, loadouts=dice, scores=scores)


def grid_of(state):
    return starting_grid(state.rules, 2, [player.loadout for player in state.players])


def test_an_instant_win_leaves_no_tie_to_play_off():
    assert grid_of(game("tie=play-off", 300)) == grid_of(game("", 300))


def test_the_solver_knows_every_key_and_would_refuse_one_that_it_did_not(monkeypatch):
    keys = {key for key, about in FIELDS.items() if about.compare and "." not in key}
    assert {key for key in keys if not FIELDS[key].metadata["in_turn"]} <= solve.GAME_KEYS
    monkeypatch.setattr(solve, "GAME_KEYS", solve.GAME_KEYS - {"piggyback"})
    with pytest.raises(BadInput, match="does not know piggyback"):
        solve.solve(grid_of(game("piggyback=true", 300)), print)


def test_a_solution_comes_back_from_disk_whole():
    grid, shares = grid_of(game("dice=3 piggyback=true", 400, "odd", "devil's head")), []
    solved, loaded = Solutions().get(grid), Solutions().get(grid, shares.append)
    assert not shares
    assert solved.offers.any()
    assert cache.encode(loaded) == cache.encode(solved)


def test_the_cache_tells_dice_apart_by_their_weights_and_seat_alone():
    def path(*loadouts):
        return cache.path_for(grid_of(game("", 300, *loadouts)))

    assert path("weighted") == path("10:1:1:1:1:1")
    assert len({path(), path("weighted"), path("", "weighted"), path("weighted x2")}) == 4


def test_any_number_of_cores_gives_the_same_solution(monkeypatch):
    grid, solutions = grid_of(game("dice=3 piggyback=true", 2500, "odd")), set()
    monkeypatch.setattr(kernel, "_WORTH_SHARING", 1)
    for cores in (1, 3):
        monkeypatch.setattr(kernel, "cores", lambda cores=cores: cores)
        solutions.add(cache.encode(solve.solve_with(play_compiled, grid, lambda share: None)))
    assert len(solutions) == 1


def test_a_game_too_large_is_refused_with_the_estimate():
    check_size(game("piggyback=true add_to_triple=true", 10_000))
    with pytest.raises(BadInput, match=r"too large to solve.* MB.*Lower the target"):
        check_size(game("piggyback=true", 50_000))


def test_dice_that_make_turns_very_long_count_towards_the_size():
    check_size(game("piggyback=true", None, rounds=5))
    with pytest.raises(BadInput, match="too large to solve"):
        check_size(game("piggyback=true", None, "weighted x6", rounds=5))


def test_advice_on_a_game_too_large_goes_by_points_and_says_so(monkeypatch):
    monkeypatch.setattr(solve, "solve_with", lambda *_: pytest.fail("It began to solve."))
    game = "--loadout", "weighted x6", "--scores", "0,0", "--set", "piggyback=true", "--rounds", 5
    found = json.loads(run("advise", 1, 1, 1, 5, 2, 3, *game, "--json").stdout)
    rules = load_rules("classic", {"piggyback": True}, rounds=5)
    state = position(rules, scores=[0, 0], showing="1 1 1 5 2 3", loadouts=["weighted x6"])
    assert found == advise(state).to_dict()
    assert found["moves"][0]["win"] is None
    assert "too large to solve" in found["notes"][0]


def test_an_estimate_says_why_it_is_one():
    start = game("piggyback=true", 500)
    assert why_estimated(start) is None
    assert "how many dice are left" in why_estimated(apply(start, Total(100))[0])
    assert "rounded" in why_estimated(changed(start, offer=Offer(75, 3)))
    assert "5 players" in why_estimated(game("piggyback=true", 500, names="ABCDE"))
    assert "fixed number of rounds" in why_estimated(game("piggyback=true", None, rounds=2))


def test_a_high_stake_with_many_dice_is_taken_and_a_low_one_with_few_is_not():
    start = game("piggyback=true", 1000, scores=[0, 700])
    offered = [changed(start, offer=offer) for offer in (Offer(700, 5), Offer(50, 1))]
    assert [plan(state).ranked(state)[0][0] for state in offered] == [Take(), Fresh()]


def test_of_two_equal_faces_the_better_die_stays_in_hand():
    start = game("", 1000, "even, weighted")
    state = apply(start, Roll((1, 1, 2, 3, 4, 6), range(6)))[0]
    keeps = [move.which for move, _ in plan(state).ranked(state) if move.dice == (1,)]
    assert keeps[0] == (0,)
    assert (1,) in keeps


def test_the_overview_reads_the_same_game_as_a_position_does():
    start = game("dice=3 piggyback=true", 600, "weighted")
    loadouts = [player.loadout for player in start.players]
    table, step = win_table(start.rules, loadouts)
    behind = new_game(start.rules, "AB", loadouts=loadouts, scores=[100, 300])
    assert table[100 // step, 300 // step] == pytest.approx(win_chances(behind)[0], abs=1e-6)
    points, chance = fair_head_start(start.rules, None, loadouts)
    evened = new_game(replace(start.rules, head_start=points), "AB", loadouts=loadouts)
    assert chance == pytest.approx(win_chances(evened)[0], abs=1e-6)


@pytest.mark.parametrize("settings", ["", "piggyback=true ending=last-turn tie=play-off"])
def test_among_three_the_better_dice_have_the_better_chance(settings):
    fair = win_chances(game(f"dice=2 {settings}", 400, names="ABC"))
    loaded = win_chances(game(f"dice=2 {settings}", 400, "", "", "weighted", names="ABC"))
    assert sum(loaded) == pytest.approx(1)
    assert loaded[2] > fair[2] + 0.1


def test_only_those_still_playing_count_and_in_their_order():
    state = apply(game("", 500, scores=[100, 200]), Add("C", 300, after="A"))[0]
    state = apply(state, Remove("B"))[0]
    first, second = win_chances(game("", 500, scores=[100, 300]))
    assert win_chances(state) == pytest.approx((first, 0, second))
    assert why_estimated(state) is None


@pytest.mark.parametrize(
    "settings",
    [
        "opening=200 ending=finish-round",
        "farkle_penalty=100 score_floor=-100",
        "bump=swap piggyback=true",
        "exact_finish=true keep_all=true throws=2",
    ],
)
def test_a_short_game_on_numpy_is_the_game_that_the_kernel_solves(settings):
    grid = grid_of(game(f"dice=4 {settings}", 300))
    on_numpy = solve.solve_with(play_on_numpy, grid, lambda share: None)
    compiled = solve.solve_with(play_compiled, grid, lambda share: None)
    assert on_numpy.table == pytest.approx(compiled.table, abs=2e-6)
