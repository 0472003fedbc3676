"""The computer's players, by name."""

import importlib
import os
import random
import re
import sys
from abc import abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache

from ai.points.goal import chase
from ai.points.policy import Choices, Mark, Playbook, mark_for
from ai.points.turn import Play, best_turn, break_even, long_run, may_bank, menus, plays
from farkle.errors import BadInput
from farkle.game.actions import Bank, Keep
from farkle.game.engine import legal_actions
from farkle.game.state import Bot, State
from farkle.rulebook.odds import dice_after
from farkle.rulebook.rules import MOST_POINTS, Rules
from farkle.rulebook.scoring import keeps
from farkle.text import nearest, number, printable, quoted

BOT_NAMES = ("rookie", "threshold:300", "myopic", "solved", "perfect")

_KINDS = [name.partition(":")[0] for name in BOT_NAMES]
_OWN = re.compile(r"((?:[^\W\d][\w-]*\.)*[^\W\d][\w-]*):([^\W\d]\w*)(?::([^:]+))?")


class Greedy(Playbook):
    """Takes the keep that pays most, and banks it if that reaches the target or is `enough`."""

    @abstractmethod
    def enough(self, rules: Rules, held: int, left: int) -> bool:
        """Is this a stake to bank, when `left` dice would be thrown next?"""

    def usual(
        self, rules: Rules, minimum: int, farkles: int, stake: int, count: int, choices: Choices
    ) -> Play:
        points, size, _ = plays(choices)[0]
        held, left = stake + points, dice_after(rules, count, size)
        allowed = held >= minimum and may_bank(rules, count, size)
        return Play(points, size, allowed and self.enough(rules, held, left))

    def closing(
        self, rules: Rules, mark: Mark, short: int, count: int, choices: Choices
    ) -> Play | None:
        most = plays(choices)[0]
        return most if may_bank(rules, count, most.size) else None


@lru_cache(maxsize=64)
def _always_hot(rules: Rules) -> bool:
    return all(left == rules.dice for _, left, _ in menus(rules)[rules.dice].options)


@dataclass(frozen=True)
class Threshold(Greedy):
    points: int
    dice: int = 6

    def enough(self, rules: Rules, held: int, left: int) -> bool:
        # Where every keep is hot dice, waiting for anything else would mean never banking.
        cool = left < rules.dice and left <= self.dice
        return held >= self.points and (cool or _always_hot(rules))


@dataclass(frozen=True)
class Myopic(Greedy):
    def enough(self, rules: Rules, held: int, left: int) -> bool:
        return held >= break_even(rules, left)


@dataclass(frozen=True)
class Solved(Playbook):
    """Plays for the most points, until the game's end is in sight."""

    reads_the_table = True

    def usual(
        self, rules: Rules, minimum: int, farkles: int, stake: int, count: int, choices: Choices
    ) -> Play:
        cost = long_run(rules).costs[farkles] if rules.farkle_penalty else 0
        return best_turn(rules, minimum, cost).best(stake, count, choices)

    def closing(
        self, rules: Rules, mark: Mark, short: int, count: int, choices: Choices
    ) -> Play | None:
        if mark is Mark.TARGET:  # rivals will reply, so every further point still counts
            return None
        if mark is Mark.TIE:
            return chase(rules, short, level=1 / 2).best(short, count, choices)
        banks = (play for play in plays(choices) if play.bank and play.points >= short)
        there = next((play for play in banks if may_bank(rules, count, play.size)), None)
        if mark is Mark.WIN:
            return there
        if there:
            return None if mark is Mark.LEAD else there
        return chase(rules, short).best(short, count, choices)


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
        held = state.stake + options[dice].points
        left = dice_after(state.rules, state.dice_left, len(dice))
        mark, goal = mark_for(state)
        if mark >= Mark.LEAD or (mark and held >= goal):
            content = held >= goal
        else:
            # A mood of 1 is about right. A beginner is anywhere from timid to reckless.
            mood = 0.25 * 8 ** self._chance()
            content = held >= mood * min(break_even(state.rules, left) + 250, 1500)
        return Bank(dice) if content and Bank(dice) in legal_actions(state) else Keep(dice)


