"""A server's answers over HTTP: the page, new tables, the health check, and the way to a table."""

import asyncio
from collections import Counter
from functools import cache

import msgspec
from aiohttp import web

from farkle.errors import BadInput, FarkleError
from farkle.rooms.network import refusal_of
from farkle.storage.json_files import UNREADABLE
from farkle.text import duration
from net.serve import limits, log
from net.serve.awake import AwakeTable
from net.serve.callers import Caller, caller_of
from net.serve.opening import new_file
from net.serve.settings import Settings
from net.serve.tables import Tables, Unavailable
from net.serve.thinking import NewThinking
from net.web.files import PageFiles
from net.web.link import SocketLink
from net.web.loading import LimitedServer, check_method
from net.web.origin import own_origin
from net.wire.codes import room_letters, same_secret
from net.wire.encoding import check_version, encode
from net.wire.limits import Allowances, Rate
from net.wire.online import NewTable, Opened, split_key
from net.wire.protocol import VERSION, OtherVersion, Refused
from net.wire.refusals import (
    MEANINGS,
    RELOAD,
    RETRY_AFTER,
    TOO_MANY_REQUESTS,
    Reason,
    other_version,
)

_STATUS = {
    Reason.BAD_REQUEST: 400,
    Reason.VERSION: 400,
    Reason.WRONG_KEY: 403,
    Reason.TOO_MANY_GUESSES: 429,
    Reason.SERVER_FULL: 503,
}


class _Version(msgspec.Struct):
    version: object


