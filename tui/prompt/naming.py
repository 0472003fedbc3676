"""The keyboard's way to fill in a blank score sheet, for when no phone does."""

from farkle.errors import BadInput
from farkle.rooms.blank_sheet import BlankSheet
from farkle.rooms.commands import NewSheet
from farkle.text import listed
from tui.console.prompts import QUIT_WORDS, is_back, more_names
from tui.session.session import Session

_COMMANDS = (*QUIT_WORDS, "help", "qr", "rules")  # any other word may be someone's name


def is_answer(session: Session, line: str) -> bool:
    """Does this line say who is playing?"""
    blank = session.room.keeps_score and session.room.table is None
    return blank and line.strip().lower() not in _COMMANDS


def answer(session: Session, line: str) -> None:
    """Names in playing order, and then an empty line, which alone takes last time's.

    `ask_players` waits for each line. Here nothing may wait, since a phone can answer meanwhile.
    """
    sheet = session.room
    assert isinstance(sheet, BlankSheet)
    if is_back(line):
        if not sheet.typed:
            raise BadInput(session.view.status.plain)
        session.say(f"{sheet.typed.pop()} is off the list.")
    elif line.strip():
        sheet.typed = more_names(sheet.status.rules, sheet.typed, line.strip())
        session.say(f"Playing: {listed(sheet.typed)}. Type more names, or an empty line to start.")
    elif names := tuple(sheet.typed) or sheet.last_time:
        sheet.obey(NewSheet(names))
    else:
        raise BadInput(session.view.status.plain)
