"""Draws the README's picture from a real game: python -m docs.picture"""

import tempfile
import time
from html import escape
from pathlib import Path

from tests.terminal import Terminal

WIDE, HIGH, EDGE = 9, 18, 14  # pixels: a cell, and the margin
DARK, LIGHT = ("d8d8d8", "16181d"), ("202020", "ffffff")

# Blocks are drawn as shapes, in eighths of a cell, so that the dice need no particular font.
_BLOCKS = {"▗": (4, 4, 4, 4), "▖": (0, 4, 4, 4), "▝": (4, 0, 4, 4), "▘": (0, 0, 4, 4)}
_BLOCKS |= {"▄": (0, 4, 8, 4), "▀": (0, 0, 8, 4), "▐": (4, 0, 4, 8), "━": (0, 3, 8, 2)}
_BLOCKS |= {block: (0, 0, n, 8) for n, block in enumerate("▏▎▍▌▋▊▉█", 1)}
_BLOCKS |= {"─": (0, 4, 8, 0.5)}


def _box(x, y, shape, paint):
    left, top, wide, high = (n / 8 for n in shape)
    place = f'x="{x + left * WIDE:g}" y="{y + top * HIGH:g}"'
    return f'<rect {place} width="{wide * WIDE:g}" height="{high * HIGH:g}" fill="{paint}"/>'


def _paint(colour, usual):
    colour = usual if colour == "default" else colour
    return f"#{colour}" if set(colour) <= set("0123456789abcdef") else colour


def _cell(x, y, cell, theme):
    ink, paper = _paint(cell.fg, theme[0]), _paint(cell.bg, theme[1])
    if cell.reverse:
        ink, paper = paper, ink
    if paper != f"#{theme[1]}":
        yield _box(x, y, (0, 0, 8, 8), paper)
    if cell.data in _BLOCKS:
        yield _box(x, y, _BLOCKS[cell.data], ink)
    elif cell.data == "●":
        yield f'<circle cx="{x + WIDE / 2}" cy="{y + HIGH / 2}" r="{WIDE / 2}" fill="{ink}"/>'
    elif cell.data.strip():
        bold = ' font-weight="bold"' * cell.bold
        yield f'<text x="{x}" y="{y + HIGH - 4}" fill="{ink}"{bold}>{escape(cell.data)}</text>'


def svg(screen, theme=DARK):
    wide, high = screen.columns * WIDE + 2 * EDGE, screen.lines * HIGH + 2 * EDGE
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{wide}" height="{high}" font-size="15" '
        'font-family="DejaVu Sans Mono, Menlo, Consolas, monospace" shape-rendering="crispEdges">',
        "<style>circle { shape-rendering: auto }</style>",
        f'<rect width="{wide}" height="{high}" rx="8" fill="#{theme[1]}"/>',
    ]
    for row in range(screen.lines):
        for column in range(screen.columns):
            x, y = EDGE + column * WIDE, EDGE + row * HIGH
            parts += _cell(x, y, screen.buffer[row][column], theme)
    return "\n".join([*parts, "</svg>\n"])


def main():
    game = "play 4000 --player Ann --bot solved --bot rookie --seed 8 --pace 0 --theme dark"
    with tempfile.TemporaryDirectory() as home:
        with Terminal(*game.split(), FARKLE_HOME=home, TERM="xterm-256color") as terminal:
            for move in ("bank", "bank", "bank", "keep 1"):
                terminal.see('Type "keep"')
                terminal.enter(move)
                time.sleep(2)  # for the bots to play
                terminal.read()
            terminal.press("keep 1 1")
            terminal.see("farkle risk")
        Path(__file__).with_name("game.svg").write_text(svg(terminal.screen), "utf-8")


if __name__ == "__main__":
    main()
