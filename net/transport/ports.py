"""Listening on the port that was asked for, or on the next one that is free."""

import asyncio
import errno
import socket
import sys
from collections.abc import Callable, Container

from farkle.errors import FarkleError
from farkle.storage.config import TOP_PORT
from farkle.storage.files import reason
from net.wire import limits
from net.wire.private_network import EVERYWHERE

_PORTS_TRIED = 500  # Windows reserves ports in blocks of 100, often several in a row
_FIRST_OPEN_PORT = 1024
_DENIED = (errno.EACCES, 10013)  # WSAEACCES

# The Fetch standard's "bad ports". They belong to other protocols, so no browser will open them.
BLOCKED_BY_BROWSERS = frozenset({
    1, 7, 9, 11, 13, 15, 17, 19, 20, 21, 22, 23, 25, 37, 42, 43, 53, 69, 77, 79, 87, 95, 101, 102,
    103, 104, 109, 110, 111, 113, 115, 117, 119, 123, 135, 137, 139, 143, 161, 179, 389, 427, 465,
    512, 513, 514, 515, 526, 530, 531, 532, 540, 548, 554, 556, 563, 587, 601, 636, 989, 990, 993,
    995, 1719, 1720, 1723, 2049, 3659, 4045, 4190, 5060, 5061, 6000, 6566, 6665, 6666, 6667, 6668,
    6669, 6679, 6697, 10080,
})  # fmt: skip


async def listen(
    factory: Callable[[], asyncio.Protocol],
    ip: str | None,
    wanted: int,
    flag: str,
    avoid: Container[int] = (),
) -> tuple[asyncio.Server, int]:
    """The server and its port. With no `ip` it is on all addresses. `flag` chooses another port."""
    loop, backlog = asyncio.get_running_loop(), limits.CONNECTIONS_PER_ADDRESS
    for port in range(wanted, min(wanted + _PORTS_TRIED, TOP_PORT + 1)):
        if port in avoid:
            continue
        try:
            server = await loop.create_server(
                factory, ip or EVERYWHERE, port, family=socket.AF_INET, backlog=backlog
            )
        except OSError as error:
            # Windows sets blocks of ports aside for Hyper-V and WSL, and denies access to them.
            set_aside = error.errno in _DENIED and port >= _FIRST_OPEN_PORT
            if error.errno == errno.EADDRINUSE or set_aside:
                continue
            raise cant_listen(port, error, flag) from None
        if (given := server.sockets[0].getsockname()[1]) not in avoid:
            return server, given
        server.close()  # asked for port 0, the system chose one that is to be avoided
        return await listen(factory, ip, given, flag, avoid)
    raise FarkleError(f"Port {wanted} and those after it are busy. Choose another with {flag}.")


def cant_listen(port: int, error: OSError, flag: str) -> FarkleError:
    known = {errno.EADDRINUSE: "it is busy"} | dict.fromkeys(_DENIED, "it is reserved")
    why = known.get(error.errno or 0) or reason(error)
    return FarkleError(f"Can't listen on port {port}: {why}. Choose another with {flag}.")


def moved(what: str, wanted: int, given: int, avoid: Container[int] = ()) -> str | None:
    """What to tell someone who asked `listen` for one port and was given another."""
    why = "blocked by browsers" if wanted in avoid else "busy"
    news = f"Port {wanted} is {why}, so {what} is on port {given}."
    return None if wanted in (0, given) else news


def reserve(ip: str | None, wanted: int | None) -> socket.socket:
    """Hold a port without listening, so that it refuses callers and troubles no firewall."""
    held = socket.socket()
    try:
        if wanted and sys.platform != "win32":  # its last connections may still be winding down
            held.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        held.bind((ip or EVERYWHERE, wanted or 0))
    except OSError:
        held.close()
        if wanted:
            return reserve(ip, None)
        raise
    return held
