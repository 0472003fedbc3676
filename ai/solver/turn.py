"""One player's turn on the turn graph, worked back from what each bank would be worth.

    throw(s, node) = the mean, over the node's throws, of the best keep's
                     max(bank(s + p, offer), throw(s + p, next node))

A bank's offer is what it leaves the rival to piggyback on. Without that rule there is only one.
Worths are scaled so that a farkle is 0 and a win 1. This is the form in numpy, which solves a
short game before numba could load; kernel.py has the compiled one. Both play many turns through
every stake up to a limit. ai/turn/stakes.py plays one turn, through stakes of any size.

With two players the rival has what the mover has not, so one number says all. With more, a turn has
a share for each player: the mover's worth, which decides every move, and then each rival's chance
of winning after a bank, in playing order.
"""

from collections.abc import Callable, Sequence
from functools import cached_property, lru_cache
from itertools import pairwise
from typing import Any, NamedTuple, Protocol

import numpy as np

from ai.compute.arrays import Array, Floats, Ints
from ai.solver.grid import Grid
from ai.turn.graph import TurnGraph, turn_graph
from farkle.rulebook.dice import Loadout
from farkle.rulebook.rules import Rules
from farkle.rulebook.scoring import unforced

BANK = 0  # the kernel's table of a turn has this column, and then those of `Columns`
FORBIDDEN = -(2.0**50)  # the worth of an illegal move: less than any legal one, however scaled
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
        self.offers = graph.offers * rules.piggyback  # without that rule, all start afresh
        self.takers = graph.takers[: self.offers.max() + 1]

    def graph_at(self, steps: int) -> TurnGraph:
        """The graph so many steps before the last stake."""
        if self.rules.exact_finish:
            return self.graph.within(steps * self.graph.step)
        return self.graph

    def reach(self, top: int) -> int:
        """The most steps that a keep looks ahead, in a turn whose last stake is `top`."""
        return int(self.graph.steps(top + 1).max(initial=0))

    @cached_property
    def columns(self) -> Columns:
        graph = turn_graph(unforced(self.rules, exact=self.rules.exact_finish), self.graph.loadout)
        nodes = np.arange(len(graph.nodes))
        barred = np.where(graph.must_throw, nodes, -1)
        mixed = nodes[np.isin(nodes, graph.leads_to[~graph.may_bank]) & ~graph.must_throw]
        barred[mixed] = len(nodes) + np.arange(len(mixed))
        return Columns(np.append(nodes, mixed), barred)


mover = lru_cache(maxsize=32)(Mover)


def movers(grid: Grid) -> list[Mover]:
    """By seat."""
    return [mover(grid.rules, loadout) for loadout in grid.loadouts]


def preferred(one: Array, other: Array, by: int = 0) -> Floats:
    """Of two sets of shares, the better for the player in that column; `other` if they tie."""
    return np.where(one[..., by : by + 1] > other[..., by : by + 1], one, other)


def after_offer(afresh: Any, taken: Any) -> Any:
    """With two players, a banker's chance: from theirs if the rival starts afresh, and the rival's
    on taking the bank over."""
    return np.minimum(afresh, 1 - taken)


def slot_at(first: Any, slots: Any, stake: Any) -> Any:
    """Of a turn's run of slots, the one for a bank of so many steps. Later ones share the last."""
    return first + np.minimum(stake, slots - 1)


def _mean_legal(graph: TurnGraph, worths: Floats, shared: bool) -> Floats:
    """Like `mean_best`, but the mover's share picks each keep, and a throw with no legal move is a
    farkle."""
    mine = worths[..., 0] if shared else worths
    if not len(graph.throws.node):
        return np.zeros((len(graph.nodes), *worths.shape[1:]))
    picked = graph.preferred(mine)
    best = np.take_along_axis(worths, picked[..., None] if shared else picked, axis=0)
    best[best <= FORBIDDEN] = 0
    return graph.mean(best)


