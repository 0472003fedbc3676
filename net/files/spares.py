"""Finds the second copies of private files: a host's `SpareFile`, or the one in a guest's seat."""

import os
import time
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from farkle.errors import BadInput
from farkle.storage import store
from farkle.storage.folders import tables_folder
from net.files.private_file import GuestFile, HostFile
from net.files.tokens import stubs
from net.wire.online import is_link

_TABLE_KEEPS = 12 * 3600  # seconds for which `farkle resume` reopens a table that has no game on


class _Spare(NamedTuple):
    private: HostFile | GuestFile
    save: str | None  # of its latest game
    lock: Path  # held while its table or seat is in use
    changed: float

    @property
    def left_open(self) -> bool:
        """A host's table that was cut off lately, or a server's that has had no game yet."""
        private = self.private
        if isinstance(private, GuestFile):
            return is_link(private.code) and not (private.game or private.turned_away)
        lately = self.changed > time.time() - _TABLE_KEEPS
        return lately and (not private.game or os.path.isfile(self.save or ""))


def spare_for(save: Path) -> HostFile | GuestFile | None:
    stored = store.path_to_store(save)
    return next((spare.private for spare in _spares() if stored and spare.save == stored), None)


def latest_table(save: Path | None) -> Path | HostFile | GuestFile | None:
    """`save`, unless a table was left open since: then its save, or with no game its file."""
    since = save.stat().st_mtime if save else 0
    for spare in sorted(_spares(), key=lambda spare: spare.changed, reverse=True):
        if spare.changed > since and spare.left_open and not store.in_use(spare.lock):
            return Path(spare.save) if spare.save and spare.private.game else spare.private
    return save


def _spares() -> Iterator[_Spare]:
    for copy in tables_folder().glob(f"*{store.PRIVATE}"):
        with suppress(BadInput, OSError):
            private = store.read_private(lock := copy.with_suffix(""), HostFile)
            yield _Spare(private, private.save, lock, copy.stat().st_mtime)
    for path, stub in stubs():
        if stub.visit:
            with suppress(OSError):
                yield _Spare(stub.visit, stub.save, path, path.stat().st_mtime)
