"""The built-in bots' tables. Each puts moves in order, by [kind of move, node, stake].

The node is where a keep leads, or what a piggyback offers. Only the order of the entries counts,
and they are whole numbers, so that the simulator breaks every tie as a bot at a table does.
"""

from dataclasses import dataclass
from functools import lru_cache
from typing import TYPE_CHECKING, NamedTuple, Protocol

import numpy as np

from ai.compute.arrays import Array, Floats, Ints
from ai.compute.rounding import ceil_div
from ai.players.goals import Goal, goal_for
from ai.turn.choices import closes, farkle_cost, fresh_terms, handed_on, net_points
from ai.turn.graph import turn_graph
from ai.turn.measures import MOST_STEPS, QUICK
from ai.turn.move_order import in_order, move_order
from ai.turn.stakes import StakeValues, break_evens, for_a_goal, for_points
from farkle.game.state import State
from farkle.rulebook.dice import Loadout
from farkle.rulebook.odds import point_step
from farkle.rulebook.rules import Rules

if TYPE_CHECKING:
    from ai.chances.plans import Plan

# The kinds of move. Starting afresh is to TAKE all the dice with nothing at stake.
THROW, BANK, TAKE = range(3)
NEVER = -(1 << 31)
# In a closing table, 0 is no opinion. A move that is AS_USUAL leaves all to the usual table.
AS_USUAL = (1 << 31) - 1
SETTLED = AS_USUAL - 2  # from this order up, the usual table does not even break a tie


class Table(Protocol):
    """Equal tables have equal entries."""

    def __hash__(self) -> int: ...

    def orders(self, stakes: Ints) -> Array:
        """For stakes that rise by steps. A closing table's are points short, from one step past."""


def deciding(closing: int) -> int:
    """From the best closing order of the legal moves: the one that a move must have, or else 0."""
    return closing * (closing != AS_USUAL)


def rank_of(needed: int, closing: int, usual: int, banks: int) -> int:
    """A move's order by both tables, once the `deciding` one is known; -1 if it is ruled out."""
    order: int = move_order(usual * (needed < SETTLED) - NEVER, banks)
    return order | -((needed != 0) & (closing != needed))


