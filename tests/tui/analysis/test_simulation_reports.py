"""`odds`, `strategy`, `simulate` and `length`, as their users meet them."""

import json
import os
import signal
import subprocess
import sys
import time
from functools import partial

import psutil
import pytest

from ai.coaching import throw_odds
from ai.players.registry import BOT_NAMES
from ai.selfplay.match import Match
from farkle import PRESETS, BadInput, load_rules
from farkle.text import percent
from tests.in_process import run
from tests.kit import COMMAND
from tui.analysis import length, odds, simulate, strategy
from tui.analysis.shared import approximation
from tui.console.charts import Bins
from tui.console.output import Output
from tui.console.theme import Look

CLASSIC = PRESETS["classic"]


@pytest.fixture
def ask(capsys, monkeypatch):
    monkeypatch.setenv("COLUMNS", "80")

    def ask(command, rules=CLASSIC, look=None, **options):
        """The JSON value; or with a look, the report."""
        command.report(Output(look or Look(), as_json=not look), rules, **options)
        printed = capsys.readouterr().out
        return printed if look else json.loads(printed)

    return ask


@pytest.fixture
def words(ask):
    return lambda *args, **options: " ".join(ask(*args, look=Look(), **options).split())


def test_the_counts_of_farkles(ask):
    for name, six in (("classic", 1440), ("facebook", 1080), ("zilch", 0)):
        dice = ask(odds, PRESETS[name])["dice"]
        assert [dice[str(n)]["farkles"] for n in range(1, 7)] == [4, 16, 60, 204, 600, six]
    assert list(ask(odds, PRESETS["greed"])["dice"]) == ["5", "4", "3", "2", "1"]


def test_the_counts_of_combinations_whether_or_not_they_pay(farkle):
    dice = farkle.json("odds", "--rules", "minimal")["dice"]
    assert dice["6"]["combinations"] == {
        "3_alike": 14_400,
        "4_alike": 2250,
        "5_alike": 180,
        "6_alike": 6,
        "three_pairs": 1800,
        "straight": 720,
        "two_triples": 300,
    }
    alike = [[dice[n]["combinations"][f"{k}_alike"] for k in (3, 4, 5)] for n in "543"]
    assert alike == [[1500, 150, 6], [120, 6, 0], [6, 0, 0]]


def test_the_patterns(ask):
    dice = ask(odds, PRESETS["facebook"])["dice"]
    assert dice["6"]["patterns"]["AAABBC"] == {"arrangements": 60, "assignments": 120, "ways": 7200}
    assert dice["6"]["farkle_patterns"] == {
        "AABBCD": {"arrangements": 180, "assignments": 6, "ways": 1080}
    }
    distinct = {n: sum(p["assignments"] for p in dice[n]["patterns"].values()) for n in dice}
    assert (distinct["6"], sum(distinct.values())) == (462, 923)
    for n, found in dice.items():
        assert sum(p["ways"] for p in found["patterns"].values()) == found["throws"] == 6 ** int(n)


def test_a_check_throws_that_many_of_each(ask, words):
    for found in ask(odds, check=50_000, seed=1)["dice"].values():
        check = found["check"]
        assert check["throws"] == 50_000
        assert check["farkles"] / 50_000 == pytest.approx(found["farkles"] / found["throws"], 0.08)
    assert "results match the exact chances" in words(odds, check=50_000, seed=1)
    assert "too few throws to tell" in words(odds, check=1, seed=1)


def test_a_check_would_notice_wrong_odds(words, monkeypatch):
    honest = throw_odds.thrown_counts
    monkeypatch.setattr(
        throw_odds, "thrown_counts", lambda _, *rest: honest(PRESETS["party"], *rest)
    )
    assert "unusually far off" in words(odds, check=50_000, seed=1)


def test_the_cheat_sheet_as_json(farkle):
    sheet = farkle.json("strategy", "--rules", "zilch")
    assert (round(sheet["expected"], 6), round(sheet["long_run"], 3)) == (623.017489, 620.855)
    assert sheet["bank_at"] == [350, 300, 450, 1050, 3150, None]
    assert sheet["myopic"][:3] + sheet["myopic"][5:] == [37.5, 112.5, 312.5, None]


def test_the_cheat_sheet_agrees_with_played_turns(ask):
    sheet, alone = ask(strategy), {"rules": load_rules(rounds=1), "games": 300_000, "seed": 1}
    for bot, key in (("myopic", "myopic_expected"), ("solved", "expected")):
        found = ask(simulate, bots=[bot], over=0, **alone)
        (player,) = found["players"]
        assert found["exact"]["mean"] == pytest.approx(sheet[key])
        assert player["score_interval"][0] <= sheet[key] <= player["score_interval"][1]
    assert 1 - found["exact"]["over"] == pytest.approx(sheet["farkle_rate"])
    assert 1 - player["over"] == pytest.approx(sheet["farkle_rate"], abs=0.002)


