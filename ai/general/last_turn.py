"""Each side's last turn with a score to beat, and the play-off that a tie may lead to."""

from dataclasses import dataclass

import numpy as np

from ai.general.turn import Mover, mover, work_back
from ai.points.graph import FULL
from ai.solution.grid import MOST_STAKES, Grid
from ai.solution.last_turn import NEVER, LastTurn, too_long
from ai.solution.turn import FORBIDDEN, Floats, Ints

ROUGHLY_NEVER = 1e-4  # is enough for fixed rounds, which are only estimated


@dataclass(frozen=True, slots=True, eq=False)
class LastTurns:
    step: int
    reach: Floats  # [side, offer taken], and then a table as in LastTurn; offer 0 is all the dice
    ties: Floats  # by side: what it is worth to finish level

    def of(self, side: int, offer: int = 0) -> LastTurn:
        return LastTurn(self.step, self.reach[side % len(self.ties), offer])

    def final(self, side: int, lead: Ints) -> Floats:
        """A side's chance once both have had their last turn."""
        return np.where(lead == 0, self.ties[side % len(self.ties)], lead > 0)

    def afresh(self, side: int, deficit: Ints, minimum: int, penalty: int = 0) -> Floats:
        """A side's chance from so far behind. `penalty` is what a farkle would cost them."""
        turn = self.of(side)
        farkle = self.final(side, -deficit - penalty)
        banks = turn.table[0, min(max(-(-minimum // self.step), 1), turn.horizon)]
        return np.where(deficit > 0, turn.chance(deficit, minimum), farkle + (1 - farkle) * banks)

    def taking(self, side: int, deficit: Ints) -> Floats:
        """[..., offer]: a side's chance on taking over a stake that leaves them so far behind."""
        turns = [self.of(side, offer) for offer in range(self.reach.shape[1])]
        chances = [np.where(deficit > 0, t.chance(deficit, 0), t.table[0, 0]) for t in turns]
        return np.stack(chances, axis=-1)


def _reach(player: Mover, rows: int, ties: list[float], win: float = 1) -> Floats:
    """[offer, n, steps needed], where exactly enough is worth ties[n]."""
    banks = np.zeros((rows + 2, len(player.takers), len(ties)))
    banks[rows], banks[rows + 1] = ties, 1
    return work_back(player, banks, win)[rows::-1, player.takers].transpose(1, 2, 0)


def _horizon(player: Mover, never: float) -> int:
    """The stake, in steps, that no way of playing is likely to reach."""
    rows = 256
    while (reach := _reach(player, rows, [1], win=0).max(axis=0)[0])[-1] >= never:
        if rows == MOST_STAKES:
            raise too_long()
        needed = rows * np.log(never) / np.log(min(reach[-1], 0.5))
        rows = min(int(1.1 * needed) + 1, MOST_STAKES)
    return max(int(np.argmax(reach < never)), 1)


def _play_off(grid: Grid, players: list[Mover], rows: int) -> float:
    """The first seat's chance in a play-off, by iterating on what another tie is worth.

    Both start a round of it on the same farkle streak, so penalties fall on both or change nothing.
    """
    first, second = players
    stakes, minimum = np.arange(rows + 1), grid.minimum(0)
    chance, change = 1 / 2, 1.0
    while change > 1e-8:
        reach = _reach(second, rows, [1, 1 - chance])
        answer = LastTurns(grid.step, reach[None], np.array([1 - chance]))
        rival = answer.afresh(0, stakes * grid.step, minimum)
        farkle, banks = 1 - rival[0], np.tile(1 - rival[:, None], len(first.takers))
        if grid.rules.piggyback:
            banks = np.minimum(banks, 1 - answer.taking(0, np.array(0)))
        scaled = (banks - farkle) / max(1 - farkle, 1e-12)
        scaled[: grid.least(0)] = FORBIDDEN
        better = farkle + (1 - farkle) * work_back(first, scaled[..., None])[0, FULL, 0]
        chance, change = better, abs(better - chance)
    return chance


def solve_last_turns(grid: Grid) -> LastTurns:
    """Raises BadInput if a turn can run too long."""
    players = [mover(grid.rules, loadout) for loadout in grid.loadouts[: grid.sides]]
    ties = np.full(grid.sides, 1 / 2)
    if not grid.chased:
        return LastTurns(grid.step, np.zeros((grid.sides, len(players[0].takers), 2, 1)), ties)
    never = ROUGHLY_NEVER if grid.rules.rounds else NEVER
    rows = max(grid.least(grid.modes - 1), *(_horizon(player, never) for player in set(players)))
    if grid.rules.tie == "play-off":
        ties[0] = _play_off(grid, players, rows)
        ties[1] = 1 - ties[0]
    reach = [_reach(player, rows, [1, tie]) for player, tie in zip(players, ties, strict=True)]
    return LastTurns(grid.step, np.stack(reach), ties)
