"""Backward induction for a game of fixed rounds, by the lead alone."""

from itertools import product

import numpy as np

from ai import Progress
from ai.solver.grid import Grid
from ai.solver.last_turn import LastTurns, drawing_level, usual_steps
from ai.solver.layout import Slots, leads_in_rounds
from ai.solver.solution import RoundsSolution, Solution
from ai.solver.turn import Banks, TurnBackend, Turns, movers, unscaled


def solve_rounds(
    grid: Grid, last_turns: LastTurns, backend: TurnBackend, progress: Progress
) -> Solution:
    rules, top, modes = grid.rules, last_turns.horizon, range(grid.modes)
    leads, players = leads_in_rounds(top), movers(grid)
    places, size, slots = leads - leads[0], len(leads), Slots(grid, top)
    table = np.ones((2 * rules.rounds + 1, grid.modes, grid.modes, size + top))
    table[0, ..., :size] = last_turns.final(1, leads)
    last_banks = table[0, 0, 0].copy()
    last_banks[size // 2] = drawing_level(grid, last_banks[size // 2])
    offers = np.zeros((slots.total, len(players[0].takers), 1), np.float32)
    play, stakes = backend(players, top, 1), np.arange(top + 1 if rules.piggyback else 1)
    for left, mine, theirs in product(range(2 * rules.rounds), modes, modes):
        side, (mode, due) = 1 - left % 2, grid.after_farkle(mine)
        score = _usual_score(last_turns, side, rules.rounds - 1 - left // 2)
        cost = due * (score - rules.after_penalty(score))
        farkles = np.interp(leads - cost / grid.step, leads, table[left, mode, theirs, :size])
        runs = slots.of(left, theirs, places)
        turns = Turns.plain(size, side, places, grid.least(mine), top, *runs)
        banks = Banks((table[left, 0, theirs] if left else last_banks).reshape(-1, 1), 1, offers)
        throws = play(banks, turns, farkles, len(stakes), True)[..., 0]
        worths = unscaled(np.minimum(throws, 1), farkles[:, None, None])
        table[left + 1, theirs, mine, :size] = 1 - worths[::-1, 0, 0]
        if rules.piggyback and theirs == 0 and grid.opened(mine):
            # A bank of s steps from the lead at a place leaves the taker that much further behind.
            taker = np.maximum(size - 1 - places[:, None] - stakes, 0)
            first, _ = slots.of(left + 1, mine, places)
            offers[first[:, None] + stakes, :, 0] = worths[taker, stakes]
        progress((left + 1) / (2 * rules.rounds))
    return RoundsSolution(grid, last_turns, table[..., :size].astype(np.float32), offers)


def _usual_score(last_turns: LastTurns, side: int, turns: int) -> int:
    """Roughly, after so many turns: the lead does not say how much a whole score is."""
    reach = last_turns.reach[side % len(last_turns.ties), 0, 0]
    return int(usual_steps(reach) * last_turns.step * turns)
