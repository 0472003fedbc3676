"""How soon a player can reach the target from each score, and how their game then ends.

A standing is a mode and a score under the target. A level is a range of final scores: level 0 is
under the target, and the rest are ever further past it. With an instant ending there is only one.
"""

from functools import lru_cache

import numpy as np

from ai.chances.estimate.styles import styles, usual_turn
from ai.compute.arrays import Array, Floats, Ints
from ai.compute.rounding import bank_steps
from ai.solver.grid import Grid
from ai.solver.layout import points, units
from ai.solver.scores import after_farkles, least_banks, overshot
from farkle.rulebook.dice import Loadout

RACING, FINISHING = range(2)
_LEVELS = (0, 0.3, 0.6, 1, 1.5, 2.2, 3.3, 5, 8)  # where each begins, in usual turns
_PATIENCES = (0.001, 0.4, 0.75)  # by plan: the chance that the game lasts one more round
_SAFETIES = (0.35, 0.8, 0.1)  # by margin: the chance that a score right on the target holds
_DANGER_FADES = 3  # usual turns: how slowly a larger margin becomes safe
# A last turn that could easily top a score often fails to, as it must also hold off those to come.
_OVERREACH = 0.38
_OVERREACH_IN_A_ROUND = 0.29  # fewer are to come, where only the round is played out
_UNFINISHED = 1e-4  # turns are counted until only this share of games goes on
_MOST_TURNS = 300


class Pace:
    """`table` is by [margin, plan, standing, RACING or FINISHING, turns, level].

    RACING is the chance of being short of the target after so many turns, and of ending one last
    turn on that level or below. FINISHING is the chance of reaching the target in that very turn,
    on that level or below.

    A margin is how far past the target the player tries to finish, with a last round to come.
    Plan 0 has the best chance for each number of turns, as if the player knew how many are left.
    The others play the next turn one way for all, from patient to all-or-nothing.
    """

    def __init__(self, grid: Grid, loadout: Loadout, players: int) -> None:
        rules, self.styles = grid.rules, styles(grid.rules, loadout)
        self._grid = Grid(rules, self.styles.unit)
        unit, size, most = self._grid.unit, self._grid.size, self.styles.most
        self._usual = usual_turn(rules) * grid.step / unit
        modes, places = np.divmod(np.arange(grid.modes * size), size)
        scores, short = points(self._grid, places), size - places
        self._farkled = self.standing(*after_farkles(grid, scores, modes))
        # A turn ends on a standing, or so many units past the target. A winning hand is furthest.
        past = np.arange(most + 2) - short[:, None]
        self._lands = np.where(past < 0, size + past, len(places) + past)
        least = bank_steps(least_banks(grid, scores, modes), unit)
        if rules.exact_finish:
            lost = overshot(grid, rules.target + past * unit)
            self._lands = np.where(lost, self._farkled[:, None], self._lands)
            least = np.minimum(least, short)
        self._lands[:, -1] = len(places) + most
        self._barred = self.styles.goals < np.minimum(least, most + 1)[:, None]
        levels = np.array(_LEVELS) * self._usual if grid.chased else np.zeros(0)
        tops = np.append(np.ceil(levels), np.inf)  # the first score above each level
        needs = np.maximum(short[:, None] + np.minimum(tops, most + 1).astype(int), least[:, None])
        reach = self.styles.reaching(needs)
        overreach = _OVERREACH_IN_A_ROUND if rules.ending == "finish-round" else _OVERREACH
        self._last_turn = np.where(tops < np.inf, 1 - reach + overreach * reach**2, 1)
        self._past = (np.arange(most + 1)[:, None] < tops) * 1.0
        self._middles = np.append(-np.inf, (levels + np.append(levels[1:], 1.5 * levels[-1:])) / 2)
        margins = [self._wins(safety) for safety in (_SAFETIES if grid.chased else (1,))]
        known = self._with_turns_known(margins, players)
        self.table = np.array([
            [table, *(self._planned(table, wins, patience) for patience in _PATIENCES)]
            for table, wins in zip(known, margins, strict=True)
        ])  # fmt: skip
        # So far it is by the end of each turn, and from now on in it.
        finished = self.table[..., FINISHING, :, :]
        now = np.maximum(np.diff(finished[..., -1:], axis=-2, prepend=0), 0)
        finished *= now / np.maximum(finished[..., -1:], 1e-300)

    def standing(self, scores: Ints, modes: Ints) -> Ints:
        return np.asarray(modes * self._grid.size + units(self._grid, scores))

    def _wins(self, safety: float) -> Floats:
        """[RACING or FINISHING, level]: roughly what each entry of a table adds to the chance of
        winning, if a score right on the target would stay ahead so often."""
        if len(self._middles) == 1:
            return np.array([[0.0], [1.0]])
        stays = np.append(0, safety ** np.exp(-self._middles[1:] / (_DANGER_FADES * self._usual)))
        tops = np.append(0, 1 - np.exp(-self._middles[1:] / self._usual))  # the first finisher
        return -np.diff([stays * tops, stays], append=0)

    def _finished(self, turns: int) -> Floats:
        """The rows of a table for those who are past the target."""
        rows = np.zeros((len(self._past), 2, turns, self._past.shape[1]))
        rows[:, FINISHING] = self._past[:, None]
        return rows

    def _turn(self, worths: Array, rows: Floats) -> Floats:
        """By standing, the mean of the `rows` that a turn leads to, if played for these worths."""
        count, styles = len(self._lands), self.styles
        means = worths[self._lands] @ styles.ends.T + worths[self._farkled, None] * styles.farkles
        means[self._barred] = -1
        chosen, starts = means.argmax(axis=1), np.arange(count) * len(rows)
        cells = (starts[:, None] + self._lands).ravel()
        moves = np.bincount(cells, styles.ends[chosen].ravel(), count * len(rows))
        moves[starts + self._farkled] += styles.farkles[chosen]
        return np.asarray(np.tensordot(moves.reshape(count, -1), rows, 1))

    def _with_turns_known(self, margins: list[Floats], players: int) -> Floats:
        """Plan 0, for each margin."""
        done = self._finished(1)[:, :, 0]
        none_left = np.stack([self._last_turn, np.zeros_like(self._last_turn)], axis=1)
        by_turn = [np.array([none_left] * len(margins))]
        while (
            by_turn[-1][0, :, RACING].max() ** players > _UNFINISHED and len(by_turn) <= _MOST_TURNS
        ):
            later = (np.concatenate([rows, done]) for rows in by_turn[-1])
            pairs = zip(later, margins, strict=True)
            by_turn.append(
                np.array([self._turn(np.tensordot(rows, wins), rows) for rows, wins in pairs])
            )
        return np.stack(by_turn, axis=-2)

    def _planned(self, known: Floats, wins: Floats, patience: float) -> Floats:
        """A table in which the next turn is played one way, and the rest as in `known`."""
        rows = np.concatenate([known[:, :, :-1], self._finished(known.shape[2] - 1)])
        weights = patience ** np.arange(rows.shape[2])
        worths = np.einsum("sktl,kl,t->s", rows, wins, weights)
        return np.concatenate([known[:, :, :1], self._turn(worths, rows)], axis=2)


pace = lru_cache(maxsize=16)(Pace)
