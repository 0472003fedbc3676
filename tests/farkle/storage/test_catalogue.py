import json

import pytest

from farkle import BadInput, load_rules
from farkle.rulebook.dice import ORDINARY
from farkle.storage.catalogue import catalogue, own_dice_file, parse_dice_list, parse_loadout
from tests.kit import AS_SAVED

KCD = load_rules("kcd2")


def names(text, rules=KCD):
    return [die.name for die in parse_dice_list(text, rules)]


@pytest.mark.parametrize(
    "typed",
    [
        "weighted x2, devil's head",
        "Weighted Die ×2; Devil’s-Head die",
        "2x weighted + devils head",
        "2 weighted dice\r\n\r\nDEVIL # my favourite\r\n",
        "weighted (2), devilshead",
        '"Weighted die",2\n"Devil\'s head die",1',
        "- weighted: 2\n- devil's head",
        "weighted, weighted, devil,",
    ],
)
def test_a_list_of_dice_is_understood_however_it_is_typed(typed):
    assert names(typed) == ["Weighted die", "Weighted die", "Devil's head die"]


def test_every_die_is_found_by_its_own_name():
    for game in "kcd1", "kcd2":
        rules = load_rules(game)
        dice = [each.die for each in catalogue(rules)]
        assert parse_dice_list([die.name for die in dice], rules) == dice


def test_each_game_has_its_own_weights():
    assert parse_loadout("lu", load_rules("kcd1"))[0].written == (3, 3, 3, 3, 3, 8)
    assert parse_loadout("lu", load_rules("box"))[0].written == (3, 3, 3, 3, 3, 6)
    assert parse_loadout("tengri", KCD)[0].written == (0, 1, 1, 1, 1, 1, 2)
    assert not any(each.disputed for each in catalogue(KCD))


def test_a_die_may_be_given_by_its_weights():
    loadout = parse_loadout("10:1:1:1:1:1 x2, 0:1:1:1:1:1:1, 28.5:4.5:1:1:1:1", KCD)
    assert [die.written for die in loadout[1:4]] == [
        (10, 1, 1, 1, 1, 1),
        (0, 1, 1, 1, 1, 1, 1),
        (57, 9, 2, 2, 2, 2),
    ]
    assert loadout[4:] == (ORDINARY, ORDINARY)


def test_fair_dice_are_no_loadout():
    assert (
        parse_loadout("ordinary, Standard Die, molar, 2:2:2:2:2:2", KCD)
        == parse_loadout("", KCD)
        == ()
    )


@pytest.mark.parametrize("saved", AS_SAVED)
def test_the_user_corrects_and_adds_dice(saved):
    own_dice_file().parent.mkdir(parents=True)
    text = (
        '"Zoë\'s" = [1, 2, 3, 4, 5, 6]\n[KCD2]\nlu = "3:3:3:3:3:8"\n[kcd1]\nodd = "9:1:1:1:1:1"\n'
    )
    own_dice_file().write_bytes(AS_SAVED[saved](text))
    found = [die.written for die in parse_dice_list("zoë, Lu die, odd", KCD)]
    assert found == [(1, 2, 3, 4, 5, 6), (3, 3, 3, 3, 3, 8), (8, 2, 8, 2, 8, 2)]


@pytest.mark.parametrize(
    ("typed", "changes", "why"),
    [
        ("wieghted", [], "Did you mean Weighted die"),
        ("zzzzzz", [], "lists them"),
        ("weighted x7", [], "has 7 dice, and this game has 6"),
        ("weighted x999999", [], "up to 1,000 dice"),
        ("1:2:3", [], "six numbers"),
        ("0:0:0:0:0:0", [], "not all 0"),
        ("9999999:1:1:1:1:1", [], "from 0 to 1,000,000"),
        ("0:1:0:0:0:0 x2, 0:0:1:0:0:0 x2, 0:0:0:1:0:0 x2", [], "No throw of that loadout scores"),
        ("1:0:0:0:1:0 x6", ["rounds=3"], "need never end"),
        ("1:0:0:0:0:0, 0:1:1:0:0:0", ["dice=2", "rounds=3", "tie=play-off"], "play-off might"),
        ("pie x6", ["exact_finish=true"], "can't score 50 alone"),
    ],
)
def test_a_bad_loadout_is_refused_with_the_cause(typed, changes, why):
    with pytest.raises(BadInput, match=why):
        parse_loadout(typed, load_rules("kcd2", changes))


