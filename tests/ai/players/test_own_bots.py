"""Users' bots: written as the manual shows, and kept in a file of any name."""

import os
import re
import subprocess
import sys
from pathlib import Path
from random import Random

import pytest

import farkle
from farkle import Bank, Keep, Roll, apply, choose, legal_actions, load_rules, new_game
from farkle.game.state import changed
from farkle.rooms.bot_runner import checked_move
from farkle.storage.catalogue import parse_loadout

DOCS = Path(__file__).parents[3] / "docs"
RULES = load_rules("classic", target=2000)
BANKER = "import farkle\ndef bot(state): return farkle.legal_actions(state)[-1]\n"


def from_the_manual(page):
    """What its examples define, without the lines that play games."""
    names = {}
    for code in re.findall(r"```python\n(.*?)```", (DOCS / page).read_text("utf-8"), re.DOTALL):
        if "def " in code:
            exec(code.partition("farkle.simulate")[0], names)
    return names


def manuals_bots():
    lesson = from_the_manual("python.md")
    return [lesson["per_die"](100), lesson["chaser"], from_the_manual("simulate.md")["chaser"](200)]


def throws(dice, count):
    source, start = Random(0), new_game(RULES, "AB", loadouts=[parse_loadout(dice, RULES)])
    for _ in range(count):
        faces = [die.face(source.random()) for die in start.dice_in_play]
        state = changed(start, stake=50 * source.randrange(12))
        if (state := apply(state, Roll(faces, state.in_play))[0]).showing:
            yield state


@pytest.mark.parametrize("dice", ["weighted x2", "devil's head x2, odd, lucky"])
def test_the_manuals_bots_play_the_same_faces_with_any_dice(dice):
    for bot in manuals_bots():
        kinds = set()
        for state in throws(dice, 60):
            move, fault = checked_move(bot, state)
            by_faces = bot(changed(state, which=()))
            assert (type(move), move.dice, fault) == (type(by_faces), by_faces.dice, None)
            kinds.add(type(move))
        assert kinds == {Keep, Bank}
        played = farkle.simulate(RULES, [bot, "myopic"], 20, seed=1, loadouts=[dice])
        assert played.players[0].win_rate > 0


def test_the_manuals_bots_count_a_die_that_adds_to_a_triple():
    rules = load_rules("classic", ["add_to_triple=true"], target=2000)
    state = new_game(rules, "AB")
    for action in (Roll((2, 3, 4, 4, 4, 6)), Keep((4, 4, 4)), Roll((2, 3, 4))):
        state = apply(state, action)[0]
    assert from_the_manual("python.md")["per_die"](400)(state) == Bank((4,))
    with pytest.raises(farkle.BadInput, match="sets must be"):
        farkle.score(rules, (4,), (4, 4, 4))
    for bot in manuals_bots():
        assert farkle.simulate(rules, [bot, "myopic"], 20, seed=1).players[0].win_rate > 0


def test_a_move_that_names_only_faces_is_among_the_legal_ones_if_it_is_allowed():
    rules = load_rules("classic", ["opening=150"])
    state = new_game(rules, "AB", loadouts=[parse_loadout("weighted, odd", rules)])
    moves = legal_actions(apply(state, Roll((1, 1, 2, 3, 4, 4), state.in_play))[0])
    assert all(move in moves for move in (Keep((1,)), Bank((1, 1)), Keep((1,), (1,))))
    assert not any(move in moves for move in (Bank((1,)), Keep((2,)), Keep((1,), (2,)), None))


def test_a_turn_bot_sees_the_same_moves_in_a_game_as_in_a_simulation():
    second = farkle.turn_bot(lambda state: legal_actions(state)[1])
    for state in throws("weighted, odd, lucky", 40):
        usual = legal_actions(changed(state, which=()))[1]
        assert (type(move := choose(second, state)), move.dice) == (type(usual), usual.dice)


@pytest.mark.parametrize("module", ["ai", "farkle", "random", "ai.mine"])
@pytest.mark.slow
def test_a_bots_file_may_have_a_name_that_is_taken(module, farkle, tmp_path, monkeypatch):
    file = tmp_path.joinpath(*module.split(".")).with_suffix(".py")
    file.parent.mkdir(exist_ok=True)
    file.write_text(BANKER)
    monkeypatch.chdir(tmp_path)
    games = 120  # enough to be shared among processes
    found = farkle.json("simulate", "--bot", f"{module}:bot", "--games", games, "--jobs", 2)
    assert found["games"] == games


def test_other_processes_find_a_bot_and_put_up_with_all_that_it_does(tmp_path, monkeypatch):
    (tmp_path / "random.py").write_text("raise SystemExit")
    (tmp_path / "unruly.py").write_text(
        "import farkle, os\n"
        "log = open(f'{os.getpid()}.log', 'w')\n"
        "def bot(state):\n"
        f"    if os.getpid() != {os.getpid()}:\n"
        "        os.write(1, b'.' + os.read(0, 1))\n"
        "        if not hasattr(bot, 'wrote'): bot.wrote = log.write('moved')\n"
        "    return farkle.legal_actions(state)[-1]\n"
    )
    monkeypatch.chdir(tmp_path)
    named = farkle.bot("unruly:bot")
    with sys.modules["unruly"].log:
        one, two = (
            farkle.simulate(load_rules(target=300), [lambda s: named(s)], 101, seed=1, jobs=jobs)
            for jobs in (1, 2)
        )
    del sys.modules["unruly"]
    assert one == two
    assert "moved" in {log.read_text() for log in tmp_path.glob("*.log")}


def test_a_script_beside_ai_py_is_told_which_file_is_in_the_way(tmp_path):
    (tmp_path / "ai.py").write_text(BANKER)
    (script := tmp_path / "mine.py").write_text(
        "import farkle\ntry: farkle.solve()\nexcept farkle.FarkleError as error: print(error)"
    )
    done = subprocess.run([sys.executable, script], capture_output=True, text=True, check=True)
    assert f"{(tmp_path / 'ai.py').resolve()} is in the way" in done.stdout


SCRIPT = """
import sys, farkle, tuned
class GaveUp(BaseException): pass
def give_up(state): raise GaveUp
named = farkle.bot("tuned:play")
tuned.play.choice = -1
def bot(state):
    assert sys.argv[1:] == ["300"]
    return named(state)
rules = farkle.load_rules(target=1500)
one, two = (farkle.simulate(rules, [bot], 101, seed=1, jobs=jobs) for jobs in (1, 2))
assert one == two
try:
    farkle.simulate(rules, [give_up], 101, jobs=2)
except GaveUp:
    print("gave up")
"""


@pytest.mark.slow
def test_other_processes_play_a_scripts_bot_as_the_script_left_it(tmp_path):
    (tmp_path / "sitecustomize.py").write_text("print('Welcome', end='', flush=True)")
    (tmp_path / "tuned.py").write_text(
        "import farkle\n"
        "class Tuned:\n"
        "    choice = None\n"
        "    def __call__(self, state): return farkle.legal_actions(state)[self.choice]\n"
        "play = Tuned()\n"
    )
    (tmp_path / "script.py").write_text(SCRIPT)
    done = subprocess.run(
        [sys.executable, "script.py", "300"],
        cwd=tmp_path,
        env=os.environ | {"PYTHONPATH": str(tmp_path)},
        capture_output=True,
        text=True,
        timeout=120,
    )
    assert (done.stderr, done.stdout) == ("", "Welcomegave up\n")
