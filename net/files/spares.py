"""Finds the second copies of private files: a host's `SpareFile`, or the one in a guest's seat."""

import os
import time
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from farkle.errors import BadInput
from farkle.storage import store
from farkle.storage.folders import tables_folder
from net.files.private_file import GuestFile, HostFile, is_lost, read_private_file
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


def private_for(save: Path, spares: Iterable[_Spare] | None = None) -> HostFile | GuestFile | None:
    """Its private file or, if that is lost, its spare. Raises BadInput."""
    if not is_lost(save):
        return read_private_file(save)
    stored, spares = store.path_to_store(save), _spares() if spares is None else spares
    return next((spare.private for spare in spares if stored and spare.save == stored), None)


def private_files(saves: Iterable[Path]) -> dict[Path, HostFile | GuestFile]:
    """`private_for` each save that has one fit to be read."""
    found, spares = {}, list(_spares())
    for save in saves:
        with suppress(BadInput, OSError):
            if private := private_for(save, spares):
                found[save] = private
    return found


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
