"""One spelling for moves, shared by the prompt, the save file and the network.

A loadout's dice are spelt with their letters, as in `keep A1 C5`. In a save, a name that could be
read in two ways is put in double quotes.
"""

import json
import re
from collections.abc import Callable
from contextlib import suppress
from functools import lru_cache

from farkle.errors import BadInput
from farkle.game.actions import (
    Add,
    Adjust,
    Bank,
    Delete,
    Edit,
    End,
    Entry,
    Farkle,
    Fresh,
    Insert,
    Keep,
    Redo,
    Remove,
    Rename,
    Reseat,
    Roll,
    Skip,
    Swap,
    Take,
    Target,
    Total,
    Undo,
)
from farkle.game.state import State
from farkle.rulebook.dice import JOKER, LETTERS, check_at_most_six, spell_dice
from farkle.rulebook.odds import point_step
from farkle.rulebook.rules import Dice, Rules
from farkle.rulebook.typed_dice import faces_in, squeezed, undashed, without_full_stop
from farkle.text import names_listed, new_name, number, player_name, quoted

Which = tuple[int, ...]

_ALONE = {kind.__name__.lower(): kind() for kind in (Farkle, Undo, Redo, Take, Fresh, Skip, End)}
_IN_QUOTES = r'"(?:[^"\\]|\\.)*"'
_NAME = rf"({_IN_QUOTES}|\S+)"


def spell(entry: Entry) -> str:
    word = type(entry).__name__.lower()
    if isinstance(entry, (Roll, Keep, Bank)):
        return f"{word} {spell_lettered(entry.dice, entry.which)}"
    match entry:
        case Total(count) | Target(count) | Delete(count):
            return f"{word} {count}"
        case Add(name, None, None) | Remove(name):
            return f"{word} {name}"
        case Add(name, score, after):  # `add Di 450` has always meant a player called "Di 450"
            parts = ["seat", _name(name), score, after and f"after {_name(after)}"]
            return " ".join(str(part) for part in parts if part is not None)
        case Rename(old, new):
            return f"rename {_name(old)} {_name(new)}"
        case Reseat(name, side, other):
            return f"move {_name(name)} {side} {_name(other)}"
        case Swap(name, other):
            return f"swap {_name(name)} {_name(other)}"
        case Adjust(name, points):
            return f"adjust {_name(name)} {points:+}"
        case Edit(turn, total) | Insert(turn, total):
            return f"{word} {turn} {total.points if isinstance(total, Total) else 'farkle'}"
    return word


def spell_lettered(dice: Dice, which: Which) -> str:
    """`A1 C5` for a loadout's dice, and `1 5` for fair ones."""
    if not which:
        return spell_dice(dice)
    pairs = sorted(zip(which, dice, strict=True))
    return " ".join(LETTERS[die] + spell_dice((face,)) for die, face in pairs)


def _name(name: str) -> str:
    return json.dumps(name, ensure_ascii=False) if re.search(r'[\s"]', name) else name


def name_in_quotes(text: str) -> tuple[str, str] | None:
    """The name in double quotes that begins the text, as a save spells one; and the rest."""
    if found := re.fullmatch(rf"({_IN_QUOTES})(?:\s+(.*))?", text):
        with suppress(ValueError):
            return json.loads(found[1]), found[2] or ""
    return None


def name_chosen(typed: str) -> str:
    """From `Cy`, `to Cy` or `"Cy"`. To Anh keeps the whole name."""
    return typed_name(re.sub('^(to|as|TO|AS|(To|As)(?= ")) ', "", typed))


def typed_name(typed: str) -> str:
    """A new name, without the quotation marks around it, or one that was left open."""
    if (exact := name_in_quotes(typed)) and not exact[1]:
        return new_name(exact[0])
    return new_name(typed.strip('"') if typed.count('"') == 1 else typed)


def _read_name(text: str) -> str:
    found = name_in_quotes(text)
    if found or not re.fullmatch('".*"', text):
        with suppress(ValueError):
            return player_name(found[0] if found else text)
    raise BadInput(f"{quoted(text)} is not a name.")


