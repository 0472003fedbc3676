"""A phone's own review and own dice."""

import threading

import pytest
from playwright.sync_api import expect

from farkle.rooms.commands import Again, Start
from tests.net.web.rig import in_background, sheet, table
from tests.net.web.test_big_board import play

pytestmark = pytest.mark.slow

SMALL = (320, 568)


def test_each_phone_is_told_of_its_own_game(phone):
    room = table("122346 111115", watch=True)
    with in_background(room) as call:
        bob, cy = phone(room.page_url, size=SMALL).sit("Bob"), phone(room.page_url).sit("Cy")
        eve = phone(room.page_url).join("Eve", "Just watch")
        call(room.obey, Start("Bob"))
        bob.tap("Bank")
        cy.tap("Bank")
        bob.see("You were unlucky", ".review")
        bob.see("you threw 1 2 2 3 4 6 and banked 1, but keeping 1 and throwing on", ".review")
        cy.see("You were lucky", ".review")
        cy.see("You made no mistake that mattered.", ".review")
        eve.see("Cy wins", "#play")
        assert eve.page.locator(".review").count() == 0
        expect(bob.button("Play again")).to_be_in_viewport(ratio=1)
        assert bob.faults() == []


def test_a_slow_review_holds_up_nothing_and_is_not_shown_for_the_next_game(phone, monkeypatch):
    finish = threading.Event()

    def slow(game):
        finish.wait(60)
        return [[f"Won with {game.state.players[1].score}."]] * 2

    monkeypatch.setattr("ai.coaching.summary.summaries", slow)
    room = table("111115 122346 111111")
    with in_background(room) as call:
        bob = phone(room.page_url).sit("Bob")
        call(room.obey, Start("Bob"))
        bob.tap("Bank")
        bob.see("Working out your luck")
        call(room.obey, Again(first="Ann"))
        play(call, room, "bank 1")
        bob.tap("Bank")
        bob.see("Working out your luck")
        finish.set()
        bob.see(f"Won with {room.table.state.players[1].score}.")


def test_a_phone_chooses_its_dice_and_can_read_their_names(phone):
    room = table(guest_dice=True)
    with in_background(room) as call:
        bob = phone(room.page_url, size=SMALL).sit("Bob")
        bob.tap("Choose your dice")
        bob.page.get_by_label("Die A").select_option("Weighted die")
        bob.page.get_by_label("Die C").select_option("Lucky die")
        bob.see("Chance of a 1: 67%, a 5: 7%")
        assert bob.faults() == []
        bob.tap("Use these dice")
        bob.see("Bob's dice: Weighted (A), Ordinary (B D E F), Lucky (C).", "#log")
        call(room.obey, Start("Bob"))
        names = bob.page.locator("#dice i")
        expect(names).to_have_text(["Weighted", "Ordinary", "Lucky", *["Ordinary"] * 3])
        size = "it => it.scrollWidth <= it.clientWidth && parseInt(getComputedStyle(it).fontSize)"
        assert names.first.evaluate(size) >= 14
        expect(bob.button("Bank")).to_be_in_viewport(ratio=1)
        assert bob.faults() == []
        bob.tap("More", "Choose your dice")
        expect(bob.page.get_by_label("Die C", exact=True)).to_have_value("Lucky die")


def test_a_game_alone_is_scored_and_has_no_podium(phone):
    room = sheet("Ann")
    with in_background(room):
        ann = phone(room.page_url)
        ann.tap("2", "0", "00", "Enter")
        ann.see("Ann scored 2,000 in 1 round.", "#announcer")
        ann.see("Best turn", "#ending")
        expect(ann.page.locator(".podium li")).to_have_count(0)