def built_in(name: str) -> str | None:
    """The kind of bot that a name asks for, unless it is somebody's own."""
    kind = name.lower().partition(":")[0].strip()
    return kind if kind in _KINDS else None


def make_bot(
    name: str, *, seed: int | None = None, progress: Callable[[float], None] | None = None
) -> Bot:
    """The bot of that name. `progress` hears from a bot that has long work to do."""
    kind, colon, settings = (part.strip() for part in name.lower().partition(":"))
    if not built_in(name):
        return _own_bot(name.strip())
    if kind == "threshold":
        return _threshold(settings)
    if colon:
        raise BadInput(f"The bot {kind} takes no settings; not {quoted(name)}.")
    if kind == "perfect":
        from ai.players.perfect import perfect

        return perfect(progress)
    return Rookie(seed) if kind == "rookie" else Myopic() if kind == "myopic" else Solved()


def _threshold(settings: str) -> Threshold:
    parts = settings.split(":")
    if not settings or len(parts) > 2:
        raise BadInput("Write threshold:POINTS or threshold:POINTS:DICE, like threshold:300.")
    try:
        bot = Threshold(*map(number, parts))
    except BadInput as error:
        raise BadInput(f"threshold:POINTS[:DICE]: {error}") from None
    if not 0 <= bot.points <= MOST_POINTS:
        raise BadInput(f"A threshold's points must be from 0 to {MOST_POINTS:,}.")
    if not 1 <= bot.dice <= 6:
        raise BadInput("A threshold's dice must be from 1 to 6.")
    return bot


def _unknown(name: str) -> BadInput:
    if name.endswith(".py") or ".py:" in name or "/" in name or "\\" in name:
        advice = "For the function play in mine.py, in this folder, write mine:play."
    elif guess := nearest(name.lower().partition(":")[0], _KINDS):
        advice = f"Did you mean {BOT_NAMES[_KINDS.index(guess)]}?"
    else:
        advice = (
            "The bots are rookie, threshold:POINTS, myopic, solved, perfect, "
            "and your own as package.module:function."
        )
    return BadInput(f"There is no bot called {quoted(name)}. {advice}")


def _own_bot(name: str) -> Bot:
    if not (match := _OWN.fullmatch(name)) or ".py:" in name:
        raise _unknown(name)
    module, function, setting = match.groups()
    # Last, so that a stray file in this folder never stands in for a library.
    if (here := os.getcwd()) not in sys.path:
        sys.path.append(here)
    try:
        found = importlib.import_module(module)
    except (Exception, SystemExit) as error:  # a user's module can fail in any way
        missing = isinstance(error, ModuleNotFoundError) and error.name
        if missing and f"{module}.".startswith(f"{missing}."):
            cause = f"there is no module {missing}, installed or in this folder"
        else:
            cause = printable(f"{type(error).__name__}: {error}"[:200])
        raise BadInput(f"The bot {quoted(name)} can't be loaded: {cause}.") from None
    bot: Bot | None = getattr(found, function, None)
    if not callable(bot):
        guess = nearest(function, [key for key, value in vars(found).items() if callable(value)])
        advice = f" Did you mean {module}:{guess}?" if guess else ""
        where = getattr(found, "__file__", None) or module
        raise BadInput(f"There is no function {function} in {where}.{advice}")
    return _made_by(bot, name, number(setting)) if setting else bot


def _made_by(maker: Callable[..., object], name: str, setting: int) -> Bot:
    """`module:function:NUMBER` names the bot that function(NUMBER) returns."""
    try:
        bot = maker(setting)
    except (Exception, SystemExit) as error:
        cause = printable(f"{type(error).__name__}: {error}"[:200])
        raise BadInput(f"The bot {quoted(name)} can't be made: {cause}.") from None
    if not callable(bot):
        raise BadInput(f"For {quoted(name)}, the function must take the number and return a bot.")
    return bot
