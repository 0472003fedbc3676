"""The public calls: equal to their commands, tidy, and at home in a script or a notebook."""

import csv
import dataclasses
import io
import json
import random
import re
import subprocess
import sys
import threading
from importlib.util import find_spec
from pathlib import Path

import numpy as np
import pytest
from click.testing import CliRunner

import cli
import farkle
from farkle import PRESETS, BadInput, Bank, FarkleError, Roll, apply, legal_actions, load_rules

ROOT = Path(__file__).parents[2]
SAVE = ROOT / "tests" / "games" / "v1-guest.jsonl"
CLASSIC = PRESETS["classic"]
PIGGYBACK = load_rules("classic", {"piggyback": True})
ADDING = load_rules("classic", {"add_to_triple": True})


def printed(*args):
    done = CliRunner().invoke(cli.farkle, list(map(str, args)), catch_exceptions=False)
    assert done.exit_code == 0, done.output
    return done.stdout


def thrown(scores):
    return apply(farkle.new_game(CLASSIC, "AB", scores=scores), Roll((1, 5, 5, 2, 3, 4)))[0]


def advised(rules, **seen):
    return farkle.advise(farkle.position(rules, **seen))


def timid(state):
    return legal_actions(state)[-1]


CALLS = {
    "solve --scores 200,450": lambda: farkle.solve("classic", (200, 450)),
    "solve --set exact_finish=true --loadout weighted": lambda: farkle.solve(
        load_rules("classic", {"exact_finish": True}), loadouts=["weighted"]
    ),
    "advise 155234 --scores 200,450": lambda: farkle.advise(thrown((200, 450))),
    "strategy --rules greed": lambda: farkle.best_turn("greed"),
    "simulate --bot rookie --bot myopic --games 500 --seed 1 --over 1200": lambda: farkle.simulate(
        CLASSIC, [farkle.bot("rookie"), "myopic"], 500, seed=1, over=1200
    ),
    "simulate --bot myopic --loadout weighted --games 30 --seed 1": lambda: farkle.simulate(
        CLASSIC, ["myopic"], 30, seed=1, loadouts=["weighted"]
    ),
    "advise 5 5 4 --turn 150": lambda: advised(CLASSIC, stake=150, showing=(5, 5, 4)),
    "advise 1 1 5 --turn 900": lambda: advised(CLASSIC, stake=900, showing="115"),
    "advise 15 --turn 300 --rules zilch --set target=1000 --scores 0,400 --farkles 2,0 --seat 2": (
        lambda: advised(
            load_rules("zilch", target=1000),
            scores=(0, 400),
            stake=300,
            showing=np.array([1, 5]),
            farkles=(2, 0),
            seat=2,
        )
    ),
    "advise 1-5--3 --turn 200 --loadout odd": lambda: advised(
        CLASSIC, stake=200, showing=(1, None, 5, None, None, 3), loadouts=["odd"]
    ),
    "advise --offer 3 --turn 600 --set piggyback=true": lambda: advised(
        PIGGYBACK, stake=600, offer=3
    ),
    "advise 423 --aside 444 --turn 400 --set add_to_triple=true": lambda: advised(
        ADDING, stake=400, showing=(4, 2, 3), aside=(4, 4, 4)
    ),
    "odds --rules party": lambda: farkle.odds("party"),
    "odds --set add_to_triple=true --loadout odd --check 500 --seed 1": lambda: farkle.odds(
        ADDING, loadout="odd", check=500, seed=1
    ),
    "length": lambda: farkle.length("classic"),
    "length --players 3 --bot rookie --check 50 --seed 1 --turn-seconds 45": lambda: farkle.length(
        CLASSIC, 3, bot="rookie", check=50, seed=1, turn_seconds=45
    ),
    "length --board candyland --check 20 --seed 1": lambda: farkle.length(
        board="candyland", check=20, seed=1
    ),
    "show SAVE": lambda: farkle.load_game(SAVE),
    "review SAVE": lambda: farkle.review(farkle.load_game(SAVE)),
    "loadout odd,even": lambda: farkle.best_loadouts("classic", "odd,even"),
}


