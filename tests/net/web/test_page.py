"""The page in a real Chromium."""

import re
import socket
import threading
from contextlib import contextmanager, suppress

import pytest
from playwright.sync_api import expect

from farkle.game.notation import parse, spell
from farkle.rooms.commands import Kick, LetIn, Start
from farkle.words.rule_card import rule_card
from farkle.words.view import view
from farkle.words.viewer import viewer_of
from tests.kit import scores
from tests.net.players import eventually
from tests.net.web.rig import in_background, sheet, table
from tui.screens.footer import button_row

SMALL, TELEVISION = (320, 568), (1920, 1080)
MARKUP = "<img src=x>"


@contextmanager
def weak_signal(url):
    """The same page through a relay on loopback, and a function that cuts what it is carrying."""
    port, carried = int(re.search(r":(\d+)/", url)[1]), []

    def pump(source, sink):
        with suppress(OSError):
            while data := source.recv(1 << 16):
                sink.sendall(data)
        cut([sink])

    def cut(ends=carried):
        for end in tuple(ends):
            with suppress(OSError):
                end.shutdown(socket.SHUT_RDWR)

    def relay():
        with suppress(OSError):
            while True:
                near, far = listener.accept()[0], socket.socket()
                carried.extend((near, far))
                far.connect_ex(("127.0.0.1", port))
                for ends in ((near, far), (far, near)):
                    threading.Thread(target=pump, args=ends, daemon=True).start()

    with socket.create_server(("127.0.0.1", 0)) as listener:
        threading.Thread(target=relay, daemon=True).start()
        yield url.replace(f":{port}/", f":{listener.getsockname()[1]}/"), cut
        cut([listener, *carried])
    for end in carried:
        end.close()


def showing(phone):
    return phone.dice.evaluate_all("dice => dice.map(die => [die.ariaLabel, die.ariaPressed])")


@pytest.mark.slow
def test_a_whole_game_through_a_reload_a_dropped_link_and_a_killed_host(phone, player):
    ann = player("Ann").host("--web", "--web-port", 0, "--bot", "rookie", "--rounds", 4)
    url = ann.expect(r"Web: (\S+)")[1]
    bob = player("Bob").join(ann.lobby_id)
    with weak_signal(url) as (relayed, cut):
        cy = phone(relayed).sit("Cy")
        for line in ("auto", "start"):
            ann.type(line)
        bob.type("auto")
        bank, offline = cy.page.locator("#bank:enabled"), cy.page.get_by_text("Reconnecting")
        bank.wait_for()
        cy.dice.first.tap()
        dice = showing(cy)

        def back_to_the_same_dice():
            offline.wait_for(state="hidden")
            expect(cy.dice.first).to_be_enabled()
            assert showing(cy) == dice

        cy.page.reload()
        back_to_the_same_dice()
        with cy.page.expect_websocket():
            cut()
        back_to_the_same_dice()
        ann.stop()
        offline.wait_for()
        assert ann.run("resume").expect(r"Web: (\S+)")[1] == url
        back_to_the_same_dice()

        ann.type("auto")
        cy.dice.first.tap()
        won = cy.page.locator("#announcer[aria-live]", has_text=re.compile(" wins? "))
        while bank.or_(won).first.wait_for() or not won.count():
            bank.tap()
        bob.expect("(wins|share the win) with")
        shown = cy.page.locator("#players .score").all_inner_texts()
        assert shown == [f"{score:,}" for score in scores(bob.table)]
        assert "plays for Cy" not in ann.output

        cy.tap("Play again")
        cy.see("For a rematch: Cy")
        ann.type("again")
        bank.wait_for()


def test_a_turn_by_touch_and_by_keyboard(phone):
    room = table("122456 22234 15 112346", "rounds=2", hints=True, watch=True)
    with in_background(room) as call:
        bob = phone(room.page_url, reduced_motion="no-preference").sit("Bob")
        call(room.obey, Start("Bob"))
        bob.see("Your turn, Bob. You threw 1, 2, 2, 4, 5, 6.", "#announcer")
        assert bob.page.evaluate("buzzes") == 1
        expect(bob.dice.first).to_have_css("animation-name", "tumble")
        expect(bob.button("Keep")).to_be_disabled()
        bob.dice.nth(1).tap()
        bob.see("The 2 doesn't score.")
        expect(bob.button("Bank")).to_be_disabled()
        bob.dice.nth(1).tap()
        bob.dice.first.tap()
        bob.see("+100, 5 dice left, 7.7% farkle risk")
        bob.tap("Keep")
        bob.see("100 at stake")

        bob.page.emulate_media(reduced_motion="reduce")
        expect(bob.dice.first).to_have_css("animation-name", "none")
        for key in ("Tab", "Space", "2", "3", "k"):
            bob.page.keyboard.press(key)
        bob.see("300 at stake")
        bob.tap("Hint")
        bob.see(re.compile("best: keep 1 5", re.I))
        assert list(map(spell, room.table.entries[1::2])) == ["keep 1", "keep 2 2 2"]


