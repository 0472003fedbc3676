"""Where the computer's dice come from."""

import random
from collections.abc import Callable

from farkle.game.actions import Roll
from farkle.game.state import State
from farkle.rulebook.dice import ORDINARY
from farkle.rulebook.rules import Dice
from farkle.rulebook.shapes import FACES

Roller = Callable[[int], Dice]  # one with a `draw` method also decides the dice of a loadout


def dice_from(number: int, count: int) -> Dice:
    """Its lowest digits in base 6. The daily game's dice rest on this, so it may never change."""
    return tuple(sorted([FACES[number // 6**place % 6] for place in range(count)]))


class _Drawing:
    def __init__(self, source: random.Random) -> None:
        self.draw = source.random

    def __call__(self, count: int) -> Dice:
        return tuple(sorted([ORDINARY.face(self.draw()) for _ in range(count)]))


fair_roller = _Drawing(random.SystemRandom())


def seeded_roller(seed: int) -> Roller:
    """The same dice for the same seed. Python keeps `random()` stable between its versions."""
    return _Drawing(random.Random(seed))


def next_throw(roller: Roller, state: State) -> Roll:
    """The throw that is due, made with the mover's own dice.

    A table may not load numpy, on which ai/selfplay/dice.py and `thrown_counts` throw theirs.
    """
    if not state.player.loadout:
        return Roll(roller(state.dice_left))
    draw = getattr(roller, "draw", fair_roller.draw)
    return Roll(tuple(die.face(draw()) for die in state.dice_in_play), state.in_play)
