"""Win chances for more than two, as `solve`, the coach and a game get them."""

import subprocess
import sys
import threading

import pytest

import farkle
from ai.chances import contest, fetch
from ai.chances.everyone import win_chances
from ai.chances.exactness import why_not_exact
from ai.coaching.advice import advice
from ai.coaching.summary import summaries
from ai.compute.cores import NoNumba, staying_responsive
from ai.players.registry import make_bot
from ai.solver import child
from ai.solver.solve import solve
from farkle import BadInput, load_rules, new_game
from tests.in_process import json_of, run
from tests.kit import play_out, table_for

slow = pytest.mark.slow


@pytest.mark.parametrize(
    ("preset", "target", "scores", "chances"),
    [
        ("classic", 1000, (0, 0, 0), (0.471744, 0.316242, 0.212014)),
        ("classic", 2000, (0, 0, 0), (0.417709, 0.323668, 0.258623)),
        ("classic", 2000, (500, 1500, 1000), (0.208085, 0.650873, 0.141042)),
        ("classic", 2000, (1500, 0, 1900), (0.610311, 0.035607, 0.354082)),
        pytest.param("classic", 4000, (0, 0, 0), (0.392968, 0.328295, 0.278736), marks=slow),
        pytest.param("box", 1500, (0, 0, 0), (0.397617, 0.326589, 0.275794), marks=slow),
        pytest.param(
            "classic", 1000, (0, 0, 0, 0), (0.412479, 0.276887, 0.185867, 0.124767), marks=slow
        ),
    ],
)
def test_solve_gives_the_chances_of_an_independent_solver(preset, target, scores, chances):
    found = farkle.solve(load_rules(preset, target=target), scores)
    assert found.exact
    assert found.chances == pytest.approx(chances, abs=3e-4)


def test_players_is_the_same_as_so_many_scores_of_nothing():
    found = json_of("solve", "--players", 3)
    assert found == json_of("solve", "--scores", "0,0,0") == farkle.solve(players=3).to_dict()
    assert found["first_player_wins"] == found["win"] == found["chances"][0]


def test_the_chances_follow_the_scores_wherever_the_mover_sits():
    found = json_of("solve", "--scores", "0,900,0,0,0,0", "--seat", 4)
    assert max(found["chances"]) == found["chances"][1]
    assert sum(found["chances"]) == pytest.approx(1)
    assert found["first_player_wins"] == json_of("solve", "--players", 6)["win"]
    assert not found["exact"]


def test_solve_leads_with_the_answer_and_shows_no_game_for_two():
    said = run("solve", "--scores", "0,0,0").stdout
    assert said.startswith("With all three on 0, going first wins about 47%.\n")
    assert "31.62" in said
    assert not any(words in said for words in ("for two", "their score", "Approximate"))
    assert "Approximate: with 8 players" in run("solve", "--players", 8).stdout


def test_what_contradicts_the_number_of_players_is_refused():
    assert "3 scores" in run("solve", "--players", 4, "--scores", "0,0,0", status=2).stderr
    assert "for two players" in run("solve", "--players", 3, "--csv", status=2).stderr
    assert "for two players" not in run("solve", "--players", 2, "--csv").stderr
    with pytest.raises(BadInput, match="players"):
        farkle.solve(players=1)


def tiny(target):
    """A game for three that no other test solves."""
    start = new_game(load_rules("classic", ["dice=2"], target=target), "ABC")
    return farkle.apply(start, farkle.Roll((1, 2)))[0]


def test_in_a_game_the_estimate_serves_until_a_long_solve_is_done(monkeypatch):
    state, may_end, threads = tiny(350), threading.Event(), []

    def solve_apart(grid, progress, *, gently):
        threads.append((threading.current_thread(), gently))
        may_end.wait(60)
        return solve(grid, progress)

    monkeypatch.setattr(contest, "WAIT_IN_A_GAME", 0)
    monkeypatch.setattr(child, "solve_apart", solve_apart)
    with staying_responsive():
        before = set(threading.enumerate())
        estimated = advice(state)
        assert not estimated.exact
        assert "still being solved" in why_not_exact(state)
        begun = set(threading.enumerate()) - before
        may_end.set()
        for thread in begun:
            thread.join(120)
        assert threads == [(*begun, True)]
        assert advice(state).exact
    assert fetch.is_solved(state)
    assert estimated.moves[0].win != win_chances(state)[0]
    assert estimated.moves[0].win == pytest.approx(win_chances(state)[0], abs=0.03)


@pytest.mark.parametrize(
    ("wait", "error", "why"),
    [
        (0, NoNumba, "needs a working numba"),
        (0, None, "could not be solved"),
        (100, BadInput, "could not be solved"),
    ],
)
def test_after_a_solve_fails_the_estimate_serves_and_says_why(monkeypatch, wait, error, why):
    state, tried = tiny(650), []

    def fail(grid, progress, **how):
        tried.append(grid)
        if error:
            raise error("No.")

    monkeypatch.setattr(contest, "WAIT_IN_A_GAME", wait)
    monkeypatch.setattr(fetch, "solutions", fetch.Solutions())
    monkeypatch.setattr(fetch, "on_a_thread", lambda work: work())
    monkeypatch.setattr(fetch, "_solved", fail)
    monkeypatch.setattr(child, "solve_apart", fail)
    with staying_responsive():
        assert not advice(state).exact
        assert why in why_not_exact(state)
        assert fetch.waits_for(state) is None
    assert len(tried) == 1


def test_only_solve_waits_for_a_long_solve_and_the_rest_then_use_it(monkeypatch):
    state = tiny(450)
    monkeypatch.setattr(contest, "WAIT_FOR_A_COMMAND", 0)
    assert "farkle solve --players 3" in farkle.advise(state).notes[-1]
    assert farkle.solve(state.rules, players=3).exact
    assert farkle.advise(state).exact


def test_the_summary_that_nobody_asked_for_begins_no_solve():
    table = play_out(table_for(tiny(550).rules, "ABC"), [make_bot("rookie", seed=1)] * 3, 1)
    assert "your chance of winning" in str(summaries(table))
    assert not fetch.is_solved(table.start)


@slow
def test_quitting_neither_waits_for_the_solve_nor_leaves_it_running():
    script = """
import subprocess, threading
from ai.chances.fetch import prepare
from ai.compute.cores import solving_apart
from farkle import load_rules, new_game

class Child(subprocess.Popen):
    def __init__(self, *given, **more):
        super().__init__(*given, **more | {"stderr": None})
        begun.set()

begun, subprocess.Popen = threading.Event(), Child
solving_apart.set()
prepare(new_game(load_rules("classic", target=10_000), "ABC"))
assert begun.wait(30)
"""
    # The child shares the pipe of errors, so this returns only when both have ended.
    subprocess.run([sys.executable, "-c", script], check=True, capture_output=True, timeout=50)


def test_one_solve_does_not_hold_up_another(monkeypatch):
    slow_grid, quick_grid = (contest.grid_of(tiny(target)) for target in (150, 200))
    solutions, begun, may_end = fetch.Solutions(), threading.Event(), threading.Event()

    def solved(grid, progress):
        if grid == slow_grid:
            begun.set()
            may_end.wait(60)
        return solve(grid, progress)

    monkeypatch.setattr(fetch, "_solved", solved)
    (thread := threading.Thread(target=solutions.get, args=[slow_grid])).start()
    begun.wait(60)
    solutions.get(quick_grid)
    assert thread.is_alive()
    may_end.set()
    thread.join()
