"""Keeps a table's file up to date, a line for each move. A failing disk never stops play."""

import os
import stat
import threading
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from io import FileIO
from itertools import count
from pathlib import Path
from typing import Protocol, Self

import msgspec

from farkle.errors import BadInput, FarkleError
from farkle.game.table import Setup, Table
from farkle.storage import record, store
from farkle.storage.appending import Appending
from farkle.storage.files import (
    cant_save,
    changing,
    lock,
    make_folder,
    read_bytes,
    saving,
    sync_file,
    sync_folder,
    write_whole,
)
from farkle.storage.folders import saves_folder
from farkle.storage.json_files import JsonWriter
from farkle.text import shell_words

SYNC_EVERY = 1.0  # seconds


def check_free(path: Path | None) -> None:
    """Refuse a `--save` file that already holds something."""
    with suppress(OSError):
        if path and (path.is_dir() or path.is_fifo() or path.stat().st_size):
            raise BadInput(
                f"{path} already exists, and --save never replaces a file. "
                f"Choose another name, or go on with that game: "
                + shell_words("farkle", "resume", str(path))
            )


def check_idle(path: Path) -> None:
    if store.in_use(path):
        raise FarkleError(f"Another farkle is playing {path} right now. Quit that one first.")


def copy(path: Path, wanted: Path, warn: store.Warn) -> None:
    """Put a saved game, with its private file, where `--save` asks for it."""
    check_idle(path)
    check_free(wanted)
    table = store.load(path, warn)
    with saving(wanted):
        write_whole(wanted, record.encode(table))
        if (private := store.private_file(path)).exists():
            write_whole(store.private_file(wanted), private.read_bytes())


def to_go_on_in(path: Path, wanted: Path | None, warn: store.Warn) -> Path:
    """The file in which a resumed game is played: its own, or a copy where `--save` asks."""
    if not wanted or wanted.resolve() == path.resolve():
        return path
    copy(path, wanted, warn)
    return wanted


@contextmanager
def _alone_with(path: Path) -> Iterator[None]:
    """Hold this from reading a save to locking it, or another farkle may write over it.
    A lock that can't be had stops no game."""
    with ExitStack() as stack:
        with suppress(OSError):
            stack.enter_context(changing(path))
        yield


