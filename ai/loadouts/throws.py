"""The turn graph of dice that are all different, without their weights, as flat arrays.

A node is the dice left, any set that may grow, the throws used if they are limited, and whether the
keep before it may be banked. Throws that offer the same keeps are one class. Nothing here depends
on weights, so one graph serves every loadout with as many jokers. That is why it has nodes of its
own: those of ai/turn/graph.py merge equal dice, and which dice are equal depends on the loadout.
"""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from ai.compute.arrays import Array
from ai.turn.keep_table import decoded, keeps_of
from ai.turn.throws import distinct_rows
from farkle.rulebook.arithmetic import no_throw_left
from farkle.rulebook.dice import SIDES
from farkle.rulebook.odds import point_step
from farkle.rulebook.rules import Rules
from farkle.rulebook.scoring import Sets, left_after

WON, FULL = 0, 1  # the node after a winning hand, and the node with all the dice
ASIDE = len(SIDES)  # in place of a side's index, for a die that is not thrown

Node = tuple[int, Sets, int]  # the dice left are bits, and the last is the throws used
Ending = tuple[bool, bool]  # may a keep be banked, and may it end an exact finish?
Outcome = tuple[int, bool, Ending, Sets]  # a keep's steps, whether it wins, and the sets after it


class Graph(NamedTuple):
    dice: Array  # [node]: how many are left
    used: Array  # [node]: throws
    spent: Array  # [node]: has it no throw left?
    endings: Array  # [node]: the `Ending` of the keep before it
    classes: Array  # [node]: its first class. This and the next two end with the total
    throws: Array  # [class]: its first throw
    keeps: Array  # [class]: its first keep
    sides: Array  # [throw, die]: an index into SIDES, or ASIDE
    gains: Array  # [keep], in steps
    leads_to: Array  # [keep]: a node


class _Classes(NamedTuple):
    """The scoring throws of some dice, in order of their classes."""

    sides: Array  # [throw, die]
    throws: Array  # [class]: how many
    keeps: Array  # [class]: how many
    which: Array  # [keep]: an index into `distinct`
    distinct: list[tuple[int, Outcome]]  # the dice kept, as bits, and what comes of it


def _outcomes(rules: Rules, sides: Array, sets: Sets) -> tuple[Array, list[Outcome]]:
    """[throw, the dice kept as bits]: an index into the list, which is 0 for no legal keep."""
    count, step = sides.shape[1], point_step(rules)
    legal = keeps_of(rules, SIDES[: sides.max() + 1], count, sets, None)
    facts = zip(*(column.tolist() for column in decoded(legal.codes)), legal.sets, strict=True)
    outcomes = [(pay // step, wins, (bank, land), grown) for pay, wins, bank, land, grown in facts]
    return legal.of(sides, np.arange(1 << count)[:, None] >> np.arange(count) & 1), outcomes


@lru_cache(maxsize=256)
def _classes(rules: Rules, dice: tuple[tuple[int, ...], ...], sets: Sets) -> _Classes:
    """`dice` has the indices of the sides that each can show."""
    sides = np.stack(np.meshgrid(*dice, copy=False), -1, dtype=np.int8).reshape(-1, len(dice))
    offered, outcomes = _outcomes(rules, sides, sets)
    sides, offered = sides[offered.any(axis=1)], offered[offered.any(axis=1)]
    samples, classes = distinct_rows(offered)
    throws = np.bincount(classes)
    # Like lengths go together, so that the processor can foresee where each loop ends.
    lengths = np.count_nonzero(offered[samples], axis=1)
    order = np.lexsort((throws, lengths))
    offered = offered[samples[order]]
    pairs = offered.nonzero()[1] * len(outcomes) + offered[offered > 0]
    distinct, which = np.unique(pairs, return_inverse=True)
    return _Classes(
        sides[np.argsort(np.argsort(order)[classes], kind="stable")],
        throws[order],
        lengths[order],
        which,
        [(n // len(outcomes), outcomes[n % len(outcomes)]) for n in distinct.tolist()],
    )


def graph(rules: Rules, dice: tuple[tuple[int, ...], ...]) -> Graph:
    """`dice` has the indices of the sides that each can show."""
    every_die = (1 << len(dice)) - 1
    nodes: list[Node] = [(0, (), 0), (every_die, (), 0)]
    numbers: dict[tuple[Node, Ending], int] = {}
    endings = [(True, True)] * 2

    def after(left: int, wins: bool, banks: Ending, sets: Sets, used: int) -> int:
        if wins:
            return WON
        node = (*left_after(left, every_die, sets), used)
        if (node, banks) in numbers:
            return numbers[node, banks]
        if node != nodes[FULL] or FULL in numbers.values():
            numbers[node, banks] = len(nodes)
            nodes.append(node)
            endings.append(banks)
        else:  # the first hot dice to be found lead back to where the turn began
            numbers[node, banks], endings[FULL] = FULL, banks
        return numbers[node, banks]

    found, sides, edges, sizes, spent = [], [], [], [], []
    for left, sets, used in nodes:  # which grows as they are found
        thrown = [die for die in range(len(dice)) if left >> die & 1]
        spent.append(no_throw_left(rules, used))
        if not thrown or spent[-1]:
            sizes.append(0)
            continue
        found.append(classes := _classes(rules, tuple(dice[die] for die in thrown), sets))
        sizes.append(len(classes.throws))
        sides.append(np.full((len(classes.sides), 6), ASIDE, np.int8))
        sides[-1][:, thrown] = classes.sides
        distinct = [
            (
                gain,
                after(left - _spread(kept, thrown), wins, banks, grown, rules.throws and used + 1),
            )
            for kept, (gain, wins, banks, grown) in classes.distinct
        ]
        edges.append(np.array(distinct, np.int64).reshape(-1, 2)[classes.which])
    gains, leads_to = np.vstack(edges).T
    return Graph(
        np.array([left.bit_count() for left, _, _ in nodes]),
        np.array([used for _, _, used in nodes]),
        np.array(spent),
        np.array(endings),
        _starts([sizes]),
        _starts([classes.throws for classes in found]),
        _starts([classes.keeps for classes in found]),
        np.vstack(sides),
        gains,
        leads_to,
    )


def _spread(kept: int, thrown: list[int]) -> int:
    """From bits among the dice thrown to bits among all."""
    return sum(1 << die for n, die in enumerate(thrown) if kept >> n & 1)


def _starts(lengths: list[list[int]] | list[Array]) -> Array:
    return np.cumsum(np.concatenate([[0], *lengths])).astype(np.uint32)


def before_starting_over(turn: Graph, top: int) -> list[tuple[int, int]]:
    """Each stake below `top`, and node, that a turn can meet before hot dice take it back to its
    start. If throws are limited they never do, so that is the whole turn."""
    stakes: list[set[int]] = [set() for _ in turn.dice]
    stakes[FULL].add(0)
    by_size, firsts = np.lexsort((-turn.dice, turn.used)).tolist(), turn.keeps[turn.classes]
    for node in by_size:
        edges = slice(firsts[node], firsts[node + 1])
        for edge in np.unique(turn.gains[edges] * len(stakes) + turn.leads_to[edges]).tolist():
            gain, reached = divmod(edge, len(stakes))
            if turn.used[reached] or 0 < turn.dice[reached] < turn.dice[FULL]:
                stakes[reached].update(stake + gain for stake in stakes[node] if stake + gain < top)
    return [(stake, node) for node in reversed(by_size) for stake in stakes[node]]
