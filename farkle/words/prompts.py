"""What a viewer may do now: the buttons, and the sentence that says so."""

from dataclasses import dataclass
from typing import Literal

from farkle.game.actions import Bank
from farkle.game.engine import legal_actions
from farkle.game.state import State
from farkle.game.table import Table
from farkle.words.line import Line, line
from farkle.words.narration import dice_count
from farkle.words.viewer import Controls, Viewer

# What is wanted from this viewer: dice picked, a piggyback taken or not, their first dice
# thrown, or a turn with real dice entered.
Phase = Literal["lobby", "wait", "pick", "offer", "throw", "enter", "over"]


@dataclass(frozen=True, slots=True)
class Button:
    command: str  # as it would be typed
    label: str
    primary: bool = False


def phase_of(table: Table | None, viewer: Viewer) -> Phase:
    if table is None:
        return "lobby"
    state = table.state
    if state.over:
        return "over"
    if state.seat not in viewer.mine or viewer.auto or viewer.paused or not viewer.connected:
        return "wait"
    if state.showing:
        return "pick"
    if table.setup.kind == "score":
        return "enter"
    return "throw" if viewer.to_throw else "wait"


def buttons(table: Table | None, viewer: Viewer) -> tuple[Button, ...]:
    """Only those that can be used now. The first is what a player most likely wants."""
    phase = phase_of(table, viewer)
    first = {
        "lobby": ["start"] if viewer.hosting else [],
        "pick": ["keep", "bank"],
        "offer": ["take", "fresh"],
        "throw": ["throw"],
        "enter": ["farkle"],
        "over": ["again"] if viewer.mine or viewer.network else [],
    }.get(phase, [])
    others = {
        "lobby": ["bot"] if viewer.hosting else [],
        "pick": ["?", "hint"] if viewer.hints else ["?"],
        "offer": ["hint"] if viewer.hints else [],
        "enter": ["roll"],
        "over": ["review"],
    }.get(phase, [])
    if table and table.setup.kind == "score" and viewer.mine and table.entries:
        others.append("undo")
    others += ["rules", "say"] if viewer.network else ["rules"]
    return tuple(
        Button(word, _LABELS.get(word, word.title()), word in first) for word in first + others
    )


_LABELS = {"?": "Keeps", "again": "Play again", "bot": "Add a bot", "say": "Chat"}


def status(table: Table | None, viewer: Viewer) -> Line:
    """What to do now, or what everyone is waiting for. It never suggests which dice to keep."""
    phase = phase_of(table, viewer)
    if not viewer.connected and phase != "over":
        return line("Out of touch with the host. Trying to get back in.", "warning")
    return line(_invitation(table, viewer, phase), "faint")


def _invitation(table: Table | None, viewer: Viewer, phase: Phase) -> str:
    touch = viewer.controls == "touch"
    if table is None:
        if not viewer.hosting:
            return "Waiting for the host to start."
        return "Type start when everyone is in, or bot to fill a seat."
    state = table.state
    if phase == "over":
        if touch:
            return "The game is over."
        undo = "undo, " if table.setup.kind == "score" else ""
        return (
            f"Type again for a rematch, review, {undo}or quit."
            if viewer.mine
            else "Type review, or quit."
        )
    if phase == "pick":
        return _how_to_pick(state, viewer.controls)
    if phase == "enter":
        if touch:
            return f"Enter {state.player.name}'s total for this turn."
        return f"Type the turn's total, farkle, or roll and the {dice_count(state.dice_left)}."
    if viewer.auto:
        return "A bot plays for you." if touch else "A bot plays for you. Type auto to take over."
    return (
        "Here come the dice." if state.seat in viewer.mine else f"It is {state.player.name}'s turn."
    )


def _how_to_pick(state: State, controls: Controls) -> str:
    if controls == "touch":
        return "Tap the dice that you want to score."
    can_bank = any(isinstance(move, Bank) for move in legal_actions(state))
    if controls == "keys":
        typing = "Type keep or bank if you prefer." if can_bank else "You can't bank yet."
        return f"Pick with the arrows and Space, or the mouse. {typing}"
    if can_bank:
        return "Type keep and your dice to throw on, or bank to stop."
    return "Type keep and your dice; you can't bank yet."
