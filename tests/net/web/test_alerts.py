"""Sounds, and the screen that stays on, in a real Chromium."""

import pytest
from playwright.sync_api import expect

from farkle.rooms.commands import SetHints, Start
from tests.net.web.rig import in_background, sheet, table
from tests.net.web.test_big_board import play

TURN, FARKLE, WIN = [659, 880], [392, 330, 262], [523, 659, 784, 1047]
LISTEN = """
notes = [];
const start = OscillatorNode.prototype.start;
OscillatorNode.prototype.start = function (at) {
  notes.push(this.frequency.value);
  start.call(this, at);
}"""
PLAIN_HTTP = "delete Navigator.prototype.wakeLock"
# A headless browser has no screen to lock.
HTTPS = """
locks = [];
navigator.wakeLock.request = async () => {
  const lock = { released: false, async release() { lock.released = true } };
  locks.push(lock);
  return lock;
}"""
HELD = "locks.filter((lock) => !lock.released).length"


def prepared(phone, url, script):
    made = phone("about:blank")
    made.page.add_init_script(script)
    made.page.goto(url)
    return made


def heard(phone):
    return phone.page.evaluate("notes.splice(0)")


def switch(phone, name, on):
    phone.tap("More")
    phone.page.get_by_role("checkbox", name=name).set_checked(on)
    phone.tap("Close")


@pytest.mark.slow
def test_a_player_hears_their_own_turn_farkle_and_win_and_a_spectator_everyones(phone):
    room = table("122346 223346 122346 22334 122346 111115")
    with in_background(room) as call:
        bob = prepared(phone, room.page_url, LISTEN).sit("Bob")
        eve = prepared(phone, room.page_url, LISTEN).join("Eve", "Just watch")
        eve.see("Watching: Eve")
        call(room.obey, Start("Bob"))
        bob.see("Your turn", "#play")
        call(room.obey, SetHints(on=True))  # a new scene, but the same turn
        bob.button("Hint").wait_for()
        assert heard(bob) == TURN

        bob.tap("Bank")
        for each in (bob, eve):
            each.see("Farkle! Ann", "#log")
            expect(each.dice.first).to_have_accessible_name("Die 1: 1, scores")
        assert (FARKLE[0] in heard(bob), heard(eve)) == (False, FARKLE)

        bob.dice.first.tap()
        bob.tap("Keep")
        bob.see("Farkle! Bob", "#log")
        bob.see("Ann's turn", "#play")
        assert heard(bob) == FARKLE
        play(call, room, "bank 1")
        bob.see("You threw 1, 1, 1, 1, 1, 5", "#announcer")
        assert heard(bob) == TURN
        bob.tap("Bank")
        for each in (bob, eve):
            each.see("Bob wins", "#play")
            assert heard(each)[-4:] == WIN


@pytest.mark.slow
def test_a_sheet_sounds_a_farkle_once_and_the_switch_is_remembered(phone):
    room = sheet("Ann", "Bob")
    with in_background(room) as call:
        mum = prepared(phone, room.page_url, LISTEN)
        mum.tap("Farkle")
        mum.see("Bob's turn")
        assert heard(mum) == FARKLE
        play(call, room, "farkle")
        mum.see("Ann's turn")
        assert heard(mum) == FARKLE
        play(call, room, "undo")
        mum.see("Bob's turn")
        assert heard(mum) == []

        switch(mum, "Sounds", False)
        mum.page.reload()
        mum.tap("Farkle")
        mum.see("Ann's turn")
        assert heard(mum) == []
        switch(mum, "Sounds", True)
        mum.page.wait_for_function("() => notes.length")
        assert heard(mum) == TURN  # a sample


@pytest.mark.slow
def test_without_wake_lock_a_silent_clip_plays_until_it_is_switched_off(phone):
    room = sheet("Ann", "Bob")
    with in_background(room):
        mum = prepared(phone, room.page_url, PLAIN_HTTP)
        mum.tap("4")
        clip = mum.page.locator("video")
        clip.evaluate("clip => new Promise((rewound) => (clip.onseeked = rewound))")
        facts = "it => [it.paused, it.muted, it.loop, it.playsInline, it.videoWidth > 0]"
        assert clip.evaluate(facts) == [False, False, False, True, True]
        assert mum.faults() == []

        switch(mum, "Keep the screen on", False)
        expect(clip).to_have_js_property("paused", True)
        mum.page.reload()
        mum.tap("4")
        assert clip.count() == 0


def test_wake_lock_is_held_once_and_taken_again_when_the_page_comes_back(phone):
    room = sheet("Ann", "Bob")
    with in_background(room):
        mum = prepared(phone, room.page_url, HTTPS)
        mum.tap("4", "50")
        assert mum.page.evaluate(HELD) == 1
        mum.page.evaluate("locks[0].release()")
        mum.page.evaluate("document.dispatchEvent(new Event('visibilitychange'))")
        assert mum.page.evaluate(HELD) == 1
        switch(mum, "Keep the screen on", False)
        assert (mum.page.evaluate(HELD), mum.page.locator("video").count()) == (0, 0)
