"""A TLS connection that never makes its user wait: the `Link` that real games run on.

asyncio's own TLS is not used because it shows a connection only after the handshake, too late to
count it against a limit, and sets aside 256 KiB for each.
"""

import asyncio
import ssl
from collections.abc import Callable
from contextlib import suppress
from typing import cast

from net.transport import tls
from net.wire.codes import pin_of

LINGER = 1.5  # seconds that a finished connection waits for the other end to close
_RECORD = 1 << 14  # the most that one TLS record holds, so a read never leaves part of one


class TlsLink(asyncio.Protocol):
    """Set `on_open`, `on_data` and `on_close` to hear from it."""

    def __init__(self, context: ssl.SSLContext) -> None:
        self.on_open: Callable[[str], None] = lambda address: None  # before the handshake
        self.on_data: Callable[[bytes], None] = self._hold
        self.on_close: Callable[[], None] = lambda: None
        self.settled = asyncio.Event()  # the handshake has succeeded or failed
        self.closed = asyncio.Event()
        self.pin = ""  # of the other end's certificate
        self._loop = asyncio.get_running_loop()
        self._incoming, self._outgoing = ssl.MemoryBIO(), ssl.MemoryBIO()
        server = context.protocol == ssl.PROTOCOL_TLS_SERVER
        self._tls = context.wrap_bio(self._incoming, self._outgoing, server_side=server)
        self._transport: asyncio.Transport
        self._unsent = bytearray()
        self._secure = self._ending = False

    def _hold(self, data: bytes) -> None:
        self.abort()  # the guest speaks first, so bytes that come before that are wrong

    @property
    def backlog(self) -> int:
        return len(self._unsent) + self._transport.get_write_buffer_size()

    def send(self, data: bytes) -> None:
        """All that is sent in one turn of the event loop leaves in one write."""
        if not self._ending:
            if not self._unsent:
                self._loop.call_soon(self._flush)
            self._unsent += data

    def finish(self) -> None:
        # Closing with unread input would send a reset, which can destroy our last words in the
        # other end's buffer. So say that we are done, and go on reading until they close.
        if self._ending:
            return
        self._flush()
        self._ending = True
        with suppress(ssl.SSLError):
            self._tls.unwrap()
        self._write()
        with suppress(OSError):
            self._transport.write_eof()
        self._loop.call_later(LINGER, self.abort)

    def wait(self, seconds: float) -> None:
        """Take nothing in for a while."""
        if seconds and not self._ending:
            self._transport.pause_reading()
            self._loop.call_later(seconds, self._transport.resume_reading)

    def abort(self) -> None:
        self._ending = True
        if not self.closed.is_set():
            self._transport.abort()

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self._transport = cast(asyncio.Transport, transport)
        if (peer := transport.get_extra_info("peername")) is None:  # it has hung up already
            self.abort()
            return
        self.on_open(peer[0])
        self.data_received(b"")

    def data_received(self, data: bytes) -> None:
        if self._ending:
            return
        self._incoming.write(data)
        plain, ended = bytearray(), False
        try:
            if not self._secure:
                self._shake_hands()
            while self._incoming.pending and not ended:
                chunk = self._tls.read(_RECORD)
                plain += chunk
                ended = not chunk
        except ssl.SSLWantReadError:
            pass
        except ssl.SSLError:
            ended = True
        self._write()
        if plain:
            self.on_data(bytes(plain))
        if ended and not self._ending:
            self.abort()

    def connection_lost(self, exc: Exception | None) -> None:
        self._ending = True
        # Garbage is seldom collected, and a flood of 50 connections would leave 7 MB here.
        del self._tls, self._incoming, self._outgoing
        self.settled.set()
        self.closed.set()
        self.on_close()

    def eof_received(self) -> None:
        if not self._transport.get_write_buffer_size():
            return
        self.abort()  # closing would wait for a peer that may never read

    def _shake_hands(self) -> None:
        self._tls.do_handshake()
        self._secure = True
        if certificate := self._tls.getpeercert(binary_form=True):
            self.pin = pin_of(certificate)
        self.settled.set()

    def _flush(self) -> None:
        unsent, self._unsent = self._unsent, bytearray()
        if unsent and not self._ending:
            try:
                self._tls.write(unsent)
            except ssl.SSLError:
                self.abort()
            self._write()

    def _write(self) -> None:
        if self._outgoing.pending and not self._transport.is_closing():
            self._transport.write(self._outgoing.read())


async def dial(ip: str, port: int, source: str | None) -> TlsLink:
    """A connection whose handshake is done, and on which nothing has been said. Raises OSError."""
    _, wire = await asyncio.get_running_loop().create_connection(
        lambda: TlsLink(tls.guest_context()), ip, port, local_addr=(source, 0) if source else None
    )
    try:
        await wire.settled.wait()
        if not wire.pin or wire.closed.is_set():
            raise ConnectionResetError("no TLS 1.3 handshake")
    except BaseException:
        wire.abort()
        raise
    return wire
