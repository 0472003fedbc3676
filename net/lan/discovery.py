"""Tables announce themselves by mDNS, and guests look for them.

An announcement holds only an address, a port and the start of the host's pin, which any caller can
see. The rules are asked of the table itself, over TLS, which also weeds out tables that have died.
"""

import asyncio
import secrets
import socket
import sys
from collections.abc import AsyncIterator, Callable, Collection
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass
from importlib import import_module
from typing import TYPE_CHECKING, Any

from farkle.errors import FarkleError
from farkle.rooms.bot_runner import in_background
from farkle.rooms.message import Message
from farkle.storage.files import reason
from farkle.text import one_line
from net.lan.addresses import in_reach, own_ip
from net.transport.tls_link import dial
from net.wire import encoding, limits, protocol
from net.wire.codes import Address
from net.wire.private_network import is_loopback
from net.wire.refusals import Reason

if TYPE_CHECKING:
    from zeroconf.asyncio import AsyncZeroconf

SERVICE = "_farkle._tcp.local."
_MOST_TABLES = 64
_PIN_SHOWN = 12  # hex digits
_LOOK_TIME = 1.0  # seconds for a table to describe itself


@dataclass(frozen=True, slots=True)
class Announced:
    name: str
    place: Address


@dataclass(frozen=True, slots=True)
class FoundTable:
    place: Address
    host: str  # empty, unless the table is open to all
    rules: str
    players: int
    started: bool


@asynccontextmanager
async def _mdns(address: str | None) -> AsyncIterator["AsyncZeroconf"]:
    await in_background(lambda: import_module("zeroconf.asyncio"))  # it would stall the event loop
    from zeroconf import Error, InterfaceChoice, IPVersion
    from zeroconf.asyncio import AsyncZeroconf

    try:
        mdns = AsyncZeroconf(
            [address] if address else InterfaceChoice.All, ip_version=IPVersion.V4Only
        )
        async with mdns:
            await mdns.zeroconf.async_wait_for_start()
            if sys.platform == "linux" and is_loopback(address):
                # Multicast needs a socket bound to no address, so tie that one to the device.
                for reader in mdns.zeroconf.engine.readers:
                    with suppress(OSError):
                        reader.sock.setsockopt(socket.SOL_SOCKET, socket.SO_BINDTODEVICE, b"lo")
            yield mdns
    except (OSError, RuntimeError, Error) as error:
        raise FarkleError(
            f"Room codes don't work on this network ({reason(error)}). Use the lobby ID."
        ) from None


async def announce(place: Address, pin: str) -> None:
    """Answer for a table until cancelled. The name is new each time, so no cache has it."""
    name = f"{pin[:_PIN_SHOWN]}-{secrets.token_hex(4)}"
    async with _mdns(place.ip) as mdns:
        from zeroconf import ServiceInfo

        service = ServiceInfo(
            SERVICE,
            f"{name}.{SERVICE}",
            port=place.port,
            server=f"farkle-{name}.local.",
            parsed_addresses=[place.ip],
        )
        await (await mdns.async_register_service(service, cooperating_responders=True))
        await asyncio.Event().wait()


@asynccontextmanager
async def browsing(address: str | None, found: Callable[[Announced], None]) -> AsyncIterator[None]:
    """Calls `found` for each table heard of. Raises FarkleError."""
    async with _mdns(address) as mdns:
        from zeroconf import DNSQuestionType, IPVersion
        from zeroconf.asyncio import AsyncServiceBrowser, AsyncServiceInfo

        # Of the programs that share port 5353 on a machine, only one would get a unicast answer.
        multicast = DNSQuestionType.QM
        asked: dict[str, asyncio.Task[None]] = {}

        async def resolve(name: str) -> None:
            service = AsyncServiceInfo(SERVICE, name)
            await service.async_request(mdns.zeroconf, 3000, multicast)
            near = (
                ip for ip in service.parsed_addresses(IPVersion.V4Only) if in_reach(ip, address)
            )
            if (ip := next(near, None)) and service.port:
                found(Announced(name, Address(ip, service.port)))

        def heard(name: str, **_: Any) -> None:
            if name not in asked and len(asked) < _MOST_TABLES:
                asked[name] = asyncio.create_task(resolve(name))

        browser = AsyncServiceBrowser(mdns.zeroconf, SERVICE, [heard], question_type=multicast)
        try:
            yield
        finally:
            for task in asked.values():
                task.cancel()
            await asyncio.gather(*asked.values(), return_exceptions=True)
            await browser.async_cancel()


async def look_up(pins: Collection[str], address: str | None, seconds: float) -> Address | None:
    """Where a host with one of these pins says that it is."""
    answers: asyncio.Queue[Address] = asyncio.Queue()
    wanted = tuple(pin[:_PIN_SHOWN] for pin in pins)

    def found(table: Announced) -> None:
        if table.name.startswith(wanted):
            answers.put_nowait(table.place)

    async with browsing(address, found):
        with suppress(TimeoutError):
            async with asyncio.timeout(seconds):
                return await answers.get()
    return None


async def find_tables(address: str | None, seconds: float) -> list[FoundTable]:
    """The tables on the LAN, those that are still open to players first."""
    address = own_ip(address or None)
    looks: dict[Address, asyncio.Task[FoundTable | None]] = {}

    def found(table: Announced) -> None:
        if table.place not in looks:
            looks[table.place] = asyncio.create_task(_look(table.place, address))

    async with browsing(address, found):
        await asyncio.sleep(seconds)
    tables = filter(None, await asyncio.gather(*looks.values()))
    return sorted(tables, key=lambda table: (table.started, str(table.place)))


async def ask(
    ip: str, port: int, source: str | None, look: protocol.Probe, pin: str | None = None
) -> Message | None:
    """A table's answer to a probe, if it gives one in time and has this certificate."""
    reader = encoding.Reader(encoding.TO_GUEST, limits.HOST_MESSAGE)
    answers: list[Message | None] = []

    def read(data: bytes) -> None:
        try:
            answers.extend(reader.feed(data))
        except protocol.Breach:
            answers.append(None)
        if answers:
            link.abort()

    with suppress(OSError):
        async with asyncio.timeout(_LOOK_TIME):
            link = await dial(ip, port, source)
            try:
                if pin in (None, link.pin):
                    link.on_data = read
                    link.send(encoding.encode(look))
                    await link.closed.wait()
            finally:
                link.abort()
    return answers[0] if answers else None


async def _look(place: Address, address: str | None) -> FoundTable | None:
    match await ask(place.ip, place.port, address, protocol.Probe(protocol.VERSION)):
        case protocol.Summary(host, rules, players, started):
            return FoundTable(place, one_line(host), one_line(rules), players, started)
        case protocol.Refused(Reason.VERSION):  # listed, so that joining it says who must upgrade
            return FoundTable(place, "", "another version of farkle", 0, False)
    return None
