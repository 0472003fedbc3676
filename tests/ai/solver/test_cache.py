"""Getting a solution: the cache, the child process, and the limits."""

import os
import subprocess
import sys
from dataclasses import replace

import pytest

from ai.chances.contest import check_size
from ai.chances.fetch import Solutions
from ai.compute.cores import staying_responsive
from ai.solver import cache, converge, kernel, solve
from ai.solver.grid import essentials, starting_grid
from farkle import PRESETS, BadInput, load_rules
from farkle.game.state import nameless_game
from farkle.rulebook.effect import check_effect

GRID = starting_grid(load_rules("classic", target=4000))  # too long to be solved at once


def solution(*given, **options):
    """As a new process would get it."""
    return Solutions().get(*given, **options)


def fetched(grid=GRID, **options):
    """The table, and whether it had to be solved."""
    shares = []
    return solution(grid, shares.append, **options).table.tobytes(), bool(shares)


def test_a_game_is_solved_once_unless_asked_afresh():
    table, solved = fetched()
    assert solved
    assert fetched() == (table, False)
    assert fetched(fresh=True) == (table, True)


def test_a_game_that_could_not_be_saved_still_counts_as_solved(monkeypatch):
    monkeypatch.setattr(cache, "save", lambda solved: None)
    solutions, grid = Solutions(), starting_grid(load_rules("classic", ["dice=3"], target=350))
    assert not solutions.has(grid)
    solutions.get(grid)
    assert solutions.has(grid)


def test_progress_rises_from_nothing_to_done():
    shares = []
    solution(starting_grid(load_rules("facebook", ["score_floor=-500"], target=500)), shares.append)
    assert shares == sorted(shares)
    assert (shares[0], shares[-1], shares.count(1)) == (0, 1, 1)
    assert len(shares) > 5


@pytest.mark.parametrize(
    "damage",
    [
        lambda data: b"",
        lambda data: data[:-1],
        lambda data: data + b"\0",
        lambda data: data[:900] + bytes([data[900] ^ 1]) + data[901:],
        lambda data: cache.encode(solution(starting_grid(load_rules("minimal", target=1000)))),
    ],
)
def test_a_damaged_table_is_rebuilt(damage):
    table, _ = fetched()
    path = cache.path_for(GRID)
    path.write_bytes(damage(path.read_bytes()))
    assert fetched() == (table, True)
    assert fetched() == (table, False)


def test_a_table_of_an_earlier_layout_is_solved_again(monkeypatch):
    with monkeypatch.context() as earlier:
        earlier.setattr(cache, "VERSION", 4)
        table, _ = fetched()
        old = cache.path_for(GRID).read_bytes()
    assert fetched() == (table, True)
    cache.path_for(GRID).write_bytes(old)
    assert fetched() == (table, True)


def test_a_cache_that_cant_be_written_only_costs_time(home):
    home.mkdir()
    (home / "cache").write_text("a file, where the folder should be")
    assert fetched() == fetched()
    assert fetched()[1]


def test_only_rules_that_play_alike_share_a_table():
    def path(*settings):
        return cache.path_for(starting_grid(load_rules("classic", settings)))

    assert path() == path("head_start=200") == path("farkle_streak=5", "score_floor=0")
    others = ["target=1050", "opening=300", "hot_dice=must", "scoring.three_pairs=750", "dice=5"]
    assert len({path(), *map(path, others)}) == len(others) + 1


def test_the_oldest_tables_make_way(monkeypatch):
    grids = [starting_grid(replace(PRESETS["classic"], target=n)) for n in (900, 950, 1000)]
    monkeypatch.setattr(cache, "MOST_KEPT", 2.5 * len(cache.encode(solve.solve(grids[1], print))))
    for age, grid in enumerate(grids):
        solution(grid)
        os.utime(cache.path_for(grid), (age, age))
    assert [cache.path_for(grid).exists() for grid in grids] == [False, True, True]


