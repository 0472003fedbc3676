"""The score sheet: a column for each player and a row for each round, as on paper."""

from collections.abc import Sequence

from rich.console import Group, RenderableType
from rich.text import Text

from farkle.game.history import Turn, turns
from farkle.game.state import State
from farkle.game.table import Table
from farkle.words.narration import standings
from tui.console.theme import Look

_LABEL = 6
_NARROWEST, _WIDEST = 12, 16


def fit(text: str, width: int, look: Look, style: str = "", *, right: bool = False) -> Text:
    """Text cut or padded to exactly this many cells."""
    fitted = Text(text, style)
    fitted.truncate(width, overflow="crop" if look.ascii else "ellipsis")
    fitted.align("right" if right else "left", width)
    return fitted


def columns_for(width: int) -> int:
    return max(1, (width - _LABEL) // _NARROWEST)


def _points(turn: Turn) -> str:
    return f"{turn.points:,}" if turn.points else "farkle"


def sheet_lines(
    state: State, played: Sequence[Turn], seats: range, look: Look, width: int
) -> list[Text]:
    """The names, a line for each round of these turns, and the totals."""
    wide = max(_NARROWEST, min(_WIDEST, (width - _LABEL) // len(seats)))
    cells = {(turn.round, turn.seat): turn for turn in played}

    def cell(round_: int, seat: int) -> Text:
        if not (turn := cells.get((round_, seat))):
            return Text(" " * wide)
        points, number = _points(turn), f"#{turn.number} "
        padded = number.rjust(wide - len(points))
        return Text.assemble((padded, "faint"), (points, "bad" if turn.farkled else ""))

    def row(label: str, entries: list[Text]) -> Text:
        return Text.assemble((f"{label:>{_LABEL}}", "faint"), *entries)

    players = [state.players[seat] for seat in seats]
    names = [Text(" ") + fit(p.name, wide - 1, look, "bold", right=True) for p in players]
    rounds = sorted({turn.round for turn in played})
    return [
        row("Round", names),
        *(row(str(round_), [cell(round_, seat) for seat in seats]) for round_ in rounds),
        row("Total", [Text(f"{player.score:>{wide},}", "bold") for player in players]),
    ]


def recent_rounds(table: Table, look: Look, width: int, rows: int) -> list[Text]:
    """As much of the sheet as fits, around the player to move."""
    state, across, played = table.state, columns_for(width), turns(table.moves)
    count = len(state.players)
    first = max(0, min(state.seat - across // 2, count - across))
    seats = range(first, min(first + across, count))
    rounds = rows - (2 if len(seats) == count else 3)
    if rounds < 1:
        return []
    recent = [turn for turn in played if turn.round > played[-1].round - rounds]
    lines = sheet_lines(state, recent, seats, look, width)
    if len(seats) < count:
        more = f" Players {first + 1} to {seats.stop} of {count}. Type scores for the whole sheet."
        lines.append(Text(more, "faint"))
    return lines


def whole_sheet(table: Table, look: Look, width: int) -> RenderableType:
    """In as many blocks as the players need; in plain mode, a sentence for each round."""
    state, played = table.state, turns(table.moves)
    if look.plain:
        rounds: dict[int, list[str]] = {}
        for turn in played:
            entry = f"{state.players[turn.seat].name} {_points(turn)} (turn {turn.number})"
            rounds.setdefault(turn.round, []).append(entry)
        lines = [f"Round {n}: {', '.join(entries)}." for n, entries in rounds.items()]
        return Text("\n".join([*lines, f"Scores: {standings(state)}."]))
    count, across = len(state.players), columns_for(width)
    blocks: list[Text] = []
    for first in range(0, count, across):
        seats = range(first, min(first + across, count))
        blocks += [Text(), *sheet_lines(state, played, seats, look, width)]
    return Group(*blocks[1:])
