"""From a typed line to a line in the save. A keyboard and a phone are read by the same code."""

import re
from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from farkle.errors import BadInput, IllegalAction
from farkle.game.actions import Decision, Entry
from farkle.game.notation import parse
from farkle.game.refusals import NO_DICE
from farkle.game.state import State
from farkle.rulebook.dice import JOKER
from farkle.rulebook.typed_dice import faces_in, undashed
from farkle.text import quoted
from farkle.words import scorekeeping as score
from farkle.words.moves import (
    BANK_WORDS,
    BEFORE_DICE,
    KEEP_WORDS,
    ROLL_WORDS,
    bank_from,
    keep_from,
    roll_from,
    spoken,
)

Read = Callable[[State, str], Entry]  # given what follows the entry's word


class Reader(NamedTuple):
    read: Read
    aliases: tuple[str, ...] = ()


def _as_saved(word: str) -> Read:
    """For an entry that is typed just as a save spells it."""
    return lambda state, rest: parse(f"{word} {rest}")


def _old_turn(word: str) -> Read:
    return lambda state, rest: score.turn_from(state, word, rest)


READERS = {
    "total": Reader(score.total_from),
    "farkle": Reader(_as_saved("farkle"), score.LOST_TURN),
    "roll": Reader(roll_from, ROLL_WORDS[1:]),
    "keep": Reader(keep_from, KEEP_WORDS[1:]),
    "bank": Reader(bank_from, BANK_WORDS[1:]),
    "take": Reader(_as_saved("take"), ("piggyback",)),
    "fresh": Reader(_as_saved("fresh"), ("afresh",)),
    "undo": Reader(_as_saved("undo"), ("u", "oops", "back")),
    "redo": Reader(_as_saved("redo")),
    "edit": Reader(_old_turn("edit"), ("fix", "correct", "change")),
    "insert": Reader(_old_turn("insert")),
    "delete": Reader(_as_saved("delete")),
    "adjust": Reader(score.adjust_from),
    "skip": Reader(score.skip_from),
    "add": Reader(score.add_from),
    "remove": Reader(score.remove_from, ("kick", "drop")),
    "move": Reader(score.move_from),
    "swap": Reader(score.swap_from, ("switch",)),
    "rename": Reader(score.rename_from),
    "target": Reader(_as_saved("target")),
    "end": Reader(_as_saved("end"), ("finish",)),
}
# Whole lines, while a piggyback is on offer.
_ANSWERS = dict.fromkeys(("yes", "y", "take it"), "take")
_ANSWERS |= dict.fromkeys(("no", "n", "pass", "start fresh"), "fresh")
_BY_WORD = {word: each.read for name, each in READERS.items() for word in (name, *each.aliases)}
_BY_WORD["total"] = partial(score.total_from, keyboard=False)
_RUN_ON = rf"(?i)^({'|'.join(ROLL_WORDS + KEEP_WORDS + BANK_WORDS)}){BEFORE_DICE}"


def sheet_entry(state: State, line: str) -> Entry:
    """The entry that a phone's line makes on a score sheet. Raises FarkleError."""
    word, rest = split_sheet_line(state, line.strip(), lambda word: word.lower() in _BY_WORD)
    if not (read := _BY_WORD.get(word.lower())):
        raise BadInput(f"{quoted(line)} is not a move.")
    return read(state, rest)


def decision_from(state: State, line: str) -> Decision | None:
    """The keep, bank, take or fresh that a line asks for, if any. Raises FarkleError."""
    word, rest = split_line(line, on_offer=bool(state.offer))
    for name in ("take", "fresh") if state.offer else ("keep", "bank"):
        if word.lower() in (name, *READERS[name].aliases):
            return move if isinstance(move := READERS[name].read(state, rest), Decision) else None
    return None


def split_line(line: str, *, on_offer: bool) -> tuple[str, str]:
    """The word that says what a line asks for, and the rest of the line. `on_offer`: whoever typed
    it has a piggyback to take or leave."""
    if on_offer and (answer := _ANSWERS.get(" ".join(line.lower().split()))):
        return answer, ""
    line = re.sub(_RUN_ON, r"\1 ", line)
    return spoken(line) or _first_word(line)


def split_sheet_line(
    state: State, line: str, is_command: Callable[[str], object]
) -> tuple[str, str]:
    """`split_line` for a score sheet, where a total or a throw needs no word before it."""
    if command := score.bare_entry(state, line):
        return command, line
    if names_a_player(state, line, is_command):
        return "total", line
    if line.lower() == "end":
        return line, ""
    word, rest = split_line(line, on_offer=bool(state.offer))
    if word == "bank" and _is_total(state, rest):
        return "total", rest
    if word in ("keep", "bank") and not state.showing and not state.offer:
        if word == "keep" and not rest:
            return "roll", ""
        if not state.stake:
            raise IllegalAction(f'{NO_DICE} Type the turn\'s total, "farkle", or "skip".')
    return word, rest


def names_a_player(state: State, line: str, is_command: Callable[[str], object]) -> bool:
    """Is it a name and then more, like `Raj 500`? A command's word comes before a name."""
    named = not is_command(_first_word(line)[0]) and score.after_name(state, line)
    return bool(named and named[1])


def _first_word(line: str) -> tuple[str, str]:
    word = re.split(r"(?<=.)(?=[\s\d,(\[])", line, maxsplit=1)[0]
    return word, line[len(word) :].strip()


def _is_total(state: State, typed: str) -> bool:
    """After `bank`, as on a line of their own, but digits that could be kept are dice."""
    kept = faces_in(undashed(typed), JOKER) if state.showing else len(typed) == 1
    return not kept and typed[:1].isdigit() and score.bare_entry(state, typed) == "total"
