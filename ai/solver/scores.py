"""Where scores land after a turn, and which banks are legal: the engine's answers, for arrays."""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from ai.compute.arrays import Ints
from ai.solver.grid import Grid
from farkle.rulebook.arithmetic import fits
from farkle.rulebook.banking import least_bank
from farkle.rulebook.scores import bumped_to


def _asked(question: Callable[[int, int], int], one: Ints, other: Ints | int) -> Ints:
    """The answer for each pair of numbers. Each different pair is asked about once."""
    pairs = np.asarray(one + 1j * other)
    distinct, places = np.unique(pairs.ravel(), return_inverse=True)
    answers = [question(int(pair.real), int(pair.imag)) for pair in distinct.tolist()]
    return np.array(answers, np.int64)[places].reshape(pairs.shape)


def minimums(grid: Grid, modes: Ints) -> Ints:
    """In points, outside any pit."""
    return np.asarray(np.array([grid.minimum(mode) for mode in range(grid.modes)])[modes])


def least_banks(grid: Grid, scores: Ints, modes: Ints) -> Ints:
    """In points."""
    if not grid.rules.pits:
        return minimums(grid, modes)
    return _asked(
        lambda score, mode: least_bank(grid.rules, score, opened=grid.opened(mode)), scores, modes
    )


def overshot(grid: Grid, scores: Ints) -> NDArray[np.bool_]:
    """Is a turn that would end on these scores lost, under an exact finish?

    Whether its last keep may land is for the turn graph, which yields only totals that could bank.
    """
    rules = grid.rules
    return np.asarray(~fits(scores, rules.target, may_land=True, wins=False) & rules.exact_finish)


def after_farkles(grid: Grid, scores: Ints, modes: Ints) -> tuple[Ints, Ints]:
    """The scores and the modes."""
    if not grid.rules.farkle_penalty:
        return scores, modes
    after, due = grid.after_farkle(modes)
    lowered = _asked(lambda score, _: grid.rules.after_penalty(score), scores, 0)
    return np.where(due, lowered, scores), after


def bumped(grid: Grid, scores: Ints, began: Ints) -> Ints:
    """Where rivals land when they are equalled by players who began their turns on `began`."""
    return _asked(lambda score, start: bumped_to(grid.rules, score, start), scores, began)


def equalled(scores: Ints, stakes: Ints) -> NDArray[np.bool_]:
    """[game, stake, rival], from scores by [game, seat]: does the first seat's bank draw level?

    The engine's `list_bumps` asks this of one game, which is too slow for every stake of many.
    """
    behind = scores[:, None, 1:] - scores[:, None, :1]
    return np.asarray((behind == stakes[:, None]) & (behind > 0))


def after_banking(grid: Grid, scores: Ints, stakes: Ints) -> Ints:
    """[game, stake, seat], from the scores by [game, seat]. The first seat banks."""
    after = scores[:, None].repeat(len(stakes), axis=1)
    after[..., 0] += stakes
    if grid.rules.bumps:
        game, stake, rival = np.nonzero(equalled(scores, stakes))
        after[game, stake, rival + 1] = bumped(grid, scores[game, rival + 1], scores[game, 0])
    return after
