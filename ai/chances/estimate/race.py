"""A game to a target: who gets there first, and who then tops them in the last round.

Each player runs at their own pace, by the plan that does best against the others' paces.
"""

from collections.abc import Sequence

import numpy as np

from ai.chances.estimate.pace import FINISHING, RACING, pace
from ai.chances.estimate.remembering import remembering
from ai.chances.estimate.styles import usual_turn
from ai.compute.arrays import Floats, Ints
from ai.solver.grid import Grid
from ai.solver.reading import Seats
from ai.solver.scores import bumped
from farkle.rulebook.dice import Loadout

# How nearly a player plays as if they knew how many turns are left: from the next to throw, round
# to the mover, who will have seen everyone else's turn. Fitted to games that were played out; with
# all of it or none, the worst error is twice as large.
_FORESIGHT = 0.28, 0.78
# Where the round is played out, the game ends with the last seat, whoever is to move now. So it is
# the first seat that sees least before its last turn, and the last that sees everything.
_FORESIGHT_BY_SEAT = 0.1, 1.0
_BUMPING = 0.6  # how often a rival does bump, beside one turn that aimed at nothing else
_CHOOSINESS = 20  # a plan that is 3% worse than the best is played about half as often
_NUMBERS_AT_ONCE = 1 << 16  # so that a batch of games stays in the processor's cache


def _sharing_ties(up_to: Floats) -> Floats:
    """From the chance that all rivals end on each level or below, what a row's entries win."""
    wins = up_to.copy()
    wins[..., 1:] += up_to[..., :-1]
    wins[..., 0] = 0  # under the target
    wins[..., :-1] -= wins[..., 1:].copy()  # since a row counts each level with all below it
    return wins / 2


def _weights(rows: Floats, everyone_replies: bool) -> Floats:
    """What each entry of a player's row adds to their chance. Both are by [player, game, ...]."""
    racing, finishing = rows[:, :, RACING], rows[:, :, FINISHING, 1:]
    # When a player finishes, those before them have played that round, and the rest have not.
    played = racing[:, :, 1:] if everyone_replies else racing[:, :, 1:, -1:]
    others, later = np.ones_like(finishing), np.ones_like(finishing[0])
    for player in range(1, len(rows)):
        np.multiply(others[player - 1], played[player - 1], out=others[player])
    for player in range(len(rows) - 1, 0, -1):
        later *= racing[player, :, :-1]
        others[player - 1] *= later
    weights = np.zeros_like(rows)
    if rows.shape[-1] == 1:
        weights[:, :, FINISHING, 1:] = others
    else:
        weights[:, :, FINISHING, 1:] = _sharing_ties(others)
        finishes, replying = others * finishing, np.zeros_like(racing)
        replying[1:, :, :-1] = finishes[:-1].cumsum(axis=0)
        if everyone_replies:
            replying[:-1, :, 1:] += finishes[:0:-1].cumsum(axis=0)[::-1]
        weights[:, :, RACING] = _sharing_ties(replying / np.maximum(racing, 1e-300))
    left = np.maximum(racing[:, :, -1, -1], 1e-300)  # games that outlast the table are shared
    weights[:, :, RACING, -1, -1] += left.prod(axis=0) / left / len(rows)
    return weights


