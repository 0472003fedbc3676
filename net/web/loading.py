"""A web server on which idle connections can't use up file descriptors, or keep a phone out."""

import asyncio
import logging
from collections import Counter
from collections.abc import Awaitable, Callable

from aiohttp import web

Answer = Callable[[web.BaseRequest], Awaitable[web.StreamResponse]]

HEADERS = {
    "Cache-Control": "no-store",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "no-referrer",
    "Server": "farkle",
    "X-Content-Type-Options": "nosniff",
}

# aiohttp would log the text of a malformed request, which may be a link pasted in the wrong place.
_unheard = logging.Logger("aiohttp", logging.CRITICAL + 1)


class LimitedServer(web.Server):
    """A protocol factory for `create_server`. A connection is *loading* until `loaded` is called.
    It may be so for `seconds`, and `most` says how many may be so at once."""

    def __init__(self, answer: Answer, seconds: float, most: Callable[[], int]) -> None:
        super().__init__(self._respond, access_log=None, logger=_unheard, auto_decompress=False)
        self.connections_made = 0
        self._answer_to, self._seconds, self._most = answer, seconds, most
        # The oldest first.
        self._loading: dict[web.RequestHandler, tuple[str, asyncio.Transport, asyncio.Handle]] = {}
        self._by_address: Counter[str] = Counter()

    async def _respond(self, request: web.BaseRequest) -> web.StreamResponse:
        try:
            response = await self._answer_to(request)
        except web.HTTPException as refusal:
            _finish(refusal)
            raise
        if not response.prepared:
            _finish(response)
        return response

    def connection_made(self, handler: web.RequestHandler, transport: asyncio.Transport) -> None:
        """At the limit, the oldest of the busiest address gives way. `Connections` and `Requests`
        count afresh and ask who each is, but here there may be thousands, all unknown."""
        super().connection_made(handler, transport)
        self.connections_made += 1
        address = (transport.get_extra_info("peername") or ("",))[0]  # None if it has gone already
        timer = asyncio.get_running_loop().call_later(self._seconds, transport.abort)
        self._loading[handler] = address, transport, timer
        self._by_address[address] += 1
        if len(self._loading) > self._most():
            [(busiest, _)] = self._by_address.most_common(1)
            oldest = next(each for each, about in self._loading.items() if about[0] == busiest)
            self._loading[oldest][1].abort()
            self.loaded(oldest)

    def connection_lost(
        self, handler: web.RequestHandler, exc: BaseException | None = None
    ) -> None:
        super().connection_lost(handler, exc)
        self.loaded(handler)

    def loaded(self, handler: web.RequestHandler) -> None:
        if about := self._loading.pop(handler, None):
            address, _, timer = about
            timer.cancel()
            self._by_address[address] -= 1
            if not self._by_address[address]:
                del self._by_address[address]


def check_method(request: web.BaseRequest, *, posted: bool = False) -> None:
    if request.method not in (allowed := ["POST"] if posted else ["GET", "HEAD"]):
        raise web.HTTPMethodNotAllowed(request.method, allowed)


def _finish(response: web.StreamResponse) -> None:
    response.headers.update(HEADERS)
    # A connection kept for later dies while a phone sleeps, and its next request would hang.
    response.force_close()
