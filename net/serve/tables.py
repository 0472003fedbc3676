"""All of a server's tables: opening them, waking them, putting them away and removing them."""

import asyncio
import os
import re
import shutil
import time
from contextlib import suppress
from functools import cache, partial
from itertools import takewhile
from pathlib import Path

from farkle.errors import BadInput, FarkleError
from farkle.rooms.bot_runner import in_background
from farkle.rooms.status import how_long_kept
from farkle.rulebook.verdicts import judged_by, trust
from farkle.storage.files import DRAFT, reason
from net.serve import journal, limits, log
from net.serve.awake import AwakeTable
from net.serve.backlog import Backlog
from net.serve.thinking import NewThinking
from net.wire.codes import ROOM_CODE, new_room_code
from net.wire.online import ServerLink
from net.wire.refusals import Reason

SUFFIX, LOCK = ".table", "server.lock"
_TABLE_FILE = re.compile(ROOM_CODE + re.escape(SUFFIX))
_DAY = 24 * 3600
_REMOVE_EVERY, _AFTER_A_CROWD = 3600.0, 30.0  # seconds
_FAILED = "This table has run into trouble on the server."


class Unavailable(FarkleError):
    """Its text is for the caller, and its `reason` for their program."""

    def __init__(self, reason: Reason, text: str) -> None:
        super().__init__(text)
        self.reason = reason


