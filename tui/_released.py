"""Functions of 1.0.0 that gave rich text, kept for old paths. Their successors give plain data."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from rich.text import Text

from farkle.game.actions import Action
from farkle.game.history import Step
from farkle.game.state import State
from farkle.game.table import Corrected, Table
from farkle.rooms.room import Room
from farkle.rulebook.scoring import Dice
from farkle.words import narration, prompts, throw, view
from farkle.words import preview as previews
from farkle.words.viewer import Viewer
from tui.console.theme import Look, styled
from tui.panels import dice_panel
from tui.panels.dice_panel import Scene
from tui.panels.scoreboard import score_lines


def tell_move(move: Step, mine: frozenset[int]) -> list[Text]:
    return [*map(styled, narration.tell_move(move, mine)[: len(move.events)])]


def tell_correction(change: Corrected, table: Table) -> list[Text]:
    return [*map(styled, narration.tell_correction(change, table))]


def tell_ending(state: State) -> list[Text]:
    return [*map(styled, narration.tell_ending(state))]


def tell_start(table: Table) -> list[Text]:
    return [*map(styled, narration.tell_start(table))]


def turn_headline(state: State, mine: frozenset[int]) -> Text:
    return styled(throw.turn_headline(state, mine))


def invitation(room: Room, *, brief: bool = False) -> str:
    hosting = getattr(room, "hosting", False)
    viewer = Viewer(mine=room.mine, controls="typing", hosting=hosting)
    return prompts.status(room.table, viewer).plain


def preview(state: State, action: Action) -> previews.Preview:
    seen = previews.preview(state, action)
    line: Any = styled(seen.line)
    return replace(seen, line=line)


def scene(table: Table, mine: frozenset[int], picked: Dice, tumble: int | None) -> Scene:
    if table.state.showing:
        return dice_panel.throw(table.state, mine, picked)
    if tumble is None:
        return dice_panel.scene_of(throw.last_throw(table, mine))
    return dice_panel.tumbling(table.state, mine, tumble)


def scoreboard(
    state: State, notes: Mapping[int, str], look: Look, width: int, most_rows: int
) -> list[Text]:
    members = {state.players[seat].name: note for seat, note in notes.items()}
    players = view.scoreboard(state, Viewer(members=members))
    return [*score_lines(players, view.goal(state), look, width, most_rows)]
