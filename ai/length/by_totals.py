"""A game's length at a glance: two players draw whole turns, each played for points."""

from functools import lru_cache

import numpy as np

from ai.compute.arrays import Floats
from ai.turn.flow import Flow, best_play, flow
from ai.turn.stakes import Terms, for_points
from farkle.rulebook.banking import least_bank
from farkle.rulebook.rules import Rules

_GAMES = 4000
_MOST_ROUNDS = 1000
_NEGLIGIBLE = 1e-8


@lru_cache(maxsize=16)
def turn_for_points(rules: Rules, minimum: int) -> Flow:
    return flow(for_points(rules, (), Terms(minimum)), best_play, _NEGLIGIBLE)


def turns_stand_alone(rules: Rules) -> bool:
    """Is a turn played alike whatever the scores, and whatever the turn before it?"""
    return not (
        rules.piggyback or rules.exact_finish or rules.pits or rules.bumps or rules.undoes_banks
    )


def mean_rounds(rules: Rules) -> float | None:
    """For rules whose turns stand alone, and without any play-off. None if games run too long.

    All rules get the same luck, so that a small change in them is not lost in the noise.
    """
    first = _by_luck(rules, least_bank(rules, opened=False))
    later = _by_luck(rules, rules.bank_minimum)
    source = np.random.default_rng(0)
    scores = np.zeros((2, _GAMES))
    scores[1] = rules.head_start
    streaks, opened = np.zeros(scores.shape, int), np.zeros(scores.shape, bool)
    turns = np.zeros(_GAMES)  # of each game, once it is decided
    for played in range(rules.rounds or _MOST_ROUNDS):
        luck = source.random(scores.shape)
        banked = np.where(opened, _drawn(later, luck), _drawn(first, luck))
        scores, opened = scores + banked, opened | (banked > 0)
        streaks = np.where(banked > 0, 0, streaks + 1)
        if rules.farkle_penalty:
            due = (streaks > 0) & (streaks % rules.farkle_streak == 0) & (turns == 0)
            scores[due] = [rules.after_penalty(score) for score in scores[due].tolist()]
        for seat in (0, 1):
            reply = {"instant": 0, "last-turn": 1, "finish-round": 1 - seat}[rules.ending]
            turns[(turns == 0) & np.isinf(banked[seat])] = 2 * played + seat + 1
            if not rules.rounds:
                turns[(turns == 0) & (scores[seat] >= rules.target)] = 2 * played + seat + 1 + reply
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
