import json
import pickle
from dataclasses import fields, replace
from random import Random

import pytest
from hypothesis import Phase, find, settings

from farkle import PRESETS, BadInput, Rules, farkle_chance, load_rules, new_game, score
from farkle.rulebook.in_force import VERSION_1_KEYS, unknown_to
from farkle.rulebook.plain import from_plain, to_plain
from farkle.rulebook.presets import preset_name
from farkle.rulebook.rules import FIELDS, Scoring, value_of
from farkle.storage import record
from farkle.storage.rules_file import save_rules, saved_rules, to_toml
from farkle.words.rule_card import rule_card
from tests.kit import HOUSE_KEYS, house_rules, table_for

# A value for every key, which differs from that of BASE.
BASE = load_rules("classic", {"farkle_penalty": 100})
OTHER = {
    **dict.fromkeys((key for key in FIELDS if key.startswith("scoring.")), 1700),
    **dict.fromkeys(("target", "opening", "bank_minimum", "farkle_penalty", "head_start"), 300),
    **dict.fromkeys(("piggyback", "add_to_triple", "keep_all", "exact_finish"), True),
    "scoring.loose_hands": True,
    "pits": [[200, 500]],
    "bump": 0,
    "dice": 5,
    "rounds": 3,
    "ending": "last-turn",
    "hot_dice": "must",
    "throws": 3,
    "bank_dice": 2,
    "confirm": ["alike", "three_pairs"],
    "farkle_streak": 2,
    "score_floor": 0,
    "toxic": "2 2 2 2",
    "tie": "play-off",
    "catalogue": "kcd1",
    "scoring.alike": [700, 800, 900],
    "scoring.hands": {"3 5": 150},
}


def test_the_keys_are_the_fields():
    assert len(FIELDS) == len(fields(Rules)) - 1 + len(fields(Scoring)) == len(OTHER)


def test_generated_rules_vary_every_key():
    seen = {key: set() for key in FIELDS}

    def all_have_varied(rules):
        for key, values in seen.items():
            values.add(value_of(rules, key))
        return all(len(values) > 1 for values in seen.values())

    until_then = settings(max_examples=500, phases=[Phase.generate])
    find(house_rules(), all_have_varied, settings=until_then, random=Random(0))
    assert FIELDS.keys() - VERSION_1_KEYS <= HOUSE_KEYS.keys()


@pytest.mark.parametrize("key", FIELDS)
def test_every_key_shows_on_the_card_and_survives_a_file(key, tmp_path):
    rules = load_rules(BASE, {key: OTHER[key]})
    assert value_of(rules, key) != value_of(BASE, key)
    if FIELDS[key].compare:
        assert rule_card(rules) != rule_card(BASE)
    (path := tmp_path / "ours.toml").write_text(to_toml(rules))
    assert value_of(load_rules(path), key) == value_of(rules, key)
    assert FIELDS[key].metadata["meaning"] in " ".join(to_toml(rules).replace("# ", "").split())
    assert from_plain(json.loads(json.dumps(to_plain(rules)))) == rules
    assert pickle.loads(pickle.dumps(rules)) == rules


@pytest.mark.parametrize(
    "change",
    [
        *({key: OTHER[key]} for key in FIELDS if key not in VERSION_1_KEYS and FIELDS[key].compare),
        {"scoring.alike": [700, 800, 900]},
        {"farkle_penalty": "all"},
        {"farkle_penalty": "last"},
    ],
    ids=str,
)
def test_every_newer_rule_stops_at_the_gate(change):
    rules = load_rules("classic", change)
    assert unknown_to(rules, VERSION_1_KEYS)


@pytest.mark.parametrize("name", PRESETS)
def test_a_presets_save_is_of_the_newest_version_and_has_only_the_first_keys(name):
    header = json.loads(record.encode(table_for(PRESETS[name])))
    scoring = header["rules"].pop("scoring")
    assert header["version"] == 3
    assert {*header["rules"], *(f"scoring.{key}" for key in scoring)} == VERSION_1_KEYS
    assert header["seats"][0].keys() == {"name", "bot"}


@pytest.mark.parametrize(
    ("where", "key"),
    [('"rules":{', "teams"), ('"scoring":{', "two_pairs"), ('"seats":[{', "handicap")],
)
def test_an_unknown_key_in_a_save_is_refused(where, key):
    text = record.encode(table_for(Rules())).decode().replace(where, f'{where}"{key}":1,')
    with pytest.raises(BadInput, match=key):
        record.decode(text)


def test_rules_take_words_as_a_rules_file_does():
    assert Rules(ending="Last_Turn", toxic="2 2") == Rules(ending="last-turn", toxic=[2, 2])
    assert Scoring(hands={"5 3": 150}) == Scoring(hands=[((3, 5), 150)])


@pytest.mark.parametrize(
    "make",
    [
        lambda: Rules(ending="sudden"),
        lambda: Rules(target="1000"),
        lambda: Rules(target=10.5),
        lambda: Rules(piggyback="no"),
        lambda: Rules(scoring={"straight": 1500}),
        lambda: Rules(toxic=(7,)),
        lambda: Scoring(alike="x"),
        lambda: Scoring(alike=(1, 2)),
        lambda: Scoring(hands=5),
        lambda: score(Rules(), "115"),
        lambda: score(Rules(), (7, 7, 7)),
        lambda: score(Rules(), 115),
        lambda: farkle_chance(Rules(), 0),
        lambda: farkle_chance(Rules(), 7),
        lambda: new_game(Rules(), "AB", scores=[0]),
        lambda: new_game(Rules(), "AB", scores=[0, 1000]),
    ],
)
def test_a_bad_argument_is_bad_input(make):
    with pytest.raises(BadInput):
        make()


