"""What a guest knows of the room, connected or not: the game, the people and its own place."""

from collections.abc import Callable
from dataclasses import replace

from farkle.game.history import Step
from farkle.game.table import Table
from farkle.rooms.room import News
from farkle.rooms.status import Lobby
from farkle.rooms.tally import Tally
from farkle.storage.config import LONGEST_PACE, PACE
from net.guest.checks import read_roll_call, read_rules
from net.guest.connection import Connection, Stage
from net.guest.replica import Replica
from net.wire.copying import checked_name, read_tally
from net.wire.limits import Awake, Clock
from net.wire.protocol import Backup, Contact, Named, RollCall, Welcome


class KnownRoom:
    """The room as the host last described it. `Guest` adds the talk that keeps it up to date."""

    def __init__(
        self,
        name: str,
        table: Table | None,
        clock: Clock,
        save: Callable[[Table], None],
        tell: Callable[[News], None],
        backup: Backup | None,
    ) -> None:
        self.name = name
        self.replica = Replica(table, save, self._heard_of)
        self.backup = backup
        self.pin: str | None = None  # of its own certificate
        self.nonce: int | None = None
        self.hints, self.pace = False, PACE
        self.lobby = Lobby(rules=table.setup.rules) if table else Lobby()
        self.watching = self._paused = False
        self._tell = tell
        self._now = Awake(clock, 1)
        self._connection = Connection(self._now)
        self._deadline: float | None = None
        self._tally = (backup.night.tally if backup else Tally()).including(table)
        self._dealt_in: dict[str | None, tuple[str, ...]] = {}  # a roll call may be a game ahead

    @property
    def stage(self) -> Stage:
        return self._connection.stage

    @property
    def seated(self) -> bool:
        return self.stage is Stage.SEATED

    @property
    def table(self) -> Table | None:
        return self.replica.table

    @property
    def over(self) -> bool:
        return self.table is not None and self.table.state.over

    @property
    def mine(self) -> frozenset[int]:
        """Until the host has said who was dealt in, it goes by the names in its own copy."""
        names = self.dealt_in
        if not names and self.table and not self.watching:
            names = tuple(seat.name for seat in self.table.seats)
        return frozenset(n for n, name in enumerate(names) if name == self.name)

    @property
    def dealt_in(self) -> tuple[str, ...]:
        """Empty until the host has said."""
        if (table := self.table) is None:
            return ()
        names = self._dealt_in.get(table.setup.id, ())
        return names if len(names) == len(table.setup.seats) else ()

    @property
    def tally(self) -> Tally:
        return self._tally if self.over else self._tally.including(self.table)

    @property
    def paused(self) -> bool:
        return self._paused and self.seated

    @property
    def seconds_left(self) -> float | None:
        if self._deadline is None or not self.seated:
            return None
        return max(0.0, self._deadline - self._now())

    @property
    def contacts(self) -> list[Contact]:
        """The other computers at which the table may turn up."""
        known = self.backup.night.contacts if self.backup else []
        return [contact for contact in known if contact.pin != self.pin]

    @property
    def can_host(self) -> bool:
        """Does its backup list this computer, so that the others would look for the table here?"""
        return bool(self.backup and any(c.pin == self.pin for c in self.backup.night.contacts))

    # Reading the host's messages. Each raises Breach for what can't be shown or played.

    def _read_welcome(self, welcome: Welcome) -> None:
        self.name = checked_name(welcome.name)
        self.lobby = replace(self.lobby, rules=read_rules(welcome.rules))
        self.hints, self.nonce = welcome.hints, welcome.nonce
        self._read_roll_call(welcome.lobby)
        self.pace = min(welcome.pace, LONGEST_PACE)

    def _read_roll_call(self, roll: RollCall) -> None:
        earlier = self.lobby
        self.lobby = lobby = read_roll_call(roll, earlier.rules)
        if self.table is None and lobby.seats is None:  # the game that filled them is on its way
            self.lobby = replace(lobby, seats=earlier.seats)
        self.watching, self._paused = self.name in lobby.watchers, roll.paused
        self.hints = self.hints if roll.hints is None else roll.hints
        self._tally = read_tally(roll.tally or Tally())
        shown = {self.table.setup.id: self.dealt_in} if self.table else {}
        self._dealt_in = shown | {roll.game: tuple(map(checked_name, roll.dealt_in))}
        self._set_clock(roll.clock)

    def _read_name(self, named: Named) -> None:
        old, self.name = self.name, checked_name(named.name)
        for game, names in self._dealt_in.items():  # the next roll call says so too
            self._dealt_in[game] = tuple(self.name if name == old else name for name in names)

    def _set_clock(self, seconds: float | None) -> None:
        self._deadline = None if seconds is None else self._now() + seconds

    def _heard_of(self, news: News) -> None:
        """A result is counted at once, so that it is there when the ending is drawn."""
        if self.over and isinstance(news, Step):
            self._tally = self._tally.including(self.table)
        self._tell(news)
