"""The tutor beside Kingdom Come: a throw is its faces and Enter, and the dice are remembered."""

import pytest

from tests.in_process import json_of, run
from tests.terminal import Terminal

DICE = "weighted x2, devil's head"
HENRY = ("--rules", "kcd2", "--player", "Henry", "--player", "Rival")
DOWN = "\x1b[B"


@pytest.fixture
def sheet(house):
    """Ann is alone, so that the advice is for points and needs no solve."""
    return house.score(names="Ann", tutor=True)


@pytest.mark.parametrize(
    ("typed", "moves"),
    [
        ("123446", "roll 1 2 3 4 4 6"),
        ("123446;22346", "roll 1 2 3 4 4 6, keep 1, roll 2 2 3 4 6"),
        ("123446;2 2 3 4 6", "roll 1 2 3 4 4 6, keep 1, roll 2 2 3 4 6"),
        ("123446;r22346", "roll 1 2 3 4 4 6, keep 1, roll 2 2 3 4 6"),
        ("123446;", "roll 1 2 3 4 4 6, keep 1"),
        ("123446;;22346", "roll 1 2 3 4 4 6, keep 1, roll 2 2 3 4 6"),
        ("111234;", "roll 1 1 1 2 3 4, bank 1 1 1"),
        ("111234;;", "roll 1 1 1 2 3 4, bank 1 1 1"),
        ("111234;111;111", "roll 1 1 1 2 3 4, keep 1 1 1"),
        ("123446;1", "roll 1 2 3 4 4 6, keep 1"),
        ("111555;111555", "roll 1 1 1 5 5 5, keep 1 1 1 5 5 5, roll 1 1 1 5 5 5"),
        ("111555;1 1 1 5 5 5", "roll 1 1 1 5 5 5, keep 1 1 1 5 5 5"),
        ("450", "total 450"),
        ("123446;450", "roll 1 2 3 4 4 6, total 450"),
    ],
)
def test_what_each_line_enters(sheet, typed, moves):
    sheet(typed)
    assert ", ".join(sheet.moves) == moves


@pytest.mark.parametrize(
    ("typed", "why"),
    [
        ("12344", "This throw needs 6 dice, not 5"),
        ("125", "multiple of 50"),
        ("123446;2346", "After keep 1 you throw 5 dice, not 4"),
        ("123446;2J346", "Ordinary dice have no jokers"),
        ("111234;123446", "The advice is bank 1 1 1: press Enter"),
    ],
)
def test_a_line_that_does_not_fit_enters_nothing(sheet, typed, why):
    assert why in sheet(typed)
    assert len(sheet.moves) == typed.count(";")


def test_throwing_on_against_the_advice_is_queried_once(sheet):
    assert "Better is bank 1 1 1" in sheet("111234;146")
    sheet("146")
    assert sheet.moves[1:] == ["keep 1 1 1", "roll 1 4 6"]


def test_digits_that_could_be_a_total_are_one_until_a_throw_is_under_way(house):
    sheet = house.score("classic", "dice=3", "scoring.single_five=55", names="Ann", tutor=True)
    sheet("155;roll 1 1 1;keep 1 1 1;keep 1 1 1;155")
    assert sheet.moves[:1] + sheet.moves[-1:] == ["total 155", "roll 1 5 5"]


def test_without_the_tutor_a_number_is_always_a_total(house):
    sheet = house.score()
    assert 'For dice, type "roll 135131"' in sheet("135131")
    sheet("roll 135131;")
    assert sheet.moves == ["roll 1 1 1 3 3 5"]


def test_enter_shows_advice_before_it_takes_any(house):
    sheet = house.score(names="Ann")
    assert "To keep 1, type your next throw of 5 dice" in sheet("roll 123446;tutor;")
    assert len(sheet.moves) == 1
    assert "To keep 1" in sheet(";undo")


def test_a_loadouts_throw_is_of_the_dice_left_unless_it_marks_others(house):
    sheet = house.score("kcd2", names="Ann", dice=[DICE], tutor=True)
    sheet("242146;11J46")
    assert sheet.moves[-2:] == ["keep D1", "roll A1 B1 CJ E4 F6"]
    sheet("undo;undo;undo;113446")
    for _ in range(2):  # in case the tutor objects
        if "roll A2" not in sheet.moves[-1]:
            sheet("2 - 5 3 4 6")
    assert sheet.moves[-2:] == ["keep B1", "roll A2 C5 D3 E4 F6"]


def test_help_says_how(sheet):
    said = " ".join(sheet("help").split())
    assert "like 135131 or 1J5" in said and "r135131" in said


