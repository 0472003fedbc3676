"""A game of fixed rounds, before its last: the highest total wins."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np
from numpy.fft import irfft, rfft
from numpy.lib.stride_tricks import sliding_window_view

from ai.chances.estimate.styles import Styles, usual_turn
from ai.compute.arrays import Floats, Ints
from ai.compute.rounding import bank_steps
from ai.solver.grid import Grid
from ai.solver.reading import Seats
from ai.solver.scores import after_farkles, least_banks

_AIMED_TURNS = 6  # the last so many may be played for the total that is needed
_FORESIGHT = 0.4  # how nearly they are, against a rival who finishes later
_SEEN = 0.72  # how much more nearly the very last is, against one who will have finished
_BEHIND = 0.25  # and how much more, by a player who is far behind and knows it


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


def _tops(some: Floats, others: Floats) -> Floats:
    """From each group's chance of ending under a total, the chance that the first has the best
    total of all, and just there."""
    padding = [(0, 0), (1, 0)]
    some, others = np.pad(some, padding), np.pad(others, padding)
    return np.asarray(np.diff(some) * (others[:, 1:] + others[:, :-1]) / 2)


class FixedRounds:
    """`styles` are in playing order, from the mover's. Its games all have the same rounds left."""

    def __init__(self, grid: Grid, styles: Sequence[Styles], rounds_left: int) -> None:
        self._grid, self._styles, self._left, self._unit = grid, styles, rounds_left, styles[0].unit
        self._least = bank_steps(grid.minimum(0), self._unit)
        self._width = max(_totals(each, self._least, rounds_left + 1).shape[1] for each in styles)

    def _gains(self, place: int, turns: int) -> Floats:
        """[whether aiming, units]: the chance of each total gain."""
        gains = _totals(self._styles[place], self._least, turns)[:, : self._width]
        gains = gains / gains.sum(axis=1, keepdims=True)
        return np.pad(gains, [(0, 0), (0, self._width - gains.shape[1])])

    def _aiming(self, turns: int, behind: Floats) -> Floats:
        """[whether the rival to beat sits earlier, ...]: how well a player aims at their total.

        Only the last turn sees that total, and its part in the spread of several turns is the
        square root of its part in their number.
        """
        usual = usual_turn(self._grid.rules) * self._grid.step / self._unit
        unseen = _FORESIGHT + _BEHIND * (behind / (3 * usual)).clip(0, 1)
        return np.minimum([unseen, unseen + _SEEN / turns**0.5], 1)

    def _under(self, place: int, turns: int, short: Floats, behind: Floats, span: int) -> Floats:
        """[whether the rival sits earlier, start, n]: the chance of gaining less than `short`
        plus n, when that is a rival's total. A tie counts as half."""
        needs = short[:, None] + np.arange(span)
        for_points, aimed = (
            np.interp(needs, range(len(gain)), gain.cumsum() - gain / 2, 0, 1)
            for gain in self._gains(place, turns)
        )
        aiming = self._aiming(turns, behind)[..., None]
        return np.asarray(for_points + aiming * (aimed - for_points))

    def _units(self, place: int, scores: Ints, modes: Ints) -> Floats:
        """Scores, less what a streak of farkles, an opening or a pit is likely to cost."""
        grid, styles = self._grid, self._styles[place]
        means = _gains(styles) @ np.arange(styles.most + 1)
        usual = _for_points(styles, self._least)
        held = _for_points(styles, bank_steps(least_banks(grid, scores, modes), self._unit))
        tries = np.minimum(1 / np.maximum(1 - styles.farkles[held], 1e-9), self._left)
        to_go = grid.streaks - grid.farkles(modes)
        penalty = scores - after_farkles(grid, scores, modes + to_go - 1)[0]
        looming = penalty * styles.farkles[usual] ** to_go * (to_go <= self._left)
        return np.asarray((scores - looming) / self._unit - tries * (means[usual] - means[held]))

    def _rivals(self, at: Seats, span: int) -> tuple[Floats, Floats]:
        """For games with one seat to move: a total in units, and `_under` it for each rival."""
        places, seat = range(1, len(self._styles)), int(at.seat[0])
        starts = [self._units(n, at.scores[:, n], at.modes[:, n]) for n in places]
        base, under = np.max(starts, axis=0).round(), []
        best = np.maximum(base, at.scores[:, 0] / self._unit)
        for place, start in zip(places, starts, strict=True):
            turns = self._left + (seat + place < len(self._styles))
            under.append(self._under(place, turns, base - start, best - start, span))
        return base, np.array(under)

    def worths(self, at: Seats, scores: Ints, modes: Ints) -> Floats:
        """[game, n]: the mover's chance on ending the turn so."""
        worths, width = np.empty(scores.shape), self._width
        for seat in np.unique(at.seat).tolist():
            games = at.seat == seat
            base, under = self._rivals(at.take(games), width)
            to_come = len(under) - seat
            earlier, later = under[to_come:, 0].prod(axis=0), under[:to_come, 1].prod(axis=0)
            # By the mover's score, from `width` under the base to as far above it.
            wins = np.pad(earlier * later, [(0, 0), (width, 0)])
            wins = np.pad(wins, [(0, 0), (0, width)], constant_values=1)
            size = 1 << (3 * width).bit_length()
            gains = rfft(self._gains(0, self._left), size).conj()
            by_score = irfft(rfft(wins, size) * gains[:, None], size)
            mine = self._units(0, scores[games], modes[games]) - base[:, None]
            below, part = np.divmod((mine + width).clip(0, 2 * width - 1), 1)
            places = below.astype(int)[None]
            low, high = (np.take_along_axis(by_score, places + n, 2) for n in (0, 1))
            for_points, aimed = low + part * (high - low)
            blind, seeing = self._aiming(self._left, -mine)
            aiming = blind + (seeing - blind) * _tops(earlier, later).sum(axis=1, keepdims=True)
            worths[games] = for_points + aiming * (aimed - for_points)
        return worths

    def chances(self, at: Seats, scores: Ints, modes: Ints, likely: Floats) -> Floats:
        """In one game, each player's chance when those ends of the turn are each so `likely`."""
        (base,), under = self._rivals(at, self._width + 1)
        behind, seat = base - self._units(0, scores, modes), int(at.seat[0])
        mine = likely @ self._under(0, self._left, behind, behind, self._width + 1)
        seated = np.roll([mine / likely.sum(), *under[:, :, 0]], seat, axis=0)
        blind, seeing = seated[:, 0], seated[:, 1]
        nobody = np.ones_like(blind[:1])
        earlier = np.vstack([nobody, blind[:-1]]).cumprod(axis=0)
        later = np.vstack([nobody, seeing[:0:-1]]).cumprod(axis=0)[::-1]
        wins = _tops(earlier, later) * (1 - seeing) + _tops(later, earlier) * (1 - blind)
        chances = np.roll(wins.sum(axis=1), -seat).clip(1e-30)
        return np.asarray(chances * likely.sum() / chances.sum())
