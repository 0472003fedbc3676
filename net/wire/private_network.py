"""Which addresses belong to a private network. Only there may a secret go by plain HTTP."""

from ipaddress import IPv4Address, IPv4Network, IPv6Address, IPv6Network, ip_address

# Spelled out, since `ipaddress` also counts test and reserved ranges, and varies by version.
HOME_RANGES = tuple(map(IPv4Network, ("10.0.0.0/8", "172.16.0.0/12", "192.168.0.0/16")))
_UNIQUE_LOCAL = IPv6Network("fc00::/7")


def is_private(ip: str | IPv4Address | IPv6Address) -> bool:
    """100.64/10 is not, since a provider's other customers live there."""
    address = ip_address(ip) if isinstance(ip, str) else ip
    address = getattr(address, "ipv4_mapped", None) or address
    at_home = address in _UNIQUE_LOCAL or any(address in network for network in HOME_RANGES)
    return at_home or address.is_loopback or address.is_link_local
