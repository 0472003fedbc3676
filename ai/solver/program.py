"""A turn graph as flat arrays, for a kernel that knows no rules.

There is a list of throws for each level of what is known about the stakes above:

    0      nothing: every keep counts
    1      more points are never worse, so only the best keep that leads to each column counts
    1 + k  as well, a player left with k dice or fewer banks whenever the rules allow it

Each level drops only the keeps that can't be best, and then merges the throws that are left alike.
Each level from 1 has a second list, for as long as hot dice are worth more than any fewer dice. It
also drops the keeps that pay no more than hot dice. That saves 22% of the kernel's time on
`classic` and `facebook`.

Piggybacking and an exact finish can make points a burden, so they have only level 0. With an exact
finish and `keep_all` the legal keeps depend on the room that is left, and each list is for a room.
"""

from typing import Any, NamedTuple

import numpy as np

from ai.compute.arrays import Array, Ints
from ai.compute.simd import VECTOR_BYTES
from ai.solver.turn import BANK, FORBIDDEN, Columns, Mover
from ai.turn.graph import FULL, TurnGraph
from ai.turn.throws import NO_EDGE, descending, distinct_rows

_LONGEST_RUN = 64  # a run is summed by itself, so that small chances are not lost in a large sum


class Program(NamedTuple):
    """A turn's table has a row for each stake: BANK, and then the mover's `Columns`.

    A run is some of one node's throws, with equally many options each.
    """

    firsts: Array  # [list, node]: its first run, and then the end of the last node's
    runs: Array  # [run]: the options of each throw, the first option's place, and the first throw
    places: Array  # the options, as offsets in bytes in a turn's table
    chances: Array  # by throw
    won: Array  # [list, node]: the chance of a winning hand, whose throws are left out
    scoring: Array  # by node: the chance that its throw is no farkle
    by_room: Ints  # the list for so many steps before the last stake; empty if lists are levels
    levels: int  # the highest level
    counts: Ints  # by node: its dice
    offers: Ints
    reach: int  # the most rows that an option looks ahead
    nodes: Ints  # by column
    barred: Ints  # by node: the column for its keeps that may not be banked, or BANK if none
    bars_a_bank: bool  # is there any such column?
    safest: Array  # as in the graph
    exact: bool
    forces_a_bank: bool  # has any node no throw left? Its `won` and `scoring` are then FORBIDDEN


class _Throws(NamedTuple):
    node: Ints
    chances: Array
    options: Array  # [throw, n]: each is a column * span + a gain, the highest first


def _throws(graph: TurnGraph, columns: Columns, span: int) -> tuple[_Throws, Array]:
    """The throws with no winning hand; and by node, the chance of the others."""
    codes = (columns.of(graph) + 1) * span + graph.steps(span - 1)
    small = np.int16 if (len(columns.nodes) + 1) * span < 1 << 15 else np.int32
    node, chances, offered = graph.throws
    wins = np.append(graph.wins, False)[offered].any(axis=1)
    options = np.append(codes, NO_EDGE).astype(small)[offered[~wins]]
    won = np.bincount(node[wins], chances[wins], len(graph.nodes))
    return _Throws(node[~wins], chances[~wins], descending(options)), won


def _merged(throws: _Throws, options: Array) -> _Throws:
    """The throws with fewer options, and one for all that are left alike."""
    options = descending(options)
    first, alike = distinct_rows(np.column_stack([throws.node.astype(options.dtype), options]))
    return _Throws(throws.node[first], np.bincount(alike, throws.chances), options[first])


def _pruned(throws: _Throws, player: Mover, level: int, span: int) -> _Throws:
    """The throws of a level, from those of the one before."""
    columns, gains = np.divmod(throws.options, span)
    nodes, barred = player.columns
    # By column. The last entry, like the last of `banked`, is for the padding.
    may_bank = np.array([False, *(barred[nodes] != np.arange(len(nodes))), False])
    banked = (may_bank & np.array([False, *(player.graph.counts[nodes] < level), False]))[columns]
    options = descending(np.where(banked, BANK * span + gains, throws.options))
    columns, gains = np.divmod(options, span)
    options[:, 1:][columns[:, 1:] == columns[:, :-1]] = NO_EDGE
    # A keep that may be banked is worth at least a bank of as much.
    richest = (gains * may_bank[columns]).max(axis=1, keepdims=True, initial=0)
    options[(columns == BANK) & (gains <= richest)] = NO_EDGE
    return _merged(throws, options)


