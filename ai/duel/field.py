"""From my chance against each rival alone to my chance against them all: an approximation.

While much depends on my own throws to come, the duels are won or lost together, and it is the odds
against me that add up. Once my score is final they are independent, and the chances multiply.
"""

from collections.abc import Sequence

import numpy as np

from ai.duel.turns import Array, Floats

_HOPELESS = 1e-12


def against_all(duels: Sequence[Array], settled: Floats | float) -> Floats:
    """`settled` runs from 0, with all of my game ahead of me, to 1, with none."""
    if len(duels) == 1:
        return np.asarray(duels[0], np.float64)
    together = 1 / np.maximum(duels[0], _HOPELESS, dtype=np.float64)
    apart = together.copy()
    for duel in duels[1:]:
        against = 1 / np.maximum(duel, _HOPELESS, dtype=np.float64)
        together += against - 1
        apart *= against
    return np.asarray(1 / (together + settled * (apart - together)))