@pytest.mark.slow
def test_any_number_of_cores_gives_the_same_table(monkeypatch):
    grid = starting_grid(load_rules("facebook", ["score_floor=-500", "dice=4"], target=3500))
    monkeypatch.setattr(kernel, "_WORTH_SHARING", 1)
    monkeypatch.setattr(kernel, "cores", lambda: 1)
    alone = fetched(grid, fresh=True)
    monkeypatch.setattr(kernel, "cores", lambda: 3)
    assert fetched(grid, fresh=True) == alone


def test_a_process_that_must_stay_responsive_leaves_the_solving_to_a_child(monkeypatch, tmp_path):
    table, _ = fetched()
    (tmp_path / "numpy.py").write_text("raise SystemExit('a stray file in the working folder')")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(solve, "solve", lambda *given: pytest.fail("solved in this process"))
    with staying_responsive():
        assert fetched(fresh=True) == (table, True)


def test_a_process_solves_for_itself_if_no_child_can(monkeypatch):
    table, _ = fetched()
    monkeypatch.setattr(sys, "executable", "no-such-python")
    with staying_responsive():
        assert fetched(fresh=True) == (table, True)


def test_a_cached_table_is_read_without_the_compiler():
    solution(GRID)
    script = (
        "import sys; import ai.players.perfect; from farkle import Rules, new_game\n"
        "assert 'numpy' not in sys.modules\n"
        "from ai.chances.plans import plan; plan(new_game(Rules(target=4000), 'AB'))\n"
        "import tui.analysis.advise, tui.reports.review\n"
        "assert 'numba' not in sys.modules"
    )
    subprocess.run([sys.executable, "-c", script], check=True)


@pytest.mark.parametrize(
    ("settings", "advice"),
    [
        (["target=1000000"], "Lower the target"),
        (["target=10000", "scoring.single_five=51"], "steps of 1"),
        (["farkle_penalty=500", "score_floor=-1000000"], "Raise score_floor"),
        (["target=20000", "farkle_penalty=500", "farkle_streak=20"], "farkle_streak"),
    ],
)
def test_rules_too_large_are_refused_with_the_estimate(settings, advice, monkeypatch):
    monkeypatch.setattr(solve, "solve", lambda *given: pytest.fail("began to solve"))
    rules = load_rules("classic", settings)
    for ask in (
        lambda: check_size(nameless_game(rules, 2)),
        lambda: solution(starting_grid(rules)),
    ):
        with pytest.raises(BadInput, match=rf"would take about .* MB.*{advice}"):
            ask()
    check_size(nameless_game(rules, 1))


@pytest.mark.parametrize("preset", PRESETS)
def test_every_preset_fits_up_to_20000_and_for_any_rounds(preset):
    check_size(nameless_game(load_rules(preset, target=20_000), 2))
    check_size(nameless_game(load_rules(preset, rounds=1000), 8))


def test_chances_that_wont_settle_are_refused(monkeypatch):
    monkeypatch.setattr(converge, "MOST_SWEEPS", 2)
    with pytest.raises(BadInput, match="were still changing after 2 passes"):
        solution(starting_grid(load_rules("facebook", target=300)))


@pytest.mark.parametrize(
    ("changes", "idle"),
    [
        (["rounds=5"], {"ending": "finish-round"}),
        ([], {"farkle_streak": 2}),
        ([], {"score_floor": -100}),
        (["farkle_penalty=all"], {"score_floor": -100}),
        (["farkle_penalty=last"], {"score_floor": -100}),
        ([], {"pits": ((20_000, 21_000),)}),
    ],
)
def test_a_setting_that_is_refused_as_idle_needs_no_solve_of_its_own(changes, idle):
    rules = load_rules("classic", changes)
    with pytest.raises(BadInput, match="no effect"):
        check_effect(rules, changed := replace(rules, **idle))
    assert essentials(changed) == essentials(rules)
