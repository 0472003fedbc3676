"""Throws and points as people write them, in each place that takes them."""

import pytest

from farkle import BadInput, apply, legal_actions, new_game
from farkle.game.actions import Roll
from farkle.game.notation import parse_dice, parse_throw
from farkle.game.position import Standings, position, with_throw
from farkle.storage.catalogue import parse_loadout
from farkle.storage.rules_file import load_rules
from farkle.text import number
from farkle.words.bare_dice import is_dice, moves_from
from farkle.words.entries import sheet_entry, split_line
from tests.kit import played

STYLES = [
    *(between.join for between in ("-", " - ", "\u2013", " · ", " / ", "/", ";", "|", ".", "•")),
    lambda faces: f"[{', '.join(faces)}]",
    lambda faces: f"({' '.join(faces)})",
    lambda faces: "".join(f"[{face}]" for face in faces),
    lambda faces: "".join("⚀⚁⚂⚃⚄⚅"[int(face) - 1] for face in faces),
]
each_style = pytest.mark.parametrize("write", STYLES, ids=[write("15") for write in STYLES])


def advised(typed, dice=""):
    rules = load_rules()
    loadouts = [parse_loadout(dice, rules)] if dice else []
    return with_throw(position(rules, Standings(scores=[0]), loadouts=loadouts), typed)


@each_style
def test_a_throw_for_advice(write):
    assert parse_dice(write("444")) == (4, 4, 4)
    assert advised(write("241")).showing == (1, 2, 4)
    assert advised(write("123335")).showing == (1, 2, 3, 3, 3, 5)
    assert advised(write("533321"), "weighted x2") == advised("533321", "weighted x2")


@each_style
def test_a_turn_at_the_scorekeeper(house, write):
    keyboard = house.score()
    keyboard(write("122355").replace(";", "/"))
    keyboard(f"keep {write('15')}".replace(";", "/"))
    keyboard(f"roll {write('1135')}".replace(";", "/"))
    keyboard(f"bank {write('11')}".replace(";", "/").replace(".", " "))
    assert keyboard.moves == ["roll 1 2 2 3 5 5", "keep 1 5", "roll 1 1 3 5", "bank 1 1"]


@each_style
def test_a_keep_from_the_computers_dice(house, write):
    keyboard = house.play("1 2 2 3 5 5;1 2 3")
    keyboard(write("155").replace(";", "/"))
    assert keyboard.moves[1] == "keep 1 5 5"


def test_a_dash_still_marks_a_die_that_is_set_aside():
    assert advised("1-5-3", "weighted x2").which == (0, 4, 2)
    assert advised("1 - 5 - 3 -", "weighted x2").which == (0, 4, 2)
    assert parse_throw("1-5-3", (1, 2, 5)) == Roll((1, 5, 3), (1, 2, 5))
    for unmarked in "1-5-3-3", "[1, 5, 3]":
        with pytest.raises(BadInput, match="which dice"):
            advised(unmarked, "weighted x2")
    with pytest.raises(BadInput, match="That is 7 dice"):
        advised("1-2-3-4-5-6-1")


def test_a_dash_that_could_be_a_run_is_not_guessed_at(house):
    keyboard = house.play("1 2 3 4 5 5")
    assert "could be 1 5 or 1 2 3 4 5" in keyboard("keep 1-5")
    assert "no command" in keyboard("[]")
    assert len(keyboard.moves) == 1


@pytest.mark.parametrize(
    ("typed", "points"),
    [
        ("1.050", 1050), ("-1.050", -1050), ("1.000.000", 10**6), ("10.000,00", 10_000),
        ("1\u2019050", 1050), ("1\u202f050", 1050), ("450.00", 450), ("1,050.0", 1050),
        ("1.050k", 1050), ("1,5k", 1500), ("-1.5k", -1500),
    ],
)  # fmt: skip
def test_a_number(typed, points):
    assert number(typed) == points


@pytest.mark.parametrize("typed", ["0.500", "1.05", "1.5", "1,000.000", "1234.567", "1,500k"])
def test_a_fraction_is_not_taken_for_thousands(typed):
    with pytest.raises(BadInput, match="not a whole number"):
        number(typed)


@pytest.mark.parametrize("typed", ["1.050", "1,050", "1 050", "1'050", "1\xa0050", "1.05k"])
def test_points_anywhere_at_the_scorekeeper(house, typed):
    keyboard = house.score()
    lines = "{0};bank {0};{0} for Ann;Bob {0};edit 1 50+{0};adjust Bob -{0};add Di {0}"
    keyboard(lines.format(typed))
    assert keyboard.scores == {"Ann": 2150, "Bob": 1050, "Di": 1050}
    keyboard(f"target 1{typed}")
    assert keyboard.room.status.rules.target == 11_050
    keyboard(f"end;again {typed} Di")
    assert (keyboard.room.status.rules.target, keyboard.room.table.state.player.name) == (
        1050,
        "Di",
    )


def test_a_number_in_a_name_is_not_joined_to_the_score(house):
    keyboard = house.score()
    keyboard("add Player 2 500")
    assert keyboard.scores["Player 2"] == 500


