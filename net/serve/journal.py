"""A table's one file on a server. Lines are only added: the room as it stands, each time that it
changes, each game as a save has it, and the chat. The last room and the last game count.

A line reaches the operating system before anyone hears of it, so killing the server loses nothing.
No file is held open, and nothing here makes the event loop wait for the drive.
"""

import asyncio
import os
import secrets
import time
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import msgspec

from farkle.errors import BadInput, FarkleError
from farkle.game.table import Table
from farkle.rooms.local_file import LocalFile
from farkle.rooms.tally import Tally
from farkle.storage import record, store
from farkle.storage.appending import Appending
from farkle.storage.files import DRAFT, read_bytes, reason, sync_file, sync_folder, write_whole
from farkle.storage.json_files import UNREADABLE
from farkle.threads import on_a_thread
from net.files.last_games import LastGames
from net.files.private_file import HostFile
from net.serve import log
from net.web.log import LINES, Spoken
from net.web.qr_code import qr_code
from net.wire.protocol import PlainRules

VERSION = 1
_OUTDATED = 64 << 10  # bytes that no longer count, past which the file is written anew
_APPEND = os.O_WRONLY | os.O_APPEND | os.O_CREAT | getattr(os, "O_BINARY", 0)
_ROOM, _CHAT = b'{"journal":', b'{"chat":'  # how those lines begin


class SheetFile(LocalFile, tag_field="role", tag="sheet", kw_only=True):
    rules: PlainRules  # offered for the first game
    tally_before: Tally = Tally()  # as it stood for the previous game, to which `undo` can go back


RoomFile = HostFile | SheetFile  # in either, `web_code` is the secret in the table's link


class _Stamp(msgspec.Struct):
    journal: int


class _RoomLine(_Stamp):
    room: RoomFile
    earlier: str = ""  # the id of the finished game that the latest one followed
    qr: tuple[str, str] = ("", "")  # the link and its QR code, which would take a tenth of a waking


class _ChatLine(msgspec.Struct):
    chat: Spoken


class Contents(NamedTuple):
    room: RoomFile
    table: Table | None = None
    earlier: bytes = b""  # a save
    chat: Sequence[Spoken] = ()
    qr: tuple[str, str] = ("", "")
    outdated: int = 0  # bytes of the file that no longer count


def create(path: Path, room: RoomFile, link: str) -> None:
    """Raises OSError."""
    write_whole(path, _line(_RoomLine(VERSION, room, qr=(link, qr_code(link)))))


def read(path: Path) -> Contents:
    """Raises BadInput. What a power cut or a full disk left of a last line is cut off.
    Unlike a save in `store.load`, this has been through no editor, so any zero byte is damage."""
    found = read_bytes(path, store.LARGEST_SAVE)
    data = found.partition(b"\0")[0]
    data = data[: data.rfind(b"\n") + 1]
    line, said, games = _sorted_out(data)
    try:
        if msgspec.json.decode(line, type=_Stamp).journal > VERSION:
            raise BadInput("It was saved by a newer farkle.")
        latest = msgspec.json.decode(line, type=_RoomLine)
        chat = [msgspec.json.decode(each, type=_ChatLine).chat for each in said]
        table = record.decode(games[-1].decode())[0] if games else None
        if data != found:
            os.truncate(path, len(data))
    except (OSError, *UNREADABLE):
        raise BadInput("It is damaged.") from None
    by_id = {record.id_of(game): game for game in games} if latest.earlier else {}
    earlier = by_id.get(latest.earlier, b"")
    counted = sum(map(len, (line, earlier, *games[-1:], *said)))
    return Contents(latest.room, table, earlier, chat, latest.qr, len(data) - counted)


def _sorted_out(data: bytes) -> tuple[bytes, list[bytes], list[bytes]]:
    """The room's last line, the latest chat, and each game's save."""
    room, said = b"", []
    games: list[list[bytes]] = [[]]
    for line in data.splitlines(keepends=True):
        if not line.startswith((_ROOM, _CHAT, record.HEADER_START)):
            games[-1].append(line)
        elif line.startswith(_ROOM):
            room = line
        elif line.startswith(_CHAT):
            said.append(line)
        else:
            games.append([line])
    return room, said[-LINES:], [b"".join(lines) for lines in games[1:]]


def sync(paths: Iterable[Path]) -> None:
    """Wait until these files, which share a folder, are on the drive."""
    path = None
    for path in paths:
        with suppress(OSError), open(path, "r+b", buffering=0) as file:
            sync_file(file.fileno())
    if path:
        sync_folder(path.parent)


