"""Takes connections from the port, and lets the crowd in that dials after a restart."""

import asyncio
import socket
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from net.serve.front import Front
from net.serve.tables import Tables
from net.web.dialling import RETRY_DELAYS

BACKLOG = 4096  # after a restart, everyone dials at once

_LOOK_EVERY, _CROWD = 0.1, 10  # seconds, and connections in that time
_LATE = 0.02  # seconds
_LONGEST_CROWD = 15.0  # seconds


def at_once(files: int) -> tuple[int, int]:
    """How many connections are taken in one pass of the loop: always, and more for a crowd.
    Each of those needs two of the open files."""
    return min(16, files // 200 + 1), min(256, files // 44)


@asynccontextmanager
async def accepting(listener: socket.socket, front: Front, most: int) -> AsyncIterator[None]:
    """uvloop takes one connection from a socket in each pass, so it is given copies of it."""
    loop = asyncio.get_running_loop()
    copies = range(1 if isinstance(loop, asyncio.BaseEventLoop) else most)
    servers = [
        await loop.create_server(front, sock=listener.dup(), backlog=BACKLOG) for _ in copies
    ]
    try:
        yield
    finally:
        for server in servers:
            server.close()


async def let_the_crowd_in(
    listener: socket.socket, front: Front, most: int, tables: Tables
) -> None:
    """Phones are shown nothing until dialling slows down. Drawing a table for each arrival, and
    the moves that would follow, would keep the last ones waiting until they gave up."""
    # A lull proves nothing until every phone has had the time to dial again.
    at_least, until = time.monotonic() + max(RETRY_DELAYS), time.monotonic() + _LONGEST_CROWD
    async with accepting(listener, front, most):
        while (began := time.monotonic()) < until:
            before = front.connections_made
            await asyncio.sleep(_LOOK_EVERY)
            busy = time.monotonic() - began > _LOOK_EVERY + _LATE  # with those who have connected
            if front.connections_made - before < _CROWD and not busy:
                if began > at_least:
                    break
                tables.show_those_held()
    tables.end_the_crowd()
