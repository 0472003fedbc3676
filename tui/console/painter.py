"""Carries what rich draws into prompt_toolkit, as styled text and never as escape codes."""

import re
from functools import lru_cache
from io import StringIO
from typing import Any

from prompt_toolkit.application import Application
from prompt_toolkit.formatted_text import StyleAndTextTuples
from prompt_toolkit.utils import get_cwidth
from rich.cells import cell_len
from rich.console import RenderableType
from rich.style import Style, StyleType
from rich.text import Span, Text

from tui.console.output import console_for
from tui.console.theme import Look

_EMOJI_SEQUENCE = re.compile(
    "[\U0001f1e6-\U0001f1ff]{2}"  # a country's flag
    "|.(?:[\ufe0f\u20e3\U0001f3fb-\U0001f3ff\U000e0020-\U000e007f]|\u200d[^\\w\\s])+"
)


def hurry_escape(app: Application[Any]) -> None:
    """Esc waits only long enough to see whether it begins an arrow's code."""
    app.ttimeoutlen = app.timeoutlen = 0.05


def _one_width(sequence: re.Match[str]) -> str:
    """rich measures a joined emoji whole, and prompt_toolkit part by part. Where the two differ,
    its first part stands for it, in the room that rich has left."""
    emoji, room = sequence[0], cell_len(sequence[0])
    if sum(map(get_cwidth, emoji)) == room:
        return emoji
    return emoji[0] + " " * (room - get_cwidth(emoji[0]))


@lru_cache(maxsize=1024)
def _style(style: Style | None, colour: bool) -> str:
    if not style:
        return ""
    words = [name for name in ("bold", "italic", "underline", "reverse") if getattr(style, name)]
    for ground, paint in (("fg", style.color), ("bg", style.bgcolor)):
        if colour and paint and not paint.is_default:
            words.append(f"{ground}:{paint.get_truecolor().hex}")
    return " ".join(words)


class Painter:
    def __init__(self, look: Look) -> None:
        self.look = look
        self._console = console_for(look, StringIO(), legacy_windows=False)
        self._fragments = lru_cache(maxsize=512)(self._render)

    def style(self, name: str) -> str:
        return _style(self._console.get_style(name), self.look.colour)

    def fragments(self, line: Text) -> StyleAndTextTuples:
        """Remembered, since most lines are the same from one keystroke to the next."""
        return self._fragments(line.plain, line.style, tuple(line.spans))

    def _render(self, words: str, whole: StyleType, spans: tuple[Span, ...]) -> StyleAndTextTuples:
        line = Text(words, whole, spans=list(spans))
        look, base = self.look, self._console.get_style(line.style)
        return [
            (_style(style or base, look.colour), _EMOJI_SEQUENCE.sub(_one_width, look.spelt(text)))
            for text, style, _ in line.render(self._console)
        ]

    def lines(self, drawing: RenderableType, width: int) -> list[Text]:
        """Anything that rich can draw, wrapped to a width."""
        options = self._console.options.update(width=max(1, width))
        return [
            Text.assemble(*((text, style or "") for text, style, _ in line))
            for line in self._console.render_lines(drawing, options, pad=False)
        ]
