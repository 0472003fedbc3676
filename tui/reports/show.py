"""`farkle show`: a saved game as a score sheet, as JSON or as CSV."""

import csv
import io
import sys
import unicodedata
from datetime import datetime
from typing import Any

from rich.console import Group, RenderableType
from rich.text import Text

from farkle.game.history import turns
from farkle.game.notation import spell
from farkle.game.table import Table
from farkle.rulebook.rules import title
from farkle.storage import store
from farkle.text import printable
from farkle.words import narration
from tui.console.output import Output, heading
from tui.console.score_sheet import whole_sheet
from tui.console.theme import styled

_KINDS = {"local": "played here", "network": "over the network", "score": "with real dice"}


def report(out: Output, table: Table) -> None:
    def sheet() -> RenderableType:
        return Group(
            heading(_headline(table)),
            Text(),
            whole_sheet(table, out.look, out.console.width),
            Text(),
            *map(styled, narration.tell_ending(table.state)),
            *([] if table.state.over else [Text(narration.tell_dice(table.state))]),
        )

    moves = [spell(move.action) for move in table.moves]
    out.answer({**_standing(table), "moves": moves}, sheet)


def list_games(out: Output) -> None:
    games, lines = [], []
    for path, table in store.games(out.warn):
        games.append({"file": str(path), **_standing(table)})
        scores = narration.standings(table.state) + ("" if table.state.over else " (unfinished)")
        lines += [heading(_headline(table)), Text(f"  {scores}")]
        lines += [Text(f"  {printable(str(path))}", "faint", overflow="fold")]
    out.answer({"games": games}, lambda: Group(*lines) if lines else "There is no saved game yet.")


def export(table: Table) -> None:
    sheet = io.StringIO()
    rows = csv.writer(sheet)
    rows.writerow(["turn", "round", "player", "points", "score"])
    for turn in turns(table.moves):
        name = _no_formula(table.state.players[turn.seat].name)
        rows.writerow([turn.number, turn.round, name, turn.points, turn.score])
    sys.stdout.buffer.write(sheet.getvalue().encode())


def _no_formula(name: str) -> str:
    """A spreadsheet runs a cell that starts like a sum, and some split cells at semicolons."""
    pieces = name.split(";")
    starts = [unicodedata.normalize("NFKC", piece).lstrip(' "')[:1] for piece in pieces]
    risky = [start in ("=", "+", "-", "@") for start in starts]
    return ";".join("'" * risk + piece for risk, piece in zip(risky, pieces, strict=True))


def _headline(table: Table) -> str:
    setup = table.setup
    started = datetime.fromisoformat(setup.started)
    if 1971 < started.year < 3000:  # beyond these, some systems can't give the local time
        started = started.astimezone()
    return f"{started:%Y-%m-%d %H:%M}, {_KINDS[setup.kind]}: {title(setup.rules)}"


def _standing(table: Table) -> dict[str, Any]:
    state = table.state
    return {
        "kind": table.setup.kind,
        "started": table.setup.started,
        "players": [{"name": player.name, "score": player.score} for player in state.players],
        "round": state.round,
        "turn": None if state.over else state.player.name,
        "turn_points": state.stake,
        "dice_left": state.dice_left,
        "showing": state.showing,
        "winners": [state.players[seat].name for seat in state.winners],
    }
