"""What is shown of a throw: whose turn it is, the dice, and what is at stake."""

from collections.abc import Sequence
from functools import lru_cache
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from farkle.game.actions import Amendment, Banked, Bumped, Farkled, HotDice, Keep, Kept, Roll, Took
from farkle.game.history import Step
from farkle.game.notation import Which
from farkle.game.state import State, options
from farkle.game.table import Table
from farkle.rulebook.dice import Loadout, short_name
from farkle.rulebook.rules import Dice
from farkle.words import narration
from farkle.words.line import Line, line
from farkle.words.preview import die_keys, pick_key

# `scores` could be picked from here, and `other` by someone else; `picked` has been set aside.
Mood = Literal["idle", "scores", "picked", "farkle", "hot", "other"]


class ShownDie(Struct, frozen=True, gc=False):
    face: int  # 7 is a joker
    mood: Mood = "idle"
    label: str = ""  # says in a word what the colour says
    key: str = ""  # see `die_keys`
    letter: str = ""  # with `name`, for a die of a loadout
    name: str = ""


class ShownThrow(Struct, frozen=True, gc=False):
    headline: Line
    dice: tuple[ShownDie, ...]
    stake: int | None  # None once the turn is over
    kept: tuple[Dice, ...]
    loud: bool = False  # the headline is a farkle, hot dice or the result


def chosen(dice: Sequence[ShownDie], key: str) -> tuple[bool, ...]:
    """Which of these dice make up the pick with this key: the leftmost of any that are alike."""
    marks = []
    for die in dice:
        marks.append(die.key in key)
        key = key.replace(die.key, "", 1)
    return tuple(marks)


def whose_turn(state: State, mine: frozenset[int], *facts: str) -> tuple[str, str]:
    """Whose turn it is; and in brackets, these facts and what they must bear in mind."""
    name = state.player.name
    notes = ", ".join(filter(None, [*facts, narration.needs(state)]))
    whose = f"Your turn, {name}" if mine == {state.seat} else f"{name}'s turn"
    return whose, notes and f"({notes})"


def turn_headline(state: State, mine: frozenset[int]) -> Line:
    if state.over:
        return line(narration.result(state), "banner")
    whose, note = whose_turn(state, mine)
    return line(
        whose, "prompt" if state.seat in mine else "other", (note and f"  {note}", "warning")
    )


def last_throw(table: Table, mine: frozenset[int]) -> ShownThrow:
    """A throw stays in view until the next, with what came of it."""
    state, real_dice = table.state, table.setup.kind == "score"
    to_enter = real_dice and not (state.turn_begun or state.offer or state.over)
    # While an answer is awaited, the headline says whose, and what their turn needs.
    with_news = not (state.offer or state.over)
    for step in () if state.showing or to_enter else reversed(table.moves):
        if not isinstance(step.action, Amendment):
            return _aftermath(step, state, mine, with_news)
    return showing(state, mine)


def showing(state: State, mine: frozenset[int]) -> ShownThrow:
    bright: Mood = "scores" if state.seat in mine else "other"
    scoring = frozenset().union(*options(state))
    dice = _lit(state.showing, state.which, state.player.loadout, scoring, bright, "scores")
    return ShownThrow(turn_headline(state, mine), dice, state.stake, state.kept)


# A server's tables share the results of these two. Finding one takes 4% of the time to make it.


@lru_cache(maxsize=1 << 12)
def _lit(
    faces: Dice, which: Which, loadout: Loadout, lit: frozenset[int], mood: Mood, label: str
) -> tuple[ShownDie, ...]:
    dice = _laid_out(faces, which, loadout)
    return tuple(replace(die, mood=mood, label=label) if die.face in lit else die for die in dice)


@lru_cache(maxsize=1 << 12)
def _set_aside(
    faces: Dice, which: Which, loadout: Loadout, kept: tuple[Dice, Which], mood: Mood
) -> tuple[ShownDie, ...]:
    dice = _laid_out(faces, which, loadout)
    marks = zip(dice, chosen(dice, pick_key(Keep(*kept))), strict=True)
    return tuple(replace(die, mood=mood, label="kept") if taken else die for die, taken in marks)


def _laid_out(faces: Dice, which: Which, loadout: Loadout) -> list[ShownDie]:
    """Fair dice by their faces, and a loadout's by their letters."""
    keys = die_keys(faces, which)
    if not which:
        return [ShownDie(face, key=key) for face, key in zip(faces, keys, strict=True)]
    return [
        ShownDie(face, key=key, letter=key, name=short_name(loadout[n].name))
        for n, face, key in sorted(zip(which, faces, keys, strict=True))
    ]


def _aftermath(step: Step, now: State, mine: frozenset[int], with_news: bool) -> ShownThrow:
    before, loadout = step.before, step.before.player.loadout
    kinds = set(map(type, step.events))
    wanted = Bumped if Bumped in kinds else (Farkled, Banked, HotDice, Took)
    news = [event for event in step.events if isinstance(event, wanted)] if with_news else []
    headline = narration.tell_event(news[0], step, mine) if news else turn_headline(now, mine)
    dice: tuple[ShownDie, ...] = ()
    if isinstance(roll := step.action, Roll):
        dice = _lit(roll.dice, roll.which, loadout, frozenset(roll.dice), "farkle", "")
    elif isinstance(kept := step.events[0], Kept):
        mood: Mood = "hot" if HotDice in kinds else "picked"
        dice = _set_aside(before.showing, before.which, loadout, (kept.dice, kept.which), mood)
    loud = now.over or bool(with_news and kinds & {Farkled, HotDice, Bumped})
    stake = None if step.ends_turn or now.over else now.stake
    return ShownThrow(headline, dice, stake, now.kept, loud)
