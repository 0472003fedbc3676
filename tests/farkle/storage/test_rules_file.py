from dataclasses import replace

import pytest
from click.testing import CliRunner
from hypothesis import given, settings

import cli
from farkle import PRESETS, BadInput, load_rules
from farkle.rooms.commands import ChooseRules
from farkle.rooms.next_rules import NextRules
from farkle.rooms.status import Lobby, RoomStatus
from farkle.storage.config import Config, load_config
from farkle.storage.rules_file import name_and_target, rules_name, save_rules, to_toml
from farkle.text import number
from tests.kit import AS_SAVED, any_rules

OURS = 'base = "box"\ntarget = 5000\nending = "finish-round"\n\n[scoring]\nthree_ones = 1000\n'
MEANT = replace(PRESETS["party"], target=5000, opening=500, ending="finish-round")
CONFIG = 'name = "Zoë"\nrules = "box"\nbot = "rookie"\npace = 0.5\ntheme = "light"\n'


def loaded(tmp_path, data):
    (path := tmp_path / "ours.toml").write_bytes(data)
    return load_rules(str(path))


@pytest.mark.parametrize("way", AS_SAVED)
def test_a_rules_file_means_the_same_however_it_is_saved(tmp_path, way):
    assert loaded(tmp_path, AS_SAVED[way](OURS)) == MEANT


@pytest.mark.parametrize(
    "text",
    [
        OURS.upper(),
        OURS.title(),
        OURS.replace("finish-round", "finish_round").replace("three_ones", "three-ones"),
        OURS.replace("5000", '"5,000"').replace("1000", '"1k"'),
        OURS.replace("[scoring]\n", "scoring."),
    ],
)
def test_a_rules_file_means_the_same_however_it_is_spelt(tmp_path, text):
    assert loaded(tmp_path, text.encode()) == MEANT


@pytest.mark.parametrize(
    ("text", "why"),
    [
        ("openning = 500", "Did you mean opening"),
        ("three_one = 300", "Did you mean scoring.three_ones"),
        ('base = "boxx"', "Did you mean box"),
        ("target = 10,000", "not valid TOML.*target = 10,000"),
        ("target = 10.5", "not a whole number"),
        ("target = true", "not a whole number"),
        ("ending = “instant”", "straight quotes"),
        ('ending = "sudden"', "instant, last-turn or finish-round"),
        ("target = 1\nTARGET = 2", "given twice"),
        ("dice = 9", "dice must be from 1 to 6"),
        ("opening = 900000", "would never end"),
        ("head_start = 1000", "below the target"),
        ('dice = 1\nhot_dice = "must"', "could never end"),
        ("dice = 2\n[scoring]\nsingle_one = 0\nsingle_five = 0", "Nothing scores"),
        pytest.param("#" * 300_000, "too large", id="huge"),
        pytest.param("a = " + "[" * 5000, "not valid TOML", id="deep"),
    ],
)
def test_a_bad_rules_file_is_refused_with_the_cause(tmp_path, text, why):
    with pytest.raises(BadInput, match=why):
        loaded(tmp_path, text.encode())


@settings(max_examples=25)
@given(rules=any_rules())
def test_printed_rules_read_back(tmp_path, rules):
    assert loaded(tmp_path, to_toml(rules).encode()) == rules


def test_set_changes_one_key():
    assert load_rules("BOX", ["Scoring.Three_Ones = 1,000", "opening=0"]) == PRESETS["party"]


@pytest.mark.parametrize("typed", ["10000", "10,000", "10k", "10K", " 10 000 ", "10.0k"])
def test_numbers_as_people_type_them(typed):
    assert number(typed) == 10_000


@pytest.mark.parametrize("way", AS_SAVED)
def test_the_config_file_however_it_is_saved(home, way):
    home.mkdir()
    (home / "config.toml").write_bytes(AS_SAVED[way](CONFIG.replace("theme", "Theme")))
    assert load_config() == Config(name="Zoë", rules="box", bot="rookie", pace=0.5, theme="light")


@pytest.mark.parametrize(
    ("text", "why"), [("pase = 1", "Did you mean pace"), ("pace = -1", "pace")]
)
def test_a_bad_config_names_the_file_and_the_key(home, text, why):
    home.mkdir()
    (home / "config.toml").write_text(text)
    with pytest.raises(BadInput, match=f"config.toml.*{why}"):
        load_config()


def test_the_list_of_sets_says_that_it_takes_no_changes():
    runs = [["--list"], ["--list", "box"], ["--list", "--set", "opening=500"]]
    said = [CliRunner().invoke(cli.farkle, ["rules", *words]).stderr for words in runs]
    assert ["leave --list out" in each for each in said] == [False, True, True]


@pytest.mark.parametrize("name", ["1_000", "10 000", "5k", "Edit"])
def test_a_set_cannot_have_a_name_that_would_be_read_as_something_else(name):
    with pytest.raises(BadInput, match="A name is"):
        rules_name(name)


@pytest.mark.parametrize(
    ("typed", "target"),
    [
        ("classic", 5000), (" KCD", 5000), ("kcd to 2,000", 2000), ("kcd 10 000", 10_000),
        ("3000", 3000), ("House 2", 700),
    ],
)  # fmt: skip
def test_a_table_keeps_its_target_under_any_name_for_a_preset(typed, target):
    save_rules("house 2", load_rules(target=700))
    now = load_rules(target=5000)
    chosen = ChooseRules.parse(typed, RoomStatus(rules=now, lobby=Lobby(rules=now)))
    after = NextRules(now, True).after(
        NextRules(load_rules("classic", chosen.rules), not chosen.preset)
    )
    assert after.rules.target == target


@pytest.mark.parametrize(
    ("typed", "read"),
    [
        ("Game 2", ("Game 2", None)), ("game 2 to 5k", ("game 2", 5000)), ("", ("", None)),
        ("5000 box", ("box", 5000)), ("box 10 000", ("box", 10_000)), ("10 000", ("", 10_000)),
        ("my 2 rules.toml", ("my 2 rules.toml", None)),
    ],
)  # fmt: skip
def test_a_name_is_told_from_a_target(typed, read):
    save_rules("game 2", load_rules(target=700))
    assert name_and_target(typed) == read


@pytest.mark.parametrize("typed", ["box 500 600", "500 box 600", "500 600"])
def test_two_targets_are_refused(typed):
    with pytest.raises(BadInput, match="Give one target"):
        name_and_target(typed)


def test_a_new_sheet_takes_any_name_for_a_preset():
    kcd, classic = (NextRules(MEANT, False).after_set(name).rules for name in ("KCD", "classic"))
    assert kcd == classic != MEANT
