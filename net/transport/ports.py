"""Listening on the port that was asked for, or on the next one that is free."""

import asyncio
import errno
import socket
from collections.abc import Callable

from farkle.errors import FarkleError
from farkle.storage.files import reason
from net import limits

_PORTS_TRIED = 50


async def listen(
    factory: Callable[[], asyncio.Protocol], ip: str, wanted: int, flag: str
) -> tuple[asyncio.Server, int]:
    """The server and its port. `flag` is the option that chooses another."""
    loop, backlog = asyncio.get_running_loop(), limits.CONNECTIONS_PER_ADDRESS
    for port in range(wanted, min(wanted + _PORTS_TRIED, 65536)):
        try:
            server = await loop.create_server(
                factory, ip, port, family=socket.AF_INET, backlog=backlog
            )
        except OSError as error:
            if error.errno == errno.EADDRINUSE:
                continue
            why = "it is reserved" if error.errno == errno.EACCES else reason(error)
            raise FarkleError(
                f"Can't listen on port {port}: {why}. Choose another with {flag}."
            ) from None
        return server, server.sockets[0].getsockname()[1]
    raise FarkleError(f"Port {wanted} and those after it are busy. Choose another with {flag}.")
