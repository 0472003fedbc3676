"""Repeating a sweep until the table stops changing, for games in which scores can fall."""

import time
from collections.abc import Callable
from itertools import count
from math import log

import numpy as np

from ai.duel import Progress
from ai.duel.grid import MOST_SECONDS
from ai.duel.turns import Array
from farkle.errors import BadInput

Sweep = Callable[[Progress], float]  # goes over the table once, and returns the largest change

CONVERGED = 1e-6  # the error that may be left
ROUNDING = 4e-7  # floats alone can change a chance by this much
HISTORY = 5
MOST_SWEEPS = 5000


def _mixed(results: list[Array], changes: list[Array]) -> Array:
    """Anderson's method: the blend of the last few sweeps whose changes most nearly cancel."""
    gaps = [(change - changes[-1]).ravel() for change in changes[:-1]]
    products = [[np.einsum("i,i", a, b, dtype=np.float64) for b in gaps] for a in gaps]
    wanted = [-np.einsum("i,i", a, changes[-1].ravel(), dtype=np.float64) for a in gaps]
    weights = np.linalg.lstsq(np.array(products), np.array(wanted), rcond=1e-8)[0]
    blend = results[-1].copy()
    for weight, result in zip(weights, results, strict=False):
        blend += np.float32(weight) * (result - results[-1])
    return blend.clip(0, 1)


def _part(progress: Progress, start: float, end: float) -> Progress:
    return lambda share: progress(start + (end - start) * share)


def converge(table: Array, sweep: Sweep, progress: Progress) -> None:
    """Raises BadInput if the chances won't settle."""
    began, done, left = time.process_time(), 0.0, 6.0
    results: list[Array] = []
    changes: list[Array] = []
    for sweeps in count(1):
        reached, before = done + (1 - done) / (left + 1), table.copy()
        change = sweep(_part(progress, done, reached))
        pace = min(change ** (1 / sweeps), 0.999)  # what each sweep has left of the error
        if change < ROUNDING or change * pace / (1 - pace) < CONVERGED:
            return
        if sweeps == MOST_SWEEPS or time.process_time() - began > MOST_SECONDS:
            raise BadInput(
                f"These rules are too slow to solve: the chances had not settled after {sweeps:,} "
                "sweeps. Penalties undo most of what turns gain, so games hardly end. "
                "Lower farkle_penalty, or raise farkle_streak."
            )
        if pace > 0.3 and sweeps > 3:
            results = [*results[1 - HISTORY :], table.copy()]
            changes = [*changes[1 - HISTORY :], table - before]
            if len(results) > 1:
                table[...] = _mixed(results, changes)
        done, left = (
            reached,
            max(log(CONVERGED / change) / log(pace), 1) if sweeps > 2 else left - 1,
        )
