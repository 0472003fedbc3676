import json
import operator
import os
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

import pytest
from click.testing import CliRunner

import cli
from farkle import PRESETS, BadInput, FarkleError
from farkle.game.notation import parse
from farkle.rooms.local import LocalOptions
from farkle.storage import record, store
from farkle.storage.saver import RoomSaves, Saver
from net.transport import tls
from tests.kit import AS_SAVED, table_for

GAMES = Path(__file__).parents[2] / "games"
SAMPLES = sorted(GAMES.glob("*.jsonl"))


def show(*save):
    words = ["show", *map(str, save), "--json"]
    return json.loads(CliRunner().invoke(cli.farkle, words, catch_exceptions=False).stdout)


def evening():
    table = table_for(PRESETS["box"], ("Zoë", "Bob"), "score")
    for line in "total 500", "roll 112346", "keep 11", "undo", "add Cy":
        table.submit(parse(line))
    return table


SAVE = record.encode(evening()).decode()
BAD = {
    "empty": ("", "not a saved farkle game"),
    "foreign": ('{"name": "package"}\n', "not a saved farkle game"),
    "binary": ("\x89PNG\r\n\x1a\n\0\0", "not a saved farkle game"),
    "deep": ("[" * 100_000, "not a saved farkle game"),
    "newer": (SAVE.replace('"version":3', '"version":4'), "newer farkle.*Upgrade"),
    "header": (SAVE.replace('"dice":6', '"dice":60'), "header is damaged"),
    "escape": (SAVE.replace("Bob", "\\u001b[2J"), "control characters"),
    "cut": (SAVE.replace('500"}', "5"), "line 2 is not a move"),
    "last-line": (SAVE.replace('Cy"}', 'Cy",}'), "line 6 is not a move"),
    "shouting": (SAVE.upper(), "header is damaged"),
    "illegal": (SAVE.replace("keep 1 1", "keep 2"), "line 4: The 2 doesn't score"),
    "huge": (SAVE + " " * store.LARGEST_SAVE, "too large"),
}


@pytest.mark.parametrize("save", SAMPLES, ids=lambda path: path.stem)
def test_saves_from_every_release_still_open(save):
    expected = json.loads(save.with_suffix(".json").read_text("utf-8"))
    shown = show(save)
    if save.name.startswith("v1-"):
        assert all(player.pop("place") for player in shown["players"])  # the one key added since
    assert {key: shown[key] for key in expected} == expected


@pytest.mark.parametrize(
    "kind",
    ["v1-local", "v1-score", "v2-local", "v2-score", "v2-hands-score", "v3-score", "v3-badges"],
)
@pytest.mark.slow
def test_old_saves_resume_with_the_same_dice(farkle, tmp_path, kind):
    old = GAMES / f"{kind}.jsonl"
    farkle("resume", old, "--save", tmp_path / "now.jsonl", typed="quit\n")
    assert show(tmp_path / "now.jsonl") == show(old)


@pytest.mark.parametrize("preset", ["classic", "kcd1", "kcd2"])
def test_a_save_keeps_the_catalogue(preset):
    saved = record.encode(table_for(PRESETS[preset]))
    assert record.decode(saved.decode())[0].setup.rules.catalogue == PRESETS[preset].catalogue
    header = json.loads(saved)
    assert (header["version"], "catalogue" in header) == (3, preset != "classic")


def test_an_old_games_options_are_still_read():
    options = store.read_private(GAMES / "v1-local.jsonl", LocalOptions)
    assert options == LocalOptions(pace=0, tutor=False)


def test_an_old_network_game_is_resumed_and_finished_by_its_host_and_its_guest(farkle, tmp_path):
    identity = tls.new_identity()  # no key is kept in the repository
    blanks = {"IDENTITY": identity, "PIN": tls.own_pin(identity)}
    players = []
    for role in "host", "guest":
        save = shutil.copy(GAMES / f"v1-{role}.jsonl", tmp_path)
        private = (GAMES / f"v1-{role}.jsonl.private").read_text()
        for blank, value in blanks.items():
            private = private.replace(json.dumps(blank), json.dumps(value))
        Path(f"{save}.private").write_text(private)
        players.append(partial(farkle, "resume", save, typed="auto\n"))
    with ThreadPoolExecutor() as pool:
        list(pool.map(operator.call, players))
    host, guest = (show(save) for save in tmp_path.glob("*.jsonl"))
    before = show(GAMES / "v1-host.jsonl")["moves"]
    assert host == guest
    assert host["winners"]
    assert host["moves"][: len(before)] == before


@pytest.mark.parametrize("way", AS_SAVED)
def test_a_save_opens_and_goes_on_however_an_editor_left_it(tmp_path, way):
    (path := tmp_path / "game.jsonl").write_bytes(AS_SAVED[way](SAVE))
    table, saver = Saver.reopen(path, pytest.fail)
    assert table.moves == evening().moves
    table.submit(parse("farkle"))
    saver.close()
    assert store.load(path, pytest.fail).moves == table.moves


