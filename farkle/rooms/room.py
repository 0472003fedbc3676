"""A room is where games are played, one after another: here, hosted, or at someone else's."""

import asyncio
import random
import re
from abc import ABC, abstractmethod
from collections.abc import Awaitable, Callable, Sequence

from farkle.errors import IllegalAction
from farkle.frozen import Frozen
from farkle.game.actions import Entry, Rename
from farkle.game.table import Change, Seat, Table
from farkle.rooms.bot_runner import STAND_IN, Bots, Job
from farkle.rooms.commands import Command
from farkle.rooms.status import RoomStatus
from farkle.rulebook.playable import playable_with
from farkle.rulebook.rules import Rules
from farkle.storage.store import PrivateFile
from farkle.text import find_name, new_name, same_name

CheckGame = Callable[[Rules, Sequence[Seat]], None]  # raises BadInput if it can't be played

NOT_STARTED = "The game has not started yet."
NO_SEAT = "You are only watching: you have no seat in this game."


def any_game(rules: Rules, seats: Sequence[Seat]) -> None:
    """The `CheckGame` that finds no fault."""


def check_next_game(rules: Rules, seats: Sequence[Seat], check_game: CheckGame) -> None:
    """Raises BadInput. Each seat's dice come first, since `check_game` may play with them."""
    for seat in seats:
        playable_with(rules, seat.loadout)
    check_game(rules, seats)


class NewGame(Frozen):
    """The room has a different table: a game began, or was resumed or joined part-way."""

    table: Table


class Notice(Frozen):
    text: str
    warning: bool = False


class Chat(Frozen):
    name: str
    text: str


class Refresh(Frozen):
    """Something on show has changed that is not worth a line in the log, such as a ping."""


News = Change | NewGame | Notice | Chat | Refresh


def pause_before(table: Table, pace: float, *, a_throw: bool) -> float:
    """Twice as long between turns, so that everyone can see how the last one ended."""
    return pace * 2 if a_throw and (last := table.last_played) and last.ends_turn else pace


def find_seat(typed: str, seats: Sequence[Seat], numbered: int) -> int:
    """`find_name`, where a bot also answers to what it was asked for as: Dicey to `solved`."""
    asked_for = [
        n for n, seat in enumerate(seats) if seat.bot and same_name(seat.bot, typed.strip())
    ]
    if asked_for and not _is_a_name(typed, seats):
        return asked_for[0]
    return find_name(typed, [seat.name for seat in seats], numbered)


def _is_a_name(typed: str, seats: Sequence[Seat]) -> bool:
    return any(same_name(seat.name, typed.strip()) for seat in seats)


def first_seat(typed: str, seats: Sequence[Seat], seed: int | None = None) -> int:
    """Who starts: the player or bot named, or for `random` one who is drawn."""
    if same_name(typed.strip(), "random") and not _is_a_name(typed, seats):
        return int(random.Random(seed).random() * len(seats))
    return find_seat(typed, seats, len(seats))


def next_order(
    seats: Sequence[Seat | None], first: str | None, *, rematch: bool, seed: int | None = None
) -> list[int]:
    """The places in `seats` of those who play next, in order. None is someone who has left.
    Unless `first` says who starts, a rematch moves along one."""
    staying = {n: seat for n, seat in enumerate(seats) if seat}
    lead = int(rematch)
    if first is not None and staying:
        lead = list(staying)[first_seat(first, list(staying.values()), seed)]
    return sorted(staying, key=lambda n: n < lead)


def being_played(table: Table | None) -> bool:
    return table is not None and not table.state.over


def check_over(table: Table) -> None:
    """Raises IllegalAction if it is too early for the next game."""
    if not table.state.over:
        how = ', or "end" it here' if table.setup.kind == "score" else ""
        raise IllegalAction(f"Finish this game first{how}.")


def is_sequel(table: Table, last: Table) -> bool:
    """Does this game come after the `last`, where a copy or a newer deal would replace it?"""
    return last.state.over and last.setup.id != table.setup.id


def renaming(old: str, typed: str) -> Rename:
    """The engine must accept a rename to the same name, as old saves hold some. A room does not."""
    if (name := new_name(typed)) == old:
        raise IllegalAction(f"The name is {name} already.")
    return Rename(old, name)


