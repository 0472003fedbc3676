"""Room codes: tables announce themselves by mDNS, and guests look for them.

An announcement holds only the room code and the lobby ID. Names and rules are asked of the table
itself, over TLS, which also weeds out tables that have died since.
"""

import asyncio
import socket
import sys
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass
from importlib import import_module
from itertools import count
from typing import TYPE_CHECKING, Any

from farkle.errors import BadInput, FarkleError
from farkle.rooms.bot_runner import in_background
from farkle.rooms.message import Message
from farkle.storage.files import reason
from farkle.text import one_line
from net.lan.addresses import check_own, in_reach, is_loopback, parse_ip
from net.transport.tls_link import dial
from net.wire import limits, protocol
from net.wire.codes import LobbyId, RoomCode, new_room_code, parse_code

if TYPE_CHECKING:
    from zeroconf.asyncio import AsyncZeroconf

SERVICE = "_farkle._tcp.local."
_MOST_TABLES = 64
_LOOK_TIME = 1.0  # seconds for a table to describe itself


@dataclass(frozen=True, slots=True)
class FoundTable:
    room_code: str
    lobby_id: str
    host: str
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


async def announce(
    lobby_id: LobbyId, code: str, renamed: Callable[[str], None], tries: int = 1
) -> None:
    """Answer for a table until cancelled. If its code is taken, `renamed` is given a new one.
    With more `tries`, it first waits for the table's last host to give the code up."""
    for attempt in count(1):
        async with _mdns(lobby_id.ip) as mdns:  # a new one, whose cache has no clash
            from zeroconf import NonUniqueNameException, ServiceInfo

            service = ServiceInfo(
                SERVICE,
                f"{code}.{SERVICE}",
                port=lobby_id.port,
                properties={"id": str(lobby_id)},
                server=f"farkle-{str(lobby_id).lower()}.local.",
                parsed_addresses=[lobby_id.ip],
            )
            with suppress(NonUniqueNameException):
                await (await mdns.async_register_service(service))
                await asyncio.Event().wait()
        if attempt < tries:
            await asyncio.sleep(1)
        else:
            renamed(code := new_room_code())


@asynccontextmanager
async def _browsing(
    address: str | None, found: Callable[[str, LobbyId], None], wanted: str | None = None
) -> AsyncIterator[None]:
    """Calls `found` for each table heard of. Asking for one by name misses most answers."""
    async with _mdns(address) as mdns:
        from zeroconf import DNSQuestionType
        from zeroconf.asyncio import AsyncServiceBrowser, AsyncServiceInfo

        # Of the programs that share port 5353 on a machine, only one would get a unicast answer.
        multicast = DNSQuestionType.QM
        asked: dict[str, asyncio.Task[None]] = {}

        async def resolve(name: str, code: str) -> None:
            service = AsyncServiceInfo(SERVICE, name)
            await service.async_request(mdns.zeroconf, 3000, multicast)
            written = service.properties.get(b"id") or b""
            with suppress(BadInput):
                lobby_id = parse_code(written.decode("ascii", "replace"))
                if isinstance(lobby_id, LobbyId) and in_reach(lobby_id.ip, address):
                    found(code, lobby_id)

        def heard(name: str, **_: Any) -> None:
            code = name.removesuffix(f".{SERVICE}").upper()
            is_code = len(code) == 4 and code.isascii() and code.isalpha()
            is_new = code not in asked and len(asked) < _MOST_TABLES
            if is_code and is_new and wanted in (None, code):
                asked[code] = asyncio.create_task(resolve(name, code))

        browser = AsyncServiceBrowser(mdns.zeroconf, SERVICE, [heard], question_type=multicast)
        try:
            yield
        finally:
            for task in asked.values():
                task.cancel()
            await browser.async_cancel()


async def look_up(code: RoomCode, address: str | None, seconds: float) -> LobbyId | None:
    answers: asyncio.Queue[LobbyId] = asyncio.Queue()
    deadline = asyncio.get_running_loop().time() + seconds
    async with _browsing(address, lambda _, lobby_id: answers.put_nowait(lobby_id), code.letters):
        with suppress(TimeoutError):
            async with asyncio.timeout_at(deadline):
                return await answers.get()
    return None


async def find_tables(address: str | None, seconds: float) -> list[FoundTable]:
    """The tables on the LAN, those that are still open to players first."""
    if address:
        check_own(address := parse_ip(address))
    looks: list[asyncio.Task[FoundTable | None]] = []

    def found(code: str, lobby_id: LobbyId) -> None:
        looks.append(asyncio.create_task(_look(code, lobby_id, address)))

    async with _browsing(address, found):
        await asyncio.sleep(seconds)
    tables = filter(None, await asyncio.gather(*looks))
    return sorted(tables, key=lambda table: (table.started, table.room_code))


async def ask(
    ip: str, port: int, source: str | None, look: protocol.Probe, pin: str | None = None
) -> Message | None:
    """A table's answer to a probe, if it gives one in time and has this certificate."""
    reader = protocol.Reader(protocol.TO_GUEST, limits.HOST_MESSAGE)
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
                if pin in (None, (link.pin or b"").hex()):
                    link.on_data = read
                    link.send(protocol.encode(look))
                    await link.closed.wait()
            finally:
                link.abort()
    return answers[0] if answers else None


async def _look(code: str, lobby_id: LobbyId, address: str | None) -> FoundTable | None:
    look = protocol.Probe(protocol.VERSION, lobby_id.nonce)
    match await ask(lobby_id.ip, lobby_id.port, address, look):
        case protocol.Summary(host, rules, players, started):
            return FoundTable(
                code, str(lobby_id), one_line(host), one_line(rules), players, started
            )
        case protocol.Refused("version"):  # listed, so that joining it says who must upgrade
            return FoundTable(code, str(lobby_id), "?", "another version of farkle", 0, False)
    return None
