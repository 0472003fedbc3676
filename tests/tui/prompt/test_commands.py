"""What people type in a game with the computer's dice."""

import re

import pytest

from farkle.words.narration import tell_dice
from tests.kit import played
from tui.prompt.command_table import VERBS

THREE_KEEPS = "152336"


@pytest.mark.parametrize(
    ("throw", "line", "move"),
    [
        *((THREE_KEEPS, line, "keep 1 5") for line in ("1 5", "15", "5,1", "hold 1 5", "all")),
        (THREE_KEEPS, "5", "keep 5"),
        (THREE_KEEPS, "keep 5 and roll again", "keep 5"),
        (THREE_KEEPS, "keep 1 and stop", "bank 1"),
        *((THREE_KEEPS, word, "bank 1 5") for word in ("stop", "pass", "Stay", "end turn")),
        *(("523366", word, "keep 5") for word in ("roll", "r", "throw on", "roll again", "keep")),
    ],
)
def test_what_is_understood_is_done(house, throw, line, move):
    ann = house.play(throw)
    ann(line)
    assert ann.moves[1] == move


@pytest.mark.parametrize(
    ("line", "answer"),
    [
        ("roll", "Say which dice to keep: 1, 5 or 1 5."),
        ("hold", "can mean two things"),
        ("roll 2 3", "say which to keep"),
        ("bnak", 'Did you mean "bank"?'),
        ("target 3000", 'type "again 5000" for a new one'),
        ("remove Dad", "farkle score"),
        ("banana", 'Type "help"'),
        ("take", "no piggybacking"),
        ("qr", "--web"),
        ("loadout odd", "Dice are chosen with --loadout here"),
        ("new Ann, Bob", "farkle score"),
        ("who", "network table"),
        ("lock", "for the host"),
    ],
)
def test_a_slip_is_explained_and_changes_nothing(house, line, answer):
    ann = house.play(THREE_KEEPS)
    assert answer in ann(line)
    assert len(ann.moves) == 1


def test_a_word_that_is_not_for_everywhere_says_why():
    silent = [each.name for each in VERBS if each.place != "anywhere" and not each.not_here]
    assert silent == ["rules"]  # one of its two verbs suits every place


def test_the_prompt_suggests_no_move(house):
    ann = house.play("112344", tutor=True)
    prompt = ann.text.splitlines()[-1].split("). ")[1]
    assert prompt.startswith('Type "keep"')
    assert not any(map(str.isdigit, prompt))


def test_a_game_under_house_rules_opens_by_saying_them(house):
    ann = house.play(THREE_KEEPS, "classic", "exact_finish=true", at_terminal=True)
    assert "exactly" in ann.text.partition("Ann throws")[0]


def test_at_a_shared_keyboard_each_throws_their_own_first_dice(house):
    both = house.play("523366;223346", at_terminal=True)
    assert "Your dice, Ann" in both("keep 5")
    assert "Your dice, Bob" in both("roll;bank")
    assert len(both.moves) == 2
    assert "Farkle! Bob" in both("throw")


def test_help_lists_only_what_can_be_done_now(house):
    ann = house.play("111111")
    playing, over = (set(re.findall(r"(?m)^\w+", ann(line))) for line in ("help", "bank;help"))
    assert {"keep", "pause"} <= playing - over
    assert "again" in over - playing
    assert not {"undo", "take", "start"} & (playing | over)


def test_a_pause_holds_the_table_and_a_name_can_be_changed(house):
    ann = house.play(THREE_KEEPS)
    assert "paused" in ann("pause;bank")
    assert "Anne banks 150" in ann("name Anne;pause;bank")


def test_the_tutor_is_switched_on_and_off(house):
    ann = house.play("111236", "classic", "target=500")
    assert "Tutor: bank 1 costs" in ann("tutor;bank 1")
    assert "Ann banks 200" in ann("tutor;bank 1 1")


def test_the_ending_has_places_highlights_and_the_tally(house):
    said = house.play("444236;223;123346;223346;111236")("keep 444;bank;bank")
    assert "Places: 1st Bob 1,100, 2nd Ann 0." in said
    assert "Best turn: Bob's 1,000 in round 2." in said
    assert "Worst farkle: Ann lost 400 in round 1." in said
    assert "Games won tonight: Bob 1, Ann 0." in said


def test_the_ending_tells_of_a_record(house):
    keeper = house.score()
    assert "record" not in keeper("500;300;end")
    assert "A new record: Bob's turn of 2,000" in keeper("again;2000;end")


