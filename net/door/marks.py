"""What the door remembers of people. It goes to guests in backups, so it holds no token."""

from contextlib import suppress
from hashlib import sha256

from farkle.errors import BadInput
from farkle.text import name_key, player_name
from net.door.connections import Peer
from net.wire.private_network import is_loopback
from net.wire.protocol import Hello


def pass_of(pin: str | None, token: str | None = None, phone_at: str | None = None) -> str:
    """Names a pass. A terminal's holds at any host, and a phone's only at the phone's address."""
    return pin or sha256(f"{token} {phone_at}".encode()).hexdigest()[:16]


def name_mark(name: str) -> str:
    with suppress(BadInput):  # a hello's may be no name at all
        name = player_name(name)
    return f"name {name_key(name)}"


def key_mark(pin: str) -> str:
    return f"key {pin}"


def address_mark(peer: Peer) -> str | None:
    """Loopback marks nobody: everyone at this computer shares it, or in a tunnel."""
    return None if is_loopback(peer.address) else f"address {peer.address}"


def marks_of(
    peer: Peer, hello: Hello, *, name: bool = True, address: bool = True
) -> tuple[str, ...]:
    """What could give away someone who comes back under another name."""
    marks = (
        name_mark(hello.name) if name else None,
        peer.pin and key_mark(peer.pin),
        hello.device and f"device {hello.device}",
        address_mark(peer) if address else None,
    )
    return tuple(filter(None, marks))
