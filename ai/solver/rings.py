"""Settling the turns of one wave, where a farkle costs nothing.

Farkles then lead round a ring of positions, one for each player, all on the same scores. Each turn
of a ring needs to know the next one's chances.

Two players' replies never cycle, so `settle_pairs` can use Newton's method. More need the damped
steps of `settle_rings`.
"""

from functools import cache
from itertools import count, product

import numpy as np

from ai.compute.arrays import Array, Floats, Ints
from ai.solver.race import Race, Wave
from ai.solver.turn import after_banks, unscaled, with_farkles
from farkle.errors import BadInput

SETTLED = 4e-6  # a Newton step this small leaves an error near the rounding of a float
ROUGHLY_SETTLED = 1e-3  # is enough for a first guess, and halves its passes on `facebook`
_NEWTON_STEPS = 20  # after which plain steps take over, which are slow but sure
_MOST_STEPS = 20_000

RING_SETTLED = 1e-5  # a turn is played again if what its farkle is worth has moved by more
_REPLIES = 5  # after so many, a ring is taken to be cycling
_MIXED_REPLIES = 12


@cache
def _corners(seats: int) -> tuple[Ints, Ints]:
    """[corner, seat]: each way to raise some of the scores; and its sign in an extrapolation."""
    raised = np.array(list(product((0, 1), repeat=seats))[1:])
    return raised, raised.sum(axis=1, keepdims=True) % 2 * 2 - 1


def _guess(race: Race, wave: Wave) -> tuple[Floats, Ints]:
    """[turn, share]: the chances after each farkle, carried on from its solved neighbours, in which
    some of the scores are one higher. Then the cell of one such neighbour."""
    layout, (raised, signs) = race.layout, _corners(race.grid.seats)
    highest = layout.highest.take(wave.standings)
    corners = wave.farkles + raised @ np.where(highest, 0, layout.strides)
    signs = np.where(raised @ highest, 0.0, signs)
    guess = np.einsum("ct,cts->ts", signs, race.cells.take(corners, 0))
    return np.minimum(np.maximum(guess, 1e-9), 1), np.where(
        highest[0], corners[-1], wave.farkles + 1
    )


def _next_turns(wave: Wave) -> Ints:
    """For each turn, the one that its farkle leads to."""
    by_cell = wave.results.argsort()
    return np.asarray(by_cell[wave.results[by_cell].searchsorted(wave.farkles)])


def settle_pairs(race: Race, wave: Wave, slopes: Array, rough: bool) -> None:
    """For two players, whose turns need not say how likely their farkle is.

    A turn's worth and the rival's at the same scores depend on each other only through the farkle,
    and almost linearly. So each pass takes a Newton step for every pair that is still unsettled.
    """
    cells, stakes, pair = wave.farkles, race.stakes(wave), _next_turns(wave)
    guess, near = _guess(race, wave)
    farkle, slope = guess[:, 0], slopes[near].astype(np.float64)
    # What a piggyback is worth is kept from the last pass, which must therefore be close.
    settled = ROUGHLY_SETTLED if rough else SETTLED / 8 if race.grid.rules.piggyback else SETTLED
    throws = race.play(wave.turns, farkle, stakes, rough)
    before = earlier = farkle  # the worths of the pass before, and the farkles that it played
    for attempt in count():
        share = np.minimum(throws[:, 0, 0, 0], 1, dtype=np.float64)
        worth = unscaled(share, farkle)
        # Where turns seldom gain anything, a small step may still be far from the answer.
        gain = np.abs(share)  # a bank that is forced may be worse than a farkle
        close = np.minimum(25 * settled * (gain + gain[pair]), settled)
        if attempt:
            moved = farkle - earlier
            np.divide(worth - before, moved, out=slope, where=np.abs(moved) > close)
        slope = np.minimum(
            np.maximum(slope, 0), 1 - np.maximum(share, 0) if attempt < _NEWTON_STEPS else 0
        )
        miss, theirs = 1 - worth[pair] - farkle, slope[pair]
        step = (miss - theirs * miss[pair]) / np.maximum(1 - slope * theirs, 1e-12)
        better = np.minimum(np.maximum(farkle + step, 0), 1)
        unsettled = np.abs(step) > close
        if not close.all():  # neither player can win
            better[close == 0], unsettled[close == 0] = 1 / 2, False
        unsettled |= unsettled[pair]
        if not len(some := unsettled.nonzero()[0]):
            break
        if attempt == _MOST_STEPS:
            raise BadInput("These rules are too slow to solve: turns hardly ever gain anything.")
        before, earlier, farkle = worth, farkle, np.where(unsettled, better, farkle)
        throws[some] = race.play(wave.turns.take(some), farkle[some], stakes, rough)
    race.cells[cells, 0], slopes[cells] = better, slope
    if stakes > 1:
        race.record_offers(wave, unscaled(throws.T, farkle).T)


def _round_the_rings(banked: Floats, following: Ints, some: Ints) -> Floats:
    """For some turns, the chances after a farkle, if every turn of the ring is played as given."""
    seats = banked.shape[1]
    chances, unended = np.zeros((len(some), seats)), np.ones((len(some), 1))
    for later in range(1, seats + 1):
        some = following[some]
        chances += unended * np.roll(ended := banked.take(some, 0), later, axis=1)
        unended *= 1 - ended.sum(axis=1, keepdims=True)
    chances += 1e-30  # so that a ring which nobody can leave is shared equally
    return np.asarray(chances / chances.sum(axis=1, keepdims=True))


def settle_rings(race: Race, wave: Wave, rough: bool) -> None:
    """For more players, by policy iteration: each replies to how the others last played.

    A few rings cycle, since each reply changes what is best for the next player. There the replies
    are averaged, as if each player picked one of them by chance.
    """
    stakes, following = race.stakes(wave), _next_turns(wave)
    guess, _ = _guess(race, wave)
    farkle = guess / guess.sum(axis=1, keepdims=True)
    played = farkle[:, 0].copy()  # what each turn took its farkle to be worth
    throws = race.play(wave.turns, played, stakes, rough)
    banked, some = after_banks(throws[:, 0, 0], played), np.arange(len(played))
    for reply in range(1, _REPLIES + _MIXED_REPLIES + 1):
        farkle[some] = _round_the_rings(banked, following, some)
        moved = np.abs(farkle[some, 0] - played[some]) > (
            ROUGHLY_SETTLED if rough else RING_SETTLED
        )
        if reply == _REPLIES + _MIXED_REPLIES or not len(again := some[moved]):
            break
        played[again] = farkle[again, 0]
        throws[again] = race.play(wave.turns.take(again), played[again], stakes, rough)
        change = after_banks(throws[again, 0, 0], played[again]) - banked[again]
        banked[again] += change / max(reply + 2 - _REPLIES, 1)
        changed = np.zeros(len(played), bool)
        for _ in range(race.grid.seats):
            changed[again], again = True, following[again]
        some = np.flatnonzero(changed)
    race.cells[wave.farkles] = farkle
    if stakes > 1:
        chances = with_farkles(after_banks(throws, played[:, None, None]), farkle[:, None, None])
        race.record_offers(wave, chances)