class Saver(Appending):
    """Each line reaches the operating system before the table's later watchers hear of the move,
    so killing the program loses nothing. Waiting for the drive itself is left to a thread."""

    def __init__(self, table: Table, path: Path, warn: store.Warn) -> None:
        super().__init__()
        self.path = path
        self.files_opened = 0
        self._table, self._warn = table, warn
        self._file: FileIO | None = None
        self._stop_syncing = threading.Event()
        self._dirty = False
        self._had_a_name = False  # some file systems count no names for any file
        self._device = False  # such as /dev/null, which keeps nothing and is anyone's to use
        table.watch(self._moved)

    @classmethod
    def begin(cls, table: Table, wanted: Path | None, warn: store.Warn) -> Self:
        """Save a new game, at `wanted` or else in the saves folder. A taken name gets a number."""
        saver = cls(table, wanted or saves_folder() / file_name(table.setup), warn)
        saver._add(record.encode(table))
        return saver

    @classmethod
    def reopen(cls, path: Path, warn: store.Warn) -> tuple[Table, Self]:
        """Load a saved game and go on saving to the same file."""
        with _alone_with(path):
            check_idle(path)
            table = store.load(path, warn)
            return table, cls.over(table, path, warn)

    @classmethod
    def over(cls, table: Table, path: Path, warn: store.Warn) -> Self:
        """Save a game in the file of an earlier copy, which stays whole if that fails."""
        saver = cls(table, path, warn)
        whole = record.encode(table)
        try:
            if path.read_bytes() != whole:  # behind, torn, in an older version, or from an editor
                write_whole(path.resolve(), whole)
            if not saver._claim(path, empty=False):
                raise FarkleError(f"Another farkle has just opened {path}.")
        except OSError as error:
            saver.path = saves_folder() / file_name(table.setup)
            warn(f"{cant_save(path, error)} The game goes on in {saver.path}.")
            saver._add(whole)
        return saver

    @property
    def saved_at(self) -> Path | None:
        """The file that holds the whole game so far, if one does."""
        return None if self.failing or self._device else self.path

    def close(self) -> None:
        if self._closed:
            return
        self.retry()
        self._closed = True
        self._stop_syncing.set()
        if self._file:
            with suppress(OSError), self._file as file:
                sync_file(file.fileno())

    def _write(self) -> None:
        try:
            if self._file and self._had_a_name and not os.fstat(self._file.fileno()).st_nlink:
                self._find_a_file(self._file)
            file = (self._file or self._create()).fileno()
            if os.fstat(file).st_size + len(self._unwritten) > store.LARGEST_SAVE:
                raise OSError(f"a save holds {store.LARGEST_SAVE >> 20} MiB, and this one is full")
            self._write_to(file)
        except OSError:
            self._drop_if_headless()
            raise
        self._dirty = True

    def _failed(self, error: OSError) -> None:
        self._warn(f"{cant_save(self.path, error)} Play goes on, unsaved.")

    def _recovered(self) -> None:
        self._warn(f"Saving works again: all of the game is in {self.path}.")

    def _drop_if_headless(self) -> None:
        """A file without a whole header is no save, and would trouble every later command."""
        file, header = self._file, record.header_line(self._table.setup)
        if file and not self._device and os.fstat(file.fileno()).st_size < len(header):
            self._start_again(file)
            with suppress(OSError):
                self.path.unlink()

    def _start_again(self, file: FileIO) -> None:
        self._file, self._unwritten = None, bytearray(record.encode(self._table))
        with suppress(OSError):
            file.close()

    def _find_a_file(self, lost: FileIO) -> None:
        """Somebody has deleted the save, or replaced it as an editor or a syncing tool does."""
        self._start_again(lost)
        was = self.path
        with suppress(BadInput):
            there = read_bytes(was, store.LARGEST_SAVE)
            if self._unwritten.startswith(there) and self._claim(was, empty=False):
                del self._unwritten[: len(there)]
                return
        self._create()
        if self.path != was:
            self._warn(f"Something else is now in {was}. The game goes on in {self.path}.")

    def _create(self) -> FileIO:
        wanted = self.path
        make_folder(wanted.parent)
        for n in count(2):
            if self._claim(self.path, empty=True):
                break
            self.path = wanted.with_stem(f"{wanted.stem}-{n}")
        assert self._file
        return self._file

    def _claim(self, path: Path, *, empty: bool) -> bool:
        file = path.open("ab", buffering=0)
        if not stat.S_ISREG(os.fstat(file.fileno()).st_mode):
            self._file, self._device = file, True
            return True
        if not lock(file) or (empty and os.fstat(file.fileno()).st_size):
            file.close()
            return False
        self._file, self._had_a_name = file, bool(os.fstat(file.fileno()).st_nlink)
        self.files_opened += 1
        store.remember(path)
        threading.Thread(target=self._sync, args=(file,), daemon=True).start()
        return True

    def _sync(self, file: FileIO) -> None:
        sync_folder(self.path.parent)
        while not (self._stop_syncing.wait(SYNC_EVERY) or file.closed):
            if self._dirty:
                self._dirty = False
                with suppress(OSError, ValueError):
                    sync_file(file.fileno())


class Saves(Protocol):
    """Where a room keeps its games."""

    @property
    def saved_at(self) -> Path | None:
        """The save that a player could open, if there is one."""

    def begin(self, table: Table) -> None:
        """Save this new game, and each move as it is made."""

    def reopen(self, game: str, path: Path | None) -> Table:
        """Go on with an earlier game, in place of the present one. Raises FarkleError."""

    def discard(self) -> None:
        """Forget the present game, or `resume` would offer one that never was."""

    def remember(self) -> None:
        """Store what the room holds beside its games."""

    def close(self) -> None: ...


