"""A room is where a table stands: on this machine, hosted for others, or at someone else's.

The screens know only this interface, so every mode is played through the same code.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from farkle.game.actions import Entry
from farkle.game.state import Bot
from farkle.game.table import Change, Table
from farkle.rulebook.rules import Rules
from farkle.storage.config import PACE

MakeBot = Callable[[str], Bot]  # from a bot's name; quick, and raises BadInput


@dataclass(frozen=True, slots=True)
class NewGame:
    """The room has a different table: a game began, or was resumed or joined part-way."""

    table: Table


@dataclass(frozen=True, slots=True)
class Notice:
    text: str
    warning: bool = False


@dataclass(frozen=True, slots=True)
class Chat:
    name: str
    text: str


@dataclass(frozen=True, slots=True)
class Refresh:
    """Something on show has changed that is not worth a line in the log, such as a ping."""


News = Change | NewGame | Notice | Chat | Refresh


def pause_before_throw(table: Table, pace: float) -> float:
    """Twice as long between turns, so that everyone can see how the last one ended."""
    return pace * 2 if table.moves and table.moves[-1].ends_turn else pace


class Room(ABC):
    """Use: `listen`, `open`, then `run` as a task beside the screen, and always `close`."""

    def __init__(self) -> None:
        self._listeners: list[Callable[[News], None]] = []

    def listen(self, listener: Callable[[News], None]) -> None:
        self._listeners.append(listener)

    def tell(self, news: News) -> None:
        for listener in self._listeners:
            listener(news)

    def warn(self, text: str) -> None:
        self.tell(Notice(text, warning=True))

    @property
    @abstractmethod
    def table(self) -> Table | None:
        """None in a lobby."""

    @property
    @abstractmethod
    def rules(self) -> Rules: ...

    @property
    @abstractmethod
    def mine(self) -> frozenset[int]:
        """The table's seats that are played from this keyboard."""

    @property
    @abstractmethod
    def saved_at(self) -> Path | None:
        """The file that holds the whole game so far, if one does."""

    @property
    def pace(self) -> float:
        return PACE

    @property
    def hints(self) -> bool:
        """May the coach help during play?"""
        return True

    @abstractmethod
    async def open(self) -> None:
        """Get ready to be shown, or raise FarkleError with advice."""

    @abstractmethod
    async def run(self) -> None:
        """Keep the game moving until cancelled. Raises FarkleError if it can't go on."""

    @abstractmethod
    async def submit(self, entry: Entry, number: int) -> None:
        """Make this keyboard's move. Returns once it is on the table, or raises IllegalAction."""

    @abstractmethod
    def again(self) -> None:
        """Start a rematch, with the next player first, or raise IllegalAction."""

    @abstractmethod
    async def close(self, *, leaving: bool) -> None:
        """`leaving` is true if the player chose to go, and false after a signal or a failure."""
