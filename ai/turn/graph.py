"""The turn graph: all that can happen within a turn, under any rules and with any dice.

A node is what is about to be thrown: which dice, and any set that may grow. An edge is a keep, and
says whether it may be banked. The graph is built from the engine's own `keeps` and `may_bank`,
so whatever works on it needs to know neither the scoring nor the conditions on a bank.

Where a turn's throws are limited, the nodes are repeated in a layer for each number of throws used,
and every keep leads to the next layer. The last layer is `spent`: it has no throws, so a keep that
leads there is either banked or lost.

A graph has one loadout's weights. ai/loadouts/throws.py has one without, to serve thousands.
"""

from bisect import bisect_right
from collections.abc import Iterable
from functools import cache, cached_property, lru_cache
from itertools import combinations, product
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ai.compute.arrays import Array
from ai.turn.keep_table import Facts, decoded, keeps_of
from ai.turn.measures import won_as
from ai.turn.throws import NO_EDGE, Throws, descending, distinct_rows, throws_of_equal_dice
from farkle.game.actions import Bank, Keep
from farkle.game.lettering import lettered
from farkle.game.state import State, options
from farkle.rulebook.arithmetic import fits, no_throw_left
from farkle.rulebook.banking import may_bank
from farkle.rulebook.dice import ORDINARY, Loadout, first_free, kinds, sides_of, unnamed
from farkle.rulebook.in_force import within_a_turn
from farkle.rulebook.odds import point_step
from farkle.rulebook.rules import Rules
from farkle.rulebook.scoring import (
    Sets,
    left_after,
    limits_landings,
    possible_sets,
    rules_for,
    sets_after,
    unforced,
)

FULL = 0  # the node on which a fresh turn begins
MOST_POLICIES = 20  # tried in one policy iteration; two or three are usual


class Node(NamedTuple):
    dice: tuple[int, ...]  # places in the loadout; of equal dice, always the first
    sets: Sets = ()
    used: int = 0  # throws, if the rules limit them


class Edge(NamedTuple):
    points: int
    node: int
    wins: bool  # the game, on the spot
    may_bank: bool  # if the stake is enough


