"""What is asked or offered in two places at a table is asked or offered alike."""

import re
from itertools import product
from types import SimpleNamespace

import pytest

from ai.chances.contest import grid_of
from ai.chances.exactness import why_not_exact
from ai.chances.fetch import solutions
from farkle.errors import IllegalAction
from farkle.game.engine import apply
from farkle.game.notation import parse
from farkle.game.table import Seat
from farkle.rooms.rollers import fair_roller
from farkle.rooms.status import Lobby, Member, RoomStatus
from farkle.rulebook.dice import ORDINARY
from farkle.rulebook.rules import FIELDS
from farkle.storage.rules_file import load_rules
from farkle.words.bare_dice import is_dice
from farkle.words.entries import sheet_entry
from farkle.words.rule_card import opening_sentence
from farkle.words.scorekeeping import total_from
from farkle.words.view import view
from farkle.words.viewer import viewer_of
from net.rooms.shared import HostRoom
from net.web.sheet_scene import sheet_scene
from net.wire.options import HostOptions
from tests.in_process import run
from tests.kit import played
from tests.tui.sitting import LOOPBACK
from tui.console.theme import Look
from tui.panels.card import card
from tui.prompt.commands import completions
from tui.session.lobby import roll_call
from tui.session.narration import approximation


def test_the_tutor_warns_each_sender_once(house):
    sheet = house.score(names="Ann", tutor=True)
    assert "Better is bank 1 1 1" in sheet("111234;keep 1")
    asked = sheet.room.table.state, parse("keep 1"), "a phone"
    assert "Better is bank 1 1 1" in house.run(sheet.session.coach.doubt(*asked))
    assert house.run(sheet.session.coach.doubt(*asked)) is None
    sheet("keep 1")
    assert sheet.moves[-1] == "keep 1"


def test_after_a_phones_throw_enter_asks_for_the_hint_and_only_then_takes_it(house):
    sheet = house.score(names="Ann", tutor=True)
    house.run(sheet.room.submit(parse("roll 111234"), 0))
    assert "1. bank 1 1 1" in sheet("")
    assert len(sheet.moves) == 1
    sheet("")
    assert sheet.moves[-1] == "bank 1 1 1"


def test_tab_offers_keeps_in_no_order_of_merit_and_only_banks_that_are_allowed(house):
    keys = house.play("123444", "box")
    keys("?")
    keeps = [line for line, _ in completions(keys.session, "keep ")]
    assert keeps == ["keep 1", "keep 4 4 4", "keep 1 4 4 4"]
    assert completions(keys.session, "bank ") == [("bank 1 4 4 4", "500")]


def test_best_moves_are_not_promised_after_their_solve_has_failed(monkeypatch):
    state = played("", "classic", "target=10000", names=("Ann", "Bob", "Cy")).state
    monkeypatch.setitem(solutions.failed, grid_of(state), MemoryError)
    assert (why := why_not_exact(state)) and "still" not in why
    assert approximation(Seat("Cy", "perfect"), state) == f"Cy plays by an estimate: {why}."


@pytest.mark.parametrize("script", ["", "roll 123444", "roll 123444, keep 444"])
def test_digits_for_which_a_sheet_suggests_dice_are_dice_to_the_tutor(script):
    state, suggested = played(script, "classic", "target=1000000").state, []
    for digit, count in product("1256", range(1, 7)):
        try:
            total_from(state, digit * count)
        except IllegalAction:
            suggested.append(digit * count)
    assert suggested
    assert all(is_dice(state, digits) for digits in suggested)


def test_a_plain_lobby_names_whom_who_does_and_is_quiet_when_a_link_slows(house, monkeypatch):
    ann = house.host("Ann")
    house.join(ann, "Bob")
    ann.hear("2 of 8 seats filled: Ann, Bob.")
    said = ann.text
    monkeypatch.setattr("farkle.words.viewer._SLOW_PING", 0)
    ann.session.changed()
    assert ann.text == said
    assert "1. Ann (host)\n2. Bob (slow link)" in ann("who")


def test_a_plain_lobby_opens_for_a_host_who_only_watches(house):
    options = HostOptions(address=LOOPBACK, port=0)
    room = HostRoom.create(load_rules(), "Ann", (), options, None, fair_roller, None, watch=True)
    assert '0 of 8 seats filled. Type "start"' in house.sit(room).text


def test_a_phones_lobby_notes_own_dice_as_a_terminals_does():
    rules = load_rules("kcd2")
    members = Member("Ann", "here", loadout=("Lucky die", ORDINARY.name)), Member("Bob", "here")
    status = RoomStatus(rules=rules, lobby=Lobby(rules=rules, members=members))
    room = SimpleNamespace(status=status)
    players = view(rules, None, viewer_of(room)).players
    assert [each.notes.dice for each in players] == ["own dice", ""]
    assert [line.plain for line in roll_call(room)] == ["1. Ann (here) with Lucky", "2. Bob (here)"]


def test_the_plain_editor_says_what_a_switch_does_once():
    said = run("rules", "edit", "--set", "add_to_triple=yes", typed="add_to_triple\nquit\n").stdout
    assert said.count(FIELDS["add_to_triple"].metadata["meaning"]) == 1


def test_the_narrow_card_has_each_figure_of_the_wide_one_in_its_place():
    rules = load_rules("classic", ["opening=350"])
    wide = [
        line.split() for line in run("rules", "classic", "--set", "opening=350").stdout.splitlines()
    ]
    narrow = [line.plain.split()[1:] for line in card(rules, False, (), Look(), 60)]
    by_count = [row[-6:] for row in wide if "kind" in row and row[0][0].isdigit()]
    by_face = [row[1:] for row in narrow if row and re.fullmatch("[1-6]s", row[0])]
    assert len(by_count) == 4 and [list(row) for row in zip(*by_face, strict=True)] == by_count
    assert opening_sentence(rules).split() in narrow


@pytest.mark.parametrize("entries", ["", "450", "450;undo", "450;end"])
def test_a_new_sheet_is_offered_just_when_it_would_be_taken(house, entries):
    keys = house.score()
    keys(entries)
    offered, before = sheet_scene(keys.room, keys.room.status).set_up, keys.room.table
    keys("new Cy, Di")
    assert bool(offered) == (keys.room.table is not before)


@pytest.mark.parametrize(
    "line", ["adjust Ann to 50", "skip", "add Cy", "remove Bob", "move Bob before Ann", "end"]
)
def test_what_the_page_leaves_out_after_the_end_would_be_refused(line):
    state = played("total 450, end").state
    with pytest.raises(IllegalAction, match="over"):
        apply(state, sheet_entry(state, line))
