"""A policy's move in one position: the legal one that its tables put first.

A bot at a table must need no numba, so ai/selfplay/kernel_moves.py takes these steps again.
"""

from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple, Protocol

import numpy as np

from ai.compute.rounding import ceil_div
from ai.players.goals import Goal
from ai.players.tables import BANK, TAKE, THROW, Table, deciding, rank_of
from ai.turn.graph import FULL, Edge, turn_graph
from ai.turn.move_order import edge_order
from farkle.game.actions import Bank, Decision, Fresh, Keep, Take
from farkle.game.engine import legal_actions
from farkle.game.state import Player, State, changed
from farkle.rulebook.banking import is_enough
from farkle.rulebook.dice import Loadout
from farkle.rulebook.odds import point_step
from farkle.rulebook.rules import Dice, Rules
from farkle.rulebook.scoring import Sets

_AT_ONCE = 16  # stakes

Orders = list[list[int]]  # [kind of move][node]


class HasTables(Protocol):
    """What a `Policy` is asked."""

    def usual(self, state: State) -> Table: ...

    def closing(self, rules: Rules, loadout: Loadout, goal: Goal) -> Table: ...

    def goal(self, state: State) -> tuple[Goal, int]: ...


class Way(NamedTuple):
    edge: Edge
    order: tuple[int, bool]  # which breaks a tie
    keep: Keep
    bank: Bank

    def may_bank(self, stake: int, minimum: float) -> bool:
        """With this stake before it."""
        return self.edge.may_bank and is_enough(self.edge, minimum - stake)


class Chosen(NamedTuple):
    keep: Keep
    bank: Bank | None  # of the same dice, if that is allowed
    banks: bool
    stake: int  # after it
    node: int
    closing: bool  # was it chosen for a goal, or to win on the spot?

    @property
    def move(self) -> Keep | Bank:
        return self.bank if self.banks and self.bank else self.keep


@lru_cache(maxsize=1 << 9)
def _block(table: Table, first: int, step: int) -> list[Orders]:
    orders: list[Orders] = (
        table.orders(first + step * np.arange(_AT_ONCE)).transpose(2, 0, 1).tolist()
    )
    return orders


@lru_cache(maxsize=1 << 12)
def _ways(
    rules: Rules,
    loadout: Loadout,
    showing: Dice,
    which: Dice,
    sets: Sets,
    to_go: int | None,
    used: int,
) -> list[Way]:
    """Every keep, even on a last throw, where the stake decides which of them are legal."""
    player = Player("", rules.target - (to_go or 0), loadout=loadout)
    unlimited = replace(rules, throws=0) if rules.throws else rules
    start = State(unlimited, (player,), len(showing), throws_used=used)
    state = changed(start, showing=showing, which=which, sets=sets)
    graph = turn_graph(rules, loadout)
    ways = []
    for keep in (move for move in legal_actions(state) if isinstance(move, Keep)):
        edge = graph.edge_of(state, keep)
        order = edge_order(edge.points, int(graph.left[edge.node]), edge.node), edge.may_bank
        ways.append(Way(edge, order, keep, Bank(keep.dice, keep.which)))
    return ways


class _Tables:
    """A policy's two tables for one turn."""

    def __init__(self, policy: HasTables, state: State) -> None:
        self._usual, self._step = policy.usual(state), point_step(state.rules)
        goal, self._wanted = policy.goal(state)
        self._closing = policy.closing(state.rules, state.player.loadout, goal) if goal else None
        self._last_turn = goal >= Goal.LEAD

    def usual(self, stake: int) -> Orders:
        row = stake // self._step % _AT_ONCE
        return _block(self._usual, stake - row * self._step, self._step)[row]

    def closing(self, stake: int, kind: int, node: int) -> int:
        if not self._closing or (stake < self._wanted and not self._last_turn):
            return 0
        block, row = divmod(max(ceil_div(self._wanted - stake, self._step) + 1, 0), _AT_ONCE)
        first = (block * _AT_ONCE - 1) * self._step
        return _block(self._closing, first, self._step)[row][kind][node]


def _first(tables: _Tables, state: State, ways: list[Way], minimum: float) -> Chosen:
    moves, throwing = [], () if state.must_bank else (THROW,)
    for way in ways:
        stake, node = state.stake + way.edge.points, way.edge.node
        usual = tables.usual(stake)
        for kind in (*throwing, BANK) if way.may_bank(state.stake, minimum) else throwing:
            moves.append((tables.closing(stake, kind, node), usual[kind][node], kind == BANK, way))
    closing = deciding(max(move[0] for move in moves))
    _, _, banks, way = max(moves, key=lambda move: (rank_of(closing, *move[:3]), move[3].order))
    bank = way.bank if way.may_bank(state.stake, state.minimum) else None
    return Chosen(way.keep, bank, banks, state.stake + way.edge.points, way.edge.node, closing > 0)


def _on_offer(state: State) -> list[Way]:
    dice = state.player.loadout, state.showing, state.which, state.sets
    return _ways(state.rules, *dice, state.points_to_go, state.throws_used)


def best_move(policy: HasTables, state: State, faces: Dice | None = None) -> Chosen:
    """A win on the spot, or else the first in its tables of the keeps of these faces, or of any."""
    ways = _on_offer(state)
    edge, _, keep, bank = ways[0]
    if edge.wins:
        return Chosen(keep, bank, True, state.stake + edge.points, edge.node, True)
    ways = [way for way in ways if way.keep.dice == faces] if faces else ways
    return _first(_Tables(policy, state), state, ways, state.minimum)


def thrown_on(policy: HasTables, state: State, chosen: Chosen) -> Keep:
    """Of the keeps that pay the same with as many dice, the one that is best to throw on from."""
    alike = chosen.stake - state.stake, len(chosen.keep.dice)
    ways = [way for way in _on_offer(state) if (way.edge.points, len(way.keep.dice)) == alike]
    return (
        ways[0].keep if len(ways) == 1 else _first(_Tables(policy, state), state, ways, np.inf).keep
    )


def offer_orders(policy: HasTables, state: State) -> tuple[tuple[int, int], tuple[int, int]]:
    """The closing and the usual order of taking a piggyback, and those of starting afresh."""
    assert state.offer
    tables, stake = _Tables(policy, state), state.offer.stake
    node = turn_graph(state.rules, state.player.loadout).node_of(state)
    return (
        (tables.closing(stake, TAKE, node), tables.usual(stake)[TAKE][node]),
        (tables.closing(0, TAKE, FULL), tables.usual(0)[TAKE][FULL]),
    )


def takes_offer(policy: HasTables, state: State) -> bool:
    taking, fresh = offer_orders(policy, state)
    closing = deciding(max(taking[0], fresh[0]))
    return rank_of(closing, *taking, 0) > rank_of(closing, *fresh, 0)


def closing_move(policy: HasTables, state: State) -> Decision | None:
    """Its move when a win is at hand or this is a last turn; None where it plays as usual."""
    if state.offer:
        _, (closing, _) = offer_orders(policy, state)
        return (Take() if takes_offer(policy, state) else Fresh()) if closing else None
    chosen = best_move(policy, state)
    return chosen.move if chosen.closing else None
