"""Solving a two-player game of fixed rounds by the lead alone, by backward induction."""

from itertools import product

import numpy as np

from ai import Progress
from ai.cores import cores, share_out
from ai.solution.grid import Grid
from ai.solution.last_turn import LastTurn
from ai.solution.turn import Array
from ai.solver import kernels
from ai.solver.throws import program


def solve_rounds(grid: Grid, chase: LastTurn, progress: Progress) -> Array:
    """[turns to go, my mode, their mode, my lead]: my chance as I end a turn.

    Leads are in steps, with level in the middle. Any lead beyond the ends is decisive.
    """
    top, modes, turns_to_go = chase.horizon, range(grid.modes), 2 * grid.rules.rounds + 1
    leads = np.arange(-2 * top, 2 * top + 1)
    size = len(leads)
    table = np.ones((turns_to_go, grid.modes, grid.modes, size + top))
    table[0, ..., :size] = (np.sign(leads) + 1) / 2
    throws, workers = program(grid.rules, top, np.float32), min(cores(), grid.modes**2)
    benches = [kernels.bench(throws, top, size, 1, rising=True) for _ in range(workers)]

    def work(worker: int, task: tuple[int, int, int]) -> None:
        left, mine, theirs = task
        turns, (mode, cost) = benches[worker].turns, grid.after_farkle(mine)
        turns.start[:], turns.least[:], turns.top[:] = np.arange(size), grid.least(mine), top
        turns.farkle[:] = np.interp(
            leads - cost / grid.step, leads, table[left, mode, theirs, :size]
        )
        kernels.play(table[left, 0, theirs], size, throws, benches[worker])
        table[left + 1, theirs, mine, :size] = 1 - turns.worth[::-1]

    for left in range(turns_to_go - 1):
        share_out(list(product([left], modes, modes)), work, workers)
        progress((left + 1) / (turns_to_go - 1))
    return table[..., :size].astype(np.float32)
