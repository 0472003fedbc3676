"""The chain of a bot's score, from one turn's start to the next."""

from collections import defaultdict
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ai.compute.arrays import Floats, Ints
from ai.length.markov import Chain, Lengths, Racer, TooLong, race
from ai.players.policy import Goal, Policy, goal_for
from ai.selfplay.arrays import AS_USUAL, FIRST_PLAY
from ai.selfplay.policy_arrays import PolicyArray, closing_layer, throws, usual_layer
from farkle.game.actions import Farkle
from farkle.game.engine import apply
from farkle.game.state import Player, State, new_game
from farkle.rulebook.odds import point_step
from farkle.rulebook.rules import MOST_POINTS, Rules

MOST_SCORES = 2500
MOST_STATES = 6000
MOST_STAKES = 4000
_SOLITAIRE_ROOM = 1200  # steps, with 20 more for each round
_UNHEARD_OF = 1e-14  # a stake that is reached less often is not followed


def _banks_the_goal(array: PolicyArray, goal: Goal) -> NDArray[np.bool_]:
    """[kind, steps short]: does the bot bank such a throw to reach the target?"""
    most = throws(array.rules)[0].most.tolist()
    takes = np.zeros((len(most), max(most) + 2), np.bool_)
    for kind in range(1, len(most) if goal else 0):
        for short in range(most[kind] + 1):
            takes[kind, short] = array.answer(short, closing_layer(goal), kind) != AS_USUAL
    return takes


class _Ends(NamedTuple):
    """How a turn ends, for each stake wanted."""

    banked: Floats  # [stake, wanted], in the usual way
    taken: Floats  # banked because it reaches the target
    farkled: Floats


def _ends(array: PolicyArray, layer: int, takes: NDArray[np.bool_], wanted: Ints) -> _Ends:
    """Follows the chance of each stake upwards, for every stake wanted at once."""
    table, kinds = throws(array.rules)
    counts, chances = np.array([k.count for k in kinds]), np.array([k.chance for k in kinds])
    scoring = np.bincount(counts, chances)
    # [the dice about to be thrown, or 0 once banked; wanted], for each stake
    pending = {0: np.zeros((array.rules.dice + 1, len(wanted)))}
    pending[0][-1] = 1
    banked, (taken, farkled) = np.zeros((MOST_STAKES, len(wanted))), np.zeros((2, len(wanted)))
    while pending:
        stake = min(pending)
        here = pending.pop(stake)
        if stake >= MOST_STAKES:
            if here.max() > _UNHEARD_OF:
                raise TooLong
            continue
        banked[stake] = here[0]
        farkled += (1 - scoring[1:]) @ here[1:]
        live = np.flatnonzero((here.max(axis=1)[counts] > _UNHEARD_OF) & (counts > 0))
        answers = [array.answer(stake, layer, kind) - FIRST_PLAY for kind in live.tolist()]
        shorts = np.clip(wanted - stake, 0, takes.shape[1] - 1)
        thrown, closes = chances[live, None] * here[counts[live]], takes[live][:, shorts]
        taken += (thrown * closes).sum(axis=0)
        flows = thrown * ~closes
        for play, flow in zip(table.plays[live, answers].tolist(), flows, strict=True):
            if (after := stake + (play >> 3)) not in pending:
                pending[after] = np.zeros_like(here)
            pending[after][play & 7] += flow
    return _Ends(banked, taken, farkled)


def _standings(rules: Rules, starts: set[int]) -> list[Player]:
    """Every way that a player could stand below the target, and perhaps a few more."""
    step, lowest = point_step(rules), rules.score_floor if rules.farkle_penalty else 0
    unit = int(np.gcd(step, rules.farkle_penalty))
    odd_points = {score % unit for score in {*starts, lowest}}
    scores = [range(lowest + (odd - lowest) % unit, rules.target, unit) for odd in odd_points]
    streaks = range(rules.farkle_streak if rules.farkle_penalty else 1)
    if sum(map(len, scores)) > min(MOST_SCORES, MOST_STATES // len(streaks)):
        raise TooLong
    return [
        Player("", score, opened, farkles)
        for opened in ((True, False) if rules.opening > rules.bank_minimum else (True,))
        for farkles in streaks
        for run in scores
        for score in run
        if opened or score <= max(starts)
    ]


def _chain(array: PolicyArray, goal: Goal, players: list[Player]) -> Chain:
    rules, step = array.rules, point_step(array.rules)
    number = {player: n for n, player in enumerate(players)}
    fresh = {p.score: n for p, n in number.items() if p.opened and not p.farkles}
    lowest = min(fresh)
    after_bank = np.array([fresh.get(score, -1) for score in range(lowest, rules.target)])
    takes, finishing, moves = _banks_the_goal(array, goal), np.zeros(len(players)), []
    for farkles, opened in sorted({(player.farkles, player.opened) for player in players}):
        alike = [p for p in players if (p.farkles, p.opened) == (farkles, opened)]
        states = [State(rules, (player,), rules.dice) for player in alike]
        needs = [min(-(-goal_for(state)[1] // step), 2 * MOST_STAKES) for state in states]
        wanted, columns = np.unique(needs if goal else [0] * len(needs), return_inverse=True)
        banked, taken, farkled = _ends(array, usual_layer(farkles, opened), takes, wanted)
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
    start = new_game(rules, [f"Seat {n}" for n in range(seats)])
    players = _standings(rules, {player.score for player in start.players})
    goals = [goal_for(replace(start, seat=seat))[0] for seat in range(seats)]
    array = PolicyArray(rules, bot)
    chains = {goal: _chain(array, goal, players) for goal in set(goals)}
    opened = rules.opening <= rules.bank_minimum  # then opening changes nothing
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
    chain = _chain(PolicyArray(distant, bot), Goal.NONE, players)
    start = players.index(Player("", 0, rules.opening <= rules.bank_minimum))
    where, scores = np.eye(1, len(players), start)[0], defaultdict[int, float](float)
    for _ in range(rules.rounds):
        where = chain.step(where)
    if where.sum() < 1 - 1e-7:
        raise TooLong
    for player, chance in zip(players, where.tolist(), strict=True):
        scores[player.score] += chance
    return scores
