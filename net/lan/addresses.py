"""Which of this machine's addresses to share, and which visitors count as neighbours."""

import re
import socket
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from ipaddress import IPv4Address, IPv4Network

from farkle.errors import BadInput
from farkle.storage.config import TOP_PORT
from farkle.text import printable, quoted
from net.wire.codes import ip_and_port
from net.wire.private_network import EVERYWHERE, HOME_RANGES, LOOPBACK, is_loopback, is_private

# A provider's other customers live here, and so do the machines of a Tailscale network.
_CARRIER = IPv4Network("100.64.0.0/10")

_LONGEST_PREFIX = 30  # of a network; an adapter with a longer one is a tunnel

_VIRTUAL = re.compile(
    r"^(docker|br-|veth|virbr|lx[cd]|incus|cni|flannel|cali|podman|vmnet|vbox|bridge1\d\d|u?tun|"
    r"tap|wg|ppp|ipsec|zt|ham|gpd|cscotun|awdl|llw|dummy)|vpn|virtual|vmware|hyper-v|wsl|tunnel|"
    r"wireguard|wintun|tailscale|zerotier|hamachi|nordlynx|mullvad|proton|anyconnect|warp",
    re.IGNORECASE,
)


@dataclass(frozen=True, slots=True)
class Interface:
    name: str
    ip: str
    prefix: int = 24
    index: int | None = None  # changes when an adapter is plugged in again

    @property
    def virtual(self) -> bool:
        return bool(_VIRTUAL.search(self.name)) or self.prefix > _LONGEST_PREFIX


def parse_ip(typed: str, option: str = "--address") -> str:
    with suppress(ValueError):
        ip, port = ip_and_port(typed)
        if port is None:
            return ip
    raise BadInput(
        f"{option} takes one machine's IPv4 address, like 192.168.1.20; not {quoted(typed)}."
    )


def chosen_ip(typed: str | None, option: str = "--address") -> str | None:
    """The address that this computer is to use. None, for none or 0.0.0.0, means any."""
    return None if typed in (None, EVERYWHERE) else parse_ip(typed or "", option)


def parse_public(typed: str) -> tuple[str, int | None]:
    """`IP` or `IP:PORT`."""
    with suppress(ValueError):
        return ip_and_port(typed)
    raise BadInput(
        "--public-address takes one machine's IP or IP:PORT, with a port from 1 to "
        f"{TOP_PORT}; not {quoted(typed)}."
    )


def is_nearby(ip: str, chosen: str | None = None) -> bool:
    """Is `ip` of the kind that home networks use? `chosen` is this computer's `--address`."""
    if IPv4Address(ip) in _CARRIER:
        return chosen is not None and IPv4Address(chosen) in _CARRIER
    return is_private(ip)


@dataclass(frozen=True, slots=True)
class LocalNetwork:
    """The addresses from which a visitor needs no invite: this computer's, and one network's."""

    network: IPv4Network | None = None

    def __contains__(self, ip: str) -> bool:
        return is_loopback(ip) or bool(self.network and IPv4Address(ip) in self.network)


def local_network(ip: str, chosen: str | None = None) -> LocalNetwork:
    """That of a table announced at `ip`. A VPN or a second adapter is not part of it."""
    prefix = next((each.prefix for each in interfaces() if each.ip == ip), None)
    if prefix is None or not is_nearby(ip, chosen):
        return LocalNetwork()
    if prefix > _LONGEST_PREFIX:  # it has no neighbours, so take its whole private range
        ranges = (each for each in (*HOME_RANGES, _CARRIER) if IPv4Address(ip) in each)
        return LocalNetwork(next(ranges, None))
    return LocalNetwork(IPv4Network((ip, prefix), strict=False))


def in_reach(ip: str, address: str | None) -> bool:
    """What others announce must not send this computer outside its own network."""
    return is_loopback(ip) if is_loopback(address) else is_nearby(ip, address)


def interfaces() -> list[Interface]:
    import ifaddr

    return [
        Interface(printable(adapter.nice_name), ip.ip, ip.network_prefix, adapter.index)
        for adapter in ifaddr.get_adapters()
        for ip in adapter.ips
        if isinstance(ip.ip, str)
    ]


def is_own(address: str) -> bool:
    return is_loopback(address) or any(each.ip == address for each in interfaces())


def check_own(address: str) -> None:
    """Raise BadInput unless this machine has the address."""
    if not is_own(address):
        own = ", ".join(interface.ip for interface in interfaces())
        raise BadInput(
            f"This machine has no address {address}. It has: {own}. Choose one with --address."
        )


def own_ip(typed: str | None) -> str | None:
    """The address that `--address` chooses, which this machine must have. None means any."""
    if chosen := chosen_ip(typed):
        check_own(chosen)
    return chosen


def no_longer_own(address: str | None) -> str:
    return f"This computer no longer has the address {address}, which --address chose."


def follow(last: Interface, found: Sequence[Interface], *, confined: bool) -> Interface | None:
    """Where a running table belongs now. A `confined` one stays on its own adapter."""
    real = [each for each in found if not (each.virtual or is_loopback(each.ip))]
    same = [each for each in found if each.ip == last.ip]
    own = [each for each in found if each.name == last.name]
    if confined:
        return next(iter(same or own), None)
    if same and (not real or (same[0] in real and not IPv4Address(last.ip).is_link_local)):
        return same[0]
    return ranked(real or own, None)[0] if real or own else None


def best_first(found: Sequence[Interface], warn: Callable[[str], None]) -> list[Interface]:
    """Where to be reached, when nobody has chosen."""
    choices = ranked(found, outbound_address())
    if is_loopback(choices[0].ip):
        warn("This computer is on no network, so nobody can join from another device.")
    return choices


def ranked(found: Sequence[Interface], outbound: str | None) -> list[Interface]:
    """The likeliest to be the home network first. `outbound` only breaks ties: a VPN takes it."""

    def doubts(interface: Interface) -> tuple[bool, ...]:
        ip = IPv4Address(interface.ip)
        return (
            ip.is_loopback,
            interface.virtual,
            ip.is_link_local,
            not is_private(interface.ip),
            interface.ip != outbound,
        )

    return sorted(found, key=doubts) or [Interface("lo", LOOPBACK, 8)]


def outbound_address() -> str | None:
    """Where traffic for the internet would leave from. Connecting a UDP socket sends nothing."""
    with suppress(OSError), socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as probe:
        probe.connect(("192.0.2.1", 9))
        return str(probe.getsockname()[0])
    return None
