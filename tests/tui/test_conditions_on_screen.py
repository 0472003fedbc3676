"""What each screen and report says under `confirm`, `bank_dice` and `throws`."""

import pytest

from farkle import load_rules
from farkle.words.preview import picks
from farkle.words.rule_card import sentence
from tests.in_process import json_of, run
from tests.kit import played
from tests.terminal import Terminal

ANN = ("play", "--player", "Ann", "--seed", 3, "--pace", 0)  # she throws 1 2 3 4 4 4, then 1 6
DOWN = "\x1b[B"


@pytest.mark.slow
def test_the_full_screen_counts_the_throws_and_enter_banks_the_last():
    with Terminal(*ANN, "--set", "throws=2", "--set", "confirm=alike") as terminal:
        terminal.see(r"(?s)1 throw left.*\[keep\]")
        terminal.press(f"{DOWN}.")
        terminal.see("can't bank three or more alike")
        terminal.press("\r")
        terminal.see(r"(?s)no throws left.*That was your last throw.* \[bank\]")
        terminal.press("\r")
        terminal.see("bank 600 for a score of 600")
        terminal.press("\r")
        terminal.see("Ann banks 600")


def test_a_score_sheet_says_why_and_counts_the_throws(farkle):
    rules = "--set", "throws=2", "--set", "bank_dice=2"
    typed = "roll 122346\nbank\nkeep 1\nroll 11156\n?\nkeep 1\nbank 1\nbank\n"
    typed += "100\nroll 122346\nkeep 1\nroll 12234\nquit\n"
    done = farkle(
        "score", 4000, "--player", "Ann", "--player", "Bob", "--no-web", *rules, typed=typed
    )
    for words in (
        "0 at stake, 2 throws left",
        "only with 2 dice or fewer left, and that leaves 5. Keep your dice and throw again.",
        "100 at stake, no throws left",
        "bank 1 1 1 5: 1,050 points: bank 1,150 for a score of",
        "that leaves 4. You have no throws left: bank 1 1 1 5 for 1,150.",
        "Ann banks 1,150",
        "No turn of at most 2 throws can bank exactly 100.",
        "Farkle! That was the last throw, and nothing could be banked. Bob loses 100.",
    ):
        assert words in done.stdout + done.stderr


def test_previews_offer_only_what_may_be_done():
    state = played("roll 444126", "classic", "confirm=alike", "throws=2").state
    assert [(pick.keep.command, pick.bank.command) for pick in picks(state)] == [
        ("keep 1 4 4 4", None),
        ("keep 4 4 4", None),
        ("keep 1", "bank 1"),
    ]
    assert "last throw" in picks(state)[0].keep.line.plain
    state = played("roll 444126", "classic", "confirm=alike", "throws=1").state
    assert [(pick.keep.command, pick.bank.command) for pick in picks(state)] == [(None, "bank 1")]


@pytest.mark.parametrize(
    ("settings", "key", "words"),
    [
        ("confirm=alike exact_finish=true", "confirm", "can't land on the target"),
        ("confirm=alike hands.666=win", "confirm", "A winning hand still wins"),
        ("bank_dice=2 exact_finish=true", "bank_dice", "wins with any dice left"),
        ("bank_dice=0", "bank_dice", "only with hot dice"),
        ("throws=3 opening=500", "throws", "too few points, the turn is a farkle"),
        ("throws=3 hot_dice=must", "throws", "need another throw, the turn is a farkle"),
        ("throws=3 piggyback=true", "piggyback", "3 throws of their own"),
    ],
)
def test_the_card_says_how_rules_meet(settings, key, words):
    assert words in sentence(load_rules("classic", settings.split()), key)


def test_the_odds_count_throws_that_allow_no_bank():
    by_dice = json_of("odds", "--set", "confirm=alike")["dice"]
    assert by_dice["3"]["no_bank"] == 4  # three 2s, 3s, 4s or 6s
    assert "no_bank" not in by_dice["2"]


def test_the_cheat_sheet_goes_by_the_throws_left():
    sheet = json_of("strategy", "--set", "throws=3")
    one_left, two_left = sheet["by_throws_left"]
    assert two_left == sheet["bank_at"]
    # With one throw to come, the myopic rule is the best: bank once it risks more than it gains.
    assert one_left == [50 * -(-even // 50) for even in sheet["myopic"]]
    assert "Throws left" in run("strategy", "--set", "throws=3").stdout


def test_advice_goes_by_which_throw_it_is():
    def actions(*more):
        found = json_of("advise", "1234", "--turn", 100, "--set", "throws=3", *more)
        return [move["action"] for move in found["moves"]]

    assert actions() == actions("--throw", 2) == ["keep", "bank"]
    assert actions("--throw", 3) == ["bank"]
