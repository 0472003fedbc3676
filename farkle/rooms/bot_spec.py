"""A bot's name, taken apart: one of the built-in bots, or a function in somebody's module."""

import re
from collections.abc import Iterable
from typing import NamedTuple

NO_BOT = "none"  # in place of a name, to play alone

# `threshold:lots` is a mistyped number, and names no function.
_MODULE = re.compile(r"(?!threshold\s*:)(.*?):\s*[^\W\d]", re.IGNORECASE)


class BotSpec(NamedTuple):
    """The spelling alone says which it is, so only a name with a `module` can load any code."""

    name: str
    kind: str = ""  # of a built-in bot, in lower case
    settings: tuple[str, ...] = ()
    module: str = ""

    @classmethod
    def parse(cls, name: str) -> "BotSpec":
        name = name.strip()
        if (own := _MODULE.match(name)) and own[1]:
            return cls(name, module=own[1])
        kind, *settings = (part.strip() for part in name.lower().split(":"))
        return cls(name, kind, tuple(settings))


def without_none(bots: Iterable[str]) -> list[str]:
    return [bot for bot in bots if bot.strip().lower() != NO_BOT]
