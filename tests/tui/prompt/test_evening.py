"""An evening at the scorekeeper: seats that change, rematches taken back, and games from paper."""

import json
from datetime import date, datetime, timedelta

import pytest

from farkle import PRESETS, new_game
from farkle.errors import FarkleError
from farkle.storage import store
from farkle.words.entries import sheet_entry
from tests.in_process import run

PAIR = ("--player", "Ann", "--player", "Bob")


def order(keyboard):
    state = keyboard.room.table.state
    return ",".join(state.players[seat].name for seat in state.playing_order)


@pytest.mark.parametrize(
    ("typed", "seated"),
    [
        ("move Cy before Bob", "Ann,Cy,Bob,Mary Jo"),
        ("move mary jo after ann", "Ann,Mary Jo,Bob,Cy"),
        ("move Cy first", "Cy,Ann,Bob,Mary Jo"),
        ("move Ann to the end", "Bob,Cy,Mary Jo,Ann"),
        ("swap Ann Bob", "Bob,Ann,Cy,Mary Jo"),
        ("swap Ann Mary J", "Mary Jo,Bob,Cy,Ann"),
        ("swap An Bo", "Bob,Ann,Cy,Mary Jo"),
        ("move Jo before B", "Ann,Mary Jo,Bob,Cy"),
        ("swap Ann,Cy", "Cy,Bob,Ann,Mary Jo"),
        ("switch Mary with Bob", "Ann,Mary Jo,Cy,Bob"),
    ],
)
def test_seats_change_and_are_saved_and_undone(house, typed, seated):
    keyboard = house.score(names="Ann,Bob,Cy,Mary Jo")
    assert f"It is {seated.split(',')[0]}'s turn" in keyboard(typed)
    assert order(keyboard) == seated
    assert store.load(keyboard.room.status.saved_at, print).state == keyboard.room.table.state
    keyboard("undo")
    assert order(keyboard) == "Ann,Bob,Cy,Mary Jo"


@pytest.mark.parametrize(
    ("typed", "why"),
    [
        ("move", "Add the name"),
        ("move Bob", "Say where Bob plays"),
        ("move Ann first", "already plays first"),
        ("swap Ann", "Add the name"),
        ("swap Ann Zed", "Nobody here"),
        ("swap Ann Bob Cy", "Nobody here"),
    ],
)
def test_a_change_of_seats_that_is_unclear_says_why(house, typed, why):
    keyboard = house.score(names="Ann Bob Cy")
    assert why in keyboard(typed)
    assert keyboard.moves == []


def test_undo_takes_back_a_rematch_and_then_a_mistyped_win(house):
    keyboard = house.score()
    assert "Undone: the new game" in keyboard("target 1000;1000;again;undo")
    assert (keyboard.room.status.tally.games, keyboard.scores) == (1, {"Ann": 1000, "Bob": 0})
    keyboard("undo;100")
    assert (keyboard.room.status.tally.games, keyboard.scores) == (0, {"Ann": 100, "Bob": 0})
    assert "nothing to redo" in keyboard("redo")
    [save] = store.saves()
    assert store.load(save, print).state == keyboard.room.table.state


def test_too_many_undos_lose_nothing(house):
    keyboard = house.score()
    keyboard("500;end;again;300;end;again;50;100")
    before = keyboard.room.table.setup, keyboard.room.table.state, keyboard.room.status.tally
    assert "nothing to undo" in keyboard("undo;" * 8 + "undo")
    assert (len(store.saves()), keyboard.room.status.tally.games) == (1, 0)
    assert "nothing to redo" in keyboard("redo;" * 8 + "redo")
    assert (
        keyboard.room.table.setup,
        keyboard.room.table.state,
        keyboard.room.status.tally,
    ) == before
    assert len(store.saves()) == 3


def test_a_rematch_stays_if_the_earlier_save_has_gone(house):
    keyboard = house.score()
    first = keyboard.room.status.saved_at
    keyboard("500;end;again")
    first.unlink()
    assert "Can't go back" in keyboard("undo")
    keyboard("50")
    assert store.load(keyboard.room.status.saved_at, print).state.players[0].score == 50


def test_a_rematch_is_undone_and_redone_across_resumes(tmp_path):
    save = tmp_path / "friday.jsonl"
    run("score", 1000, *PAIR, "--save", save, typed="1000\nagain\n200\n")
    assert "Undone: the new game" in run("resume", typed="undo\nundo\n").stdout
    assert store.saves() == [save]
    assert "Bob 200" in run("resume", save, typed="redo\nredo\n").stdout
    assert "nothing to redo" in run("resume", save, typed="redo\n").stdout
    assert len(store.saves()) == 2


def test_games_from_paper_are_recorded_under_their_day():
    told = run("score", "1.000", *PAIR, "--date", "2020-03-01", typed="1.050\nagain\n").stdout
    assert "recorded under 1 March 2020" in told
    run("resume", typed="1000\nagain\n")
    starts = [json.loads(save.read_text().splitlines()[0])["started"] for save in store.saves()]
    days = [datetime.fromisoformat(started).astimezone().date() for started in set(starts)]
    assert days == [date(2020, 3, 1)] * 3
    assert {store.load(save, print).state.rules.target for save in store.saves()} == {1000}


@pytest.mark.parametrize(
    ("day", "why"),
    [
        ("2020-03", "year, month and day"),
        ("202012", "year, month and day"),
        ("01/02/2020", "year, month and day"),
        (date.today() + timedelta(days=2), "to today"),
    ],
    ids=["month", "digits", "two meanings", "future"],
)
def test_a_date_must_be_one_day_that_has_come(day, why):
    assert why in run("score", *PAIR, "--date", day, status=2).stderr


@pytest.mark.parametrize("line", ["adjust to 2000", "rename to Bob", "remove me", "move to last"])
def test_a_commands_own_word_is_not_the_start_of_a_name(line):
    with pytest.raises(FarkleError, match="Ann, Tom and Meg"):
        sheet_entry(new_game(PRESETS["party"], ["Ann", "Tom", "Meg"]), line)
