"""Moves one game along: throws the dice, runs the turn clock, and decides when a bot is wanted."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from farkle.errors import IllegalAction
from farkle.game.actions import Bank, Entry, Keep, Roll
from farkle.game.history import Move
from farkle.game.state import State
from farkle.game.table import Table
from farkle.rooms.rollers import Roller
from farkle.rooms.room import pause_before_throw
from net.host_side.roster import STAND_IN, Person
from net.limits import Clock
from net.room import HostOptions


@dataclass(frozen=True, slots=True)
class Job:
    """A move that a bot should make."""

    game: str
    number: int
    bot: str
    state: State


class Referee:
    def __init__(
        self,
        table: Table,
        players: Sequence[Person],
        options: HostOptions,
        roller: Roller,
        now: Clock,
        moved: Callable[[Move], None],
        announce: Callable[[str], None],
    ) -> None:
        self.table, self.players = table, tuple(players)
        self.job: Job | None = None
        self._options, self._roller, self._now = options, roller, now
        self._moved, self._announce = moved, announce
        self._since = now()  # when the last move was made
        self._skipping = False  # a bot finishes this turn
        self._late = False  # a bot makes this move

    @property
    def mover(self) -> Person | None:
        state = self.table.state
        return None if state.over else self.players[state.seat]

    def play(self, player: Person, entry: Entry, number: int) -> None:
        """A person's move. Raises IllegalAction."""
        if player not in self.players:
            raise IllegalAction("You have no seat in this game.")
        if not isinstance(entry, (Keep, Bank)):
            raise IllegalAction("A move is a keep or a bank: the host's computer throws the dice.")
        self._make(entry, self.players.index(player), number)

    def finish(self, job: Job, move: Keep | Bank) -> None:
        """A bot's answer, which is dropped if the seat's owner has got there first."""
        if job == self._wanted():
            self._make(move)

    def skip(self, player: Person) -> None:
        if player is not self.mover:
            whose = f"it is {self.mover.name}'s" if self.mover else "the game is over"
            raise IllegalAction(f"It is not {player.name}'s turn: {whose}.")
        self._skipping = True

    def throw(self) -> None:
        """Until there is a choice to make, without pausing."""
        while not (state := self.table.state).over and not state.showing:
            self._make(Roll(self._roller(state.dice_left)))

    def step(self) -> float | None:
        """Do what is due, and return the seconds until something next will be."""
        while (mover := self.mover) and not self.table.state.showing:
            if (pause := self._pause()) > 0:
                self.job = None
                return pause
            self._make(Roll(self._roller(self.table.state.dice_left)))
        if mover and not self._bot() and self._clock() == 0:
            self._late = True
            self._announce(f"{mover.name} ran out of time, so a bot makes this move.")
        self.job = self._wanted()
        if self.job or not mover:
            return None
        return self._pause() if self._bot() else self._clock()

    @property
    def seconds_left(self) -> float | None:
        mover = self.mover
        if not mover or not self.table.state.showing or self._bot():
            return None
        clock = self._clock()
        if mover.presence != "away":
            return clock
        grace = max(0.0, mover.due_back - self._now())
        return grace if clock is None else min(grace, clock)

    def _clock(self) -> float | None:
        allowed = self._options.turn_time
        return max(0.0, self._since + allowed - self._now()) if allowed else None

    def _pause(self) -> float:
        table, pace = self.table, self._options.pace
        pause = pace if table.state.showing else pause_before_throw(table, pace)
        return max(0.0, self._since + pause - self._now())

    def _bot(self) -> str | None:
        """The bot that is to make the next choice, if one is."""
        mover = self.mover
        if mover and (self._skipping or self._late or mover.presence == "covered"):
            return STAND_IN
        return mover.bot if mover else None

    def _wanted(self) -> Job | None:
        table, bot = self.table, self._bot()
        if not bot or not table.state.showing or self._pause():
            return None
        return Job(table.setup.id, table.number, bot, table.state)

    def _make(self, entry: Entry, seat: int | None = None, number: int | None = None) -> None:
        move = self.table.submit(entry, seat=seat, number=number)  # its watcher saves the move
        assert isinstance(move, Move)
        self._since = self._now()
        self._late, self.job = False, None
        self._skipping &= not move.ends_turn
        self._moved(move)
