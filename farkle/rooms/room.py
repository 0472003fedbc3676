"""A room is where games are played, one after another: here, hosted, or at someone else's."""

import asyncio
import random
from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from farkle.errors import IllegalAction
from farkle.game.actions import Entry
from farkle.game.table import Change, Table
from farkle.rooms.bot_runner import STAND_IN, Bots, Job
from farkle.rooms.bot_runner import MakeBot as MakeBot
from farkle.rooms.mode import Mode
from farkle.rooms.tally import Tally
from farkle.rulebook.rules import Rules
from farkle.storage.config import PACE
from farkle.text import listed, quoted, same_name

if TYPE_CHECKING:
    from farkle.rooms.network import HostControls

PAUSED = "The game is paused. It goes on when {} pause again."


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


def find_name(typed: str, names: Sequence[str], numbered: int = 0) -> int:
    """Who is meant by a name, by its start, or by one of the first `numbered` places."""
    name = " ".join(typed.split())
    if not name:
        raise IllegalAction(f"Say who, by name: {listed(names[:12], 'or')}.")
    exact = [n for n, each in enumerate(names) if same_name(each, name)]
    seats = [n for n in range(numbered) if name.lstrip("#") == str(n + 1)]
    starts = [n for n, each in enumerate(names) if each.casefold().startswith(name.casefold())]
    if len(found := exact or seats or starts) != 1:
        here = listed(names[:12])
        raise IllegalAction(f"Nobody here is called {quoted(name)}. The names are {here}.")
    return found[0]


def first_seat(typed: str, names: Sequence[str], seed: int | None = None) -> int:
    """Who starts: the player named, or for `random` one who is drawn."""
    if same_name(typed.strip(), "random") and not any(same_name(n, "random") for n in names):
        return int(random.Random(seed).random() * len(names))
    return find_name(typed, names, len(names))


class Room(ABC):
    """Use: `listen`, `open`, then `run` as a task beside the screen, and always `close`.
    A command that can't be obeyed raises IllegalAction or BadInput, and changes nothing."""

    def __init__(self) -> None:
        self.own_throws = False  # people who share a keyboard each throw their own first dice
        self.page_url: str | None = None
        self.web_port: int | None = None  # of the page for phones, if one is served
        self.web_code = ""
        self.web_address: str | None = None  # the one of this machine's that was chosen for it
        self.patience = 0.0  # seconds for which a guest with no token waits to be let in
        self._auto = False
        self._listeners: list[Callable[[News], None]] = []
        self._news = asyncio.Event()

    def listen(self, listener: Callable[[News], None]) -> None:
        self._listeners.append(listener)

    def tell(self, news: News) -> None:
        self._news.set()
        for listener in self._listeners:
            listener(news)

    def warn(self, text: str) -> None:
        self.tell(Notice(text, warning=True))

    @property
    @abstractmethod
    def table(self) -> Table | None:
        """None before the first game."""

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

    @property
    def host(self) -> "HostControls | None":
        """What only a network table's host can do. It comes and goes as the table changes hands."""
        return None

    @property
    def mode(self) -> Mode | None:
        return None

    @property
    def tally(self) -> Tally:
        return Tally()

    @property
    def paused(self) -> bool:
        return False

    @property
    def to_throw(self) -> bool:
        """Is the table waiting for `throw`?"""
        return False

    @property
    def auto(self) -> bool:
        """Does a bot play this keyboard's seats?"""
        return self._auto

    @auto.setter
    def auto(self, on: bool) -> None:
        self._auto = on
        self.tell(Refresh())

    @abstractmethod
    async def open(self) -> None:
        """Get ready to be shown, or raise FarkleError with advice."""

    @abstractmethod
    async def run(self) -> None:
        """Keep the game moving until cancelled. Raises FarkleError if it can't go on."""

    @abstractmethod
    async def submit(self, entry: Entry, number: int) -> None:
        """Make this keyboard's move, and return once it is on the table."""

    @abstractmethod
    def again(self, target: int | None = None, first: str | None = None) -> None:
        """Start a rematch, by default to the same target and with the next player first."""

    @abstractmethod
    async def close(self, *, leaving: bool) -> None:
        """`leaving` is true if the player chose to go, and false after a signal or a failure."""

    def go_on(self) -> None:
        """Meet the next rival."""
        raise IllegalAction("There is no next rival here.")

    def throw(self) -> None:
        raise IllegalAction("The dice are not waiting to be thrown.")

    def pause(self) -> None:
        """Stop the dice, the bots and the clocks, or start them again."""
        raise IllegalAction("There is nothing to pause here.")

    def rename(self, name: str) -> None:
        raise IllegalAction("You have no seat to rename here.")

    def remember(self) -> None:  # noqa: B027  (a replay has nothing to store)
        """Store what `resume` needs beside the save."""

    async def _play_auto(self, bots: Bots) -> None:
        """Make this keyboard's moves whenever `auto` is on."""
        while True:
            self._news.clear()
            if (job := self._auto_job()) is None:
                await self._news.wait()
                continue
            move, _ = await asyncio.gather(bots.choose(job), asyncio.sleep(self.pace))
            if job == self._auto_job():
                try:
                    await self.submit(move, job.number)
                except IllegalAction:  # the link dropped, or the host's clock moved first
                    await asyncio.sleep(0.1)

    def _auto_job(self) -> Job | None:
        table = self.table
        if not self._auto or self.paused or table is None or table.state.phase != "choice":
            return None
        if table.state.seat not in self.mine:
            return None
        return Job(table.setup.id, table.number, STAND_IN, table.state)
