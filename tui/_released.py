"""Functions of 1.0.0 that gave rich text, kept for old paths. Their successors give plain data."""

from dataclasses import replace
from typing import Any

from rich.text import Text

from farkle.game.actions import Action
from farkle.game.history import Move
from farkle.game.state import State
from farkle.game.table import Corrected, Table
from farkle.rooms.room import Room
from farkle.words import narration, prompts, throw
from farkle.words import preview as previews
from farkle.words.viewer import Viewer
from tui.console.theme import styled


def tell_move(move: Move, mine: frozenset[int]) -> list[Text]:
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
