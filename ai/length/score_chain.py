"""The chain of a bot's score, from one turn's start to the next."""

from collections import defaultdict
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ai.compute.arrays import Array, Floats, Ints
from ai.compute.rounding import ceil_div
from ai.length.markov import Chain, Lengths, Racer, TooLong, race
from ai.players.goals import Goal, goal_for
from ai.players.policy import Policy
from ai.players.tables import BANK, THROW
from ai.turn.flow import UNHEARD_OF
from ai.turn.graph import FULL, TurnGraph, turn_graph
from ai.turn.move_order import edge_order, move_order
from farkle.game.actions import Farkle
from farkle.game.engine import apply
from farkle.game.state import Player, State, nameless_game
from farkle.rulebook.banking import opening_matters
from farkle.rulebook.odds import point_step
from farkle.rulebook.rules import MOST_POINTS, Rules
from farkle.rulebook.scores import score_step

MOST_SCORES = 2500
MOST_STATES = 6000
MOST_STAKES = 4000
_SOLITAIRE_ROOM = 1200  # steps, with 20 more for each round


def _plays(graph: TurnGraph, orders: Array, after: Ints, may_bank: Array) -> tuple[Ints, Array]:
    """By class of throw, the edge that comes first in a table, and whether it is banked.

    `after` is each edge's row. It ranks as choosing.py does, but for every throw at once.
    """
    throwing, banking = (
        move_order(orders[kind, graph.leads_to, after].astype(np.int64), kind == BANK)
        for kind in (THROW, BANK)
    )
    banks = may_bank & (banking > throwing)
    ties = edge_order(graph.points, graph.left[graph.leads_to], graph.leads_to)
    edges = graph.preferred(np.lexsort((ties, np.where(banks, banking, throwing))).argsort())
    return edges, banks[edges]


def _banks_the_goal(rules: Rules, bot: Policy, goal: Goal) -> NDArray[np.bool_]:
    """[class of throw, steps short]: does the bot bank such a throw to reach the target?"""
    graph = turn_graph(rules)
    steps = graph.points // graph.step
    takes = np.zeros((len(graph.throws.node), steps.max() + 2), np.bool_)
    if goal:
        orders = bot.closing(rules, (), goal).orders(np.array([0, graph.step]))
        for short in range(steps.max() + 1):
            falls_short = (steps < short) * 1
            opinion = orders[BANK, graph.leads_to, falls_short] > 0
            takes[:, short] = _plays(graph, orders, falls_short, graph.may_bank & opinion)[1]
    return takes


class _Ends(NamedTuple):
    """How a turn ends, for each stake wanted."""

    banked: Floats  # [stake, wanted], in the usual way
    taken: Floats  # banked because it reaches the target
    farkled: Floats


def _ends(start: State, bot: Policy, takes: NDArray[np.bool_], wanted: Ints) -> _Ends:
    """Follows the chance of each stake upwards, for every stake wanted at once.

    With `flow`, which knows of one goal only, a turn would be followed once for every score.
    """
    graph, table = turn_graph(start.rules), bot.usual(start)
    (nodes, chances, _), steps = graph.throws, graph.points // graph.step
    orders = table.orders(graph.step * np.arange(MOST_STAKES + steps.max()))
    # [the node about to be thrown, or the last once banked; wanted], for each stake
    pending = {0: np.zeros((len(graph.nodes) + 1, len(wanted)))}
    pending[0][FULL] = 1
    banked, (taken, farkled) = np.zeros((MOST_STAKES, len(wanted))), np.zeros((2, len(wanted)))
    while pending:
        stake = min(pending)
        here = pending.pop(stake)
        if stake >= MOST_STAKES:
            if here.max() > UNHEARD_OF:
                raise TooLong
            continue
        banked[stake] = here[-1]
        farkled += graph.farkle @ here[:-1]
        live = np.flatnonzero(here.max(axis=1)[nodes] > UNHEARD_OF)
        may_bank = graph.may_bank & ((stake + steps) * graph.step >= start.minimum)
        edges, banks = (each[live] for each in _plays(graph, orders, stake + steps, may_bank))
        shorts = np.clip(wanted - stake, 0, takes.shape[1] - 1)
        thrown, closes = chances[live, None] * here[nodes[live]], takes[live][:, shorts]
        taken += (thrown * closes).sum(axis=0)
        onward = (
            (stake + steps[edges]).tolist(),
            np.where(banks, -1, graph.leads_to[edges]).tolist(),
        )
        for after, node, flow in zip(*onward, thrown * ~closes, strict=True):
            if after not in pending:
                pending[after] = np.zeros_like(here)
            pending[after][node] += flow
    return _Ends(banked, taken, farkled)


