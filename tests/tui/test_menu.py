import signal
from unittest.mock import Mock

import pytest

from farkle.storage.config import load_config, set_value
from farkle.storage.rules_file import load_rules, save_rules
from tests.in_process import json_of, run
from tests.terminal import Terminal
from tui import menu, questions

ESC = "\x1b"


def answer(terminal, *steps):
    for question, typed in steps:
        terminal.until(lambda q=question: q in terminal.text.rstrip().rpartition("\n")[2], question)
        terminal.press(typed if typed == ESC else typed + "\r")


def test_a_newcomer_is_asked_once_and_comes_back_to_a_menu_that_remembers():
    with Terminal() as terminal:
        answer(terminal, ("your name", "Ann"))
        terminal.see("against the computer: classic rules, to 4,000")
        answer(
            terminal, ("Pick with", "custom"), ("Which rules", "zilch"), ("What score wins", ESC)
        )
        answer(
            terminal,
            ("Which rules", "box"),
            ("What score wins", "5k"),
            ("Who will you play against", "friends"),
        )
        answer(terminal, ("Player 1", "Ann, Bob and Cy"), ("Player 4", ""))
        answer(terminal, ("Add a bot", "rookie"))
        answer(terminal, ("Add a bot", ""), ("want advice", ""))
        terminal.see("Rookie")
        terminal.enter("quit")
        terminal.see("Ann, Bob, Cy and the rookie bot: box rules, to 5,000")
        terminal.press(ESC)
        assert terminal.exit_status() == 0
    assert load_config().name == "Ann"


def test_score_offers_last_times_rules_and_players():
    set_value("name", "Ann")
    run("score", "5k", "--rules=box", "--player=Cy", "--player=Di", typed="500\n")
    with Terminal() as terminal:
        answer(terminal, ("Pick with", "keep"), ("Which rules", ""), ("for 5,000", ""))
        answer(terminal, ("Player 1", "450"))
        terminal.see("looks like a turn's total")
        terminal.enter("")
        terminal.see(r"(?s)box rules, to 5,000.*Cy.*Di")
        terminal.enter("650")
        terminal.see("Cy banks 650")
        terminal.child.kill(signal.SIGTERM)
        assert terminal.exit_status() == 0


@pytest.mark.parametrize(
    ("steps", "then"),
    [
        (
            [("Pick with", "phone game"), ("this computer", "")],
            r"(?s)Phones: scan, or open 127.0.0.1.*Computers: farkle play --join=.*0 of 8 seats",
        ),
        ([("Pick with", "phone score")], "Web: http://127.0.0.1"),
    ],
)
def test_the_menu_offers_phones_for_playing_and_for_keeping_score(steps, then):
    set_value("name", "Ann")
    with Terminal("--address", "127.0.0.1") as terminal:
        answer(terminal, *steps)
        terminal.see(then)


@pytest.mark.parametrize("flags", ["", "--web-port 0 --address 127.0.0.1"])
def test_names_are_taken_alike_before_a_sheet_and_on_a_blank_one(flags):
    run("score", *flags.split(), typed="Ann, Bob\nann\nBack\n\n450\n")
    assert [player["name"] for player in json_of("show")["players"]] == ["Ann", "Bob", "Back"]


def test_at_a_terminal_back_is_nobodys_name_on_a_blank_sheet():
    with Terminal("score", "--plain", "--web-port", "0", "--address", "127.0.0.1") as terminal:
        terminal.see("type the names here")
        terminal.press("back\rAnn\rDi\rback\r\r450\r")
        terminal.see("(?s)Di is off the list.*Ann.* 450")
    assert [player["name"] for player in json_of("show")["players"]] == ["Ann"]


@pytest.mark.parametrize(
    "line",
    [
        *(command for command, _ in menu._WAYS.values() if command not in ("", "resume")),
        *("play 4000", "play --create", "play --create --server", "play --web --watch"),
    ],
)
def test_the_menu_gives_its_address_to_just_the_commands_that_take_one(line, monkeypatch):
    """The menu shows a command before it runs, and so can't wait for it to refuse the flag."""
    monkeypatch.setattr("tui.starting.Start", Mock())
    monkeypatch.setattr("cli.at_a_terminal", lambda: True)
    run(*line.split(), "--address", "127.0.0.1", status=0 if menu._may_listen(line.split()) else 2)


def test_a_script_that_forgets_to_end_the_names_is_told():
    assert "empty line" in run("score", typed="Ann\nBob\n450\n300\n", status=2).stderr
    assert "No game began" in run("score", typed="Ann\nBob\n", status=2).stderr


@pytest.mark.slow
def test_keeping_score_offers_phones_at_the_menus_address():
    set_value("name", "Ann")
    with Terminal("--address", "127.0.0.1") as terminal:
        answer(terminal, ("Pick with", "keep"))
        terminal.see("farkle score --address 127.0.0.1")
        answer(
            terminal,
            ("Which rules", ""),
            ("Player 1", "Al"),
            ("Player 2", ""),
        )
        terminal.see('"qr" to keep score from phones')
        terminal.enter("qr")
        terminal.see("Web: http://127.0.0.1")


@pytest.mark.slow
def test_a_resumed_score_sheet_offers_phones_at_the_menus_address():
    set_value("name", "Ann")
    run("score", "--player", "Al", "--player", "Jo", typed="450\nquit\n")
    with Terminal("--address", "127.0.0.1") as terminal:
        answer(terminal, ("Pick with", "resume"))
        terminal.see("farkle resume --address 127.0.0.1")
        terminal.see("Jo")


@pytest.mark.parametrize("name", ["usual", "last time"])
def test_a_saved_set_may_be_called_like_a_row_of_the_list(name, monkeypatch):
    save_rules(name, mine := load_rules("greed", ["opening=350"]))
    monkeypatch.setattr(questions, "choose", lambda out, asked, rows, at: 2)  # after those two rows
    monkeypatch.setattr(questions, "ask_until_read", lambda out, asked, read: read(""))
    assert menu._with_rules(None, menu.Choices("box")).game() == mine


def test_the_usual_bot_is_the_computer_however_it_is_spelt():
    set_value("bot", "Solved")
    assert menu.Choices().company() == "against the computer"
