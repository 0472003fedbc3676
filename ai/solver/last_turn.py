"""Each side's last turn with a score to beat, and the play-off that a tie may lead to.

With one rival, one number says all. last_round.py has a share for each of three players.
"""

from dataclasses import dataclass
from math import log10
from typing import Any

import numpy as np

from ai.compute.arrays import Array, Floats, Ints
from ai.compute.rounding import bank_steps, ceil_div
from ai.solver.grid import MOST_STAKES, NEVER, Grid
from ai.solver.turn import FORBIDDEN, Mover, after_offer, movers, scaled, unscaled, work_back
from ai.turn.graph import FULL
from farkle.errors import BadInput
from farkle.rulebook.arithmetic import to_catch
from farkle.rulebook.dice import all_ordinary
from farkle.rulebook.in_force import house_rules_in

# Fixed rounds are only estimated, and their work grows with the square of the horizon. So they make
# do with this under the house rules and dice that can make a turn costly.
ROUGHLY_NEVER = 1e-4
_SHORT = 256  # steps: where the target is no further, looking for a nearer horizon doesn't pay
_STEPS_A_TENTH = 64  # a first guess at how much further a turn gets a tenth as often


def steps_to_catch(deficit: Ints, step: int, least: Ints | int, most: int) -> tuple[Ints, Array]:
    """The steps that a last turn must bank, up to `most`, and whether just so many only tie."""
    points, can_tie = to_catch(deficit, least * step, step)
    return np.minimum(np.maximum(ceil_div(points, step), least), most), can_tie


def drawing_level(grid: Grid, tie: Any, win: Any = 1.0) -> Any:
    """What the game's last bank is worth if it equals the best score, which it may then bump.

    Tables by the lead don't know the rival's score, so they take it that a bumped rival falls.
    """
    return win if grid.rules.bumps else tie


@dataclass(frozen=True, slots=True, eq=False)
class LastTurns:
    """The best chance, in one turn, of banking n steps or more. Arguments may be arrays."""

    step: int
    reach: Floats  # [side, offer taken, whether exactly n is only a tie, n]; offer 0 is all dice
    ties: Floats  # by side: what it is worth to finish level

    @property
    def horizon(self) -> int:
        """The stake, in steps, past which no turn need be followed."""
        return int(self.reach.shape[-1]) - 1

    def final(self, side: Ints | int, lead: Ints) -> Floats:
        """A side's chance once both have had their last turn."""
        return np.where(lead == 0, self.ties[side % len(self.ties)], lead > 0)

    def _catching(self, side: Ints | int, offer: Ints | int, deficit: Ints, least: Ints) -> Floats:
        """The chance of winning by a bank of `least` steps or more."""
        needed, can_tie = steps_to_catch(deficit, self.step, least, self.horizon)
        _, offers, _, rows = self.reach.shape
        first = (side % len(self.ties) * offers + offer) * 2 * rows
        return np.asarray(self.reach.take(first + can_tie * rows + needed))

    def afresh(
        self, side: Ints | int, deficit: Ints, minimum: Ints | int, penalty: Ints | int = 0
    ) -> Floats:
        """A side's chance from so far behind. `penalty` is what a farkle would cost them."""
        banks = self._catching(side, 0, deficit, bank_steps(np.asarray(minimum), self.step))
        return np.asarray(unscaled(banks, self.final(side, -penalty - deficit)))

    def holding(
        self, side: Ints | int, lead: Ints, minimum: Ints | int, penalty: Ints | int = 0
    ) -> Floats:
        """A side's chance with its final lead, when the rival has a turn to come on these terms."""
        return 1 - self.afresh(1 - side, lead, minimum, penalty)

    def taking(self, side: Ints | int, deficit: Ints) -> Floats:
        """[..., offer]: a side's chance of winning by a bank, on taking over a stake that leaves
        them so far behind."""
        offers, side = np.arange(self.reach.shape[1]), np.asarray(side)[..., None]
        return self._catching(side, offers, deficit[..., None], np.array(1))


