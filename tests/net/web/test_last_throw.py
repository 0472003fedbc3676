"""The page in a real Chromium, where a bank is barred and where the throws run out."""

import pytest
from playwright.sync_api import expect

from farkle.rooms.commands import Start
from tests.net.web.rig import in_background, table

pytestmark = pytest.mark.slow


def test_a_barred_bank_says_why_and_the_last_throw_offers_only_a_bank(phone):
    room = table("444236 123", "confirm=alike", "throws=2")
    with in_background(room) as call:
        bob = phone(room.page_url, size=(320, 568)).sit("Bob")
        call(room.obey, Start("Bob"))
        bob.see("1 throw left", "#headline")
        bob.see("why not?", "#bank")
        bob.tap("Bank")
        bob.see("can't bank three or more alike", "#preview")
        for die in (2, 3, 4):
            bob.dice.nth(die).tap()
        bob.see("last throw", "#preview")
        bob.tap("Keep")
        bob.see("no throws left", "#headline")
        expect(bob.page.locator("#keep")).to_be_hidden()
        bob.dice.first.tap()
        bob.see("bank 500 for a score of 500", "#preview")
        bob.tap("Bank")
        bob.see("Bob banks 500", "#log")