def test_forced_hot_dice_are_never_banked(ask):
    sheet = ask(strategy, load_rules("greed", ["hot_dice=must"]))
    assert sheet["bank_at"][-1] is sheet["myopic"][-1] is None


def test_a_simulation_as_json(farkle):
    bots = "--bot", "threshold:300", "--bot", "solved"
    found = farkle.json("simulate", "2k", *bots, "--games", "5,000", "--over", 2000, "--seed", 1)
    weak, strong = found["players"]
    assert (found["games"], weak["bot"], found["interrupted"]) == (5000, "threshold:300", False)
    assert weak["win_rate"] + strong["win_rate"] == pytest.approx(1)
    assert weak["interval"][0] < weak["win_rate"] < weak["interval"][1] < strong["interval"][0]
    assert strong["score"]["min"] < strong["score"]["mean"] < strong["score"]["max"]
    assert 0 < strong["over"] < strong["win_rate"]
    assert [(gap["ahead"], gap["real"]) for gap in found["gaps"]] == [(1, True)]


def test_a_difference_is_called_plainly(words):
    play = partial(words, simulate, seed=1)
    assert "solved beats threshold:1000" in play(bots=["threshold:1000", "solved"], games=5000)
    assert "Too close to call" in play(bots=["threshold:300", "threshold:350"], games=20)
    assert "are the same bot" in play(bots=["myopic"] * 2, games=5000)
    assert "myopic #1 beats" in play(bots=["myopic"] * 2, games=5000, fixed_seats=True)
    assert "has to estimate" in play(bots=["perfect"] * 5, games=5)


def test_a_sweep_ranks_by_wins_or_by_score_or_by_speed(ask):
    sweep = partial(ask, simulate, sweep="threshold:100..2100:200", games=5000, seed=1)
    for rules, bots, measure in (
        (load_rules(target=4000), ["myopic"], "win_rate"),
        (load_rules(rounds=10), [], "score"),
        (load_rules(target=4000), ["none"], "rounds"),
    ):
        found = sweep(rules, bots=bots)
        ranked = [player["bot"] for player in found["players"]]
        assert (found["ranked_by"], ranked[0], len(ranked)) == (measure, "threshold:300", 11)
        assert ranked[-1] not in found["level_with_best"]


@pytest.mark.parametrize(
    ("command", "options", "cause"),
    [
        (simulate, {"bots": ["solved"] * 9}, "8 seats"),
        (simulate, {"bots": ["none"]}, "needs a bot"),
        (simulate, {"sweep": "treshold:1..2"}, "treshold"),
        (length, {"turn_seconds": 0}, "--turn-seconds"),
    ],
)
def test_bad_usage(ask, command, options, cause):
    with pytest.raises(BadInput, match=cause):
        ask(command, **options)


@pytest.mark.parametrize("flag", ["--bot=solved", "--rules=box", "--badge=eye", "--loadout=odd"])
def test_a_board_takes_nothing_of_farkles(flag):
    refusal = run("length", "--board=candyland", flag, status=2).stderr
    assert f"--board takes no {flag.partition('=')[0]}" in refusal


def test_a_histogram_shows_no_0_percent_for_what_did_happen():
    rounds = {1: 5000, 2: 1, 4: 5000}
    bins = simulate.Bins(rounds, 14, origin=1)
    table = simulate._histogram("Rounds", bins, {"Games": bins.shares(rounds)}, Look(), 80)
    figures = [cell.plain.split()[0] for cell in table.columns[1].cells]
    assert figures == ["50.0%", "<0.1%", "0.0%", "50.0%"]


@pytest.mark.parametrize("seconds", ["-1", "0", "nan", "100000", "1000000"])
def test_a_turns_seconds_have_one_range(seconds):
    refusal = run("length", f"--turn-seconds={seconds}", status=2).stderr
    assert "more than 0, and no more than a day" in refusal


@pytest.mark.skipif(sys.platform == "win32", reason="signals a process group")
@pytest.mark.slow
def test_ctrl_c_reports_the_games_so_far_and_leaves_no_process(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path))  # so that there is no pgrep
    (tmp_path / "chatty.py").write_text(
        "from farkle import legal_actions\n"
        "print('loading')\n"
        "moves = 0\n"
        "def play(state):\n"
        "    global moves\n"
        "    if (moves := moves + 1) == 3000:\n"
        "        print('well under way', flush=True)\n"
        "    return legal_actions(state)[-1]\n"
    )
    command = *COMMAND, "simulate", "--bot", "chatty:play", "--games", "100000k", "--jobs", "2"
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen([*command, "--json"], cwd=tmp_path, process_group=0, **pipes) as child:
        try:
            # Two workers that print at once can share a line.
            assert any("well under way" in line for line in child.stderr)
            workers = psutil.Process(child.pid).children()
            for _ in range(3):
                os.killpg(child.pid, signal.SIGINT)
                time.sleep(0.01)
            out, errors = child.communicate(timeout=30)
        except BaseException:  # or leaving the block would wait for all of the games
            os.killpg(child.pid, signal.SIGKILL)
            raise
    found = json.loads(out)
    assert (child.returncode, found["interrupted"], "Traceback" in errors) == (0, True, False)
    assert 0 < found["games"] < 10**6
    alive = psutil.wait_procs(workers, timeout=1)[1]
    assert len(workers) >= 2
    assert all(worker.status() == psutil.STATUS_ZOMBIE for worker in alive)


