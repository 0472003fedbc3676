"""One player's turn on the turn graph, worked back from what each bank would be worth.

    throw(s, node) = the mean, over the node's throws, of the best keep's
                     max(bank(s + p, offer), throw(s + p, next node))

A bank's offer is what it leaves the rival to piggyback on. Without that rule there is only one.
Worths are scaled so that a farkle is 0 and a win 1. This is the form in numpy; kernel.py has the
compiled one.
"""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cached_property, lru_cache
from typing import NamedTuple, Protocol

import numpy as np

from ai.compute.arrays import Array, Floats, Ints
from ai.turn.graph import FULL, TurnGraph, turn_graph
from farkle.rulebook.dice import Loadout
from farkle.rulebook.rules import Rules

BANK = 0  # the kernel's table of a turn has this column, and then those of `Columns`
FORBIDDEN = -1.0  # the worth of a bank below the minimum
_LANES = 64  # turns that numpy works on at once


class Columns(NamedTuple):
    """Where a table of a turn holds what a keep is worth, at each stake.

    Column n is for the keeps that lead to node n. Where only some of those may be banked, the
    others have a further column. So a rule that bars no bank costs nothing.
    """

    nodes: Ints  # by column
    barred: Ints  # by node: the column for its keeps that may not be banked, or -1 if none

    def of(self, graph: TurnGraph) -> Ints:
        """By edge."""
        return np.where(graph.may_bank, graph.leads_to, self.barred[graph.leads_to])


class Mover:
    """A turn graph, and the ways in which the rules let a turn end on it."""

    def __init__(self, rules: Rules, loadout: Loadout) -> None:
        self.rules = rules
        self.graph = graph = turn_graph(rules, loadout)
        left = [(len(node.dice), node.sets) for node in graph.nodes]
        if not rules.piggyback:
            left = [left[FULL]] * len(left)
        offers = sorted(set(left), key=lambda offer: (-offer[0], offer[1]))
        self.offers = np.array([offers.index(offer) for offer in left])  # by node
        self.takers = np.array([graph.taken(*offer) for offer in offers])  # by offer: its node

    def graph_at(self, steps: int) -> TurnGraph:
        """The graph so many steps before the last stake."""
        if self.rules.exact_finish and self.rules.keep_all:
            return self.graph.within(steps * self.graph.step)
        return self.graph

    @cached_property
    def columns(self) -> Columns:
        graph = self.graph
        if self.rules.exact_finish and self.rules.keep_all:  # near the target, any keep may be due
            graph = turn_graph(replace(self.rules, keep_all=False), graph.loadout)
        nodes = np.arange(len(graph.nodes))
        barred = np.where(graph.must_throw, nodes, -1)
        mixed = nodes[np.isin(nodes, graph.leads_to[~graph.may_bank]) & ~graph.must_throw]
        barred[mixed] = len(nodes) + np.arange(len(mixed))
        return Columns(np.append(nodes, mixed), barred)


mover = lru_cache(maxsize=32)(Mover)


