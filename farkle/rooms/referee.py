"""Moves one game along: throws the dice, runs the turn clock, and decides when a bot is wanted."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Protocol

from farkle.errors import IllegalAction
from farkle.game.actions import Decision, Entry
from farkle.game.history import Step
from farkle.game.table import Table, check_players_entry
from farkle.rooms.bot_runner import STAND_IN, Job
from farkle.rooms.rollers import Roller, next_throw
from farkle.rooms.room import NO_SEAT, pause_before


class Participant(Protocol):
    """Who plays a seat."""

    name: str
    bot: str | None

    @property
    def presence(self) -> str: ...


@dataclass(eq=False, slots=True)
class LocalPlayer:
    """A bot, or a person who is always there."""

    name: str
    bot: str | None = None

    @property
    def presence(self) -> str:
        return "bot" if self.bot else "here"


class Timing(Protocol):
    @property
    def pace(self) -> float: ...
    @property
    def turn_time(self) -> float: ...


class Referee:
    """The one thing that changes a table with the computer's dice, local or hosted. It never
    waits: its room calls `step` after each event and in the time asked, and gets `job` answered.
    While the room says that it is `stopped`, nothing is thrown and no bot moves."""

    def __init__(
        self,
        table: Table,
        players: Sequence[Participant],
        options: Timing,
        roller: Roller,
        now: Callable[[], float],
        stopped: Callable[[], bool],
        announce: Callable[[str], None],
        bot_moves: Sequence[int],
        moved: Callable[[Step], None],
    ) -> None:
        self.table, self.players = table, tuple(players)
        self._job: Job | None = None
        self.since = now()  # when the last move was made
        self.own_throws = False  # people throw the first dice of their turns themselves
        self.bot_moves = [0] * len(players)  # by seat: choices that a bot made for a person
        self.count_from(bot_moves)
        self._options, self._roller, self._now = options, roller, now
        self._stopped, self._announce, self._moved = stopped, announce, moved
        self._skipping = False  # a bot finishes this turn
        self._late = False  # a bot makes this move

    def count_from(self, bot_moves: Sequence[int]) -> None:
        """Go on from the count that came with a copy of the game, if it is for these seats."""
        if len(bot_moves) == len(self.players):
            self.bot_moves[:] = bot_moves

    @property
    def job(self) -> Job | None:
        return self._job if self._job and not self._stopped() else None

    @property
    def mover(self) -> Participant | None:
        state = self.table.state
        return None if state.over else self.players[state.seat]

    @property
    def to_throw(self) -> bool:
        """Is it waiting for a person to throw?"""
        if not self.own_throws or self.table.state.phase != "chance" or self._bot():
            return False
        last = self.table.last_played
        return last is None or last.ends_turn

    def play(self, player: Participant, entry: Entry, number: int, *, auto: bool = False) -> None:
        """A person's move, or with `auto` one that their own bot chose. Raises IllegalAction."""
        if player not in self.players:
            raise IllegalAction(NO_SEAT)
        check_players_entry(entry)
        self._make(entry, self.players.index(player), number, for_a_person=auto)

    def finish(self, job: Job, move: Decision) -> None:
        """A bot's answer, which is dropped if the seat's owner has got there first."""
        if self.mover and job == self._wanted() and not self._stopped():
            self._make(move, for_a_person=not self.mover.bot)

    def skip(self, player: Participant) -> None:
        if player is not self.mover:
            whose = f"it is {self.mover.name}'s" if self.mover else "the game is over"
            raise IllegalAction(f"It is not {player.name}'s turn: {whose}.")
        self._skipping = True

    def begin(self) -> None:
        """A game that is dealt or resumed opens with dice on the table, without the usual pause."""
        if self.table.state.phase == "chance" and not (self.to_throw or self._stopped()):
            self.throw_once()

    def throw_once(self) -> None:
        self._make(next_throw(self._roller, self.table.state))

    def step(self) -> float | None:
        """Do what is due, and return the seconds until something next will be."""
        if self._stopped():
            return None
        while self.table.state.phase == "chance":
            self._job = None
            if self.to_throw:
                return None
            if (pause := self._pause()) > 0:
                return pause
            self.throw_once()
        if (mover := self.mover) and self.seconds_left == 0:
            self._late = True
            self._announce(f"{mover.name} ran out of time, so a bot makes this move.")
        self._job = self._wanted()
        if self._job or not mover:
            return None
        return self._pause() if self._bot() else self.seconds_left

    @property
    def deadline(self) -> float:
        """When the turn clock runs out, if there is one."""
        return self.since + self._options.turn_time

    @property
    def seconds_left(self) -> float | None:
        """On the turn clock, if it is running."""
        if not self._options.turn_time or self.table.state.phase != "choice" or self._bot():
            return None
        return max(0.0, self.deadline - self._now())

    def _pause(self) -> float:
        table = self.table
        pause = pause_before(table, self._options.pace, a_throw=table.state.phase != "choice")
        return max(0.0, self.since + pause - self._now())

    def _bot(self) -> str | None:
        """The bot that is to make the next choice, if one is."""
        mover = self.mover
        if mover and (self._skipping or self._late or mover.presence == "covered"):
            return STAND_IN
        return mover.bot if mover else None

    def _wanted(self) -> Job | None:
        table, bot = self.table, self._bot()
        if not bot or table.state.phase != "choice" or self._pause():
            return None
        return Job.due_at(table, bot)

    def _make(
        self,
        entry: Entry,
        seat: int | None = None,
        number: int | None = None,
        *,
        for_a_person: bool = False,
    ) -> None:
        mover = self.table.state.seat
        self.bot_moves[mover] += for_a_person  # first, since the count is saved with the last move
        try:
            step = self.table.submit(entry, seat=seat, number=number)  # its watcher saves the move
        except IllegalAction:
            self.bot_moves[mover] -= for_a_person
            raise
        assert isinstance(step, Step)
        self.since = self._now()
        self._late, self._job = False, None
        self._skipping &= not step.ends_turn
        self._moved(step)
