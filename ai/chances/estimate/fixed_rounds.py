"""A game of fixed rounds, before its last: the highest total wins."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np
from numpy.fft import irfft, rfft
from numpy.lib.stride_tricks import sliding_window_view

from ai.chances.estimate.styles import Styles
from ai.compute.arrays import Floats, Ints
from ai.solver.grid import Grid
from ai.solver.reading import Seats
from ai.solver.scores import least_banks

_AIMED_TURNS = 6  # the last so many may be played for the total that is needed
_FORESIGHT = 0.33, 0.8  # how nearly they are, from the first seat to the last


def _for_points(styles: Styles, least: Ints | int) -> Ints:
    """The style that averages most, of those that bank at least so many units."""
    means = styles.ends[:, :-1] @ np.arange(styles.most + 1)
    best = np.array([first + means[first:].argmax() for first in range(len(means))])
    return np.asarray(best[styles.first_for(np.asarray(least))])


def _gains(styles: Styles) -> Floats:
    """[style, units gained]. A winning hand counts as the most."""
    gains = styles.ends[:, :-1].copy()
    gains[:, 0] += styles.farkles
    gains[:, -1] += styles.ends[:, -1]
    return gains


@lru_cache(maxsize=64)
def _reaching(styles: Styles, least: int, turns: int) -> Floats:
    """The best chance of gaining n units or more in so many turns."""
    if not turns:
        return np.ones(1)
    later = np.pad(_reaching(styles, least, turns - 1), styles.most, constant_values=(1, 0))
    gains = _gains(styles)[styles.first_for(np.array(least)) :]
    best = (sliding_window_view(later, styles.most + 1)[:, ::-1] @ gains.T).max(axis=1)
    return np.asarray(best[best > 1e-7])


@lru_cache(maxsize=64)
def _totals(styles: Styles, least: int, turns: int) -> Floats:
    """The chance of each total gain: playing for points, and then aiming in the last turns."""
    usual, aimed = _gains(styles)[_for_points(styles, least)], min(turns, _AIMED_TURNS)
    last = -np.diff(_reaching(styles, least, aimed), append=0)
    size = 1 << (turns * styles.most).bit_length()
    spectra = rfft(usual, size) ** turns, rfft(usual, size) ** (turns - aimed) * rfft(last, size)
    totals = irfft(spectra, size).clip(0)
    return np.asarray(totals[:, : np.flatnonzero(totals.max(axis=0) > 1e-8)[-1] + 1])


class FixedRounds:
    """`styles` are in playing order, from the mover's. Its games all have the same rounds left."""

    def __init__(self, grid: Grid, styles: Sequence[Styles], rounds_left: int) -> None:
        self._grid, self._styles, self._left, self._unit = grid, styles, rounds_left, styles[0].unit
        self._least = -(-grid.minimum(0) // self._unit)
        self._width = max(_totals(each, self._least, rounds_left + 1).shape[1] for each in styles)

    def _gain(self, place: int, seat: int, turns: int) -> Floats:
        """A later seat sees more before its last turns, and so aims better."""
        for_points, aiming = _totals(self._styles[place], self._least, turns)[:, : self._width]
        foresight = np.linspace(*_FORESIGHT, len(self._styles))[seat]
        gain = foresight * aiming + (1 - foresight) * for_points
        return np.pad(gain / gain.sum(), (0, self._width - len(gain)))

    def _units(self, place: int, scores: Ints, modes: Ints) -> Floats:
        """Scores, less what a streak of farkles, an opening or a pit is likely to cost."""
        grid, styles = self._grid, self._styles[place]
        means = _gains(styles) @ np.arange(styles.most + 1)
        usual = _for_points(styles, self._least)
        held = _for_points(styles, -(-least_banks(grid, scores, modes) // self._unit))
        tries = np.minimum(1 / np.maximum(1 - styles.farkles[held], 1e-9), self._left)
        to_go = grid.streaks - modes % grid.streaks
        penalty = scores if grid.rules.farkle_penalty == "all" else grid.rules.flat_penalty
        looming = penalty * styles.farkles[usual] ** to_go * (to_go <= self._left)
        return np.asarray((scores - looming) / self._unit - tries * (means[usual] - means[held]))

    def _rivals(self, at: Seats, span: int) -> tuple[Floats, Floats]:
        """For games with one seat to move: a total in units, and by [rival, game, n] the chance
        that a rival ends under that total plus n, where a tie counts as half."""
        places, seat = range(1, len(self._styles)), int(at.seat[0])
        starts = [self._units(n, at.scores[:, n], at.modes[:, n]) for n in places]
        base, under = np.max(starts, axis=0).round(), []
        for place, start in zip(places, starts, strict=True):
            turns = self._left + (seat + place < len(self._styles))
            gain = self._gain(place, (seat + place) % len(self._styles), turns)
            needs = (base - start)[:, None] + np.arange(span)
            under.append(np.interp(needs, range(len(gain)), gain.cumsum() - gain / 2, 0, 1))
        return base, np.array(under)

    def worths(self, at: Seats, scores: Ints, modes: Ints) -> Floats:
        """[game, n]: the mover's chance on ending the turn so."""
        worths, width = np.empty(scores.shape), self._width
        for seat in np.unique(at.seat).tolist():
            games = at.seat == seat
            base, under = self._rivals(at.take(games), width)
            # By the mover's score, from `width` under the base to as far above it.
            wins = np.pad(under.prod(axis=0), [(0, 0), (width, 0)])
            wins = np.pad(wins, [(0, 0), (0, width)], constant_values=1)
            size = 1 << (3 * width).bit_length()
            gain = rfft(self._gain(0, seat, self._left), size).conj()
            by_score = irfft(rfft(wins, size) * gain, size)
            mine = self._units(0, scores[games], modes[games]) - base[:, None] + width
            below, part = np.divmod(mine.clip(0, 2 * width - 1), 1)
            low, high = (np.take_along_axis(by_score, below.astype(int) + n, 1) for n in (0, 1))
            worths[games] = low + part * (high - low)
        return worths

    def chances(self, at: Seats, scores: Ints, modes: Ints, likely: Floats) -> Floats:
        """In one game, each player's chance when those ends of the turn are each so `likely`."""
        (base,), under = self._rivals(at, self._width + 1)
        gain, starts = self._gain(0, int(at.seat[0]), self._left), self._units(0, scores, modes)
        needs = (base - starts)[:, None] + np.arange(self._width + 1)
        mine = likely @ np.interp(needs, range(len(gain)), gain.cumsum() - gain / 2, 0, 1)
        everyone = np.vstack([mine / likely.sum(), under[:, 0]]).clip(1e-300)
        others = everyone.prod(axis=0) / everyone
        chances = (np.diff(everyone) * (others[:, 1:] + others[:, :-1]) / 2).sum(axis=1).clip(0)
        chances[0] = max(1 - chances[1:].sum(), 0)  # the mover may be beyond all these totals
        return np.asarray(chances * likely.sum())
