"""Dice, drawn in text."""

from collections.abc import Iterable, Sequence
from functools import lru_cache

from msgspec import Struct
from rich.text import Span, Text

from farkle.rulebook.dice import JOKER
from farkle.rulebook.rules import Dice
from farkle.words.throw import Mood, ShownDie
from tui.console.theme import Look

BLANK = 0  # a die that has yet to be thrown
_PIPS = {
    BLANK: ("   ", "   ", "   "),
    1: ("   ", " o ", "   "),
    2: ("o  ", "   ", "  o"),
    3: ("o  ", " o ", "  o"),
    4: ("o o", "   ", "o o"),
    5: ("o o", " o ", "o o"),
    6: ("o o", "o o", "o o"),
    JOKER: ("x x", " J ", "x x"),
}
# A die's body, in the 256-colour palette. Its pips are black, so it reads on any background.
_BODY = {"idle": 250, "scores": 220, "picked": 77, "farkle": 203, "hot": 208, "other": 80}
# Corners and sides, where there is no colour: top left, top, top right, side, bottom left, right.
_LIGHT, _HEAVY, _DOUBLE = "╭─╮│╰╯", "┏━┓┃┗┛", "╔═╗║╚╝"
_OUTLINE = {"scores": _HEAVY, "other": _HEAVY, "picked": _DOUBLE, "hot": _DOUBLE}
_ASCII_OUTLINE = {_LIGHT: ".-.|''", _HEAVY: "+=+|++", _DOUBLE: "######"}


class Size(Struct, frozen=True):
    width: int
    height: int


SMALL, MEDIUM, LARGE = Size(5, 3), Size(9, 5), Size(14, 7)
MEDIUM_ROWS, _LARGE_ROWS = 10, 22  # that they need, with what is shown around them


def size_for(count: int, width: int, rows: int) -> Size:
    """The largest at which so many dice fit."""
    if rows >= _LARGE_ROWS and width >= count * (LARGE.width + 1) + 20:
        return LARGE
    return MEDIUM if rows >= MEDIUM_ROWS and width >= count * (MEDIUM.width + 1) else SMALL


def _body(mood: Mood) -> str:
    return f"color(16) on color({_BODY[mood]})"


def _face(face: int, size: Size, look: Look) -> list[str]:
    if size == SMALL:
        return [f" {face or ' '} "]
    pip = look.glyph("●", "O") if size == MEDIUM else look.glyph("██", "()")
    gap = " " * len(pip)
    marks = {"o": pip, " ": gap, "x": "*" * len(pip), "J": "J".center(len(pip))}
    places = ([marks[place] for place in row] for row in _PIPS[face])
    rows = [gap.join(row).center(size.width - 2) for row in places]
    blank = " " * (size.width - 2)
    return rows if size == MEDIUM else [rows[0], blank, rows[1], blank, rows[2]]


@lru_cache(maxsize=512)
def _drawn(face: int, letter: str, mood: Mood, size: Size, look: Look) -> list[Text]:
    inner = size.width - 2
    rows = _face(face, size, look)
    edge, body = f"color({_BODY[mood]})", _body(mood)
    if look.colour and not look.ascii:
        middle = [Text.assemble(("▐", edge), (row, body), ("▌", edge)) for row in rows]
        return [
            Text(f"▗{letter.center(inner, '▄')}▖", edge),
            *middle,
            Text(f"▝{'▀' * inner}▘", edge),
        ]
    outline = _OUTLINE.get(mood, _LIGHT)
    left, top, right, side, foot, toe = list(look.glyph(outline, _ASCII_OUTLINE[outline]))
    lines = [left + letter.center(inner, top) + right, *(side + row + side for row in rows)]
    return [Text(line, body) for line in (*lines, foot + top * inner + toe)]


@lru_cache(maxsize=256)
def _label(die: ShownDie, size: Size, look: Look, *, pointed: bool) -> Text:
    words = f"{die.face} {die.label}".strip()
    if size == SMALL:
        words = {"": "", "scores": "*"}.get(die.label, look.glyph("▲▲▲", "^^^"))
    styles = {"scores": "points", "picked": "good", "farkle": "bad", "idle": "faint"}
    style = styles.get(die.mood, die.mood)
    if not pointed:
        return Text(words.center(size.width), style)
    label = Text((look.glyph("▸", ">") + words).center(size.width), style)
    label.stylize("reverse")
    return label


def row_of_dice(
    dice: Sequence[ShownDie],
    size: Size,
    look: Look,
    *,
    labels: bool = True,
    cursor: int | None = None,
) -> list[Text]:
    """Dice side by side with a space between, and a line of labels beneath."""
    blank = Text(" " * size.width)
    columns = [
        [
            *_drawn(die.face, die.letter, die.mood, size, look),
            _label(die, size, look, pointed=n == cursor) if labels else blank,
        ]
        for n, die in enumerate(dice)
    ]
    return [_spaced(column[n] for column in columns) for n in range(size.height + 1)]


def _spaced(parts: Iterable[Text]) -> Text:
    """As `Text(" ").join` does, in a third of the time: this is drawn at every keystroke."""
    words, spans = "", list[Span]()
    for part in parts:
        at = len(words)
        spans.append(Span(at, at + len(part.plain), part.style))
        spans += [span.move(at) for span in part.spans]
        words += part.plain + " "
    return Text(words[:-1], spans=spans)


def chips(dice: Dice, look: Look, mood: Mood = "picked") -> Text:
    """Dice in one line, for those set aside."""
    if not look.colour:
        return Text("".join(f"[{face}]" for face in dice))
    return Text(" ").join(Text(f" {face} ", _body(mood)) for face in dice)
