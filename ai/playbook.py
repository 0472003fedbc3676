"""Bots that can be written as tables.

A playbook answers two questions about a throw. `closing` sees how far the stake is from a mark,
such as the target or the leader's score, and may have no opinion. `usual` sees the stake. Neither
sees anything else, so the lab can tabulate both and never needs to know what a bot is thinking.
"""

from abc import ABC, abstractmethod
from enum import IntEnum
from functools import lru_cache
from typing import ClassVar

from ai.turn import Play
from farkle.actions import Bank, Keep
from farkle.odds import Choice, point_step
from farkle.rules import Rules
from farkle.scoring import Dice, keeps
from farkle.state import State

Choices = tuple[Choice, ...]


class Mark(IntEnum):
    """What banking a certain stake would do this turn."""

    NONE = 0  # nothing special
    TARGET = 1  # reach the target
    WIN = 2  # reach the target, with no reply possible
    LEAD = 3  # in a last turn, take the lead with rivals still to play
    LAST = 4  # in the game's very last turn, win
    TIE = 5  # in the game's very last turn, share the win; any more wins alone


def target_mark(state: State) -> tuple[Mark, int]:
    """The mark and its stake, for a player who looks at nobody else's score."""
    if state.rules.rounds:
        return Mark.NONE, 0
    return Mark.TARGET, max(state.rules.target - state.player.score, state.minimum)


def winning_mark(state: State) -> tuple[Mark, int]:
    """The mark and its stake, for a player who sees the whole table."""
    rules, seats = state.rules, len(state.players)
    by_round = rules.rounds or rules.ending == "finish-round"
    closer = state.seat if state.closer is None else state.closer
    no_reply = (state.seat + 1) % seats == (0 if by_round else closer)
    if not state.last_turn or seats == 1:
        mark, stake = target_mark(state)
        return Mark.WIN if mark and (no_reply or rules.ending == "instant") else mark, stake
    rivals = (rival.score for seat, rival in enumerate(state.players) if seat != state.seat)
    behind = max(rivals) - state.player.score
    if not no_reply:
        return (Mark.LEAD, max(behind + 1, state.minimum)) if behind >= 0 else (Mark.NONE, 0)
    if behind >= state.minimum and behind % point_step(rules) == 0:
        return Mark.TIE, behind
    return Mark.LAST, max(behind + 1, state.minimum)


@lru_cache(maxsize=1 << 12)
def _offered(rules: Rules, throw: Dice) -> dict[Choice, Dice]:
    options = reversed(list(keeps(rules, throw).items()))
    return dict(sorted({(paid.points, len(dice)): dice for dice, paid in options}.items()))


class Playbook(ABC):
    reads_the_table: ClassVar[bool] = False

    @abstractmethod
    def usual(
        self, rules: Rules, minimum: int, farkles: int, stake: int, count: int, choices: Choices
    ) -> Play:
        """The play from a throw of `count` dice, after so many farkles in a row."""

    @abstractmethod
    def closing(
        self, rules: Rules, mark: Mark, short: int, count: int, choices: Choices
    ) -> Play | None:
        """The play when the stake is `short` of a mark, or None to play as usual."""

    def mark(self, state: State) -> tuple[Mark, int]:
        return winning_mark(state) if self.reads_the_table else target_mark(state)

    def __call__(self, state: State) -> Keep | Bank:
        rules, count, step = state.rules, state.dice_left, point_step(state.rules)
        offered = _offered(rules, state.showing)
        choices = tuple(offered)
        mark, goal = self.mark(state)
        short = max(-((state.stake - goal) // step), 0) * step
        play = self.closing(rules, mark, short, count, choices) if mark else None
        if play is None:
            farkles = state.player.farkles
            play = self.usual(rules, state.minimum, farkles, state.stake, count, choices)
        return (Bank if play.bank else Keep)(offered[play.points, play.size])
