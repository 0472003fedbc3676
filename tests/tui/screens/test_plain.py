import csv
import shlex
import subprocess
import sys
from importlib import import_module

import pytest

from tests.in_process import json_of, run
from tui.screens import plain

ANN = ("play", "--player", "Ann", "--seed", 3, "--pace", 0)  # she first throws 1 2 3 4 4 4


@pytest.mark.slow
def test_piped_moves_wait_their_turn_and_a_seed_repeats_the_game(farkle):
    games = []
    for _ in range(2):
        said = farkle(*ANN, typed="KEEP  all\nb\nbank 1,4,4,4,5\n").stdout
        games.append(farkle.json("show"))
    assert games[0]["moves"] == games[1]["moves"]
    assert games[0]["moves"][:4] == ["roll 1 2 3 4 4 4", "keep 1 4 4 4", "roll 1 6", "bank 1"]
    assert (games[0]["winners"], games[0]["turn"]) == (["Ann"], None)
    assert "Ann wins with 1,150!" in said
    assert "\x1b" not in said


def test_slips_and_questions_change_nothing():
    answers = {
        "kep 1": 'Did you mean "keep"?',
        "": 'Type "keep" and your dice',
        "1 5": "There is no 5",
        "keep": "Say which dice",
        "keep 2": "The 2 doesn't score",
        "keep 7": "faces 1 to 6",
        "undo": "no undo with the computer's dice",
        "roll 111111": "real dice",
        "say hello": "network table",
        "again": "Finish this game first",
        "\x1b[2J\ufffd": "There is no command",
        "k" * 50_000: "longer than",
        "?": "keep 4 4 4: 400 points, 3 dice left, 28% farkle risk",
        "odds": "1 die:   67%",
        "dice": "1 2 3 4 4 4 showing",
        "scores": "Ann 0, Solved 0",
        "log": "Log:",
        "help": "save and leave",
    }
    script = "".join(f"{line}\n{'z' * n}\n" for n, line in enumerate(answers, 1))
    said = run(*ANN, typed=script).stdout
    rest = said.split('Type "keep"', 1)[1]
    for n, answer in enumerate(answers.values(), 1):
        reply, rest = rest.split(f"There is no command '{'z' * n}'", 1)
        assert answer in reply
    assert "\x1b" not in said
    assert json_of("show")["moves"] == ["roll 1 2 3 4 4 4"]


def test_bank_alone_takes_what_scores_in_this_throw():
    run("score", "5k", "--player", "Ann", typed="roll 111234\nk111\nroll 2 3 5\nbank\n")
    assert json_of("show")["players"] == [{"name": "Ann", "score": 1050, "place": 1}]


def test_the_scorekeeper_takes_entries_as_people_say_them():
    lines = ["bank 450", "1 1 2 3 4 6", "keep 1 1", "bank", "0", "1,000", "r 555234", "k555", "650"]
    lines += ["450 300", "bank 1 5", "r 112344", "bank 350", "bank 1k"]
    run("score", "5k", "--player", "Ann", typed="\n".join(lines))
    rows = csv.DictReader(run("show", "--csv").stdout.splitlines())
    assert [row["points"] for row in rows] == ["450", "200", "0", "1000", "650", "350", "1000"]


def test_rules_at_the_prompt_are_the_rules_in_force():
    said = run(*ANN, "--set", "scoring.two_triples=2750", "--set=opening=350", typed="rules\n")
    assert "2,750" in said.stdout
    assert "first bank must be 350" in said.stdout


def test_auto_plays_it_out_and_every_bank_is_told_in_full():
    said = run(*ANN, 4000, "--bot", "rookie", "--bot", "rookie", typed="auto\n").stdout
    game, lines = json_of("show"), said.splitlines()
    assert [player["name"] for player in game["players"]] == ["Ann", "Rookie", "Rookie 2"]
    assert game["winners"]
    told = [lines[n - 1] for n, line in enumerate(lines) if " banks " in line]
    banked = [move.removeprefix("bank ") for move in game["moves"] if move.startswith("bank")]
    assert all(f"keeps {dice}" in line for dice, line in zip(banked, told, strict=True))