def test_a_double_tap_makes_one_move(phone):
    room = table()
    with in_background(room) as call:
        bob = phone(room.page_url).sit("Bob")
        call(room.obey, Start("Bob"))
        call(setattr, room, "auto", True)
        expect(bob.button("Bank")).to_be_enabled()
        bob.page.clock.install()
        bob.page.clock.pause_at(10**10)  # however slow the machine, the second tap comes at once
        bob.tap("Bank")
        expect(bob.page.locator("#players .score")).to_have_text(["100", re.compile("[1-9]")])
        expect(bob.dice.first).to_be_enabled()  # the next turn's dice are under the thumb
        expect(bob.button("Bank")).to_be_disabled()
        bob.page.clock.resume()
        expect(bob.button("Bank")).to_be_enabled()


@pytest.mark.slow
def test_a_piggyback_is_taken(phone):
    room = table("111234 155", "piggyback=true")
    with in_background(room) as call:
        bob = phone(room.page_url).sit("Bob")
        call(room.obey, Start("Ann"))
        call(room.submit, parse("bank 1 1 1"), 1)
        bob.button("Fresh").wait_for()
        assert bob.faults() == []
        bob.tap("Take", "Bank")
        eventually(lambda: scores(room.table) == [1000, 1200])


def test_names_and_chat_stay_text(phone):
    room = table()
    with in_background(room) as call:
        eve = phone(room.page_url).sit(MARKUP)
        eve.page.get_by_label("Chat", exact=True).fill(f"{MARKUP} <b>hi</b>")
        eve.tap("Send")
        eve.see(f"{MARKUP} says: {MARKUP} <b>hi</b>", "#log")
        eve.see(MARKUP, "#players")
        assert eve.page.locator("main img, #log b").count() == 0
        eve.tap("More")
        eve.page.get_by_label("New name").fill("Eve")
        eve.tap("Rename")
        eve.see("Eve", "#players")
        eve.tap("More", "Watch the next game")
        eve.see("Watching: Eve")
        call(room.obey, Kick("Eve"))
        eve.see("The host has removed you")


@pytest.mark.slow
def test_a_phone_with_no_token_types_the_code_and_asks_for_its_seat(phone):
    room = table("122456")
    with in_background(room) as call:
        old = phone(room.page_url).sit("Bob")
        call(room.obey, Start("Bob"))
        old.page.close()
        eventually(lambda: "asleep" in [member.presence for member in room.status.lobby.members])
        address, _, code = room.page_url.partition("#")
        new = phone(address)
        new.page.get_by_label("Room code").fill(code.lower())
        new.tap("Join")
        new.join("Bob").see("waiting for the host to let you in")
        call(room.obey, LetIn("Bob"))
        new.tap("Bank")
        eventually(lambda: 150 in scores(room.table))


@pytest.mark.slow
def test_two_phones_keep_score(phone):
    room = sheet("Ann", "Bob")
    with in_background(room):
        mum, dad = phone(room.page_url, size=SMALL), phone(room.page_url)
        dad.tap("4", "50")
        mum.tap("3", "00", "Plus", "1", "50", "Enter")
        dad.see("Bob's turn")
        dad.tap("Enter")  # it was begun for Ann, and must not go to Bob
        dad.see("Someone else entered something first, so your 450 was not entered.")
        dad.tap("Farkle")
        mum.see("farkle", "#sheet")
        assert mum.faults() == []
        mum.tap("Undo")
        dad.see("Undone")
        expect(dad.button("Enter")).to_be_enabled()
        dad.page.keyboard.type("2000\n")
        mum.see("Bob wins", "#announcer")
        assert scores(room.table) == [450, 2000]
        mum.tap("Play again")
        dad.see("Bob's turn")


@pytest.mark.parametrize(("size", "theme"), [(SMALL, "light"), (TELEVISION, "dark")])
@pytest.mark.slow
def test_axe_finds_no_fault_with_any_screen(phone, size, theme):
    room = table("111115")
    with in_background(room) as call:
        bob = phone(room.page_url, size=size, color_scheme=theme)
        bob.button("Join").wait_for()
        faults = {"join": bob.faults(), "lobby": bob.sit("Bob").faults()}
        for dialog in ("Rules", "More"):
            bob.tap(dialog)
            faults[dialog] = bob.faults()
            bob.tap("Close")
        call(room.obey, Start("Bob"))
        bob.dice.first.tap()
        expect(bob.button("Bank")).to_be_in_viewport(ratio=1)
        faults["turn"] = bob.faults()
        bob.dice.first.tap()
        bob.tap("Bank")
        bob.see("Bob wins", "#announcer")
        faults["ending"] = bob.faults()
        assert not any(faults.values()), faults


@pytest.mark.slow
def test_the_page_writes_the_clock_as_a_terminal_does(phone):
    """It runs between the host's messages, so the page must write it itself."""
    room, times = table(), [0, 0.1, 9, 59.5, 60, 61, 600, 7200]
    with in_background(room):
        shown = view(room.status.rules, None, viewer_of(room))
        write = "async (all) => all.map((await import('/scripts/turn.js')).clockText)"
        written = phone(room.page_url).page.evaluate(write, times)
    assert written == [button_row(shown, None, left, 80)[0].plain.split()[-1] for left in times]


def test_the_pages_card_has_every_figure_and_sentence_in_order(phone):
    room = table("", "opening=350")
    with in_background(room):
        page, card = phone(room.page_url).sit("Bob").page, rule_card(room.status.rules)
        expect(page.locator("#card li")).to_have_text(list(card.sentences))
        by_face = zip(*(row.pays for row in card.alike), strict=True)
        pays = [*(row.pays for row in card.hands), *(each for face in by_face for each in face)]
        assert [text for text in page.locator("#card td").all_text_contents() if text] == pays
