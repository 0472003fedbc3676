"""A room's time as a guest: the guest's logic, joined to a real socket, a clock and a disk."""

import asyncio
import errno
import time
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import msgspec

from farkle.errors import FarkleError, IllegalAction
from farkle.game.actions import Entry
from farkle.game.table import Table
from farkle.rooms.bot_runner import in_background
from farkle.rooms.room import Room
from farkle.rooms.status import Lobby
from farkle.rooms.ticker import Ticker
from farkle.storage import store
from farkle.storage.files import reason
from farkle.storage.saver import RoomSaves, check_free
from farkle.text import same_name
from net.files.private_file import GuestFile, HostFile, guest_file, same_visit
from net.files.tokens import SeatToken, device_mark, token_for
from net.guest import join_errors
from net.guest.guest import Guest
from net.host.succession import inherited
from net.lan.addresses import check_own
from net.rooms.changes import SETTLING, Changes
from net.rooms.finding import TypedCode, WrongCode
from net.rooms.hosting import new_host_file
from net.rooms.route import Place, Route
from net.rooms.standby import Standby
from net.transport import tls
from net.transport.tls_link import TlsLink
from net.wire.codes import FIRST_NONCE, Invite, RoomCode
from net.wire.protocol import VERSION, Hello

_OPENING_TIME = 3.5  # seconds, so that a failure is explained within 5 s of starting
_DIAL_TIME = 4.0
_SEARCH_EVERY = 2.0  # seconds, while the host can't be reached, in case it has moved


class _OtherTable(FarkleError):
    """The certificate is not one that was expected."""


