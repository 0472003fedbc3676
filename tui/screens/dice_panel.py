"""The middle of the screen: whose turn it is, the dice, and what is at stake."""

import random
from dataclasses import dataclass

from rich.text import Text

from farkle.game.actions import Banked, Farkled, HotDice, Kept, Roll
from farkle.game.history import Move
from farkle.game.state import State
from farkle.game.table import Table
from farkle.rulebook.scoring import FACES, Dice, keeps
from tui.console.theme import Look
from tui.screens.dice import SMALL, Die, Mood, Size, chips, chosen, row_of_dice
from tui.session import narration

MARGIN = 1
_SIDE = 17  # the least width of the panel beside the dice


@dataclass(frozen=True, slots=True)
class Scene:
    headline: Text
    dice: list[Die]
    stake: int | None  # None once the turn is over
    kept: tuple[Dice, ...]
    labels: bool = True


def scene(table: Table, mine: frozenset[int], picked: Dice, tumble: int | None) -> Scene:
    """`tumble` is the frame of the throw's animation, while there is one."""
    state = table.state
    if state.showing:
        return throw(state, mine, picked)
    if tumble is not None or not table.moves:
        faces = random.Random(tumble).choices(FACES, k=state.dice_left)  # never the real dice
        dice = [Die(face) for face in faces] if tumble is not None else []
        return Scene(turn_headline(state, mine), dice, state.stake, state.kept, labels=False)
    return _aftermath(table.moves[-1], mine)


def turn_headline(state: State, mine: frozenset[int]) -> Text:
    if state.over:
        return Text(narration.result(state), "banner")
    name, here = state.player.name, state.seat in mine
    whose = f"Your turn, {name}" if here and len(mine) == 1 else f"{name}'s turn"
    note = f"  ({need})" if (need := narration.needs(state)) else ""
    return Text.assemble((whose, "prompt" if here else "other"), (note, "warning"))


def throw(state: State, mine: frozenset[int], picked: Dice) -> Scene:
    scoring = {face for keep in keeps(state.rules, state.showing) for face in keep}
    bright: Mood = "scores" if state.seat in mine else "other"
    dice = []
    for face, taken in zip(state.showing, chosen(state.showing, picked), strict=True):
        if taken:
            dice.append(Die(face, "picked" if face in scoring else "farkle", "picked"))
        else:
            dice.append(Die(face, bright, "scores") if face in scoring else Die(face))
    return Scene(turn_headline(state, mine), dice, state.stake, state.kept)


def _aftermath(move: Move, mine: frozenset[int]) -> Scene:
    """The last throw stays in view until the next, with what came of it."""
    before, after = move.before, move.after
    kinds = {type(event) for event in move.events}
    told = zip(move.events, narration.tell_move(move, mine), strict=True)
    news = [line for event, line in told if isinstance(event, (Farkled, Banked, HotDice))]
    headline = news[0] if news and not after.over else turn_headline(after, mine)
    if after.over or kinds & {Farkled, HotDice}:
        headline.pad(1)
        headline.stylize("bold reverse")
    stake = None if move.ends_turn else after.stake
    if isinstance(move.action, Roll):
        return Scene(headline, [Die(face, "farkle") for face in move.action.dice], stake, ())
    if not isinstance(kept := move.events[0], Kept):
        return Scene(headline, [], stake, after.kept)
    mood: Mood = "hot" if HotDice in kinds else "picked"
    marks = zip(before.showing, chosen(before.showing, kept.dice), strict=True)
    dice = [Die(face, mood, "kept") if taken else Die(face) for face, taken in marks]
    return Scene(headline, dice, stake, after.kept)


def draw_scene(scene: Scene, most_dice: int, size: Size, look: Look, width: int) -> list[Text]:
    """The headline, the dice and their labels, with the stake beside them if there is room."""
    rows = row_of_dice(scene.dice, size, look, labels=scene.labels)
    span = most_dice * (size.width + 1)
    stake = Text()
    if scene.stake is not None:
        stake.append("At stake ", "faint").append(f"{scene.stake:,}", "bold")
    if width - MARGIN - span < _SIDE + 2 or size == SMALL:
        aside = Text("  ").join(chips(keep, look) for keep in scene.kept)
        rows.append(Text.assemble(stake, *((("  Kept ", "faint"), aside) if scene.kept else ())))
    else:
        side = [Text(), stake]
        if scene.kept:
            faces = tuple(face for keep in scene.kept for face in keep)
            side += [Text("Set aside", "faint"), chips(faces[:3], look), chips(faces[3:], look)]
        for row, beside in zip(rows, side, strict=False):
            row.align("left", span + 2)
            row.append(beside)
    return [Text(" " * MARGIN) + line for line in (scene.headline, *rows)]


def die_at(column: int, size: Size) -> int:
    return (column - MARGIN) // (size.width + 1)
