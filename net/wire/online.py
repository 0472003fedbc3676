"""What a server and its callers agree on: its links, and how a table is asked for."""

import re
from dataclasses import dataclass
from typing import Annotated, Literal
from urllib.parse import unquote, urlsplit

import msgspec
from msgspec import Meta, Struct

from farkle.errors import BadInput
from farkle.game.state import MOST_SEATS
from farkle.rooms.commands import DiceText
from farkle.rooms.message import Count, Word
from net.wire.codes import ROOM_CODE_LENGTH, Code, bare, is_link_secret, parse_code, room_letters
from net.wire.protocol import NoticeText, PlainRules, Token

# The owner's key is a letter that tells a proxy which server is meant, and then a secret.
KEY_LENGTH = 32
KEY_SECRET_LENGTH = KEY_LENGTH - 1

USUAL_PORTS = {"http": 80, "https": 443}


@dataclass(frozen=True, slots=True)
class ServerLink:
    """A server's front page, its owner's link, or a table's. Secrets come after the #, which a
    browser never sends, and so they reach no proxy's log. The page spells the link and the route
    too, since it needs them before it can dial."""

    url: str  # such as https://dice.example
    code: str = ""  # a table's four letters, which only ask
    secret: str = ""  # with the code, it admits at once
    key: str = ""  # the owner's, which opens tables

    def __str__(self) -> str:
        mark = self.key or "-".join(filter(None, (self.code, self.secret)))
        return f"{self.url}/#{mark}" if mark else f"{self.url}/"

    @property
    def route(self) -> str:
        """Sent as `?code=`. Its first letter tells a proxy which server is meant."""
        return self.code or split_key(self.key)[0]


def split_key(key: str) -> tuple[str, str]:
    """Its letter and its secret."""
    return key[:1], key[1:]


def server_url(typed: str) -> str:
    """As a browser writes an origin, or BadInput. With no scheme, it is https."""
    text = typed.strip()
    try:
        parts = urlsplit(text if "://" in text else f"https://{text}")
        port, host = parts.port, (parts.hostname or "").encode("idna").decode()
    except ValueError:
        port, host = None, ""
    if not re.fullmatch(r"[a-z0-9._:-]+", host) or parts.scheme not in USUAL_PORTS or port == 0:
        raise BadInput("That is not a server's address, like https://dice.example.")
    if parts.path.strip("/") or parts.query or parts.fragment or parts.username:
        raise BadInput("A server's address ends with its name or port, like https://dice.example.")
    place = f"[{host}]" if ":" in host else host
    usual = port in (None, USUAL_PORTS[parts.scheme])
    return f"{parts.scheme}://{place}" + ("" if usual else f":{port}")


def parse_link(typed: str) -> ServerLink:
    """Raises BadInput, which never repeats the text: most of it may be a secret."""
    place, _, mark = typed.strip().strip("<>\"'").partition("#")
    url = server_url(place.partition("?")[0])
    mark = bare(unquote(mark))
    if not mark:
        return ServerLink(url)
    if is_link_secret(mark, KEY_LENGTH):
        return ServerLink(url, key=mark)
    code, secret = room_letters(mark[:ROOM_CODE_LENGTH]), mark[ROOM_CODE_LENGTH:]
    if not code or (secret and not is_link_secret(secret)):
        raise BadInput("That link is incomplete or has a typo in it. Paste all of it.")
    return ServerLink(url, code, secret)


def is_link(typed: str) -> bool:
    """As against a code or an address on the LAN."""
    return "/" in typed or "#" in typed


def table_link(typed: str) -> ServerLink:
    """A link that can be joined, or BadInput."""
    if is_link_secret(typed.strip().partition("#")[2]) and typed.strip().startswith("http://"):
        raise BadInput(
            "That looks like the address of a table's page for phones. A terminal joins with the "
            "room code on the host's screen: farkle play --join=CODE"
        )
    link = parse_link(typed)
    if link.key:
        raise BadInput(
            "That is the owner's link, which opens tables: farkle play --create --server=LINK"
        )
    if not link.code:
        raise BadInput(
            "That is a server's address, with no table in it. Paste all of the table's link, or "
            f"give its four letters: farkle play --join=CODE --server={link.url}"
        )
    return link


def parse_place(typed: str) -> ServerLink | Code:
    """Any way to say where a table is, on a server or on the LAN; or BadInput."""
    return table_link(typed) if is_link(typed) else parse_code(typed)


def owner_link(typed: str) -> ServerLink:
    """A link at which tables are opened, or BadInput. A public server's needs no key."""
    if (link := parse_link(typed)).code:
        raise BadInput(
            "That is one table's link, and not the owner's. To sit there: farkle play --join=LINK"
        )
    return link


class TableOptions(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    """The `HostOptions` that a table's opener may choose. None leaves one to the server."""

    seats: Count | None = None
    hints: bool | None = None
    guest_dice: bool | None = None
    turn_time: float | None = None
    grace: float | None = None
    heartbeat: float | None = None
    timeout: float | None = None
    pace: float | None = None
    open: bool | None = None


class NewTable(Struct, frozen=True, kw_only=True, omit_defaults=True, forbid_unknown_fields=True):
    """The body of `POST /tables`. It holds rules and dice themselves, and never a file's name."""

    version: Count
    key: Word = ""
    kind: Literal["game", "sheet"] = "game"
    name: NoticeText = ""  # of the opener, who is the co-host; a sheet has none
    token: Token | None = None
    watch: bool = False
    phone: bool = False
    rules: PlainRules | None = None
    target_chosen: bool | None = None
    bots: Annotated[tuple[Word, ...], Meta(max_length=MOST_SEATS)] = ()
    loadouts: Annotated[tuple[DiceText, ...], Meta(max_length=MOST_SEATS)] = ()  # by seat
    badges: Annotated[tuple[Word, ...], Meta(max_length=MOST_SEATS)] = ()  # by seat, or "none"
    first: Word | None = None
    options: TableOptions = msgspec.field(default_factory=TableOptions)


class Opened(Struct, frozen=True, omit_defaults=True):
    """The answer: a link, or else a reason and a sentence to show."""

    link: str = ""
    reason: Word = ""
    text: str = ""
