"""One spelling for moves, shared by the prompt, the save file and the network."""

import re
import unicodedata
from functools import lru_cache

from farkle.errors import BadInput
from farkle.game.actions import Add, Bank, Edit, Entry, Farkle, Keep, Redo, Roll, Total, Undo
from farkle.rulebook.scoring import Dice
from farkle.text import number, player_name, quoted


def spell_dice(dice: Dice) -> str:
    return " ".join(map(str, dice))


def spell(entry: Entry) -> str:
    match entry:
        case Roll(dice) | Keep(dice) | Bank(dice):
            return f"{type(entry).__name__.lower()} {spell_dice(dice)}"
        case Total(points):
            return f"total {points}"
        case Add(name):
            return f"add {name}"
        case Edit(turn, total):
            return f"edit {turn} {total.points if isinstance(total, Total) else 'farkle'}"
    return type(entry).__name__.lower()


def parse_dice(text: str) -> Dice:
    """Faces typed as `1 5 5`, `155` or `1,5,5`."""
    faces = re.sub(r"[\s,]", "", unicodedata.normalize("NFKC", text))
    if not faces:
        raise BadInput("Say which dice, like 1 5 5.")
    if not re.fullmatch("[1-6]+", faces):
        raise BadInput(f"Dice are the faces 1 to 6, like 1 5 5; not {quoted(text.strip())}.")
    if len(faces) > 6:
        raise BadInput(f"That is {len(faces)} dice; there are never more than 6.")
    return tuple(sorted(map(int, faces)))


def parse_total(text: str) -> Total | Farkle:
    if re.search(r"\d\d\s+[1-9]", text):  # 450 300 is two turns far more often than 450,300
        raise BadInput(f"Enter one turn's total at a time, not {quoted(text.strip())}.")
    points = 0 if text.strip().lower() == "farkle" else number(text)
    return Total(points) if points else Farkle()


@lru_cache(maxsize=4096)
def parse(text: str) -> Entry:
    """The entry that a text spells. Raises BadInput; whether it is legal is the table's to say."""
    word, _, rest = " ".join(text.split()).partition(" ")
    match word.lower():
        case "roll":
            return Roll(parse_dice(rest))
        case "keep":
            return Keep(parse_dice(rest))
        case "bank":
            return Bank(parse_dice(rest))
        case "total":
            return parse_total(rest)
        case "add":
            return Add(player_name(rest))
        case "edit":
            turn, _, total = rest.partition(" ")
            if not total:
                raise BadInput("Give the turn's number and its right total, like: edit 3 450.")
            return Edit(number(turn), parse_total(total))
        case "farkle" if not rest:
            return Farkle()
        case "undo" if not rest:
            return Undo()
        case "redo" if not rest:
            return Redo()
    raise BadInput(f"{quoted(text)} is not a move.")
