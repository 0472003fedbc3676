"""From a typed code to a connection on which both ends have proved that they know it."""

import asyncio
from collections.abc import Callable
from contextlib import AsyncExitStack, suppress
from dataclasses import dataclass

from farkle.errors import FarkleError
from farkle.rooms.bot_runner import in_background
from net.files.tries import Tries
from net.guest import join_errors
from net.guest.proving import Proving, Verdict
from net.lan import discovery
from net.transport.tls_link import TlsLink, dial
from net.wire import exchange, limits
from net.wire.codes import Address, Invite, LobbyId, RoomCode, parse_code
from net.wire.refusals import Reason

_PROOF_TIME = limits.GREETING_TIME  # for a table to answer, behind everyone else who is joining it
_TURN_TIME = 1.0  # seconds for which one table's try waits for the others'
_WAIT_FOR_BETTER = 1.5  # seconds, once a table is found that can only be asked


@dataclass(frozen=True, slots=True)
class Found:
    place: Address
    link: TlsLink | None  # None if the table has stopped checking codes, so the guest must ask


def proving_on(
    link: TlsLink, code: LobbyId | RoomCode, may_spend: Callable[[], bool] = lambda: True
) -> Proving:
    if isinstance(code, RoomCode):
        return Proving("room", code.letters, link.pin, may_spend)
    return Proving("lobby", str(code.nonce), link.pin)


async def prove(link: TlsLink, proving: Proving) -> None:
    """Until there is a verdict or the link closes. It stays open only if the code was right.
    Raises TimeoutError."""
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
            async with asyncio.timeout(_PROOF_TIME):
                await ended.wait()
    finally:
        if proving.verdict is not Verdict.RIGHT:
            link.abort()


class WrongCode(FarkleError):
    """The table would not take the typed code."""


class TypedCode:
    """What a guest proves on each connection, until it is in."""

    def __init__(self, typed: str, address: str | None, warn: Callable[[str], None]) -> None:
        code = parse_code(typed)
        self._code = code if isinstance(code, (LobbyId, RoomCode)) else None
        self._address, self._warn = address, warn
        self._tries: Tries | None = None

    @property
    def missed(self) -> int:
        """The tries to report. A table that has proved nothing is told of none."""
        return self._tries.missed if self._tries and self._code else 0

    def reported(self) -> None:
        if self._tries and self._code:
            self._tries.reported()

    async def find(self, code: RoomCode) -> Found:
        search = Search(code, self._address)
        found, self._tries = await search.run(), search.tries
        if not found.link:
            self._give_up(found.place)
        return found

    async def dial(self, place: Address | Invite, pin: str | None, seconds: float) -> TlsLink:
        """Raises OSError or WrongCode. Nothing is proved to a certificate other than `pin`."""
        async with asyncio.timeout(seconds):
            link = await dial(place.ip, place.port, self._address)
        if self._code is None or pin not in (None, link.pin):
            return link
        await prove(link, proving := proving_on(link, self._code))
        if proving.verdict is Verdict.UNCHECKED:
            self._give_up(place)
            return await self.dial(place, pin, seconds)
        if proving.refused:
            raise WrongCode(join_errors.refusal(proving.refused, ""))
        if proving.verdict is not Verdict.RIGHT:
            raise ConnectionResetError
        return link

    def forget(self) -> None:
        self._code = None

    def _give_up(self, place: Address | Invite) -> None:
        self.forget()
        self._warn(
            f"The table at {place.ip} has had too many wrong codes, and no longer checks them. "
            "So it may not be the table that you want: ask the host if they see you."
        )


class Search:
    """Nothing that is announced says which table has a room code, so each is tried. They are tried
    in turn, to spend few of their guesses, but a table that stays silent holds up no other."""

    def __init__(self, code: RoomCode, address: str | None) -> None:
        self.tries = Tries(code.letters)
        self._code, self._address = code, address
        self._turn = asyncio.Lock()
        self._under_way: set[Proving] = set()
        self._found: Found | None = None
        self._deadline = 0.0
        self._other_version: int | None = None

    async def run(self) -> Found:
        """Raises FarkleError."""
        now, tasks = asyncio.get_running_loop().time, list[asyncio.Task[None]]()
        changed = asyncio.Event()

        def heard(table: discovery.Announced) -> None:
            tasks.append(asyncio.create_task(self._try(table.place)))
            tasks[-1].add_done_callback(lambda _: changed.set())

        self._deadline = now() + limits.OPENING_TIME
        async with discovery.browsing(self._address, heard):
            try:
                await in_background(exchange.load)
                while not (self._is_in or self.tries.used_up):
                    until = self._deadline + (_PROOF_TIME if self._under_way else 0)
                    if now() >= until:
                        break
                    with suppress(TimeoutError):
                        async with asyncio.timeout_at(until):
                            await changed.wait()
                    changed.clear()
            finally:
                self._deadline = 0  # which stops any table that is heard of from now on
                for task in tasks:
                    task.cancel()
                await asyncio.gather(*tasks, return_exceptions=True)
        if self._found:
            return self._found
        code, used_up = str(self._code), self.tries.used_up
        raise FarkleError(join_errors.no_table(code, used_up, self._other_version))

    @property
    def _is_in(self) -> bool:
        return bool(self._found and self._found.link)

    def _may_spend(self) -> bool:
        spent = self.tries.missed + sum(proving.spent for proving in self._under_way)
        return spent < limits.TRIES and not self._is_in

    async def _try(self, place: Address) -> None:
        async with AsyncExitStack() as stack:
            stack.enter_context(suppress(OSError))  # which takes in TimeoutError
            if not self._deadline:
                return
            link = await dial(place.ip, place.port, self._address)
            stack.callback(self._hang_up, link)
            if self.tries.known_wrong(link.pin):
                return
            with suppress(TimeoutError):
                async with asyncio.timeout(_TURN_TIME):
                    await stack.enter_async_context(self._turn)
            if self._may_spend():
                await self._prove_at(place, link)

    def _hang_up(self, link: TlsLink) -> None:
        if not (self._found and self._found.link is link):
            link.abort()

    async def _prove_at(self, place: Address, link: TlsLink) -> None:
        self._under_way.add(proving := proving_on(link, self._code, self._may_spend))
        try:
            await prove(link, proving)
        finally:
            self._under_way.remove(proving)
            if proving.spent and proving.verdict is not Verdict.RIGHT:
                wrong = proving.verdict is Verdict.WRONG
                self.tries.miss(link.pin if wrong else None)
        if proving.verdict is Verdict.RIGHT and not self._is_in:
            self._found = Found(place, link)
        elif proving.verdict is Verdict.UNCHECKED and not self._found:
            self._found = Found(place, None)
            soon = asyncio.get_running_loop().time() + _WAIT_FOR_BETTER
            self._deadline = min(self._deadline, soon)
        elif proving.refused and proving.refused.reason == Reason.VERSION:
            self._other_version = proving.refused.version
