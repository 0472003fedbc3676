"""Where turns go under a way of playing: the stakes that they reach, and how they end.

It follows one turn, and holds only the stakes that are reached, which may be of any size. To follow
hundreds at once, in a table of every stake, see length/score_chain.py for a bot that stops at each
of many goals, and chances/estimate/turn_ends.py for best play from each of many stakes.
"""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass, field
from heapq import heappop, heappush
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ai.compute.arrays import Ints
from ai.turn.graph import FULL
from ai.turn.stakes import StakeValues, break_evens, greedy_order

UNHEARD_OF = 1e-14  # a stake that is reached less often than this is not followed


@dataclass(frozen=True, slots=True)
class Flow:
    expected: float
    farkle_rate: float
    visits: dict[tuple[int, int], float]  # the chance of throwing at each stake and node
    # The chance of banking each total. A winning hand's is infinity.
    totals: dict[float, float] = field(default_factory=dict)


class Preference(NamedTuple):
    """A way of playing, by [edge, stake]."""

    order: NDArray[Any]  # the greatest on offer is taken
    banks: NDArray[np.bool_]


def best_play(values: StakeValues, stakes: Ints) -> Preference:
    throwing, banking = values.worths(stakes)
    return Preference(np.maximum(throwing, banking), banking >= throwing)


def myopic_play(values: StakeValues, stakes: Ints) -> Preference:
    """That of the `myopic` bot, whose own table knows of no cap. A test holds the two together."""
    graph, (_, banking) = values.graph, values.worths(stakes)
    after = graph.points[:, None] + stakes
    enough = (after >= break_evens(graph)[graph.leads_to, None]) & (banking > -np.inf)
    capped = (after >= values.terms.cap) & bool(values.terms.cap)
    lost = graph.spent[graph.leads_to, None] & (banking == -np.inf)
    order = np.where(lost, -1, greedy_order(graph)[:, None])
    return Preference(order, (enough | capped) & ~lost | graph.wins[:, None])


def flow(
    values: StakeValues,
    play: Callable[[StakeValues, Ints], Preference],
    negligible: float = UNHEARD_OF,
) -> Flow:
    """Stakes only rise, so each has its whole chance by the time that it is the lowest left."""
    graph, throws = values.graph, values.graph.throws
    nodes = len(graph.nodes)
    reached = {0: [float(node == FULL) for node in range(nodes)]}
    waiting, expected, farkle_rate = [0], 0.0, 0.0
    totals = defaultdict[float, float](float)
    while waiting:
        block = [heappop(waiting)]
        while waiting and waiting[0] < block[0] + values.least_keep:
            block.append(heappop(waiting))
        expected += sum(s * sum(reached[s]) for s in block if max(reached[s]) < negligible)
        if not (block := [stake for stake in block if max(reached[stake]) >= negligible]):
            continue
        stakes, here = np.array(block), np.transpose([reached[stake] for stake in block])
        order, banks = play(values, stakes)
        cells = graph.preferred(order) * len(block) + np.arange(len(block))
        chances = here[throws.node] * throws.chances[:, None]
        taken = np.bincount(cells.ravel(), chances.ravel(), banks.size).reshape(banks.shape)
        farkle_rate += float(graph.farkle @ here.sum(axis=1))
        expected += float(taken[banks] @ values.banked(stakes)[banks])
        edges, lanes = np.nonzero(np.where(banks, taken, 0))
        banked = np.where(graph.wins[edges], np.inf, graph.points[edges] + stakes[lanes])
        for total, chance in zip(banked.tolist(), taken[edges, lanes].tolist(), strict=True):
            totals[total] += chance
        edges, lanes = np.nonzero(np.where(banks, 0, taken))
        onward = graph.points[edges] + stakes[lanes], graph.leads_to[edges], taken[edges, lanes]
        for stake, node, chance in zip(*(column.tolist() for column in onward), strict=True):
            if stake not in reached:
                reached[stake] = [0.0] * nodes
                heappush(waiting, stake)
            reached[stake][node] += chance
    visits = {(s, node): p for s, row in reached.items() for node, p in enumerate(row) if p}
    return Flow(expected, farkle_rate, visits, dict(totals))
