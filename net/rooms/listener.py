"""The ways into a hosted table: its port, lobby ID, room code, router mapping and invite."""

import asyncio
import errno
import socket
from collections.abc import Callable
from dataclasses import replace

from farkle.errors import FarkleError
from farkle.rooms.bot_runner import in_background
from farkle.rooms.room import Notice
from farkle.rooms.ticker import Ticker
from farkle.storage.files import reason
from net import limits
from net.codes import Invite, LobbyId
from net.room import Lobby
from net.rooms.private_file import HostFile
from net.transport import addresses, discovery, tls, upnp
from net.transport.addresses import is_loopback, is_nearby
from net.transport.tls_link import TlsLink

_PORTS_TRIED = 50


class Listener:
    """Records in `private` whatever a resumed table needs in order to be found as before."""

    def __init__(
        self,
        private: HostFile,
        ticker: Ticker,
        post: Callable[[Lobby], None],
        tell: Callable[[Notice], None],
    ) -> None:
        self._private, self._ticker, self._post, self._tell = private, ticker, post, tell
        self._options = private.options
        self._chosen = self._options.address
        self._server: asyncio.Server | None = None
        self._router: str | None = None
        self._mapped: tuple[str, int] | None = None
        self._signs = Lobby()
        self._id: LobbyId

    async def open(self, accept: Callable[[TlsLink], TlsLink]) -> None:
        private = self._private
        private.identity = private.identity or await in_background(tls.new_identity)
        try:
            context = tls.host_context(private.identity)
        except OSError as error:
            raise FarkleError(f"Can't load this table's TLS key: {reason(error)}.") from None
        before = private.ip and private.port and LobbyId(private.ip, private.port, private.nonce)
        private.ip = self._choose_address()
        private.port = await self._listen(lambda: accept(TlsLink(context)))
        self._id = LobbyId(private.ip, private.port, private.nonce)
        if before and before != self._id:
            self._warn(
                f"This table has moved, so its lobby ID is now {self._id}. Waiting guests on the "
                "LAN look for it by its room code; any who don't come back need the new ID."
            )
        where = f"{private.ip}:{private.port}"
        self._show(Lobby(address=where, lobby_id=str(self._id), room_code=private.room_code))
        self._post_invite()
        self._ticker.spawn(self._announce())
        if self._options.upnp:
            self._ticker.spawn(self._map())

    def close(self) -> None:
        if self._server:
            self._server.close()

    def is_nearby(self, ip: str) -> bool:
        # Some routers put their own address on what they forward from the internet.
        return ip != self._router and is_nearby(ip, self._chosen)

    def _choose_address(self) -> str:
        found, resumed = addresses.interfaces(), self._private.ip
        if self._chosen and not resumed:
            addresses.check_own(self._chosen)
            return self._chosen
        if resumed and (is_loopback(self._chosen) or resumed in [each.ip for each in found]):
            self._chosen = self._chosen and resumed
            return resumed
        best, *others = addresses.ranked(found, addresses.outbound_address())
        self._chosen = self._chosen and best.ip
        if is_loopback(best.ip):
            self._warn("This computer is on no network, so only its own users can join.")
        elif rest := [f"{each.ip} ({each.name})" for each in others if not is_loopback(each.ip)]:
            self._tell(
                Notice(
                    f"The table is at {best.ip} ({best.name}). If your guests are on another of "
                    f"your networks, choose it with --address: {', '.join(rest[:4])}."
                )
            )
        return best.ip

    async def _listen(self, factory: Callable[[], TlsLink]) -> int:
        wanted = self._private.port or self._options.port
        for port in range(wanted, min(wanted + _PORTS_TRIED, 65536)):
            try:
                self._server = await asyncio.get_running_loop().create_server(
                    factory,
                    self._chosen or "0.0.0.0",
                    port,
                    family=socket.AF_INET,
                    backlog=limits.CONNECTIONS_PER_ADDRESS,
                )
            except OSError as error:
                if error.errno == errno.EADDRINUSE:
                    continue
                why = "it is reserved" if error.errno == errno.EACCES else reason(error)
                raise FarkleError(
                    f"Can't listen on port {port}: {why}. Choose another with --port."
                ) from None
            if port != wanted:
                self._warn(f"Port {wanted} is busy, so this table is on port {port}.")
            return int(self._server.sockets[0].getsockname()[1])
        raise FarkleError(f"Port {wanted} and those after it are busy. Choose another with --port.")

    def _post_invite(self) -> None:
        ip, port = self._mapped or (self._id.ip, self._id.port)
        if public := self._options.public_address:
            ip, given = addresses.parse_public(public)
            port = given or port
        elif not self._mapped:
            if is_nearby(ip, self._chosen):
                return
            self._warn(f"{ip} is not a home network's address, so guests need the invite.")
        pin, secret = tls.own_pin(self._private.identity), bytes.fromhex(self._private.secret)
        self._show(replace(self._signs, invite=str(Invite(ip, port, pin, secret))))

    async def _announce(self) -> None:
        try:
            await discovery.announce(self._id, self._private.room_code, self._renamed)
        except FarkleError as error:
            self._warn(str(error))

    def _renamed(self, code: str) -> None:
        self._warn(
            f"Another table has the room code {self._private.room_code}. Yours is now {code}."
        )
        self._private.room_code = code
        self._show(replace(self._signs, room_code=code))

    async def _map(self) -> None:
        ip, port, public = self._id.ip, self._id.port, self._options.public_address
        if is_loopback(ip):
            self._on_mapping(upnp.Outcome("loopback"))
            return
        given = addresses.parse_public(public)[1] if public else None
        external = given or self._private.external_port or port
        await upnp.keep_mapped(ip, port, external, self._on_mapping)

    def _on_mapping(self, outcome: upnp.Outcome) -> None:
        if outcome.kind != "mapped":
            self._warn(upnp.trouble(outcome, self._id.ip, self._id.port))
            return
        self._router, self._mapped = outcome.router, (outcome.ip, outcome.port)
        wanted = self._private.external_port or self._id.port
        taken = f" (not {wanted})" if outcome.port != wanted else ""
        self._private.external_port = outcome.port
        self._tell(Notice(f"UPnP mapped external port {outcome.port}{taken} at {outcome.ip}."))
        self._post_invite()

    def _show(self, signs: Lobby) -> None:
        self._signs = signs
        self._post(signs)

    def _warn(self, text: str) -> None:
        self._tell(Notice(text, warning=True))