@pytest.mark.parametrize("command", CALLS)
@pytest.mark.slow
def test_each_call_equals_its_commands_json(command, capfd, home):
    result = CALLS[command]()
    assert capfd.readouterr() == ("", "")
    assert all("cache" in path.parts for path in home.rglob("*") if path.is_file())
    words = [SAVE if word == "SAVE" else word for word in command.split()]
    expected, unsteady = json.loads(printed(*words, "--json")), {"games_per_second": 0}
    assert result.to_dict() | unsteady == expected | unsteady
    assert all(hasattr(result, key) for key in expected)
    with pytest.raises(dataclasses.FrozenInstanceError):
        setattr(result, next(iter(expected)), 0)
    assert len(repr(result).splitlines()) < 60
    assert "<table" in result._repr_html_()
    assert len({tuple(row) for row in result.rows()}) == 1


def test_importing_farkle_loads_no_calculation():
    code = "import sys, farkle; sys.exit('ai' in sys.modules or 'numpy' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0
    assert set(farkle.__all__) <= set(dir(farkle))
    manual = (ROOT / "docs" / "python.md").read_text("utf-8")
    assert [name for name in farkle.__all__ if not re.search(f"`@?{name}\\b", manual)] == []


def test_an_empty_list_of_scores_gives_none():
    assert farkle.position(CLASSIC, scores=[]) == farkle.position(CLASSIC)
    assert farkle.solve(CLASSIC, []).to_dict() == farkle.solve(CLASSIC).to_dict()