def test_a_replay_tells_the_same_story():
    played = run(*ANN, 2000, typed="auto\n").stdout.splitlines()
    replayed = run("show", "--replay").stdout.splitlines()
    story = [line for line in played if line.startswith(("Ann ", "Solved ", "Farkle!", "Hot"))]
    assert replayed[1:-1] == story


def test_quitting_never_buys_a_new_throw():
    run(*ANN, typed="keep 1\nquit\nbank\n")
    before = json_of("show")
    assert "Ann has 1 2 2 6 6 showing, with 100 at stake" in run("resume").stdout
    assert json_of("show") == before


def test_a_rematch_is_a_new_game_with_the_next_player_first():
    run(*ANN, "--player", "Bob", typed="auto\nagain\n")
    games = json_of("show", "--list")["games"]
    assert sorted(game["players"][0]["name"] for game in games) == ["Ann", "Bob"]
    assert all(game["winners"] for game in games)


def test_solitaire_for_ten_rounds():
    run(*ANN, "--bot", "none", "--rounds", 10, typed="auto\n")
    assert len(run("show", "--csv").stdout.split()) == 11


def test_a_broken_bot_cannot_wedge_the_table(farkle, tmp_path, monkeypatch):
    (tmp_path / "bad.py").write_text("def lazy(state): pass\ndef cross(state): 1 / 0\n")
    monkeypatch.chdir(tmp_path)
    said = farkle(*ANN, 3000, "--bot", "bad:lazy", "--bot", "bad:cross", typed="auto\n").stdout
    assert all(words in said for words in ("not a legal move", "ZeroDivisionError", "wins with"))


def test_someone_elses_save_never_imports_a_module(farkle, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "mine.py").write_text("print('imported')\nbot = print\n")
    assert "imported" in farkle(*ANN, "--bot", "mine:bot", "--save", "game.jsonl").stdout
    (tmp_path / "game.jsonl.private").unlink()
    assert "imported" not in farkle("resume", "--pace", 0, typed="auto\n").stdout


def test_the_config_file_gives_the_defaults(home):
    home.mkdir()
    (home / "ours.toml").write_text("target = 1500\n")
    (home / "config.toml").write_text('name = "Zoë"\nrules = "ours.toml"\nbot = "myopic"\npace = 0')
    assert "to 1,500: Zoë and Myopic" in run("play", typed="auto\n").stdout
    (home / "config.toml").write_text(run("config").stdout, "utf-8")
    assert "to 1,500: Zoë and Myopic" in run("play").stdout


@pytest.mark.parametrize("key", ["bot", "rules"])
def test_a_bad_default_is_traced_to_the_config_file(home, key):
    home.mkdir()
    (home / "config.toml").write_text(f'{key} = "nonsense"')
    assert f"the {key} setting in {home}" in run("play", status=2).stderr


@pytest.mark.skipif(sys.platform == "win32", reason="needs a POSIX shell and devices")
@pytest.mark.parametrize("line", ["play <&-", "score <&-", "play >&-", "play --save /dev/null"])
def test_closed_streams_and_the_null_device_leave_no_mess(farkle, home, line):
    script = f"{shlex.join(farkle.command)} {line}"
    done = subprocess.run(["sh", "-c", script], input="", capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "")
    assert "/dev/null" not in done.stdout
    assert not list(home.glob("saves/*.link"))


def test_twenty_players_are_asked_for_and_no_more_seated():
    names = "".join(f"Player {n}\n" for n in range(20))
    assert "room for 20" in run("score", typed=f"{names}add Late\n").stdout
    assert len(json_of("show")["players"]) == 20


