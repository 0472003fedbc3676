"""Every player's win chance at once."""

from collections import defaultdict
from functools import lru_cache
from itertools import combinations

import numpy as np

from ai import Progress
from ai.chances.contest import grid_between, still_to_play, turn_start
from ai.chances.fetch import prepare, solution
from ai.chances.many_rivals import against_all
from ai.chances.plans import plan
from ai.compute.arrays import Floats
from ai.solver.solution import Pairs
from farkle.game.actions import Farkle
from farkle.game.engine import apply
from farkle.game.state import State
from farkle.game.turn_order import contenders


def win_chances(state: State, progress: Progress | None = None) -> tuple[float, ...]:
    """By seat. A shared win is shared out. Raises BadInput if the game is too large to solve."""
    seats = range(len(state.players))
    winners = state.winners or contenders(state)
    if state.over or len(winners) == 1:
        return tuple((seat in winners) / len(winners) for seat in seats)
    turn, start = plan(state, progress), turn_start(state)
    mine = turn.ranked(state)[0][1] if state.phase == "choice" else turn.throwing(state)
    shares = np.ones(len(start.players))
    if len(shares) > 2:
        # The others share the rest as they would if this turn came to nothing.
        prepare(start, progress)
        shares = _strengths(apply(start, Farkle())[0]) + 1e-30
    shares[start.seat] = 0
    shares *= (1 - mine) / shares.sum()
    shares[start.seat] = mine
    by_seat = dict(zip(contenders(state), shares.tolist(), strict=True))
    return tuple(by_seat.get(seat, 0.0) for seat in seats)


@lru_cache(maxsize=4)
def _strengths(start: State) -> Floats:
    """Roughly in proportion to each seat's chance, at the start of a turn."""
    count, rules, players = len(start.players), start.rules, start.players
    if start.over or len(contenders(start)) < count:
        return np.array(win_chances(start))
    order = [(start.seat + n) % count for n in range(count)]
    if start.closer is not None:
        chasers, scores = order[: still_to_play(start) + 1], np.array([p.score for p in players])
        passing = np.array([_passing(start, seat, scores.max()) for seat in chasers])
        held, strengths = np.prod(1 - passing), np.zeros(count)
        strengths[scores == scores.max()] = held
        strengths[chasers] = passing * (1 - held) / max(passing.sum(), 1e-30)
        return strengths
    # Of each two players, the one who will wait the longer has in effect just ended a turn.
    # Pairs with the same dice are looked up together: for 20 players, one look-up and not 190.
    alone, by_dice = np.ones((count, count)), defaultdict[object, list[tuple[int, int]]](list)
    for rival, me in combinations(order, 2):
        by_dice[players[min(me, rival)].loadout, players[max(me, rival)].loadout] += [(me, rival)]
    for seats in by_dice.values():
        solved = solution(grid := grid_between(start, *seats[0]))
        standing = np.array([(player.score, grid.mode_of(player)) for player in players])
        mine, theirs = np.array(seats).T
        left = np.maximum(rules.rounds - start.round + (mine >= start.seat), 0)
        pairs = Pairs._make((*standing[mine].T, *standing[theirs].T, (theirs < mine) * 1, left))
        alone[mine, theirs] = solved.chance(pairs)
        alone[theirs, mine] = 1 - alone[mine, theirs]
    return against_all(list(alone.T), 0)


def _passing(start: State, seat: int, best: int) -> float:
    """A player's chance of topping the best score in their last turn."""
    rival, player = (seat + 1) % len(start.players), start.players[seat]
    turns = solution(grid := grid_between(start, seat, rival)).last_turns
    minimum = grid.minimum(grid.mode_of(player))
    return float(turns.afresh(int(rival < seat), np.array(best - player.score), minimum))