def work_back(player: Mover, banks: Floats, win: Floats | float = 1.0) -> Floats:
    """From the banks by [stake in steps, offer, turn], the worth of a throw by [stake, node, turn].

    For a single turn, the last axis may be left out.
    Every later stake is worth the same as the last; but under an exact finish the last is on the
    target, and any later one is a farkle. `win` is the worth of a winning hand.
    """
    top, columns, graph = len(banks) - 1, player.columns, None
    nodes, width = len(player.graph.nodes), len(columns.nodes)
    reach = min(int(player.graph.points.max(initial=0)) // player.graph.step, top + 1)
    best = np.zeros((top + 1 + reach, width, *banks.shape[2:]))  # of banking and throwing on
    best[: top + 1] = banks[:, player.offers[columns.nodes]]
    for node in np.flatnonzero(columns.barred >= 0):
        column, (banked, won) = columns.barred[node], player.graph.safest[node]
        best[:top, column] = FORBIDDEN
        best[top, column] = banked * best[top, column] + won * win
    if player.rules.exact_finish:
        best[top] = 1
    else:
        best[top:] = np.maximum(best[top], 0)
    flat, throws = best.reshape(-1, *banks.shape[2:]), np.empty_like(best[: top + 1, :nodes])
    for stake in range(top, -1, -1):
        if graph is not (graph := player.graph_at(top - stake)):
            places = np.minimum(graph.points // graph.step, reach) * width + columns.of(graph)
            winners = np.flatnonzero(graph.wins)
        worths = flat[stake * width :].take(places, axis=0)
        if len(winners):
            worths[winners] = win
        throws[stake] = means = graph.mean_best(worths)
        if stake < top:
            np.maximum(
                row := best[stake], means if width == nodes else means[columns.nodes], out=row
            )
    return throws


class Banks(NamedTuple):
    """Where turns look up what a bank is worth: the less of two chances.

    For s steps, one is table[start + s * stride], if the rival starts afresh. The other, if they
    take over, is 1 - offers[slot + s, offer].
    """

    table: Floats
    stride: int
    offers: Array


class Turns(NamedTuple):
    """Turns to be played."""

    mover: Ints  # 0 or 1, in rising order
    start: Ints
    least: Ints  # the smallest bank, in steps
    top: Ints  # the last stake worth telling apart
    slot: Ints
    slots: Ints  # how many it has; later stakes share the last

    def take(self, some: Array | slice) -> "Turns":
        return Turns._make([column[some] for column in self])

    def by_mover(self) -> list[tuple[int, int, int]]:
        """Each mover, with the half-open range of their turns."""
        split, end = int(self.mover.searchsorted(1)), len(self.mover)
        return [run for run in ((0, 0, split), (1, split, end)) if run[1] < run[2]]


class Play(Protocol):
    def __call__(
        self, banks: Banks, turns: Turns, farkles: Floats, stakes: int, rising: bool
    ) -> Array:
        """[turn, stake, offer]: the scaled worth of a throw, for the first so many stakes.

        If `rising`, it may take for granted that more points are never worse.
        """


TurnBackend = Callable[[Sequence[Mover], int], Play]  # from the movers, and the highest stake


def play_on_numpy(movers: Sequence[Mover], top: int) -> Play:
    # Once it has freed a block this large, glibc keeps smaller ones for reuse. Otherwise it may
    # return each stake's memory to the system, which doubles the time of a short `facebook`.
    np.empty(1 << 23, np.uint8)

    def play_some(player: Mover, banks: Banks, turns: Turns, farkles: Floats, count: int) -> Array:
        rows = int(turns.top.max())
        first = rows - turns.top  # so that every turn's last stake is on the last row
        stakes = np.maximum(np.arange(rows + 1)[:, None] - first, 0)
        taken = banks.offers[turns.slot + np.minimum(stakes, turns.slots - 1)].transpose(0, 2, 1)
        afresh = banks.table[turns.start + stakes * banks.stride]
        scaled = np.minimum(afresh[:, None], 1 - taken.astype(np.float64)) - farkles
        scaled /= np.maximum(1 - farkles, 1e-12)
        throws = work_back(player, np.where((stakes < turns.least)[:, None], FORBIDDEN, scaled))
        wanted = np.minimum(first[:, None] + np.arange(count), rows)
        lanes = np.arange(len(first))[:, None, None]
        return np.asarray(throws[wanted[..., None], player.takers, lanes])

    def play(banks: Banks, turns: Turns, farkles: Floats, stakes: int, rising: bool) -> Array:
        parts = [
            play_some(movers[who], banks, turns.take(some), farkles[some], stakes)
            for who, first, end in turns.by_mover()
            for some in (slice(n, min(n + _LANES, end)) for n in range(first, end, _LANES))
        ]
        return np.concatenate(parts)

    return play