def test_names_are_safe_in_a_spreadsheet():
    names = ["=1+1", "@SUM(A1)", "-2", 'Ann, "A"', "x;=2"]
    run("score", *(f"--player={name}" for name in names), typed="50\n" * 5)
    rows = csv.DictReader(run("show", "--csv").stdout.splitlines())
    assert [row["player"] for row in rows] == ["'=1+1", "'@SUM(A1)", "'-2", 'Ann, "A"', "x;'=2"]


def test_a_narrow_encoding_does_not_end_the_game(farkle, monkeypatch):
    monkeypatch.setenv("PYTHONIOENCODING", "cp1252")
    assert "wins with" in farkle(*ANN, "--player", "小明", typed="auto\n").stdout
    assert "Round" in farkle("show").stdout


def test_a_game_starts_without_numpy_and_is_played_without_numba(farkle):
    command = [sys.executable, "-X", "importtime", *farkle.command[1:], *map(str, ANN)]
    imports = subprocess.run(command, input="quit\n", capture_output=True, text=True).stderr
    assert "tui.screens.plain" in imports
    assert "numpy" not in imports
    played = subprocess.run(command, input="auto\n", capture_output=True, text=True)
    assert "wins with" in played.stdout
    assert "numba" not in played.stderr


def test_on_windows_the_libraries_are_loaded_before_a_thread_waits_on_the_pipe(monkeypatch):
    class Windows:
        platform = "win32"

        def __getattr__(self, name):
            return getattr(sys, name)

    happened = []
    monkeypatch.setattr(plain, "sys", Windows())
    monkeypatch.setattr(plain, "import_module", happened.append)
    monkeypatch.setattr(plain, "read_line", lambda: happened.append("read"))
    run(*ANN)
    assert happened == ["numpy", "numba", "read"]


def test_a_system_with_no_login_name_still_seats_a_player(monkeypatch):
    monkeypatch.setattr("getpass.getuser", lambda: import_module("no_pwd_on_windows"))
    assert "Player and Solved" in run("play", "--seed", 3).stdout


@pytest.mark.parametrize(
    "line",
    [
        "show --pace 1",
        "score --player Ann --pace 1",
        "advise 1 5 --scores 0,0 --farkles 1,0",
        "solve --scores 0,0 --round 2",
    ],
)
def test_a_flag_that_does_nothing_is_told_of(line):
    run(*ANN)
    assert f"{line.split()[-2]} makes no difference" in run(*line.split()).stderr


@pytest.mark.parametrize(
    ("line", "why"),
    [
        ("play ten", "not a whole number"),
        ("play 0", "must be from 1"),
        ("play --rules boxx", "Did you mean box"),
        ("play --rules no/such.toml", "no such file"),
        ("play --bot solvd", "Did you mean solved"),
        ("play --player Ann --player ann", "both be called"),
        ("play" + " --bot rookie" * 8, "8 seats"),
        ("play --pace nan", "seconds"),
        ("play --rules facebook --set dice=3", "would never end"),
        ("rules --rules ~nobody-here/ours.toml", "no such file"),
        ("length 4000 --board candyland", "--board"),
        ("play --mp", "--create"),
        ("play --port 5", "--create"),
        ("play --watch", "--join or --create"),
        ("play --join=ABCD --web --address 127.0.0.1", "--web is for the host"),
        ("play --join=ABCD --create --address 127.0.0.1", "Choose one"),
        ("play --create --seed 1 --address 127.0.0.1", "--seed"),
        ("play --join=NONSENSE --address 127.0.0.1", "16"),
        ("play 5000 --join=ABCD --address 127.0.0.1", "chosen by the host"),
        ("show no-such.jsonl", "no such file"),
        ("advise 1 5 --scores 1,000,2,500", "1000,2500"),
        ("advise 1 5 --farkles 1,0", "needs --scores"),
    ],
)
def test_bad_usage_names_the_cause_and_saves_nothing(home, line, why):
    done = run(*line.split(), status=2)
    assert why in done.stderr
    assert done.stdout == ""
    assert not list(home.glob("saves/*"))
