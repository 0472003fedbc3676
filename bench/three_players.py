"""What the approximation for three players loses, against that game solved outright.

Solving three players takes the cube of the scores, so this is for one short game with an instant
ending. Each player makes their own chance as large as it can be.
"""

from itertools import product

import numpy as np
from numba import njit

from ai.chances.endings import Planner, Positions
from ai.chances.fetch import solution
from ai.solver.grid import starting_grid
from ai.turn.graph import NO_EDGE, turn_graph
from farkle.rulebook.odds import point_step

WIDTH = 8  # a turn's table is flat: WIDTH * stake + dice


def throw_arrays(rules):
    """For each kind of throw: its dice, its chance, and its options, padded by repeats."""
    graph = turn_graph(rules)
    node, chances, offered = graph.throws
    options = np.column_stack([graph.points // graph.step, graph.counts[graph.leads_to]])
    kinds = [options[edges[edges != NO_EDGE]].tolist() for edges in offered]
    best = [{left: gain for gain, left in sorted(kind)} for kind in kinds]
    places = [([WIDTH * gain + left for left, gain in each.items()] * 6)[:6] for each in best]
    return graph.counts[node], chances, np.array(places, np.uint64)


@njit(inline="always")
def _best_place(worth, here, places):
    best = here + places[0]
    for place in places[1:]:
        best = here + place if worth[here + place] > worth[best] else best
    return best


@njit
def outcomes(throws, ends):
    """How a turn played for these worths ends: [0] in a farkle, [n] in a bank of n, or more."""
    dice, chances, places = throws
    top = len(ends) - 1
    banks = np.full(top + 2 + int(places.max()) // WIDTH, ends[top] - ends[0])
    banks[:top] = ends[:top] - ends[0]
    worth, chosen = np.repeat(banks, WIDTH), np.zeros((top, len(dice)), np.uint64)
    for stake in range(top - 1, -1, -1):
        here, throwing = np.uint64(stake * WIDTH), np.zeros(WIDTH)
        for kind in range(len(dice)):
            chosen[stake, kind] = _best_place(worth, here, places[kind])
            throwing[dice[kind]] += chances[kind] * worth[chosen[stake, kind]]
        for count in range(WIDTH):
            worth[stake * WIDTH + count] = max(throwing[count], banks[stake])
    reached, result = np.zeros(len(worth)), np.zeros(top + 1)
    reached[6] = 1
    for stake in range(len(banks)):
        for place in range(stake * WIDTH, (stake + 1) * WIDTH):
            if stake and worth[place] <= banks[stake]:
                result[min(stake, top)] += reached[place]
                reached[place] = 0
        for kind in range(len(dice) if stake < top else 0):
            reached[chosen[stake, kind]] += reached[stake * WIDTH + dice[kind]] * chances[kind]
    result[0] = 1 - result.sum()
    return result


def endings(table, a, b, c):
    """[steps banked, player]: everyone's chances after the turn of the player on `a`."""
    return np.vstack([table[b, c, a:][:, [2, 0, 1]], [1, 0, 0]])


def solve(throws, size):
    """[three scores from the mover's on, player in the same order]: win chances."""
    table = np.full((size, size, size, 3), 1 / 3)
    for a, b, c in sorted(product(range(size), repeat=3), key=sum, reverse=True):
        ring = [(a, b, c), (b, c, a), (c, a, b)]  # farkles lead round these
        if ring[0] != min(ring):
            continue
        for _ in range(3):
            plays = [outcomes(throws, endings(table, *at)[:, 0].copy()) for at in ring]
            banked = [
                play[1:] @ endings(table, *at)[1:] for play, at in zip(plays, ring, strict=True)
            ]
            (f, g, h), (u, v, w) = (play[0] for play in plays), banked
            table[ring[0]] = (u + f * v[[2, 0, 1]] + f * g * w[[1, 2, 0]]) / (1 - f * g * h)
            table[ring[2]] = w + h * table[ring[0]][[2, 0, 1]]
            table[ring[1]] = v + g * table[ring[2]][[2, 0, 1]]
    return table


def loss_and_miss(rules, games=1000):
    """The win chance that one player gives away in a game; and the estimates' mean error."""
    throws, step = throw_arrays(rules), point_step(rules)
    size, chance = rules.target // step, np.random.default_rng(1)
    planner = Planner(rules, [solution(starting_grid(rules, 3))] * 2)
    table, losses, misses = solve(throws, size), [], []
    for _ in range(games):
        a = b = c = 0
        while c < size:
            true, first = endings(table, a, b, c)[:, 0].copy(), np.zeros(1, np.int64)
            scores = np.array([[a, b, c]]) * step
            at = Positions(scores, scores >= 0, scores * 0, first, first + 1, first - 1)
            estimate = planner.endings(at).banks[0, 0]
            best, played = outcomes(throws, true), outcomes(throws, estimate)
            losses.append((best - played) @ true)
            misses.append(best @ np.abs(estimate - true))
            a, b, c = b, c, a + chance.choice(len(best), p=best.clip(0) / best.clip(0).sum())
    return sum(losses) / games / 3, np.mean(misses)
