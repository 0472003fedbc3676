"""What a network game keeps beside its save: the secrets and the room that `resume` needs."""

import hashlib
import os
from contextlib import suppress
from functools import partial
from io import FileIO
from pathlib import Path
from typing import Annotated

import msgspec
from msgspec import Meta

from farkle.errors import BadInput, FarkleError
from farkle.storage import store
from farkle.storage.files import claim, write_whole
from farkle.storage.folders import tables_folder
from farkle.storage.json_files import Damaged, JsonWriter
from farkle.text import same_name
from net.wire.codes import ROOM_CODE, SECRET_BYTES, TOKEN_BYTES
from net.wire.options import HostOptions
from net.wire.protocol import Backup, Nonce, Port, RoomRecord, SavedPerson, Shared, Token, hex_of

Hex = Annotated[str, Meta(pattern=r"\A([0-9a-f]{2})+\Z")]


class _File(store.PrivateFile, tag_field="role", kw_only=True):
    identity: str = ""  # this computer's key and certificate at this table, as host or as guest
    shared: Shared | None = None  # how much of the save was played with others, if not all of it


class HostFile(_File, tag="host", kw_only=True):
    options: HostOptions
    nonce: Nonce
    secret: Annotated[str, hex_of(SECRET_BYTES)]
    room_code: Annotated[str, Meta(pattern=rf"\A{ROOM_CODE}\Z")]
    ip: str | None = None  # in the lobby ID
    port: Port | None = None
    external_port: Port | None = None  # on the router; kept so that an invite still works later
    holders: tuple[SavedPerson, ...] = ()  # everyone whose place is kept
    kicked: tuple[Token, ...] = ()
    night: RoomRecord = msgspec.field(default_factory=RoomRecord)
    save: str | None = None  # in the spare copy: where the latest game is

    @property
    def dealt(self) -> int:
        return self.night.dealt


class GuestFile(_File, tag="guest", kw_only=True):
    code: str  # an invite, the link of a table on a server, or else where the table is
    name: str
    watch: bool = False
    address: str | None = None
    token: Token | None = None
    pin: Hex | None = None
    nonce: Nonce | None = None  # these two are told only to a guest who came with a code
    room_code: str | None = None
    hints: bool = False
    # The table would not have this guest back, so a bare `farkle resume` passes the game over.
    # Files from 1.1 say "turned_away" even when they only needed an upgrade, so that is not read.
    turned_away: bool = msgspec.field(default=False, name="refused")
    removed: bool = False  # by the host, so this copy can only go on at a table of its own
    hosted: bool = False  # this computer has held the table
    loadout: str | None = None
    badge: str | None = None
    port: Port | None = None  # on which it would host
    dealt: int = 0  # when its game began, as in RoomRecord
    backup: Backup | None = None

    @property
    def known_pins(self) -> list[str]:
        """Those of its last host, and of the computers that may have taken the table over."""
        contacts = self.backup.night.contacts if self.backup else []
        return [*filter(None, [self.pin]), *(contact.pin for contact in contacts)]

    def was_at(self, pin: str, *, watch: bool) -> bool:
        """Was this a visit of that kind to that host's table, though the host may have changed?"""
        return pin in self.known_pins and watch == self.watch

    def is_seat(self, pin: str, name: str, watch: bool) -> bool:
        """Was this that person's visit, though their name or the table's host has changed since?"""
        return self.was_at(pin, watch=watch) and same_name(name, self.name)

    def token_at(self, pin: str) -> str | None:
        """The seat's token for this host. On a server there is no other host, and no identity."""
        same_host = self.pin in (None, pin) or not self.identity
        return self.token if same_host else token_for(self.identity, pin)


def token_for(identity: str, pin: str) -> str:
    """A token for a later host of the table. No host learns the one that any other is shown."""
    return hashlib.sha256(f"{pin} {identity}".encode()).digest()[:TOKEN_BYTES].hex()


class _Role(msgspec.Struct):
    role: str


def read_private_file(save: Path) -> HostFile | GuestFile:
    if store.read_private(save, _Role).role == "host":
        return store.read_private(save, HostFile)
    return store.read_private(save, GuestFile)


def is_lost(save: Path) -> bool:
    """Is its private file missing, or empty or cut short as a power cut can leave it?"""
    try:
        store.read_private(save, object)
    except BadInput as error:
        return isinstance(error, Damaged) or not os.path.exists(store.private_file(save))
    return False


def same_visit(one: HostFile | GuestFile, other: HostFile | GuestFile) -> bool:
    """Do two private files come from one person's place at one table?"""
    if isinstance(one, GuestFile) and isinstance(other, GuestFile) and one.token == other.token:
        return one.token is not None
    return bool(one.identity) and one.identity == other.identity


class SpareFile:
    """A second copy of a host's private file, which lasts as long as its table is open. It holds
    a lobby that has no save yet, and is locked so that one table has one host on this computer.
    A guest's is in its `SeatToken`'s file instead, which must outlast the visit."""

    def __init__(self, pin: str) -> None:
        self._path = tables_folder() / pin
        self._lock: FileIO | None = None
        self._writer = JsonWriter(partial(write_whole, store.private_file(self._path)))
        with suppress(OSError):
            self._lock = claim(self._path)
            if not self._lock:
                raise FarkleError("Another farkle is hosting this table now. Quit that one first.")

    def write(self, private: HostFile) -> None:
        if self._lock:
            with suppress(OSError):  # the player is warned only if the main copy fails
                self._writer.write(private)

    def close(self, *, for_good: bool) -> None:
        if self._lock:
            self._lock.close()
            self._lock = None
            for path in (store.private_file(self._path), self._path) if for_good else ():
                with suppress(OSError):
                    path.unlink()


def guest_file(save: Path) -> GuestFile | None:
    """For a guest who would write over this save. A spare won't do, since it only names a path,
    at which another game may be by now."""
    with suppress(BadInput, OSError):
        if isinstance(private := read_private_file(save), GuestFile):
            return private
    return None