class Race:
    """`loadouts` are in playing order, from the mover's. The mover's `seat` matters only where
    the round is played out."""

    def __init__(self, grid: Grid, loadouts: Sequence[Loadout], seat: int) -> None:
        players = len(loadouts)
        if grid.rules.ending == "finish-round":
            foresight = np.roll(np.linspace(*_FORESIGHT_BY_SEAT, players), -seat)
        else:
            foresight = np.roll(np.linspace(*_FORESIGHT, players), 1)
        paces = [pace(grid, dice, players) for dice in loadouts]
        self._rules, self._paces, self._seat = grid.rules, paces, seat
        self._usual = usual_turn(grid.rules) * grid.step
        self._grid, self._standing = grid, paces[0].standing
        self._planned = remembering(self._plan)
        self._foresight: list[float] = foresight.tolist()
        turns = min(each.table.shape[-2] for each in paces)
        self._tables = [each.table[..., :turns, :] for each in paces]
        self._at_once = max(_NUMBERS_AT_ONCE // (len(paces) * self._tables[0][0, 0, 0].size), 1)

    def _weights(self, rows: Floats) -> Floats:
        """For rows in the order from the mover, who has just played."""
        if self._rules.ending != "finish-round":
            return np.roll(_weights(np.roll(rows, -1, axis=0), everyone_replies=True), 1, axis=0)
        # In the order of the seats, where those who have played this round sit out its rest.
        seated, played = np.roll(rows, self._seat, axis=0), slice(self._seat + 1)
        seated[played, :, :, 1:] = seated[played, :, :, :-1]
        weights = _weights(seated, everyone_replies=False)
        moved = np.zeros_like(weights[played])
        moved[:, :, :, :-1] = weights[played, :, :, 1:]
        moved[:, :, :, 0] += weights[played, :, :, 0]
        weights[played] = moved
        return np.roll(weights, -self._seat, axis=0)

    def _bumped(self, at: Seats, place: int, scores: Ints) -> tuple[Floats, Ints]:
        """By [game, n]: the chance that a player is soon bumped off these scores, and where to."""
        spared = np.ones(scores.shape)
        for rival in set(range(1, len(self._paces))) - {place}:
            styles, gaps = self._paces[rival].styles, scores - at.scores[:, rival, None]
            spared *= 1 - _BUMPING * styles.landing(gaps)
        return 1 - spared, bumped(self._grid, scores, np.maximum(scores - self._usual, 0))

    def _best(self, place: int, standings: Ints, weights: Floats) -> Floats:
        """A player's row from each standing, by the margins and plans that do best there.

        Those that do nearly as well have a share too, since the turns between may favour them.
        """
        plans, foresight = self._tables[place][:, :, standings], self._foresight[place]
        flat = plans.reshape(*plans.shape[:3], 1, -1)
        chances = (flat @ weights.reshape(len(weights), -1, 1))[..., 0, 0]
        mixed = self._mixed(place, chances).clip(1e-300)
        shares = (mixed / mixed.max(axis=(0, 1))) ** _CHOOSINESS
        shares /= shares.sum(axis=(0, 1))
        shares = np.hstack(
            [foresight * shares.sum(axis=1, keepdims=True), (1 - foresight) * shares]
        )
        return np.asarray(np.einsum("mpg,mpgktl->gktl", shares, plans))

    def _mixed(self, place: int, chances: Floats) -> Floats:
        """Each plan's chance, for a player who partly knows how many turns are left."""
        return (
            self._foresight[place] * chances[:, :1] + (1 - self._foresight[place]) * chances[:, 1:]
        )

    def _row(self, at: Seats, place: int, scores: Ints, modes: Ints, weights: Floats) -> Floats:
        """`_best`, allowing for a bump. There is one score for each game, or many for one game."""
        rows = self._best(place, self._standing(scores, modes), weights)
        if self._rules.bumps:
            risk, fallen = self._bumped(at, place, scores.reshape(len(at.seat), -1))
            after = self._best(place, self._standing(fallen.ravel(), modes), weights)
            rows += risk.reshape(-1, 1, 1, 1) * (after - rows)
        return rows

    def _plan(self, at: Seats) -> tuple[Floats, Floats]:
        """Everyone's row, and the mover's weights. Rivals suppose the mover has a usual turn."""
        scores = at.scores + self._usual * (np.arange(len(self._paces)) == 0)
        standings = zip(self._tables, self._standing(scores, at.modes).T, strict=True)
        rows = np.stack([table[0, 0, mine] for table, mine in standings])
        weights = self._weights(rows)
        for place in range(1, len(rows)):
            rows[place] = self._row(at, place, scores[:, place], at.modes[:, place], weights[place])
        return rows, self._weights(rows)[0]

    def _mover(self, weights: Floats, scores: Ints, modes: Ints) -> Floats:
        """As `_best` would give, but for all games and standings by one product of matrices."""
        needed, which = np.unique(self._standing(scores, modes), return_inverse=True)
        plans = self._tables[0][:, :, needed]
        chances = plans.reshape(-1, weights.shape[1]) @ weights.T
        best = self._mixed(0, chances.reshape(*plans.shape[:3], -1)).max(axis=(0, 1))
        return np.take_along_axis(best.T, which.reshape(scores.shape), 1)

    def worths(self, at: Seats, scores: Ints, modes: Ints) -> Floats:
        """[game, n]: the mover's chance on ending the turn so, short of the target."""
        firsts = range(0, len(scores), self._at_once)
        parts = (at.take(slice(first, first + self._at_once)) for first in firsts)
        mine = np.concatenate([self._planned(part)[1] for part in parts])
        worths = self._mover(weights := mine.reshape(len(mine), -1), scores, modes)
        if self._rules.bumps:
            risk, fallen = self._bumped(at, 0, scores)
            worths += risk * (self._mover(weights, fallen, modes) - worths)
        return worths

    def chances(self, at: Seats, scores: Ints, modes: Ints, likely: Floats) -> Floats:
        """In one game, each player's chance when those ends of the turn are each so `likely`."""
        rows, weights = self._planned(at)
        rows, mine = rows.copy(), self._row(at, 0, scores, modes, weights)
        rows[0, 0] = np.tensordot(likely / likely.sum(), mine, 1)
        chances = (rows * self._weights(rows)).sum(axis=(1, 2, 3, 4)).clip(1e-30)
        return np.asarray(chances * likely.sum() / chances.sum())
