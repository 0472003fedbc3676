"""The score sheet: a column for each player and a row for each round, as on paper."""

from collections.abc import Sequence

from rich.console import Group, RenderableType
from rich.text import Text

from farkle.game.state import State
from farkle.game.table import Table
from farkle.words.narration import tell_scores
from farkle.words.standings import Cell, Row, sheet
from tui.console.output import first_shown
from tui.console.theme import Look

_LABEL = 6
_NARROWEST, _WIDEST = 12, 16


def fit(text: str, width: int, look: Look, style: str = "", *, right: bool = False) -> Text:
    """Text cut or padded to exactly this many cells."""
    fitted = Text(text, style)
    fitted.truncate(width, overflow=look.overflow)
    fitted.align("right" if right else "left", width)
    return fitted


def columns_for(width: int) -> int:
    return max(1, (width - _LABEL) // _NARROWEST)


def _lines(
    state: State, rows: Sequence[Row], seats: Sequence[int], look: Look, width: int
) -> list[Text]:
    """The names, these rows, and the totals."""
    wide = max(_NARROWEST, min(_WIDEST, (width - _LABEL) // len(seats)))

    def drawn(cell: Cell | None) -> Text:
        if not cell:
            return Text(" " * wide)
        number = (f"#{cell.turn} " if cell.turn else "").rjust(wide - len(cell.text))
        return Text.assemble((number, "faint"), (cell.text, "bad" if cell.lost else ""))

    def row(label: str, entries: list[Text]) -> Text:
        return Text.assemble((f"{label:>{_LABEL}}", "faint"), *entries)

    players = [state.players[seat] for seat in seats]
    names = [
        Text(" ") + fit(p.name, wide - 1, look, "faint" if p.removed else "bold", right=True)
        for p in players
    ]
    return [
        row("Round", names),
        *(row(each.label, [drawn(each.cells[seat]) for seat in seats]) for each in rows),
        row("Total", [Text(f"{player.score:>{wide},}", "bold") for player in players]),
    ]


def recent_rounds(
    state: State, rows: Sequence[Row], look: Look, width: int, height: int
) -> list[Text]:
    """As much of the sheet as fits, around the player to move."""
    order, across = state.playing_order, columns_for(width)
    first = first_shown(order.index(state.seat), len(order), across)
    seats = order[first : first + across]
    more = f' Players {first + 1} to {first + across} of {len(order)}. Type "scores" to see all.'
    foot = [Text(more, "faint")] if len(seats) < len(order) else []
    numbered = any(cell and cell.turn for row in rows for cell in row.cells)
    if numbered and not foot and height > len(rows) + 2:  # it never takes a round's place
        foot = [Text(' #1 is turn 1. To change it, type "edit 1 350".', "faint")]
    if (room := height - 2 - len(foot)) < 1:
        return []
    return _lines(state, rows[-room:], seats, look, width) + foot


def whole_sheet(table: Table, look: Look, width: int) -> RenderableType:
    """In as many blocks as the players need; in plain mode, a sentence for each round."""
    state, rows, order = table.state, sheet(table), table.state.playing_order
    if look.plain:
        lines = [_in_words(state, row) for row in rows]
        return Text("\n".join([*lines, tell_scores(state)]))
    blocks: list[Text] = []
    for first in range(0, len(order), across := columns_for(width)):
        blocks += [Text(), *_lines(state, rows, order[first : first + across], look, width)]
    return Group(*blocks[1:])


def _in_words(state: State, row: Row) -> str:
    entries = ", ".join(
        f"{state.players[seat].name} {cell.text}{_about(cell)}"
        for seat in state.playing_order
        if (cell := row.cells[seat])
    )
    return f"{row.title.capitalize()}: {entries}."


def _about(cell: Cell) -> str:
    note = f", {cell.note}" if cell.note else ""
    return f" (turn {cell.turn}{note})" if cell.turn else ""
