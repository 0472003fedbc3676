"""A WebSocket as a `Link`: a connection that never makes the table wait."""

import asyncio
from collections.abc import Callable
from functools import partial
from math import inf
from struct import pack
from typing import Self

from aiohttp import WSMsgType, web

from net.transport.tls_link import LINGER
from net.wire import limits

PINGS = limits.Rate(1, 20)  # WebSocket pings; Firefox sends one when its network changes
_TEXT = WSMsgType.TEXT.value
_CLOSE_TOGETHER = 0.1  # seconds


class Guard:
    """Runs a table's work. A server's own kind stands between one table and the others."""

    def run(self, work: Callable[[], object]) -> None:
        work()

    @property
    def rest(self) -> float | None:
        """Seconds for which the table should give way to others, if there are any."""
        return None


class SocketLink:
    def __init__(self, socket: web.WebSocketResponse, transport: asyncio.Transport) -> None:
        self.socket, self._transport = socket, transport
        self._loop, self._outbox = asyncio.get_running_loop(), bytearray()
        self._closing: asyncio.Task[bool] | None = None

    @classmethod
    async def accept(cls, request: web.BaseRequest) -> Self:
        if (transport := request.transport) is None:
            raise web.HTTPBadRequest
        socket = web.WebSocketResponse(
            max_msg_size=limits.GUEST_MESSAGE, compress=False, autoping=False
        )
        await socket.prepare(request)
        return cls(socket, transport)

    @property
    def backlog(self) -> int:
        return len(self._outbox) + self._transport.get_write_buffer_size()

    def send(self, data: bytes, kind: int = _TEXT) -> None:
        """Frames that are sent together go in one write, which aiohttp's own sending can't do.
        That halves the writes for a move at a table of phones."""
        if self._closing:
            return
        if not self._outbox:
            self._loop.call_soon(self.send_now)
        self._outbox += _frame(kind, data)

    def send_now(self, *messages: bytes) -> None:
        """All that is waiting, and then any of these that is not empty."""
        data, transport = self._outbox, self._transport
        for message in messages:
            if message:
                data += _frame(_TEXT, message)
        self._outbox = bytearray()
        if data and not (self._closing or transport.is_closing() or self.socket.closed):
            transport.write(data)
            if limits.has_stopped_reading(self.backlog):
                self.abort()

    def finish(self) -> None:
        if not self._closing:
            self.send_now()
            self._closing = asyncio.create_task(self.socket.close())
            self._loop.call_later(LINGER, self.abort)

    async def turn_away(self, last: bytes) -> None:
        """In place of `run`."""
        self.send(last)
        self.finish()
        assert self._closing
        await self._closing

    def abort(self) -> None:
        self._transport.abort()

    async def run(self, received: Callable[[bytes], None], guard: Guard) -> None:
        """Pass on each text and answer each ping, until the connection ends or is misused."""
        now = self._loop.time
        pings, heard = limits.Allowance(PINGS, now()), -inf
        try:
            async for frame in self.socket:
                if self._transport.is_closing():
                    break
                if frame.type is WSMsgType.TEXT:
                    while guard.rest and not self._transport.is_closing():
                        await asyncio.sleep(min(guard.rest, LINGER))
                    guard.run(partial(received, frame.data.encode()))
                    before, heard = heard, now()
                    if heard - before < _CLOSE_TOGETHER and guard.rest is not None:
                        await asyncio.sleep(0)  # more may be waiting, and others go first
                elif frame.type not in (WSMsgType.PING, WSMsgType.PONG) or not pings.spend(now()):
                    break
                elif frame.type is WSMsgType.PING:
                    self.send(bytes(frame.data), WSMsgType.PONG)
        finally:
            self.abort()


def _frame(kind: int, data: bytes) -> bytes:
    """A whole message from a server: RFC 6455, section 5.2."""
    if (size := len(data)) < 126:
        return pack("!BB", 0x80 | kind, size) + data
    if size < 1 << 16:
        return pack("!BBH", 0x80 | kind, 126, size) + data
    return pack("!BBQ", 0x80 | kind, 127, size) + data
