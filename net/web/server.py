"""Serves the page's files and opens its WebSockets, for this home network's browsers only."""

import asyncio
from collections.abc import Awaitable, Callable

from aiohttp import web

from net.lan.addresses import LocalNetwork
from net.web.files import PageFiles
from net.web.link import SocketLink
from net.web.loading import LimitedServer, check_method
from net.web.origin import own_origin
from net.wire import limits

Visit = Callable[[SocketLink, str, str], Awaitable[None]]  # given an address and the page's code

LOADING = 64  # the most connections that may be open without having become WebSockets
LOADING_TIME = 60.0  # seconds for which each may be
REQUESTS = limits.Rate(20, 500)  # from one address
REQUEST_DELAY = 0.5  # seconds for which each request over that rate is held back


class PageServer(LimitedServer):
    """It serves only the `local` network, and only slows a busy address. A server's `Front` has
    its own routes, since it is open to everyone, behind a proxy and by HTTPS."""

    def __init__(
        self, visit: Visit, delay_for: Callable[[str], float], local: LocalNetwork
    ) -> None:
        super().__init__(self._answer, LOADING_TIME, lambda: LOADING)
        self._visit, self._delay_for, self._local = visit, delay_for, local
        self._files = PageFiles()
        self._requests = limits.Allowances(REQUESTS)

    async def _answer(self, request: web.BaseRequest) -> web.StreamResponse:
        if request.transport is None or (address := request.remote) is None:
            raise web.HTTPBadRequest
        now = asyncio.get_running_loop().time()
        if not self._requests.spend(address, now):
            await asyncio.sleep(REQUEST_DELAY)
        if address not in self._local:
            raise web.HTTPForbidden(text="This table is for the host's own network.")
        if not (origin := own_origin(request)):
            raise web.HTTPForbidden(text="Open the address that is on the host's screen.")
        check_method(request)
        if request.path != "/table":
            return self._files.answer(request.path, origin)
        await asyncio.sleep(self._delay_for(address))
        link = await SocketLink.accept(request)
        self.loaded(request.protocol)  # the table's own limits apply from here
        await self._visit(link, address, request.query.get("code", ""))
        return link.socket