def test_thousands_in_a_rules_file(tmp_path):
    (path := tmp_path / "ours.toml").write_text("target = 10.000\nopening = 1.050\n")
    assert load_rules(path) == load_rules("classic", ["target=10000", "opening=1050"])


@pytest.mark.parametrize("typed", ["1.5.5", "1 5 5", "155", "1-5-5", "15 5"])
def test_a_sheet_reads_dice_after_bank_as_it_does_after_keep(typed):
    state = played("roll 1 5 5 2 3 3", "classic").state
    assert sheet_entry(state, f"bank {typed}").dice == sheet_entry(state, f"keep {typed}").dice


@pytest.mark.parametrize("total", ["600 pts", "600 points", "0.6 k"])
def test_a_total_is_read_alike_before_a_name_and_in_an_edit(total):
    state = played("total 500", "classic").state
    assert sheet_entry(state, f"{total} for Bob") == sheet_entry(state, "600")
    assert sheet_entry(state, f"edit 1 {total}") == sheet_entry(state, "edit 1 600")


def test_a_pits_ends_are_typed_as_any_number_is():
    assert load_rules("box", ["pits=1 000-2 k"]).pits == ((1000, 2000),)


@pytest.mark.parametrize(
    ("typed", "dice"), [("3 ones", (1, 1, 1)), ("2 ones", (1, 1)), ("5 ones", (1, 1, 1, 5))]
)
def test_a_figure_before_dice_counts_them_unless_it_scores_as_a_die(typed, dice):
    state = played("roll 1 1 1 5 3 2", "classic").state
    assert sheet_entry(state, f"bank {typed}").dice == dice


@pytest.mark.parametrize("aside", "-_.–")
def test_the_tutor_tells_the_keep_from_any_mark_for_a_die_set_aside(aside):
    rules = load_rules("box", ["opening=0"])
    start = new_game(rules, "AB", loadouts=[parse_loadout("weighted x2", rules)] * 2)
    state = apply(start, parse_throw("1 5 2 3 4 4", start.in_play))[0]
    keep, _ = moves_from(state, f"r 1 {aside} 5 3 3 2", legal_actions(state))
    assert keep.dice == (5,)


def with_jokers(script=""):
    rules = load_rules("kcd2")
    loadouts = [parse_loadout("devil's head x2", rules)] * 2
    state = new_game(rules, ["Raj", "Bob"], loadouts=loadouts)
    return apply(state, sheet_entry(state, script))[0] if script else state


@pytest.mark.parametrize("dice", ["J25234", "jj5234", "B2 AJ C5 D2 E3 F4", "a2b2c5d2e3f4"])
def test_any_throw_may_be_run_on_to_its_word(dice):
    assert sheet_entry(with_jokers(), f"r{dice}") == sheet_entry(with_jokers(), f"roll {dice}")


@pytest.mark.parametrize("line", ["k J22", "b J22", "k C5", "keep AJ B2 D2"])
def test_any_keep_may_be_run_on_to_its_word(line):
    state = with_jokers("roll J25234")
    assert sheet_entry(state, line.replace(" ", "", 1)) == sheet_entry(state, line)


@pytest.mark.parametrize("line", ["Raj 500", "Kaj 300", "BJ 150", "Raj"])
def test_a_strangers_name_that_begins_like_a_move_is_not_split(line):
    assert split_line(line, on_offer=False)[0] == line.split()[0]


def test_jokers_alone_may_be_run_on_to_their_word():
    assert split_line("kJJJ", on_offer=False) == split_line("k JJJ", on_offer=False)


def test_a_name_that_begins_like_a_throw_is_a_name():
    state = with_jokers("roll J25234")
    assert not is_dice(state, "Raj 500")
    assert sheet_entry(state, "Raj 500") == sheet_entry(state, "500")
    assert is_dice(state, "rJ 2 3 4 4")


@pytest.mark.parametrize("line", ["keep 1 5", "bank 1 5", "bank 15", "1 5", "keep 1-5"])
def test_a_full_stop_after_a_keep_is_no_die(line):
    state = played("roll 1 5 5 2 3 3", "classic").state
    assert sheet_entry(state, f"{line}.") == sheet_entry(state, line)


def test_a_full_stop_after_a_throw_is_no_die_unless_one_is_missing():
    assert parse_throw("1 2 3 3 4 5.") == parse_throw("1.2.3.3.4.5.") == parse_throw("123345")
    assert parse_throw("1 5 3.", (1, 2, 5)) == Roll((1, 5, 3), (1, 2, 5))
    assert advised("1 - 5 - 3 -.", "weighted x2").which == (0, 4, 2)
    assert advised("1.5.3.", "weighted x2").which == (0, 4, 2)


@pytest.mark.parametrize(
    ("dice", "why"), [("1-5.", "could be 1 5 or 1 2 3 4 5"), ("1 - - 5 - -", "the faces 1 to 6")]
)
def test_neither_a_run_nor_a_throw_is_taken_for_a_keep(dice, why):
    with pytest.raises(BadInput, match=why):
        sheet_entry(played("roll 1 2 3 4 5 5", "classic").state, f"keep {dice}")
