"""The lines around the prompt: the solver's bar, what the keys would do, and the buttons."""

from math import ceil

from rich.text import Text

from farkle.rooms.status import HURRY
from farkle.words.view import View
from tui.console.output import progress_bar
from tui.console.theme import Look
from tui.screens.layout import NARROW
from tui.screens.picking import Picker
from tui.session.narration import BANK_KEY, CHOICES_KEY

_KEYS = {"keep": "Enter", "throw": "Enter", "bank": BANK_KEY}


def solving(share: float, frame: int, look: Look) -> Text:
    return progress_bar("Thinking", share, look, frame).append("  just this once", "faint")


def picked_words(picker: Picker, width: int) -> Text:
    """For an empty prompt: the picked dice as they would be typed, and what each key would do."""
    if not picker.picked:
        return Text(f"  {CHOICES_KEY}" if picker.dice else "", "faint")
    words = Text(f"{picker.verb} {picker.spelt}   " if width >= NARROW or not picker.pick else "")
    if pick := picker.pick:
        for key, move in (_KEYS["keep"], pick.keep), (_KEYS["bank"], pick.bank):
            if move.command:
                words.append(f" {key} ", "reverse").append(f" {move.label}  ")
    return words


def button_row(
    view: View, pointed: str | None, seconds_left: float | None, width: int
) -> tuple[Text, dict[str, range]]:
    """The row, and the columns of each button in it."""
    roomy = width >= NARROW
    offered = {each.command: each.primary for each in view.buttons if each.primary or roomy}
    keys = _KEYS if roomy else {}
    line, columns = Text(" "), {}
    for word, primary in (offered | {"help": False, "quit": False}).items():
        start = len(line)
        line.append(f"[{word}]", "prompt" if primary else "faint")
        columns[word] = range(start, len(line))
        if word == pointed:
            line.stylize("reverse", start)
        line.append(f" {keys[word]}  " if word in keys else " ")
    if seconds_left is not None:  # the page writes it alike, since it ticks between messages
        minutes, seconds = divmod(ceil(seconds_left), 60)
        clock = f"{minutes}:{seconds:02}".rjust(width - len(line) - 1)
        line.append(clock, "bad" if seconds_left <= HURRY else "faint")
    return line, columns
