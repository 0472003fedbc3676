"""A last turn with a score to beat, and how far any turn can be expected to get."""

from dataclasses import dataclass

import numpy as np

from ai.solution.grid import MOST_STAKES, Grid, steps
from ai.solution.turn import Floats, Ints, turn
from farkle.errors import BadInput
from farkle.rulebook.rules import Rules

NEVER = 1e-8  # a stake that is reached less often than this is taken to be out of reach


@dataclass(frozen=True, slots=True, eq=False)
class LastTurn:
    """The best chance, in one turn, of banking n steps or more."""

    step: int
    table: Floats  # [whether exactly n is only a tie, n]

    @property
    def horizon(self) -> int:
        """The stake, in steps, past which no turn need be followed."""
        return int(self.table.shape[1]) - 1

    def chance(self, deficit: Ints, minimum: Ints | int) -> Floats:
        """Of winning from so many points behind, with one turn to go and a tie worth half."""
        behind, odd = np.divmod(deficit, self.step)
        least = np.maximum(-(-minimum // self.step), 1)
        can_tie = (odd == 0) & (behind >= least)
        needed = np.where(can_tie, behind, np.maximum(behind + 1, least))
        chance = self.table[can_tie.astype(np.int64), np.minimum(needed, self.horizon)]
        return np.where(deficit < 0, 1.0, np.where(deficit == 0, (1 + chance) / 2, chance))


def too_long() -> BadInput:
    return BadInput(
        f"These rules are too large to solve: a last turn can run past {MOST_STAKES:,} "
        "different stakes. Pay less for the best hands, or use rounder numbers."
    )


def _reach(rules: Rules, rows: int, tie: float) -> Floats:
    """The best chance of banking n steps, for n up to `rows`. Exactly n is worth `tie`."""
    banks = np.zeros(rows + 2)
    banks[rows:] = tie, 1
    chances = turn(rules, banks)[:, rules.dice]
    return chances[rows::-1]


def solve_chase(grid: Grid) -> LastTurn:
    rules = grid.rules
    # With an instant ending, a turn is over at the target, however easy that is to reach.
    enough = max(steps(grid.size, grid.stride), grid.least(grid.modes - 1))
    most = MOST_STAKES if grid.chased else enough
    rows = min(512, most)
    while (reach := _reach(rules, rows, 1))[-1] >= NEVER and rows < most:
        needed = rows * np.log(NEVER) / np.log(min(reach[-1], 0.5))
        rows = min(int(1.1 * needed) + 1, most)
    if reach[-1] < NEVER:
        rows = max(int(np.argmax(reach < NEVER)), grid.least(grid.modes - 1))
    elif grid.chased:
        raise too_long()
    table = np.stack([reach[: rows + 1], _reach(rules, rows, 1 / 2)])
    table[:, -1] = 0
    return LastTurn(grid.step, table)
