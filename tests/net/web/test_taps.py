"""The page in a real Chromium, under double taps, two phones, sleep and slow links."""

import re

import pytest
from playwright.sync_api import expect

from farkle.game.actions import Farkle, Take, Total
from farkle.game.notation import parse, spell
from farkle.rooms.commands import LetIn, Lock, Start
from tests.kit import scores
from tests.net.players import eventually
from tests.net.web.asking import piggyback_sheet
from tests.net.web.rig import in_background, sheet, table

pytestmark = pytest.mark.slow

SMALL, USUAL = (320, 568), (390, 844)


def stall(phone):
    """What the page sends on its present link goes nowhere, until `release`."""
    phone.page.evaluate("""() => {
        const send = WebSocket.prototype.send, held = [];
        WebSocket.prototype.send = function (data) { held.push([this, data]) };
        window.release = (deliver) => {
            WebSocket.prototype.send = send;
            if (deliver) for (const [socket, data] of held) socket.send(data);
        };
    }""")


def release(phone):
    phone.page.evaluate("release(true)")


def wake(phone):
    """On a link that died in its sleep."""
    phone.page.evaluate("release(false), document.dispatchEvent(new Event('visibilitychange'))")


def freeze(phone):
    """However slow the machine, what is tapped next is tapped at once."""
    expect(phone.button("Enter")).to_be_enabled()
    phone.page.clock.install()
    phone.page.clock.pause_at(10**10)


def middle(phone, name):
    box = phone.button(name).bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def say(phone, text):
    phone.page.get_by_label("Chat", exact=True).fill(text)
    phone.tap("Send")


def test_what_is_sent_on_a_dead_link_arrives_once_after_a_wake_or_a_reload(phone):
    room = table("122456")
    with in_background(room) as call:
        bob = phone(room.page_url).sit("Bob")
        call(room.obey, Start("Bob"))
        stall(bob)
        say(bob, "One")
        bob.see("Sending: One")
        bob.page.reload()
        bob.see("Bob says: One", "#log")
        stall(bob)
        say(bob, "Two")
        bob.tap("Bank")
        wake(bob)
        bob.see("Bob banks 150", "#log")
        bob.page.reload()
        bob.see("Bob banks 150", "#log")
        said = bob.page.locator("#log .chat")
        expect(said).to_have_text(["One", "Two"])


WAITS_AFTER_A_WELCOME = """async (timeout) => {
  const { Link } = await import("/scripts/link.js");
  const link = new Link(() => "", () => {}, () => {});
  const waits = [];
  link.expectWithin = (milliseconds) => waits.push(milliseconds);
  link.receive({ type: "welcome", timeout });
  link.receive({ type: "note" });
  return waits;
}"""


def test_a_silent_host_is_waited_for_as_long_as_its_welcome_said(phone):
    """As by a terminal, in test_guest.py."""
    with in_background(room := table()):
        bob = phone(room.page_url)
        assert bob.page.evaluate(WAITS_AFTER_A_WELCOME, 7) == [7000, 7000]


def test_a_forbidden_bank_says_why_and_picks_outlast_a_new_name(phone):
    room = table("122456", "opening=500", "rounds=2", hints=True, watch=True)
    with in_background(room) as call:
        bob = phone(room.page_url, size=SMALL).sit("Bob")
        cy = phone(room.page_url).sit("Cy")
        call(room.obey, Start("Bob"))
        bob.see("Round 1 of 2")
        bob.tap("Bank")
        bob.see("You need 500 to start scoring; this is 150")
        assert bob.faults() == []
        # The first key of a French keyboard, without Shift.
        bob.page.dispatch_event("body", "keydown", {"key": "&", "code": "Digit1"})
        cy.tap("More")
        cy.page.get_by_label("New name").fill("bob")
        cy.tap("Rename")
        cy.see("already called bob", "#more")
        cy.page.get_by_label("New name").fill("C" + "🎲" * 2500)
        cy.tap("Rename")
        bob.see("C🎲", "#players")
        expect(bob.dice.first).to_have_attribute("aria-pressed", "true")
        bob.tap("Keep")
        bob.see("100 at stake")