def _marks(text: str, read: Callable[[str], str] = squeezed) -> str:
    if not (marks := read(text)):
        raise BadInput("Say which dice, like 1 5 5.")
    return marks


def _face(mark: str) -> int:
    return faces_in(mark, JOKER)[0]


def parse_dice(text: str) -> Dice:
    """Faces typed as `1 5 5`, `155`, `1-5-5` or `[1, 5, 5]`, with `J` for a joker."""
    if not (dice := faces_in(_marks(text, undashed), JOKER)):
        raise BadInput(f"Dice are the faces 1 to 6, like 1 5 5; not {quoted(text.strip())}.")
    check_at_most_six(len(dice))
    return dice


def _parse_lettered(text: str) -> tuple[Dice, Which]:
    marks = undashed(text)
    if not (re.fullmatch("([A-F].)+", marks) and faces_in(marks[1::2], JOKER)):
        return parse_dice(text), ()
    check_at_most_six(len(marks) // 2)
    return tuple(map(_face, marks[1::2])), tuple(map(LETTERS.index, marks[::2]))


def _throw_marks(text: str, in_play: Which) -> str:
    """A dash between each two faces only parts them, unless they could be places of dice that are
    set aside. Where the faces are as many as the dice in play, both readings agree. A full
    stop at the end is no die in just the same cases."""
    marks = _marks(text)
    faces = marks.replace("-", "")
    if len(marks) <= 6 and len(faces) != len(in_play):
        return marks
    marks = squeezed(without_full_stop(text))
    return faces if marks == "-".join(faces) else marks


def says_which(text: str, in_play: Which) -> bool:
    """Does a typed throw tell its dice apart, by letters or by marking those set aside?"""
    return re.search("[A-F-]", _throw_marks(text, in_play)) is not None


def marks_all(text: str, count: int) -> bool:
    """Has a typed throw a place for each of so many dice, with some marked as set aside?"""
    marks = _throw_marks(text, tuple(range(count)))
    return "-" in marks and len(marks) == count


def parse_throw(text: str, in_play: Which = ()) -> Roll:
    """A typed throw. For a loadout, give the dice `in_play`: its faces are in the dice's order,
    with `-` for a die that is set aside, though those may be left out."""
    marks = _throw_marks(text, in_play)
    if not faces_in(marks.replace("-", ""), JOKER):
        dice, which = _parse_lettered(text)
        return Roll(dice, which if in_play else ())
    check_at_most_six(len(marks))
    dice = tuple(_face(mark) for mark in marks if mark != "-")
    if not in_play:
        return Roll(dice)
    if "-" not in marks and len(dice) <= len(in_play):
        return Roll(dice, in_play[: len(dice)])
    return Roll(dice, tuple(die for die, mark in enumerate(marks) if mark != "-"))


def _refuse_a_span(text: str, state: State) -> None:
    """`1-5` is two dice, unless it could as well be the run from 1 to 5."""
    if not (ends := re.fullmatch(r"(\w)-(\w)", squeezed(without_full_stop(text)))):
        return
    run = [chr(mark) for mark in range(ord(ends[1]), ord(ends[2]) + 1)]
    there = {*map(str, state.showing), *(LETTERS[die] for die in state.which)}
    if len(run) > 2 and there.issuperset(run):
        two, every = " ".join(ends.groups()), " ".join(run)
        raise BadInput(f"{quoted(text.strip())} could be {two} or {every}. Type each die.")


def parse_pick(text: str, state: State) -> tuple[Dice, Which]:
    """The dice to keep or bank: typed as faces, or for a loadout as letters, like `a c`."""
    _refuse_a_span(text, state)
    marks = undashed(text)
    if not (state.which and re.fullmatch("[A-F]+", marks)):
        return _parse_lettered(text)
    shown = dict(zip(state.which, state.showing, strict=True))
    which = tuple(dict.fromkeys(map(LETTERS.index, marks)))
    for die in which:
        if die not in shown:
            raise BadInput(f"Die {LETTERS[die]} is not in this throw.")
    return tuple(shown[die] for die in which), which


def parse_total(text: str) -> Total | Farkle:
    """A turn's total, or a sum like `300+150`."""
    if re.search(r"\d\d\s+[1-9]", text):  # 450 300 is two turns far more often than 450,300
        raise BadInput(f"Enter one turn's total at a time, not {quoted(text.strip())}.")
    if text.strip().lower() == "farkle":
        return Farkle()
    terms = text.strip().removeprefix("+").split("+")
    points = sum(map(number, terms)) if all(map(str.strip, terms)) else number(text)
    return Total(points) if points else Farkle()


def _parts(pattern: str, text: str, form: str) -> tuple[str, ...]:
    if not (found := re.fullmatch(pattern, text, re.IGNORECASE)):
        raise BadInput(f'Type it like this: "{form}".')
    return found.groups()


def _turn_and_total(word: str, text: str) -> tuple[int, Total | Farkle]:
    if not (found := re.fullmatch(r"#?(\S+) (.+)", text)):
        raise BadInput(f'Give the turn\'s number and its right total, like "{word} 3 450".')
    return number(found[1]), parse_total(found[2])


def _seat(text: str) -> Add:
    name, score, after = _parts(
        rf"{_NAME}(?: (-?\d+))?(?: after {_NAME})?", text, "seat NAME SCORE after NAME"
    )
    return Add(_read_name(name), number(score) if score else None, after and _read_name(after))


def _rename(text: str) -> Rename:
    return Rename(*map(_read_name, _parts(f"{_NAME} {_NAME}", text, "rename OLD NEW")))


def _move(text: str) -> Reseat:
    name, side, other = _parts(f"{_NAME} (before|after) {_NAME}", text, "move NAME before NAME")
    before = side.lower() == "before"
    return Reseat(_read_name(name), "before" if before else "after", _read_name(other))


def _swap(text: str) -> Swap:
    return Swap(*map(_read_name, _parts(f"{_NAME} {_NAME}", text, "swap NAME NAME")))


def _adjust(text: str) -> Adjust:
    name, points = _parts(f"{_NAME} (.+)", text, "adjust NAME POINTS")
    return Adjust(_read_name(name), number(points))


_READERS: dict[str, Callable[[str], Entry]] = {
    "roll": lambda text: Roll(*_parse_lettered(text)),
    "keep": lambda text: Keep(*_parse_lettered(text)),
    "bank": lambda text: Bank(*_parse_lettered(text)),
    "total": parse_total,
    "add": lambda text: Add(player_name(text)),
    "seat": _seat,
    "rename": _rename,
    "remove": lambda text: Remove(player_name(text)),
    "move": _move,
    "swap": _swap,
    "adjust": _adjust,
    "target": lambda text: Target(number(text)),
    "edit": lambda text: Edit(*_turn_and_total("edit", text)),
    "insert": lambda text: Insert(*_turn_and_total("insert", text)),
    "delete": lambda text: Delete(number(text.removeprefix("#"))),
}


@lru_cache(maxsize=4096)
def parse(text: str) -> Entry:
    """The entry that a text spells. Raises BadInput; whether it is legal is the table's to say."""
    word, _, rest = " ".join(text.split()).partition(" ")
    if reader := _READERS.get(word.lower()):
        return reader(rest)
    if word.lower() in _ALONE and not rest:
        return _ALONE[word.lower()]
    raise BadInput(f"{quoted(text)} is not a move.")


def names_typed(rules: Rules, typed: str, advice: str, *, script: bool = False) -> list[str]:
    """A list of players, or BadInput. A `script`'s names are only ever parted by commas."""
    if could_be_scored(rules, typed):
        raise BadInput(f"{quoted(typed)} looks like a turn's total. {advice}")
    return list(filter(str.strip, typed.split(",")) if script else names_listed(typed))


def could_be_scored(rules: Rules, typed: str) -> bool:
    """Is this a number of points, and so no part of a name?"""
    with suppress(BadInput):
        return not number(typed) % point_step(rules)
    return False
