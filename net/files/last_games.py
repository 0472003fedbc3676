"""What a room still has of its games: the latest, and the last finished one before that."""

from dataclasses import dataclass

from farkle.game.table import Table
from farkle.rooms.room import is_sequel
from farkle.storage import record


@dataclass(slots=True)
class LastGames:
    latest: Table | None = None
    earlier: bytes = b""  # a save, which takes far less memory than its table

    def follow(self, table: Table) -> None:
        """This game is now the room's latest."""
        if table is self.latest:
            return
        if table.setup.id == record.id_of(self.earlier):  # a rematch was undone
            self.earlier = b""
        elif self.latest and is_sequel(table, self.latest):
            self.earlier = record.encode(self.latest)
        self.latest = table
