"""What a network game keeps on disk: its record, and beside it the secrets that `resume` needs."""

from collections.abc import Callable
from pathlib import Path
from typing import Annotated

import msgspec
from msgspec import Meta

from farkle.errors import BadInput
from farkle.game.table import Table
from farkle.storage import store
from farkle.storage.files import reason
from farkle.storage.saver import Saver
from net.host_side.roster import Holder
from net.protocol import Token
from net.room import HostOptions

Hex = Annotated[str, Meta(pattern=r"\A([0-9a-f]{2})+\Z")]
Port = Annotated[int, Meta(ge=0, le=65535)]


class _Papers(msgspec.Struct, tag_field="role", kw_only=True):
    """Later releases must read these files: add fields only, each with a default."""

    game: str = ""  # the id of the record that they belong to


class HostPapers(_Papers, tag="host", kw_only=True):
    options: HostOptions
    nonce: Annotated[int, Meta(ge=0, le=255)]
    secret: Annotated[Hex, Meta(min_length=16, max_length=16)]
    room_code: Annotated[str, Meta(pattern=r"\A[A-Z]{4}\Z")]
    identity: str = ""  # the key and the certificate
    ip: str | None = None  # in the lobby ID
    port: Port | None = None
    external_port: Port | None = None  # the router's, so that an invite outlives a resume
    holders: tuple[Holder, ...] = ()
    kicked: tuple[Token, ...] = ()


class GuestPapers(_Papers, tag="guest", kw_only=True):
    code: str  # a lobby ID or an invite
    name: str
    watch: bool = False
    address: str | None = None
    token: Token | None = None
    pin: Hex | None = None
    room_code: str | None = None
    hints: bool = False
    turned_away: bool = False  # the table would not have this guest back, when last asked


class _Role(msgspec.Struct):
    role: str


def read_papers(save: Path) -> HostPapers | GuestPapers:
    if not store.private_file(save).exists():
        raise BadInput(
            f"{save} is a network game, and resuming it needs {store.private_file(save)}, which "
            "holds its seats and keys. Put that file back, or look at the game with: farkle show"
        )
    if store.read_private(save, _Role).role == "host":
        return store.read_private(save, HostPapers)
    return store.read_private(save, GuestPapers)


class Keeper:
    """Saves each game that a room plays, and keeps its papers beside it."""

    def __init__(
        self, wanted: Path | None, papers: Callable[[], _Papers], warn: store.Warn
    ) -> None:
        self._wanted, self._papers, self._warn = wanted, papers, warn
        self._saver: Saver | None = None
        self._game = ""
        self._owed = self._warned = False

    @property
    def saved_at(self) -> Path | None:
        return self._saver.saved_at if self._saver else None

    def begin(self, table: Table, over: Path | None = None) -> None:
        """`over` is an older copy of this same game, which it replaces."""
        if self._saver and self._game == table.setup.id:
            over = self._saver.path
        self.close()
        try:
            if over:
                over.write_bytes(b"")
        except OSError:
            over = None
        self.adopt(table, Saver.begin(table, over or self._wanted, self._warn))
        self.remember()

    def adopt(self, table: Table, saver: Saver) -> None:
        self._saver, self._game = saver, table.setup.id
        table.watch(lambda change: self.remember() if self._owed else None)

    def remember(self) -> None:
        """Write the papers; failing that, try again at each move."""
        self._owed = True
        if (path := self.saved_at) is None:
            return
        try:
            store.write_private(path, msgspec.structs.replace(self._papers(), game=self._game))
        except OSError as error:
            if not self._warned:
                self._warn(
                    f"Can't write {store.private_file(path)}: {reason(error)}. "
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
