"""The middle of the table: whose turn it is, the dice, and what is at stake."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from farkle.game.actions import Banked, Farkled, HotDice, Kept, Roll
from farkle.game.history import Move
from farkle.game.state import State
from farkle.game.table import Table
from farkle.rulebook.scoring import Dice, keeps
from farkle.words import narration
from farkle.words.line import Line, line

# `scores` could be picked from here, and `other` by someone else; `picked` has been set aside.
Mood = Literal["idle", "scores", "picked", "farkle", "hot", "other"]


@dataclass(frozen=True, slots=True)
class Die:
    face: int  # 7 is a joker
    mood: Mood = "idle"
    label: str = ""  # says in a word what the colour says
    key: str = ""  # dice with one key are interchangeable: it is the face, or else the letter
    letter: str = ""  # with `name`, for a die of a loadout
    name: str = ""


@dataclass(frozen=True, slots=True)
class Throw:
    headline: Line
    dice: tuple[Die, ...]
    stake: int | None  # None once the turn is over
    kept: tuple[Dice, ...]
    loud: bool = False  # the headline is a farkle, hot dice or the result


def chosen(showing: Sequence[object], picked: Sequence[object]) -> list[bool]:
    """Which of the dice showing are picked: the leftmost of each face."""
    wanted, seen = Counter(picked), Counter[object]()
    marks = []
    for face in showing:
        seen[face] += 1
        marks.append(seen[face] <= wanted[face])
    return marks


def turn_headline(state: State, mine: frozenset[int]) -> Line:
    if state.over:
        return line(narration.result(state), "banner")
    name, here = state.player.name, state.seat in mine
    whose = f"Your turn, {name}" if here and len(mine) == 1 else f"{name}'s turn"
    note = f"  ({need})" if (need := narration.needs(state)) else ""
    return line(whose, "prompt" if here else "other", (note, "warning"))


def last_throw(table: Table, mine: frozenset[int]) -> Throw:
    """A throw stays in view until the next, with what came of it."""
    if table.state.showing or not table.moves:
        return showing(table.state, mine)
    return _aftermath(table.moves[-1], mine)


def showing(state: State, mine: frozenset[int]) -> Throw:
    scoring = {face for keep in keeps(state.rules, state.showing) for face in keep}
    bright: Mood = "scores" if state.seat in mine else "other"
    dice = tuple(
        Die(face, bright, "scores", str(face)) if face in scoring else Die(face, key=str(face))
        for face in state.showing
    )
    return Throw(turn_headline(state, mine), dice, state.stake, state.kept)


def _aftermath(move: Move, mine: frozenset[int]) -> Throw:
    before, after = move.before, move.after
    kinds = {type(event) for event in move.events}
    told = zip(move.events, narration.tell_move(move, mine), strict=False)
    news = [words for event, words in told if isinstance(event, (Farkled, Banked, HotDice))]
    headline = news[0] if news and not after.over else turn_headline(after, mine)
    dice: tuple[Die, ...] = ()
    if isinstance(move.action, Roll):
        dice = tuple(Die(face, "farkle") for face in move.action.dice)
    elif isinstance(kept := move.events[0], Kept):
        mood: Mood = "hot" if HotDice in kinds else "picked"
        marks = zip(before.showing, chosen(before.showing, kept.dice), strict=True)
        dice = tuple(Die(face, mood, "kept") if taken else Die(face) for face, taken in marks)
    loud = after.over or bool(kinds & {Farkled, HotDice})
    return Throw(headline, dice, None if move.ends_turn else after.stake, after.kept, loud)
