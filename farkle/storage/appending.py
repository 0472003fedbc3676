"""Adds a line to a file for each move. A failing disk never stops play."""

import os
from abc import ABC, abstractmethod

from farkle.game.table import Change, entry_of
from farkle.storage import record


class Appending(ABC):
    """What could not be written waits, and goes ahead of the next line. The first failure is
    reported, and so is the end of it."""

    def __init__(self) -> None:
        self.failing = False
        self._unwritten = bytearray()  # the end of the file, which it still lacks
        self._closed = False

    def retry(self) -> None:
        if self.failing:
            self._add(b"")

    def _moved(self, change: Change) -> None:
        self._add(record.entry_line(entry_of(change)))

    def _add(self, data: bytes) -> None:
        if self._closed:
            return
        self._unwritten += data
        was_failing = self.failing
        try:
            self._write()
        except OSError as error:
            self.failing = True
            if not was_failing:
                self._failed(error)
            return
        self.failing = False
        if was_failing:
            self._recovered()

    def _write_to(self, descriptor: int) -> None:
        while self._unwritten:
            del self._unwritten[: os.write(descriptor, self._unwritten)]

    @abstractmethod
    def _write(self) -> None:
        """Get the file ready, and give it to `_write_to`. Raises OSError."""

    @abstractmethod
    def _failed(self, error: OSError) -> None: ...

    @abstractmethod
    def _recovered(self) -> None: ...
