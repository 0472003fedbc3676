"""Draws the README's picture of the page from real games: python -m docs.phone_picture"""

import io
import os
import tempfile
from pathlib import Path

from PIL import Image, ImageDraw, ImageOps

from farkle.game.notation import parse
from farkle.rooms.commands import Say, Start
from tests.net.web.browser import Phone, chromium
from tests.net.web.rig import in_background, sheet, table

SIZE, GAP = (390, 760), 20
CLEAR = 255  # in the palette


def shot(phone):
    phone.page.wait_for_timeout(400)  # for the last tap to spring back
    return Image.open(io.BytesIO(phone.page.screenshot()))


def a_game(browser):
    room = table("444236 156 553512", "target=4000", hints=True)
    with in_background(room) as call:
        bob = Phone(browser, room.page_url, SIZE)
        bob.button("Join").wait_for()
        bob.page.get_by_label("Your name").fill("Bob")
        joining = shot(bob)
        bob.sit("Bob")
        call(room.obey, Start("Ann"))
        call(room.submit, parse("keep 4 4 4"), 1)
        call(room.submit, parse("bank 1 5"), 3)
        call(room.obey, Say("Beat that!"))
        bob.see("Your turn", "#play")
        for die in (0, 3, 4, 5):
            bob.dice.nth(die).tap()
        return joining, shot(bob)


def a_sheet(browser):
    room = sheet("Ann", "Bob", "Cy")
    with in_background(room) as call:
        for number, turn in enumerate(("total 450", "farkle", "total 1050", "total 300")):
            call(room.submit, parse(turn), number)
        phone = Phone(browser, room.page_url, SIZE, color_scheme="dark")
        phone.tap("6", "50")
        return shot(phone)


def in_few_colours(picture):
    """The commonest colours keep the cloth smooth, and the most unlike keep the small words."""
    common = picture.quantize(CLEAR - 64).getpalette()
    unlike = picture.quantize(64, Image.Quantize.MAXCOVERAGE).getpalette()
    palette = Image.new("P", (1, 1))
    palette.putpalette(common + unlike)
    small = picture.quantize(palette=palette, dither=Image.Dither.NONE)
    small.putpalette(common + unlike + [255, 255, 255])
    return small


def main():
    with tempfile.TemporaryDirectory() as home, chromium() as browser:
        os.environ["FARKLE_HOME"] = home
        shots = [*a_game(browser), a_sheet(browser)]
    corners = Image.new("1", SIZE)
    ImageDraw.Draw(corners).rounded_rectangle((0, 0, *SIZE), 16, fill=1)
    picture = Image.new("RGBA", (len(shots) * (SIZE[0] + GAP) - GAP, SIZE[1]))
    for n, each in enumerate(shots):
        picture.paste(each, (n * (SIZE[0] + GAP), 0), corners)
    small = in_few_colours(picture.convert("RGB"))
    small.paste(CLEAR, mask=ImageOps.invert(picture.getchannel("A")))
    small.save(Path(__file__).with_name("phone.png"), transparency=CLEAR, optimize=True)


if __name__ == "__main__":
    main()
