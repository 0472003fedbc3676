"""Policies: bots that can be written as arrays.

A policy answers two questions about a throw. `closing` sees how far the stake is from a goal,
such as the target or the leader's score, and may have no opinion. `usual` sees the stake. Neither
sees anything else, so the simulator can tabulate both.
"""

from abc import ABC, abstractmethod
from enum import IntEnum
from functools import lru_cache
from math import ceil
from typing import ClassVar, cast

from ai.turn.turn import ActionClass, is_plain
from farkle.game.actions import Bank, Decision, Fresh, Keep, Take
from farkle.game.engine import legal_actions
from farkle.game.state import State, options
from farkle.game.turn_order import contenders
from farkle.rulebook.odds import Choice, point_step
from farkle.rulebook.rules import Dice, Rules
from farkle.rulebook.scoring import keeps

Choices = tuple[Choice, ...]


class Goal(IntEnum):
    """What banking a certain stake would do this turn."""

    NONE = 0  # nothing special
    TARGET = 1  # reach the target
    WIN = 2  # reach the target, with no reply possible
    LEAD = 3  # in a last turn, take the lead with rivals still to play
    LAST = 4  # in the game's very last turn, win
    TIE = 5  # in the game's very last turn, share the win; any more wins alone


def aim(
    to_target: int, behind: int, minimum: int, step: int, chasing: bool, unanswered: bool
) -> tuple[Goal, int]:
    """The goal and its stake. Plain arithmetic, because the simulator compiles this very function.

    `to_target` is 0 without a target. `chasing` means a last turn, `behind` the best rival.
    """
    if not chasing:
        if not to_target:
            return Goal.NONE, 0
        return Goal.WIN if unanswered else Goal.TARGET, max(to_target, minimum)
    if not unanswered:
        return Goal.LEAD if behind >= 0 else Goal.NONE, max(behind + 1, minimum)
    if behind >= minimum and behind % step == 0:
        return Goal.TIE, behind
    return Goal.LAST, max(behind + 1, minimum)


def goal_for(state: State, reads_the_table: bool = True) -> tuple[Goal, int]:
    """What the player to move is aiming at, with or without an eye on the others."""
    rules, seats, score = state.rules, contenders(state), state.player.score
    following = seats[(seats.index(state.seat) + 1) % len(seats)]
    if rules.rounds or rules.ending == "finish-round" or state.play_off:
        unanswered = following == seats[0]
    else:
        closer = state.seat if state.closer is None else state.closer
        unanswered = rules.ending == "instant" or rules.exact_finish or following == closer
    chasing = reads_the_table and (state.last_turn or bool(state.play_off)) and len(seats) > 1
    rivals = (state.players[seat].score for seat in seats if seat != state.seat)
    behind = max(rivals) - score if chasing else 0
    to_target = 0 if rules.rounds else rules.target - score
    return aim(to_target, behind, state.minimum, point_step(rules), chasing, unanswered)


def bank_reaching(state: State, wanted: int) -> Bank | None:
    """The best-paying bank of so much or more. It may take less than the throw offers."""
    enough = {dice for dice, paid in options(state).items() if state.stake + paid.points >= wanted}
    moves = legal_actions(state) if enough else ()
    return next((move for move in moves if isinstance(move, Bank) and move.dice in enough), None)


@lru_cache(maxsize=1 << 12)
def _offered(rules: Rules, throw: Dice) -> dict[Choice, Dice]:
    options = reversed(list(keeps(rules, throw).items()))
    return dict(sorted({(paid.points, len(dice)): dice for dice, paid in options}.items()))


class Policy(ABC):
    """A bot for fair dice and the rules that turn.py knows. `any_game` answers for all others."""

    reads_the_table: ClassVar[bool] = False  # does it chase the leader in a last turn?

    @abstractmethod
    def usual(
        self, rules: Rules, minimum: int, farkles: int, stake: int, count: int, choices: Choices
    ) -> ActionClass:
        """The action from a throw of `count` dice, after so many farkles in a row."""

    @abstractmethod
    def closing(
        self, rules: Rules, goal: Goal, short: int, count: int, choices: Choices
    ) -> ActionClass | None:
        """The action when the stake is `short` of a goal, or None to play as usual.

        Before a last turn it is asked only if some keep pays enough, and may only bank such a keep.
        """

    def any_game(self, state: State) -> Decision:
        """By default: bank the most, or else keep it, and take no piggyback."""
        legal = legal_actions(state)
        return next((move for move in legal if isinstance(move, (Bank, Fresh))), legal[0])

    def piggyback(self, state: State) -> bool:
        return isinstance(self.any_game(state), Take)

    def __call__(self, state: State) -> Keep | Bank:
        if not is_plain(state):
            return cast(Keep | Bank, self.any_game(state))
        rules, count, step = state.rules, state.dice_left, point_step(state.rules)
        offered = _offered(rules, state.showing)
        choices = tuple(offered)
        goal, wanted = goal_for(state, self.reads_the_table)
        short = max(ceil((wanted - state.stake) / step), 0) * step
        in_sight = goal >= Goal.LEAD or (goal and max(choices)[0] >= short)
        action = self.closing(rules, goal, short, count, choices) if in_sight else None
        if action is None:
            action = self.usual(
                rules, state.minimum, state.player.farkles, state.stake, count, choices
            )
        return (Bank if action.bank else Keep)(offered[action.points, action.size])
