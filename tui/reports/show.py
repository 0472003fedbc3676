"""`farkle show`: a saved game as a score sheet, as JSON or as CSV."""

from collections.abc import Iterator
from typing import Any

from rich.console import Group, RenderableType
from rich.text import Text

from farkle.game.actions import Amendment, End, Take
from farkle.game.table import Table
from farkle.rulebook.presets import title
from farkle.storage import store
from farkle.storage.record import started
from farkle.storage.saved_game import game_of
from farkle.text import printable
from farkle.words import narration
from farkle.words.standings import score_changes, tell_places
from tui.console.output import Output, heading, write_csv
from tui.console.theme import styled
from tui.panels.score_sheet import whole_sheet

_KINDS = {"local": "played here", "network": "over the network", "score": "with real dice"}


def report(out: Output, table: Table) -> None:
    def sheet() -> RenderableType:
        return Group(
            heading(_headline(table)),
            *map(Text, narration.tell_brought(table.state)),
            Text(),
            whole_sheet(table, out.look, out.console.width),
            Text(),
            *_notes(table),
            *(Text(each.plain) for each in tell_places(table.state)),
            *map(styled, narration.tell_ending(table.state)),
            *([] if table.state.over else [Text(narration.tell_dice(table.state))]),
        )

    out.answer(game_of(table).to_dict(), sheet)


def list_games(out: Output) -> None:
    games, lines = [], []
    for path, table in store.games(out.warn):
        games.append({"file": str(path), **game_of(table).to_dict()})
        del games[-1]["moves"]
        scores = narration.standings(table.state) + ("" if table.state.over else " (unfinished)")
        lines += [heading(_headline(table)), Text(f"  {scores}")]
        lines += [Text(f"  {printable(str(path))}", "faint", overflow="fold")]
    out.answer({"games": games}, lambda: Group(*lines) if lines else store.NO_SAVES)


def _notes(table: Table) -> Iterator[Text]:
    """What the sheet's numbers don't tell."""
    for step in table.moves:
        if isinstance(step.action, End):
            yield Text(f"Round {step.before.round}: The game was ended early.", "faint")
        elif isinstance(step.action, Take | Amendment):
            told = narration.tell_move(step, frozenset())[0].plain
            yield Text(f"Round {step.before.round}: {told}", "faint")


def export(table: Table) -> None:
    """A row for each turn and each other change to a score, so that points add up to scores.
    The last two columns are there only if the game has something to put in them."""
    rows = list(_rows(table))
    extra = any(row["note"] or row["dice"] for row in rows)
    columns = ["turn", "round", "player", "points", "score", *(["note", "dice"] if extra else [])]
    write_csv(rows, columns)


def _rows(table: Table) -> Iterator[dict[str, Any]]:
    for change in score_changes(table):
        player = table.state.players[change.seat]
        yield {
            "turn": change.turn,
            "round": change.round,
            "player": player.name,
            "points": change.points,
            "score": change.score,
            "note": change.note or (f"took over {change.took}" if change.took else ""),
            "dice": [die.name for die in player.loadout],
        }


def _headline(table: Table) -> str:
    setup = table.setup
    return f"{started(setup):%Y-%m-%d %H:%M}, {_KINDS[setup.kind]}: {title(table.state.rules)}"