class Front(LimitedServer):
    """Callers on the server's own machine are held to no rate but that of wrong tries: a proxy
    that names no caller would make everyone look like one. The LAN's `PageServer` has its own
    routes, since it knows no proxy or HTTPS, and admits only its own network."""

    def __init__(
        self,
        settings: Settings,
        secret: str,
        tables: Tables,
        thinking: NewThinking,
        connections: int,
    ) -> None:
        super().__init__(
            self._answer, limits.REQUEST_TIME, lambda: connections - self._socket_count
        )
        self._settings, self._tables, self._thinking = settings, tables, thinking
        self._secret = secret  # in the owner's key
        self.most_sockets = min(limits.SOCKETS, connections * 10 // 11)
        self._files = PageFiles(server="public" if settings.public else "closed")
        self._sockets: Counter[str] = Counter()  # by caller
        self._socket_count = 0
        self._warn_once = cache(log.warning)
        self._rates = cache(Allowances)  # by rate

    def _check_try(self, caller: Caller, *, right: bool) -> None:
        now, why = asyncio.get_running_loop().time(), Reason.TOO_MANY_GUESSES
        if not self._rates(limits.WRONG_TRIES).may_try(caller.address, now, right=right):
            raise Unavailable(why, f"{MEANINGS[why]} Wait {duration(RETRY_AFTER[why])}.")

    def _spend(self, rate: Rate, caller: Caller) -> bool:
        return self._rates(rate).spend(caller.address, asyncio.get_running_loop().time())

    async def _answer(self, request: web.BaseRequest) -> web.StreamResponse:
        try:
            return await self._route(request)
        except (web.HTTPException, OSError):  # a refusal, or the caller has hung up
            raise
        except Exception:
            log.exception("a request failed")
            raise

    async def _route(self, request: web.BaseRequest) -> web.StreamResponse:
        settings = self._settings
        forwarded = ("X-Forwarded-For", "X-Forwarded-Proto")
        headers = {name: ",".join(request.headers.getall(name, ())) for name in forwarded}
        caller = caller_of(request.remote or "", headers, settings.url, settings.proxy)
        if not (caller.here or self._spend(limits.REQUESTS, caller)):
            raise web.HTTPTooManyRequests(text=TOO_MANY_REQUESTS, headers={"Retry-After": "5"})
        check_method(request, posted=request.path == "/tables")
        if request.path == "/health":
            return self._health()
        if not caller.safe:
            self._warn_once(
                "a caller was refused, since it did not come by HTTPS through the proxy"
            )
            raise web.HTTPForbidden(
                text="This server won't send private links over plain HTTP. Use its https:// "
                "address."
            )
        if not (origin := own_origin(request, url := settings.url)):
            # Behind a proxy that changes `Host`, a wrong --url shows only in `Origin`.
            if "Origin" in request.headers or request.path != "/table":  # or it is no browser
                self._warn_once(f"a caller asked for another address than {url}: is --url right?")
            raise web.HTTPForbidden(
                text=f"This server is at {url}. Its owner sets that with --url."
            )
        if request.path == "/tables":
            return await self._open_table(request, caller)
        if request.path in ("/table", "/play"):
            return await self._visit(request, caller, terminal=request.path == "/play")
        return self._files.answer(request.path, origin)

    def _health(self) -> web.Response:
        tables = self._tables
        ok = tables.saving
        counts = {"tables": len(tables.codes), "awake": len(tables.awake)}
        return _json(200 if ok else 503, {"ok": ok, **counts, "sockets": self._socket_count})

    # New tables.

    async def _open_table(self, request: web.BaseRequest, caller: Caller) -> web.Response:
        try:
            wanted = await _new_table_in(request)
            self.loaded(request.protocol)
            owner = self._check_may_open(wanted.key, caller)
            link = await self._tables.open(await new_file(wanted, self._thinking(), owner=owner))
        except FarkleError as error:
            why = Reason.BAD_REQUEST if isinstance(error, BadInput) else Reason.SERVER_FULL
            why = error.reason if isinstance(error, Unavailable) else why
            return _json(_STATUS[why], Opened(reason=why, text=refusal_of(error)[:1000]))
        return _json(201, Opened(str(link)))

    def _check_may_open(self, key: str, caller: Caller) -> bool:
        """Is it the owner?"""
        if key:
            self._check_try(caller, right=(right := same_secret(split_key(key)[1], self._secret)))
            if right:
                return True
            raise Unavailable(
                Reason.WRONG_KEY, "That is not this server's owner link. Ask its owner for it."
            )
        if not self._settings.public:
            raise Unavailable(
                Reason.WRONG_KEY, "Only the owner's link opens tables on this server."
            )
        if not self._spend(limits.NEW_TABLES, caller):
            wait = duration(limits.NEW_TABLES.gap)
            text = f"Too many tables have been opened from your address. Try again in {wait}."
            raise Unavailable(Reason.TOO_MANY_GUESSES, text)
        return False

    # The way to a table.

    async def _visit(
        self, request: web.BaseRequest, caller: Caller, *, terminal: bool
    ) -> web.StreamResponse:
        code = room_letters(request.query.get("code", "")) or ""
        if awake := self._tables.awake.get(code):  # so that one who floods can't redial at once
            await asyncio.sleep(awake.connections.delay_for(caller.address))
        link = await SocketLink.accept(request)
        try:
            table = self._table_for(caller, code, terminal=terminal)
        except Unavailable as why:  # said inside the socket, since a page can't read a status
            await link.turn_away(encode(Refused(why.reason, VERSION, str(why))))
            return link.socket
        self.loaded(request.protocol)  # the table's own limits apply from here
        self._sockets[caller.address] += 1
        self._socket_count += 1
        try:
            await table.visit(link, caller.address, terminal=terminal)
        finally:
            self._socket_count -= 1
            self._sockets[caller.address] -= 1
            if not self._sockets[caller.address]:
                del self._sockets[caller.address]
        return link.socket

    def _table_for(self, caller: Caller, code: str, *, terminal: bool) -> AwakeTable:
        self._check_try(caller, right=self._tables.exists(code))
        if self._socket_count >= self.most_sockets:
            text = f"This server is full: {self.most_sockets:,} people are on it."
            raise Unavailable(Reason.SERVER_FULL, text)
        if not caller.here and self._sockets[caller.address] >= limits.SOCKETS_PER_CALLER:
            most = limits.SOCKETS_PER_CALLER
            raise Unavailable(
                Reason.SERVER_FULL, f"{most} people are here from your address already."
            )
        table = self._tables.wake(code)
        if terminal and table.room.keeps_score:
            raise Unavailable(Reason.SHEET, "That is a score sheet. Open its link in a browser.")
        return table


async def _new_table_in(request: web.BaseRequest) -> NewTable:
    try:
        body = await request.clone(client_max_size=limits.REQUEST_BYTES).read()
        check_version(msgspec.json.decode(body, type=_Version).version)
        return msgspec.json.decode(body, type=NewTable)
    except OtherVersion as theirs:
        text = other_version(VERSION, "server", ours=theirs.version)
        raise Unavailable(Reason.VERSION, RELOAD if "Origin" in request.headers else text) from None
    except web.HTTPRequestEntityTooLarge:
        most = limits.REQUEST_BYTES >> 10
        raise BadInput(f"A request for a table holds up to {most} KiB.") from None
    except UNREADABLE as error:
        raise BadInput(f"That is not a request for a table: {error}.") from None


def _json(status: int, body: object) -> web.Response:
    data = msgspec.json.encode(body)
    return web.Response(status=status, body=data, content_type="application/json")
