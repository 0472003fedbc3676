"""What each choice in a position is worth in points, under any rules and dice."""

from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import TypeVar

import numpy as np

from ai.turn.finish import for_the_finish
from ai.turn.high_stakes import high_stakes
from ai.turn.measures import QUICK, LongRun, best_average
from ai.turn.move_order import in_order, move_order
from ai.turn.stakes import LONG_TURN, StakeValues, Terms, for_points, for_the_lead
from farkle.game.actions import Bank, Decision, Keep, Take
from farkle.game.engine import legal_actions, risks_nothing, safest_first
from farkle.game.lettering import kinds_of, lettered
from farkle.game.state import State, options, penalty
from farkle.game.turn_order import contenders, ends_play, next_to_play
from farkle.rulebook.arithmetic import may_take, penalty_due
from farkle.rulebook.banking import least_bank
from farkle.rulebook.dice import Loadout
from farkle.rulebook.odds import point_step
from farkle.rulebook.rules import Rules
from farkle.rulebook.scores import usual_bank

T = TypeVar("T")


def _needed(state: State) -> int:
    """Under an exact finish, what this turn must make in all; 0 if that is out of any reach.

    A bot keeps one table for its whole turn, so only a stake beyond any usual turn changes this.
    """
    to_go, reach = state.points_to_go, QUICK * point_step(state.rules)
    if to_go is None or (state.stake + to_go > 2 * reach and to_go > reach):
        return 0
    return state.stake + to_go


def least_cap(rules: Rules, loadout: Loadout) -> int:
    """0, unless the dice need never farkle, so that a turn has no limit of its own."""
    return max(rules.target, LONG_TURN) if loadout and not high_stakes(rules, loadout) else 0


def plain_points(state: State, cap: int = 0) -> StakeValues:
    """Only the points that this turn banks."""
    rules, loadout = state.rules, state.player.loadout
    if closes(state, cap):
        return for_points(rules, loadout, Terms(state.minimum, cap=_needed(state), exact=True))
    return for_points(rules, loadout, Terms(state.minimum, cap=cap_on(state, cap)))


def cap_on(state: State, cap: int = 0) -> int:
    """Where this turn's points stop counting, if anywhere. An exact finish is no such limit."""
    return 0 if closes(state, cap) else cap or least_cap(state.rules, state.player.loadout)


def closes(state: State, cap: int = 0) -> bool:
    """Is this turn played for an exact finish in the fewest turns?"""
    return bool(needed := _needed(state)) and not 0 < cap < needed


def net_points(state: State, cost: float, cap: int = 0, one_by_one: int = QUICK) -> StakeValues:
    """Less a farkle's `cost` and what a bank hands to the next player, and with an exact finish
    counted by how near a bank comes."""
    rules, loadout = state.rules, state.player.loadout
    if closes(state, cap):
        return for_the_finish(rules, loadout, _needed(state), state.minimum, cost)
    terms = Terms(state.minimum, cost, cap_on(state, cap))
    if share := handed_on(state):
        return for_the_lead(rules, loadout, terms._replace(handed_on=share))
    return for_points(rules, loadout, terms, one_by_one)


def handed_on(state: State) -> float:
    """How much a piggyback on this turn's bank would matter: 1 against a single rival.

    One table serves every stake, so all count as offered if the least bank would be.
    """
    if not state.rules.piggyback or len(seats := contenders(state)) < 2 or ends_play(state):
        return 0
    following = state.players[next_to_play(state)[0]]
    offered = may_take(state.rules, following, state.minimum or point_step(state.rules))
    return offered / (len(seats) - 1)


def farkle_cost(state: State) -> float:
    """What a farkle now loses in the long run, besides the stake: a streak's first count too."""
    rules, player = state.rules, state.player
    if not rules.farkle_penalty:
        return 0
    if rules.flat_penalty:
        # The floor is left out: a table for each score makes simulating up to 60 times as slow.
        return _streak_costs(rules, player.loadout, rules.flat_penalty)[player.farkles]
    # Rounded, so that every score needs no table of its own.
    due, lost = int(float(f"{penalty(state):.2g}")), int(float(f"{player.score:.1g}"))
    if rules.farkle_penalty == "last":
        if penalty_due(rules, player.farkles):
            return due
        lost = usual_bank(rules)
    return due or _streak_costs(rules, player.loadout, lost)[player.farkles]


