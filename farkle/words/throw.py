"""What is shown of a throw: whose turn it is, the dice, and what is at stake."""

from collections.abc import Sequence
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from farkle.game.actions import Amendment, Banked, Bumped, Farkled, HotDice, Kept, Roll, Took
from farkle.game.history import Step
from farkle.game.state import State, options
from farkle.game.table import Table
from farkle.rulebook.dice import LETTERS, Loadout, short_name
from farkle.rulebook.rules import Dice
from farkle.words import narration
from farkle.words.line import Line, line

# `scores` could be picked from here, and `other` by someone else; `picked` has been set aside.
Mood = Literal["idle", "scores", "picked", "farkle", "hot", "other"]


class ShownDie(Struct, frozen=True):
    face: int  # 7 is a joker
    mood: Mood = "idle"
    label: str = ""  # says in a word what the colour says
    key: str = ""  # dice with one key are interchangeable: it is the face, or else the letter
    letter: str = ""  # with `name`, for a die of a loadout
    name: str = ""


class ShownThrow(Struct, frozen=True):
    headline: Line
    dice: tuple[ShownDie, ...]
    stake: int | None  # None once the turn is over
    kept: tuple[Dice, ...]
    loud: bool = False  # the headline is a farkle, hot dice or the result


def chosen(showing: Sequence[object], picked: Sequence[object]) -> list[bool]:
    """Which of the dice showing are picked: the leftmost of each face."""
    left, marks = list(picked), []
    for face in showing:
        marks.append(face in left)
        if face in left:
            left.remove(face)
    return marks


def turn_headline(state: State, mine: frozenset[int]) -> Line:
    if state.over:
        return line(narration.result(state), "banner")
    name, here = state.player.name, state.seat in mine
    whose = f"Your turn, {name}" if here and len(mine) == 1 else f"{name}'s turn"
    note = f"  ({need})" if (need := narration.needs(state)) else ""
    return line(whose, "prompt" if here else "other", (note, "warning"))


def last_throw(table: Table, mine: frozenset[int]) -> ShownThrow:
    """A throw stays in view until the next, with what came of it."""
    played = (step for step in reversed(table.moves) if not isinstance(step.action, Amendment))
    if table.state.showing or not (last := next(played, None)):
        return showing(table.state, mine)
    return _aftermath(last, table.state, mine)


def showing(state: State, mine: frozenset[int]) -> ShownThrow:
    scoring = {face for keep in options(state) for face in keep}
    bright: Mood = "scores" if state.seat in mine else "other"
    dice = tuple(
        replace(die, mood=bright, label="scores") if die.face in scoring else die
        for die in _laid_out(state.showing, state.which, state.player.loadout)
    )
    return ShownThrow(turn_headline(state, mine), dice, state.stake, state.kept)


def _laid_out(faces: Dice, which: tuple[int, ...], loadout: Loadout) -> list[ShownDie]:
    """Fair dice by their faces, and a loadout's by their letters."""
    if not which:
        return [ShownDie(face, key=str(face)) for face in faces]
    return [
        ShownDie(face, key=LETTERS[n], letter=LETTERS[n], name=short_name(loadout[n].name))
        for n, face in sorted(zip(which, faces, strict=True))
    ]


def _aftermath(step: Step, now: State, mine: frozenset[int]) -> ShownThrow:
    before, loadout = step.before, step.before.player.loadout
    kinds = {type(event) for event in step.events}
    wanted = Bumped if Bumped in kinds else (Farkled, Banked, HotDice, Took)
    news = [] if now.over else [event for event in step.events if isinstance(event, wanted)]
    headline = narration.tell_event(news[0], step, mine) if news else turn_headline(now, mine)
    dice: list[ShownDie] = []
    if isinstance(roll := step.action, Roll):
        dice = [replace(die, mood="farkle") for die in _laid_out(roll.dice, roll.which, loadout)]
    elif isinstance(kept := step.events[0], Kept):
        mood: Mood = "hot" if HotDice in kinds else "picked"
        dice = _laid_out(before.showing, before.which, loadout)
        keys = [die.key for die in _laid_out(kept.dice, kept.which, loadout)]
        marks = zip(dice, chosen([die.key for die in dice], keys), strict=True)
        dice = [replace(die, mood=mood, label="kept") if taken else die for die, taken in marks]
    loud = now.over or bool(kinds & {Farkled, HotDice, Bumped})
    stake = None if step.ends_turn or now.over else now.stake
    return ShownThrow(headline, tuple(dice), stake, now.kept, loud)