def test_a_hint_marks_its_dice_and_stays_while_they_are_picked(phone):
    room = table("111234", "rounds=2", hints=True, watch=True)
    with in_background(room) as call:
        bob = phone(room.page_url, size=SMALL).sit("Bob")
        call(room.obey, Start("Bob"))
        bob.tap("Hint", "Hint")
        bob.see(re.compile("best: ", re.I), "#tip")
        bob.dice.first.tap()
        expect(bob.page.locator(".hinted")).to_have_count(3)
        expect(bob.page.locator("#tip")).to_be_visible()
        assert bob.faults() == []


@pytest.mark.parametrize("size", [SMALL, USUAL])
def test_the_buttons_keep_their_place_through_a_take(phone, size):
    room = table("111234 155", "piggyback=true", "target=5000")
    with in_background(room) as call:
        bob = phone(room.page_url, size=size).sit("Bob")
        call(room.obey, Start("Ann"))
        places = [middle(bob, "Bank")]
        call(room.submit, parse("bank 1 1 1"), 1)
        places.append(middle(bob, "Fresh"))
        bob.tap("Take")
        bob.see("1,000 at stake")
        places.append(middle(bob, "Bank"))
        die = bob.dice.first.bounding_box()
        bob.dice.nth(1).tap()
        assert bob.dice.first.bounding_box() == pytest.approx(die, abs=1)
        assert [*places, middle(bob, "Bank")] == [pytest.approx(places[0], abs=1)] * 4


def test_the_last_throw_is_shown(phone):
    room = table("122456 223346", "rounds=1")
    with in_background(room) as call:
        bob = phone(room.page_url).sit("Bob")
        call(room.obey, Start("Ann"))
        call(room.submit, parse("bank 1"), 1)
        bob.see("Ann wins", "#announcer")
        expect(bob.page.locator("#dice .farkle").filter(visible=True)).to_have_count(6)


def test_after_leaving_each_choice_does_what_it_says(phone):
    room = table()
    with in_background(room) as call:
        bob = phone(room.page_url).sit("Bob")
        call(room.obey, Start("Ann"))
        bob.tap("More", "Watch the next game", "More", "Play in the next game")
        bob.tap("More", "Leave the table")
        bob.join("Cy").see("Seated in the next game: Cy")
        bob.tap("More", "Leave the table")
        bob.join("Di", "Just watch").see("Watching: Di")
        bob.tap("More", "Leave the table")
        bob.join("Bob").see("Bob is back, and takes over", "#log")


def test_a_locked_tables_board_and_its_chat_come_back_after_a_resume(phone, player):
    ann = player("Ann").host("--web", "--web-port", 0, "--bot", "rookie")
    board = phone(ann.expect(r"Web: (\S+)")[1]).join("TV", "Just watch")
    board.see("Watching: TV")
    for line in ("start", "say Good luck", "lock"):
        ann.type(line)
    board.see("The table is locked", "#log")
    board.see("Good luck", "#log")
    ann.stop()
    board.page.locator("#offline:not(:empty)").wait_for()
    ann.run("resume").expect("TV is watching")
    ann.type("say Back again")
    expect(board.page.locator("#log .chat")).to_have_text(["Good luck", "Back again"])


def test_a_phone_follows_the_table_to_its_new_host(phone, player):
    ann = player("Ann").host("--web", "--web-port", 0)
    cy = phone(ann.expect(r"Web: (\S+)")[1]).sit("Cy & Zoé?")
    bob = player("Bob").join(ann.lobby_id)
    ann.type("start")
    bob.expect("Farkle, ")
    ann.type("handover Bob")
    ann.expect("phone")
    ann.type("handover Bob")
    cy.page.wait_for_url(bob.expect(r"Web: (\S+)")[1])
    say(cy, "Still here")
    bob.expect("Cy & Zoé\\? says: Still here")
    expect(cy.page.locator("#players li")).to_have_count(3)
    expect(cy.page.locator("#others")).to_be_empty()


