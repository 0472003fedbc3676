"""Serves the page's files and opens its WebSockets, for this home network's browsers only."""

import asyncio
import re
from collections import Counter
from collections.abc import Awaitable, Callable
from pathlib import Path

from aiohttp import web

from net.lan.addresses import LocalNetwork
from net.web.link import SocketLink
from net.wire import limits

Visit = Callable[[SocketLink, str, str], Awaitable[None]]  # given an address and the page's code

PAGE = Path(__file__).with_name("page")
LOADING = 64  # the most connections that may be open without having become WebSockets
REQUESTS = limits.Rate(20, 500)  # from one address
REQUEST_DELAY = 0.5  # seconds for which each request over that rate is held back

_TYPES = {
    ".html": "text/html",
    ".css": "text/css",
    ".js": "text/javascript",
    ".svg": "image/svg+xml",
}
# The WebSocket's address is spelt out, since some versions of Safari don't count it as 'self'.
_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; "
    "connect-src 'self' ws://{host}; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; "
    "media-src data:; require-trusted-types-for 'script'"
)
_HEADERS = {
    "Cache-Control": "no-store",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "no-referrer",
    "Server": "farkle",
    "X-Content-Type-Options": "nosniff",
}


class PageServer(web.Server):
    """A protocol factory for `create_server`. It serves only the `local` network."""

    def __init__(self, visit: Visit, local: LocalNetwork) -> None:
        super().__init__(self._answer, access_log=None, auto_decompress=False)
        self._visit, self._local = visit, local
        self._files = {
            file.relative_to(PAGE).as_posix(): file.read_bytes() for file in PAGE.rglob("*.*")
        }
        self._loading: dict[asyncio.Transport, str] = {}  # their addresses, the oldest first
        self._requests = limits.Allowances(REQUESTS)

    def connection_made(self, handler: web.RequestHandler, transport: asyncio.Transport) -> None:
        """Idle connections must not use up file descriptors, or keep a phone out."""
        super().connection_made(handler, transport)
        peer = transport.get_extra_info("peername")  # None if it has gone already
        self._loading = {old: ip for old, ip in self._loading.items() if not old.is_closing()}
        self._loading[transport] = peer[0] if peer else ""
        if len(self._loading) > LOADING:
            [(busiest, _)] = Counter(self._loading.values()).most_common(1)
            next(old for old, ip in self._loading.items() if ip == busiest).abort()

    async def _answer(self, request: web.BaseRequest) -> web.StreamResponse:
        if (transport := request.transport) is None or (address := request.remote) is None:
            raise web.HTTPBadRequest
        now = asyncio.get_running_loop().time()
        if not self._requests.of(address, now).spend(now):
            await asyncio.sleep(REQUEST_DELAY)
        if address not in self._local:
            raise web.HTTPForbidden(text="This table is for the host's own network.")
        if not _from_this_page(request, transport.get_extra_info("sockname")[0]):
            raise web.HTTPForbidden(text="Open the address that is on the host's screen.")
        if request.method not in ("GET", "HEAD"):
            raise web.HTTPMethodNotAllowed(request.method, ["GET", "HEAD"])
        if request.path != "/table":
            return self._file(request.path.removeprefix("/") or "index.html", request.host)
        socket = web.WebSocketResponse(
            max_msg_size=limits.GUEST_MESSAGE, compress=False, autoping=False
        )
        await socket.prepare(request)
        self._loading.pop(transport, None)  # the table's own limits apply from here
        await self._visit(SocketLink(socket, transport), address, request.query.get("code", ""))
        return socket

    def _file(self, name: str, host: str) -> web.Response:
        if name not in self._files:
            raise web.HTTPNotFound
        response = web.Response(
            body=self._files[name],
            content_type=_TYPES[Path(name).suffix],
            charset="utf-8",
            headers={**_HEADERS, "Content-Security-Policy": _POLICY.format(host=host)},
        )
        # A connection kept for later dies while a phone sleeps, and its next request would hang.
        response.force_close()
        return response


def _from_this_page(request: web.BaseRequest, own_ip: str) -> bool:
    """Keeps other websites out. One that points its name at this machine gives itself away in
    `Host`, and one that opens a WebSocket here gives itself away in `Origin`."""
    host, origin = request.headers.get("Host", ""), request.headers.get("Origin")
    if not re.fullmatch(rf"({re.escape(own_ip)}|localhost)(:[0-9]{{1,5}})?", host):
        return False
    return origin == f"http://{host}" or (origin is None and request.path != "/table")
