"""The turn graphs of a match's dice, laid out for the kernel."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from ai.compute.arrays import Array
from ai.selfplay.arrays import NODE, Faces, Throws
from ai.selfplay.dice import bounds
from ai.selfplay.packing import play_of
from ai.turn.graph import TurnGraph, turn_graph
from ai.turn.throws import NO_EDGE
from farkle.game.lettering import promise
from farkle.rulebook.banking import may_bank
from farkle.rulebook.dice import SIDES, Loadout
from farkle.rulebook.rules import Dice, Rules
from farkle.rulebook.scoring import Sets, keeps, may_land, sets_after, unforced

_MOST_SLOTS = 1 << 16  # so that a slot is picked within 64 bits
_SETS_SHIFT = 21  # past three bits that count each side
_RULES_SHIFT = 40


class Shown(NamedTuple):
    throw: Dice
    sets: Sets
    used: int  # throws before it
    rules: Rules  # that its keeps are listed under


class Graphs(NamedTuple):
    throws: Throws
    faces: Faces
    shown: list[Shown]  # what each number of `Faces.shown` stands for
    classes: Array  # [throw]: its class, counted within its own graph
    by_slot: Array  # [slot]: its throw, if the dice are fair


def is_forced(rules: Rules) -> bool:
    """Must the kernel find the one legal keep among those that the graph lists?"""
    return unforced(rules, exact=rules.exact_finish) is not rules


class _Pool(NamedTuple):
    """The throws of some of a seat's dice, whatever is set aside."""

    slots: Array
    bounds: Array
    sides: Array
    counts: Array  # [throw]: three bits for each side
    left: list[int]  # by the dice taken


def _counts(sides: Array) -> Array:
    return np.asarray((1 << 3 * sides.astype(np.int32)).sum(axis=1))


def _pool(graph: TurnGraph, dice: tuple[int, ...]) -> _Pool:
    order, sides, chances = graph.faces(dice)
    tops, counts, places = bounds(chances), _counts(sides), list(range(len(dice)))
    if graph.loadout:
        ways = min(4 << len(tops).bit_length(), _MOST_SLOTS)
        slots = tops.searchsorted(np.arange(ways, dtype=np.uint64) * (2**53 // ways), "right")
        places.sort(key=lambda place: promise(graph.loadout, order[place]))
    else:
        ordered = _counts(np.indices((6,) * len(dice)).reshape(len(dice), -1).T)
        slots = counts.argsort()[counts.searchsorted(ordered, sorter=counts.argsort())]
    sides, shifts = sides[:, places].astype(np.int32), 3 * np.arange(len(dice))
    lefts = (
        tuple(sorted(order[place] for n, place in enumerate(places) if not taken >> n & 1))
        for taken in range(1 << len(dice))
    )
    left = [graph.node(each, ()) for each in lefts]
    return _Pool(slots, tops, (sides << shifts).sum(axis=1), counts, left)


def _keeps(fair: TurnGraph, shown: list[Shown]) -> tuple[Array, Array, Array]:
    """`starts`, `keeps` and `kept` of `Faces`."""
    starts, plays, kept = [0], [], []
    for throw, sets, used, rules in shown:
        last = bool(fair.spent[fair.later(used * fair.width)])
        for dice, paid in keeps(rules, throw, sets, None).items():
            left = len(throw) - len(dice)
            node = fair.taken(left, sets_after(rules, sets, paid)) - fair.taken(left)
            flags = may_bank(rules, throw, dice, paid), last, may_land(rules, paid)
            plays.append(play_of(paid.points // fair.step, left, node, paid.wins, *flags))
            kept.append(sum(1 << 4 * SIDES.index(face) for face in dice))
        starts.append(len(plays))
    return np.array(starts, np.int32), np.array(plays, np.int64), np.array(kept, np.int32)


def _joined(parts: list[Array], dtype: type = np.int32) -> Array:
    return np.concatenate(parts).astype(dtype)


@lru_cache(maxsize=8)
def graph_arrays(rules: Rules, loadouts: tuple[Loadout, ...], by_face: bool) -> Graphs:
    """For bots with these dice. Only `by_face` lists keeps, which is a third of the work."""
    listed = unforced(rules, exact=rules.exact_finish)
    fair, graphs = turn_graph(listed), [turn_graph(listed, dice) for dice in loadouts]
    stages = list(dict.fromkeys((node.sets, node.used) for node in fair.nodes))
    every_rules = list(dict.fromkeys(graph.rules for graph in graphs))  # badges make them differ
    nodes = np.zeros((len(graphs), max(len(graph.nodes) for graph in graphs)), NODE)
    left = np.zeros((*nodes.shape, 64), np.int16)
    slots, by_slot, tops, sides, codes, kinds, classes, sizes, plays = ([] for _ in range(9))
    first_slot, first_throw, first_class = 0, 0, 1
    for graph in dict.fromkeys(graphs):
        theirs = [each is graph for each in graphs]
        scoring = np.int64(every_rules.index(graph.rules) << _RULES_SHIFT)
        pools = {dice: _pool(graph, dice) for dice in dict.fromkeys(n.dice for n in graph.nodes)}
        for number, (dice, sets, used) in enumerate(graph.nodes):
            pool, offer = pools[dice], graph.offers[number]
            nodes[theirs, number] = (
                *(len(pool.slots), first_slot, first_throw),
                *(bool(graph.loadout), len(dice), offer),
            )
            if graph.spent[number]:
                continue
            layer = graph.later(used * graph.width)
            left[theirs, number, : len(pool.left)] = np.add(pool.left, layer)
            slots.append(pool.slots)
            by_slot.append(pool.slots + first_throw)
            tops.append(pool.bounds)
            sides.append(pool.sides)
            codes.append(pool.counts | stages.index((sets, used)) << _SETS_SHIFT | scoring)
            first_slot, first_throw = first_slot + len(pool.slots), first_throw + len(pool.bounds)
        offered, to = graph.throws.offered, graph.leads_to
        flags = graph.wins, graph.may_bank, graph.spent[to], graph.may_land
        edges = play_of(graph.points // graph.step, graph.left[to], to, *flags)
        classes.append(graph.classes + 1)
        kinds.append(np.where(graph.classes < 0, 0, graph.classes + first_class))
        sizes.append(np.count_nonzero(offered != NO_EDGE, axis=1))
        listed_plays = np.sort(np.where(offered == NO_EDGE, 0, edges[offered]))[:, ::-1]
        plays.append(listed_plays[listed_plays > 0])
        first_class += len(offered)
    distinct, numbers = np.unique(_joined(codes, np.int64), return_inverse=True)
    shown = []
    for code in distinct.tolist() if by_face else ():
        throw = tuple(side for n, side in enumerate(SIDES) for _ in range(code >> 3 * n & 7))
        sets, used = stages[code % (1 << _RULES_SHIFT) >> _SETS_SHIFT]
        shown.append(Shown(throw, sets, used, every_rules[code >> _RULES_SHIFT]))
    starts = _joined([np.zeros(2), _joined(sizes).cumsum()])
    throws = Throws(
        *(nodes, _joined(slots), _joined(tops, np.uint64), _joined(kinds), starts),
        *(_joined(plays, np.int64), np.array([graph.takers for graph in graphs], np.int32)),
    )
    faces = Faces(_joined(sides), numbers.astype(np.int32), *_keeps(fair, shown), left)
    return Graphs(throws, faces, shown, _joined(classes), _joined(by_slot))
