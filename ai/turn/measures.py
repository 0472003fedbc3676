"""What turns are measured in, how finely they are solved, and their average over a long game."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cache
from typing import Any

from ai.compute.rounding import ceil_div

# How many stakes, from 0 up, are solved one by one. Every preset needs fewer than QUICK. House
# rules that need more have their higher stakes solved at intervals, and interpolated between.
QUICK = 512
THOROUGH = 32_768
_PER_DOUBLING = 64
MOST_STEPS = 1 << 17  # a simple bot tells no higher stakes apart

A_WIN = 10_000  # the points that count as one whole win, where play is measured in points


def stake_grid(step: int, top: float, one_by_one: int, jumps: Iterable[int]) -> list[int]:
    """Stakes from 0 to just past `top`. After the first few they spread out, but they close up
    again before each of `jumps`, where what a turn is worth changes suddenly."""
    steps, ahead = [0], [ceil_div(stake, step) for stake in jumps]
    while (last := steps[-1]) * step <= top:
        room = min([last, *(jump - last for jump in ahead if jump > last)])
        steps.append(last + (1 if last < one_by_one else max(room // _PER_DOUBLING, 1)))
    return [n * step for n in steps]


@dataclass(frozen=True, slots=True)
class LongRun:
    points: float  # a turn, penalties deducted
    costs: tuple[float, ...]  # what a farkle loses beyond the stake, by the farkles before it


def best_average(
    worth: Callable[[float], float], penalty: int, streak: int, digits: int
) -> LongRun:
    """Over endless turns, to so many decimal places, given a turn's worth by a farkle's cost.

    The last farkle of a streak costs the penalty. An earlier one costs what the next turn then
    falls short of the average, and the average is what a turn with no streak is worth.
    """

    @cache
    def supposing(average: float) -> LongRun:
        costs = [float(penalty)]
        while len(costs) < streak:
            costs.insert(0, max(round(average - worth(costs[0]), digits), 0.0))
        return LongRun(worth(costs[0]), tuple(costs))

    if not penalty:
        return LongRun(worth(0), (0.0,) * streak)
    return supposing(root(lambda mean: mean - supposing(mean).points, worth(0), 10**-digits, 1))


def bisected(holds: Callable[[float], bool], low: float, high: float, times: int) -> float:
    """About the highest number at which something `holds`, by halving the range so many times."""
    for _ in range(times):
        middle = (low + high) / 2
        low, high = (middle, high) if holds(middle) else (low, middle)
    return low


def root(miss: Callable[[float], float], guess: float, within: float, least: float = 1e-3) -> float:
    """Where a function is 0, by the secant method. Its slope is near 1, and at least `least`."""
    before, slope = miss(guess), 1.0
    for _ in range(50):
        if abs(before) <= within:
            break
        now = miss(better := guess - before / slope)
        guess, before, slope = better, now, max((now - before) / (better - guess), least)
    return guess


def won_as(stake: Any, cap: int = 0) -> Any:
    """The points that count for a winning hand which leaves this stake, or these stakes."""
    return cap or stake + A_WIN
