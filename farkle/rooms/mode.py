"""What sets a lesson, a ladder game or the daily game apart from a plain one, on a screen."""

from typing import NamedTuple


class Mode(NamedTuple):
    title: str
    opening: str
    what_next: str  # with `commands`, for when the game is over
    commands: tuple[str, ...]
    ending: tuple[str, ...] = ()  # in place of the usual summing-up
    practice: bool = False  # its dice are set, so it is not saved and breaks no record
    cost_of_auto: str = ""  # a warning, where a bot's moves would make the game count for less
