"""A WebSocket as a `Link`: a connection that never makes the table wait."""

import asyncio
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import Self

from aiohttp import WSMsgType, web

from net.transport.tls_link import LINGER
from net.wire import limits

PINGS = limits.Rate(1, 20)  # WebSocket pings; Firefox sends one when its network changes

Frame = tuple[bytes, WSMsgType]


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
        self._outbox: asyncio.Queue[Frame | None] = asyncio.Queue()  # None closes the socket
        self._queued = 0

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
        return self._queued + self._transport.get_write_buffer_size()

    def send(self, data: bytes) -> None:
        self._queue(data, WSMsgType.TEXT)

    def finish(self) -> None:
        self._outbox.put_nowait(None)
        asyncio.get_running_loop().call_later(LINGER, self.abort)

    def abort(self) -> None:
        self._transport.abort()

    async def run(self, received: Callable[[bytes], None], guard: Guard) -> None:
        """Pass on each text and answer each ping, until the connection ends or is misused."""
        now = asyncio.get_running_loop().time
        pings, writing = limits.Allowance(PINGS, now()), asyncio.create_task(self._write())
        try:
            async for frame in self.socket:
                if self._transport.is_closing():
                    break
                if frame.type is WSMsgType.TEXT:
                    guard.run(partial(received, frame.data.encode()))
                    if (rest := guard.rest) is not None:
                        await asyncio.sleep(rest)
                elif frame.type not in (WSMsgType.PING, WSMsgType.PONG) or not pings.spend(now()):
                    break
                elif frame.type is WSMsgType.PING:
                    self._queue(bytes(frame.data), WSMsgType.PONG)
        finally:
            writing.cancel()
            self.abort()

    def _queue(self, data: bytes, kind: WSMsgType) -> None:
        self._queued += len(data)
        self._outbox.put_nowait((data, kind))
        if self.backlog > limits.BACKLOG:
            self.abort()

    async def _write(self) -> None:
        with suppress(ConnectionError):
            while (frame := await self._outbox.get()) is not None:
                self._queued -= len(frame[0])
                await self.socket.send_frame(*frame)
            await self.socket.close()
