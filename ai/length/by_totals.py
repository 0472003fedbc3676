"""A game's length at a glance: two players draw whole turns, each played for points.

The editor asks after every change. Where the exact chain gives up, as under `farkle_penalty=all`,
`forecast.typical_rounds` plays games, which takes thirty times as long and is noisier.
"""

from functools import lru_cache

import numpy as np

from ai.compute.arrays import Floats
from ai.turn.flow import Flow, best_play, flow
from ai.turn.stakes import Terms, for_points
from farkle.game.state import nameless_game
from farkle.rulebook.arithmetic import closes, next_streak, penalty_due, replies
from farkle.rulebook.banking import least_bank
from farkle.rulebook.rules import Rules

_GAMES = 4000
_MOST_ROUNDS = 1000
_NEGLIGIBLE = 1e-8


@lru_cache(maxsize=16)
def turn_for_points(rules: Rules, minimum: int) -> Flow:
    return flow(for_points(rules, (), Terms(minimum)), best_play, _NEGLIGIBLE)


def mean_rounds(rules: Rules) -> float | None:
    """For rules whose turns stand alone. None if games run too long.

    All rules get the same luck, so that a small change in them is not lost in the noise.
    """
    first = _by_luck(rules, least_bank(rules, opened=False))
    later = _by_luck(rules, least_bank(rules, opened=True))
    source = np.random.default_rng(0)
    scores = np.tile([[float(player.score)] for player in nameless_game(rules, 2).players], _GAMES)
    streaks, opened = np.zeros(scores.shape, int), np.zeros(scores.shape, bool)
    turns = np.zeros(_GAMES)  # of each game, once it is decided
    for played in range(rules.rounds or _MOST_ROUNDS):
        luck = source.random(scores.shape)
        banked = np.where(opened, _drawn(later, luck), _drawn(first, luck))
        scores, opened = scores + banked, opened | (banked > 0)
        due = (banked == 0) & penalty_due(rules, streaks) & (turns == 0)
        scores[due] = [rules.after_penalty(score) for score in scores[due].tolist()]
        streaks = (banked == 0) * next_streak(rules, streaks)
        for seat in (0, 1):
            turn, there = 2 * played + seat + 1, closes(rules, -1, scores[seat])
            turns[(turns == 0) & np.isinf(banked[seat])] = turn
            turns[(turns == 0) & there] = turn + replies(rules, seat, 2, -1, False)
        if turns.all():
            break
    turns[turns == 0] = 2 * rules.rounds
    return float(turns.mean()) / 2 if turns.all() else None


def _by_luck(rules: Rules, minimum: int) -> tuple[Floats, Floats]:
    """A turn's possible totals, from a farkle up, and their cumulative chances."""
    turn = turn_for_points(rules, minimum)
    totals, chances = np.transpose([(0, turn.farkle_rate), *sorted(turn.totals.items())])
    return totals, np.cumsum(chances) / chances.sum()


def _drawn(turn: tuple[Floats, Floats], luck: Floats) -> Floats:
    totals, or_less = turn
    return totals[np.searchsorted(or_less[:-1], luck)]
