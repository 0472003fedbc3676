"""Takes connections from the port, and lets the crowd in that dials after a restart."""

import asyncio
import socket
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from net.serve.front import Front
from net.serve.tables import Tables

BACKLOG = 4096  # after a restart, everyone dials at once
AT_ONCE = 16  # connections, in one pass of the loop

_LOOK_EVERY, _CROWD = 0.3, 30  # seconds, and connections in that time
_LONGEST_CROWD = 15.0  # seconds
_CROWD_AT_ONCE = 256


@asynccontextmanager
async def accepting(listener: socket.socket, front: Front, at_once: int) -> AsyncIterator[None]:
    """uvloop takes one connection from a socket in each pass, so it is given copies of it."""
    loop = asyncio.get_running_loop()
    copies = range(1 if isinstance(loop, asyncio.BaseEventLoop) else at_once)
    servers = [
        await loop.create_server(front, sock=listener.dup(), backlog=BACKLOG) for _ in copies
    ]
    try:
        yield
    finally:
        for server in servers:
            server.close()


async def let_the_crowd_in(listener: socket.socket, front: Front, tables: Tables) -> None:
    """Until dialling slows down, it comes before drawing any table. A scene for each arrival, and
    the moves of the first tables, would keep the last ones waiting until they gave up."""
    until, tables.held = time.monotonic() + _LONGEST_CROWD, _LOOK_EVERY
    async with accepting(listener, front, min(_CROWD_AT_ONCE, front.most_sockets // 20)):
        while tables.held:
            before = front.connections_made
            await asyncio.sleep(_LOOK_EVERY)
            if front.connections_made - before < _CROWD or time.monotonic() > until:
                tables.held = 0