@pytest.mark.slow
def test_seven_keys_a_throw_on_a_small_screen(home):
    run("config", "loadout", DICE)

    def moves():
        return json_of("show")["moves"]

    with Terminal("score", *HENRY, "--tutor", size=(80, 24)) as terminal:
        terminal.see(r"(?s)Weighted \(A B\).*Type the faces of A B C D E F for advice")
        turn = [
            ("123356\r", r"(?s)1\. keep E5:.*To keep E5, type your next throw of A B C D F"),
            ("11J55\r", r"(?s)1\. keep A1 B1 CJ D5 F5:.*next throw of A B C D E F"),
            ("112341\r", r"(?s)1\. bank A1 B1 F1:.*Press Enter to bank"),
            ("\r", "Rival's turn"),
        ]
        for keys, answer in turn:
            assert len(keys) <= 7
            terminal.press(keys)
            terminal.see(answer)
        terminal.press("450\r123356\r")
        best = terminal.see(r"1\. (?:keep|bank) ([A-F1-6J ]+):")[1]
        terminal.press(DOWN)
        terminal.see(f"❯ keep {' '.join(die[0] for die in best.split())}  ")
        terminal.enter("quit")
        assert terminal.exit_status() == 0
    assert moves()[:7] == [
        *("roll A1 B2 C3 D3 E5 F6", "keep E5", "roll A1 B1 CJ D5 F5", "keep A1 B1 CJ D5 F5"),
        *("roll A1 B1 C2 D3 E4 F1", "bank A1 B1 F1", "total 450"),
    ]


def brought(*args):
    run("score", *args, typed="f\n")
    players = json_of("show")["players"]
    return [(each.get("loadout", [{}])[0].get("name"), each.get("badge")) for each in players]


@pytest.mark.slow
def test_the_six_are_remembered_for_kingdom_come_alone():
    run("config", "loadout", DICE)
    run("config", "badge", "Priest's")
    assert brought(*HENRY) == [("Weighted die", "eye"), (None, None)]
    assert brought(*HENRY[2:]) == [(None, None)] * 2
    assert brought(*HENRY, "--loadout=odd", "--badge=none")[0] == ("Odd die", None)
    assert "Weighted" in run("advise", "135131", "--rules=kcd2").stdout
    assert "Weighted" not in run("advise", "135131").stdout
    assert "loadout setting" in run("advise", "135131", "--rules=kcd1", status=2).stderr


def test_the_remembered_dice_follow_their_owner_to_another_seat():
    run("config", "loadout", DICE)
    brought(*HENRY)
    swapped = ("--rules=kcd2", "--player=Rival", "--player=Henry")
    assert [die for die, _ in brought(*swapped)] == [None, "Weighted die"]
    run("config", "name", "Rival")
    assert [die for die, _ in brought(*swapped)] == ["Weighted die", None]


@pytest.mark.slow
def test_last_times_players_bring_last_times_dice():
    brought(*HENRY, "--loadout=odd", "--badge=cut")
    with Terminal("score", "--rules=kcd2") as terminal:
        terminal.see("Player 1")
        terminal.enter("")
        terminal.see(r"(?s)Henry's dice: Odd \(A\).*Cut badge for Henry")


@pytest.mark.parametrize(
    ("key", "typed", "why"),
    [
        ("loadout", "wieghted", "Did you mean Weighted"),
        ("loadout", "odd x7", "7 dice"),
        ("bag", "no-such-file.txt", "no-such-file.txt"),
        ("badge", "might", "has no badge called"),
    ],
)
def test_only_what_can_be_played_is_remembered(key, typed, why):
    assert why in run("config", key, typed, status=2).stderr
    assert "is not set" in run("config", key).stdout


@pytest.mark.slow
def test_the_bag_is_remembered_as_a_list_or_a_file(tmp_path, monkeypatch):
    assert "farkle config bag" in run("loadout", "--rules=kcd2", status=2).stderr
    run("config", "bag", "odd x2", "Lucky")
    owned = {"Odd die": 2, "Lucky die": 1}
    assert json_of("loadout", "--rules=kcd2")["inventory"] == owned
    assert json_of("loadout", 1500, "--rules=kcd2") == json_of(
        "loadout", "odd x2, lucky", 1500, "--rules=kcd2"
    )
    assert "--rules kcd2" in run("loadout", status=2).stderr
    (tmp_path / "bag.txt").write_text("Even x2\n")
    monkeypatch.chdir(tmp_path)
    run("config", "bag", "bag.txt")
    monkeypatch.chdir(tmp_path.parent)
    assert json_of("loadout", "--rules=kcd2")["inventory"] == {"Even die": 2}


def test_after_the_last_throw_that_the_rules_allow_only_a_bank_is_taken(house):
    sheet = house.score("classic", "throws=1", names="Ann", tutor=True)
    assert "You can't throw again" in sheet("123446;22346")
    sheet("")
    assert sheet.moves == ["roll 1 2 3 4 4 6", "bank 1"]
