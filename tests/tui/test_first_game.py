"""A first game has someone in it, and a game alone is scored and not won."""

import re

import pytest

from farkle.game.notation import parse
from farkle.game.table import Seat, Table
from farkle.rooms.commands import AddBot
from farkle.rooms.rivals import USUAL_RIVALS, talk_of
from farkle.rooms.room import first_seat
from farkle.rooms.seats import seats_for
from farkle.storage import record
from farkle.storage.config import set_value
from farkle.storage.files import write_whole
from farkle.storage.folders import saves_folder
from farkle.storage.rules_file import load_rules
from farkle.words.preview import picks
from tests.in_process import json_of, run
from tests.kit import played
from tests.net.rig import HostRig
from tests.terminal import Terminal

ANN = ("play", "--player", "Ann", "--seed", 3, "--pace", 0)  # she first throws 1 2 3 4 4 4
RIGHT = "\x1b[C"


def test_the_rival_talks_and_the_ending_offers_a_full_game():
    with Terminal(*ANN) as terminal:
        terminal.see("(?s)Ann and Dicey.*Dicey says: Hello.*Ann throws")
        terminal.press("?")
        terminal.see(r"keep 4 4 4: +400 points")
        terminal.press("\rx")  # an Enter out of habit leaves the answer there
        terminal.see("[❯>] x")
        assert "400 points" in terminal.text
        terminal.press("?")
        terminal.see(r"[❯>] x\?")
        terminal.enter("\x7f\x7fauto")
        terminal.see(r'(?s)Type "again 4000" for a full game.*\[again 4000\]')
        terminal.press(f"{RIGHT}\r")
        terminal.see("to 4,000: Dicey and Ann")


def test_a_script_finds_the_bot_by_its_flag():
    assert " says: " not in run(*ANN, typed="auto\n").stdout
    assert [player["name"] for player in json_of("show")["players"]] == ["Ann", "Solved"]
    dicey = Seat("Dicey", "solved")
    for seats in [Seat("Ann"), dicey], [dicey, Seat("Solved")]:
        assert first_seat("solved", seats) == 1


def test_each_usual_bot_takes_a_free_name_and_no_person_is_given_its_words():
    seats = seats_for(["dicey"], ["solved", "Solved", "solved", "rookie"])
    assert [seat.name for seat in seats] == ["dicey", "Rattles", "Domino", "Dicey 2", "Rookie"]
    assert talk_of(seats[1]) == USUAL_RIVALS["Rattles"]
    assert talk_of(seats_for(["Dicey"], [])[0]) is None


def test_a_bot_added_in_a_lobby_has_a_name():
    rig = HostRig()
    rig.host.obey(AddBot("solved"))
    assert rig.host.roster.players[-1].name == "Dicey"


@pytest.mark.parametrize(
    ("change", "offered"),
    [("target=1000", True), ("target=2000", False), ("opening=100", False)],
)
def test_only_the_short_game_offers_a_full_one(house, change, offered):
    ann = house.play("1 1 1 1 2 3", "classic", change)
    ann("bank")
    assert ann.session.over
    assert ("again 4000" in ann.session.view.status.plain) == offered


@pytest.mark.parametrize(("setting", "offers"), [("2500", ["2500"]), ("1000", [])])
def test_the_full_game_that_is_offered_is_to_the_target_in_the_settings(house, setting, offers):
    set_value("target", setting)
    ann = house.play("1 1 1 1 2 3")
    ann("bank")
    assert ann.session.over
    assert re.findall(r"again (\d+)", ann.session.view.status.plain) == offers


@pytest.mark.parametrize(
    ("change", "result"),
    [("target=1000", "Ann scored 2,000 in 1 round."), ("rounds=1", "Ann scored 2,000.")],
)
def test_a_game_alone_is_scored_and_not_won(house, change, result):
    ann = house.play("1 1 1 1 2 3", "classic", change, names="Ann")
    ann.until(lambda: ann.session.my_move)
    assert picks(ann.room.table.state)[0].bank.label == "bank 2,000 and finish"
    assert result in ann("bank")
    (shown,) = ann.session.view.players
    assert (shown.winner, shown.wins) == (False, 0)
    assert result in run("show").stdout
    (career,) = json_of("stats")["players"]
    assert (career["games"], career["wins"]) == (1, 0)


def test_a_review_opens_with_the_persons_mistakes_however_many_the_bot_made():
    timid = "roll 1 2 3 3 5 6, keep 1 5, roll 2 3 4 6"
    wild = "roll 1 1 1 5 5 6, keep 1 1 1 5 5, roll 2"
    rules, seats = load_rules("classic", target=2000), seats_for(["Ann"], ["sellsword"])
    moves = ", ".join([timid, wild, *["roll 2 2 3 3 4 6", wild] * 5]).split(", ")
    table = Table(record.new_setup("local", rules, seats), map(parse, moves))
    write_whole(saves_folder() / "game.jsonl", record.encode(table))
    assert json_of("review")["mistakes"][0]["player"] == "Sellsword"
    said = run("review").stdout
    assert re.findall(r"(\w+) in round \d+: a", said) == ["Ann", *["Sellsword"] * 3]
    assert "Scores: Ann 0, Sellsword 0. Threw 1 2 3 3 5 6." in said
    assert "Ann's biggest mistakes" in said


@pytest.mark.parametrize(
    ("moves", "verdict"),
    [
        (
            "roll 1 2 3 3 5 6, keep 1, roll 2 3 4 4 6, "
            "roll 1 2 3 3 5 6, keep 1 5, roll 1 1 1 2, bank 1 1 1",
            "Bob won, 1,150 to 0. Ann played better, but Bob was luckier.",
        ),
        (
            "roll 1 2 3 3 5 6, bank 5, roll 1 1 1 2 3 4, bank 1 1 1",
            "Bob won, 1,000 to 50. Bob played better, and was luckier too.",
        ),
    ],
)
def test_a_review_says_who_played_better_and_who_was_luckier(moves, verdict):
    write_whole(saves_folder() / "game.jsonl", record.encode(played(moves)))
    assert run("review").stdout.splitlines()[1] == verdict
