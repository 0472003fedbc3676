"""Every player's win chance at once."""

from dataclasses import replace
from functools import lru_cache

import numpy as np

from ai import Progress
from ai.chances.fetch import solution
from ai.chances.many_rivals import against_all
from ai.chances.plans import Planner, Positions, plan
from ai.solution.grid import grid_for
from ai.solution.solution import Pairs, Solution
from ai.solution.turn import Floats
from farkle.game.actions import Farkle
from farkle.game.engine import apply
from farkle.game.state import State


def win_chances(state: State, progress: Progress | None = None) -> tuple[float, ...]:
    """By seat. A shared win is shared out. Raises BadInput if the game is too large to solve."""
    seats = range(len(state.players))
    if state.over:
        return tuple((seat in state.winners) / len(state.winners) for seat in seats)
    if len(seats) == 1:
        return (1.0,)
    turn = plan(state, progress)
    mine = turn.ranked(state)[0][1] if state.showing else turn.win(state.stake, state.dice_left)
    shares = np.ones(len(seats))
    if len(seats) > 2:
        # The others share the rest as they would if this turn came to nothing.
        passed = apply(replace(state, stake=0), Farkle())[0]
        shares = _strengths(solution(grid_for(state.rules, state.players)), passed) + 1e-30
    shares[state.seat] = 0
    shares *= (1 - mine) / shares.sum()
    shares[state.seat] = mine
    return tuple(shares.tolist())


@lru_cache(maxsize=4)
def _strengths(solved: Solution, state: State) -> Floats:
    """Roughly in proportion to each seat's chance, at the start of a turn."""
    count, rules = len(state.players), state.rules
    if state.over:
        return np.array(win_chances(state))
    at = Positions.of([state])
    scores, modes = at.scores[0], Planner(rules, count, solved=solved).modes(at)[0]
    order = (state.seat + np.arange(count)) % count
    if state.closer is not None:
        last = state.closer if rules.ending == "last-turn" else 0
        chasers, strengths = order[: (last - state.seat) % count], np.zeros(count)
        minimum = np.array([solved.grid.minimum(mode) for mode in modes[chasers]])
        passing = solved.chase.chance(scores.max() - scores[chasers], minimum)
        held = np.prod(1 - passing)
        strengths[scores == scores.max()] = held
        strengths[chasers] = passing * (1 - held) / max(passing.sum(), 1e-30)
        return strengths
    # Of each two players, the one who will wait the longer has in effect just ended a turn.
    rival, me = (order[places] for places in np.triu_indices(count, 1))
    left = np.maximum(rules.rounds - state.round + (me >= state.seat), 0)
    pairs = Pairs(scores[me], modes[me], scores[rival], modes[rival], (rival < me) * 1, left)
    duels = np.ones((count, count))
    duels[me, rival] = solved.chance(pairs)
    duels[rival, me] = 1 - duels[me, rival]
    return against_all(list(duels.T), 0)