def test_a_phone_at_a_locked_table_comes_in_when_it_is_let(phone):
    room = table()
    with in_background(room) as call:
        call(room.obey, Lock())
        bob = phone(room.page_url).join("Bob")
        bob.see("The table is locked")
        call(room.obey, LetIn("Bob"))
        bob.see("Bob", "#players")


@pytest.mark.parametrize(("button", "entry"), [("Farkle", "farkle"), ("Undo", "undo")])
def test_a_tap_just_after_another_phones_does_nothing(phone, button, entry):
    room = sheet("Ann", "Bob")
    with in_background(room) as call:
        for number in range(2):
            call(room.submit, Total(450), number)
        mum, dad = phone(room.page_url), phone(room.page_url)
        place = middle(dad, button)
        freeze(dad)
        mum.tap(button)
        expect(dad.button(button)).to_be_disabled()
        dad.page.clock.run_for(600)
        dad.page.touchscreen.tap(*place)
        dad.page.clock.resume()
        expect(dad.button(button)).to_be_enabled()
        dad.tap("3", "00", "Enter")
        eventually(lambda: spell(room.table.entries[-1]).endswith("300"))
        assert list(map(spell, room.table.entries[2:-1])) == [entry]


def test_taps_meant_for_the_pad_do_not_wipe_the_ending(phone):
    room = sheet("Ann", "Bob")
    with in_background(room) as call:
        dad = phone(room.page_url)
        dad.tap("3")
        freeze(dad)
        call(room.submit, Total(2000), 0)
        dad.see("Ann wins", "#announcer")
        dad.page.clock.run_for(1000)
        for name in ("Play again", "Undo"):
            dad.page.touchscreen.tap(*middle(dad, name))
        dad.page.clock.resume()
        expect(dad.button("Undo")).to_be_enabled()
        assert scores(room.table) == [2000, 0]


def test_undo_takes_back_play_again(phone):
    room = sheet("Ann", "Bob")
    with in_background(room):
        dad = phone(room.page_url)
        dad.tap("2", "0", "00", "Enter", "Play again")
        dad.see("Bob's turn")
        dad.tap("Undo")
        dad.see("Ann wins", "#announcer")


def test_digits_typed_on_a_slow_or_dead_link_are_kept_for_the_next_turn(phone):
    room = sheet("Ann", "Bob", "Cy")
    with in_background(room):
        mum = phone(room.page_url)
        for first, second, recover in (("4", "3", release), ("1", "2", wake)):
            mum.button("Enter").wait_for()
            stall(mum)
            mum.tap(first, "50", "Enter", second)
            recover(mum)
            mum.tap("00", "Enter")
            expect(mum.button("Enter")).to_be_enabled()
        assert scores(room.table) == [650, 300, 150]


def test_a_sheet_of_twelve_long_names_can_be_read_on_a_small_phone(phone):
    names = [f"Great Aunt Agatha {letter}" for letter in "ABCDEFGHIJKL"]
    room = piggyback_sheet(*names)
    with in_background(room) as call:
        moves = [*[Farkle()] * 6, Total(1000), Take(), Total(1200), Take(), Total(1500)]
        for number, move in enumerate(moves):
            call(room.submit, move, number)
        mum = phone(room.page_url, size=SMALL)
        mum.tap("Undo")
        mum.see("including the 1,200")
        for name in ("Enter", "Farkle", "Undo"):
            expect(mum.button(name)).to_be_in_viewport(ratio=1)
        mum.see("took 1,000", "#sheet")
        mum.page.locator("#sheet").scroll_into_view_if_needed()
        for heading in ("Round", names[8]):
            expect(mum.page.locator("#sheet th", has_text=heading)).to_be_in_viewport(ratio=0.99)
        cut = "all => all.filter(each => each.scrollWidth > each.clientWidth).length"
        assert mum.page.locator("#sheet th, #players .name").evaluate_all(cut) == 0
        assert mum.faults() == []