def work_back(player: Mover, banks: Floats, win: float = 1.0, *, shared: bool = False) -> Floats:
    """From the banks by [stake in steps, offer, turn], the worth of a throw by [stake, node, turn].

    For a single turn, its axis may be left out. If `shared`, a further axis holds the shares.
    Every later stake is worth the same as the last; but under an exact finish the last is on the
    target, and any later one is a farkle. `win` is the worth of a winning hand.
    """
    top, columns, graph = len(banks) - 1, player.columns, None
    nodes, width, forced = len(player.graph.nodes), len(columns.nodes), player.graph.spent.any()
    better = preferred if shared else np.maximum
    won = np.eye(banks.shape[-1])[0] if shared else np.array(1.0)
    reach = player.reach(top)
    best = np.zeros((top + 1 + reach, width, *banks.shape[2:]))  # of banking and throwing on
    best[: top + 1] = banks[:, player.offers[columns.nodes]]
    for node in np.flatnonzero(columns.barred >= 0):
        column, (banked, wins) = columns.barred[node], player.graph.safest[node]
        best[:top, column] = FORBIDDEN * won
        best[top, column] = banked * best[top, column] + wins * win * won
    if player.rules.exact_finish:
        best[top], best[top + 1 :] = won, FORBIDDEN * won * forced
    else:
        best[top:] = better(best[top], best[top] * 0)
        best[top:, columns.barred[player.graph.spent & (columns.barred >= 0)]] = FORBIDDEN * won
    flat, throws = best.reshape(-1, *banks.shape[2:]), np.empty_like(best[: top + 1, :nodes])
    for stake in range(top, -1, -1):
        if graph is not (graph := player.graph_at(top - stake)):
            places = graph.steps(reach) * width + columns.of(graph)
            winners = np.flatnonzero(graph.wins)
        worths = flat[stake * width :].take(places, axis=0)
        if len(winners):
            worths[winners] = win * won
        means = _mean_legal(graph, worths, shared) if shared or forced else graph.mean_best(worths)
        if forced:
            means[player.graph.spent] = FORBIDDEN * won
        throws[stake] = means
        if stake < top:
            best[stake] = better(means if width == nodes else means[columns.nodes], best[stake])
    return throws


def to_gain(farkle: Any) -> Any:
    """How far the mover's chance after a farkle is short of a win. It can be divided by."""
    return np.maximum(1 - farkle, 1e-12)


def scaled(chance: Any, farkle: Any) -> Any:
    """The worth of the mover's chance, on the scale where their chance after a farkle is 0."""
    worth = chance - farkle
    worth *= 1 / to_gain(farkle)  # in place for arrays; and a compiled loop then divides only once
    return worth


def unscaled(worth: Any, farkle: Any) -> Any:
    return farkle + (1 - farkle) * worth


def scaled_share(mine: Any, theirs: Any, farkle: Any) -> Any:
    """`scaled`, given the rivals' chances in all too. This form keeps its precision both for a
    hopeless player and for one who is almost sure to win."""
    return mine - farkle / to_gain(farkle) * theirs


def scaled_shares(chances: Array, farkle: Floats) -> Floats:
    """From everyone's chances after a bank, on the last axis, and the mover's after a farkle."""
    shares = chances.astype(np.float64)
    shares[..., 0] = scaled_share(shares[..., 0], shares[..., 1:].sum(axis=-1), farkle)
    return shares


def after_banks(shares: Array, farkle: Floats) -> Floats:
    """Undoes `scaled_shares` for a throw: each player's chance that the turn ends well for the
    mover, and that they then win. What is missing from 1 is the chance of a farkle."""
    chances = shares.astype(np.float64)
    chances[..., 0] = scaled_share(chances[..., 0], -chances[..., 1:].sum(axis=-1), farkle)
    np.maximum(chances, 0, out=chances)
    return np.asarray(chances / np.maximum(chances.sum(axis=-1, keepdims=True), 1))


def with_farkles(banked: Array, farkle: Floats) -> Floats:
    """From `after_banks`, and everyone's chances after a farkle: their chances in all."""
    return np.asarray(banked + np.maximum(1 - banked.sum(axis=-1, keepdims=True), 0) * farkle)