class Joining:
    """Gets a guest in, and back in. `ticker` finishes when the guest is to become the host."""

    def __init__(
        self,
        room: Room,
        saves: RoomSaves,
        private: GuestFile,
        table: Table | None,
        wanted: Path | None,
    ) -> None:
        self.spare_names: list[str] = []  # to try in turn, if the name is taken
        # If an absent player has this name, ask for their seat before trying another name.
        self.asks_for_seat = False
        self.ticker = Ticker(self._tick)
        self._room, self._saves, self._private, self._wanted = room, saves, private, wanted
        self._route = Route(private.code, private.address)
        self._typed = TypedCode(private.code, private.address, room.warn)
        self.guest = self._new_guest(table)
        self._opening = True  # until `open` returns
        self._token: SeatToken | None = None
        self._link: TlsLink | None = None
        self._standby: Standby | None = None
        self._answering: asyncio.Task[None] | None = None
        self._answered = asyncio.Event()  # the latest connection was welcomed, or has ended
        self._tried = asyncio.Event()  # it is back in, or a round of dialling has failed
        self._changes = Changes()
        self._address_gone = False  # and the player has been warned of it
        self._bot_moves = 0

    @property
    def lobby(self) -> Lobby:
        code, lobby = self._route.code, self.guest.lobby
        if isinstance(code, Invite):  # the LAN's codes are no use from outside it
            lobby = replace(lobby, lobby_id=None, room_code=None)
        where = None if isinstance(code, RoomCode) else f"{code.ip}:{code.port}"
        return replace(lobby, address=where)

    @property
    def private(self) -> GuestFile:
        private, guest = self._private, self.guest
        private.code, private.name, private.hints = str(self._route.code), guest.name, guest.hints
        private.game = guest.table.setup.id if guest.table else private.game
        private.nonce = guest.nonce
        private.room_code = guest.lobby.room_code or private.room_code
        if guest.seated:
            private.watch = guest.watching and guest.name not in guest.lobby.waiting
        private.backup, private.dealt = guest.backup, guest.replica.dealt
        private.shared = guest.replica.shared
        if guest.backup and guest.backup.bot_moves and guest.backup.game == private.game:
            private.bot_moves = guest.backup.bot_moves
        elif table := guest.table:  # the host sends its count only when the game is over
            own = (self._bot_moves if seat in guest.mine else 0 for seat in range(len(table.seats)))
            private.bot_moves = tuple(own)
        return private

    @property
    def as_a_host(self) -> HostFile:
        private, backup = self.private, self.guest.backup
        assert backup and self.guest.pin
        options = replace(backup.options, address=self._route.confined_to)
        file = new_host_file(options, inherited(backup, self.guest.pin, private.name))
        file.identity, file.nonce, file.port = private.identity, backup.nonce or 0, private.port
        file.shared = private.shared
        file.room_code = private.room_code or file.room_code
        file.night = msgspec.structs.replace(backup.night, dealt=private.dealt)
        return file

    @property
    def shut_out(self) -> bool:
        """Can this copy go on only at a table of its own? A former host need not be kicked."""
        guest = self.guest
        mendable = guest.refusal in ("version", "replaced", "taken")
        lost = self._private.hosted and bool(guest.failure) and not mendable
        return lost or guest.refusal == "kicked"

    async def open(self, *, returning: bool) -> None:
        """A guest who is `returning` to a table waits for it; a new one gets in, or is told why."""
        private = self._private
        if private.address:
            check_own(private.address)
        private.identity = private.identity or await in_background(tls.new_identity)
        self.guest.pin = tls.own_pin(private.identity).hex()
        if returning:
            self._typed.forget()
        else:
            await self._get_in()
        self._opening = False
        self.ticker.soon()
        self.ticker.spawn(self._stay_in())
        self.ticker.spawn(self._search())

    async def settled(self, seconds: float) -> bool:
        """Wait for the first try at getting back in. True if answered; raises if turned away."""
        with suppress(TimeoutError):
            async with asyncio.timeout(seconds):
                await self._tried.wait()
        if self.guest.failure:
            raise FarkleError(self.guest.failure)
        return self.guest.seated or self.guest.asking

    async def submit(self, entry: Entry, number: int, *, auto: bool) -> None:
        answers: asyncio.Queue[str | None] = asyncio.Queue()
        self.guest.submit(entry, number, answers.put_nowait, auto=auto)
        self.ticker.soon()
        if (refusal := await answers.get()) is not None:
            raise IllegalAction(refusal)
        self._bot_moves += auto

    async def close(self, *, leaving: bool) -> None:
        # A guest who is refused for its version can come back after an upgrade.
        self._private.turned_away = bool(self.guest.failure) and self.guest.refusal != "version"
        self._private.removed = self.shut_out
        self.remember()
        self.guest.close(leaving=leaving)
        if self._token:
            self._token.close()
        await self.ticker.stop()
        if self._standby:
            self._standby.close()
        if self._link:
            await self._link.closed.wait()  # a finished link closes within LINGER

    def remember(self) -> None:
        self._saves.remember()
        if self._token and self.guest.ever_seated:
            self._token.note(self._saves.saved_at or self._token.save, self.private)

    # Getting in, and back in.

    async def _get_in(self) -> None:
        link, route = None, self._route
        if isinstance(route.code, RoomCode):
            found = await self._typed.find(route.code)
            route.code, link = found.place, found.link
        code = route.code
        try:
            await self._connect(code, _OPENING_TIME, link)
            while self.guest.refusal == "taken" and self.spare_names:
                self._start_over_as(self.spare_names.pop(0))
                await self._connect(code, _OPENING_TIME)
        except OSError as error:
            invited = isinstance(code, Invite)
            raise FarkleError(join_errors.unreachable(error, code.ip, code.port, invited)) from None
        if self.guest.failure or not (self.guest.ever_seated or self.guest.asking):
            raise FarkleError(self.guest.failure or join_errors.not_a_table(code.ip, code.port))

    def _new_guest(self, table: Table | None) -> Guest:
        private, tell = self._private, self._room.tell
        guest = Guest(
            private.name,
            table,
            clock=time.monotonic,
            save=self._save,
            tell=tell,
            backup=private.backup,
        )
        guest.hints, guest.watching = private.hints, private.watch
        guest.nonce = private.nonce
        guest.replica.dealt, guest.replica.shared = private.dealt, private.shared
        return guest

    def _start_over_as(self, name: str) -> None:
        if self._token and self._link:
            self._token.close()
            self._link.abort()
        self._private.name, self._private.token, self._token = name, None, None
        self._private.identity = tls.new_identity()  # the last one may be the other player's
        self.guest = self._new_guest(None)

    async def _stay_in(self) -> None:
        """Dial the last host and all who may have taken over, side by side."""
        guest, dialling = self.guest, dict[Place, asyncio.Task[None]]()
        while not guest.finished:
            if guest.link and self._link:
                await self._link.closed.wait()
                continue
            await asyncio.sleep(guest.retry_delay())
            if dialling and all(task.done() for task in dialling.values()):
                self._tried.set()
            for place in self._route.places(guest.contacts):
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
            if error.errno == errno.EADDRNOTAVAIL and not self._address_gone:
                self._address_gone = True
                self._room.warn(
                    f"This computer no longer has the address {self._private.address}, which "
                    "--address chose. Wait for it, or quit and run: farkle resume --address IP"
                )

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
        return [*filter(None, [self._private.pin]), *(each.pin for each in self.guest.contacts)]

    async def _connect(self, place: Place, seconds: float, link: TlsLink | None = None) -> None:
        """The call, and then the hello, may each take so many `seconds` to be answered."""
        if self.guest.ever_seated:
            self._typed.forget()
        guest, link = self.guest, link or await self._typed.dial(place, self._private.pin, seconds)
        if link.closed.is_set():
            raise ConnectionResetError
        try:
            if guest.link or guest.finished:  # while this call was being made
                link.abort()
                return
            hello = self._hello(place, (link.pin or b"").hex())
            self._link, self._address_gone = link, False
            link.on_data = lambda data: self.ticker.after(guest.received, link, data)
            link.on_close = lambda: self.ticker.after(guest.lost, link)
            self._answered.clear()
            self.ticker.after(guest.connect, link, hello)
            async with asyncio.timeout(seconds):
                await self._answered.wait()
        except BaseException:
            if not guest.finished:
                link.abort()
            raise
        if guest.seated:
            self._route.code = place
            self.remember()
        if guest.seated or guest.asking or guest.refusal:
            self._typed.reported()

    def _hello(self, place: Place, pin: str) -> Hello:
        """A hello holds the token and the secret, so it goes only to a known certificate."""
        private, guest = self._private, self.guest
        known = self._known_pins if private.pin else [pin]
        if pin not in ([place.pin.hex()] if isinstance(place, Invite) else known):
            raise _OtherTable(join_errors.wrong_certificate(place.ip, place.port))
        if private.pin not in (None, pin):
            private.token = token_for(private.identity, pin)
        private.pin = pin
        token = self._token = self._token or self._open_token(pin)
        if not (self._standby or isinstance(place, Invite)):
            with suppress(OSError):
                self._standby = Standby(self._route.confined_to, private.port)
                private.port = self._standby.port
        guest.asks_for_seat = self.asks_for_seat or not (self.spare_names and self._opening)
        guest.patience = self._room.patience
        return Hello(
            VERSION,
            guest.name,
            private.token or token.token,
            nonce=guest.nonce if (guest.nonce or 0) >= FIRST_NONCE else None,
            secret=place.secret.hex() if isinstance(place, Invite) else None,
            watch=private.watch,
            polite=token.shared and not guest.ever_seated,
            proof=tls.prove(private.identity, pin),
            port=private.port if self._standby else None,
            device=device_mark(pin),
            loadout=private.loadout,
            badge=private.badge,
            missed=self._typed.missed,
        )

    def _open_token(self, pin: str) -> SeatToken:
        private, new = self._private, self._opening
        earlier = guest_file(self._wanted) if self._wanted and new else None
        if earlier and (earlier.pin, earlier.watch) != (pin, private.watch):
            check_free(self._wanted)
        elif earlier and same_name(earlier.name, private.name):
            private.token, private.identity = earlier.token, earlier.identity or private.identity
        token = SeatToken(
            bytes.fromhex(pin), private.name, watch=private.watch, token=private.token
        )
        private.token = token.token
        if new and token.identity:
            private.identity = token.identity
        self.guest.pin = tls.own_pin(private.identity).hex()
        if token.trouble and not private.watch:
            self._room.warn(
                f"Can't keep your seat's token on disk: {reason(token.trouble)}. "
                "If you restart farkle, you may not get the seat back."
            )
        return token

    def _tick(self) -> float:
        guest = self.guest
        wait = guest.tick()
        if guest.seated or guest.asking or not guest.link:
            self._answered.set()
        if guest.seated or guest.asking or guest.finished:
            self._tried.set()
        if (
            guest.expects_a_call
            and self._standby
            and (not self._answering or self._answering.done())
        ):
            guest.expects_a_call = False
            self._answering = self.ticker.spawn(self._standby.answer_calls(self._private.identity))
        if self._changes.due(guest, time.monotonic()):
            self.remember()
        if guest.taking_over:
            self.ticker.finish()
        elif guest.failure and not self._opening:  # until then, `open` raises it
            owner = self._private.hosted and self.shut_out and guest.table and not guest.over
            advice = " To host your own copy of the game, run: farkle resume" if owner else ""
            self.ticker.fail(FarkleError(guest.failure + advice))
        return min(wait, SETTLING) if self._changes.waiting else wait

    def _save(self, table: Table) -> None:
        """A restarted guest goes on in the file that it was using."""
        earlier = self._wanted or (self._token.save if self._token else None)
        file = guest_file(earlier) if earlier and not store.in_use(earlier) else None
        same = file and file.game == table.setup.id and same_visit(file, self._private)
        self._bot_moves = 0
        self._saves.begin(table, earlier if same else None)
        self.remember()
