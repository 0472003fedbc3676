"""A real decoder reads the code for phones off pictures of the terminal's cells."""

import urllib.request
from itertools import product

import pyte
import pytest
import zxingcpp
from PIL import Image, ImageDraw, ImageFilter
from rich.console import Console

from tests.terminal import Terminal
from tui.console.theme import Look
from tui.panels.qr import qr_lines

HERE = ("--web", "--address", "127.0.0.1", "--web-port", 0, "--player", "Ann")
LOBBY, SHEET = ("play", "--port", 0, *HERE), ("score", "--rules", "box", 5000, *HERE)
WIDE, TALL = 10, 20  # a character's pixels
# A line's height, and the share of its extra room that lies above the characters.
SPACINGS = [(1, 0), *product((1.1, 1.2, 1.35, 1.5, 2), (0, 0.5, 1))]
INK = {"█": (0, 1), "▀": (0, 0.5), "▄": (0.5, 1), " ": None}


def photograph(screen, line_height=1, above=0, paper=0):
    """Backgrounds fill their cells, characters don't, and the camera is a little out of focus."""
    pitch = round(TALL * line_height)
    picture = Image.new("L", (screen.columns * WIDE, screen.lines * pitch), paper)
    pen, shades = ImageDraw.Draw(picture), {"ffffff": 255, "000000": 0}
    for row, column in product(range(screen.lines), range(screen.columns)):
        cell, left, top = screen.buffer[row][column], column * WIDE, row * pitch
        ink, ground = shades.get(cell.fg, 255 - paper), shades.get(cell.bg, paper)
        if cell.reverse:
            ink, ground = ground, ink
        pen.rectangle((left, top, left + WIDE - 1, top + pitch - 1), ground)
        if span := INK.get(cell.data, (0.4, 0.6)):
            start, end = (top + round((pitch - TALL) * above + TALL * part) for part in span)
            pen.rectangle((left, start, left + WIDE - 1, end - 1), ink)
    return picture.filter(ImageFilter.BoxBlur(1))


def read(screen, *spacing, **how):
    picture = photograph(screen, *spacing, **how)
    return [code.text for code in zxingcpp.read_barcodes(picture, zxingcpp.BarcodeFormat.QRCode)]


def drawn(url, size):
    console, screen = Console(color_system="256", no_color=False, width=99), pyte.Screen(*size)
    with console.capture() as printed:
        for line in qr_lines(url, Look(), size[0], size[1] - 1):
            console.print(line)
    pyte.Stream(screen).feed(printed.get().replace("\n", "\r\n"))
    return screen


@pytest.mark.parametrize(
    ("size", "tallest"), [((35, 18), 1.35), ((68, 34), 2)], ids=["half cells", "spaces"]
)
@pytest.mark.parametrize("url", ["http://10.0.0.7:9380/#WXYZ", "http://192.168.100.200:9380/#GMGX"])
def test_it_reads_at_many_line_heights(url, size, tallest):
    screen = drawn(url, size)
    spacings = [spacing for spacing in SPACINGS if spacing[0] <= tallest]
    assert [spacing for spacing in spacings if read(screen, *spacing) != [url]] == []


@pytest.mark.parametrize(
    ("command", "size", "environment"),
    [
        (LOBBY, (80, 24), {}),
        (SHEET, (80, 24), {}),
        (SHEET, (80, 24), {"NO_COLOR": "1"}),
        ((*LOBBY, "--ascii"), (114, 40), {}),
    ],
)
def test_it_reads_off_the_real_screen_and_opens_the_page(command, size, environment):
    with Terminal(*command, size=size, **environment) as terminal:
        [url] = terminal.until(lambda: read(terminal.screen, 1.2, 0.5))
        assert read(terminal.screen, 1.2, 0.5, paper=255) == [url]
        if "play" in command:  # a lobby gives the short address, to go with the room code
            terminal.see(f"or open {url.split('/')[2]}")
            terminal.enter("qr")
        terminal.see(url)
        with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(url) as page:
            assert b"Your name" in page.read()


@pytest.mark.parametrize(("flags", "size"), [((), (60, 15)), (("--ascii",), (80, 24))])
def test_a_small_window_is_told_a_size_that_will_do(flags, size):
    with Terminal(*SHEET, *flags, size=size) as terminal:
        needed = terminal.see(r"Make the window (\d+) by (\d+)")
        assert "▄" not in terminal.text
        terminal.resize(*map(int, needed.groups()))
        [url] = terminal.until(lambda: read(terminal.screen, 1.2, 0.5))
        terminal.see(url)


@pytest.mark.parametrize("environment", [{}, {"NO_COLOR": "1"}])
def test_plain_mode_on_a_terminal_reads_with_the_lines_set_apart(environment):
    with Terminal(*SHEET, "--plain", size=(80, 40), **environment) as terminal:
        [url] = terminal.until(lambda: read(terminal.screen, 1.2, 0.5))
        terminal.see(url)
        assert read(terminal.screen, 1.2, 0) == read(terminal.screen, 1.2, 1) == [url]


def test_a_dumb_terminal_gets_it_in_characters():
    with Terminal(*SHEET, size=(80, 40), TERM="dumb") as terminal:
        [url] = terminal.until(lambda: read(terminal.screen))
        terminal.see(url)
