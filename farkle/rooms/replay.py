"""A room in which a saved game plays itself back."""

import asyncio
from pathlib import Path

from farkle.errors import IllegalAction
from farkle.game.actions import Entry, Roll
from farkle.game.table import Table
from farkle.rooms.room import NewGame, Notice, Room, pause_before_throw
from farkle.rulebook.rules import Rules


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
    def rules(self) -> Rules:
        return self._table.setup.rules

    @property
    def pace(self) -> float:
        return self._pace

    @property
    def mine(self) -> frozenset[int]:
        return frozenset()

    @property
    def saved_at(self) -> Path | None:
        return None

    async def open(self) -> None:
        self.tell(NewGame(self._table))

    async def run(self) -> None:
        """Returns at the end of the record."""
        for action in self._actions:
            pause = pause_before_throw(self._table, self._pace)
            await asyncio.sleep(pause if isinstance(action, Roll) else self._pace)
            self._table.submit(action)
        if not self._table.state.over:
            self.tell(Notice("The record ends here, with the game unfinished."))

    async def submit(self, entry: Entry, number: int) -> None:
        raise IllegalAction("This is a replay.")

    def again(self, target: int | None = None, first: str | None = None) -> None:
        raise IllegalAction("This is a replay.")

    async def close(self, *, leaving: bool) -> None:
        pass
