"""Who is really calling, and whether it is safe to answer them."""

import re
from collections.abc import Mapping
from functools import lru_cache
from ipaddress import IPv4Address, IPv6Address, IPv6Network
from typing import NamedTuple
from urllib.parse import urlsplit

from net.wire.private_network import LOOPBACK, is_loopback, is_private, read_ip

_HOME_NAMES = (".localhost", ".local", ".lan", ".home.arpa", ".internal", ".fritz.box")


class Caller(NamedTuple):
    address: str  # by which limits are counted
    here: bool = False  # on the server's own machine
    safe: bool = False  # may be told secrets: they come by HTTPS, or from no further than the LAN


@lru_cache(maxsize=1024)
def _parsed(text: str) -> IPv4Address | IPv6Address | None:
    """A proxy may add the caller's port."""
    return read_ip(re.sub(r"^([\d.]+):\d+$|^\[(.*)\](?::\d+)?$", r"\1\2", text))


def needs_https(url: str) -> bool:
    """Is this a plain HTTP address that the internet could reach? A name is not looked up, as
    it is in a terminal's web_link.py: on the server, a public one may lead to a private address."""
    parts = urlsplit(url)
    name = parts.hostname or ""
    if read_ip(name):
        return parts.scheme == "http" and not is_private(name)
    return parts.scheme == "http" and "." in name and not name.endswith(_HOME_NAMES)


def cant_be_overheard(url: str) -> bool:
    """Is what is sent to this address safe from everyone on the way?"""
    return url.startswith("https:") or is_loopback(urlsplit(url).hostname)


def caller_of(peer: str, headers: Mapping[str, str], url: str, proxy: str | None) -> Caller:
    """`proxy` is by default this machine. What anyone else says that they forward is ignored, and
    of a list only the last is believed, since the proxy itself added that."""
    if (ip := _parsed(peer)) is None:
        return Caller(peer)
    https = False
    if str(ip) == proxy if proxy else ip.is_loopback:
        https = _last(headers.get("X-Forwarded-Proto", "")).lower() == "https"
        if forwarded := _last(headers.get("X-Forwarded-For", "")):
            ip = _parsed(forwarded[:64])
    if ip is None:
        return Caller("unknown", safe=https)
    # Anyone who has one IPv6 address has all of its /64.
    address = str(IPv6Network((int(ip), 64), strict=False) if ip.version == 6 else ip)
    plain_will_do = ip.is_loopback or (is_private(str(ip)) and url.startswith("http:"))
    return Caller(LOOPBACK if str(ip) == "::1" else address, ip.is_loopback, https or plain_will_do)


def _last(header: str) -> str:
    return header.rpartition(",")[2].strip()
