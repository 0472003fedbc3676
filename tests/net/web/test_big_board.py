"""The page on a television, in a real Chromium."""

import pytest
from playwright.sync_api import expect

from farkle.game.notation import parse
from farkle.rooms.commands import Start
from tests.net.web.rig import in_background, sheet, table

pytestmark = pytest.mark.slow

TELEVISION = (1920, 1080)
CUT_OFF = """[document.documentElement, board, play].filter(
  (box) => box.scrollHeight > box.clientHeight + 1 || box.scrollWidth > box.clientWidth + 1
).map((box) => box.id || 'the page')"""


def play(call, room, *moves):
    for move in moves:
        call(lambda move=move: room.submit(parse(move), room.table.number))


def faults(board):
    """Nobody can scroll a television, or tap it."""
    controls = board.page.locator("main :is(button:not(.die, #sheet *), input)")
    shown = controls.filter(visible=True).all_inner_texts()
    return [*board.faults(), *board.page.evaluate(CUT_OFF), *shown]


@pytest.mark.parametrize("theme", ["light", "dark"])
def test_a_game_is_followed_from_the_sofa(phone, theme):
    room = table("111234 111 122346 122346", "ending=last-turn")
    with in_background(room) as call:
        board = phone(room.page_url, size=TELEVISION, color_scheme=theme).join("", "Just watch")
        bob = phone(room.page_url).sit("Bob")
        code = board.page.get_by_role("img", name="QR code")
        board.see(room.status.lobby.room_code, "#invite")
        found = {"lobby": faults(board)}

        call(room.obey, Start("Ann"))
        play(call, room, "keep 1 1 1")
        board.see("1,000 at stake")
        board.see("Ann's turn", "#play")
        expect(board.dice).to_have_count(3)
        expect(code).to_be_hidden()
        expect(board.page.locator("#menu")).to_have_css("opacity", "0")
        found["turn"] = faults(board)

        play(call, room, "bank 1 1 1")
        board.see("Last round! The score to beat is Ann's 2,000.", "#play")
        expect(board.page.locator("#players .score")).to_have_text(["2,000", "0"])
        found["last round"] = faults(board)

        bob.tap("Bank")
        board.see("Ann wins with 2,000!", "#play")
        board.see("Games won tonight: Ann 1, Bob 0.")
        expect(code).to_be_in_viewport(ratio=1)
        expect(board.page.locator("#call")).to_be_hidden()
        found["ending"] = faults(board)
        assert not any(found.values()), found


def test_a_board_that_sits_down_has_its_buttons_back(phone):
    room = table()
    with in_background(room) as call:
        laptop = phone(room.page_url, size=TELEVISION).join("Bob", "Just watch")
        expect(laptop.button("Big board")).to_have_attribute("aria-pressed", "true")
        laptop.tap("More", "Play in the next game")
        expect(laptop.button("Big board")).to_be_hidden()
        call(room.obey, Start("Bob"))
        expect(laptop.button("Bank")).to_be_enabled()


@pytest.mark.parametrize("count", [2, 8, 20])
def test_a_score_sheet_is_followed_from_the_sofa(phone, count):
    room = sheet(*(f"Player {letter}" for letter in "ABCDEFGHIJKLMNOPQRST"[:count]))
    with in_background(room) as call:
        board = phone(room.page_url, size=TELEVISION)
        board.tap("Big board")
        board.page.reload()
        code = board.page.get_by_role("img", name="QR code")
        expect(code).to_be_in_viewport(ratio=1)
        found = {"start": faults(board)}

        play(call, room, "total 450")
        board.see("Player B's turn", "#play")
        board.see("450", "#sheet")
        expect(code).to_be_hidden()
        found["turn"] = faults(board)

        play(call, room, "total 2000")
        board.see("Player B wins", "#play")
        expect(code).to_be_in_viewport(ratio=1)
        found["ending"] = faults(board)
        assert not any(found.values()), found

        board.tap("Big board")
        expect(board.button("Play again")).to_be_visible()