def test_rules_are_found_as_a_notebook_would_ask():
    assert PRESETS["kcd"] == load_rules("kcd") == Rules()
    assert "kcd" in PRESETS and PRESETS.get("kcd") == Rules()
    assert "kcb" not in PRESETS and PRESETS.get("kcb") is None
    assert load_rules("box", {"opening": 350}) == replace(PRESETS["box"], opening=350)
    assert load_rules("box", {"scoring": {"straight": 0}}).scoring.straight == 0
    state = new_game(PRESETS["box"], ["Ann", "Bob"], scores=[500, 1000])
    assert repr(state) == (
        "<State: box rules, to 10,000; Ann 500, Bob 1,000; Ann throws 6, with 0 at stake>"
    )


def test_the_card_shows_what_is_paid():
    rules = load_rules("classic", ["scoring.low_straight=1500", "scoring.high_straight=1500"])
    pays = {row.name: row.pays for row in rule_card(rules).hands}
    assert (pays["straight"], pays["low straight"]) == ("1,600", "1,500")
    rules = load_rules("classic", ["full_house=+250", "toxic=2222", "hands.111111=win"])
    card = rule_card(rules)
    assert {row.name: row.pays for row in card.hands}["full house"] == "450+"
    assert card.alike[-1].pays[:3] == ("wins", "farkle", "2,400")


@pytest.mark.parametrize(
    ("text", "changes"),
    [
        ("[scoring]\nfull_house = +250", {"scoring.full_house_bonus": 250}),
        ("[scoring]\nstraight = 0\ntarget = 5000", {"target": 5000, "scoring.straight": 0}),
        ('[scoring.hands]\n"1 1 1 1" = 2000\nopening = 300', {"hands.1111": 2000, "opening": 300}),
        ('scoring.alike = ["2k", "3,000", 10_000]', {"alike": "2,000 3,000 10,000"}),
        ('piggyback = "yes"\ntoxic = [2, 2, 2, 2]', {"piggyback": "on", "toxic": "2222"}),
    ],
)
def test_a_rules_file_is_read_as_it_was_meant(tmp_path, text, changes):
    (path := tmp_path / "ours.toml").write_text(text)
    assert load_rules(path) == load_rules("classic", changes) != Rules()


@pytest.mark.parametrize(
    ("text", "why"),
    [
        (".".join("a" * 30_000) + " = 1", "more than 32 parts"),
        ("x = {" + " . ".join(['"a"'] * 30_000) + " = 1}", "more than 32 parts"),
        ("target = 0x" + "f" * 5000, "more than 100 digits"),
        ("target = " + "9" * 5000, "not valid TOML"),
        ("wild_ones = true", "The keys are"),
    ],
    ids=range(5),
)
def test_a_rules_file_past_a_limit_is_refused(tmp_path, text, why):
    (path := tmp_path / "ours.toml").write_text(text)
    with pytest.raises(BadInput, match=why):
        load_rules(path)


@pytest.mark.parametrize(
    ("changes", "why"),
    [
        (["scoring.three_pairs=+250"], "not a bonus"),
        (["scoring.hands.1111=+250"], "not a bonus"),
        (["exact_finish=true", "rounds=3"], "needs a target"),
        (["exact_finish=true", "target=1025"], "multiple of 50"),
        (["exact_finish=true", "head_start=25"], "head_start must be a multiple"),
        (["exact_finish=true", "single_five=0"], "50 short could never finish"),
        (["add_to_triple=true", "alike=none"], "would add nothing"),
        (["dice=3", "toxic=2222"], "only 3 dice"),
        (["toxic=22", "hands.222=500"], "holds the toxic dice"),
        (["dice=1", "toxic=1", "single_five=0"], "Nothing scores"),
        (["hands.7=100"], "each 1 to 6"),
        (["hands.11=lots"], "not a whole number"),
        (["piggyback=maybe"], "true or false"),
    ],
)
def test_rules_that_contradict_each_other_or_never_end_are_refused(changes, why):
    with pytest.raises(BadInput, match=why):
        load_rules("classic", changes)


def test_a_saved_set_is_found_by_its_name():
    rules = load_rules("box", {"piggyback": True})
    save_rules("Gran's Rules", rules)
    assert (saved_rules(), load_rules("gran's rules")) == (["gran's rules"], rules)
    for name in "box", "../up", "5000", "":
        with pytest.raises(BadInput):
            save_rules(name, rules)


def test_rules_that_differ_only_in_their_dice_keep_their_own_names():
    names = [preset_name(load_rules(name, target=4000)) for name in ("kcd1", "classic", "kcd2")]
    assert names == ["kcd1", "classic", "kcd2"]


@pytest.mark.parametrize("key", ["bank_dice", "bump"])
def test_false_turns_off_a_rule_in_which_0_means_something(key):
    assert Rules(**{key: False}) == load_rules("classic", {key: False}) == Rules()
    assert getattr(load_rules("classic", [f"{key}=0"]), key) == 0
    with pytest.raises(BadInput, match=key):
        Rules(**{key: True})
