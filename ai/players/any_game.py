"""How the built-in bots play under rules and dice that need the turn graph, and so numpy."""

from collections.abc import Callable

from ai.players.policy import Goal, bank_reaching, goal_for
from ai.turn.choices import (
    best_dice,
    closes,
    farkle_cost,
    handed_on,
    net_points,
    penalty,
    plain_points,
    ranked,
    wins,
)
from ai.turn.graph import turn_graph
from ai.turn.stakes import StakeValues, break_evens, for_a_goal
from ai.turn.turn import QUICK
from farkle.game.actions import Bank, Decision, Fresh, Keep, Take
from farkle.game.engine import legal_actions
from farkle.game.state import State, options
from farkle.rulebook.odds import point_step
from farkle.rulebook.rules import Dice


def points_table(state: State, cap: int = 0) -> StakeValues:
    """What `solved` goes by, until the end is in sight."""
    goal, wanted = goal_for(state, reads_the_table=False)
    if goal and state.player.loadout and not (cap or closes(state) or handed_on(state)):
        # Strong dice would throw on for far more than the game needs.
        cap = wanted if goal is Goal.WIN else max(wanted, 0) + state.rules.target
        cap = cap if 0 < cap <= QUICK * point_step(state.rules) else 0
    return net_points(state, farkle_cost(state), cap)


def closing_move(state: State) -> Decision | None:
    """The best move when a win is at hand or this is a last turn; None to play for points."""
    if any(each.wins for each in options(state).values()):
        return next(move for move in reversed(legal_actions(state)) if wins(state, move))
    goal, wanted = goal_for(state)
    if goal < Goal.WIN:
        return None
    there = bank_reaching(state, wanted)
    if goal is Goal.WIN or (there and goal is not Goal.TIE):
        return None if goal is Goal.LEAD else there
    level = 1 / 2 if goal is Goal.TIE else 1.0
    return ranked(for_a_goal(state.rules, state.player.loadout, wanted, level), state)[0][0]


def solved_move(state: State) -> Decision:
    return closing_move(state) or ranked(points_table(state), state)[0][0]


def simple_move(state: State, dice: Dice, enough: Callable[[int, float], bool]) -> Keep | Bank:
    """Set these dice aside, and bank if `enough(points at risk, their break-even stake)`."""
    legal, most = legal_actions(state), next(iter(options(state)))
    if options(state)[most].wins:
        dice = most
    keep, stake = best_dice(state, Keep(dice)), state.stake + options(state)[dice].points
    graph = turn_graph(state.rules, state.player.loadout)
    even = float(break_evens(graph)[graph.edge_of(state, keep).node])
    bank = Bank(keep.dice, keep.which)
    if bank not in legal:
        return keep
    if state.rules.farkle_penalty == "all":  # simple bots never weigh a flat penalty
        stake += penalty(state)
    return bank if wins(state, bank) or enough(stake, even) else keep


def simple_answer(state: State, daring: float = 1.0) -> Take | Fresh:
    """Take a piggyback if one throw of it, times `daring`, beats a fresh turn."""
    assert state.offer
    values = plain_points(state)
    graph, stake = values.graph, state.offer.stake
    node = graph.node_of(state)
    gain = graph.mean_best(graph.points.astype(float))[node]
    risk = graph.farkle[node]
    worth = (1 - risk) * stake + gain - risk * penalty(state)
    return Take() if daring * worth > values.expected else Fresh()
