"""The turn graph, against the engine playing out every throw."""

from collections import Counter
from dataclasses import replace
from itertools import product
from math import prod

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ai.turn.graph import FULL, turn_graph
from ai.turn.move_order import edge_order
from ai.turn.stakes import greedy_order
from ai.turn.throws import NO_EDGE
from farkle import Keep, Roll, apply, legal_actions, load_rules, new_game
from farkle.game.state import changed
from farkle.rulebook.dice import SIDES, Die
from farkle.rulebook.odds import throws
from farkle.rulebook.scoring import keeps
from tests.kit import any_loadout, house_rules


def by_the_engine(graph, state):
    """The chance of each set of edges, from a state in which a throw is due."""
    found = Counter()
    for sides in product(*(zip(SIDES, die.chances, strict=True) for die in state.dice_in_play)):
        if chance := prod(chance for _, chance in sides):
            which = state.in_play if state.player.loadout else ()
            thrown, edges = apply(state, Roll([side for side, _ in sides], which))[0], set()
            for move in legal_actions(thrown):
                if isinstance(move, Keep):
                    edges.add(edge := graph.edge_of(thrown, move))
                    after = apply(thrown, move)[0]
                    assert edge.wins == after.over
                    assert edge.wins or edge[:2] == (after.stake, graph.node_of(after))
            found[frozenset(edges)] += chance
    return found


@settings(max_examples=20)
@given(st.data())
def test_a_node_offers_what_the_engine_does(data):
    rules = load_rules(data.draw(house_rules(targets=(2000,))), {"exact_finish": False})
    loadout = data.draw(any_loadout(rules))
    graph = turn_graph(rules, loadout)
    node = data.draw(st.sampled_from(np.flatnonzero((graph.counts <= 3) & ~graph.spent).tolist()))
    dice, sets, used = graph.nodes[node]
    rules = replace(rules, throws=rules.throws and used + 2)  # a last throw's keeps are edges too
    aside = tuple(die for die in range(rules.dice) if die not in dice)
    state = changed(new_game(rules, "AB", loadouts=[loadout]), dice_left=len(dice), sets=sets)
    expected = by_the_engine(graph, changed(state, aside=aside, throws_used=used))
    assert graph.farkle[node] == pytest.approx(expected.pop(frozenset(), 0))
    classes = {
        frozenset(graph.edges[n] for n in edges if n != NO_EDGE): chance
        for at, chance, edges in zip(*graph.throws, strict=True)
        if at == node
    }
    assert classes == pytest.approx(expected)


def test_equal_dice_share_their_nodes():
    odd, even = Die("Odd", (8, 2, 8, 2, 8, 2)), Die("Even", (2, 8, 2, 8, 2, 8))
    rules = load_rules("classic")
    assert len(turn_graph(rules).nodes) == 6
    assert len(turn_graph(rules, (odd, even) * 3).nodes) == 15
    assert turn_graph(rules).farkle[FULL] == pytest.approx(0.030864, abs=1e-6)


def test_with_little_room_keep_all_takes_the_best_that_fits():
    rules = load_rules("classic", ["dice=2", "keep_all=true", "exact_finish=true"])
    assert set(turn_graph(rules).points) == {50, 100, 150, 200}
    assert set(turn_graph(rules).within(100).points) == {50, 100}
    assert turn_graph(rules).within(50).farkle[FULL] == pytest.approx(25 / 36)


def test_the_quick_mean_for_one_turn_is_the_mean_for_many():
    graph = turn_graph(load_rules("classic"))
    worths = np.random.default_rng(1).normal(size=len(graph.edges))
    assert graph.mean_best(worths) == pytest.approx(graph.mean_best(worths[:, None])[:, 0])
    assert graph.mean_best(worths) == pytest.approx(graph.mean(worths[graph.preferred(worths)]))


def test_the_engine_the_graph_and_the_bots_put_keeps_in_one_order():
    rules = load_rules("classic")
    graph, start = turn_graph(rules), new_game(rules, ["Ann"])
    greedy = dict(zip(graph.edges, greedy_order(graph).tolist(), strict=True))
    for throw, _ in throws(rules.dice):
        state = changed(start, showing=throw)
        edges = [graph.edge_of(state, Keep(dice)) for dice in keeps(rules, throw)]
        by_bots = [edge_order(edge.points, int(graph.left[edge.node]), 0) for edge in edges]
        for order in (by_bots, [greedy[edge] for edge in edges]):
            assert order == sorted(order, reverse=True)
