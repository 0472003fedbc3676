"""A path or a name means the same in a flag, a setting and a call."""

import pytest

from farkle import PRESETS, BadInput, load_game, load_rules
from farkle.storage.config import load_config, usual_game
from farkle.storage.rules_file import save_rules, saved_rules
from tests.in_process import json_of, run


@pytest.fixture(autouse=True)
def here(tmp_path, monkeypatch):
    """An empty working folder, inside the user's home."""
    for name in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(name, str(tmp_path))
    (folder := tmp_path / "here").mkdir()
    monkeypatch.chdir(folder)
    return folder


def test_a_tilde_that_the_shell_left_is_the_home_folder(tmp_path, here):
    run("score", "--player=Ann", "--save=~/ours.jsonl", typed="500\n")
    assert (tmp_path / "ours.jsonl").is_file()
    assert not list(here.iterdir())
    assert json_of("show", "~/ours.jsonl") == json_of("show")
    assert load_game("~/ours.jsonl").players[0].score == 500


@pytest.mark.parametrize("path", ["~no-such-user/x", "~a\0/x"])
@pytest.mark.parametrize("command", ["length --board", "rules --rules", "loadout", "show"])
def test_a_home_that_does_not_exist_is_a_file_that_cannot_be_read(command, path):
    assert "Can't read" in run(*command.split(), path, status=2).stderr
    with pytest.raises(BadInput, match="Can't read"):
        load_game(path)


def test_the_editor_opens_a_file_in_the_home_folder(tmp_path):
    (tmp_path / "ours.toml").write_text("opening = 350")
    run("rules", "edit", "~/ours.toml", typed="save friday\n")
    assert load_rules("friday").opening == 350


def test_a_set_put_in_the_folder_with_capitals_is_found_and_replaced(home):
    (folder := home / "rules").mkdir(parents=True)
    (folder / "Our  Own.toml").write_text('base = "box"')
    assert saved_rules() == ["our own"]
    assert load_rules("Our Own") == PRESETS["box"]
    save_rules("our own", PRESETS["zilch"])
    assert [load_rules(file) for file in folder.iterdir()] == [PRESETS["zilch"]]


@pytest.mark.parametrize(
    ("typed", "meant"),
    [("ours", "greed"), ("kcd2", "kcd2"), ("./kcd2", "greed"), ("friday 2", "zilch")],
)
def test_the_setting_and_the_flag_take_the_same_rules(typed, meant, here, monkeypatch):
    save_rules("friday 2", PRESETS["zilch"])
    (here / typed).write_text('base = "greed"')
    assert load_rules(typed) == PRESETS[meant]
    run("config", "rules", typed)
    monkeypatch.chdir(here.parent)
    assert usual_game() == PRESETS[meant]


def test_a_misspelt_name_in_the_setting_gets_a_suggestion():
    assert "Did you mean kcd2" in run("config", "rules", "kdc2", status=2).stderr


def test_a_bag_is_kept_as_what_it_means_now(here):
    for name in ("all", "mine"):
        (here / name).write_text("lucky")
    for typed, kept in ("all", "all"), ("mine", str(here / "mine")), ("odd x2", "odd x2"):
        run("config", "bag", typed)
        assert load_config().bag == kept


def test_the_pace_setting_takes_what_the_flag_does():
    assert run("config", "pace", ".5").stdout == "pace = 0.5\n"


def test_an_address_is_refused_for_a_game_that_opens_no_port():
    said = run("play", "--address", "127.0.0.1", status=2).stderr
    assert "--address is for a network table" in said
