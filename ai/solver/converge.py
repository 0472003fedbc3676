"""Repeating a sweep until the table stops changing, for games in which scores can fall.

Bold sweeps look ahead (see `kernels.sweep`) and settle any usual game in a few. Where penalties
undo most of what turns gain they overshoot, so plain sweeps take over, which are sure but slow,
and are sped up by blending.
"""

import time
from collections import deque
from collections.abc import Callable
from itertools import count
from math import log

import numpy as np

from ai import Progress, part_of
from ai.solution.grid import MOST_SECONDS
from ai.solution.turn import Array
from farkle.errors import BadInput

# Goes over the table once, boldly or not, and returns the largest change.
Sweep = Callable[[bool, Progress], float]

CONVERGED = 1e-6  # the error that may be left
ROUNDING = 2e-7  # the lanes' rounding alone can keep a chance changing by this much
MOST_SWEEPS = 20_000
_USUAL_SWEEPS = 5
_STALLED = 25  # sweeps that change nothing but the rounding
_HISTORY_BYTES = 200 << 20


class Blender:
    """Anderson's method: go on from the blend of recent sweeps whose changes most nearly cancel."""

    def __init__(self, table: Array) -> None:
        self._table = table
        self._sweeps: deque[tuple[Array, Array]] = deque(
            maxlen=min(max(_HISTORY_BYTES // (4 * table.nbytes), 2), 12)
        )
        self._least = np.inf

    def blend(self, before: Array, largest: float) -> None:
        if largest > 10 * self._least:  # the last blend went astray
            self._sweeps.clear()
        self._least = min(self._least, largest) if self._sweeps else largest
        result, change = self._table.flatten(), (self._table - before).ravel()
        if self._sweeps:
            gaps = np.array([earlier - change for _, earlier in self._sweeps])
            weights = np.linalg.lstsq(gaps @ gaps.T, -gaps @ change, rcond=1e-12)[0]
            moves = np.array([earlier - result for earlier, _ in self._sweeps])
            self._table[...] = (result + weights @ moves).clip(0, 1).reshape(before.shape)
        self._sweeps.append((result, change))


def converge(table: Array, sweep: Sweep, progress: Progress) -> None:
    """Raises BadInput if the chances won't settle."""
    began, done, left = time.process_time(), 0.0, float(_USUAL_SWEEPS)
    blender, bold, stalled = Blender(table), True, 0
    for sweeps in count(1):
        reached, before = done + (1 - done) / (left + 1), table.copy()
        change = sweep(bold, part_of(progress, done, reached))
        pace = min(change ** (1 / sweeps), 0.999)  # what each sweep has left of the error
        stalled += change < ROUNDING
        # Plain sweeps may hide a slow drift under a small change, so they go on down to rounding.
        if (bold and change * pace / (1 - pace) < CONVERGED) or stalled > _STALLED or not change:
            return
        if sweeps == MOST_SWEEPS or time.process_time() - began > MOST_SECONDS:
            raise BadInput(
                f"These rules are too slow to solve: the chances had not settled after {sweeps:,} "
                "sweeps. Penalties undo most of what turns gain, so games hardly end. "
                "Lower farkle_penalty, or raise farkle_streak."
            )
        if sweeps > 3 and pace > 0.3:
            blender.blend(before, change)
        if bold and sweeps > 5 and pace > 0.75:
            blender, bold = Blender(table), False
        done = reached
        left = max(log(CONVERGED / change) / log(pace), 1) if sweeps > 3 else left - 1
