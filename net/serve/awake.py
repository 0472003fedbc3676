"""One table while it is in memory: its room, its file, and the sockets that reach it."""

import asyncio
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

from farkle.rooms.room import Chat, News
from farkle.rooms.status import Lobby
from net.files.private_file import HostFile
from net.serve import journal, limits
from net.serve.backlog import Backlog
from net.serve.callers import cant_be_overheard
from net.serve.checking import CommandQueue, HelloQueue
from net.serve.meter import Meter
from net.serve.rooms import ServedGame, ServedSheet
from net.serve.thinking import Thinking
from net.web.downloads import Downloads
from net.web.link import SocketLink
from net.web.phones import Phones
from net.wire.online import ServerLink


class AwakeTable:
    def __init__(
        self,
        path: Path,
        url: str,
        thinking: Thinking,
        unsynced: dict[Path, float],
        failed: Callable[["AwakeTable", BaseException], None],
        backlog: Backlog,
    ) -> None:
        """Raises BadInput if its file can't be read."""
        contents = journal.read(path)
        file, table, self.code = contents.room, contents.table, path.stem
        self.journal = journal.Journal(path, contents, unsynced)
        link = str(ServerLink(url, self.code, file.web_code))
        letters = self.code if isinstance(file, HostFile) else None  # nobody can ask at a sheet
        ways_in = Lobby(room_code=letters, link=link, kept=limits.KEPT)
        self.meter = Meter(lambda error: failed(self, error))
        parts = table, self.journal, thinking, ways_in, self.meter
        self.room = room = (
            ServedGame(file, *parts) if isinstance(file, HostFile) else ServedSheet(file, *parts)
        )
        room.page_url, door = link, room.entrance
        if contents.qr[0] == link:  # unless the server has a new address
            room.page_qr = contents.qr[1]
        door.keys.invite = file.web_code
        self._hellos = HelloQueue(door, thinking.judge, partial(failed, self))
        self._commands = CommandQueue(door, thinking.judge, partial(failed, self), self._hellos)
        door.take_command, door.take_hello = self._commands.take, self._hellos.take
        self.connections = door.connections
        # Each new ping time would be sent to the whole table, which costs as much as a move.
        self.connections.timed = False
        self.connections.private = cant_be_overheard(url)
        downloads = Downloads(room, self.journal.games)
        self._phones = Phones(
            room, door, thinking.advise, thinking.summarise, thinking.offered, self.meter, downloads
        )
        if isinstance(room, ServedGame):
            room.ticker.when_due = backlog.add
        self._phones.log.carry_on(contents.chat)
        room.listen(self._keep_chat)
        self._links: set[SocketLink] = set()
        self._empty_since = time.monotonic()
        self._running = asyncio.create_task(self._run(failed))

    @property
    def idle_for(self) -> float:
        """Seconds for which it could have been put away."""
        busy = self._links or not self.journal.settled
        return 0 if busy else time.monotonic() - self._empty_since

    def hold_scenes(self) -> None:
        """Unless a clock would run on a turn that nobody is shown."""
        room = self.room
        self._phones.held = isinstance(room, ServedGame) and not room.host.games.options.turn_time

    def show_scenes(self) -> None:
        self._phones.stop_holding()

    async def visit(self, link: SocketLink, caller: str, *, terminal: bool) -> None:
        self._links.add(link)
        try:
            if terminal and isinstance(self.room, ServedGame):
                await self._feed(self.room, link, caller)
            else:
                await self._phones.visit(link, caller, "")
        finally:
            self._links.remove(link)
            self._empty_since = time.monotonic()

    def stop(self) -> None:
        """The table stops with its file, or a last move could be shown and never saved."""
        self._commands.close()
        self._hellos.close()
        try:
            if isinstance(self.room, ServedGame):
                self.room.host.close(stopped=True)
        finally:
            self.journal.close()

    async def close(self) -> None:
        """Everyone is told to dial again."""
        self._running.cancel()
        try:
            await self.room.close(leaving=False)
        finally:
            self._phones.close()
            for link in self._links:
                link.finish()

    def _keep_chat(self, news: News) -> None:
        """In a game that lasts a week, it is mostly read by someone who comes later."""
        if isinstance(news, Chat):
            self.journal.note((self._phones.log.count, news.name, news.text))

    async def _run(self, failed: Callable[["AwakeTable", BaseException], None]) -> None:
        try:
            await self.room.run()
        except Exception as error:
            failed(self, error)

    async def _feed(self, room: ServedGame, link: SocketLink, caller: str) -> None:
        """A terminal speaks as it does on the LAN, and keeps its own copy of the game."""
        received, drop = room.connect(link, caller, nearby=True)
        try:
            await link.run(received, self.meter)
        finally:
            drop()
