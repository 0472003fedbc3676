"""A night's score sheet, kept from phones in Chromium, with nothing typed at the host."""

import pytest
from playwright.sync_api import expect

from farkle.game.actions import Total
from farkle.rulebook.presets import title
from tests.kit import scores
from tests.net.players import eventually
from tests.net.web.rig import blank_sheet, in_background, sheet

pytestmark = pytest.mark.slow

WEB = ("--web", "--address", "127.0.0.1", "--web-port", 0)
SMALL, TELEVISION = (320, 568), (1920, 1080)


def fill(phone, label, text, button):
    """Types in a box of the open dialog, and taps the button beside it."""
    box = phone.page.get_by_role("dialog").get_by_label(label, exact=True)
    box.fill(text)
    box.locator("../..").get_by_role("button", name=button, exact=True).tap()


def enter(phone, *totals):
    for total in totals:
        phone.tap(*str(total), "Enter") if total else phone.tap("Farkle")
        expect(phone.button("Enter")).to_be_enabled()


def shown_scores(phone, *points):
    expect(phone.page.locator("#sheet tfoot td")).to_have_text([f"{each:,}" for each in points])


def test_five_players_a_real_throw_and_a_correction_three_rounds_back(player, phone):
    host = player("Host")
    host.run("score", "--player", "Mum", "--player", "Dad", "--player", "Gran").type("450")
    host.quit()
    mum = phone(host.run("score", *WEB).expect(r"Web: (\S+)")[1])
    mum.tap("Add Gran", "All of them")
    for name in ("Jo 2", "Smm", "dad"):
        fill(mum, "Name", name, "Add")
    mum.see("dad is on the list already")
    mum.tap("Move Mum up")
    mum.page.get_by_label("Play to").fill("3000")  # it outlasts the choice of other rules
    mum.page.get_by_text("Rules: classic").tap()
    mum.page.get_by_role("button", name="party").tap()
    mum.tap("Start")
    mum.see("Mum's turn")
    assert title(host.table.state.rules) == "party rules, to 3,000"

    mum.tap("Dice", *"222346", "Erase", "1", "Enter")
    scoring = mum.page.locator("#dice [data-face='1'], #dice [data-face='2']")
    expect(scoring).to_have_count(4)
    for face in scoring.all():
        face.tap()
    mum.tap("Keep")
    mum.see("Tap the 2 dice thrown")
    mum.see("300 at stake")
    mum.tap("5", "3", "Enter", "Bank", "Total")
    enter(mum, 100, 0, 200, 300, *[100] * 10, 500)
    shown_scores(mum, 1050, 300, 200, 400, 500)

    mum.tap("Gran, round 1: 100")
    fill(mum, "Points for this turn", "125", "Save")
    mum.see("No turn makes 125", "#mend")
    fill(mum, "Points for this turn", "650", "Save")
    mum.see("is now 650 (Gran, round 1)")
    mum.tap("Change Smm")
    fill(mum, "Name", "Sam", "Rename")
    mum.tap("Change Dad", "Remove from the game", "Players")
    fill(mum, "New player", "Di", "Add")
    mum.tap("Move Di up")
    order = ("Mum", "Gran", "Jo 2", "Di", "Sam")
    eventually(lambda: host.table.state.names_in_order == order)
    mum.tap("End the game now")
    mum.see("Mum wins", "#announcer")
    assert scores(host.table) == [1050, 850, 200, 400, 500, 0]
    mum.tap("Play again")
    mum.see("Gran's turn")
    shown_scores(mum, 0, 0, 0, 0, 0)


def test_the_tutor_advises_on_a_tapped_throw_and_stops_a_costly_move(player, phone):
    host = player("Host").run("score", 2000, "--player", "Ann", "--tutor", *WEB)
    ann = phone(host.expect(r"Web: (\S+)")[1])
    ann.tap("Dice", *"111523", "Enter")
    ann.see("est: ", "#tip")
    ann.page.locator("#dice [data-face='5']").tap()
    ann.tap("Bank")
    ann.see("Tutor: bank 5 costs")
    ann.tap("Bank")
    shown_scores(ann, 50)


def test_a_loadouts_throw_is_tapped_in_the_order_of_its_letters(player, phone):
    dice = ("--rules", "kcd2", "--loadout", "devil's head")
    host = player("Host").run("score", *dice, *WEB)
    ann = phone(host.expect(r"Web: (\S+)")[1], size=SMALL)
    ann.page.get_by_label("Name", exact=True).fill("Henry")
    ann.tap("Start", "Dice", "joker", *"22346")
    assert ann.faults() == []
    ann.tap("Enter")
    expect(ann.dice.first).to_have_attribute("data-face", "joker")


def test_a_correction_outlasts_later_turns_but_not_a_change_to_its_own(phone):
    room = sheet("Ann", "Bob")
    with in_background(room) as call:
        for number, points in enumerate((100, 200, 300)):
            call(room.submit, Total(points), number)
        mum, dad = phone(room.page_url), phone(room.page_url)
        mum.tap("Ann, round 1: 100")
        enter(dad, 400)
        shown_scores(mum, 400, 600)
        fill(mum, "Points for this turn", "150", "Save")
        shown_scores(dad, 450, 600)

        for each in (mum, dad):
            each.tap("Bob, round 1: 200")
        dad.tap("Remove this turn")
        shown_scores(mum, 550, 300)
        for button in ("Remove this turn", "It was a farkle"):
            mum.tap(button)
            mum.see("Someone else entered something first", "#mend")
        assert scores(room.table) == [550, 300]


@pytest.mark.parametrize(("size", "theme"), [(SMALL, "light"), (TELEVISION, "dark")])
def test_axe_finds_no_fault_with_any_screen_of_the_sheet(phone, size, theme):
    room = blank_sheet("Mum", "Dad", "Great Aunt Agatha II")
    with in_background(room):
        mum = phone(room.page_url, size=size, color_scheme=theme)
        steps = [
            ("Close",),
            ("New sheet", "Add Dad"),
            ("All of them", "Start", "Dice", "1", "5"),
            ("Total", "4", "50", "Enter", "Dad, round 1: 450"),
            ("Close", "Change Mum"),
            ("Close", "Players"),
            ("End the game now", "New sheet", "Close"),
        ]
        for taps in steps:
            mum.tap(*taps)
            assert mum.faults() == [], taps
