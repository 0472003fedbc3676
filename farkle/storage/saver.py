"""Keeps a table's file up to date, a line for each move. A failing disk never stops play."""

import os
import stat
import threading
from contextlib import suppress
from io import FileIO
from itertools import count
from pathlib import Path
from typing import Self

from farkle.errors import BadInput, FarkleError
from farkle.game.table import Change, Setup, Table, entry_of
from farkle.storage import record, store
from farkle.storage.files import lock, reason, write_whole
from farkle.storage.folders import saves_folder

SYNC_EVERY = 1.0  # seconds


def check_free(path: Path | None) -> None:
    """Refuse a `--save` file that already holds something."""
    with suppress(OSError):
        if path and (path.is_dir() or path.is_fifo() or path.stat().st_size):
            raise BadInput(
                f"{path} already exists, and --save never replaces a file. "
                f"Choose another name, or go on with that game: farkle resume {path}"
            )


def copy(path: Path, wanted: Path, warn: store.Warn) -> None:
    """Put a saved game, with its private side, where `--save` asks for it."""
    check_free(wanted)
    table = store.load(path, warn)
    try:
        write_whole(wanted, record.encode(table))
        if (private := store.private_file(path)).exists():
            write_whole(store.private_file(wanted), private.read_bytes())
    except OSError as error:
        raise FarkleError(f"Can't save to {wanted}: {reason(error)}.") from None


class Saver:
    """Each line reaches the operating system before the table's later watchers hear of the move,
    so killing the program loses nothing. Waiting for the drive itself is left to a thread."""

    def __init__(self, table: Table, path: Path, warn: store.Warn) -> None:
        self.path = path
        self.failing = False
        self._warn = warn
        self._file: FileIO | None = None
        self._unwritten = bytearray()  # the file is always the record, less this much of its end
        self._closed = threading.Event()
        self._dirty = False
        self._device = False  # such as /dev/null, which keeps nothing and is anyone's to use
        table.watch(self._append)

    @classmethod
    def begin(cls, table: Table, wanted: Path | None, warn: store.Warn) -> Self:
        """Save a new game, at `wanted` or else in the saves folder. A taken name gets a number."""
        saver = cls(table, wanted or saves_folder() / _file_name(table.setup), warn)
        saver._write(record.encode(table))
        return saver

    @classmethod
    def reopen(cls, path: Path, warn: store.Warn) -> tuple[Table, Self]:
        """Load a saved game and go on saving to the same file."""
        if store.in_use(path):
            raise FarkleError(f"Another farkle is playing {path} right now. Quit that one first.")
        table = store.load(path, warn)
        saver = cls(table, path, warn)
        whole = record.encode(table)
        try:
            if path.read_bytes() != whole:  # torn, or saved again by an editor
                write_whole(path.resolve(), whole)
            if not saver._claim(path, empty=False):
                raise FarkleError(f"Another farkle has just opened {path}.")
        except OSError as error:
            saver.path = saves_folder() / _file_name(table.setup)
            warn(f"Can't write to {path} ({reason(error)}), so the game goes on in {saver.path}.")
            saver._write(whole)
        return table, saver

    @property
    def saved_at(self) -> Path | None:
        """The file that holds the whole game so far, if one does."""
        return None if self.failing or self._device else self.path

    def close(self) -> None:
        if self._closed.is_set():
            return
        if self._unwritten:
            self._write(b"")
        self._closed.set()
        if self._file:
            with suppress(OSError):
                self._file.close()

    def _append(self, change: Change) -> None:
        if not self._closed.is_set():
            self._write(record.entry_line(entry_of(change)))

    def _write(self, data: bytes) -> None:
        self._unwritten += data
        try:
            file = self._file or self._create()
            while self._unwritten:
                del self._unwritten[: file.write(self._unwritten)]
        except OSError as error:
            if not self.failing:
                self._warn(f"Can't save to {self.path}: {reason(error)}. Play goes on, unsaved.")
            self.failing = True
            return
        if self.failing:
            self._warn(f"Saving works again: all of the game is in {self.path}.")
        self.failing, self._dirty = False, True

    def _create(self) -> FileIO:
        wanted = self.path
        wanted.parent.mkdir(parents=True, exist_ok=True)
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
        self._file = file
        store.remember(path)
        threading.Thread(target=self._sync, args=(file,), daemon=True).start()
        return True

    def _sync(self, file: FileIO) -> None:
        while not self._closed.wait(SYNC_EVERY):
            if self._dirty:
                self._dirty = False
                with suppress(OSError, ValueError):
                    os.fsync(file.fileno())


def _file_name(setup: Setup) -> str:
    day = "".join(filter(str.isdigit, setup.started))[:8]
    return f"{day}-{setup.id[:8]}{store.SUFFIX}"
