"""From what a scorekeeper types to an entry. Names may have spaces, and need no quotes."""

import re
from contextlib import suppress

from farkle.errors import BadInput, IllegalAction
from farkle.game.actions import (
    Add,
    Adjust,
    Entry,
    Farkle,
    Remove,
    Rename,
    Reseat,
    Skip,
    Swap,
    Total,
)
from farkle.game.amendments import seat_of
from farkle.game.notation import (
    could_be_scored,
    name_chosen,
    name_in_quotes,
    parse,
    parse_total,
    typed_name,
)
from farkle.game.refusals import bad_total
from farkle.game.state import State
from farkle.rulebook.typed_dice import spaced, without_full_stop
from farkle.text import (
    LIKE_A_NUMBER,
    find_name,
    names_meant,
    nobody_called,
    number,
    same_name,
)

# fmt: off
LOST_TURN = ("f", "farkled", "farkel", "bust", "busted", "zilch", "zonk", "nothing", "none", "zero",
             "nil", "miss", "lost", "x", "-")
# fmt: on
_FACES = r"[1-6j-]"
# In `adjust to 2000` the name is left out, and Tom is not meant.
_NO_NAME = "to", "by", "as", "and", "with", "for", "me", "my", "the", "last", "first"
_UNIT = r"(?:\s?(?:points|pts))?"  # that may follow a total
_ROUND_A_NAME = "\"':,"


def bare_entry(state: State, line: str) -> str | None:
    """The command for a line that has no word: a number is a total, and faces apart are dice."""
    line = without_full_stop(line)
    dice = spaced(line).lower()
    apart = re.fullmatch(rf"{_FACES}([ ,]+{_FACES})+|\d([ ,]+\d)+|\d(\. ?\d){{2,}}", dice)
    marked = re.fullmatch(r"[1-6j-]*(j|[1-6]-)[1-6j-]*|-[1-6j-]*-[1-6j-]*", dice)
    bracketed = dice != line.lower() and re.fullmatch("[1-6]+", dice)
    if apart or marked or bracketed:
        return "keep" if state.showing else "roll"
    dice_then_words = state.showing and re.fullmatch(r"[1-6j ,-]+[a-z]{2}[a-z ]*", dice)
    return "total" if re.match(r"[+-]?\d", line) and not dice_then_words else None


def after_name(state: State, typed: str) -> tuple[str, str] | None:
    """The player whose name begins the text, and the rest of it. One word of a name will do, if
    it is nobody else's. One in double quotes is taken just as it is."""
    if exact := name_in_quotes(typed):
        with suppress(IllegalAction):
            return state.players[seat_of(state, exact[0])].name, exact[1]
    words = typed.split()
    for count in range(len(words), 0, -1):
        for name in (text := " ".join(words[:count])), text.strip(_ROUND_A_NAME):
            with suppress(IllegalAction):
                return state.players[seat_of(state, name)].name, " ".join(words[count:])
    # A name's start is not enough here, where the line may hold no name: `b` is not Bob.
    names = [each.name for each in state.players]
    found = names_meant(words[0].strip(_ROUND_A_NAME), names, by_start=False) if words else []
    return (names[found[0]], " ".join(words[1:])) if len(found) == 1 else None


def _named(state: State, typed: str, example: str) -> tuple[str, str]:
    if not typed:
        raise BadInput(f'Add the name, like "{example}".')
    if found := after_name(state, typed):
        return found
    names, (first, *rest) = [each.name for each in state.players], typed.split()
    if first.lower() in _NO_NAME:
        raise nobody_called(first, names)
    return names[find_name(first.rstrip(":,"), names)], " ".join(rest)


def _check_turn(state: State, name: str, *, keyboard: bool = True) -> None:
    if name != (due := state.player.name):
        ways = (
            ', or type "skip". To fix an earlier turn, type "edit" or "insert"' if keyboard else ""
        )
        raise IllegalAction(f"It is {due}'s turn, not {name}'s. Enter {due}'s total first{ways}.")


def _bare_total(typed: str) -> str:
    """Without its unit, and with a lost turn by its usual name."""
    typed = re.sub(rf"(?i){_UNIT}$", "", typed.rstrip(".! ")).strip()
    return "farkle" if typed.lower() in LOST_TURN else typed


def _whose(state: State, typed: str) -> tuple[str, str]:
    """The player who is named, or else whose turn it is; and the total alone."""
    if (found := after_name(state, typed)) and found[1] and not typed[0].isdigit():
        return found[0], re.sub(r"(?i)^(scored|scores|got|banks|banked|had) ", "", found[1])
    for total in re.finditer(rf"(?i){LIKE_A_NUMBER}{_UNIT}", typed):
        if last := re.fullmatch(r"(?i) (?:for |to )?([^\W\d].*)", typed[total.end() :]):
            if (found := after_name(state, last[1])) and not found[1]:
                return found[0], typed[: total.end()]
            break
    return state.player.name, typed