def test_the_table_is_by_my_score_and_theirs_as_is_the_csv():
    solved = farkle.solve(CLASSIC, (200, 450))
    assert solved.table[200 // solved.step, 450 // solved.step] == pytest.approx(solved.win, 1e-5)
    rows = list(csv.DictReader(io.StringIO(printed("solve", "--csv"))))
    assert [{key: float(cell) for key, cell in row.items()} for row in rows] == solved.rows()
    assert rows[4 * 20 + 9]["score"] == "200"


def test_the_rows_of_odds_are_chances_by_the_dice_thrown():
    rows = {row["dice"]: row for row in farkle.odds("greed").rows()}
    risks = {count: farkle.farkle_chance(PRESETS["greed"], count) for count in rows}
    assert {count: row["farkle"] for count, row in rows.items()} == pytest.approx(risks)
    assert (rows[3]["shows_3_alike"], rows[1]["hot_dice"]) == (1 / 36, 1 / 3)


def test_length_takes_a_function_and_has_a_row_for_each_round():
    named = farkle.length(CLASSIC, bot="myopic", check=40, seed=1)
    myopic = farkle.bot("myopic")
    own = farkle.length(CLASSIC, bot=lambda state: myopic(state), check=40, seed=1)
    assert (named.exact, own.exact, own.check) == (True, False, named.check)
    assert sum(row["round"] * row["chance"] for row in named.rows()) == pytest.approx(named.mean)


def test_a_position_can_be_played_on():
    state = farkle.position(CLASSIC, scores=(200, 450), stake=150, showing=(5, 5, 4))
    assert "You show 4 5 5, with 150 at stake" in repr(state)
    after = apply(state, Bank((5, 5)))[0]
    assert ([player.score for player in after.players], after.seat) == ([450, 450], 1)


def test_a_simulation_and_a_sweep_as_csv():
    options = "--games", 200, "--seed", 1, "--bot", "myopic", "--csv"
    rows = list(csv.DictReader(io.StringIO(printed("simulate", "--bot", "solved", *options))))
    found = farkle.simulate(CLASSIC, ["solved", "myopic"], 200, seed=1)
    assert [float(row["interval_low"]) for row in rows] == [p.interval[0] for p in found.players]
    sweep = printed("simulate", "--sweep", "threshold:200..300", *options)
    assert [row["bot"][-3:] for row in csv.DictReader(io.StringIO(sweep))] == ["200", "250", "300"]


def test_a_game_iterates_as_states_and_their_actions():
    game = farkle.load_game(str(SAVE))
    states, actions = zip(*game, strict=True)
    assert [apply(*pair)[0] for pair in game] == [*states[1:], game.state]
    assert len(actions) == len(game.moves)


def test_a_name_stays_text_in_a_notebook():
    timid_too = lambda state: timid(state)  # noqa: E731
    page = farkle.simulate(CLASSIC, [timid_too], 2)._repr_html_()
    assert "&lt;lambda&gt;" in page


def test_a_simulation_leaves_random_and_the_path_alone(tmp_path, monkeypatch):
    (tmp_path / "fickle.py").write_text(
        "import random, farkle\ndef play(state): return random.choice(farkle.legal_actions(state))"
    )
    monkeypatch.chdir(tmp_path)

    def settings():
        return random.getstate(), np.random.get_state()[1].tolist(), list(sys.path)

    before = settings()
    runs = [farkle.simulate(CLASSIC, ["fickle:play", "rookie"], 20, seed=1) for _ in range(2)]
    assert settings() == before
    assert runs[0] == runs[1]


def test_progress_rises_to_one_and_ctrl_c_comes_through():
    shares = []
    farkle.simulate(CLASSIC, [timid, "perfect"], 20, progress=shares.append)
    assert (shares, shares[-1]) == (sorted(shares), 1)

    def press_ctrl_c(share):
        if share:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        farkle.simulate(CLASSIC, [timid], 50, progress=press_ctrl_c)
    with pytest.raises(KeyboardInterrupt):
        farkle.length(CLASSIC, bot=timid, check=100, progress=press_ctrl_c)
    with pytest.raises(KeyboardInterrupt):
        farkle.length(board="candyland", check=100_000, progress=press_ctrl_c)


def test_the_table_for_fixed_rounds_starts_as_the_game_does():
    found = farkle.solve(farkle.load_rules("classic", ["opening=500", "dice=4"], rounds=2))
    level = found.table.shape[1] // 2
    assert found.table[0, level] == pytest.approx(found.first_player_wins, abs=1e-5)


@pytest.mark.parametrize(
    ("call", "argument"),
    [
        (lambda: farkle.solve(5), "rules"),
        (lambda: farkle.solve(CLASSIC, [100]), "scores"),
        (lambda: farkle.solve(CLASSIC, "100,200"), "scores"),
        (lambda: farkle.solve(CLASSIC, loadouts=["odd"] * 3), "loadouts"),
        (lambda: farkle.advise((1, 5)), "state"),
        (lambda: farkle.position(CLASSIC, showing=(1, 15)), "showing"),
        (lambda: farkle.position(CLASSIC, showing=(1, 7)), "showing"),
        (lambda: farkle.position(CLASSIC, showing=155), "showing"),
        (lambda: farkle.position(CLASSIC, stake=-50), "stake"),
        (lambda: farkle.position(CLASSIC, farkles=(1, 0)), "scores"),
        (lambda: farkle.position(CLASSIC, scores=(0, 0), seat=3), "seat"),
        (lambda: farkle.position(CLASSIC, scores=(0, 0), opened=["no", "no"]), "opened"),
        (lambda: farkle.position(CLASSIC, loadouts=["odd", "even"]), "scores"),
        (lambda: farkle.position(CLASSIC, stake=300, offer=3), "piggyback"),
        (lambda: farkle.position(PIGGYBACK, offer=3), "stake"),
        (lambda: farkle.position(PIGGYBACK, stake=300, offer=2, showing=(1, 5)), "offer"),
        (lambda: farkle.odds(CLASSIC, check=0), "check"),
        (lambda: farkle.length(CLASSIC, 0), "players"),
        (lambda: farkle.length(CLASSIC, bot=5), "bot"),
        (lambda: farkle.length(CLASSIC, turn_seconds="30"), "turn_seconds"),
        (lambda: farkle.length(CLASSIC, board="candyland"), "rules"),
        (lambda: farkle.review(None), "game"),
        (lambda: farkle.best_turn(CLASSIC, cap=0), "cap"),
        (lambda: farkle.simulate(CLASSIC, "solved", 1), "bots"),
        (lambda: farkle.simulate(CLASSIC, ["solved"] * 9, 1), "bots"),
        (lambda: farkle.simulate(CLASSIC, [5], 1), "bots"),
        (lambda: farkle.simulate(CLASSIC, ["solved"], 0), "games"),
        (lambda: farkle.simulate(CLASSIC, ["solved"], 1, jobs=1.5), "jobs"),
        (lambda: farkle.simulate(CLASSIC, ["solved"], 1, scheduler=5), "scheduler"),
        (lambda: farkle.solve(CLASSIC, loadouts=[5]), "loadouts"),
        (lambda: farkle.solve(CLASSIC, progress=True), "progress"),
        (lambda: farkle.advise(thrown((0, 0)), cap="500"), "cap"),
        (lambda: farkle.best_turn(CLASSIC, loadout="1:0:0:0:0:0 x6"), "cap"),
        (lambda: farkle.best_turn(CLASSIC, loadout=5), "loadout"),
        (lambda: farkle.best_loadouts(CLASSIC, 5), "inventory"),
        (lambda: farkle.best_loadouts(CLASSIC, "odd", against=5), "against"),
        (lambda: farkle.best_loadouts(CLASSIC, "odd", top=5000), "top"),
        (lambda: farkle.load_game(None), "path"),
        (lambda: farkle.new_game(CLASSIC, 2), "names"),
        (lambda: farkle.new_game(CLASSIC, [1, 2]), "names"),
        (lambda: farkle.new_game(CLASSIC, "AB", scores=["1", "2"]), "scores"),
        (lambda: farkle.score("classic", (1,)), "rules"),
        (lambda: farkle.farkle_chance("classic", 3), "rules"),
        (lambda: farkle.bot("rookie", seed=[1]), "seed"),
        (lambda: farkle.turn_bot(5), "function"),
        (lambda: farkle.Die("Mine", "123456"), "weights"),
        (lambda: load_rules("classic", 5), "KEY=VALUE"),
    ],
)
def test_an_error_names_the_argument_and_no_flag(call, argument):
    with pytest.raises(BadInput, match=argument) as error:
        call()
    assert "--" not in str(error.value)


def test_a_game_takes_its_rules_and_dice_as_the_calculations_do():
    odd = farkle.new_game("kcd2", "A", loadouts=["odd"]).player.loadout[0]
    forms = "odd x2", ["odd", odd], {"odd": 2}, {odd: np.int64(2), "even": 0}
    games = {farkle.new_game("kcd2", np.array(["A", "B"]), loadouts=[dice]) for dice in forms}
    assert games == {farkle.new_game(PRESETS["kcd2"], "AB", loadouts=[(odd, odd)])}


def test_numpys_numbers_will_do_and_never_reach_a_result():
    rules = load_rules("classic", {"scoring.single_one": 150})  # so that its keeps are not cached
    state = apply(farkle.new_game(rules, "A"), Roll(np.array([1, 5, 2, 3, 3, 6])))[0]
    found = farkle.advise(state, cap=np.int64(500))
    assert json.dumps(found.to_dict()) == json.dumps(farkle.advise(state, cap=5e2).to_dict())


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda start: apply(start, Roll("115236")), "Dice show 1 to 6"),
        (lambda start: apply(start, Roll((1.5, 5, 2, 3, 3, 6))), "Dice show 1 to 6"),
        (lambda start: farkle.bot("solved")(start), "none are"),
    ],
)
def test_a_move_that_makes_no_sense_is_illegal(call, cause):
    with pytest.raises(farkle.IllegalAction, match=cause):
        call(farkle.new_game(CLASSIC, "AB"))


