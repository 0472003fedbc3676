"""The middle of the screen: whose turn it is, the dice, and what is at stake."""

import random
from collections.abc import Container

from msgspec import Struct
from msgspec.structs import replace
from rich.text import Text

from farkle.game.state import State
from farkle.rulebook.rules import Dice
from farkle.rulebook.shapes import FACES
from farkle.words import throw as words
from farkle.words.throw import ShownDie, ShownThrow
from tui.console.theme import Look, styled
from tui.panels.dice import BLANK, SMALL, Size, chips, row_of_dice
from tui.panels.score_sheet import fit

MARGIN = 1
_SIDE = 17  # the least width of the panel beside the dice


class Scene(Struct, frozen=True):
    headline: Text
    dice: list[ShownDie]
    stake: int | None  # None once the turn is over
    kept: tuple[Dice, ...]
    labels: bool = True
    cursor: int | None = None


def scene_of(thrown: ShownThrow, picked: Container[int] = (), cursor: int | None = None) -> Scene:
    """`picked` and `cursor` are places in the row of dice."""
    headline = styled(thrown.headline)
    if thrown.loud:
        headline = Text.assemble(" ", headline, " ", style=thrown.headline.spans[0].role)
        headline.stylize("bold reverse")
    dice = [
        replace(die, mood="picked" if die.label else "farkle", label="picked")
        if n in picked
        else die
        for n, die in enumerate(thrown.dice)
    ]
    return Scene(headline, dice, thrown.stake, thrown.kept, cursor=cursor)


def tumbling(state: State, mine: frozenset[int], frame: int) -> Scene:
    faces = random.Random(frame).choices(FACES, k=state.dice_left)  # never the real dice
    return replace(unthrown(state, mine), dice=[*map(ShownDie, faces)])


def unthrown(state: State, mine: frozenset[int]) -> Scene:
    headline = styled(words.turn_headline(state, mine))
    return Scene(
        headline, [ShownDie(BLANK)] * state.dice_left, state.stake, state.kept, labels=False
    )


def strip(thrown: ShownThrow, look: Look) -> Text:
    """The throw in one line, for when a page has taken its room."""
    stake = f"  At stake {thrown.stake:,}" if thrown.stake is not None else ""
    dice = Text(" ").join(chips((die.face,), look, die.mood) for die in thrown.dice)
    return Text.assemble(" " * MARGIN, dice, (stake, "faint"), "  ", styled(thrown.headline))


def draw_scene(scene: Scene, most_dice: int, size: Size, look: Look, width: int) -> list[Text]:
    """The headline, the dice and their labels, with the stake beside them if there is room."""
    rows = row_of_dice(scene.dice, size, look, labels=scene.labels, cursor=scene.cursor)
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


def names(scene: Scene, size: Size, look: Look) -> Text:
    """Which die is which, to go beneath the dice of a loadout."""
    words = (fit(die.name.center(size.width), size.width, look, "faint") for die in scene.dice)
    return Text(" " * MARGIN) + Text(" ").join(words)


def die_at(column: int, size: Size) -> int:
    return (column - MARGIN) // (size.width + 1)
