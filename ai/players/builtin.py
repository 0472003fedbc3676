"""The built-in bots that need no solution of the game."""

import random
from abc import abstractmethod
from dataclasses import dataclass
from functools import lru_cache

from ai.points.goal import goal_chances
from ai.points.policy import Choices, Goal, Policy, goal_for
from ai.points.turn import (
    ActionClass,
    action_classes,
    best_turn,
    break_even,
    long_run,
    may_bank,
    scoring_throws,
)
from farkle.game.actions import Bank, Keep
from farkle.game.engine import legal_actions
from farkle.game.state import State
from farkle.rulebook.odds import dice_after
from farkle.rulebook.rules import Rules
from farkle.rulebook.scoring import keeps


class Greedy(Policy):
    """Takes the keep that pays most, and banks it if that reaches the target or is `enough`."""

    @abstractmethod
    def enough(self, rules: Rules, stake: int, left: int) -> bool:
        """Is this a stake to bank, when `left` dice would be thrown next?"""

    def usual(
        self, rules: Rules, minimum: int, farkles: int, stake: int, count: int, choices: Choices
    ) -> ActionClass:
        points, size, _ = action_classes(choices)[0]
        stake, left = stake + points, dice_after(rules, count, size)
        allowed = stake >= minimum and may_bank(rules, count, size)
        return ActionClass(points, size, allowed and self.enough(rules, stake, left))

    def closing(
        self, rules: Rules, goal: Goal, short: int, count: int, choices: Choices
    ) -> ActionClass | None:
        most = action_classes(choices)[0]
        return most if may_bank(rules, count, most.size) else None


@lru_cache(maxsize=64)
def _always_hot(rules: Rules) -> bool:
    return all(left == rules.dice for _, left, _ in scoring_throws(rules)[rules.dice].options)


@dataclass(frozen=True)
class Threshold(Greedy):
    points: int
    dice: int = 6

    def enough(self, rules: Rules, stake: int, left: int) -> bool:
        # Where every keep is hot dice, waiting for anything else would mean never banking.
        cool = left < rules.dice and left <= self.dice
        return stake >= self.points and (cool or _always_hot(rules))


@dataclass(frozen=True)
class Myopic(Greedy):
    def enough(self, rules: Rules, stake: int, left: int) -> bool:
        return stake >= break_even(rules, left)


@dataclass(frozen=True)
class Solved(Policy):
    """Plays for the most points, until the game's end is in sight."""

    reads_the_table = True

    def usual(
        self, rules: Rules, minimum: int, farkles: int, stake: int, count: int, choices: Choices
    ) -> ActionClass:
        cost = long_run(rules).costs[farkles] if rules.farkle_penalty else 0
        return best_turn(rules, minimum, cost).best(stake, count, choices)

    def closing(
        self, rules: Rules, goal: Goal, short: int, count: int, choices: Choices
    ) -> ActionClass | None:
        if goal is Goal.TARGET:  # rivals will reply, so every further point still counts
            return None
        if goal is Goal.TIE:
            return goal_chances(rules, short, level=1 / 2).best(short, count, choices)
        banks = (
            action for action in action_classes(choices) if action.bank and action.points >= short
        )
        there = next((action for action in banks if may_bank(rules, count, action.size)), None)
        if goal is Goal.WIN:
            return there
        if there:
            return None if goal is Goal.LEAD else there
        return goal_chances(rules, short).best(short, count, choices)


class Rookie:
    """Grabs every die that scores, misses a big hand now and then, and banks by mood."""

    def __init__(self, seed: int | None) -> None:
        self._chance = random.Random(seed).random

    def __call__(self, state: State) -> Keep | Bank:
        options = keeps(state.rules, state.showing)
        dice = max(options, key=len)
        singles = [keep for keep in options if set(keep) <= {1, 5}]
        if singles and self._chance() < 0.1:
            dice = singles[0]
        stake = state.stake + options[dice].points
        left = dice_after(state.rules, state.dice_left, len(dice))
        goal, wanted = goal_for(state)
        if goal >= Goal.LEAD or (goal and stake >= wanted):
            content = stake >= wanted
        else:
            # A mood of 1 is about right. A beginner is anywhere from timid to reckless.
            mood = 0.25 * 8 ** self._chance()
            content = stake >= mood * min(break_even(state.rules, left) + 250, 1500)
        return Bank(dice) if content and Bank(dice) in legal_actions(state) else Keep(dice)
