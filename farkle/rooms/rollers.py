"""Where the computer's dice come from."""

import random
import secrets
from collections.abc import Callable

from farkle.game.actions import Roll
from farkle.game.state import State
from farkle.rulebook.rules import Dice
from farkle.rulebook.shapes import FACES

Roller = Callable[[int], Dice]  # one with a `draw` method also decides the dice of a loadout


def dice_from(number: int, count: int) -> Dice:
    """Its lowest digits in base 6. The daily game's dice rest on this, so it may never change."""
    return tuple(sorted([FACES[number // 6**place % 6] for place in range(count)]))


def fair_roller(count: int) -> Dice:
    """One number for all the dice takes one call to the system."""
    return dice_from(secrets.randbelow(6**count), count)


class _Seeded:
    def __init__(self, seed: int) -> None:
        self.draw = random.Random(seed).random

    def __call__(self, count: int) -> Dice:
        return tuple(sorted(FACES[int(self.draw() * 6)] for _ in range(count)))


def seeded_roller(seed: int) -> Roller:
    """The same dice for the same seed. Python keeps `random()` stable between its versions."""
    return _Seeded(seed)


def next_throw(roller: Roller, state: State) -> Roll:
    """The throw that is due, made with the mover's own dice.

    A table may not load numpy, on which ai/selfplay/dice.py and `thrown_counts` throw theirs.
    """
    if not state.player.loadout:
        return Roll(roller(state.dice_left))
    draw = getattr(roller, "draw", None) or secrets.SystemRandom().random
    return Roll(tuple(die.face(draw()) for die in state.dice_in_play), state.in_play)