class TurnGraph:
    """The nodes are there at once. The throws are worked out when they are first needed.

    `points`, `leads_to`, `wins` and `may_bank` are the fields of `edges`, as arrays. The graph has
    no target: under an exact finish, an edge that goes past it is to be given a farkle's worth.
    """

    def __init__(self, rules: Rules, loadout: Loadout, room: int | None = None) -> None:
        rules = rules_for(rules, loadout)
        self.rules, self.loadout, self.room, self.step = rules, loadout, room, point_step(rules)
        self._dice = loadout or (ORDINARY,) * rules.dice
        self.kinds, self._sides = kinds(self._dice), sides_of(self._dice)
        self._every = places = tuple(range(rules.dice))
        sizes = range(rules.dice, 0, -1)
        pools = dict.fromkeys(self._firsts(dice) for n in sizes for dice in combinations(places, n))
        layer = [(dice, sets) for dice in pools for sets in possible_sets(rules, len(dice))]
        self.nodes = tuple(Node(*each, used) for used in range(rules.throws + 1) for each in layer)
        self.width = len(layer)  # of a layer
        self.spent = np.array([no_throw_left(rules, node.used) for node in self.nodes])
        self.counts = np.array([len(node.dice) for node in self.nodes])
        self._index = {node: n for n, node in enumerate(self.nodes)}
        self.node = cache(self._find_node)  # a bot asks for every keep that it weighs

    def _firsts(self, dice: Iterable[int]) -> tuple[int, ...]:
        """The first dice of the loadout that are just like these."""
        firsts: list[int] = []
        for die in dice:
            like = (n for n, kind in enumerate(self.kinds) if kind == self.kinds[die])
            firsts.append(next(n for n in like if n not in firsts))
        return tuple(sorted(firsts))

    def _find_node(self, dice: tuple[int, ...], sets: Sets, used: int = 0) -> int:
        """The node at which these of the loadout's dice are left."""
        return self._index[self._node_for(self._firsts(dice), sets)] + used * self.width

    def _node_for(self, firsts: tuple[int, ...], sets: Sets) -> Node:
        return Node(*left_after(firsts, self._every, sets))

    def later(self, node: int) -> int:
        """The same dice, with one more throw used."""
        return node + self.width if self.rules.throws else node

    def taken(self, count: int, sets: Sets = ()) -> int:
        """The node of a player who piggybacks on so many dice."""
        return self.node(first_free(count), sets)

    @cached_property
    def taken_at(self) -> Array:
        """By node: that of a player who piggybacks on a bank made there."""
        return np.array([self.taken(len(node.dice), node.sets) for node in self.nodes])

    @cached_property
    def takers(self) -> Array:
        """By offer: its taker's node. An offer's number is the node of so many fair dice."""
        return np.unique(self.taken_at)

    @cached_property
    def offers(self) -> Array:
        """By node: what a bank made there offers."""
        return self.takers.searchsorted(self.taken_at)

    def node_of(self, state: State) -> int:
        """The node that is showing or about to be thrown, or else that a piggyback offers."""
        if state.offer:
            return self.taken(state.offer.dice_left, state.offer.sets)
        return self.node(state.in_play, state.sets, state.throws_used)

    def edge_of(self, state: State, move: Keep | Bank) -> Edge:
        """For a legal move. It `wins` if it lands on an exact finish, too."""
        paid, thrown = options(state)[move.dice], state.in_play
        taken = move.which or lettered(state, move).which or thrown[: len(move.dice)]
        left = tuple(die for die in thrown if die not in taken)
        node = self.node(left, sets_after(self.rules, state.sets, paid), state.throws_used)
        banks = may_bank(self.rules, state.showing, move.dice, paid)
        return Edge(paid.points, self.later(node), paid.wins, banks)

    @cached_property
    def left(self) -> Array:
        """By node: the dice that a keep which leads there has left, so none for hot dice."""
        return np.asarray(self.counts % self.rules.dice)

    def within(self, room: int) -> "TurnGraph":
        """The graph where only so many points are left to score. The engine says what fits."""
        if limits_landings(self.rules) and room in self._unable_to_land:
            return _graph(self.rules, self.loadout, room)
        pays = self._all_pays if self.rules.keep_all else []
        if not pays or room > pays[-1]:
            return self
        # Rooms that the same keeps fit share a graph: that of one on which no keep lands.
        most = [0, *pays][bisect_right(pays, room)]
        return _graph(self.rules, self.loadout, most if most + 1 in pays else most + 1)

    @property
    def _every_keep(self) -> "TurnGraph":
        """The graph with each keep that an exact finish may call for, whatever the room."""
        return _graph(unforced(self.rules, exact=True), self.loadout, None)

    @cached_property
    def _unable_to_land(self) -> set[int]:
        """The points of each keep that may not end an exact finish."""
        return set(self._every_keep.points[~self._every_keep.may_land].tolist())

    @cached_property
    def _all_pays(self) -> list[int]:
        return sorted(set(self._every_keep.points.tolist()))

    def faces(self, dice: tuple[int, ...]) -> tuple[list[int], Array, Array]:
        """Every throw of these dice: the dice in some order, each one's side, and its chance.

        Of equal dice, it makes no difference which shows what.
        """
        order: list[int] = []
        sides = np.zeros((1, 0), np.int8)
        chances: NDArray[np.floating] = np.ones(1)
        for kind in dict.fromkeys(self.kinds[die] for die in dice):
            group = [die for die in dice if self.kinds[die] == kind]
            more, their_chances = throws_of_equal_dice(self._dice[kind], len(group))
            sides = np.hstack([sides.repeat(len(more), axis=0), np.tile(more, (len(sides), 1))])
            order, chances = order + group, np.outer(chances, their_chances).ravel()
        return order, sides, chances

    def _offers(self, node: Node) -> tuple[Array, Array, Array]:
        """A node's classes of throw: their chances, and their edges as code * nodes + node. Then
        the class of each of its `faces`."""
        dice, sides, chances = self.faces(node.dice)
        legal = keeps_of(self.rules, self._sides, len(dice), node.sets, self.room)
        subsets = np.array(list(product((0, 1), repeat=len(dice)))[1:])
        found = legal.of(sides, subsets)
        first, alike = distinct_rows(found)
        lefts = [self._firsts(die for n, die in enumerate(dice) if not row[n]) for row in subsets]
        leads = {
            sets: [self._index.get(self._node_for(n, sets), FULL) for n in lefts]
            for sets in set(legal.sets)
        }
        edges = legal.codes[:, None] * len(self.nodes) + [leads[sets] for sets in legal.sets]
        edges[0] = NO_EDGE
        offered = np.sort(edges[found[first], np.arange(len(subsets))], axis=1)
        offered[:, :-1][offered[:, :-1] == offered[:, 1:]] = NO_EDGE
        first, again = distinct_rows(offered := descending(offered))
        return np.bincount(again[alike], chances), offered[first], again[alike]

    @cached_property
    def built(self) -> tuple[Array, Throws]:
        """The edges' codes, and the throws: the slow part, which may be set from a saved copy."""
        return self._worked_out[:2]

    @property
    def classes(self) -> Array:
        """For the `faces` of each node but the spent: its row of `throws`, or -1 for a farkle."""
        return self._worked_out[2]

    @cached_property
    def _worked_out(self) -> tuple[Array, Throws, Array]:
        found = list(map(self._offers, self.nodes[: self.width]))
        if self.rules.throws:
            found = [
                (chances, offered + (offered != NO_EDGE) * used * self.width, classes)
                for used in range(1, self.rules.throws + 1)
                for chances, offered, classes in found
            ]
        chances, offers, classes = zip(*found, strict=True)
        nodes = np.repeat(np.arange(len(offers)), [len(each) for each in offers])
        codes = np.unique(np.concatenate([each[each != NO_EDGE] for each in offers]))
        kind = np.int16 if len(codes) < 1 << 15 else np.int32  # small, since it is saved
        offered = np.full((len(nodes), max(each.shape[1] for each in offers)), NO_EDGE, kind)
        firsts = nodes.searchsorted(range(len(offers)))
        for first, each in zip(firsts, offers, strict=True):
            edges = np.where(each == NO_EDGE, NO_EDGE, np.searchsorted(codes, each))
            offered[first : first + len(each), : each.shape[1]] = edges
        scoring = offered[:, 0] != NO_EDGE
        rows = np.where(scoring, scoring.cumsum() - 1, -1).astype(np.int32)
        return (
            codes,
            Throws(nodes[scoring], np.concatenate(chances)[scoring], offered[scoring]),
            np.concatenate([rows[n + each] for n, each in zip(firsts, classes, strict=True)]),
        )

    @property
    def throws(self) -> Throws:
        return self.built[1]

    @cached_property
    def _facts(self) -> Facts:
        return decoded(self.built[0] // len(self.nodes))

    @cached_property
    def points(self) -> Array:
        return self._facts.points

    @cached_property
    def leads_to(self) -> Array:
        return self.built[0] % len(self.nodes)

    @cached_property
    def wins(self) -> Array:
        return self._facts.wins

    @cached_property
    def may_bank(self) -> Array:
        return self._facts.may_bank

    @cached_property
    def may_land(self) -> Array:
        return self._facts.may_land

    @property
    def paid(self) -> Array:
        """By edge: its points, with a winning hand as A_WIN more."""
        return np.where(self.wins, won_as(self.points), self.points)

    def steps(self, most: int) -> Array:
        """By edge: its points in steps, up to `most`."""
        return np.asarray(np.minimum(self.points // self.step, most))

    @property
    def gain(self) -> Array:
        """By node: the most points that one throw can be expected to add."""
        return self.mean_best(self.points.astype(float))

    def fitting(self, rooms: Array) -> Array:
        """By [edge, room]: does an exact finish that is so many points away allow the keep?"""
        points, may_land, wins = self.points[:, None], self.may_land[:, None], self.wins[:, None]
        return np.asarray(fits(points, rooms, may_land, wins))

    @cached_property
    def edges(self) -> tuple[Edge, ...]:
        columns = self.points, self.leads_to, self.wins, self.may_bank
        return tuple(map(Edge, *(column.tolist() for column in columns)))

    @cached_property
    def must_throw(self) -> Array:
        """By node: is it reached only by keeps that may not be banked?"""
        must = np.zeros(len(self.nodes), bool)
        must[self.leads_to[~self.may_bank]] = True
        must[self.leads_to[self.may_bank & ~self.wins]] = False
        return must

    @cached_property
    def banks_only_hot(self) -> bool:
        """Are hot dice all that a turn can be banked on?"""
        first = self.throws.offered[self.throws.node == FULL]
        cool = self.left[self.leads_to] > 0
        return (
            not cool[first[first != NO_EDGE]].any() or not (cool & self.may_bank & ~self.wins).any()
        )

    @cached_property
    def safest(self) -> Array:
        """By node, for a player who has points enough and throws only until a bank is allowed:
        the chance of that bank, and the chance of a winning hand first."""
        ends: Array = np.zeros((len(self.nodes), 2))
        for _ in range(MOST_POLICIES):
            worths = np.where(self.may_bank, 2 + self.wins, ends.sum(axis=1)[self.leads_to])
            taken = self.preferred(worths)
            wins, stops = self.wins[taken], self.may_bank[taken]
            before, ends = ends, np.column_stack([self.mean(stops & ~wins), self.mean(wins)])
            if self.rules.throws:  # each pass settles one more layer
                later = before[self.leads_to[taken]].T * ~stops
                ends += np.column_stack([self.mean(each) for each in later])
            else:
                # The small leak keeps this solvable for dice that could be thrown for ever.
                ends = self.following(taken, (1 - 1e-12) * ~stops, ends)
            if np.allclose(before, ends, 0, 1e-12):
                break
        return ends

    def following(self, taken: Array, shares: Array, rewards: Array) -> Array:
        """By node: its reward, and all that follow. Each class of throw takes its edge in `taken`,
        and gets its share of the worth of the node that this leads to."""
        nodes, (node, chances, _) = len(self.nodes), self.throws
        onward = np.bincount(node * nodes + self.leads_to[taken], chances * shares, nodes**2)
        return np.linalg.solve(np.eye(nodes) - onward.reshape(nodes, nodes), rewards)

    @cached_property
    def farkle(self) -> Array:
        """By node: the chance that its throw has no keep."""
        scores = np.bincount(self.throws.node, self.throws.chances, len(self.nodes))
        return np.where(scores > 1 - 1e-13, 0, 1 - scores)

    @cached_property
    def _blocks(self) -> tuple[list[Array], Array]:
        return self.throws.in_blocks()

    @cached_property
    def _dense(self) -> tuple[Array, Array] | None:
        """For a small graph, the edges by [n, throw] and the chances by [node, throw]. With fair
        dice, one turn is worked out from these in under half the time that the blocks take."""
        node, chances, offered = self.throws
        if not 0 < len(self.nodes) * len(node) < 5000:
            return None
        edges = np.where(offered == NO_EDGE, offered[:, :1], offered).T.astype(np.intp, "C")
        return edges, chances * (node == np.arange(len(self.nodes))[:, None])

    def mean_best(self, worths: Array) -> Array:
        """From worths by [edge, ...], the mean of the best on offer by [node, ...].

        A farkle counts as 0.
        """
        if worths.ndim == 1 and self._dense:
            offered, chances = self._dense
            return np.asarray(chances.dot(np.maximum.reduce(worths.take(offered))))
        if not len(self.throws.node):
            return np.zeros((len(self.nodes), *worths.shape[1:]))
        blocks, places = self._blocks
        best = np.concatenate([worths.take(each, axis=0).max(axis=0) for each in blocks])
        return self.mean(best.take(places, axis=0))

    @cached_property
    def _first_throws(self) -> tuple[Array, Array]:
        """The nodes that have throws, and the first throw of each."""
        return np.unique(self.throws.node, return_index=True)

    def mean(self, by_throw: Array) -> Array:
        """From worths by [class of throw, ...], the mean by [node, ...]. A farkle counts as 0."""
        nodes, firsts = self._first_throws
        means = np.zeros((len(self.nodes), *by_throw.shape[1:]))
        means[nodes] = np.add.reduceat((by_throw.T * self.throws.chances).T, firsts)
        return means

    @cached_property
    def on_offer(self) -> tuple[Array, Array]:
        """The edges that each class of throw offers, in one list, and where each class begins."""
        real = self.throws.offered != NO_EDGE
        return self.throws.offered[real].astype(int), real.sum(axis=1).cumsum() - real.sum(axis=1)

    def preferred(self, preference: Array) -> Array:
        """By [class of throw, ...], the most preferred edge on offer, given by [edge, ...]."""
        order, (offered, starts) = preference.argsort(axis=0, kind="stable"), self.on_offer
        ranks = np.maximum.reduceat(order.argsort(axis=0)[offered], starts)
        return np.take_along_axis(order, ranks, axis=0)


_graph = lru_cache(maxsize=256)(TurnGraph)


@lru_cache(maxsize=256)
def turn_graph(rules: Rules, loadout: Loadout = ()) -> TurnGraph:
    """Games that differ only in what happens between turns share one."""
    return _graph(within_a_turn(rules), unnamed(loadout), None)
