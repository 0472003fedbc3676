"""What a viewer may do now: the buttons, and the sentence that says so."""

from functools import cache
from typing import Literal

from msgspec import Struct

from farkle.game.actions import Bank, Take
from farkle.game.engine import apply, legal_actions
from farkle.game.refusals import GAME_OVER, LAST_THROW
from farkle.game.state import State
from farkle.game.table import Table
from farkle.rooms.pausing import PAUSED, pause_news
from farkle.rooms.status import RoomStatus, news_of
from farkle.storage.full_game import is_short
from farkle.text import listed
from farkle.words.line import Line, line
from farkle.words.moves import dice_due, keep_or_bank, letters_due
from farkle.words.preview import dice_and_risk
from farkle.words.viewer import Controls, Viewer

# What is wanted from this viewer: dice picked, a piggyback taken or not, their first dice
# thrown, or a turn with real dice entered.
Phase = Literal["lobby", "wait", "pick", "offer", "throw", "enter", "over"]
WHO_IS_PLAYING = "Who is playing?"
NOT_LET_IN_YET = "Waiting for the host to let you in."
PICK_KEYS = "Pick with the arrows and Space"


class Button(Struct, frozen=True, gc=False):
    command: str  # as it would be typed
    primary: bool = False


def phase_of(table: Table | None, viewer: Viewer) -> Phase:
    if table is None:
        return "lobby"
    state = table.state
    if state.over:
        return "over"
    if (
        state.seat not in viewer.status.mine
        or viewer.auto
        or viewer.status.paused
        or not viewer.status.connected
    ):
        return "wait"
    if state.showing:
        return "pick"
    if state.offer:
        return "offer"
    if table.setup.kind == "score":
        return "enter"
    return "throw" if viewer.status.to_throw else "wait"


def admitted(table: Table | None, status: RoomStatus) -> bool:
    """False while someone waits to be let in, and knows nothing of the table."""
    return status.connected or bool(table or status.lobby.members)


def enters_scores(table: Table, status: RoomStatus) -> bool:
    """Are real dice entered here? Someone who watches a score sheet enters none."""
    return table.setup.kind == "score" and bool(status.mine)


def buttons(table: Table | None, viewer: Viewer, phase: Phase) -> tuple[Button, ...]:
    """Only those that can be used now. The first is what a player most likely wants."""
    lobby = viewer.lobby
    first, others = _for_the_phase(table, viewer, phase)
    if viewer.status.can_take_over:
        first = ["host"]
    elif viewer.status.paused and viewer.may_pause:
        first = ["pause"]
    elif lobby and viewer.status.lobby.only_watches(viewer.status.name):
        first.append("sit")
    if table and phase == "over" and (full := _full_game(table, viewer)):
        first = [full, *first]
    if viewer.status.mode and phase == "over":
        first, others = [*viewer.status.mode.commands[:1]], [*viewer.status.mode.commands[1:]]
    if table and viewer.status.can_undo and enters_scores(table, viewer.status):
        others.append("undo")
    if viewer.controls != "touch" and viewer.runs_table and len(viewer.status.lobby.wishes) == 1:
        others = ["yes", "no", *others]
    others += ["rules", "say"] if viewer.network else ["rules"]
    return _in_a_row(tuple(first), tuple(others))


def turn_buttons(viewer: Viewer) -> list[str]:
    """Those for a usual throw, which a phone keeps in place between its turns."""
    first, others = _for_the_phase(None, viewer, "pick")
    return first + others


def _for_the_phase(
    table: Table | None, viewer: Viewer, phase: Phase
) -> tuple[list[str], list[str]]:
    """The main buttons, and the others."""
    hint = ["hint"] if viewer.status.hints else []
    match phase:
        case "pick":
            return ["bank"] if table and table.state.must_bank else ["keep", "bank"], ["?", *hint]
        case "offer":
            return ["take", "fresh"], hint
        case "throw":
            return ["throw"], []
        case "enter":
            return ["farkle"], ["roll"]
        case "over":
            again = ["again"] if viewer.may_ask_again else []
            return again, ["bot", "review"] if viewer.runs_table else ["review"]
        case "lobby" if viewer.runs_table:
            return ["start"], ["bot"]
    return [], []


@cache
def _in_a_row(first: tuple[str, ...], others: tuple[str, ...]) -> tuple[Button, ...]:
    return tuple(Button(word, word in first) for word in first + others)


def _full_game(table: Table, viewer: Viewer) -> str:
    """What to type for one, if it is offered: after the short game that `farkle play` deals."""
    status, rules = viewer.status, table.state.rules
    can_ask = status.mine and not status.mode and viewer.controls != "touch"
    longer = is_short(rules) and status.full_target > rules.target
    return f"again {status.full_target}" if can_ask and longer else ""


