"""What the door remembers of people. It goes to guests in backups, so it holds no token."""

from hashlib import sha256

from net.door.connections import Peer
from net.wire.protocol import Hello


def pass_of(pin: str | None, token: str | None = None, phone_at: str | None = None) -> str:
    """Names a pass. A terminal's holds at any host, and a phone's only at the phone's address."""
    return pin or sha256(f"{token} {phone_at}".encode()).hexdigest()[:16]


def marks_of(peer: Peer, hello: Hello) -> tuple[str, ...]:
    """What could give away someone who comes back under another name."""
    # Not parsed, since `admit` takes any text as an address.
    shared = peer.address.startswith("127.")  # by everyone at this computer, or in a tunnel
    marks = {
        "name": " ".join(hello.name.split()).casefold(),
        "key": peer.pin,
        "device": hello.device,
        "address": None if shared else peer.address,
    }
    return tuple(f"{kind} {value}" for kind, value in marks.items() if value)