def best_chances(player: Mover, rows: int, ties: list[float], win: float = 1) -> Floats:
    """[offer, n, steps needed], where exactly enough is worth ties[n]."""
    banks = np.zeros((rows + 2, len(player.takers), len(ties)))
    banks[rows], banks[rows + 1] = ties, 1
    each = [work_back(player, banks[..., n], win) for n in range(len(ties))]
    return np.stack(each, axis=-1)[rows::-1, player.takers].transpose(1, 2, 0)


def usual_steps(reach: Floats) -> float:
    """From the best chance of banking n steps: the most that a turn averages by aiming for one."""
    return float((reach * np.arange(len(reach))).max())


def within_reach(player: Mover, never: float, most: int, least: int = 1) -> Floats:
    """[offer, n]: the best chance of banking n steps.

    It ends at the first n from `least` up that no way of playing is likely to reach, or at `most`.
    `estimate` in grid.py only guesses that n, to be quick.
    """
    rows = min(max(round(-_STEPS_A_TENTH * log10(never)), least), most)
    while True:
        reach = best_chances(player, rows, [1], win=0)[:, 0]
        best = reach.max(axis=0)
        if len(rare := np.flatnonzero(best[least:] < never)):
            return reach[:, : least + rare[0] + 1]
        if rows == most:
            return reach
        needed = rows * log10(never) / log10(min(best[-1], 0.5))
        rows = min(int(1.1 * needed) + 1, most)


def _horizon(player: Mover, never: float, enough: int | None) -> int:
    """The stake, in steps, that no way of playing is likely to reach; or `enough`, if less."""
    reach = within_reach(player, never, enough or MOST_STAKES)
    if not enough and reach[:, -1].max() >= never:
        raise BadInput(
            f"These rules are too large to solve: a last turn can have more than {MOST_STAKES:,} "
            "different totals. Give fewer points for the best hands, or use rounder numbers."
        )
    return int(reach.shape[1]) - 1


def play_off(grid: Grid, players: list[Mover], rows: int) -> float:
    """The first seat's chance in a play-off, by iterating on what another tie is worth.

    Both start a round of it on the same farkle streak, so penalties fall on both or change nothing.
    """
    first, second = players
    stakes, minimum = np.arange(rows + 1), grid.minimum(0)
    chance, change = 1 / 2, 1.0
    while change > 1e-8:
        reach = best_chances(second, rows, [1, drawing_level(grid, 1 - chance)])
        answer = LastTurns(grid.step, reach[None], np.array([1 - chance]))
        held = answer.holding(1, stakes * grid.step, minimum)
        farkle, banks = held[0], np.tile(held[:, None], len(first.takers))
        if grid.rules.piggyback:
            banks = after_offer(banks, answer.taking(0, np.array(0)))
        worths = scaled(banks, farkle)
        worths[: grid.least(0)] = FORBIDDEN
        better = unscaled(work_back(first, worths)[0, FULL], farkle)
        chance, change = better, abs(better - chance)
    return chance


def solve_last_turns(grid: Grid) -> LastTurns:
    """Raises BadInput if a turn can run too long."""
    players = movers(grid)[: grid.sides]
    ties = np.full(grid.sides, 1 / 2)
    least = grid.least(grid.modes - 1)
    if not grid.chased:  # a turn is over at the target, and only the horizon is of use
        rows = ceil_div(grid.size, grid.stride)
        if rows > _SHORT and not grid.every_stake:
            rows = max(_horizon(player, NEVER, rows) for player in set(players))
        shape = grid.sides, len(players[0].takers), 2, max(rows, least) + 1
        return LastTurns(grid.step, np.zeros(shape), ties)
    unusual = not all_ordinary(grid.loadouts) or house_rules_in(grid.rules)
    never = ROUGHLY_NEVER if grid.rules.rounds and unusual else NEVER
    rows = max(least, *(_horizon(player, never, None) for player in set(players)))
    if grid.rules.tie == "play-off" and grid.seats == 2:
        ties[0] = play_off(grid, players, rows)
        ties[1] = 1 - ties[0]
    reach = [
        best_chances(player, rows, [1, drawing_level(grid, tie)])
        for player, tie in zip(players, ties, strict=True)
    ]
    return LastTurns(grid.step, np.stack(reach), ties)
