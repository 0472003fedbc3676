"""The latest game that is over or can go no further, which any phone in the room may keep."""

from farkle.errors import IllegalAction
from farkle.game.table import Table
from farkle.rooms.room import NewGame, News, Room
from farkle.storage import record
from farkle.storage.saver import file_name
from net.host.games import at_its_limit
from net.web.messages import Save
from net.wire import limits

_LARGEST = limits.BACKLOG * 3 // 4  # bytes; a link drops a phone that falls further behind


class Downloads:
    def __init__(self, room: Room) -> None:
        self.earlier = b""  # the save of a finished game that another has followed
        self.longest = limits.GAME_LENGTH  # moves, at which a game is stopped
        self._room, self._table = room, room.table
        room.listen(self._hear)

    @property
    def ready(self) -> bool:
        return bool(self.earlier or self._ended)

    @property
    def _ended(self) -> Table | None:
        table = self._room.table
        return table if table and (table.state.over or at_its_limit(table, self.longest)) else None

    def latest(self) -> Save:
        save = record.encode(table) if (table := self._ended) else self.earlier
        if not save:
            raise IllegalAction("A game can be downloaded once it is over.")
        if len(save) + save.count(b'"') + save.count(b"\n") > _LARGEST:  # as JSON escapes it
            raise IllegalAction("That game is too long to send to a phone.")
        text = save.decode()
        setup = record.read_header(text.partition("\n")[0])
        return Save(f"farkle-{file_name(setup)}", text)

    def _hear(self, news: News) -> None:
        if isinstance(news, NewGame) and news.table is not self._table:
            if self._table and self._table.state.over:
                self.earlier = record.encode(self._table)
            elif f'"{news.table.setup.id}"'.encode() in self.earlier:  # a rematch was undone
                self.earlier = b""
            self._table = news.table
