"""Calls to a server: a WebSocket as a `Link`, and the one request that opens a table.

Both carry secrets, so neither follows a redirect, and plain HTTP goes only to a private address.
"""

import asyncio
import socket
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from urllib.parse import urlsplit

import aiohttp
from aiohttp.abc import ResolveResult

from net.transport.tls_link import LINGER
from net.wire import limits
from net.wire.private_network import is_private, read_ip


class InTheClear(OSError):
    """Plain HTTP would have crossed the internet. Nothing was sent."""


class BadCertificate(OSError):
    """The text is the reason, in OpenSSL's words."""


class UnknownName(OSError):
    pass


class NotTls(OSError):
    pass


class WrongAnswer(OSError):
    """Something answered in HTTP, but not as a farkle server does."""

    def __init__(self, status: int) -> None:
        super().__init__(f"HTTP {status}")
        self.status = status


class _PrivateOnly(aiohttp.ThreadedResolver):
    """Judges the very addresses that are then dialled, since a second look-up may give others.
    A server's `needs_https` goes by spelling, as its own name may lead elsewhere from there."""

    async def resolve(
        self, host: str, port: int = 0, family: socket.AddressFamily = socket.AF_INET
    ) -> list[ResolveResult]:
        found = await super().resolve(host, port, family)
        if private := [each for each in found if is_private(each["host"])]:
            return private
        raise InTheClear


async def _stay(_: object, __: object, redirect: aiohttp.TraceRequestRedirectParams) -> None:
    answer = redirect.response
    raise aiohttp.ClientResponseError(answer.request_info, (), status=answer.status)


def _session(url: str, source: str | None) -> aiohttp.ClientSession:
    parts = urlsplit(url)
    plain, host = parts.scheme == "http", parts.hostname or ""
    if plain and read_ip(host) and not is_private(host):  # the resolver judges a name
        raise InTheClear
    connector = aiohttp.TCPConnector(
        resolver=_PrivateOnly() if plain else None,
        local_addr=(source, 0) if source else None,
        family=socket.AF_INET if source else socket.AF_UNSPEC,
    )
    redirects = aiohttp.TraceConfig()
    redirects.on_request_redirect.append(_stay)
    return aiohttp.ClientSession(connector=connector, trace_configs=[redirects])


@contextmanager
def _as_os_errors() -> Iterator[None]:
    try:
        yield
    except aiohttp.ClientConnectorCertificateError as error:
        raise BadCertificate(getattr(error.certificate_error, "verify_message", "")) from None
    except aiohttp.ClientSSLError:
        raise NotTls from None
    except aiohttp.ClientConnectorError as error:
        cause = error.os_error
        raise UnknownName if isinstance(cause, socket.gaierror) else cause from None
    except aiohttp.ClientResponseError as error:
        raise WrongAnswer(error.status) from None
    except aiohttp.ClientError:
        raise ConnectionResetError from None


async def post(url: str, source: str | None, body: bytes) -> tuple[int, bytes]:
    """The answer's status and its start. Raises OSError."""
    with _as_os_errors():
        async with (
            _session(url, source) as session,
            session.post(url, data=body, headers={"Content-Type": "application/json"}) as answer,
        ):
            try:
                return answer.status, await answer.content.readexactly(limits.HOST_MESSAGE)
            except asyncio.IncompleteReadError as shorter:
                return answer.status, shorter.partial


class WebLink:
    """Set `on_data` and `on_close` to hear from it. Each thing that is sent is one frame."""

    def __init__(self, session: aiohttp.ClientSession, ws: aiohttp.ClientWebSocketResponse) -> None:
        self.on_data: Callable[[bytes], None] = lambda data: None
        self.on_close: Callable[[], None] = lambda: None
        self.closed = asyncio.Event()
        self.backlog = 0
        self._session, self._socket = session, ws
        self._outbox: asyncio.Queue[bytes | None] = asyncio.Queue()  # None closes the socket
        self._ended = asyncio.Event()
        self._running = asyncio.create_task(self._run())

    def send(self, data: bytes) -> None:
        self.backlog += len(data)
        self._outbox.put_nowait(data)

    def finish(self) -> None:
        self._outbox.put_nowait(None)
        asyncio.get_running_loop().call_later(LINGER, self.abort)

    def abort(self) -> None:
        self._ended.set()

    async def _run(self) -> None:
        halves = asyncio.create_task(self._read()), asyncio.create_task(self._write())
        try:
            await self._ended.wait()
        finally:
            for half in halves:
                half.cancel()
            await asyncio.gather(*halves, return_exceptions=True)
            await self._session.close()
            self.closed.set()
            self.on_close()

    async def _read(self) -> None:
        with suppress(OSError):  # from answering a ping
            while (frame := await self._socket.receive()).type is aiohttp.WSMsgType.TEXT:
                self.on_data(frame.data.encode())
            if frame.type is aiohttp.WSMsgType.CLOSING:  # `_write` is closing it, and will abort
                return
        self.abort()

    async def _write(self) -> None:
        try:
            while (data := await self._outbox.get()) is not None:
                await self._socket.send_frame(data, aiohttp.WSMsgType.TEXT)
                self.backlog -= len(data)
            await self._socket.close()
        finally:
            self.abort()


async def dial(url: str, source: str | None) -> WebLink:
    """A WebSocket on which nothing has been said. Raises OSError."""
    session = _session(url, source)
    try:
        with _as_os_errors():
            return WebLink(session, await session.ws_connect(url))
    except BaseException:
        await session.close()
        raise