def _only_hot(throws: _Throws, span: int) -> _Throws:
    """Without the keeps that pay no more than the same throw's hot dice."""
    columns, gains = np.divmod(throws.options, span)
    hot = (gains * (columns == FULL + 1)).max(axis=1, keepdims=True, initial=0)
    return _merged(
        throws, np.where((columns != FULL + 1) & (gains <= hot), NO_EDGE, throws.options)
    )


def _flat(throws: _Throws, span: int, width: int) -> tuple[Ints, Ints, Array, Array]:
    """By throw, in order of node and size: its node, size and chance. Then all the places."""
    sizes = (throws.options != NO_EDGE).sum(axis=1)
    order = np.lexsort((sizes, throws.node))
    options = throws.options[order]
    columns, gains = np.divmod(options[options != NO_EDGE].astype(np.int64), span)
    places = ((gains * width + columns) * VECTOR_BYTES).astype(np.uint32)
    return throws.node[order], sizes[order], throws.chances[order], places


def _safest(graph: TurnGraph) -> Array:
    """With no throw left, a keep that may not be banked is no option, however much it pays."""
    return np.where(graph.spent[:, None], [0, FORBIDDEN], graph.safest)


def program(player: Mover, top: int, dtype: type[np.floating[Any]]) -> Program:
    """For turns whose last stake is at most `top` steps."""
    rules, graph = player.rules, player.graph
    reach = player.reach(top)
    columns, slots = player.columns, len(graph.nodes) + 1
    span, width, bars_a_bank = reach + 1, len(columns.nodes) + 1, bool(columns.barred.max() >= 0)
    rooms = [player.graph_at(n) for n in range(reach + 2)] if rules.exact_finish else []
    graphs = list(dict.fromkeys(rooms or [graph]))
    levels = 0 if rules.exact_finish or rules.piggyback else rules.dice
    lists, hot_lists, wins = [], [], []
    for each in graphs:
        throws, won = _throws(each, columns, span)
        lists.append(_flat(throws, span, width))
        wins.append(won)
    for level in range(1, levels + 1):
        throws = _pruned(throws, player, level, span)
        lists.append(_flat(throws, span, width))
        hot_lists.append(_flat(_only_hot(throws, span), span, width))
    lists += hot_lists
    nodes, sizes, chances, places = map(np.concatenate, zip(*lists, strict=True))
    owners = nodes + slots * np.arange(len(lists)).repeat([len(each[0]) for each in lists])
    begins = np.arange(len(sizes)) % _LONGEST_RUN == 0
    begins[1:] |= (np.diff(owners) != 0) | (np.diff(sizes) != 0)
    starts = np.append(np.flatnonzero(begins), len(sizes))
    runs = np.append(sizes, 0)[starts], np.append(0, sizes.cumsum())[starts], starts
    firsts = np.searchsorted(owners[begins], np.arange(len(lists) * slots))
    return Program(
        firsts.reshape(-1, slots).astype(np.uint64),
        np.column_stack(runs).astype(np.uint64),
        places,
        chances.astype(dtype),
        np.where(graph.spent, FORBIDDEN, wins + [won] * 2 * levels).astype(dtype),
        np.where(graph.spent, FORBIDDEN, 1 - graph.farkle).astype(dtype),
        np.array([graphs.index(each) for each in rooms], np.int64),
        levels,
        graph.counts,
        player.offers,
        reach,
        np.append(FULL, columns.nodes),
        columns.barred + 1,
        bars_a_bank,
        (_safest(graph) if bars_a_bank else np.zeros((0, 2))).astype(dtype, "C"),
        rules.exact_finish,
        bool(graph.spent.any()),
    )
