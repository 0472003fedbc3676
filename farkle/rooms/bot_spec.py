"""A bot's name, taken apart: one of the built-in bots, or a function in somebody's module."""

import re
from collections.abc import Callable, Iterable, Sequence, Sized
from typing import NamedTuple

from farkle.game.table import Seat
from farkle.text import LONGEST_NAME, unused_name

NO_BOT = "none"  # in place of a name, to play alone

# `threshold:lots` is a mistyped number, and names no function.
_MODULE = re.compile(r"(?!threshold\s*:)(.*?):\s*[^\W\d]", re.IGNORECASE)


class BotSpec(NamedTuple):
    """The spelling alone says which it is, so only a name with a `module` can load any code."""

    name: str
    kind: str = ""  # of a built-in bot, in lower case
    settings: tuple[str, ...] = ()
    module: str = ""
    function: str = ""  # in that module

    @classmethod
    def parse(cls, name: str) -> "BotSpec":
        name = name.strip()
        if (own := _MODULE.match(name)) and own[1]:
            function, *given = name[len(own[1]) + 1 :].split(":")
            return cls(name, "", tuple(given), own[1], function)
        kind, *settings = (part.strip() for part in name.lower().split(":"))
        return cls(name, kind, tuple(settings))

    def may_be_seated(self, *, at_the_host: bool) -> bool:
        """One from a file runs code on the host's computer, so only its keyboard may ask."""
        return at_the_host or not self.module


def bot_seat(bot: str, taken: Iterable[str]) -> Seat:
    """A seat named after its bot: `Rookie`, `Threshold 300`, or a user's function's name."""
    spec = BotSpec.parse(bot)
    name = f"{spec.function or spec.kind} {':'.join(spec.settings)}"
    return Seat(unused_name(name[:LONGEST_NAME].strip().capitalize(), taken), spec.name)


def without_none(bots: Iterable[str]) -> list[str]:
    return [bot for bot in bots if bot.strip().lower() != NO_BOT]


def bots_to_seat(people: Sized, bots: Sequence[str], usual: Callable[[], str]) -> list[str]:
    return without_none([usual()] if meets_usual_bot(people, bots) else bots)


def meets_usual_bot(people: Sized, bots: Sized) -> bool:
    """Someone who names no company, not even `none`, plays against their usual bot."""
    return len(people) < 2 and not len(bots)
