"""Value iteration, for games in which scores can fall: sweeps until the table stops changing.

Sweeps extrapolate at first (see to_target.py). Where penalties undo most of what turns gain that
overshoots, so plain Gauss-Seidel sweeps take over, with Anderson acceleration.
"""

import time
from collections import deque
from collections.abc import Callable
from itertools import count
from math import log

import numpy as np

from ai import Progress, part_of
from ai.compute.arrays import Array
from ai.solver.grid import LIMITS
from farkle.errors import BadInput

Sweep = Callable[[bool, Progress], float]  # may it extrapolate? It returns the largest change

CONVERGED = 1e-6  # the error that may be left
ROUNDING = 2e-7  # the lanes' rounding alone can keep a chance changing by this much
MOST_SWEEPS = 20_000
_USUAL_SWEEPS = 3
_USUAL_SHARED_SWEEPS = 30
_STALLED = 25  # sweeps that change nothing but the rounding
_MOST_DRIFTS = 8  # times that those may turn out to have moved the table, and be counted afresh
_HISTORY_BYTES = 200 << 20


class Blender:
    """Anderson acceleration: the blend of recent sweeps whose changes most nearly cancel."""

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


def _drifted(table: Array, mark: Array, change: float) -> bool:
    """Rounding goes to and fro, but the small changes of a slow drift add up."""
    return bool(np.abs(table - mark).max() > max(5 * change, ROUNDING / 2))


def _give_up_if_slow(sweeps: int, began: float) -> None:
    if sweeps == MOST_SWEEPS or time.process_time() - began > LIMITS.seconds:
        raise BadInput(
            f"These rules are too slow to solve: the chances were still changing after {sweeps:,} "
            "passes. Scores fall back almost as fast as they rise, so games hardly ever end. "
            "Lower the target or farkle_penalty, or raise farkle_streak."
        )


def _error_left(change: float, sweeps: int, least_rate: float = 0) -> tuple[float, float]:
    """If changes go on shrinking as they have so far; and the factor by which they shrink."""
    rate = min(max(change ** (1 / sweeps), least_rate), 0.999)
    return change * rate / (1 - rate), rate


def converge_shares(sweep: Callable[[Progress], tuple[float, float]], progress: Progress) -> None:
    """For more than two players, whose chances jump as a rival's play changes.

    A sweep gives its mean change, and the mean that it held back where replies cycle. No table is
    closer than the second, so sweeping stops inside that, and less far inside the longer it goes
    on. Raises BadInput if the chances won't settle.
    """
    began, done = time.process_time(), 0.0
    for sweeps in count(1):
        reached = done + (1 - done) / max(_USUAL_SHARED_SWEEPS + 1 - sweeps, 5)
        change, held_back = sweep(part_of(progress, done, reached))
        enough = max(CONVERGED, held_back * sweeps / (10 * _USUAL_SHARED_SWEEPS))
        if _error_left(change, sweeps, 1 / 2)[0] < enough or change < ROUNDING / 10:
            return
        _give_up_if_slow(sweeps, began)
        done = reached


def converge(table: Array, sweep: Sweep, progress: Progress) -> None:
    """Raises BadInput if the chances won't settle."""
    began, done, left = time.process_time(), 0.0, float(_USUAL_SWEEPS)
    blender, extrapolate, stalled = Blender(table), True, 0
    mark, drifts = table, 0  # the mark is the table as it was when the sweeps stalled
    for sweeps in count(1):
        reached, before = done + (1 - done) / (left + 1), table.copy()
        change = sweep(extrapolate, part_of(progress, done, reached))
        error, rate = _error_left(change, sweeps)
        stalled += change < ROUNDING
        if stalled == 1:
            mark = before
        elif stalled > _STALLED and drifts < _MOST_DRIFTS and _drifted(table, mark, change):
            stalled, drifts = 0, drifts + 1
        # Plain sweeps may hide a slow drift under a small change, so they go on down to rounding.
        if (extrapolate and error < CONVERGED) or stalled > _STALLED or not change:
            return
        _give_up_if_slow(sweeps, began)
        if sweeps > 3 and rate > 0.3:
            blender.blend(before, change)
        if extrapolate and sweeps > 5 and rate > 0.75:
            blender, extrapolate = Blender(table), False
        done = reached
        left = max(log(CONVERGED / change) / log(rate), 1) if sweeps > 2 else left - 1
