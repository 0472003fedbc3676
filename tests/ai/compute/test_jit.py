"""The compile cache, the bar that moves while it fills, and life without numba."""

import json
import os
import subprocess
import sys
from importlib import import_module

import pytest

from ai.compute import jit
from ai.solver.grid import starting_grid
from ai.solver.solve import solve
from farkle import Rules

KERNEL = """
from ai.compute.jit import compiled
from helper_of_a_kernel import twice
from numbers_of_a_kernel import EXTRA

_twice = compiled(_nrt=False)(twice)

@compiled(_nrt=False)
def answer(n):
    return _twice(n) + EXTRA
"""


@pytest.fixture
def sources(tmp_path, monkeypatch):
    (tmp_path / "a_kernel.py").write_text(KERNEL)
    (tmp_path / "helper_of_a_kernel.py").write_text("def twice(n): return 2 * n")
    (tmp_path / "numbers_of_a_kernel.py").write_text("EXTRA = 0")
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr(sys, "dont_write_bytecode", True)
    monkeypatch.setattr("numba.config.CACHE_DIR", str(tmp_path / "code"))
    return tmp_path


def answer_and_hits():
    """As a new process would get them."""
    for name in ("a_kernel", "helper_of_a_kernel", "numbers_of_a_kernel"):
        sys.modules.pop(name, None)
    answer = import_module("a_kernel").answer
    return answer(21), len(answer.stats.cache_hits)


def test_compiled_code_is_kept_and_rebuilt_if_damaged(sources):
    assert answer_and_hits() == (42, 0)
    for path in sources.rglob("*.nb?"):
        path.write_bytes(path.read_bytes()[:-20])
    assert answer_and_hits() == (42, 0)
    assert answer_and_hits() == (42, 1)


@pytest.mark.parametrize(
    ("file", "text"),
    [("helper_of_a_kernel", "def twice(n): return 3 * n"), ("numbers_of_a_kernel", "EXTRA = 21")],
)
def test_a_change_in_another_file_is_compiled_afresh(sources, file, text):
    assert answer_and_hits() == (42, 0)
    (sources / f"{file}.py").write_text(text)
    assert answer_and_hits() == (63, 0)
    assert answer_and_hits() == (63, 1)


def test_the_solvers_own_kernel_is_compiled_only_once():
    script = (
        "from ai.solver.grid import starting_grid; from farkle import Rules\n"
        "from ai.solver import kernel, solve\n"
        "solve.solve(starting_grid(Rules(target=4000)), lambda share: None)\n"
        "print(len(kernel._play.stats.cache_hits))"
    )
    solve(starting_grid(Rules(target=4000)), lambda share: None)
    assert subprocess.check_output([sys.executable, "-c", script]).strip() == b"1"


def test_the_bar_moves_while_compiling_and_never_goes_back(sources):
    shares = []
    with jit.compiling(shares.append) as progress:
        answer_and_hits()
        compiled = len(set(shares))
        progress(0.1)
        progress(1)
    assert compiled > 20
    assert shares == sorted(shares)
    assert shares[-1] == 1


def without_numba(*words, typed=""):
    start = "import sys; sys.modules['numba'] = None; import cli; cli.main()"
    command = [sys.executable, "-c", start, *words]
    return subprocess.run(command, input=typed, capture_output=True, text=True)


def test_without_numba_a_short_game_is_solved():
    done = without_numba("solve", "1500", "--json")
    assert json.loads(done.stdout)["first_player_wins"] == pytest.approx(0.592936, abs=1e-6)


def test_without_numba_a_long_game_says_what_it_needs():
    done = without_numba("solve", "20000")
    assert done.returncode == 2
    assert f'pip install --python "{sys.executable}" "numba' in done.stderr


def test_a_numba_that_does_not_load_is_as_good_as_none(tmp_path, monkeypatch, farkle):
    words = "solve", "3000", "--players", "3", "--set", "dice=2", "--scores", "0,0,2000"
    (tmp_path / "numba.py").write_text("raise OSError('libllvmlite is damaged')")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path), prepend=os.pathsep)
    assert "needs a working numba" in (said := farkle(*words).stdout)
    assert said == without_numba(*words).stdout


def test_the_first_hint_loads_no_compiler():
    script = (
        "import sys; from ai.coaching.advice import advice; from farkle import *\n"
        "state = apply(new_game(Rules(), 'AB'), Roll((1, 5, 5, 2, 3, 4)))[0]\n"
        "assert advice(state).exact and 'numba' not in sys.modules"
    )
    subprocess.run([sys.executable, "-c", script], check=True)
