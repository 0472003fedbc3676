"""How a turn on the turn graph goes when much is at stake, and how far it can get."""

from functools import lru_cache
from math import exp, inf, log
from typing import NamedTuple

import numpy as np

from ai.compute.arrays import Array
from ai.turn.graph import FULL, TurnGraph, turn_graph
from ai.turn.measures import bisected
from farkle.rulebook.dice import Loadout
from farkle.rulebook.rules import Rules

_MOST_THROWS = 1000  # that are looked ahead. Most dice settle in tens
_LEAST_RATE = 1e-12
_HIGHEST = 1e15  # no turn that settles gets this far, and a float holds it exactly


class Lines(NamedTuple):
    """By node, the straight line that its worth becomes from the stake `start` on."""

    slopes: Array
    heights: Array
    start: float


def _never_farkles(graph: TurnGraph) -> bool:
    safe = graph.farkle == 0
    for _ in graph.nodes:
        safe &= graph.mean_best(safe[graph.leads_to].astype(float)) > 1 - 1e-12
    return bool(safe[FULL])


@lru_cache(maxsize=64)
def _lines(graph: TurnGraph) -> Lines | None:
    if _never_farkles(graph):
        return None
    paid = graph.paid
    slopes, heights = np.ones(len(graph.nodes)), np.zeros(len(graph.nodes))
    for _ in range(_MOST_THROWS):
        on_slope = np.where(graph.wins, 1, slopes[graph.leads_to])
        on_height = np.where(graph.wins, paid, on_slope * paid + heights[graph.leads_to])
        banks = graph.may_bank & (on_slope < 1)
        slope, height = np.where(banks, 1, on_slope), np.where(banks, paid, on_height)
        best = graph.preferred(np.lexsort((height, slope)).argsort())
        before = slopes, heights
        slopes, heights = graph.mean(slope[best]).round(13), graph.mean(height[best])
        if (slopes == before[0]).all() and np.allclose(heights, before[1], 1e-14, 0):
            break
    else:
        return None
    offered, starts = graph.on_offer
    top = np.repeat(best, np.diff(starts, append=len(offered)))
    steeper, higher = slope[top] - on_slope[offered], on_height[offered] - height[top]
    crossings = higher[steeper > 0] / steeper[steeper > 0]
    return Lines(slopes, heights, min(float(crossings.max(initial=0)), _HIGHEST))


def high_stakes(rules: Rules, loadout: Loadout) -> Lines | None:
    """None if a turn can go on at next to no risk, so that it has no limit of its own."""
    return _lines(turn_graph(rules, loadout))


@lru_cache(maxsize=64)
def longest_turn(rules: Rules, loadout: Loadout, chance: float) -> float:
    """About the stake that a turn played only to get far reaches with this small chance.

    That chance falls as exp(-rate * stake), at the rate for which exp(rate * points) has a mean of
    1 from all the dice to the next hot dice (Lundberg's exponent). A farkle counts as 0.
    """
    graph = turn_graph(rules, loadout)
    if rules.throws:
        return float(rules.throws * graph.points.max(initial=0))

    def mean_growth(rate: float) -> float:
        growth = np.exp(np.minimum(rate * graph.points, 100)) * ~graph.wins
        means = np.zeros(len(graph.nodes))
        for _ in range(rules.dice):
            means[FULL] = 1
            means = graph.mean_best(growth * means[graph.leads_to])
        return float(means[FULL])

    if mean_growth(_LEAST_RATE) > 1:
        return inf
    # The rate may be of any size, so its logarithm is sought, to within 2% of the rate.
    rate = exp(bisected(lambda power: mean_growth(exp(power)) <= 1, log(_LEAST_RATE), 0, 11))
    return -log(chance) / rate
