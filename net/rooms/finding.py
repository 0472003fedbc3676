"""From a typed code to a connection on which both ends have proved that they know it."""

import asyncio
from contextlib import suppress
from dataclasses import dataclass

from farkle.errors import FarkleError
from farkle.rooms.bot_runner import in_background
from net.files.tries import Tries
from net.guest import join_errors
from net.guest.proving import Proving, Verdict
from net.lan import discovery
from net.transport.tls_link import TlsLink, dial
from net.wire import exchange
from net.wire.codes import Address, LobbyId, RoomCode

_LOOK_UP_TIME = 3.5  # seconds, so that a failure is explained within 5 s of starting
_PROOF_TIME = 3.0  # seconds for one table to answer, behind everyone else who is joining it
_WAIT_FOR_BETTER = 1.5  # seconds, once a table is found that can only be asked


@dataclass(frozen=True, slots=True)
class Found:
    place: Address
    link: TlsLink | None  # None if the table has stopped checking codes, so the guest must ask


def proving_on(link: TlsLink, code: LobbyId | RoomCode) -> Proving:
    pin = (link.pin or b"").hex()
    if isinstance(code, RoomCode):
        return Proving("room", code.letters, pin)
    return Proving("lobby", str(code.nonce), pin)


async def prove(link: TlsLink, proving: Proving) -> None:
    """Until there is a verdict or the link closes. It stays open only if the code was right."""
    ended = asyncio.Event()

    def read(data: bytes) -> None:
        if answer := proving.received(data):
            link.send(answer)
        if proving.verdict:
            ended.set()

    link.on_data, link.on_close = read, ended.set
    link.send(proving.opening)
    try:
        if not link.closed.is_set():
            await ended.wait()
    finally:
        if proving.verdict is not Verdict.RIGHT:
            link.abort()


class Search:
    """Nothing that is announced says which table has a room code, so each is tried in turn."""

    def __init__(self, code: RoomCode, address: str | None) -> None:
        self.tries = Tries(code.letters)
        self._code, self._address = code, address
        self._answered: asyncio.Queue[tuple[Address, TlsLink]] = asyncio.Queue()
        self._unchecked: Address | None = None
        self._other_version: int | None = None

    async def run(self) -> Found:
        """Raises FarkleError."""
        calls: list[asyncio.Task[None]] = []

        def heard(table: discovery.Announced) -> None:
            calls.append(asyncio.create_task(self._call(table.place)))

        deadline = asyncio.get_running_loop().time() + _LOOK_UP_TIME
        try:
            async with discovery.browsing(self._address, heard):
                await in_background(exchange.load)
                if found := await self._try_each(deadline):
                    return found
        finally:
            for call in calls:
                call.cancel()
            while not self._answered.empty():
                self._answered.get_nowait()[1].abort()
        if self._unchecked:
            return Found(self._unchecked, None)
        raise FarkleError(
            join_errors.no_table(str(self._code), self.tries.used_up, self._other_version)
        )

    async def _call(self, place: Address) -> None:
        with suppress(OSError):
            self._answered.put_nowait((place, await dial(place.ip, place.port, self._address)))

    async def _try_each(self, deadline: float) -> Found | None:
        now, latest = asyncio.get_running_loop().time, deadline + 2 * _PROOF_TIME
        while not self.tries.used_up and now() < latest:
            try:
                async with asyncio.timeout_at(deadline):
                    place, link = await self._answered.get()
            except TimeoutError:
                break
            if await self._opens(place, link):
                return Found(place, link)
            if self._unchecked:
                deadline = min(deadline, now() + _WAIT_FOR_BETTER)
        return None

    async def _opens(self, place: Address, link: TlsLink) -> bool:
        if self.tries.known_wrong(pin := (link.pin or b"").hex()):
            link.abort()
            return False
        proving = proving_on(link, self._code)
        try:
            with suppress(TimeoutError):
                async with asyncio.timeout(_PROOF_TIME):
                    await prove(link, proving)
        finally:
            if proving.spent and proving.verdict is not Verdict.RIGHT:
                self.tries.miss(pin if proving.verdict is Verdict.WRONG else None)
        if proving.verdict is Verdict.UNCHECKED:
            self._unchecked = self._unchecked or place
        elif proving.refused and proving.refused.reason == "version":
            self._other_version = proving.refused.version
        return proving.verdict is Verdict.RIGHT
