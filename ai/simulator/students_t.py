"""Quantiles of Student's t, by Abramowitz and Stegun's 26.7. They are too little to need SciPy."""

from functools import lru_cache
from math import cos, pi, sin, sqrt, tan
from statistics import NormalDist

from ai.turn.measures import bisected

_MANY = 200  # degrees of freedom, from which the expansion about the normal is good to 1 in 10,000


def _within(angle: float, freedom: int) -> float:
    """The chance that t lies within sqrt(freedom) * tan(angle) of 0."""
    odd, total = freedom % 2, 0.0
    term = cos(angle) if odd else 1.0
    for power in range(odd, freedom - 1, 2):
        total += term
        term *= cos(angle) ** 2 * (power + 1) / (power + 2)
    return (angle + sin(angle) * total) * 2 / pi if odd else sin(angle) * total


@lru_cache(maxsize=256)
def students_t(chance: float, freedom: float) -> float:
    """The size that t passes, one way or the other, with this chance. `freedom` may be infinite."""
    if freedom >= _MANY:
        z = NormalDist().inv_cdf(1 - chance / 2)
        return z + (z**3 + z) / (4 * freedom) + (5 * z**5 + 16 * z**3 + 3 * z) / (96 * freedom**2)
    angle = bisected(lambda angle: _within(angle, int(freedom)) < 1 - chance, 0, pi / 2, 50)
    return sqrt(freedom) * tan(angle)