def points_table(state: State, cap: int = 0, roughly: bool = False) -> StakeValues:
    """What `solved` goes by, until the end is in sight.

    `roughly` rounds up what the game needs, so that a game takes a dozen tables and not hundreds.
    Advice in a game reads it too. With no scores, `points_advice` values the turn alone.
    """
    if state.player.loadout and not (cap or closes(state) or handed_on(state)):
        # Strong dice would throw on for far more than the game needs.
        (goal, wanted), step = goal_for(state, reads_the_table=False), point_step(state.rules)
        cap = wanted if goal is Goal.WIN else max(wanted, 0) + state.rules.target
        cap = cap if goal and 0 < cap <= QUICK * step else 0
        if roughly:
            unit = step << max((cap // step).bit_length() - 2, 0)
            cap = ceil_div(cap, unit) * unit
    return net_points(state, farkle_cost(state), cap)


@dataclass(frozen=True, slots=True)
class Worths:
    values: "StakeValues | Plan"

    def orders(self, stakes: Ints) -> Array:
        throwing, banking = self.values.by_node(stakes)
        return in_order(np.stack([throwing, banking, throwing]))


class Keeps(NamedTuple):
    """What a simple bot sees of a keep. The arrays broadcast to [node, stake]."""

    steps: Ints  # the stake after it
    at_risk: Ints  # that in points, with the bot's handicap
    left: Ints  # dice; none for hot dice
    break_even: Floats  # the stake at which one more throw risks as much as it gains
    always_hot: bool  # can only hot dice be banked?


class Tastes(Protocol):
    """What a `Simple` bot is asked."""

    def liking(self, keeps: Keeps) -> Array: ...

    def enough(self, keeps: Keeps) -> Array: ...


def _fresh_turn(rules: Rules, loadout: Loadout) -> StakeValues:
    return for_points(rules, loadout, fresh_terms(rules, loadout))


@dataclass(frozen=True, slots=True)
class Liked:
    """A simple bot's usual table. `penalty` is what a farkle on a piggyback would cost."""

    rules: Rules
    loadout: Loadout
    bot: Tastes
    handicap: int
    penalty: int

    def orders(self, stakes: Ints) -> Array:
        rules, graph = self.rules, turn_graph(self.rules, self.loadout)
        steps, left = np.minimum(stakes // graph.step, MOST_STEPS - 1), graph.left[:, None]
        evens = break_evens(graph)[:, None]
        keeps = Keeps(steps, stakes + self.handicap, left, evens, turn_graph(rules).banks_only_hot)
        places = left  # of the nodes: the most dice last, and then the best of a loadout's
        if self.loadout:
            worths = _fresh_turn(rules, self.loadout).by_node(stakes)[0]
            keys = np.stack(np.broadcast_arrays(worths, left))
            layers = keys.reshape(2, -1, graph.width, len(stakes))  # a throw's keeps share one
            places = np.lexsort(layers, axis=1).argsort(1).reshape(worths.shape)
        orders = np.zeros((3, len(left), len(stakes)), np.int32)
        orders[THROW] = liking = self.bot.liking(keeps) << 10 | places << 1
        orders[BANK] = np.where(self.bot.enough(keeps), liking + 1, NEVER)
        orders[BANK, graph.spent] = steps  # with no throw left, any bot banks the most
        if rules.piggyback:  # is one throw of it better than a fresh turn? In 64ths of a point
            gain, risk = graph.gain[:, None], graph.farkle[:, None]
            worths = (1 - risk) * stakes + gain - risk * self.penalty
            worths[:, stakes == 0] = _fresh_turn(rules, self.loadout).expected
            orders[TAKE] = np.clip(64 * worths, NEVER, AS_USUAL)
        return orders


@lru_cache(maxsize=16)
def rookies_enough(rules: Rules, loadout: Loadout) -> Floats:
    """By node, the points that `rookie` banks in an even mood."""
    return np.minimum(break_evens(turn_graph(rules, loadout)) + 250, 1500)


@dataclass(frozen=True, slots=True)
class Reaching:
    """A simple bot's closing table: bank what reaches the goal, and in a last turn nothing less."""

    rules: Rules
    loadout: Loadout
    goal: Goal

    def orders(self, stakes: Ints) -> Array:
        graph, there = turn_graph(self.rules, self.loadout), stakes <= 0
        orders = np.zeros((3, len(graph.nodes), len(stakes)), np.int32)
        orders[THROW], orders[BANK] = there | (self.goal >= Goal.LEAD), SETTLED * there
        # Hot dice that must be thrown are given up only for a bank that nobody can answer.
        hot = SETTLED + 1 if self.goal in (Goal.TARGET, Goal.LEAD) else 2
        orders[THROW][np.ix_(graph.must_throw & (graph.left == 0), there)] = hot
        return orders


@dataclass(frozen=True, slots=True)
class Chasing:
    """`solved`'s closing table: bank a win, and in a last turn play for the best chance of one."""

    rules: Rules
    loadout: Loadout
    goal: Goal

    def orders(self, stakes: Ints) -> Array:
        graph, goal = turn_graph(self.rules, self.loadout), self.goal
        orders = np.zeros((3, len(graph.nodes), len(stakes)), np.int32)
        if goal is Goal.TARGET:  # rivals will reply, so every further point still counts
            return orders
        there = stakes < 0 if goal is Goal.TIE else stakes <= 0
        orders[BANK, :, there] = AS_USUAL if goal is Goal.LEAD else SETTLED
        if goal is Goal.WIN:
            return orders
        chances = np.tile(graph.safest.sum(axis=1)[:, None], len(stakes))
        # Only the distance counts, so one turn to a far goal serves for all the nearer ones.
        fars = graph.step << np.maximum(np.frexp(np.maximum(stakes, 0) // graph.step)[1], 6)
        for far in np.unique(fars[~there]).tolist():
            values = for_a_goal(self.rules, self.loadout, far, 1 / 2 if goal is Goal.TIE else 1.0)
            some = ~there & (fars == far)
            chances[:, some] = values.by_node(far - stakes[some])[0]
        orders[THROW] = orders[TAKE] = in_order(np.maximum(chances, 1e-30))
        if goal is Goal.TIE:
            orders[BANK, :, stakes == 0] = in_order(np.array(1 / 2))
        return orders