def _standings(rules: Rules, starts: set[int]) -> list[Player]:
    """Every way that a player could stand below the target, and perhaps a few more."""
    unit, lowest = score_step(rules), rules.lowest_score
    odd_points = {score % unit for score in {*starts, lowest}}
    scores = [range(lowest + (odd - lowest) % unit, rules.target, unit) for odd in odd_points]
    streaks = range(rules.farkle_streak if rules.farkle_penalty else 1)
    if sum(map(len, scores)) > min(MOST_SCORES, MOST_STATES // len(streaks)):
        raise TooLong
    return [
        Player("", score, opened, farkles)
        for opened in ((True, False) if opening_matters(rules) else (True,))
        for farkles in streaks
        for run in scores
        for score in run
        if opened or score <= max(starts)
    ]


def _chain(rules: Rules, bot: Policy, goal: Goal, players: list[Player]) -> Chain:
    step = point_step(rules)
    number = {player: n for n, player in enumerate(players)}
    fresh = {p.score: n for p, n in number.items() if p.opened and not p.farkles}
    lowest = min(fresh)
    after_bank = np.array([fresh.get(score, -1) for score in range(lowest, rules.target)])
    takes, finishing, moves = _banks_the_goal(rules, bot, goal), np.zeros(len(players)), []
    for farkles, opened in sorted({(player.farkles, player.opened) for player in players}):
        alike = [p for p in players if (p.farkles, p.opened) == (farkles, opened)]
        states = [State(rules, (player,), rules.dice) for player in alike]
        needs = [min(ceil_div(goal_for(state)[1], step), 2 * MOST_STAKES) for state in states]
        wanted, columns = np.unique(needs if goal else [0] * len(needs), return_inverse=True)
        banked, taken, farkled = _ends(states[0], bot, takes, wanted)
        for state, column in zip(states, columns.tolist(), strict=True):
            landings = after_bank[state.player.score - lowest :: step][:MOST_STAKES]
            stakes = np.flatnonzero(banked[: len(landings), column])
            targets = np.append(landings[stakes], number[apply(state, Farkle())[0].player])
            chances = np.append(banked[stakes, column], farkled[column])
            source = number[state.player]
            moves.append((np.full(len(targets), source), targets, chances))
            finishing[source] = taken[column] + banked[len(landings) :, column].sum()
    return Chain(finishing, *map(np.concatenate, zip(*moves, strict=True)))


def exact_lengths(rules: Rules, bot: Policy, seats: int) -> Lengths:
    """When the target is first reached. Until then no policy looks at a rival. Raises TooLong."""
    start = nameless_game(rules, seats)
    players = _standings(rules, {player.score for player in start.players})
    goals = [goal_for(replace(start, seat=seat))[0] for seat in range(seats)]
    chains = {goal: _chain(rules, bot, goal, players) for goal in set(goals)}
    opened = not opening_matters(rules)  # then opening changes nothing
    racers: list[Racer] = [
        (chains[goal], players.index(Player("", player.score, opened)))
        for goal, player in zip(goals, start.players, strict=True)
    ]
    return race(racers)


def exact_scores(rules: Rules, bot: Policy) -> dict[int, float]:
    """The chance of each final score, after fixed rounds alone. Raises TooLong.

    It is the same chain, with a target that is out of reach and that the bot is not told of.
    """
    ceiling = min(point_step(rules) * (_SOLITAIRE_ROOM + 20 * rules.rounds), MOST_POINTS)
    distant = replace(rules, rounds=0, target=ceiling, head_start=0)
    players = _standings(distant, {0})
    chain = _chain(distant, bot, Goal.NONE, players)
    start = players.index(Player("", 0, not opening_matters(rules)))
    where, scores = np.eye(1, len(players), start)[0], defaultdict[int, float](float)
    for _ in range(rules.rounds):
        where = chain.step(where)
    if where.sum() < 1 - 1e-7:
        raise TooLong
    for player, chance in zip(players, where.tolist(), strict=True):
        scores[player.score] += chance
    return scores
