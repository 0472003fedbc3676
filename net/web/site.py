"""Opens a room's page on one of this machine's addresses, and closes it."""

import asyncio

from farkle.errors import BadInput
from farkle.rooms.local import LocalRoom
from farkle.rooms.network import Entrance, NetworkRoom
from farkle.rooms.room import Refresh, Room
from net.lan import addresses
from net.rooms.sheet import OpenSheet, Query
from net.transport import ports
from net.transport.tls_link import LINGER
from net.web.controls import Bots
from net.web.downloads import Downloads
from net.web.hints import Advise
from net.web.link import Guard
from net.web.phones import Phones
from net.web.reviews import Summarise
from net.web.server import PageServer
from net.wire.codes import is_link_secret, new_link_secret, parse_address
from net.wire.options import HostOptions


class Site:
    """The page of an open room that is hosted here, or that keeps score. Its port and code are
    stored with the save, so that phones find a resumed game where they left it."""

    def __init__(
        self,
        room: Room,
        advise: Advise,
        summarise: Summarise,
        query: Query,
        bots: Bots,
        downloads: Downloads,
    ) -> None:
        self._room, self._ip = room, _address(room)
        self._sheet = OpenSheet(room, query, HostOptions()) if isinstance(room, LocalRoom) else None
        door = self._sheet.door if self._sheet else _entrance(room)
        assert door
        self._door = door
        self._phones = Phones(room, door, advise, summarise, bots, Guard(), downloads)
        local = addresses.local_network(self._ip, addresses.chosen_ip(room.web_address))
        self._server = PageServer(self._phones.visit, door.delay_for, local)
        self._listener: asyncio.Server | None = None
        self._opened_for = _entrance(room), _table_ip(room)

    @property
    def stale(self) -> bool:
        """Has the table moved to another address or host, and left this page behind?"""
        return self._opened_for != (_entrance(self._room), _table_ip(self._room))

    def offer_hint(self) -> None:
        self._phones.offer_hint()

    async def open(self) -> None:
        room, ip, wanted = self._room, self._ip, self._room.web_port or 0
        self._listener, room.web_port = await ports.listen(
            self._server, ip, wanted, "--web-port", avoid=ports.BLOCKED_BY_BROWSERS
        )
        if news := ports.moved("the page", wanted, room.web_port, ports.BLOCKED_BY_BROWSERS):
            room.warn(news)
        if not is_link_secret(room.web_code):
            room.web_code = new_link_secret()
        self._door.set_link_secret(room.web_code)
        room.page_url = f"http://{ip}:{room.web_port}/#{room.web_code}"
        room.remember()
        room.tell(Refresh())

    async def close(self) -> None:
        """Call this after closing the room, so that phones hear the host's goodbye."""
        self._room.page_url = None
        if self._listener:
            self._listener.close()
        if self._sheet:
            await self._sheet.close()
        self._phones.close()
        self._server.pre_shutdown()
        await self._server.shutdown(LINGER)


def _entrance(room: Room) -> Entrance | None:
    return room.entrance if isinstance(room, NetworkRoom) else None


def _table_ip(room: Room) -> str | None:
    address = room.status.lobby.address
    return address and parse_address(address).ip


def _address(room: Room) -> str:
    """The address to serve on: `--address`, else the table's, else the home network's."""
    table = _table_ip(room)
    try:
        if chosen := addresses.own_ip(room.web_address):
            return chosen
    except BadInput:
        if not table:  # else the table has moved to a good address, and the page follows
            raise
    return table or addresses.best_first(addresses.interfaces(), room.warn)[0].ip