def test_a_save_cut_anywhere_in_its_last_line_loses_only_that_line(tmp_path):
    whole, path = SAVE.encode(), tmp_path / "game.jsonl"
    for cut in range(2, len('{"move":"add Cy"}\n')):
        path.write_bytes(whole[:-cut])
        warnings = []
        table, saver = Saver.reopen(path, warnings.append)
        table.submit(parse("add Cy"))
        saver.close()
        assert "cut short" in warnings[0]
        assert path.read_bytes() == whole


@pytest.mark.parametrize("kind", BAD)
def test_a_bad_file_gets_its_cause_and_is_left_alone(tmp_path, kind):
    text, why = BAD[kind]
    (path := tmp_path / "game.jsonl").write_bytes(text.encode())
    with pytest.raises(BadInput, match=why):
        Saver.reopen(path, pytest.fail)
    assert path.read_bytes() == text.encode()


def test_bad_saves_break_neither_stats_nor_resume(farkle, home):
    farkle("score", "--player", "Ann", typed="500\n")
    for kind, (text, _) in BAD.items():
        (home / "saves" / f"{kind}.jsonl").write_bytes(text.encode())
    done = farkle("stats", "--json")
    assert json.loads(done.stdout)["players"][0]["best_turn"] == 500
    assert done.stderr.count("Skipped") == len(BAD)
    assert "Ann scored 1,000" in farkle("resume", typed="500\n").stdout


def test_two_games_never_share_a_file(tmp_path):
    tables = evening(), evening()
    savers = [Saver.begin(table, tmp_path / "game.jsonl", pytest.fail) for table in tables]
    with pytest.raises(FarkleError, match="Another farkle"):
        Saver.reopen(savers[0].path, pytest.fail)
    assert not any(store.unfinished(pytest.fail))
    for table, saver in zip(tables, savers, strict=True):
        saver.close()
        assert store.load(saver.path, pytest.fail).setup == table.setup


def test_save_never_replaces_a_file(farkle, tmp_path):
    (path := tmp_path / "game.jsonl").write_bytes(SAVE.encode())
    for command in ["play"], ["score", "--player", "Ann"], ["resume", GAMES / "v1-local.jsonl"]:
        assert "never replaces" in farkle(*command, "--save", path, status=2).stderr
    assert path.read_bytes() == SAVE.encode()


def test_a_game_saved_elsewhere_is_found_again(farkle, tmp_path):
    farkle("score", "--player", "Ann", "--save", tmp_path / "friday.txt", typed="500\n")
    farkle("resume", typed="100\n")
    assert show(tmp_path / "friday.txt")["players"][0]["score"] == 600


def test_play_goes_on_where_nothing_can_be_saved(farkle, home):
    home.write_text("a file, where the folder should be")
    said = farkle("score", "--player", "Ann", typed="500\n500\n").stdout
    assert said.count("Can't save") == 1
    assert "Ann scored 1,000" in said
    assert "is not saved" in said


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no limit on a file's size")
def test_a_disk_that_fills_up_warns_once_and_keeps_what_fitted(farkle):
    import resource

    done = subprocess.run(
        [*farkle.command, "score", "--player", "Ann"],
        input="50\n" * 20,
        capture_output=True,
        text=True,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (700, 700)),
        env=os.environ | {"PYTHONDONTWRITEBYTECODE": "1"},
    )
    assert (done.returncode, done.stdout.count("Can't save")) == (0, 1)
    assert "Ann scored 1,000" in done.stdout
    assert 0 < show()["players"][0]["score"] < 1000


@pytest.mark.skipif(sys.platform == "win32", reason="an open file can't be deleted there")
@pytest.mark.parametrize("in_its_place", ["nothing", "a copy", "shopping list"])
def test_a_save_that_is_deleted_or_replaced_in_play_is_written_anew(tmp_path, in_its_place):
    table, path, warnings = table_for(PRESETS["classic"]), tmp_path / "game.jsonl", []
    saves = RoomSaves(path, lambda: store.PrivateFile(bot_moves=(3, 0)), warnings.append)
    saves.begin(table)
    table.submit(parse("roll 1 1 2 3 4 6"))
    copy = path.read_bytes()
    path.unlink()
    store.private_file(path).unlink()
    if in_its_place != "nothing":
        path.write_bytes(copy if in_its_place == "a copy" else b"shopping list")
    table.submit(parse("bank 1 1"))
    saves.close()
    assert saves.saved_at.read_bytes() == record.encode(table)
    assert store.bot_moves(saves.saved_at, table) == (3, 0)
    if in_its_place == "shopping list":
        assert path.read_bytes() == b"shopping list" and str(saves.saved_at) in warnings[0]
    else:
        assert (saves.saved_at, warnings) == (path, [])
