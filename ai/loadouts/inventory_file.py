"""An inventory file as people keep it: a list, a spreadsheet's export, a Markdown table or JSON."""

import csv
import json
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import pairwise
from pathlib import Path
from typing import Any

from farkle.errors import BadInput, blaming
from farkle.rulebook.dice import Die
from farkle.rulebook.rules import Rules
from farkle.storage.catalogue import count_in, parse_dice_list
from farkle.storage.files import read_text
from farkle.text import listed, quoted, shortened

Row = list[str]
Entry = tuple[str, int]  # what names some dice, and how many times over

_LARGEST_FILE = 1 << 18
_NAME = re.compile(r"(my )?(die|dice)( name| type)?s?|names?|item name")
_VAGUE_NAME = re.compile(r"(my )?(item|inventory)s?( type)?|type|kind")
_COUNT = re.compile(
    r"((die|dice) )?count|qty|quantity|amount|owned|how many|have|copies"
    r"|(number|no|#) (owned|of dice)"
)
_COUNT_OR_ROW = re.compile(r"#|n|no|nr|num|number")
_ROW = re.compile(r"|id|row|index|unnamed 0")
_HEADING = re.compile(rf"{_NAME.pattern}|{_VAGUE_NAME.pattern}|[^\d,;]*:|sep=.|[-=]+")
_RULED = re.compile(r"[\s|:+=-]*")  # under a Markdown table's headings
_LIST_NUMBER = re.compile(r"^\s*\d+[.)]\s+")
_FIRST_NUMBER = re.compile(r'\s*"?(\d{1,6})"?[\s,;]+"?[^\W\dx]')


def read_inventory(path: Path, rules: Rules) -> list[Die]:
    """Raises BadInput, also where the file can be read in two ways."""
    text = read_text(path, _LARGEST_FILE)
    with blaming(path, csv.Error):
        counts = Counter[str]()
        for name, count in _entries(text, rules):
            counts[name] += count
        return parse_dice_list(counts, rules)


def _entries(text: str, rules: Rules) -> list[Entry]:
    lines = ["" if line.lstrip().startswith(("```", "//")) else line for line in text.splitlines()]
    text = "\n".join(lines)
    if re.match(r'\s*(\{|\[\s*["{\[\]])', text):
        text = re.sub(r",(?=\s*+[}\]])", " ", text)  # people leave a comma after the last item
        try:
            return list(_json_entries(json.loads(text, object_pairs_hook=_object)))
        except (ValueError, RecursionError) as error:
            if isinstance(error, BadInput):
                raise
            raise BadInput(f"It is not valid JSON. {shortened(str(error))}.") from None
    if any("|" in line.partition("#")[0] for line in lines):
        return _markdown_entries(lines, rules)
    for delimiter in ",;\t":
        rows = list(csv.reader(lines, delimiter=delimiter, skipinitialspace=True))
        if (entries := _table_entries(rows)) is not None:
            return entries
    return _list_entries(lines)


def _list_entries(lines: Sequence[str]) -> list[Entry]:
    bare = (line for line in lines if line.partition("#")[0].strip(' \t,;"'))
    kept = [line for line in bare if not _HEADING.fullmatch(line.strip(' \t,;"').casefold())]
    numbers = [found[1] if (found := _FIRST_NUMBER.match(line)) else "" for line in kept]
    # With no heading such as "#" to raise a doubt, numbers that only rise are counts.
    if len(kept) > 2 and numbers == [str(n) for n in range(1, len(kept) + 1)]:
        raise BadInput(
            "Its lines begin 1, 2, 3, which may be counts or line numbers. "
            "Write counts like 2x Odd die, and line numbers like 2. Odd die"
        )
    return [(_LIST_NUMBER.sub("", line), 1) for line in kept]


def _markdown_entries(lines: Sequence[str], rules: Rules) -> list[Entry]:
    """The words around a table are passed over, unless they are dice."""
    rows = []
    for line in lines:
        if "|" not in line:
            if _names_dice(line, rules):
                raise BadInput(f"{quoted(line)} is outside the table. Move it in, or delete it.")
        elif not _RULED.fullmatch(line):
            cells = line.strip().removeprefix("|").removesuffix("|").split("|")
            rows.append([cell.strip(" \t*_`") for cell in cells])
    entries = _table_entries(rows)
    return _list_entries(["\t".join(row) for row in rows]) if entries is None else entries


def _names_dice(line: str, rules: Rules) -> bool:
    with suppress(BadInput):
        return bool(line.strip() and parse_dice_list(line, rules))
    return False


