"""Where a guest keeps the token for its seat, so that the same command gets the seat back."""

import hashlib
import os
import secrets
from contextlib import suppress
from io import FileIO
from pathlib import Path

import msgspec

from farkle.storage.files import lock
from farkle.storage.folders import data_folder
from farkle.storage.record import UNREADABLE
from net.protocol import Token


class _Stub(msgspec.Struct):
    token: Token
    save: str | None = None  # where this seat's latest game was saved


class SeatToken:
    """One file for each table and name. It is filed under the table's certificate, so a token is
    never shown to any other table, and it is locked for as long as the seat is in use here."""

    def __init__(self, pin: bytes, name: str, *, watch: bool, token: str | None) -> None:
        self.shared = False  # another running farkle holds the same seat_token
        self.trouble: OSError | None = None
        self._file: FileIO | None = None
        key = hashlib.sha256(pin + bytes([watch]) + name.casefold().encode()).hexdigest()[:32]
        self._path = data_folder() / "seats" / key
        stub = self._read()
        if self.shared and watch:  # two windows can watch side by side
            stub = None
        self.token = token or (stub.token if stub else secrets.token_hex(16))
        self.save = Path(stub.save) if stub and stub.save else None
        self.note(self.save)  # before the token is used: its welcome may be the last thing we hear

    def note(self, save: Path | None) -> None:
        self.save = save
        if self._file is None:
            return
        try:
            where = str(save.absolute()) if save and str(save.absolute()).isprintable() else None
            self._file.seek(0)
            self._file.write(msgspec.json.encode(_Stub(self.token, where)))
            self._file.truncate()
        except OSError as error:
            self.trouble = error

    def close(self) -> None:
        if self._file:
            self._file.close()
            self._file = None

    def _read(self) -> _Stub | None:
        try:
            self._path.parent.mkdir(parents=True, exist_ok=True)
            self._file = FileIO(self._path, "r+", opener=_for_owner)
            written = self._file.read(1 << 16)
        except OSError as error:
            self.trouble = error
            return None
        if not lock(self._file):
            self.shared = True
            self.close()
        with suppress(*UNREADABLE):
            return msgspec.json.decode(written, type=_Stub)
        return None


def _for_owner(path: str, flags: int) -> int:
    return os.open(path, flags | os.O_CREAT, 0o600)
