"""A user's bot that looks only at its own turn, so that the simulator can tabulate it."""

from collections.abc import Callable
from functools import partial, update_wrapper
from typing import Any

from farkle.game.actions import Bank, Keep
from farkle.game.state import Bot, State, changed
from farkle.text import must_be

MAY_SEE = ("showing", "stake", "dice_left", "throws_left", "sets", "minimum", "rules")


def _as_seen(state: State) -> State:
    """Faces without letters, and rules that include the seat's badge."""
    return changed(state, which=(), rules=state.own_rules)


def _answer(wants: Callable[[State], bool], state: State) -> bool:
    return wants(_as_seen(state))


class TurnBot:
    def __init__(self, function: Bot) -> None:
        update_wrapper(self, function)
        self._function = function
        if wants := getattr(function, "piggyback", None):  # a method is not copied above
            self.piggyback = wants

    def __setattr__(self, name: str, value: Any) -> None:
        """A `piggyback` sees what the bot does, even if it is given after the decorator."""
        answers = name == "piggyback" and value
        super().__setattr__(name, partial(_answer, value) if answers else value)

    def __call__(self, state: State) -> Keep | Bank:
        return self._function(_as_seen(state))

    def __repr__(self) -> str:
        return f"turn_bot({self._function!r})"


def turn_bot(function: Bot) -> Bot:
    """Marks a bot that looks only at `showing`, `stake`, `dice_left`, `sets`, `minimum`, `rules`
    and `throws_left`.

    `simulate` then asks it about each throw and stake only once, and plays it in compiled code.
    """
    if not callable(function):
        raise must_be("function", "a bot", function)
    return TurnBot(function)
