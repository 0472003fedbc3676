"""The last round: each player in turn tries to top the best score, by enough to keep the lead.

A level is a final score, in units above the best score now.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from ai.chances.estimate.remembering import remembering
from ai.chances.estimate.styles import Styles
from ai.compute.arrays import Floats, Ints
from ai.compute.rounding import bank_steps, ceil_div
from ai.solver.grid import Grid
from ai.solver.last_turn import drawing_level
from ai.solver.reading import Seats
from ai.solver.scores import least_banks
from farkle.rulebook.arithmetic import replies, to_catch


class _Try(NamedTuple):
    """One rival's last turn, in each game."""

    place: int  # in the order from the mover
    lands: Ints  # [game, how the turn ends]: the level
    chosen: Ints  # [whether a tie will do, game, level to top]: the style
    stands: Floats  # [game, level]: the chance that nobody from this rival on tops it


class LastRound:
    """`styles` are in playing order, from the mover's."""

    def __init__(self, grid: Grid, styles: Sequence[Styles]) -> None:
        self._grid, self._styles, self._unit = grid, styles, styles[0].unit
        self._levels = max(each.most for each in styles) + 2  # nobody can top the last
        self._tried = remembering(lambda at: list(self._tries(at)))

    def _best(self, at: Seats) -> Ints:
        """The score to top. A turn that begins the last round must reach the target."""
        best = at.scores[:, 1:].max(axis=1)
        return np.where(at.to_come < 0, self._grid.rules.target, best)

    def to_come(self, at: Seats) -> Ints:
        later = replies(self._grid.rules, at.seat, len(self._styles), -1, False)
        return np.where(at.to_come < 0, later, at.to_come)

    def _tries(self, at: Seats) -> Iterator[_Try]:
        """From the last rival to play back to the first, since each looks to those who follow."""
        games, levels = np.arange(len(at.seat))[:, None], np.arange(self._levels)
        stands, best, to_come = np.ones((len(games), len(levels))), self._best(at), self.to_come(at)
        least = bank_steps(least_banks(self._grid, at.scores, at.modes), self._unit)
        for place in range(int(to_come.max()), 0, -1):
            styles, behind = self._styles[place], (best - at.scores[:, place])[:, None]
            points, can_tie = to_catch(behind, 0, self._unit)
            tying = ceil_div(points, self._unit)
            lands = (np.arange(styles.most + 2) - tying).clip(0, levels[-1])
            lands[:, -1] = levels[-1]
            # Rounded, so that styles which are as good as each other are always chosen alike.
            worths = (stands[games, lands] @ styles.ends.T).round(12)[:, ::-1]
            better = worths == np.maximum.accumulate(worths, axis=1)
            places = np.maximum.accumulate(better * np.arange(len(styles.goals)), axis=1)
            from_each = len(styles.goals) - 1 - places[:, ::-1]  # the best of a style and all later
            # A tie is half a win, so it does half of the time; but to equal a score may bump it.
            needs = np.stack([drawing_level(self._grid, tying + can_tie, tying), tying]) + levels
            chosen = from_each[games, styles.first_for(np.maximum(needs, least[:, place, None]))]
            chosen[:, to_come < place] = len(styles.goals) - 1
            stands = stands * styles.farkles[chosen].mean(axis=0)
            yield _Try(place, lands, chosen, stands)

    def _placed(self, at: Seats, scores: Ints) -> tuple[Ints, Floats]:
        """The level of each of the mover's scores, and their share of the lead with it."""
        best = self._best(at)[:, None]
        ties = (at.scores[:, 1:] == best).sum(axis=1, keepdims=True)
        share = np.where(scores == best, 1 / (1 + ties), scores > best)
        return ((scores - best) // self._unit).clip(0, self._levels - 1), share

    def worths(self, at: Seats, scores: Ints) -> Floats:
        """[game, n]: the mover's chance on finishing with scores[game, n]."""
        levels, share = self._placed(at, scores)
        tries = self._tried(at)
        return share * np.take_along_axis(tries[-1].stands, levels, 1) if tries else share

    def chances(self, at: Seats, scores: Ints, likely: Floats) -> Floats:
        """In one game, each player's chance when the mover's scores are each so `likely`."""
        (levels,), (share,) = self._placed(at, scores[None])
        leads = np.zeros((len(self._styles), self._levels))  # the chance of leading, on each level
        leads[0] = np.bincount(levels, likely * share, self._levels)
        leaders = at.scores[0, 1:] == self._best(at)
        leads[1:, 0] = leaders * (likely @ (1 - share)) / max(leaders.sum(), 1)
        for place, (lands,), chosen, _ in reversed(self._tried(at)):
            styles, halves = self._styles[place], np.tile(leads.sum(axis=0) / 2, 2)
            played = np.bincount(chosen.ravel(), halves, len(styles.goals))
            leads *= styles.farkles[chosen].mean(axis=0)
            leads[place] += np.bincount(lands, played @ styles.ends, self._levels)
        return np.asarray(leads.sum(axis=1))
