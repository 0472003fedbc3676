"""Dice as people type them, in a move or in a rule."""

import re
import unicodedata

from farkle.rulebook.shapes import FACES

_FIGURES = {str(face): face for face in FACES}
_PLAINER = str.maketrans(
    dict.fromkeys("[](){}/\\|;&·•∙⋅・、", " ")
    | dict.fromkeys("\u2010\u2011\u2012\u2013\u2014\u2015\u2212", "-")
    | dict(zip("⚀⚁⚂⚃⚄⚅", (f" {face} " for face in range(1, 7)), strict=True))
)


def spaced(text: str) -> str:
    """With a space for each bracket or sign that can only part dice, and a figure for each
    picture of one. Commas, dots and dashes have other meanings too, so they stay."""
    return text.translate(_PLAINER).strip()


def squeezed(text: str) -> str:
    """The text cut down to one character for each face or letter, and `-` for a dash or dot."""
    marks = re.sub(r"[\s,]", "", spaced(unicodedata.normalize("NFKC", text))).upper()
    return re.sub("[_.]", "-", marks)


def without_full_stop(text: str) -> str:
    """A dot that stands apart is left, as it may mark a die set aside."""
    return re.sub(r"(?<=\S)\.\s*$", "", text)


def undashed(text: str) -> str:
    """`squeezed`, for dice to keep. A dash that does not just part two dice stays, so that a throw
    like `1 - - 5 - -` is never taken for a keep."""
    return re.sub(r"(?<=\w)-(?=\w)", "", squeezed(without_full_stop(text)))


def faces_in(marks: str, joker: int = 0) -> tuple[int, ...]:
    """The dice of `squeezed` text, in order, with `J` for any `joker`. Empty if it has more."""
    known = _FIGURES | {"J": joker} if joker else _FIGURES
    return tuple(sorted(map(known.__getitem__, marks))) if known.keys() >= set(marks) else ()