def _object(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    for key, times in Counter(key for key, _ in pairs).items():
        if times > 1:
            raise BadInput(f"{quoted(key)} is given twice. Give it once, with its whole count.")
    return dict(pairs)


def _json_entries(value: Any) -> Iterator[Entry]:
    """Names with their counts, a list of names, or a list of rows; alone or under one key."""
    if isinstance(value, dict):
        inner = [each for each in value.values() if isinstance(each, dict | list)]
        if len(inner) == len(value) == 1:
            yield from _json_entries(inner[0])
        else:
            yield from ((name, _count(name, str(count))) for name, count in value.items())
    elif all(isinstance(each, str) for each in value):
        yield from ((name, 1) for name in value)
    else:
        entries = None
        if all(isinstance(each, dict) for each in value):
            keys = list(dict.fromkeys(key for each in value for key in each))[:100]
            rows = [[str(each.get(key, "")) for key in keys] for each in value]
            entries = _under(keys, rows) if _name_column(keys) is not None else None
        if entries is None:
            raise BadInput('Write an inventory in JSON like {"Odd die": 3, "Lucky die": 1}.')
        yield from entries


def _table_entries(rows: Sequence[Row]) -> list[Entry] | None:
    """None if no row is one of column headings. What is above that row is a title."""
    rows = [row for row in rows if any(map(str.strip, row))]
    named = [n for n, row in enumerate(rows) if _name_column(row) is not None]
    counted = (n for n in named if _columns(rows[n], _COUNT) or _columns(rows[n], _COUNT_OR_ROW))
    # With no count, only its shape tells a table from a list that has a title.
    even = (n for n in named[:9] if {len(row) for row in rows[n:]} == {max(len(rows[n]), 2)})
    if (top := next(counted, None)) is None:
        top = next((n for n in even if len(list(filter(str.strip, rows[n]))) > 1), None)
    if top is None:
        return None
    return _under(rows[top], [row for row in rows[top + 1 :] if row != rows[top]])


def _under(headings: Row, rows: Sequence[Row]) -> list[Entry]:
    at = _name_column(headings)
    assert at is not None
    rows = [row for row in rows if _is_a_die(_cell(row, at))]
    names, column = [_cell(row, at) for row in rows], _count_column(headings, rows)
    if column is None:
        return [(name, 1) for name in names]
    return [(name, _count(name, _cell(row, column))) for name, row in zip(names, rows, strict=True)]


def _count_column(headings: Row, rows: Sequence[Row]) -> int | None:
    """None if each row is one die."""
    sure = _columns(headings, _COUNT)
    found = sure or _columns(headings, _COUNT_OR_ROW)
    if len(found) > 1:
        both = listed([quoted(headings[n]) for n in found[:5]])
        raise BadInput(
            f'The columns {both} may each be the count. Name only the right one "Count".'
        )
    if found and not sure and _look_like_row_numbers([_cell(row, found[0]) for row in rows]):
        raise BadInput(
            f"The column {quoted(headings[found[0]])} may hold counts or row numbers. If they are "
            'counts, name it "Count". If not, name it "Row".'
        )
    for n, heading in enumerate(headings if rows and not found else ()):
        if not _ROW.fullmatch(_plain(heading)) and any(_is_whole(_cell(row, n)) for row in rows):
            raise BadInput(
                f'No column is named "Count". If {quoted(heading)} holds the counts, name it '
                '"Count". If not, add such a column.'
            )
    unheaded = [n for n, heading in enumerate(headings) if not found and not heading.strip()]
    for n in unheaded:
        cells = [_cell(row, n) for row in rows]
        if any(map(_is_whole, cells)) and not (n == 0 and _look_like_row_numbers(cells)):
            raise BadInput(
                'A column of numbers has no heading. If they are counts, name it "Count".'
            )
    return found[0] if found else None


def _look_like_row_numbers(cells: Sequence[str]) -> bool:
    """They rise all the way, though deleted rows may have left gaps."""
    numbers = [count for count in map(count_in, cells) if count is not None]
    if len(numbers) < len(cells):  # no row lacks its number
        return False
    rising = all(one < other for one, other in pairwise(numbers))
    return numbers in ([0, 1], [1, 2]) or (rising and len(numbers) > 2)


def _plain(heading: str) -> str:
    return " ".join(re.findall(r"[^\W_]+|#", heading[:100].casefold()))


def _columns(headings: Row, kind: re.Pattern[str]) -> list[int]:
    return [n for n, heading in enumerate(headings) if kind.fullmatch(_plain(heading))]


def _name_column(headings: Row) -> int | None:
    return next(iter(_columns(headings, _NAME) or _columns(headings, _VAGUE_NAME)), None)


def _cell(row: Row, column: int) -> str:
    return row[column].strip() if column < len(row) else ""


def _is_a_die(name: str) -> bool:
    return _plain(name) not in ("", "total", "totals", "sum") and not name.startswith("#")


def _is_whole(cell: str) -> bool:
    return count_in(cell) is not None


def _count(name: str, count: str) -> int:
    if (whole := count_in(count)) is None:
        raise BadInput(f"The count of {quoted(name)} must be a whole number; not {quoted(count)}.")
    return whole
