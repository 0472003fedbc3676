"""With the tutor beside real dice, a throw needs no word before it, nor any keep between."""

import re
from collections.abc import Sequence
from contextlib import suppress

from farkle.errors import FarkleError, IllegalAction
from farkle.game.actions import Decision, Keep, Roll
from farkle.game.engine import apply
from farkle.game.notation import marks_all, parse_throw, spell
from farkle.game.refusals import bad_roll, bad_total
from farkle.game.state import State, options
from farkle.text import dice_count
from farkle.words.entries import names_a_player
from farkle.words.moves import BEFORE_DICE, ROLL_WORDS, keep_from, roll_from
from farkle.words.narration import wins_the_game
from farkle.words.scorekeeping import bare_entry

_ROLL = re.compile(rf"(?i)(?:{'|'.join(ROLL_WORDS)})\s*{BEFORE_DICE}")
_ANSWERS = {"take": "take it", "fresh": "start fresh"}
_RUN_TOGETHER = re.compile("(?i)[1-6j]+")


def is_dice(state: State, line: str) -> bool:
    """Is this line for `moves_from`? Digits that could be a total are one, unless the turn is
    already being entered throw by throw."""
    if state.showing and (_is_throw(state, line) or bare_entry(state, line) == "keep"):
        return True
    if state.over or not re.fullmatch("[1-6]+", line):
        return False
    if state.showing or (state.stake and not state.taken):
        return True
    # A few digits are more likely a slip in a total than a throw with dice left out. Unlike
    # `total_from`, it takes a die too few or too many, so that the tutor can say so.
    enough = state.taken or len(line) >= state.dice_left - 1
    return bool(enough and bad_total(state, int(line)))


def _is_throw(state: State, line: str) -> bool:
    named = names_a_player(state, line, lambda word: word.lower() in ROLL_WORDS)
    return bool(_ROLL.match(line)) and not named


def enter_makes(move: Decision) -> str:
    words = spell(move)
    return f"Press Enter to {_ANSWERS.get(words, words)}."


def moves_from(state: State, line: str, advised: Sequence[Decision]) -> tuple[Keep | Roll, ...]:
    """A throw, a keep, or the advised keep and then a throw. `advised` has the best move first.

    Raises FarkleError unless all of them can be made.
    """
    if not state.showing:
        return (roll_from(state, line),)
    typed = line[said.end() :] if (said := _ROLL.match(line)) else line
    if state.which and marks_all(typed, state.rules.dice):
        return _then(state, _all_but(state, typed), typed)
    named = None if said else _legal_keep(state, typed)
    if not (best := next((move for move in advised if isinstance(move, Keep)), None)):
        raise IllegalAction(f"You can't throw again. {enter_makes(advised[0])}")
    # Faces with spaces between them are a keep here as in any game, if they can be one.
    if named and (advised[0] != best or not _RUN_TOGETHER.fullmatch(typed)):
        return (named,)
    after, count = apply(state, best)[0], len(parse_throw(typed).dice)
    if count == after.dice_left and not after.over:
        return _then(state, best, typed)
    if named:
        return (named,)
    if advised[0] != best or after.over:
        raise IllegalAction(
            f"The advice is {spell(advised[0])}: press Enter to take it. To throw again "
            'instead, first type "keep" and the dice that you kept.'
        )
    raise IllegalAction(
        f"After {spell(best)} you throw {dice_count(after.dice_left)}, not {count}. If you "
        'kept other dice, first type "keep" and those dice.'
    )


def _legal_keep(state: State, typed: str) -> Keep | None:
    with suppress(FarkleError):
        keep = keep_from(state, typed)
        return keep if keep.dice in options(state) else None
    return None


def _all_but(state: State, typed: str) -> Keep:
    """A throw that marks the dice set aside says for itself which were kept."""
    thrown = parse_throw(typed, tuple(range(state.rules.dice))).which
    kept = [pair for pair in zip(state.showing, state.which, strict=True) if pair[1] not in thrown]
    return Keep(tuple(face for face, _ in kept), tuple(die for _, die in kept))


def _then(state: State, keep: Keep, typed: str) -> tuple[Keep, Roll]:
    after = apply(state, keep)[0]
    roll = roll_from(after, typed)
    if refusal := f"That keep {wins_the_game(state)}." if after.over else bad_roll(after, roll):
        raise IllegalAction(refusal)
    return keep, roll
