"""Reading a solved game of more than two: every player's chance at once."""

from typing import NamedTuple

import numpy as np

from ai.compute.arrays import Array, Floats, Ints
from ai.solver.layout import units
from ai.solver.scores import after_banking, after_farkles
from ai.solver.solution import RaceSolution, Solution
from ai.solver.turn import FORBIDDEN, Mover, preferred, slot_at, unscaled_shares, work_back
from farkle.rulebook.arithmetic import closes


class Seats(NamedTuple):
    """Many games, each at the start of a turn. Columns run from the mover on, in playing order."""

    scores: Ints  # [game, column], in points
    modes: Ints  # [game, column]
    seat: Ints  # the mover's
    to_come: Ints  # how many rivals are yet to have their last turn; -1 before the last round

    def take(self, games: Array | slice) -> "Seats":
        return Seats._make(column[games] for column in self)


def _racing(solved: RaceSolution, side: int, scores: Ints, modes: Ints) -> tuple[Array, Ints]:
    """[..., column]: as the first column ends a turn short of the target. Then the table's row."""
    standings = np.moveaxis(solved.layout.standings(scores, modes), -1, 0)
    row = solved.layout.rows(side, standings[1:])
    return solved.table.reshape(-1, *solved.table.shape[-2:])[row, standings[0]], row


def _after(
    solved: RaceSolution, side: int, to_come: int, scores: Ints, modes: Ints, stakes: Ints | None
) -> Floats:
    """[..., offer, column]: once the first column has farkled, or else banked `stakes`."""
    grid, last_round = solved.grid, solved.last_round
    if to_come >= 0 and last_round:
        return last_round.after(side, to_come, scores, modes, stakes)
    afresh, row = _racing(solved, side, scores, modes)
    chances = afresh[..., None, :].astype(np.float64)
    if stakes is None:
        return chances
    if grid.rules.piggyback:
        first, slots = solved.slots.of(row, modes[..., 1], units(grid, scores[..., 0] - stakes))
        taken = solved.offers[slot_at(first, slots, stakes // grid.step)]
        chances = preferred(taken, chances, by=1)
    closing = closes(grid.rules, -1, scores[..., 0])
    if last_round:
        facts = scores[closing], modes[closing], np.broadcast_to(stakes, closing.shape)[closing]
        chances[closing] = last_round.after(side, grid.to_come(side), *facts)
    else:
        chances[closing] = np.arange(grid.seats) == 0
    return chances


def endings(solved: Solution, at: Seats, stakes: Ints) -> tuple[Floats, Floats]:
    """The chances after a farkle by [game, column], and after a bank of each of these stakes, in
    points, by [offer, game, stake, column]."""
    assert isinstance(solved, RaceSolution)
    grid, sides = solved.grid, at.seat % solved.grid.sides
    farkle = np.empty(at.scores.shape)
    banks = np.empty((len(farkle), len(stakes), solved.offers.shape[1], grid.seats))
    for side, to_come in set(zip(sides.tolist(), at.to_come.tolist(), strict=True)):
        games = (sides == side) & (at.to_come == to_come)
        scores, modes = at.scores[games], at.modes[games]
        banked = after_banking(grid, scores, stakes)
        opened = np.broadcast_to((modes * (np.arange(grid.seats) > 0))[:, None], banked.shape)
        banks[games] = _after(solved, side, to_come, banked, opened, stakes)
        scores[:, 0], modes[:, 0] = after_farkles(grid, scores[:, 0], modes[:, 0])
        farkle[games] = _after(solved, side, to_come, scores, modes, None)[:, 0]
    return farkle, banks.transpose(2, 0, 1, 3)


def throwing(player: Mover, scaled: Floats, banks: Floats, farkle: Floats) -> Floats:
    """[stake, node, column]: the chances in one turn, with a throw due.

    `scaled` is by [stake, offer], and decides the moves. `banks` is by [stake, offer, column].
    """
    rivals = banks[..., 1:] * (scaled[..., None] > FORBIDDEN)
    shares = work_back(player, np.concatenate([scaled[..., None], rivals], axis=-1), shared=True)
    return unscaled_shares(shares, farkle)
