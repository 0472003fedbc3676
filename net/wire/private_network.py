"""Which addresses are on this computer or a private network, where plain HTTP may hold a secret."""

from contextlib import suppress
from functools import lru_cache
from ipaddress import IPv4Address, IPv4Network, IPv6Address, IPv6Network, ip_address

LOOPBACK = "127.0.0.1"
EVERYWHERE = "0.0.0.0"  # to listen on all of this computer's addresses

# Spelled out, since `ipaddress` also counts test and reserved ranges, and varies by version.
HOME_RANGES = tuple(map(IPv4Network, ("10.0.0.0/8", "172.16.0.0/12", "192.168.0.0/16")))
_UNIQUE_LOCAL = IPv6Network("fc00::/7")


@lru_cache(maxsize=1024)
def read_ip(text: str) -> IPv4Address | IPv6Address | None:
    """None for a name. An IPv4 address that is written as IPv6 is read as IPv4."""
    with suppress(ValueError):
        ip = ip_address(text)
        return (isinstance(ip, IPv6Address) and ip.ipv4_mapped) or ip
    return None


def is_loopback(host: str | None) -> bool:
    """Does this address or name always mean the computer on which it is used?"""
    if host and (ip := read_ip(host)):
        return ip.is_loopback
    return f".{host}".endswith(".localhost")


def is_private(ip: str) -> bool:
    """100.64/10 is not, since a provider's other customers live there."""
    if (address := read_ip(ip)) is None:
        return False
    at_home = address in _UNIQUE_LOCAL or any(address in network for network in HOME_RANGES)
    return at_home or address.is_loopback or address.is_link_local
