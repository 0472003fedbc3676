"""The built-in bots that need no solution of the game."""

import secrets
from abc import abstractmethod
from dataclasses import dataclass
from functools import lru_cache

from ai.players.chance import STATES, draw
from ai.players.policy import Choices, Goal, Policy, bank_reaching, goal_for
from ai.turn.goal import goal_chances
from ai.turn.turn import (
    ActionClass,
    action_classes,
    best_turn,
    break_even,
    is_plain,
    long_run,
    may_bank,
    scoring_throws,
)
from farkle.game.actions import Bank, Decision, Keep, Take
from farkle.game.engine import legal_actions
from farkle.game.state import State, options
from farkle.rulebook.banking import why_no_bank
from farkle.rulebook.odds import dice_after
from farkle.rulebook.rules import Rules


def _bank_reaching(rules: Rules, short: int, count: int, choices: Choices) -> ActionClass | None:
    enough = (each for each in action_classes(choices) if each.bank and each.points >= short)
    return next((bank for bank in enough if may_bank(rules, count, bank.size)), None)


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
        if goal is Goal.WIN:
            return _bank_reaching(rules, short, count, choices)
        most = action_classes(choices)[0]
        return most if may_bank(rules, count, most.size) else None

    def content(self, rules: Rules, stake: int, left: int, even: float) -> bool:
        """`enough`, given the break-even stake of the very dice that are left."""
        return self.enough(rules, stake, left)

    def any_game(self, state: State) -> Decision:
        from ai.players.any_game import simple_answer, simple_move

        if state.offer:
            return simple_answer(state)
        dice, paid = next(iter(options(state).items()))
        left = dice_after(state.rules, state.dice_left, len(dice))
        goal, wanted = goal_for(state, reads_the_table=False)
        if goal is Goal.WIN and (winning := bank_reaching(state, wanted)):
            dice = winning.dice
        there = bool(goal) and state.stake + paid.points >= wanted
        return simple_move(
            state, dice, lambda stake, even: there or self.content(state.rules, stake, left, even)
        )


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

    def content(self, rules: Rules, stake: int, left: int, even: float) -> bool:
        return stake >= even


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
        there = _bank_reaching(rules, short, count, choices)
        if goal is Goal.WIN:
            return there
        if there:
            return None if goal is Goal.LEAD else there
        return goal_chances(rules, short).best(short, count, choices)

    def any_game(self, state: State) -> Decision:
        from ai.players.any_game import solved_move

        return solved_move(state)


class Rookie:
    """Grabs every die that scores, misses a big hand now and then, and banks by mood."""

    def __init__(self, seed: int | None) -> None:
        self._state = secrets.randbelow(STATES) if seed is None else seed % STATES

    def _chance(self) -> float:
        self._state, number = draw(self._state)
        return number

    def _mood(self) -> float:
        """A mood of 1 is about right. A beginner is anywhere from timid to reckless."""
        return float(0.25 * 8 ** self._chance())

    def piggyback(self, state: State) -> bool:
        from ai.players.any_game import simple_answer

        return isinstance(simple_answer(state, daring=self._mood() ** 0.5), Take)

    def __call__(self, state: State) -> Keep | Bank:
        paid = options(state)
        dice = max(paid, key=len)
        singles = [keep for keep in paid if set(keep) <= {1, 5}]
        if singles and self._chance() < 0.1:
            dice = singles[0]
        stake = state.stake + paid[dice].points
        goal, wanted = goal_for(state)
        must_throw = why_no_bank(state.rules, state.showing, dice)
        if must_throw and stake >= wanted and goal > Goal.TARGET and goal is not Goal.LEAD:
            dice = winning.dice if (winning := bank_reaching(state, wanted)) else dice

        def content(at_risk: int, even: float) -> bool:
            if goal >= Goal.LEAD or (goal and stake >= wanted):
                return stake >= wanted
            return at_risk >= self._mood() * min(even + 250, 1500)

        if not is_plain(state):
            from ai.players.any_game import simple_move

            return simple_move(state, dice, content)
        even = break_even(state.rules, dice_after(state.rules, state.dice_left, len(dice)))
        banks = content(stake, even) and Bank(dice) in legal_actions(state)
        return Bank(dice) if banks else Keep(dice)