def status(table: Table | None, viewer: Viewer, phase: Phase) -> Line:
    """What to do now, or what everyone is waiting for. It never suggests which dice to keep."""
    if viewer.status.can_take_over:
        return line(
            'The host is gone. Wait for them, or type "host" to take over the table.', "warning"
        )
    lobby, typing = viewer.status.lobby, viewer.controls != "touch"
    if typing and viewer.runs_table and lobby.wishes and phase in ("lobby", "wait", "over"):
        return line(news_of(lobby.wishes[:1], len(lobby.wishes)), "warning")
    if not admitted(table, viewer.status):
        return line(NOT_LET_IN_YET, "warning")
    if not viewer.status.connected and phase != "over":
        return line(connection_lost(viewer.status.on_a_server), "warning")
    if table is None and not viewer.network:
        ways = "Enter the players on a phone. Or type the names here, then an empty line."
        return line(WHO_IS_PLAYING if viewer.controls == "touch" else ways, "prompt")
    if table is None:
        return line(_how_to_start(viewer), "faint")
    state = table.state
    match phase:
        case "over":
            return line(_what_next(table, viewer), "faint")
        case "pick":
            return line(_how_to_pick(state, viewer.controls), "faint")
        case "enter":
            return line(_how_to_enter(state, viewer), "faint")
        case "offer":
            return line(_how_to_answer(state, viewer.controls), "prompt")
        case "throw":
            how = "tap Throw" if viewer.controls == "touch" else "press Enter to throw"
            return line(f"Your dice, {state.player.name}: {how}.", "prompt")
    return _waiting(state, viewer)


def or_by_hand(page_url: str, room_code: str | None) -> Line:
    """What follows "scan". The address's secret is too long to type, so the page takes a code."""
    address = line(", or open ", "", (page_url.partition("//")[2].partition("/")[0], "banner"))
    code = line(" and type ", "", (room_code, "banner")) if room_code else Line()
    return Line(address.spans + code.spans)


def connection_lost(on_a_server: bool) -> str:
    return f"Lost the connection to the {'server' if on_a_server else 'host'}. Reconnecting."


def _how_to_start(viewer: Viewer) -> str:
    lobby = viewer.status.lobby
    if not viewer.runs_table:
        who = (
            listed(lobby.cohosts, "or")
            if lobby.cohosts and not lobby.host_is_seated
            else "the host"
        )
        return f"Waiting for {who} to start."
    if viewer.controls == "touch":
        return "Tap Start when everyone is in."
    return 'Type "start" when everyone is in, or "bot" to add a computer player.'


def bot_plays(*, typing: bool) -> str:
    return "A bot plays for you." + (' Type "auto" to play for yourself again.' if typing else "")


def _waiting(state: State, viewer: Viewer) -> Line:
    typing = viewer.controls != "touch"
    if viewer.status.paused:
        may_go_on = typing and viewer.may_pause
        return line(pause_news(True, in_charge=True) if may_go_on else PAUSED, "warning")
    if viewer.auto:
        return line(bot_plays(typing=typing), "faint")
    if state.seat in viewer.status.mine:
        return line("Here come the dice.", "faint")
    return line(f"It is {state.player.name}'s turn.", "faint")


def _what_next(table: Table, viewer: Viewer) -> str:
    if viewer.controls == "touch":
        return GAME_OVER
    if viewer.status.mode:
        return viewer.status.mode.what_next
    if not viewer.may_ask_again:
        return 'Type "review" to see how it was played, or "quit".'
    if again := _full_game(table, viewer):
        full = f'Type "{again}" for a full game to {viewer.status.full_target:,}.'
        return f'{full} Or "again", "review" or "quit".'
    if viewer.runs_table:
        return 'Type "again" for a rematch, "help" for ways to change it, or "quit".'
    undo = '"undo", ' if viewer.status.can_undo else ""
    again = "to vote for" if viewer.network else "for"
    return f'Type "again" {again} a rematch, "review", {undo}or "quit".'


def _how_to_enter(state: State, viewer: Viewer) -> str:
    if viewer.controls == "touch":
        so_far = f", including the {state.stake:,} at stake" if state.stake else ""
        return f"Enter {state.player.name}'s total for this turn{so_far}."
    dice = _faces_due(state)
    if viewer.bare_dice:
        return f'Type {dice} for advice, or the turn\'s total, or "farkle".'
    return f'Type the turn\'s total, "farkle", or "roll" and {dice}.'


def how_to_tap_a_throw(state: State) -> str:
    return f"Tap {_faces_due(state)}{'' if letters_due(state) else ' thrown'}."


def _faces_due(state: State) -> str:
    if state.uncounted:
        return "the dice in the order of their letters" if letters_due(state) else "the dice"
    return f"the faces of {dice_due(state)}" if letters_due(state) else f"the {dice_due(state)}"


def _how_to_answer(state: State, controls: Controls) -> str:
    taken, _ = apply(state, Take())
    offer = f"{state.player.name}: take the {taken.stake:,}"
    if due := dice_and_risk(taken):
        offer += f" and {due.dice} ({due.risk} risk)"
    how = "" if controls == "touch" else ' Type "take" or "fresh".'
    return f"{offer}, or fresh?{how}"


def _how_to_pick(state: State, controls: Controls) -> str:
    if state.must_bank:
        how = "Tap Bank" if controls == "touch" else 'Type "bank"'
        return f"{LAST_THROW} {how}."
    if controls == "touch":
        return "Tap the dice that you want to score."
    can_bank = any(isinstance(move, Bank) for move in legal_actions(state))
    if controls == "keys":
        typing = 'Type "keep" or "bank".' if can_bank else "You can't bank yet."
        return f"{PICK_KEYS}, or click. {typing}"
    if can_bank:
        return keep_or_bank(example=False)
    return 'Type "keep" and your dice; you can\'t bank yet.'