def total_from(state: State, typed: str, *, keyboard: bool = True) -> Total | Farkle:
    """`450`, `300+150`, or with its player, `Cat 600` or `600 for Cat`. A refusal names
    other entries by their words only at the `keyboard`, since a phone has buttons for them."""
    name, typed = _whose(state, typed)
    if re.match(r"- ?\d", typed):
        raise IllegalAction(
            f'For a lost turn, type "farkle". To take points off, type "adjust {name} {typed}".'
            if keyboard
            else "For a lost turn, tap Farkle. To take points off, tap the name."
        )
    _check_turn(state, name, keyboard=keyboard)
    total = parse_total(_bare_total(typed))
    # Stricter than the tutor's `is_dice`, since `roll` is suggested only where it would work.
    could_be_dice = re.fullmatch("[1-6]+", typed) and (
        state.showing or len(typed) == state.dice_left
    )
    if could_be_dice and isinstance(total, Total) and (refusal := bad_total(state, total.points)):
        for_dice = f' For dice, type "{"keep" if state.showing else "roll"} {typed}".'
        raise IllegalAction(refusal + for_dice if keyboard else refusal)
    return total


def turn_from(state: State, word: str, typed: str) -> Entry:
    """An `edit` or an `insert`, whose total is read as a new turn's is."""
    turn, _, total = re.sub(r"(?i)^turn | to(?= )", "", typed).partition(" ")
    if turn[:1].isalpha() and after_name(state, typed):
        raise BadInput(f'Give the turn\'s number (#) from the sheet, like "{word} 3 450".')
    return parse(f"{word} {turn} {_bare_total(total)}")


def add_from(state: State, typed: str) -> Add:
    """`Di`, `Di 450`, `Di after Ann`, `Di before Bob`. A number that nobody could score is part
    of the name."""
    if (exact := name_in_quotes(typed)) and not exact[1]:  # so no word in it says more
        return Add(typed_name(typed))
    if not (found := re.fullmatch(r"(?i)(.+?) (after|before) (.+)", typed)):
        return Add(*_name_and_score(state, typed))
    other, rest = _named(state, found[3], "add Di after Ann")
    name, score = _name_and_score(state, f"{found[1]} {rest}".strip())
    if found[2].lower() == "after":
        return Add(name, score, other)
    # Before the first player is after the last, so that a latecomer has a turn in this round.
    order = [state.players[seat].name for seat in state.playing_order]
    ahead = order[order.index(other) - 1]
    # Someone who left from that very seat comes back to it.
    return Add(name, score, None if same_name(ahead, name) else ahead)


def _name_and_score(state: State, typed: str) -> tuple[str, int | None]:
    scored = re.fullmatch(rf"(?i)(.+?)(?: on| with| at)? ({LIKE_A_NUMBER})", typed)
    if scored and could_be_scored(state.rules, scored[2]):
        return typed_name(scored[1]), number(scored[2])
    return typed_name(typed), None


def rename_from(state: State, typed: str) -> Rename:
    old, new = _named(state, typed, "rename Bbo Bob")
    if not new:
        raise BadInput('Give the old name and the new, like "rename Bbo Bob".')
    return Rename(old, name_chosen(new))


def remove_from(state: State, typed: str) -> Entry:
    return Remove(_only_a_name(state, typed, "remove Dad"))


def _only_a_name(state: State, typed: str, example: str) -> str:
    name, rest = _named(state, typed, example)
    names = [each.name for each in state.players]
    return names[find_name(typed, names)] if rest else name


def move_from(state: State, typed: str) -> Reseat:
    """`Cy before Bob`, `Cy after Ann`, `Cy first` or `Cy last`."""
    example = "move Cy before Bob"
    name, place = _named(state, typed, example)
    if end := re.fullmatch(r"(?i)(?:to )?(?:the )?(?:(first|start|front)|last|end|back)", place):
        if name == (other := state.names_in_order[0 if end[1] else -1]):
            raise IllegalAction(f"{name} already plays {'first' if end[1] else 'last'}.")
        return Reseat(name, "before" if end[1] else "after", other)
    beside = re.fullmatch(r"(?i)(?:to )?(?:(before|in front of|ahead of)|after|behind) (.+)", place)
    if not beside:
        raise BadInput(f"Say where {name} plays: before or after someone, or first, or last.")
    return Reseat(name, "before" if beside[1] else "after", _only_a_name(state, beside[2], example))


def swap_from(state: State, typed: str) -> Swap:
    """`Ann Bob`, `Ann and Bob` or `Ann with Bob`."""
    example = "swap Ann Bob"
    name, other = _named(state, re.sub(r",(?=\S)", ", ", typed), example)
    if not after_name(state, other):
        other = re.sub(r"(?i)^(and|with|for|&) ", "", other)
    return Swap(name, _only_a_name(state, other, example))


def adjust_from(state: State, typed: str) -> Adjust:
    """`Ann -100`, or with the right score, `Ann to 2000`."""
    name, change = _named(state, typed, "adjust Ann -100")
    if not change:
        raise BadInput(f'Say by how much, like "adjust {name} -100".')
    if score := re.fullmatch(r"(?i)(?:to |= ?)(.+)", change):
        return Adjust(name, number(score[1]) - state.players[seat_of(state, name)].score)
    return Adjust(name, number(re.sub(r"(?i)^by |(?<=[+-]) ", "", change)))


def skip_from(state: State, typed: str) -> Skip:
    if typed:
        _check_turn(state, _named(state, typed, "skip")[0])
    return Skip()