class RoomSaves:
    """The one owner of a room's files: each game's save, and the private file beside it."""

    def __init__(
        self, wanted: Path | None, private: Callable[[], store.PrivateFile | None], warn: store.Warn
    ) -> None:
        self._wanted, self._private, self._warn = wanted, private, warn
        self._saver: Saver | None = None
        self._game = ""
        self._writer: JsonWriter | None = None  # of the private file
        self._owed = self._warned = False

    @property
    def saved_at(self) -> Path | None:
        return self._saver.saved_at if self._saver else None

    def begin(self, table: Table, over: Path | None = None) -> None:
        """Save a new game. `over` is an older copy of this same game, which it replaces; if that
        has moves which this one lacks, it is first set aside."""
        if self._saver and self._game == table.setup.id:
            over = self._saver.path
        self.close()
        saver = None
        if over and over.is_file():
            with _alone_with(over):
                if self._may_replace(over, table):
                    saver = Saver.over(table, over, self._warn)
        self.adopt(table, saver or Saver.begin(table, over or self._wanted, self._warn))
        self.remember()

    def adopt(self, table: Table, saver: Saver) -> None:
        """Go on with a save that is already open."""
        self._saver, self._game = saver, table.setup.id
        writer = JsonWriter(lambda data: write_whole(store.private_file(saver.path), data))
        self._writer, opened = writer, saver.files_opened

        def moved(change: object) -> None:
            nonlocal opened
            if opened != saver.files_opened:  # and the new one has no private file beside it
                opened, self._owed = saver.files_opened, True
                writer.forget()
            if self._owed or table.state.over:  # the records read its count of bots' moves
                self.remember()

        table.watch(moved)

    def reopen(self, game: str, path: Path | None) -> Table:
        if path is None:
            raise FarkleError("It was not saved.")
        table, saver = Saver.reopen(path, self._warn)
        if table.setup.id != game:
            saver.close()
            raise FarkleError(f"{path} now holds another game.")
        self.discard()
        self.adopt(table, saver)
        return table

    def discard(self) -> None:
        empty = self.saved_at
        self.close()
        if empty:
            with suppress(OSError):
                empty.unlink()
                store.private_file(empty).unlink()

    def remember(self) -> None:
        """Write the private file if it has changed; failing that, try again at each move."""
        if (private := self._private()) is None:
            return
        self._owed = True
        if not (self._writer and (path := self.saved_at)):
            return
        try:
            self._writer.write(msgspec.structs.replace(private, game=self._game))
        except OSError as error:
            if not self._warned:
                self._warn(
                    f"{cant_save(store.private_file(path), error)} "
                    "Play goes on, but farkle resume may not reopen this table."
                )
            self._warned = True
        else:
            self._owed = self._warned = False

    def close(self) -> None:
        if self._saver:
            self._saver.close()
            if self._owed:
                self.remember()

    def _may_replace(self, path: Path, table: Table) -> bool:
        try:
            old = store.load(path, lambda torn: None)
            if lost := moves_not_in(old, table):
                names = (path.with_stem(f"{path.stem}.{n}{store.SET_ASIDE}") for n in count(1))
                kept = next(name for name in names if not name.exists())
                write_whole(kept, record.encode(old))
                self._warn(
                    f"The table lost the last {lost:,} of the moves that you saw, and has "
                    f"gone on. Your copy is kept in {kept}."
                )
        except (OSError, BadInput):
            return False
        return True


def moves_not_in(old: Table, new: Table) -> int:
    """How many moves at the end of one copy of a game are not those of another."""
    pairs = zip(old.entries, new.entries, strict=False)
    parting = (n for n, (one, other) in enumerate(pairs) if one != other)
    return old.number - next(parting, min(old.number, new.number))


def file_name(setup: Setup) -> str:
    day = record.started(setup).date().isoformat().replace("-", "")
    return f"{day}-{setup.id[:8]}{store.SUFFIX}"
