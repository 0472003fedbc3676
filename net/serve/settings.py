"""What a server's owner chooses, checked before anything is opened."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from farkle.errors import BadInput, blaming
from farkle.storage.config import SERVER_ADDRESS, SERVER_PORT
from farkle.storage.folders import data_folder
from farkle.text import quoted
from net.lan import addresses
from net.serve.callers import needs_https
from net.wire.codes import LETTERS
from net.wire.online import server_url
from net.wire.private_network import EVERYWHERE

_USE_A_PROXY = (
    "would send tables' secrets over plain HTTP, where the internet can read them. Put a proxy "
    "such as Caddy in front, and give its address: --url https://dice.example"
)


@dataclass(frozen=True, slots=True, kw_only=True)
class Settings:
    address: str
    port: int
    url: str  # empty until the port is known, unless it was given
    data: Path
    public: bool
    letters: str  # with which its tables' codes begin
    proxy: str | None


def settings_from(
    *,
    address: str | None,
    port: int | None,
    url: str | None,
    data: Path | None,
    public: bool,
    codes: str | None,
    proxy: str | None,
) -> Settings:
    """Raises BadInput."""
    address = addresses.own_ip(address or SERVER_ADDRESS) or EVERYWHERE
    if url is not None:
        with blaming("--url"):
            url = server_url(url)
        if needs_https(url):
            raise BadInput(f"--url {url} {_USE_A_PROXY}")
    elif needs_https(plain := plain_url(address, SERVER_PORT)):
        raise BadInput(f"Serving at {plain.rpartition(':')[0]} {_USE_A_PROXY}")
    proxy = proxy and addresses.parse_ip(proxy, "--proxy")
    if proxy and not addresses.is_nearby(proxy, proxy):
        raise BadInput(
            f"--proxy {proxy} is on the internet, and a proxy speaks plain HTTP to its server. "
            "Join the two by a private network."
        )
    return Settings(
        address=address,
        port=SERVER_PORT if port is None else port,
        url=url or "",
        data=(data or data_folder() / "server").absolute(),
        public=public,
        letters=LETTERS if codes is None else _letters(codes),
        proxy=proxy,
    )


def plain_url(address: str, port: int, warn: Callable[[str], None] = lambda text: None) -> str:
    if address == EVERYWHERE:
        address = addresses.best_first(addresses.interfaces(), warn)[0].ip
    return server_url(f"http://{address}:{port}")


def _letters(typed: str) -> str:
    """From `B-M`, `BCD` or `B,C,X-Z`."""
    text = re.sub(r"[\s,]", "", typed.upper())
    spans = re.findall("([A-Z])(?:-([A-Z]))?", text)
    found = [each for each in LETTERS if any(a <= each <= (z or a) for a, z in spans)]
    if not (found and re.fullmatch("([A-Z](-[A-Z])?)+", text)):
        raise BadInput(
            f"--codes takes the first letters of this server's codes, like B-M or BCD; "
            f"not {quoted(typed)}. Codes have no vowels."
        )
    return "".join(found)
