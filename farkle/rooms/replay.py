"""A room in which a saved game plays itself back."""

import asyncio

from farkle.errors import IllegalAction
from farkle.game.actions import Entry, Roll
from farkle.game.table import Table
from farkle.rooms.commands import Again, Command
from farkle.rooms.room import NewGame, Notice, Room, pause_before
from farkle.rooms.status import RoomStatus


class ReplayRoom(Room):
    def __init__(self, game: Table, pace: float) -> None:
        super().__init__()
        self._actions = [move.action for move in game.moves]
        self._table = Table(game.setup)
        self._table.watch(self.tell)
        self._pace = pace

    @property
    def table(self) -> Table:
        return self._table

    @property
    def status(self) -> RoomStatus:
        return RoomStatus(rules=self._table.state.rules, pace=self._pace)

    async def open(self) -> None:
        self.tell(NewGame(self._table))

    async def run(self) -> None:
        """Returns at the end of the record."""
        for action in self._actions:
            await asyncio.sleep(pause_before(self._table, self._pace, a_throw=type(action) is Roll))
            self._table.submit(action)
        if not self._table.state.over:
            self.tell(Notice("The record ends here, with the game unfinished."))

    async def submit(self, entry: Entry, number: int) -> None:
        raise IllegalAction("This is a replay.")

    def obey(self, command: Command) -> None:
        raise IllegalAction("This is a replay." if isinstance(command, Again) else command.not_here)

    async def close(self, *, leaving: bool) -> None:
        pass
