"""A turn graph as flat arrays, for a kernel that knows no rules.

There is a list of throws for each level of what is known about the stakes above:

    0      nothing: every keep counts
    1      more points are never worse, so only the best keep that leads to each node counts
    1 + k  as well, a player left with k dice or fewer always banks

Each level drops only the keeps that can't be best, and then merges the throws that are left alike.
Piggybacking and an exact finish can make points a burden, so they have only level 0. With an exact
finish and `keep_all` the legal keeps depend on the room that is left, and each list is for a room.
"""

from typing import NamedTuple

import numpy as np

from ai.general.turn import Mover
from ai.points.graph import FULL, TurnGraph, distinct_rows
from ai.solution.turn import BANK, Array, Ints
from ai.solver.simd import VECTOR_BYTES

_NONE = -1  # pads a throw's options


class Program(NamedTuple):
    """A turn's table has a row for each stake: BANK, and then a column for each node."""

    firsts: Array  # [list, node]: its first throw, and then the end of the last node's
    starts: Array  # by throw: its first place, and then the end of the last throw's
    places: Array  # the options, as offsets in bytes in a turn's table
    chances: Array  # by throw
    won: Array  # [list, node]: the chance of a winning hand, whose throws are left out
    by_room: Ints  # the list for so many steps before the last stake; empty if lists are levels
    counts: Ints  # by node: its dice
    offers: Ints
    takers: Ints
    reach: int  # the most rows that an option looks ahead
    must_throw: bool
    forced: Array
    exact: bool
    rising: bool  # more points are never worse


class _Throws(NamedTuple):
    node: Ints
    chances: Array
    options: Array  # [throw, n]: each is a column * span + a gain, the highest first


def _throws(graph: TurnGraph, span: int) -> tuple[_Throws, Array]:
    """The throws with no winning hand; and by node, the chance of the others."""
    codes = (graph.leads_to + 1) * span + np.minimum(graph.points // graph.step, span - 1)
    node, chances, offered = graph.throws
    wins = np.append(graph.wins, False)[offered].any(axis=1)
    options = np.append(codes, _NONE).astype(np.int32)[offered[~wins]]
    won = np.bincount(node[wins], chances[wins], len(graph.nodes))
    return _Throws(node[~wins], chances[~wins], _descending(options)), won


def _descending(options: Array) -> Array:
    options = np.sort(options, axis=1)[:, ::-1]
    return options[:, : (options != _NONE).any(axis=0).sum()]


def _pruned(throws: _Throws, player: Mover, level: int, span: int) -> _Throws:
    """The throws of a level, from those of the one before."""
    columns, gains = np.divmod(throws.options, span)
    banked = np.array([False, *(player.graph.counts < level), False])[columns]
    options = _descending(np.where(banked, BANK * span + gains, throws.options))
    columns, gains = np.divmod(options, span)
    options[:, 1:][columns[:, 1:] == columns[:, :-1]] = _NONE
    # A player who may throw on may also bank, so that is worth at least a bank of as much.
    may_bank = columns > (FULL + 1 if player.must_throw else BANK)
    richest = (gains * may_bank).max(axis=1, keepdims=True, initial=0)
    options[(columns == BANK) & (gains <= richest)] = _NONE
    options = _descending(options)
    first, alike = distinct_rows(np.column_stack([throws.node.astype(np.int32), options]))
    return _Throws(throws.node[first], np.bincount(alike, throws.chances), options[first])


def program(player: Mover, top: int) -> Program:
    """For turns whose last stake is at most `top` steps."""
    rules, graph = player.rules, player.graph
    reach = min(int(graph.points.max(initial=0)) // graph.step, top + 1)
    span, width = reach + 1, len(graph.nodes) + 1
    rooms = [player.graph_at(n) for n in range(reach + 2)] if rules.exact_finish else []
    graphs = list(dict.fromkeys(rooms or [graph]))
    lists = [_throws(each, span) for each in graphs]
    if not (rules.exact_finish or rules.piggyback):
        for level in range(1, rules.dice + 1):
            lists.append((_pruned(lists[-1][0], player, level, span), lists[-1][1]))
    firsts, sizes, places, chances, count = [], [], [], [], 0
    for throws, _ in lists:
        size = (throws.options != _NONE).sum(axis=1)
        order = np.lexsort((size, throws.node))  # loops of one length in a row are predicted well
        options = throws.options[order]
        columns, gains = np.divmod(options[options != _NONE], span)
        firsts.append(count + np.searchsorted(throws.node[order], np.arange(width)))
        sizes.append(size[order])
        places.append((gains.astype(np.int64) * width + columns) * VECTOR_BYTES)
        chances.append(throws.chances[order])
        count += len(order)
    return Program(
        np.array(firsts, np.uint64),
        np.concatenate([[0], *sizes]).cumsum().astype(np.uint32),
        np.concatenate(places).astype(np.uint32),
        np.concatenate(chances).astype(np.float32),
        np.array([won for _, won in lists], np.float32),
        np.array([graphs.index(each) for each in rooms], np.int64),
        graph.counts,
        player.offers,
        player.takers,
        reach,
        player.must_throw,
        np.array(player.forced, np.float32),
        rules.exact_finish,
        rising=bool(rules.rounds) or rules.ending == "instant",
    )
