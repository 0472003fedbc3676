"""A guest's copy of the host's game. Each move is checked by the rules, and none is trusted."""

from collections.abc import Callable

from farkle.errors import FarkleError
from farkle.game.table import Table
from farkle.rooms.room import NewGame, News, Notice
from net.wire import limits
from net.wire.checksum import Spelt, check_of
from net.wire.copying import NOT_ALLOWED, UNPLAYABLE, header_of, read_game, read_moves
from net.wire.protocol import Backup, Breach, Copy, Fetch, GameStart, Moves, OutOfOrder, Shared


class Replica:
    """Follows the host's game, move by move, and can give a host back the moves that it lacks."""

    def __init__(
        self, table: Table | None, save: Callable[[Table], None], tell: Callable[[News], None]
    ) -> None:
        self.table = table
        self._save, self._tell = save, tell
        self._target: Table | None = None  # takes the host's moves; becomes `table` once whole
        self.dealt = 0  # when the host says that this game began
        self.shared: Shared | None = None  # only for a copy that this computer hosted
        self.counted: dict[str, tuple[int, ...]] = {}  # the host's `bot_moves`, by game
        self._count = self._target_dealt = 0

    @property
    def caught_up(self) -> bool:
        table = self.table
        return table is not None and table is self._target and table.number >= self._count

    @property
    def bot_moves(self) -> tuple[int, ...]:
        return self.counted.get(self.table.setup.id, ()) if self.table else ()

    @property
    def check(self) -> int:
        return check_of(self.table.entries if self.table else ())

    def copy(self, fetch: Fetch, backup: Backup | None) -> Copy:
        """The next part of what the host lacks."""
        if (table := self.table) is None:
            raise OutOfOrder
        spelt = Spelt(table)
        moves = spelt.moves(first := spelt.first_lacking(fetch), limits.COPY_MOVES)
        people, tally = (backup.people, backup.night.tally) if backup else ((), None)
        pins = {person.dealt_as: person.pin for person in people if person.pin}
        return Copy(header_of(table.setup), first, moves, tally, pins, self.bot_moves)

    def disconnect(self) -> None:
        self._target = None

    def begin(self, game: GameStart) -> None:
        if self._target and not self._target.state.over:
            raise Breach("a new game in the middle of one")
        fresh = read_game(game.header)
        if game.first > game.count:
            raise Breach(UNPLAYABLE)
        if self.table and (self.table.setup, self.table.number) == (fresh.setup, game.first):
            self._target = self.table
        elif game.first:
            raise Breach("a game without its beginning")
        else:
            self._target = fresh
        self._count, self._target_dealt = game.count, game.dealt
        self._adopt()

    def extend(self, message: Moves) -> bool:
        """True if that brought a new move."""
        target = self._target
        if target is None or message.first > target.number:
            raise Breach("moves out of order")
        entries = read_moves(message.first, message.moves)
        before, self.counted[target.setup.id] = target.number, message.bot_moves
        for number, entry in enumerate(entries, message.first):
            if number < target.number:
                if target.entries[number] != entry:
                    raise Breach(NOT_ALLOWED)
                continue
            try:
                change = target.submit(entry)
            except FarkleError:
                raise Breach(NOT_ALLOWED) from None
            if target is self.table:
                self._tell(change)
            self._adopt()
        return target.number > before

    def _adopt(self) -> None:
        """The old copy stands until the whole of the new one has arrived and proved legal."""
        target = self._target
        if not target or target.number < self._count:
            return
        self.shared = None
        if target is not self.table:
            left = self.table
            self.table, self.dealt = target, self._target_dealt
            self._save(target)
            if left and not left.state.over and left.setup.id != target.setup.id:
                news = (
                    "The table has gone on to another game. Your last one is saved as far as it "
                    "got."
                )
                self._tell(Notice(news, warning=True))
            self._tell(NewGame(target))