@pytest.mark.parametrize("loadout", ["", "odd"])
def test_a_strategys_rows_are_when_to_bank(loadout):
    sheet = farkle.best_turn("greed", loadout=loadout)
    assert [(row["dice"], row["bank_at"]) for row in sheet.rows()] == [*enumerate(sheet.bank_at, 1)]


def test_a_bot_that_cannot_be_sent_plays_here_unless_cores_were_asked_for():
    lock = threading.Lock()

    def guarded(state):
        with lock:
            return timid(state)

    assert farkle.simulate(CLASSIC, [guarded], 101).games == 101
    with pytest.raises(BadInput, match="jobs=1"):
        farkle.simulate(CLASSIC, [guarded], 101, jobs=2)


def swallowing(state):
    return timid(state) if getattr(state, "seat", 0) else legal_actions(state)[-1]


@pytest.mark.parametrize(
    ("bot", "cause"),
    [
        (lambda state: timid(state) if state.player.score else None, "looked at state.player"),
        (swallowing, "looked at state.seat"),
        (lambda state: random.choice(legal_actions(state)), "must always give the same answer"),
        (lambda state: Bank((2, 3)), "refused"),
        (lambda state: state.stak, "AttributeError"),
    ],
)
@pytest.mark.parametrize(
    ("rules", "rival", "loadouts"),
    [(CLASSIC, "myopic", []), (CLASSIC, timid, []), (PIGGYBACK, timid, ["odd"])],
    ids=["tabulated", "beside a function", "with house rules and dice"],
)
def test_a_turn_bot_is_refused_with_the_cause(bot, cause, rules, rival, loadouts):
    with pytest.raises(FarkleError, match=cause):
        farkle.simulate(rules, [farkle.turn_bot(bot), rival], 50, seed=1, loadouts=loadouts)


