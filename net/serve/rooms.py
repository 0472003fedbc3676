"""The two kinds of room on a server: a game's, and a score sheet's. Neither has a keyboard."""

import time
from dataclasses import replace
from functools import partial

import msgspec

from farkle.errors import IllegalAction
from farkle.game.actions import End, Entry, Target
from farkle.game.table import Table
from farkle.rooms.blank_sheet import BlankSheet
from farkle.rooms.bot_runner import Bots
from farkle.rooms.commands import Command
from farkle.rooms.local import LocalOptions
from farkle.rooms.local_file import LocalFile, Previous, Undone
from farkle.rooms.network import NetworkRoom
from farkle.rooms.rollers import fair_roller
from farkle.rooms.room import check_first_to_enter
from farkle.rooms.status import Lobby, RoomStatus
from farkle.rulebook.rules import Rules
from net.door.door import Door
from net.files.private_file import HostFile
from net.host.chat import Announcement
from net.host.games import too_long
from net.rooms.hosting import next_rules
from net.rooms.running import Running
from net.rooms.sheet import OpenSheet
from net.serve import limits
from net.serve.checking import once_checked
from net.serve.journal import Journal, SheetFile
from net.serve.meter import Meter
from net.serve.thinking import Thinking
from net.wire.copying import rules_from


class ServedGame(NetworkRoom):
    """It is open as soon as it is made."""

    def __init__(
        self,
        file: HostFile,
        table: Table | None,
        journal: Journal,
        thinking: Thinking,
        ways_in: Lobby,
        meter: Meter,
    ) -> None:
        super().__init__()
        self._bots = Bots(thinking.make_bot, self._warn_all, thinking.think)
        self._running = running = Running(
            file,
            next_rules(file.night, Rules()),
            store=journal,
            tell=self.tell,
            bots=self._bots,
            roller=fair_roller,
            check_game=thinking.check_game,
        )
        self.host, self.ticker = host, _ = running.host, running.ticker
        self.connect = running.connect
        host.on_a_server, host.games.longest = True, limits.LONGEST_GAME
        host.door.keys.nonce, host.door.keys.room_code = None, ""  # the four letters only ask
        journal.room, journal.warn = self._file, self._warn_all
        host.post(ways_in)
        host.resume(table, file.bot_moves)
        self.ticker.soon()

    @property
    def entrance(self) -> Door:
        return self.host.door

    @property
    def table(self) -> Table | None:
        return self.host.table

    @property
    def status(self) -> RoomStatus:
        return self.host.status

    @property
    def seconds_left(self) -> float | None:
        return self.host.games.clock

    async def open(self) -> None:
        """There is no port to open, and nobody to wait for."""

    async def run(self) -> None:
        await self.ticker.wait()

    async def submit(self, entry: Entry, number: int) -> None:
        await self._running.submit(entry, number, auto=False)

    def obey(self, command: Command) -> None:
        self.host.obey(command)

    async def take_over(self) -> None:
        raise IllegalAction("The server is the host already.")

    def announce(self, text: str) -> None:
        self.host.announce(text)

    async def close(self, *, leaving: bool) -> None:
        self.host.close(stopped=not leaving)
        self._bots.close()
        await self.ticker.stop()

    def _warn_all(self, text: str) -> None:
        self.host.announce(text, warning=True)

    def _file(self) -> HostFile:
        """The term is new at each waking, and the passes' order at each return. Both are left out,
        so that a stranger's knock, or everyone's return after a restart, writes nothing."""
        file = self._running.private
        night = msgspec.structs.replace(
            file.night, term=0, passes=dict(sorted(file.night.passes.items()))
        )
        return msgspec.structs.replace(file, night=night)


class ServedSheet(BlankSheet):
    def __init__(
        self,
        file: SheetFile,
        table: Table | None,
        journal: Journal,
        thinking: Thinking,
        ways_in: Lobby,
        meter: Meter,
    ) -> None:
        rules = rules_from(file.rules)
        super().__init__(
            rules, (), None, LocalOptions(), thinking.make_bot, None, thinking.check_game
        )
        self._saves, self._first, self._ways_in = journal, file, ways_in
        self._earlier_games_from(file)
        self._tally_before, self._meter, self._judge = file.tally_before, meter, thinking.judge
        journal.room = self._file
        journal.warn = lambda text: self.tell(Announcement(text, warning=True))
        if table:
            self._blank = False
            self._take_up(table)
        self._sheet = OpenSheet(self, thinking.query, limits.USUAL_OPTIONS)

    @property
    def entrance(self) -> Door:
        return self._sheet.door

    @property
    def status(self) -> RoomStatus:
        return replace(super().status, lobby=self._ways_in)

    async def submit(self, entry: Entry, number: int) -> None:
        why = too_long(self._table, limits.LONGEST_GAME)
        if why and not isinstance(entry, End):
            raise IllegalAction(f'{why} Use "end" to finish it.')
        if isinstance(entry, Target):  # its slow checks are a worker's, as a command's are
            game = self._table.setup.id
            await once_checked(partial(self._check_target, entry.points), self._judge)
            check_first_to_enter(self._table, game, number)
        began = time.thread_time()
        try:
            await super().submit(entry, number)
        finally:
            self._meter.count_since(began)  # an edit replays every later turn

    async def close(self, *, leaving: bool) -> None:
        await self._sheet.close(stopped=not leaving)
        await self._ticker.stop()

    def _follow_with(
        self, rematch: Table, target_chosen: bool, undone: tuple[Undone, ...] = ()
    ) -> None:
        self._tally_before = self._earlier
        super()._follow_with(rematch, target_chosen, undone)

    def _file_of(self, previous: Previous) -> LocalFile:
        return LocalFile(tally=self._tally_before)

    def _file(self) -> SheetFile:
        file = msgspec.structs.replace(self._first, tally_before=self._tally_before)
        self._earlier_games_into(file)
        return file
