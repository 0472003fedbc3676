"""From my chance against each rival alone to my chance against them all: an approximation.

While much depends on my own throws to come, those games are won or lost together, and the odds
against me add up. Once my score is final they are independent, and the chances multiply.
"""

from collections.abc import Sequence

import numpy as np

from ai.compute.arrays import Array, Floats

_HOPELESS = 1e-12


def against_all(duels: Sequence[Array], settled: Array | float) -> Floats:
    """`settled` runs from 0, with all of my game ahead of me, to 1, with none."""
    if len(duels) == 1:
        return np.asarray(duels[0], np.float64)
    # In place throughout: the simulator asks this of millions of turns.
    apart, together, odds = np.ones_like(duels[0]), np.ones_like(duels[0]), np.empty_like(duels[0])
    for duel in duels:
        apart *= duel
        np.reciprocal(np.maximum(duel, _HOPELESS, out=odds), out=odds)
        odds -= 1
        together += odds
    np.reciprocal(together, out=together)
    apart -= together
    apart *= settled
    together += apart
    return together.astype(np.float64)
