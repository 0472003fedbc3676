"""Reading a race game's board, shipped or the user's own, as people really write it."""

import math
import re
from contextlib import suppress
from itertools import pairwise
from pathlib import Path
from typing import Annotated, Any, Literal

import msgspec
from msgspec import Meta

from farkle.errors import BadInput, blaming
from farkle.storage.toml import known_key, once_each, plain_key, read_own_toml, read_toml
from farkle.storage.typed_paths import named_file
from farkle.text import did_you_mean, listed, number, quoted, shortened

MOST_SQUARES = 10_000
MOST_DRAWS = 200

_SHIPPED = Path(__file__).with_name("boards")
_SPELLINGS = {"color": "colour", "colors": "colours", "uncolored": "uncoloured", "go_to": "goto"}
_WORDS = ("finish", "colour", "colours")
_TERMS = {
    "`int | null`": "a whole number",
    "`str | null`": "a word",
    "`int`": "a whole number",
    "`float`": "a number",
    "`str`": "a word",
    "`array`": "a list",
    "`object`": "a table like { step = 1 }",
    "Object missing required field": "It needs the key",
    "Invalid enum value": 'Expected "reach" or "exact", got',
}


class Draw(msgspec.Struct, frozen=True):
    step: Annotated[int, Meta(ge=-MOST_SQUARES, le=MOST_SQUARES)] | None = None
    goto: int | None = None
    colour: str | None = None
    times: Annotated[int, Meta(ge=1, le=MOST_SQUARES)] = 1
    weight: Annotated[float, Meta(ge=0, le=1e9)] = 1


class Board(msgspec.Struct, frozen=True):
    squares: Annotated[int, Meta(ge=1, le=MOST_SQUARES)]
    draws: Annotated[tuple[Draw, ...], Meta(min_length=1, max_length=MOST_DRAWS)]
    finish: Literal["reach", "exact"] = "reach"
    jumps: tuple[tuple[int, int], ...] = ()
    colours: tuple[str, ...] = ()
    uncoloured: tuple[int, ...] = ()
    sticky: tuple[int, ...] = ()


def shipped() -> list[str]:
    return sorted(file.stem for file in _SHIPPED.glob("*.toml"))


def load_board(source: str) -> Board:
    """A shipped board by name, or a file. Raises BadInput."""
    name, names = plain_key(source).replace("_", "-"), shipped()
    if path := named_file(source, known=name in names):
        written = read_toml(path)
    elif name in names:
        written = read_own_toml(path := _SHIPPED / f"{name}.toml")
    else:
        advice = did_you_mean(name, names) or f"The boards are {listed(names)}."
        raise BadInput(f"There is no board or board file called {quoted(source)}. {advice}")
    with blaming(path):
        try:
            return _checked(msgspec.convert(_tidied(written, Board.__struct_fields__), Board))
        except msgspec.ValidationError as error:
            raise BadInput(_in_words(str(error))) from None


def _tidied(table: dict[str, Any], known: tuple[str, ...]) -> dict[str, Any]:
    """With keys, words and numbers in their usual spellings."""
    keys = (known_key(_SPELLINGS.get(plain_key(written), written), known) for written in table)
    given = once_each(zip(keys, table.values(), strict=True))
    return {key: _value(key, value) for key, value in given.items()}


def _value(key: str, value: object, depth: int = 0) -> object:
    if isinstance(value, list) and depth < 2:
        return [_value(key, item, depth + 1) for item in value]
    if isinstance(value, dict) and key == "draws":
        return _tidied(value, Draw.__struct_fields__)
    if not isinstance(value, str) or key == "draws":
        return value
    if key in _WORDS:
        return " ".join(value.casefold().split())
    if key == "weight":
        with suppress(ValueError):
            if math.isfinite(weight := float(value)):
                return weight
    with blaming(key):
        return number(value)


def _in_words(fault: str) -> str:
    what, _, where = fault.partition(" - at `$.")
    for term, words in _TERMS.items():
        what = what.replace(term, words)
    where = re.sub(r"\[(\d+)\]\.?", lambda n: f", entry {int(n[1]) + 1} ", where).strip("` ")
    return f"{where}: {shortened(what)}.".replace(" ,", ",").removeprefix(": ")


def _on_board(key: str, squares: list[int], least: int, most: int) -> None:
    for square in squares:
        if not least <= square <= most:
            raise BadInput(f"{key}: square {square:,} is not from {least} to {most:,}.")


def _check_draw(board: Board, draw: Draw, where: str) -> None:
    if [draw.step, draw.goto, draw.colour].count(None) != 2:
        raise BadInput(f'{where} needs just one of "step", "goto" and "colour".')
    if draw.goto is not None:
        _on_board(where, [draw.goto], 0, board.squares)
        if draw.times > 1:
            raise BadInput(
                f'{where}: "times" only works with "step" or "colour". For more cards, use '
                '"weight".'
            )
    if draw.colour is not None and draw.colour not in board.colours:
        advice = did_you_mean(draw.colour, board.colours)
        raise BadInput(f"{where}: {quoted(draw.colour)} is not among the colours. {advice}".strip())


def _checked(board: Board) -> Board:
    """What the types can't say: that the entries agree with each other."""
    for place, draw in enumerate(board.draws, 1):
        _check_draw(board, draw, f"draws, entry {place}")
    if not any(draw.weight for draw in board.draws):
        raise BadInput("Every draw has a weight of 0.")
    starts = sorted(start for start, _ in board.jumps)
    _on_board("jumps", starts, 1, board.squares - 1)
    _on_board("jumps", [end for _, end in board.jumps], 0, board.squares)
    if twice := [one for one, other in pairwise(starts) if one == other]:
        raise BadInput(f"jumps: there are two from square {twice[0]:,}.")
    _on_board("uncoloured", list(board.uncoloured), 1, board.squares)
    _on_board("sticky", list(board.sticky), 1, board.squares - 1)
    if bare := set(board.sticky) & set(board.uncoloured if board.colours else board.sticky):
        raise BadInput(
            f"sticky: square {min(bare):,} has no colour, so a player could never leave it."
        )
    return board