def check_first_to_enter(sheet: Table, game: str, number: int, line: str = "") -> None:
    """Refuses the slower of two people who write on one score sheet. `line` is their entry."""
    if not sheet.is_current(game, number):
        yours = f"your {line}" if re.fullmatch(r"[\d+, ]+|farkle", line) else "yours"
        raise IllegalAction(f"Someone else entered something first, so {yours} was not entered.")


class Room(ABC):
    """Use: `listen`, `open`, then `run` as a task beside the screen, and always `close`.

    A screen reads `table` and `status`. It makes moves with `submit`, and asks for everything else
    with `obey`. If they refuse, they raise IllegalAction or BadInput and change nothing.
    """

    def __init__(self) -> None:
        self.own_throws = False  # people who share a keyboard each throw their own first dice
        self.page_url: str | None = None
        self.page_qr = ""  # of that address, if it was made beforehand
        self.web_port: int | None = None  # of the page for phones, if one is served
        self.web_code = ""
        self.web_address: str | None = None  # which of this machine's addresses serves the page
        self.patience = 0.0  # seconds for which a guest with no token waits to be let in
        self._auto = False
        self._listeners: list[Callable[[News], None]] = []
        self._news = asyncio.Event()

    def listen(self, listener: Callable[[News], None]) -> None:
        self._listeners.append(listener)

    def stop_listening(self, listener: Callable[[News], None]) -> None:
        self._listeners = [each for each in self._listeners if each != listener]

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
    def status(self) -> RoomStatus:
        """It is built at each reading, so read it once for each thing that is drawn."""

    @property
    def seconds_left(self) -> float | None:
        """Until a bot makes the move that is due. Of the status, only this changes at each move."""
        return self.status.seconds_left

    @property
    def keeps_score(self) -> bool:
        """Is this a score sheet for real dice? One that is blank has no table yet."""
        return self.table is not None and self.table.setup.kind == "score"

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
    def obey(self, command: Command) -> None:
        """Do what this keyboard's player asks. A guest may hear of a refusal later, in a notice."""

    @abstractmethod
    async def close(self, *, leaving: bool) -> None:
        """`leaving` is true if the player chose to go, and false after a signal or a failure."""

    def remember(self) -> None:  # noqa: B027  (a replay has nothing to store)
        """Store what `resume` needs beside the save."""

    def page_from(self, private: PrivateFile) -> None:
        """Serve the page where it was before, so that phones find it again."""
        self.web_port, self.web_code = private.web_port, private.web_code
        self.web_address = private.web_address

    def page_into(self, private: PrivateFile) -> None:
        private.web_port, private.web_code = self.web_port, self.web_code
        private.web_address = self.web_address

    async def _play_auto(self, bots: Bots) -> None:
        """Make this keyboard's moves whenever `auto` is on."""
        while True:
            self._news.clear()
            if (job := self._auto_job()) is None or (table := self.table) is None:
                await self._news.wait()
                continue
            pause = pause_before(table, self.status.pace, a_throw=False)
            move, _ = await asyncio.gather(bots.choose(job), asyncio.sleep(pause))
            if job == self._auto_job():
                try:
                    await self.submit(move, job.number)
                except IllegalAction:  # the link dropped, or the host's clock moved first
                    await asyncio.sleep(0.1)

    def _auto_job(self) -> Job | None:
        table = self.table
        if not self._auto or table is None or table.state.phase != "choice":
            return None
        status = self.status
        if status.paused or table.state.seat not in status.mine:
            return None
        return Job.due_at(table, STAND_IN)


async def submit_unless_doubted(
    room: Room, entry: Entry, made_at: tuple[str, int], doubt: Awaitable[str | None], line: str = ""
) -> str:
    """Gives the coach's doubt, if it has one. `made_at` is the game's id and the move's number."""
    found = await doubt
    if room.keeps_score and room.table:  # someone else may have been quicker than the coach
        check_first_to_enter(room.table, *made_at, line)
    if not found:
        await room.submit(entry, made_at[1])
    return found or ""
