"""Where a guest keeps the token for its seat, so that the same command gets the seat back."""

import hashlib
import os
import secrets
from collections.abc import Iterator
from contextlib import nullcontext, suppress
from io import FileIO
from pathlib import Path

import msgspec

from farkle.errors import BadInput
from farkle.storage.files import changing, claim, read_or_create, sync_file
from farkle.storage.folders import data_folder, seats_folder
from farkle.storage.json_files import JsonWriter, json_or_none
from farkle.storage.store import path_to_store
from farkle.text import name_key
from net.files.private_file import GuestFile
from net.wire.codes import new_token
from net.wire.protocol import Token


class _Stub(msgspec.Struct):
    """What a seat's file holds."""

    token: Token  # for the host whose pin names the file
    save: str | None = None  # where this seat's latest game was saved
    # A second copy of that save's private file. It lasts as the token does, where a host's
    # `SpareFile` goes when its table closes.
    visit: GuestFile | None = None


def device_mark(pin: str) -> str | None:
    """Marks this computer at one table. Two tables can't tell that their marks are related."""
    path = data_folder() / "device"
    # Another guest from here may be making it too.
    with suppress(OSError, BadInput), nullcontext() if path.exists() else changing(path):
        secret = read_or_create(path, secrets.token_hex(16))
        return hashlib.sha256(pin.encode() + secret).hexdigest()[:16]
    return None


class SeatToken:
    """One file for each table and name. It is filed under the host's certificate, so a token is
    never shown to any other host, and it is locked for as long as the seat is in use here."""

    def __init__(self, pin: str, name: str, *, watch: bool, token: str | None) -> None:
        self.shared = False  # another running farkle holds the same file
        self.trouble: OSError | None = None
        self._file: FileIO | None = None
        self._writer = JsonWriter(self._overwrite)
        seat = bytes.fromhex(pin) + bytes([watch]) + name_key(name).encode()
        own = seats_folder() / hashlib.sha256(seat).hexdigest()[:32]
        fitting = (
            path for path, stub in stubs() if stub.visit and stub.visit.is_seat(pin, name, watch)
        )
        self._path = own if os.path.exists(own) else next(fitting, own)
        stub = self._read()
        if self.shared and watch:  # two windows can watch side by side
            stub = None
        self._stub = stub or _Stub(token or new_token())
        visit = self._stub.visit
        self.identity = visit.identity if visit else ""
        if visit and self._path != own:  # it is filed under another host or name
            token = token or visit.token_at(pin)
        self.token = token or self._stub.token
        self.save = Path(self._stub.save) if self._stub.save else None
        self.note(self.save)  # save the token before using it, or a crash could lose the seat

    def note(self, save: Path | None, visit: GuestFile | None = None) -> None:
        self.save, stub = save, self._stub
        stub.save = path_to_store(save)
        stub.visit = visit or stub.visit
        try:
            self._writer.write(stub)
        except OSError as error:
            self.trouble = error

    def close(self) -> None:
        if self._file:
            self._file.close()
            self._file = None

    def _overwrite(self, data: bytes) -> None:
        """In place, since a new file would not have the lock."""
        if self._file:
            self._file.seek(0)
            self._file.write(data)
            self._file.truncate()
            sync_file(self._file.fileno())

    def _read(self) -> _Stub | None:
        try:
            self._file = claim(self._path)  # before reading, or what is read may be out of date
        except OSError as error:
            self.trouble = error
            return None
        self.shared = not self._file
        return json_or_none(self._path, _Stub)


def stubs() -> Iterator[tuple[Path, _Stub]]:
    for path in seats_folder().glob("*"):
        if stub := json_or_none(path, _Stub):
            yield path, stub
