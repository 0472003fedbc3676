"""What is asked or offered in two places at a table is asked or offered alike."""

from itertools import product

import pytest

from ai.chances.contest import grid_of
from ai.chances.exactness import why_not_exact
from ai.chances.fetch import solutions
from farkle.errors import IllegalAction
from farkle.game.notation import parse
from farkle.game.table import Seat
from farkle.words.bare_dice import is_dice
from farkle.words.scorekeeping import total_from
from tests.kit import played
from tui.prompt.commands import completions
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