def remove_draft(draft: Path) -> None:
    with suppress(OSError):
        draft.unlink()


class Journal(Appending):
    """The `Saves` of a room on a server."""

    def __init__(self, path: Path, contents: Contents, unsynced: dict[Path, float]) -> None:
        super().__init__()
        # These two are for the room to set.
        self.room: Callable[[], RoomFile] = lambda: contents.room
        self.warn: store.Warn = lambda text: None
        self.path, self._unsynced, self._qr = path, unsynced, contents.qr
        self.games = LastGames(contents.table, contents.earlier)
        self._room_line = self._line_for_the_room()
        self._outdated = contents.outdated
        self._chat = [_line(_ChatLine(said)) for said in contents.chat]
        self._rewriting: asyncio.Task[None] | None = None
        self._since = bytearray()  # added while the file is being written anew
        if contents.table:
            contents.table.watch(self._moved)

    @property
    def saved_at(self) -> None:
        """No player can open this file."""

    @property
    def settled(self) -> bool:
        """Would the table lose nothing if it were put away now?"""
        return not (self.failing or self._rewriting)

    def begin(self, table: Table) -> None:
        held = len(self._saves())
        self.games.follow(table)
        self._outdated += held - len(self.games.earlier)
        table.watch(self._moved)
        self._add(record.encode(table))
        self.remember()

    def reopen(self, game: str, path: Path | None) -> Table:
        if game != record.id_of(self.games.earlier):
            raise FarkleError("A server keeps only the last two games.")
        table = record.decode(self.games.earlier.decode())[0]
        self.begin(table)
        return table

    def discard(self) -> None:
        """The next game to begin takes its place."""

    def remember(self) -> None:
        """While saving fails, only the moves queue up: `retry` adds the room as it is by then."""
        if not self.failing and (line := self._line_for_the_room()) != self._room_line:
            self._outdated += len(self._room_line)
            self._room_line = line
            self._add(line)

    def note(self, said: Spoken) -> None:
        self._chat.append(line := _line(_ChatLine(said)))
        if len(self._chat) > LINES:
            self._outdated += len(self._chat.pop(0))
        if not self.failing:
            self._add(line)

    def close(self) -> None:
        try:
            self.retry()
        finally:
            self._closed = True
            if self._rewriting:
                self._rewriting.cancel()

    def _line_for_the_room(self) -> bytes:
        return _line(_RoomLine(VERSION, self.room(), record.id_of(self.games.earlier), self._qr))

    def _saves(self) -> bytes:
        games = self.games
        return games.earlier + (record.encode(games.latest) if games.latest else b"")

    def _whole(self) -> bytes:
        return b"".join((self._room_line, *self._chat, self._saves()))

    def _add(self, data: bytes) -> None:
        if self._rewriting:
            self._since += data
        super()._add(data)
        if self._outdated > _OUTDATED and self.settled and not self._closed:
            self._outdated, self._since = 0, bytearray()
            self._rewriting = asyncio.create_task(self._rewrite(self._whole()))

    def _write(self) -> None:
        file = os.open(self.path, _APPEND, 0o600)  # this takes 51% of the time of `open`
        try:
            if not os.lseek(file, 0, os.SEEK_END):  # somebody has deleted it
                self._unwritten[:] = self._whole()
            self._write_to(file)
        finally:
            os.close(file)
        self._unsynced.setdefault(self.path, time.monotonic())

    def _failed(self, error: OSError) -> None:
        log.error("table %s can't be saved: %s", self.path.stem, reason(error))
        self.warn("The server can't save this game just now. Play goes on, and it keeps trying.")

    def _recovered(self) -> None:
        log.info("table %s is being saved again", self.path.stem)
        self.warn("The server is saving this game again.")
        self.remember()

    async def _rewrite(self, whole: bytes) -> None:
        """Play goes on meanwhile. If this fails, the old file is still good."""
        draft = self.path.with_suffix(f".{secrets.token_hex(4)}{DRAFT}")
        writing = on_a_thread(lambda: write_whole(draft, whole))
        try:
            with suppress(OSError):
                await asyncio.wrap_future(writing)
                with draft.open("ab") as file:
                    file.write(self._since)
                draft.replace(self.path)
                self._unwritten.clear()
                self._unsynced.setdefault(self.path, time.monotonic())
        finally:  # if this is cancelled, the thread has yet to make the draft
            writing.add_done_callback(lambda _: remove_draft(draft))
        self._rewriting = None


def _line(line: _RoomLine | _ChatLine) -> bytes:
    return msgspec.json.encode(line) + b"\n"
