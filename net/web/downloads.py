"""The latest game that is over, which any phone in the room may keep."""

from farkle.errors import IllegalAction
from farkle.game.table import Table
from farkle.rooms.room import NewGame, News, Room
from farkle.storage import record
from farkle.storage.saver import file_name
from net.files.last_games import LastGames
from net.web.messages import Save
from net.wire import limits
from net.wire.encoding import encode

_LARGEST = limits.BACKLOG * 3 // 4  # bytes; a link drops a phone that falls further behind


class Downloads:
    def __init__(self, room: Room, games: LastGames | None = None) -> None:
        """A server's room has `games` from its file."""
        self._room, self._games = room, games or LastGames(room.table)
        room.listen(self._hear)

    @property
    def ready(self) -> bool:
        return bool(self._games.earlier or self._ended)

    @property
    def _ended(self) -> Table | None:
        table = self._room.table
        return table if table and table.state.over else None

    def latest(self) -> Save:
        save = record.encode(table) if (table := self._ended) else self._games.earlier
        if not save:
            raise IllegalAction("A game can be downloaded once it is over.")
        text = save.decode()
        setup = record.read_header(text.partition("\n")[0])
        if len(encode(message := Save(f"farkle-{file_name(setup)}", text))) > _LARGEST:
            raise IllegalAction("That game is too long to send to a phone.")
        return message

    def _hear(self, news: News) -> None:
        if isinstance(news, NewGame):
            self._games.follow(news.table)
