"""What a network game keeps on disk: its record, and beside it the secrets that `resume` needs."""

from pathlib import Path
from typing import Annotated

import msgspec
from msgspec import Meta

from farkle.errors import BadInput
from farkle.storage import store
from net.host_side.roster import SavedPerson
from net.protocol import Token
from net.room import HostOptions

Hex = Annotated[str, Meta(pattern=r"\A([0-9a-f]{2})+\Z")]
Port = Annotated[int, Meta(ge=0, le=65535)]


class _File(store.PrivateFile, tag_field="role", kw_only=True):
    pass


class HostFile(_File, tag="host", kw_only=True):
    options: HostOptions
    nonce: Annotated[int, Meta(ge=0, le=255)]
    secret: Annotated[Hex, Meta(min_length=16, max_length=16)]
    room_code: Annotated[str, Meta(pattern=r"\A[A-Z]{4}\Z")]
    identity: str = ""  # the key and the certificate
    ip: str | None = None  # in the lobby ID
    port: Port | None = None
    external_port: Port | None = None  # the router's, so that an invite outlives a resume
    holders: tuple[SavedPerson, ...] = ()
    kicked: tuple[Token, ...] = ()


class GuestFile(_File, tag="guest", kw_only=True):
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


def read_private_file(save: Path) -> HostFile | GuestFile:
    if not store.private_file(save).exists():
        raise BadInput(
            f"{save} is a network game, and resuming it needs {store.private_file(save)}, which "
            "holds its seats and keys. Put that file back, or look at the game with: farkle show"
        )
    if store.read_private(save, _Role).role == "host":
        return store.read_private(save, HostFile)
    return store.read_private(save, GuestFile)
