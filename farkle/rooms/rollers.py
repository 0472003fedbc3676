"""Where the computer's dice come from."""

import random
import secrets
from collections.abc import Callable

from farkle.rulebook.scoring import FACES, Dice

Roller = Callable[[int], Dice]


def fair_roller(count: int) -> Dice:
    return tuple(sorted(secrets.choice(FACES) for _ in range(count)))


def seeded_roller(seed: int) -> Roller:
    """The same dice for the same seed. Python keeps `random()` stable between its versions."""
    source = random.Random(seed)
    return lambda count: tuple(sorted(FACES[int(source.random() * 6)] for _ in range(count)))
