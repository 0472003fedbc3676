"""A guest's copy of the host's game. The host's word is replayed through the rules, not taken."""

from collections.abc import Callable

from farkle.errors import FarkleError
from farkle.game.notation import parse, spell
from farkle.game.table import Table
from farkle.rooms.room import NewGame, News
from farkle.storage import record
from net import limits
from net.protocol import Breach, Game, Moves, checksum


class Replica:
    def __init__(
        self, table: Table | None, save: Callable[[Table], None], tell: Callable[[News], None]
    ) -> None:
        self.table = table
        self._save, self._tell = save, tell
        self._target: Table | None = None  # where this connection's moves go
        self._count = 0

    @property
    def caught_up(self) -> bool:
        table = self.table
        return table is not None and table is self._target and table.number >= self._count

    @property
    def check(self) -> int:
        check = 0
        for entry in self.table.entries if self.table else ():
            check = checksum(spell(entry), check)
        return check

    def disconnect(self) -> None:
        self._target = None

    def begin(self, game: Game) -> None:
        if self._target and not self._target.state.over:
            raise Breach("a new game in the middle of one")
        try:
            fresh = Table(record.read_header(game.header))
        except FarkleError:
            raise Breach("a game that can't be played") from None
        if fresh.setup.kind != "network" or game.first > game.count:
            raise Breach("a game that can't be played")
        if self.table and (self.table.setup, self.table.number) == (fresh.setup, game.first):
            self._target = self.table
        elif game.first:
            raise Breach("a game without its beginning")
        else:
            self._target = fresh
        self._count = game.count
        self._adopt()

    def extend(self, message: Moves) -> bool:
        """True if that brought a new move."""
        target = self._target
        if target is None or message.first > target.number:
            raise Breach("moves out of order")
        if message.first + len(message.moves) > limits.GAME_LENGTH:
            raise Breach("more moves than a game can have")
        before = target.number
        for number, text in enumerate(message.moves, message.first):
            try:
                entry = parse(text)
                if number < target.number and target.entries[number] == entry:
                    continue
                change = target.submit(entry, number=number)
            except FarkleError:
                raise Breach("a move that the rules don't allow") from None
            if target is self.table:
                self._tell(change)
            self._adopt()
        return target.number > before

    def _adopt(self) -> None:
        """The old copy stands until the whole of the new one has arrived and proved legal."""
        target = self._target
        if target and target is not self.table and target.number >= self._count:
            self.table = target
            self._save(target)
            self._tell(NewGame(target))
