"""The ways into a hosted table: its port, lobby ID, room code, router mapping and invite."""

import asyncio
from collections.abc import Callable
from dataclasses import replace

from farkle.errors import FarkleError
from farkle.rooms.room import Notice
from farkle.rooms.status import Lobby
from farkle.rooms.ticker import Ticker
from farkle.storage.files import reason
from net.files.private_file import HostFile
from net.lan import addresses, discovery, upnp
from net.lan.addresses import Interface, LocalNetwork, is_nearby
from net.transport import ports, tls
from net.transport.tls_link import TlsLink
from net.wire.codes import Address, Invite, LobbyId
from net.wire.private_network import is_loopback

_WATCH_EVERY = 1.0  # seconds between looks at this computer's addresses


class Listener:
    """Keeps a table reachable as this computer's addresses come and go, and records in `private`
    whatever a resumed table needs in order to be found as before."""

    def __init__(
        self,
        private: HostFile,
        ticker: Ticker,
        post: Callable[[Lobby], None],
        tell: Callable[[Notice], None],
    ) -> None:
        self._private, self._ticker, self._post, self._tell = private, ticker, post, tell
        self._options = private.options
        self.confined_to = self._options.address
        self._server: asyncio.Server | None = None
        self._router: str | None = None
        public = self._options.public_address
        self._public_ip, self._public_port = (
            addresses.parse_public(public) if public else ("", None)
        )
        self._mapped: tuple[str, int] | None = None
        self._ways_in = Lobby()
        self._publicity: list[asyncio.Task[None]] = []  # the announcement and the router's mapping
        self._local = LocalNetwork()
        self._factory: Callable[[], TlsLink]
        self._id: LobbyId

    async def open(self, accept: Callable[[TlsLink], TlsLink]) -> None:
        private = self._private
        try:
            context = tls.host_context(private.identity)
        except OSError as error:
            raise FarkleError(f"Can't load this table's TLS key: {reason(error)}.") from None
        self._factory = lambda: accept(TlsLink(context))
        found = addresses.interfaces()
        await self._open_at(self._first_address(found))
        self._ticker.spawn(self._follow_addresses(found))

    def close(self) -> None:
        if self._server:
            self._server.close()

    def is_nearby(self, ip: str) -> bool:
        # Some routers put their own address on what they forward from the internet. The page
        # need not mind that, since its port is never mapped.
        return ip != self._router and ip in self._local

    def _first_address(self, found: list[Interface]) -> str:
        given, before = self._options.address, self._private.ip
        if given and (not before or addresses.is_own(given)):
            addresses.check_own(given)
            return given
        if any(each.ip == before for each in found) and before and not is_loopback(before):
            return before
        best, *others = addresses.best_first(found, self._warn)
        if rest := [f"{each.ip} ({each.name})" for each in others if not is_loopback(each.ip)]:
            self._tell(
                Notice(
                    f"The table is at {best.ip} ({best.name}). If your guests are on another of "
                    f"your networks, choose it with --address: {', '.join(rest[:4])}."
                )
            )
        return best.ip

    async def _open_at(self, ip: str) -> None:
        private = self._private
        before = private.ip and private.port and LobbyId(private.ip, private.port, private.nonce)
        if self.confined_to or not self._server:
            self.close()
            self.confined_to = self.confined_to and ip
            wanted = private.port or self._options.port
            self._server, private.port = await ports.listen(
                self._factory, self.confined_to, wanted, "--port"
            )
            if news := ports.moved("this table", wanted, private.port):
                self._warn(news)
        private.ip, self._local = ip, addresses.local_network(ip, self.confined_to)
        self._id = LobbyId(ip, private.port or 0, private.nonce)
        self._mapped = None  # `_router` stays barred until another has answered
        if before and before != self._id:
            self._warn(
                f"This table has moved, so its lobby ID is now {self._id}. Waiting guests on your "
                "network look for it by themselves; any who don't come back need the new ID."
            )
        where = str(Address(ip, self._id.port))
        self._show(Lobby(address=where, lobby_id=str(self._id), room_code=private.room_code))
        self._post_invite()
        for task in self._publicity:
            task.cancel()
        self._publicity = [self._ticker.spawn(self._announce())]
        if self._options.upnp:
            self._publicity.append(self._ticker.spawn(self._map()))

    async def _follow_addresses(self, found: list[Interface]) -> None:
        last = here = next((each for each in found if each.ip == self._id.ip), None)
        while last and not is_loopback(self.confined_to):
            await asyncio.sleep(_WATCH_EVERY)
            now = addresses.follow(last, addresses.interfaces(), confined=bool(self.confined_to))
            if now and now != here:
                try:
                    await self._open_at(now.ip)
                except FarkleError:  # it has gone again already, so look again
                    now = None
            elif here and not now:
                self._warn(f"This computer has lost its address, {here.ip}. Waiting for another.")
            last, here = now or last, now

    @property
    def _outside(self) -> tuple[str, int]:
        """Where guests from beyond this network dial."""
        ip, port = self._mapped or (self._id.ip, self._id.port)
        return self._public_ip or ip, self._public_port or port

    @property
    def _port_to_ask_for(self) -> int:
        return self._public_port or self._private.external_port or self._id.port

    def _post_invite(self) -> None:
        ip, port = self._outside
        if not (self._public_ip or self._mapped):
            if is_nearby(ip, self.confined_to):
                return
            self._warn(f"{ip} is not a home network's address, so guests need the invite.")
        pin, secret = map(
            bytes.fromhex, (tls.own_pin(self._private.identity), self._private.secret)
        )
        self._show(replace(self._ways_in, invite=str(Invite(ip, port, pin, secret))))

    async def _announce(self) -> None:
        place, pin = Address(self._id.ip, self._id.port), tls.own_pin(self._private.identity)
        try:
            await discovery.announce(place, pin)
        except FarkleError as error:
            self._warn(str(error))

    async def _map(self) -> None:
        ip, port = self._id.ip, self._id.port
        if is_loopback(ip):
            self._on_mapping(upnp.Outcome("loopback"))
            return
        wanted, behind_nat = self._port_to_ask_for, bool(self._public_ip)
        await upnp.keep_mapped(ip, port, wanted, self._on_mapping, behind_nat=behind_nat)

    def _on_mapping(self, outcome: upnp.Outcome) -> None:
        if outcome.kind != "mapped":
            self._warn(upnp.trouble(outcome, self._id.ip, self._id.port))
            return
        self._router, self._mapped = outcome.router, (outcome.ip, outcome.port)
        wanted = self._port_to_ask_for
        taken = f" (not {wanted})" if outcome.port != wanted else ""
        self._private.external_port = outcome.port
        self._tell(
            Notice(f"UPnP mapped external port {outcome.port}{taken} at {self._outside[0]}.")
        )
        self._post_invite()

    def _show(self, ways_in: Lobby) -> None:
        self._ways_in = ways_in
        self._post(ways_in)

    def _warn(self, text: str) -> None:
        self._tell(Notice(text, warning=True))