@pytest.mark.parametrize(
    ("line", "told"),
    [
        ("again", "to 1,000: Bob and Ann"),
        ("again 5000", "to 5,000: Bob and Ann"),
        ("again ann", "to 1,000: Ann and Bob"),
        ("again to 2k with Ann first", "to 2,000: Ann and Bob"),
        ("again Cy", "Nobody here is called 'Cy'"),
    ],
)
def test_a_rematch_takes_a_target_and_a_first_player(house, line, told):
    assert told in house.play("111111")(f"bank;{line}")


@pytest.mark.parametrize(
    ("line", "stake"), [("take", 400), ("yes", 400), ("fresh", 0), ("pass", 0)]
)
def test_a_piggyback_is_offered_with_its_risk(house, line, stake):
    both = house.play("444236", "classic", "piggyback=true")
    assert "Bob: take the 400 and 3 dice (28% risk), or fresh?" in both("bank")
    assert "First take the 400" in both("keep 1")
    both(line)
    assert both.room.table.state.stake == stake


def test_of_equal_faces_the_dice_that_leave_the_best_are_kept(house):
    keeper = house.score(dice=["10:1:1:1:1:1"], names="Ann")
    assert "Ann's dice: 10:1:1:1:1:1 (A), Ordinary (B C D E F)" in keeper.text
    keeper("1 1 2 3 4 4;keep 1")
    assert keeper.moves[-1] == "keep B1"
    keeper("undo;keep a")
    assert keeper.moves[-1] == "keep A1"


@pytest.mark.parametrize(
    ("line", "move"),
    [
        ("keep just the 1", "keep 1"),
        ("keep the 1s", "keep 1 1"),
        ("Bank both 1's", "bank 1 1"),
        ("keep one 1", "keep 1"),
        ("keep the one", "keep 1"),
        ("bank all four 2s", "bank 2 2 2 2"),
        ("keep three twos and a 1", "keep 1 2 2 2"),
        ("hold the ones and the 2s and stop", "bank 1 1 2 2 2 2"),
    ],
)
def test_dice_may_be_named_in_words(house, line, move):
    ann = house.play("1 1 2 2 2 2", "classic", "target=10000")
    ann(line)
    assert ann.moves[1] == move


@pytest.mark.parametrize(
    ("line", "answer"),
    [("keep the 5s", "There is no 5"), ("save", "Each move is saved"), ("next", 'Type "keep"')],
)
def test_words_that_make_no_move_are_answered(house, line, answer):
    ann = house.play("1 1 2 2 2 2")
    assert answer in ann(line)
    assert len(ann.moves) == 1


@pytest.mark.parametrize(
    ("typed", "name"),
    [
        ("to Cy", "Cy"),
        ('"Cy"', "Cy"),
        ("To Anh", "To Anh"),
        ('as "Up to 11"', "Up to 11"),
        ('To "Cy"', "Cy"),
        ('"Di', "Di"),
        ('Cy "Ace"', 'Cy "Ace"'),
    ],
)
def test_a_new_name_is_read_alike_in_a_game_and_on_a_sheet(house, typed, name):
    game, sheet = house.play("1 2 3 4 6 6"), house.score()
    game(f"rename {typed}"), sheet(f"rename Ann {typed}")
    assert list(game.scores) == list(sheet.scores) == [name, "Bob"]


def test_a_sheets_way_to_rename_is_not_taken_for_a_name(house):
    game = house.play("1 2 3 4 6 6")
    assert 'like "name Cy"' in game("rename Bob to Cy")
    assert list(game.scores) == ["Ann", "Bob"]


@pytest.mark.parametrize(
    "line", ['"Di Smith"', '"Di Smith" 450', '"Di Smith" after Bob', '"Di Smith']
)
def test_a_latecomers_name_loses_its_quotation_marks(house, line):
    sheet = house.score()
    sheet(f"add {line}")
    assert list(sheet.scores) == ["Ann", "Bob", "Di Smith"]


def test_dice_gives_no_count_for_a_piggyback_that_nobody_counted():
    table = played("total 300, take", "classic", "piggyback=true")
    assert "about to throw the dice that were left" in tell_dice(table.state)


def test_a_switch_may_be_told_which_way_to_go(house):
    ann = house.play("1 2 3 4 6 6")
    for line, paused in ("pause on", True), ("pause on", True), ("pause off", False):
        ann(line)
        assert ann.session.room.status.paused is paused