def unscaled_shares(shares: Array, farkle: Floats) -> Floats:
    """Everyone's chances, from the shares of a throw and their chances after a farkle."""
    return with_farkles(after_banks(shares, farkle[..., 0]), farkle)


class Banks(NamedTuple):
    """Where turns look up what a bank is worth.

    For s steps, it is table[start + s * stride] if the next player starts afresh, and is read from
    offers[slot + s, offer] if they would rather take it over. With one share the table has the
    banker's chance, and `offers` the taker's. With more, both have all of them, the banker's first.
    """

    table: Array  # [cell, share]
    stride: int
    offers: Array  # [slot, offer, share]


class Turns(NamedTuple):
    """Turns to be played."""

    mover: Ints  # in rising order
    start: Ints
    least: Ints  # the smallest bank, in steps
    top: Ints  # the last stake worth telling apart
    slot: Ints
    slots: Ints  # how many it has
    bumps: Ints  # [turn, n]: a stake that makes a rival fall, or -1; its own cell; its own slot

    @classmethod
    def plain(cls, count: int, *facts: Ints | int) -> "Turns":
        """Turns in which nobody is bumped. A number stands for all of them."""
        columns = [np.full(count, fact, np.int64) for fact in facts]
        return cls._make([*columns, np.empty((count, 0, 3), np.int64)])

    def take(self, some: Array | slice) -> "Turns":
        return Turns._make([column[some] for column in self])

    def by_mover(self) -> list[tuple[int, int, int]]:
        """Each mover, with the half-open range of their turns."""
        if (last := int(self.mover[-1])) == self.mover[0]:
            return [(last, 0, len(self.mover))]
        bounds = self.mover.searchsorted(range(last + 2)).tolist()
        return [(who, *run) for who, run in enumerate(pairwise(bounds)) if run[0] < run[1]]


class Play(Protocol):
    def __call__(
        self, banks: Banks, turns: Turns, farkles: Floats, stakes: int, rising: bool
    ) -> Array:
        """[turn, stake, offer, share]: the scaled worth of a throw, for the first so many stakes.

        If `rising`, it may take for granted that more points are never worse.
        """


# From the movers, the highest stake, and the number of shares.
TurnBackend = Callable[[Sequence[Mover], int, int], Play]


def _scaled_banks(banks: Banks, turns: Turns, farkles: Floats, stakes: Ints) -> Floats:
    """[row, offer, turn, share], for the stakes by [row, turn]."""
    legal = np.maximum(stakes, np.minimum(turns.least, turns.top))
    cells = turns.start + legal * banks.stride
    slots = slot_at(turns.slot, turns.slots, legal)
    for stake, cell, slot in turns.bumps.transpose(1, 2, 0):
        cells, slots = (
            np.where(stakes == stake, cell, cells),
            np.where(stakes == stake, slot, slots),
        )
    afresh, taken = banks.table[cells][:, None], banks.offers[slots].transpose(0, 2, 1, 3)
    if banks.table.shape[1] == 1:
        worths = scaled(after_offer(afresh, taken.astype(np.float64)), farkles[:, None])
    else:
        worths = scaled_shares(preferred(taken, afresh, by=1), farkles)
    forbidden = FORBIDDEN * np.eye(worths.shape[-1])[0]
    return np.where((stakes < turns.least)[:, None, :, None], forbidden, worths)


def play_on_numpy(movers: Sequence[Mover], top: int, shares: int) -> Play:
    # Once it has freed a block this large, glibc keeps smaller ones for reuse. Otherwise it may
    # return each stake's memory to the system, which doubles the time of a short `facebook`.
    np.empty(1 << 23, np.uint8)

    def play_some(player: Mover, banks: Banks, turns: Turns, farkles: Floats, count: int) -> Array:
        rows = int(turns.top.max())
        first = rows - turns.top  # so that every turn's last stake is on the last row
        stakes = np.maximum(np.arange(rows + 1)[:, None] - first, 0)
        worths = _scaled_banks(banks, turns, farkles, stakes)
        if shares == 1:
            throws = work_back(player, worths[..., 0])[..., None]
        else:
            throws = work_back(player, worths, shared=True)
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
