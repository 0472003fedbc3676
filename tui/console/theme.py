"""Colours and glyphs. Nothing is told by colour alone: each style goes with a word or a mark."""

import os
import sys
import unicodedata
from typing import Literal

from rich import box
from rich.cells import cell_len
from rich.text import Text
from rich.theme import Theme

from farkle.frozen import Frozen
from farkle.storage.config import THEMES, load_config
from farkle.words.line import Line

# Numbers in the 256-colour palette. The first of each has a contrast of 3:1 or more on both black
# and white, for when the terminal's background is unknown; then one for dark, and one for light.
_COLOURS = {
    "banner": (134, 177, 91),
    "prompt": (32, 75, 25),
    "other": (30, 80, 23),
    "points": (136, 220, 94),
    "hot": (166, 208, 130),
    "bad": (196, 203, 160),
    "good": (28, 77, 22),
    "warning": (136, 226, 94),
    "chat": (168, 218, 125),
    "faint": (244, 246, 241),
}
_BOLD = {"banner", "prompt", "hot"}


class Look(Frozen):
    """What this terminal can show, and what its user asked for."""

    ascii: bool = False
    plain: bool = False  # words only: no boxes, bars or charts where words will do
    colour: bool = True
    theme: str = "auto"
    backgrounds: bool = False  # the output is a terminal that can fill a cell, even if `plain`

    def glyph(self, fancy: str, simple: str) -> str:
        return simple if self.ascii else fancy

    def spelt(self, text: str) -> str:
        """With `ascii`, even a name loses its accents, and keeps its width."""
        if not self.ascii or text.isascii():
            return text
        letters = (c if c.isascii() else _bare(c) for c in text)
        return "".join(letters)

    def bar(self, share: float, width: int) -> str:
        """A bar that fills this share of `width` cells, unpadded."""
        eighths = round(max(0.0, min(1.0, share)) * width * 8)
        if self.ascii:
            return "#" * ((eighths + 4) // 8)
        return "█" * (eighths // 8) + " ▏▎▍▌▋▊▉"[eighths % 8].strip()

    def column(self, share: float) -> str:
        """One cell of an upright bar, filled to this share of its height."""
        return self.glyph(" ▁▂▃▄▅▆▇█", " ..::++##")[round(max(0.0, min(1.0, share)) * 8)]

    @property
    def overflow(self) -> Literal["crop", "ellipsis"]:
        """How text that is too long is cut."""
        return "crop" if self.ascii else "ellipsis"

    @property
    def box(self) -> box.Box | None:
        """The rule under a table's headings."""
        if self.plain:
            return None
        return _ASCII_HEAD if self.ascii else box.SIMPLE_HEAD

    def colour_number(self, style: str) -> int:
        return _COLOURS[style][THEMES.index(self.theme)]

    @property
    def styles(self) -> Theme:
        styles = {name: f"color({self.colour_number(name)})" for name in _COLOURS}
        styles |= {name: f"bold {styles[name]}" for name in _BOLD}
        return Theme({**styles, "table.header": "bold", "table.title": styles["banner"]})


def styled(line: Line) -> Text:
    """Each role has a style of its own name."""
    return Text.assemble(*((span.text, span.role) for span in line.spans))


def _bare(letter: str) -> str:
    base = unicodedata.normalize("NFD", letter)[0]
    return base if base.isascii() else "?" * cell_len(letter)


_ASCII_HEAD = box.Box("    \n    \n -- \n    \n    \n    \n    \n    \n", ascii=True)


def detect_look(*, ascii: bool = False, plain: bool = False, theme: str = "auto") -> Look:
    dumb = os.environ.get("TERM") in ("dumb", "unknown")
    encoding = (getattr(sys.stdout, "encoding", None) or "ascii").lower()
    if theme == "auto" and (background := os.environ.get("COLORFGBG", "").rpartition(";")[2]):
        theme = {"0": "dark", "8": "dark", "7": "light", "15": "light"}.get(background, "auto")
    return Look(
        ascii=ascii or not encoding.startswith("utf"),
        plain=plain or dumb,
        colour=not (os.environ.get("NO_COLOR") or dumb),
        theme=theme,
        backgrounds=bool(sys.stdout and sys.stdout.isatty()) and not dumb,
    )


def usual_look(*, ascii: bool = False, plain: bool = False, theme: str | None = None) -> Look:
    """As these flags say, or else as the settings do."""
    usual = load_config()
    return detect_look(
        ascii=ascii or usual.ascii, plain=plain or usual.plain, theme=theme or usual.theme
    )