def write_own(dice):
    own_dice_file().parent.mkdir(parents=True, exist_ok=True)
    lines = (
        f"{json.dumps(name, ensure_ascii=False)} = {json.dumps(w)}\n" for name, w in dice.items()
    )
    own_dice_file().write_text("".join(lines), "utf-8")


@pytest.mark.parametrize(
    "written",
    [
        "37,5% 25% 10% 10% 10% 7,5%",
        "37,5 %, 25 %, 10 %, 10 %, 10 %, 7,5 %",
        "37,500%,25%,10%,10%,10%,7,5%",
        "37,5:25:10:10:10:7,5",
        "37,5; 25; 10; 10; 10; 7,5",
        "37,5 25 10 10 10 7,5",
        "0,375 0,25 0,1 0,1 0,1 0,075",
        "37.5,25,10,10,10,7.5",
        "37.5, 25,10, 10, 10, 7.5",
        "37.5%,25%,10%,10%,10%,7.5%",
        ["37,5%", "25%", "10%", "10%", "10%", "7,5%"],
        [37.5, 25, 10, 10, 10, 7.5],
    ],
    ids=str,
)
def test_weights_are_read_with_a_decimal_comma_or_point(written):
    write_own({"Mine": written})
    assert parse_dice_list("mine", KCD)[0].chances == (0.375, 0.25, 0.1, 0.1, 0.1, 0.075, 0)


@pytest.mark.parametrize(
    ("written", "why"),
    [
        ("1,000:500:1:1:1:1", "two ways"),
        ("37,5, 25, 10, 10, 10, 7", "two ways"),
        ("37,5% 25% 10% 10% 10%", "six numbers"),
    ],
)
def test_weights_are_never_guessed(written, why):
    write_own({"Mine": written})
    with pytest.raises(BadInput, match=why):
        catalogue(KCD)


@pytest.mark.parametrize("typed", ["1,5:1:1:1:1:1", "1:1:1:1:1:1,5"])
def test_a_decimal_comma_in_a_list_is_not_taken_for_a_count(typed):
    with pytest.raises(BadInput, match="part of a weight"):
        parse_dice_list(typed, KCD)


def test_different_names_are_different_dice():
    mine = ["Lucky+", "Lucky++", "Lucky-", "Lucky*", "Lucky!", "🎲", "🍀", "Die", "The die", "#1"]
    mine += [
        "No. #2",
        "Red, big",
        "1.5",
        "15",
        "काला",
        "कील",
        "Big red",
        "Bigred",
        "Fair",
    ]
    write_own({name: [n, 1, 1, 1, 1, 1] for n, name in enumerate(mine, 20)})
    assert [each.die.name for each in catalogue(KCD) if each.own] == mine
    for name in mine:
        assert names(name) == names(name.upper()) == [name]
        assert names(f"odd, {name} x2, lucky # mine") == ["Odd die", name, name, "Lucky die"]
    assert names("lucky + odd") == names("lucky+odd") == ["Lucky die", "Odd die"]
    assert parse_dice_list("lucky", KCD)[0].written == (6, 1, 2, 3, 4, 6)


def test_the_users_die_comes_before_another_dies_second_name():
    write_own({"Trinity die": "9:1:1:1:1:1"})
    assert parse_dice_list("trinity", KCD)[0].written == (9, 1, 1, 1, 1, 1)


def test_a_die_that_the_user_marks_as_disputed_is_shown_so(farkle):
    own_dice_file().parent.mkdir(parents=True)
    own_dice_file().write_text('Mine = { weights = "9:1:1:1:1:1", disputed = "8 in the wiki" }')
    assert "Mine: 8 in the wiki" in farkle("dice").stdout


@pytest.mark.parametrize("count", ["3", "x3", "3×", "3.00"])
def test_a_count_is_the_same_with_or_without_a_comma(count):
    rules = load_rules("kcd2")
    assert parse_loadout(f"lucky {count}", rules) == parse_loadout(f"lucky, {count}", rules)


@pytest.mark.parametrize("number", ["3)", "(3)"])
def test_the_number_of_a_line_is_no_count(number):
    with pytest.raises(BadInput):
        parse_loadout(f"{number}\tlucky", load_rules("kcd2"))