def fresh_terms(rules: Rules, loadout: Loadout) -> Terms:
    """For a turn that has no goal, by a player who has opened."""
    return Terms(least_bank(rules, opened=True), cap=least_cap(rules, loadout))


def long_run(rules: Rules, loadout: Loadout, terms: Terms, lost: int, digits: int) -> LongRun:
    """Endless turns on these terms, where a streak of farkles loses so many points."""

    def worth(cost: float) -> float:
        return for_points(rules, loadout, terms._replace(cost=cost)).expected

    return best_average(worth, lost, rules.farkle_streak, digits)


@lru_cache(maxsize=512)
def _streak_costs(rules: Rules, loadout: Loadout, lost: int) -> tuple[float, ...]:
    digits = -1 if loadout or not rules.flat_penalty else 3  # where more would be slow
    return long_run(rules, loadout, fresh_terms(rules, loadout), lost, digits).costs


def worths(values: StakeValues, state: State, moves: Sequence[Decision]) -> dict[Decision, float]:
    """Of legal moves."""
    graph = values.graph
    if state.offer:
        taking = values.throw(state.offer.stake, graph.node_of(state))
        return {move: taking if isinstance(move, Take) else values.expected for move in moves}
    keeps = [move for move in moves if isinstance(move, (Keep, Bank))]
    edges = np.array([graph.edge_of(state, move) for move in keeps], int).reshape(-1, 4)
    points, nodes, won, _ = edges.T
    throwing, banking = values.after_keeps(state.stake + points, nodes, np.flatnonzero(won))
    banks = [isinstance(move, Bank) for move in keeps]
    return dict(zip(keeps, np.where(banks, banking, throwing).tolist(), strict=True))


def best_first(state: State, worth: Mapping[Decision, float]) -> list[Decision]:
    """A win comes before all. Moves that still tie stay in their order."""
    orders = dict(zip(worth, in_order(np.array(list(worth.values()))).tolist(), strict=True))
    return sorted(
        worth,
        key=lambda move: (wins(state, move), move_order(orders[move], risks_nothing(move))),
        reverse=True,
    )


def ranked(values: StakeValues, state: State) -> list[tuple[Decision, float]]:
    """Every legal move with its worth, best first."""
    found = worths(values, state, safest_first(state))
    return [(move, found[move]) for move in best_first(state, found)]


def wins(state: State, move: Decision) -> bool:
    """Does it win on the spot, by a winning hand or an exact finish?"""
    return isinstance(move, (Keep, Bank)) and options(state)[move.dice].wins


def best_dice(state: State, move: T) -> T:
    """For a keep that names only faces, the one that leaves a loadout's best dice to throw.

    The engine, which may not load numpy, goes by the fixed order of `promise`.
    """
    if not isinstance(move, Keep) or move.which or not state.which:
        return move
    ways = [way for way in legal_actions(state) if isinstance(way, Keep) and way.dice == move.dice]
    if len(ways) > 1:
        ways.sort(key=worths(plain_points(state), state, ways).__getitem__, reverse=True)
    return type(move)(move.dice, ways[0].which) if ways else move


def listed_as(state: State, move: Decision) -> Decision:
    """Of dice that are alike, `legal_actions` lists one choice: the one that this move comes to."""
    if not state.which or not isinstance(move, (Keep, Bank)):
        return move
    named = lettered(state, best_dice(state, move))

    def kinds(dice: Keep | Bank) -> object:
        return type(dice), dice.dice, kinds_of(state.player.loadout, dice.which)

    ways = (way for way in legal_actions(state) if isinstance(way, (Keep, Bank)))
    return next((way for way in ways if kinds(way) == kinds(named)), move)
