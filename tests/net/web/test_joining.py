"""Coming in by the page: with the QR code, with the room code, and with neither."""

import json

import pytest

from farkle.rooms.commands import Kick, LetIn, Say, TurnAway
from net.wire import limits
from tests.net.players import eventually
from tests.net.web.rig import in_background, sheet, table


def bare(room):
    return room.page_url.partition("#")[0]


def frames_of(phone):
    """All that the host sends to this phone from now on."""
    frames = []
    phone.page.on("websocket", lambda link: link.on("framereceived", frames.append))
    return frames


@pytest.mark.slow
def test_the_bare_address_shows_only_the_rules_and_a_count_until_the_host_agrees(phone):
    room = table()
    with in_background(room) as call:
        phone(room.page_url).sit("Bob")
        cy = phone(bare(room))
        frames = frames_of(cy)
        cy.page.reload()
        cy.see("2 at the table")
        cy.join("Cy").see("Waiting for the host to let you in")
        call(room.obey, Say("swordfish"))
        cy.page.reload()  # the request is kept, and is not made twice
        cy.see("Waiting for the host to let you in")
        assert room.status.lobby.asking == ("Cy",)
        assert {json.loads(frame)["type"] for frame in frames} <= {"sign", "refused", "ping"}
        assert not any(word in "".join(frames) for word in ("Ann", "Bob", "swordfish"))
        assert cy.faults() == []

        call(room.obey, LetIn("Cy"))
        cy.see("Bob", "#players")
        cy.page.reload()
        cy.see("Bob", "#players")
        assert not any(
            code in "".join(frames) for code in (room.web_code, room.status.lobby.room_code)
        )
        assert not cy.page.get_by_role("img", name="QR code").is_visible()


def test_a_name_and_the_room_code_get_a_seat_in_one_tap(phone):
    room = table()
    with in_background(room):
        bob = phone(bare(room))
        bob.page.get_by_label("Room code").fill(" ".join(room.status.lobby.room_code.lower()))
        bob.sit("Bob").page.get_by_role("img", name="QR code").wait_for()
        bob.page.reload()
        bob.see("Bob", "#players")


def test_a_wrong_code_is_tried_only_once_and_can_be_put_right(phone):
    room = table()
    with in_background(room):
        bob = phone(f"{bare(room)}#AAAA")
        bob.see("not this table’s code")
        dialled = []
        bob.page.on("websocket", lambda link: dialled.append(link.url.partition("code=")[2]))
        bob.page.reload()
        bob.page.get_by_label("Room code").fill("EEEE")
        bob.join("Bob").see("not this table’s code")
        bob.page.get_by_label("Room code").fill(room.status.lobby.room_code)
        bob.sit("Bob")
        assert [code for code in dialled if code] == ["EEEE", room.status.lobby.room_code]


@pytest.mark.slow
def test_after_a_kick_or_too_many_guesses_even_the_qr_code_asks(phone):
    room = table()
    with in_background(room) as call:
        phone(room.page_url).sit("Eve")
        call(room.obey, Kick("Eve"))
        mal = phone(room.page_url).join("Mal")
        mal.see("Waiting for the host to let you in")
        call(room.obey, TurnAway("Mal"))
        mal.see("did not let you in")
    room = table()
    room.host.room_record.wrong_codes = limits.WRONG_CODES
    with in_background(room) as call:
        bob = phone(room.page_url).join("Bob")
        eventually(lambda: room.status.lobby.asking)
        call(room.obey, LetIn("Bob"))
        bob.see("Ann", "#players")


def test_an_open_table_needs_no_code(phone):
    room = table(open=True)
    with in_background(room):
        phone(bare(room)).sit("Bob")


@pytest.mark.slow
def test_a_score_sheet_without_its_whole_link_says_what_to_scan(phone):
    room = sheet("Ann", "Bob")
    with in_background(room):
        for code in ("", "#MGTH", f"#{room.web_code[:4]}"):
            eve = phone(bare(room) + code)
            eve.see("scan the QR code")
            assert "Ann" not in eve.page.content() and not eve.button("Join").is_visible()


@pytest.mark.slow
@pytest.mark.parametrize("file", ["scripts/dice.js", "styles/dice.css"])
def test_a_page_that_loses_one_of_its_files_loads_again(phone, file):
    room = table()
    with in_background(room):
        bob, asked = phone("about:blank"), []

        def lose_the_first(route):
            asked.append(route)
            route.abort("connectionreset") if len(asked) == 1 else route.continue_()

        bob.page.route(f"**/{file}", lose_the_first)
        with bob.page.expect_response(f"**/{file}"):
            bob.page.goto(room.page_url, wait_until="commit")
        bob.sit("Bob")
        assert len(asked) == 2