class Tables:
    """A table that is put away costs only its code: its file is not read until someone comes."""

    def __init__(self, folder: Path, url: str, letters: str, thinking: NewThinking) -> None:
        self._folder, self._url, self._letters, self._thinking = folder, url, letters, thinking
        self._last_up = folder.with_name(LOCK)  # its date is when the server last ran
        names = os.listdir(folder)
        self.codes = {name.removesuffix(SUFFIX) for name in names if _TABLE_FILE.fullmatch(name)}
        for draft in (name for name in names if name.endswith(DRAFT)):  # left by a crash
            journal.remove_draft(folder / draft)
        self.awake: dict[str, AwakeTable] = {}
        self.most = min(limits.TABLES, limits.TABLES_PER_LETTER * len(letters))
        self._resting: set[str] = set()  # those that have just failed
        self._crowd_is_in = asyncio.Event()  # until then everyone may be dialling, after a restart
        self._held: list[AwakeTable] = []  # woken by that crowd, and not yet drawn
        self._backlog = Backlog()
        self._unsynced: dict[Path, float] = {}  # since when, the oldest first
        self._closing: set[asyncio.Task[None]] = set()

    @property
    def saving(self) -> bool:
        """Is all that is played being saved, with room on the disk for more?"""
        return self._has_room() and not any(each.journal.failing for each in self.awake.values())

    def _path(self, code: str) -> Path:
        return self._folder / (code + SUFFIX)

    def _has_room(self) -> bool:
        with suppress(OSError):
            return shutil.disk_usage(self._folder).free >= limits.FREE_DISK
        return False

    async def open(self, file: journal.RoomFile) -> ServerLink:
        """The link is given out only once the table is on the drive. Raises Unavailable."""
        if len(self.codes) >= self.most:
            raise Unavailable(
                Reason.SERVER_FULL, f"This server is full: it holds {self.most:,} tables."
            )
        if not self._has_room():
            raise Unavailable(
                Reason.SERVER_FULL, "This server's disk is full, so it can't open a table."
            )
        while (code := new_room_code(self._letters)) in self.codes:
            pass
        self.codes.add(code)
        link = ServerLink(self._url, code, file.web_code)
        try:
            await in_background(partial(journal.create, self._path(code), file, str(link)))
        except OSError as error:
            self.codes.remove(code)
            log.error("a table can't be opened: %s", reason(error))
            text = f"This server can't save a new table: {reason(error)}."
            raise Unavailable(Reason.SERVER_FULL, text) from None
        kind = "a score sheet" if isinstance(file, journal.SheetFile) else "a game"
        log.info("table %s opened, for %s", code, kind)
        return link

    def exists(self, code: str) -> bool:
        """Only a code that is listed here ever becomes part of a path."""
        return code in self.awake or (code in self.codes and os.path.exists(self._path(code)))

    def wake(self, code: str) -> AwakeTable:
        """Raises Unavailable."""
        if code in self.awake:
            return self.awake[code]
        if not self.exists(code):
            raise Unavailable(
                Reason.GONE,
                f"There is no such table. Check the link or the code. {how_long_kept(limits.KEPT)}",
            )
        if code in self._resting:
            raise Unavailable(Reason.BROKEN, _FAILED)
        self._make_room()
        try:
            with judged_by(trust):
                table = AwakeTable(
                    self._path(code),
                    self._url,
                    self._thinking(),
                    self._unsynced,
                    self._failed,
                    self._backlog,
                )
        except Exception as error:
            self._note_failure(code, error)
            raise Unavailable(Reason.BROKEN, _FAILED) from None
        table.room.entrance.welcomed = cache(partial(_touch, table.journal.path))  # once will do
        self.awake[code] = table
        if not self._crowd_is_in.is_set():
            table.hold_scenes()
            self._held.append(table)
        else:
            log.info("table %s woken", code)
        return table

    def end_the_crowd(self) -> None:
        self._crowd_is_in.set()
        self.show_those_held()

    def show_those_held(self) -> None:
        held, self._held = self._held, []
        if held:
            log.info("tables %s woken", " ".join(table.code for table in held))
        for table in held:
            table.show_scenes()

    def _make_room(self) -> None:
        if len(self.awake) < limits.AWAKE:
            return
        idlest = max(self.awake.values(), key=lambda table: table.idle_for)
        if not idlest.idle_for:
            text = f"This server is full: {limits.AWAKE:,} tables are in play."
            raise Unavailable(Reason.SERVER_FULL, text)
        self._put_away(idlest)

    def _put_away(self, table: AwakeTable, why: str = "put away") -> None:
        table.meter.run(table.journal.remember)
        if self.awake.get(table.code) is table:  # unless that failed
            self._close(table)
            log.info("table %s closed: %s", table.code, why)

    def _close(self, table: AwakeTable) -> None:
        del self.awake[table.code]
        table.meter.run(table.stop)
        closing = asyncio.create_task(table.close())
        self._closing.add(closing)
        closing.add_done_callback(self._closing.discard)

    def _failed(self, table: AwakeTable, error: BaseException) -> None:
        """What is in memory can't be trusted. Its players dial again, and wake it from its file."""
        if self.awake.get(table.code) is table:
            self._note_failure(table.code, error)
            self._close(table)

    def _note_failure(self, code: str, error: BaseException) -> None:
        if isinstance(error, BadInput):
            log.error("table %s can't be read from %s. %s", code, self._path(code), error)
        else:
            log.error("table %s closed: it failed", code, exc_info=error)
        self._resting.add(code)
        loop = asyncio.get_running_loop()
        loop.call_later(limits.AFTER_A_FAILURE, self._resting.discard, code)

    # Upkeep.

    async def keep(self) -> None:
        await asyncio.gather(self._keep_tidy(), self._keep_synced(), self._keep_removing())

    async def close(self) -> None:
        for table in tuple(self.awake.values()):
            self._put_away(table, "the server is stopping")
        await asyncio.gather(*self._closing, return_exceptions=True)
        await self._sync()

    async def _keep_tidy(self) -> None:
        while True:
            await asyncio.sleep(min(limits.SYNC_EVERY, limits.IDLE))
            for table in tuple(self.awake.values()):
                if table.journal.failing:
                    table.meter.run(table.journal.retry)
                if table.idle_for > limits.IDLE and self.awake.get(table.code) is table:
                    self._put_away(table)
                    await asyncio.sleep(0)

    async def _keep_synced(self) -> None:
        while True:
            gap = limits.SYNC_EVERY / 50
            await asyncio.gather(self._sync(limits.SYNC_EVERY - gap), asyncio.sleep(gap))

    async def _sync(self, age: float = 0) -> None:
        """Each file when it is due. Syncing 1,000 at once would slow every table for a second."""
        since, unsynced = time.monotonic() - age, self._unsynced
        if paths := [*takewhile(lambda path: unsynced[path] <= since, unsynced)]:
            for path in paths:
                del unsynced[path]
            await in_background(partial(journal.sync, paths))

    async def _keep_removing(self) -> None:
        await self._crowd_is_in.wait()
        if self.awake:  # looking at 10,000 files would hold up those who have just come back
            await asyncio.sleep(_AFTER_A_CROWD)
        while True:
            for table in self.awake.values():
                if any(table.connections.welcomed()):
                    _touch(table.journal.path)
            await in_background(partial(self._allow_for_time_off, tuple(self.codes)))
            for code in await in_background(partial(self._old, tuple(self.codes))):
                if code not in self.awake and self._old((code,)):  # unless someone came meanwhile
                    self._remove(code)
                    await asyncio.sleep(0)
            await asyncio.sleep(_REMOVE_EVERY)

    def _allow_for_time_off(self, codes: tuple[str, ...]) -> None:
        """Days on which the server was off count against no table, since nobody could come."""
        now, off = time.time(), 0.0
        with suppress(OSError):
            off = now - self._last_up.stat().st_mtime
        for code in codes if off > _DAY else ():
            with suppress(OSError):
                visited = min(now, os.path.getmtime(self._path(code)) + off)
                os.utime(self._path(code), (visited, visited))
        with suppress(OSError):
            self._last_up.touch()

    def _old(self, codes: tuple[str, ...]) -> list[str]:
        oldest, found = time.time() - limits.KEPT * _DAY, []
        for code in codes:
            with suppress(OSError):
                if os.path.getmtime(self._path(code)) < oldest:
                    found.append(code)
        return found

    def _remove(self, code: str) -> None:
        with suppress(OSError):
            self._path(code).unlink()
            self.codes.remove(code)
            log.info("table %s removed: nobody came for %d days", code, limits.KEPT)


def _touch(path: Path) -> None:
    """A file's date is that of its table's last visit or move."""
    with suppress(OSError):
        os.utime(path)
