"""A user's bot that says only when to bank, so that the simulator can tabulate it."""

from collections.abc import Callable
from functools import update_wrapper

from ai.players.builtin import Solved
from farkle.game.actions import Bank, Keep
from farkle.game.state import Bot, State, options
from farkle.game.turn_order import score_to_beat
from farkle.rulebook.scoring import left_after
from farkle.text import must_be

Rule = Callable[[int, int, int, int], object]


class BankRule:
    """The kernel must stop to ask the function, so `by_policy` there takes these steps again."""

    keeper = Solved()

    def __init__(self, function: Rule) -> None:
        update_wrapper(self, function, updated=())
        self.function = function

    def piggyback(self, state: State) -> bool:
        return self.keeper.piggyback(state)

    def __call__(self, state: State) -> Keep | Bank:
        from ai.players.choosing import best_move, thrown_on

        chosen = best_move(self.keeper, state)
        if not chosen.bank or state.must_bank or options(state)[chosen.keep.dice].wins:
            return chosen.move
        left = left_after(state.dice_left - len(chosen.keep.dice), state.rules.dice)[0]
        if self.function(state.player.score, score_to_beat(state), chosen.stake, left):
            return chosen.bank
        return thrown_on(self.keeper, state, chosen)

    def __repr__(self) -> str:
        return f"bank_rule({self.function!r})"


def bank_rule(function: Rule) -> Bot:
    """Makes a bot of a function `(score, rival, stake, dice_left)` that says whether to bank.

    `rival` is the best score of the others who can still win. The bot keeps as `solved` does, and
    `stake` and `dice_left` are after that keep. `simulate` remembers its answers, and plays it in
    compiled code.
    """
    if not callable(function):
        raise must_be("function", "a function of score, rival, stake and dice_left", function)
    return BankRule(function)