def test_a_turn_bot_plays_as_its_function_does_under_house_rules():
    rules = load_rules("classic", {"exact_finish": True, "add_to_triple": True})
    marked, bare = (
        farkle.simulate(rules, [bot], 10, seed=1, loadouts=["odd"])
        for bot in (farkle.turn_bot(timid), timid)
    )
    assert marked == bare


def test_a_turn_bot_is_asked_afresh_in_each_run():
    @farkle.turn_bot
    def bot(state):
        return legal_actions(state)[-1 if state.stake >= enough else 0]

    enough = 0
    first = farkle.simulate(CLASSIC, [bot], 200, seed=1)
    enough = 300
    assert farkle.simulate(CLASSIC, [bot], 200, seed=1) != first


@pytest.mark.slow
def test_a_script_with_no_main_guard_runs_once_on_several_cores():
    script = Path(__file__).with_name("users_script.py")
    done = subprocess.run([sys.executable, script], capture_output=True, text=True)
    assert (done.stdout, done.stderr) == ("200\n", "")


def test_the_python_cases():
    assert PRESETS["kcd"] == load_rules("kcd")
    assert load_rules("box", {"opening": 350}).opening == 350
    assert len(repr(thrown((200, 450)))) < 100


@pytest.mark.slow
def test_the_lesson_runs_in_a_jupyter_kernel(tmp_path, monkeypatch):
    for module in ("ipykernel", "pandas", "matplotlib"):
        if not find_spec(module):
            pytest.skip(f"needs {module}")
    from jupyter_client.manager import start_new_kernel

    manual = (ROOT / "docs" / "python.md").read_text("utf-8")
    lesson = manual.partition("## A lesson")[2].partition("\n## ")[0]
    for name in ("IPYTHONDIR", "JUPYTER_DATA_DIR", "JUPYTER_RUNTIME_DIR"):
        monkeypatch.setenv(name, str(tmp_path))
    manager, kernel = start_new_kernel(kernel_name="python3")
    shown = []
    try:
        for cell in re.findall(r"```python\n(.*?)```", lesson, re.S):
            reply = kernel.execute_interactive(cell, output_hook=shown.append, timeout=200)
            assert reply["content"]["status"] == "ok", reply["content"]
    finally:
        kernel.stop_channels()
        manager.shutdown_kernel(now=True)
    assert not [each["content"] for each in shown if each["msg_type"] == "stream"]
    first, best, plot, *intervals = (e["content"]["data"] for e in shown if "data" in e["content"])
    assert "win_rate" in first["text/html"]
    assert "150" in best["text/plain"]
    assert "image/png" in plot
    assert len(intervals) == 2
    for interval in intervals:
        low, high = json.loads(interval["text/plain"])
        assert 0.3 < low < high < 0.7


def test_bots_may_not_have_dice_and_a_badge_that_are_playable_only_apart():
    rules = farkle.load_rules("classic", ["hot_dice=must"])
    dice = "1:0:0:0:1:0 x2, 1:0:0:0:0:0 x2, 0:0:1:0:0:0, 0:0:0:0:1:0"
    with pytest.raises(farkle.BadInput, match="hot dice at every throw"):
        farkle.simulate(rules, ["solved"], 10, loadouts=[dice], badges=["cut"])
    with pytest.raises(farkle.BadInput, match="hot dice at every throw"):
        farkle.length(rules, loadouts=[dice], badges=["cut"])
