"""Gets a guest in to a table at someone's computer, and follows the table from host to host."""

import asyncio
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import msgspec

from farkle.errors import FarkleError
from farkle.game.table import Table
from farkle.rooms.room import Room
from farkle.rooms.status import Lobby
from farkle.storage.saver import RoomSaves
from net.files.private_file import GuestFile, HostFile
from net.guest import join_errors
from net.host.succession import inherited
from net.rooms.finding import TypedCode, WrongCode
from net.rooms.hosting import new_host_file, pin_for
from net.rooms.joining import Joining
from net.rooms.route import Place, Route
from net.rooms.standby import Standby
from net.transport import tls
from net.transport.tls_link import TlsLink
from net.wire import limits
from net.wire.codes import FIRST_NONCE, Address, Invite, RoomCode
from net.wire.protocol import Hello

_DIAL_TIME = 4.0  # seconds
_SEARCH_EVERY = 2.0  # seconds, while the host can't be reached, in case it has moved


class _OtherTable(FarkleError):
    """The certificate is not one that was expected."""


class LanJoining(Joining):
    """It knows a table by its certificate, and has one of its own in case it becomes the host."""

    no_answer = f"The host is not there yet. {join_errors.UNTIL_RESUMED}"

    def __init__(
        self,
        room: Room,
        saves: RoomSaves,
        private: GuestFile,
        table: Table | None,
        wanted: Path | None,
    ) -> None:
        super().__init__(room, saves, private, table, wanted)
        self._route = Route(private.code, private.address)
        self._typed = TypedCode(private.code, private.address, room.warn)
        self._standby: Standby | None = None
        self._answering: asyncio.Task[None] | None = None
        self._dialling: dict[Place, asyncio.Task[None]] = {}

    @property
    def lobby(self) -> Lobby:
        code, lobby = self._route.code, self.guest.lobby
        if isinstance(code, Invite):  # the LAN's codes are no use from outside it
            lobby = replace(lobby, lobby_id=None, room_code=None)
        where = None if isinstance(code, RoomCode) else str(Address(code.ip, code.port))
        return replace(lobby, address=where)

    @property
    def private(self) -> GuestFile:
        self._private.code = str(self._route.code)
        return super().private

    @property
    def as_a_host(self) -> HostFile:
        private, backup = self.private, self.guest.backup
        assert backup and self.guest.pin
        options = replace(backup.options, address=self._route.confined_to)
        file = new_host_file(options, inherited(backup, self.guest.pin, private.name))
        file.identity, file.nonce, file.port = private.identity, backup.nonce or 0, private.port
        file.shared, file.bot_moves = private.shared, private.bot_moves
        file.room_code = private.room_code or file.room_code
        file.night = msgspec.structs.replace(backup.night, dealt=private.dealt)
        return file

    async def open(self, *, returning: bool) -> None:
        self.guest.pin = await pin_for(self._private)
        if returning:
            self._typed.forget()
        await super().open(returning=returning)
        self.ticker.spawn(self._search())

    async def close(self, *, leaving: bool) -> None:
        try:
            await super().close(leaving=leaving)
        finally:
            if self._standby:
                self._standby.close()

    async def _call(self, *, new_name: bool) -> None:
        link, route = None, self._route
        if isinstance(route.code, RoomCode):
            found = await self._typed.find(route.code)
            route.code, link = found.place, found.link
        if new_name:
            self._private.identity = ""  # the last may be the other player's
            await pin_for(self._private)
        await self._connect(route.code, limits.OPENING_TIME, link)

    def _why_not_in(self, error: OSError | None) -> str:
        if isinstance(code := self._route.code, RoomCode):  # the search itself has failed
            return join_errors.no_table(code.letters, used_up=False, version=None)
        if error:
            return join_errors.unreachable(error, code.ip, code.port, isinstance(code, Invite))
        return self.guest.failure or join_errors.not_a_table(code.ip, code.port)

    async def _call_again(self) -> None:
        """Dial the last host and all who may have taken over, side by side."""
        dialling = self._dialling
        if dialling and all(task.done() for task in dialling.values()):
            self._tried.set()
        for place in self._route.places(self.guest.contacts):
            if place not in dialling or dialling[place].done():
                dialling[place] = self.ticker.spawn(self._try(place))

    async def _try(self, place: Place) -> None:
        guest = self.guest
        try:
            await self._connect(place, _DIAL_TIME)
        except _OtherTable:
            if place == self._route.code and not await self._find_again() and not guest.link:
                news = "The host has opened a different table, so this one is closed."
                self.ticker.after(guest.give_up, news)
        except WrongCode as error:
            self.ticker.after(guest.give_up, str(error))
        except ConnectionRefusedError:
            if place == self._route.code and not guest.link:
                self.ticker.after(guest.nobody_there)
        except OSError as error:
            self._notice_address_gone(error)

    async def _search(self) -> None:
        missed = False
        while not self.guest.finished:
            await asyncio.sleep(_SEARCH_EVERY)
            if missed and not self.guest.seated and (self.guest.backup or not self.guest.over):
                await self._find_again()
            missed = not self.guest.seated

    async def _find_again(self) -> bool:
        return await self._route.search(self._known_pins)

    @property
    def _known_pins(self) -> list[str]:
        return [pin for pin in self.private.known_pins if pin != self.guest.pin]

    async def _connect(self, place: Place, seconds: float, link: TlsLink | None = None) -> None:
        """The call, and then the hello, may each take so many `seconds` to be answered."""
        if self.guest.ever_seated:
            self._typed.forget()
        guest, link = self.guest, link or await self._typed.dial(place, self._private.pin, seconds)
        await self._greet(link, lambda: self._hello_at(place, link.pin), seconds)
        if link is not self._link:  # another call got through first
            return
        if guest.seated:
            self._route.code = place
            self.remember()
        if guest.seated or guest.asking or guest.refusal:
            self._typed.reported()

    def _hello_at(self, place: Place, pin: str) -> Hello:
        """A hello holds the token and the secret, so it goes only to a known certificate."""
        private, guest = self._private, self.guest
        known = self._known_pins if private.pin else [pin]
        if pin not in ([place.pin.hex()] if isinstance(place, Invite) else known):
            raise _OtherTable(join_errors.wrong_certificate(place.ip, place.port))
        private.token, private.pin = private.token_at(pin), pin
        hello = self._hello(pin)  # which may take up the identity of an earlier visit
        guest.pin = tls.own_pin(private.identity)
        if not (self._standby or isinstance(place, Invite)):
            with suppress(OSError):
                self._standby = Standby(self._route.confined_to, private.port)
                private.port = self._standby.port
        return msgspec.structs.replace(
            hello,
            nonce=guest.nonce if (guest.nonce or 0) >= FIRST_NONCE else None,
            secret=place.secret.hex() if isinstance(place, Invite) else None,
            proof=tls.prove(private.identity, pin),
            port=private.port if self._standby else None,
            missed=self._typed.missed,
        )

    def _tick(self) -> float:
        wait, guest = super()._tick(), self.guest
        if (
            guest.expects_a_call
            and self._standby
            and (not self._answering or self._answering.done())
        ):
            guest.expects_a_call = False
            self._answering = self.ticker.spawn(self._standby.answer_calls(self._private.identity))
        return wait