@pytest.mark.parametrize("module", ["click", "numpy"])
def test_ctrl_c_during_start_up_prints_no_traceback(module):
    code = (
        "import signal, sys\n"
        "def press(event, args):\n"
        f"    if event == 'import' and args[0] == {module!r}: signal.raise_signal(signal.SIGINT)\n"
        "sys.addaudithook(press)\n"
        "from cli import main\n"
        "main()"
    )
    done = subprocess.run([sys.executable, "-c", code, "simulate"], capture_output=True, text=True)
    assert done.returncode
    assert done.stderr.strip() in ("", "Aborted!")


def test_a_bot_that_kills_its_process_gets_a_message(farkle, tmp_path, monkeypatch):
    (tmp_path / "fatal.py").write_text("import os\ndef play(state): os._exit(3)\n")
    monkeypatch.chdir(tmp_path)
    assert "died" in farkle("simulate", "--bot", "fatal:play", "--jobs", 2, status=1).stderr


def test_length_as_json(farkle):
    found = farkle.json("length", "10k", "--bot", "threshold:300", "--turn-seconds", 60)
    assert (round(found["mean"], 5), found["median"], found["p95"]) == (18.50038, 19, 24)
    assert sum(n * chance for n, chance in enumerate(found["distribution"], 1)) == pytest.approx(
        found["mean"]
    )
    assert 2 * found["mean"] - 1 < found["minutes"] < 2 * found["mean"]
    assert found["exact"]


def test_length_says_when_it_is_simulated(ask, words):
    assert not ask(length, bot="rookie", check=30)["exact"]
    assert "depends on the other players' scores" in words(length, bot="perfect", check=100)
    assert "agrees with the exact average" in words(length, board="candyland", check=2000, seed=1)


@pytest.mark.parametrize("bot", BOT_NAMES)
def test_length_knows_every_bot(ask, bot):
    assert ask(length, load_rules(target=300), bot=bot, check=3)["check"]["games"] == 3


@pytest.mark.parametrize(
    ("command", "options"),
    [
        (odds, {"check": 100}),
        (strategy, {}),
        (simulate, {"games": 1}),
        (simulate, {"bots": ["threshold:1000:2"] * 8, "games": 500, "over": 1000}),
        (simulate, {"bots": ["myopic"], "games": 500}),
        (simulate, {"sweep": "threshold:200..400", "games": 500, "over": 1000}),
        (length, {"check": 500}),
        (length, {"board": "candyland", "players": 1, "check": 1}),
    ],
)
def test_every_look_fits_80_columns(ask, command, options):
    fancy, ascii, plain = (
        ask(command, look=look, **options) for look in (Look(), Look(ascii=True), Look(plain=True))
    )
    assert max(map(len, (fancy + ascii + plain).splitlines())) <= 80
    assert "█" in fancy
    assert "…" not in fancy + plain
    assert ascii.isascii()
    assert ascii.count("?") == fancy.count("?")  # no glyph lacks a plain form
    assert not set(plain) & set("█▏─●←")
    if command is strategy:
        assert len(fancy.splitlines()) <= 40


def test_bins_hold_every_value_and_name_their_tails():
    weights = {0: 1, **dict.fromkeys(range(1000, 2000, 50), 100), 90_000: 1}
    bins = Bins(weights, 5, unit=50)
    labels = [bins.label(place) for place in range(len(bins.starts))]
    assert labels == ["up to 1,200", "1,250 to 1,450", "1,500 to 1,700", "1,750 or more"]
    assert sum(bins.shares(weights)) == pytest.approx(1)


def test_a_small_share_never_reads_as_nothing():
    assert [percent(share, 2) for share in (0, 0.5, 1 / 7776)] == ["0.00%", "50.00%", "0.013%"]


def test_a_report_says_that_perfect_alone_plays_for_points():
    (note,) = approximation(Match(CLASSIC, ("perfect",), 1))
    assert "nobody to beat" in note.plain
    assert not list(approximation(Match(CLASSIC, ("solved",), 1)))
