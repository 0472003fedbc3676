"""A browser's WebSocket as a `Link`: a connection that never makes the table wait."""

import asyncio
from collections.abc import Callable
from contextlib import suppress

from aiohttp import WSMsgType, web

from net import limits
from net.transport.tls_link import LINGER


class SocketLink:
    def __init__(self, socket: web.WebSocketResponse, transport: asyncio.Transport) -> None:
        self._socket, self._transport = socket, transport
        self._outbox: asyncio.Queue[bytes | None] = asyncio.Queue()  # None asks for the close
        self._queued = 0

    @property
    def backlog(self) -> int:
        return self._queued + self._transport.get_write_buffer_size()

    def send(self, data: bytes) -> None:
        self._queued += len(data)
        self._outbox.put_nowait(data)
        if self.backlog > limits.BACKLOG:
            self.abort()

    def finish(self) -> None:
        self._outbox.put_nowait(None)
        asyncio.get_running_loop().call_later(LINGER, self.abort)

    def abort(self) -> None:
        self._transport.abort()

    async def run(self, received: Callable[[bytes], None]) -> None:
        """Pass on each message, until the connection ends or carries anything but text."""
        writing = asyncio.create_task(self._write())
        try:
            async for frame in self._socket:
                if frame.type is not WSMsgType.TEXT or self._transport.is_closing():
                    break
                received(frame.data.encode())
        finally:
            writing.cancel()
            self.abort()

    async def _write(self) -> None:
        with suppress(ConnectionError):
            while (data := await self._outbox.get()) is not None:
                self._queued -= len(data)
                await self._socket.send_frame(data, WSMsgType.TEXT)
            await self._socket.close()
