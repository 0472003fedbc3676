"""Bots with one plain habit, which a person can notice and play against."""

from abc import ABC, abstractmethod

from ai.players.policy import Goal, bank_reaching, goal_for
from ai.turn.turn import is_plain
from farkle.game.actions import Bank, Keep, Take
from farkle.game.engine import legal_actions
from farkle.game.state import State, options
from farkle.game.turn_order import contenders
from farkle.rulebook.rules import Dice


class Habit(ABC):
    """Whatever its habit, it banks what reaches the target, and in a last turn chases the lead."""

    @abstractmethod
    def choice(self, state: State) -> tuple[Dice, bool]:
        """The dice to set aside, and whether it would then like to bank."""

    def piggyback(self, state: State) -> bool:
        from ai.players.any_game import simple_answer

        return isinstance(simple_answer(state), Take)

    def __call__(self, state: State) -> Keep | Bank:
        dice, banks = self.choice(state)
        goal, wanted = goal_for(state)
        if goal and _most_at_stake(state) >= wanted:
            winning = None if goal in (Goal.TARGET, Goal.LEAD) else bank_reaching(state, wanted)
            dice, banks = winning.dice if winning else _most(state), True
        elif goal >= Goal.LEAD:
            banks = False
        if not is_plain(state):
            from ai.players.any_game import simple_move

            return simple_move(state, dice, lambda stake, even: banks)
        return Bank(dice) if banks and Bank(dice) in legal_actions(state) else Keep(dice)


def _most(state: State) -> Dice:
    return next(iter(options(state)))


def _most_at_stake(state: State) -> int:
    return state.stake + options(state)[_most(state)].points


class Chaser(Habit):
    """Throws until a bank would put it in the lead, and then stops at once."""

    ENOUGH = 2000  # or, far behind, it would never bank again

    def choice(self, state: State) -> tuple[Dice, bool]:
        rivals = [state.players[seat].score for seat in contenders(state) if seat != state.seat]
        behind = max(rivals, default=0) - state.player.score
        return _most(state), _most_at_stake(state) > min(behind, self.ENOUGH)


class Fussy(Habit):
    """Sets aside one die at a time, passing over any small hand, until it has enough to bank."""

    ENOUGH = 500

    def choice(self, state: State) -> tuple[Dice, bool]:
        if _most_at_stake(state) >= self.ENOUGH:
            return _most(state), True
        return min(options(state), key=len), False
