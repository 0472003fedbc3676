"""The guest's room: the guest's logic, joined to a real socket, a clock and a disk."""

import asyncio
import time
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Self

from farkle.errors import BadInput, FarkleError, IllegalAction
from farkle.game.actions import Entry
from farkle.game.state import MOST_SEATS
from farkle.game.table import Table
from farkle.rooms.room import NewGame
from farkle.rooms.ticker import Ticker
from farkle.rulebook.rules import Rules
from farkle.storage import store
from farkle.storage.files import reason
from farkle.storage.saver import RoomSaves, Saver, check_free
from farkle.text import player_name, unused_name
from net.codes import Invite, LobbyId, RoomCode, parse_code
from net.guest_side import join_errors
from net.guest_side.guest import Guest
from net.protocol import VERSION, Hello
from net.room import Lobby, NetworkRoom
from net.rooms.private_file import GuestFile, read_private_file
from net.rooms.tokens import SeatToken
from net.transport import discovery
from net.transport.addresses import LOOPBACK, check_own, is_loopback, parse_ip
from net.transport.tls_link import TlsLink, dial

# Seconds. With the program's own start, the first two each keep their advice within 5.
_LOOK_UP_TIME = 3.5
_OPENING_TIME = 3.5
_DIAL_TIME = 4.0
_SEARCH_EVERY = 2.0  # while the host can't be reached, in case it has moved


class _OtherTable(FarkleError):
    """The certificate is not the one that was expected."""


class GuestRoom(NetworkRoom):
    def __init__(
        self, private: GuestFile, table: Table | None, save: Path | None, pace: float | None
    ) -> None:
        super().__init__()
        self._private, self._wanted, self._pace = private, save, pace
        self._code = parse_code(private.code)
        self._saves = RoomSaves(save, self._current_private, self.warn)
        self._guest = self._new_guest(table)
        self._spare_names: list[str] = []
        self._ticker = Ticker(self._tick)
        self._opening = True
        self._token: SeatToken | None = None
        self._wire: TlsLink | None = None
        self._answered = asyncio.Event()  # the latest connection was welcomed, or has ended
        self._moved_to: LobbyId | None = None
        self._warnings: Sequence[str] = ()

    @classmethod
    def join(
        cls,
        code: str,
        name: str,
        *,
        watch: bool,
        address: str | None,
        save: Path | None,
        pace: float | None = None,
        any_name: bool = False,
    ) -> Self:
        """`any_name`: the name is only a default, so it may be numbered if it is taken."""
        private = GuestFile(
            code=str(parse_code(code)),
            name=player_name(name),
            watch=watch,
            address=parse_ip(address) if address else None,
        )
        if not (save and _guest_private(save)):  # it may be this very game: `open` finds out
            check_free(save)
        room = cls(private, None, save, pace)
        while any_name and len(names := room._spare_names) < MOST_SEATS:
            names.append(unused_name(private.name, [private.name, *names]))
        return room

    def go_on_with(self, table: Table, saver: Saver, warnings: Sequence[str]) -> None:
        self._warnings = warnings
        self._saves.adopt(table, saver)

    @property
    def table(self) -> Table | None:
        return self._guest.table

    @property
    def rules(self) -> Rules:
        return self.table.setup.rules if self.table else self._guest.rules

    @property
    def mine(self) -> frozenset[int]:
        return self._guest.mine

    @property
    def saved_at(self) -> Path | None:
        return self._saves.saved_at

    @property
    def hints(self) -> bool:
        return self._guest.hints

    @property
    def pace(self) -> float:
        return self._guest.pace if self._pace is None else self._pace

    @property
    def inviting(self) -> bool:
        return False

    @property
    def hosting(self) -> bool:
        return False

    @property
    def name(self) -> str:
        return self._guest.name

    @property
    def lobby(self) -> Lobby:
        code, lobby = self._code, self._guest.lobby
        if isinstance(code, Invite):  # the LAN's codes are no use from outside it
            lobby = replace(lobby, lobby_id=None, room_code=None)
        where = None if isinstance(code, RoomCode) else f"{code.ip}:{code.port}"
        return replace(lobby, address=where)

    @property
    def connected(self) -> bool:
        return self._guest.seated

    @property
    def seconds_left(self) -> float | None:
        return self._guest.seconds_left

    async def open(self) -> None:
        for warning in self._warnings:
            self.warn(warning)
        resumed = self.table
        if resumed:
            self.tell(NewGame(resumed))
        elif self._private.address:
            check_own(self._private.address)
        try:
            await self._get_in()
        except FarkleError:
            if not resumed or self._guest.finished:
                raise
            if not resumed.state.over:
                self.warn(
                    "The host is not there yet. The game goes on by itself when they run "
                    "farkle resume. You can wait, or quit and pick another: farkle show --list"
                )
        self._opening = False
        self._ticker.soon()
        self._ticker.spawn(self._stay_in())
        self._ticker.spawn(self._search())

    async def run(self) -> None:
        await self._ticker.wait()

    async def submit(self, entry: Entry, number: int) -> None:
        answers: asyncio.Queue[str | None] = asyncio.Queue()
        self._guest.submit(entry, number, answers.put_nowait)
        self._ticker.soon()
        if (refusal := await answers.get()) is not None:
            raise IllegalAction(refusal)

    def say(self, text: str) -> None:
        self._guest.say(text)
        self._ticker.soon()

    def announce(self, text: str) -> None:
        pass

    def again(self, target: int | None = None, first: str | None = None) -> None:
        raise IllegalAction("Only the host can start a rematch. Stay here, and you will be in it.")

    def start(self) -> None:
        raise IllegalAction("Only the host can start the game.")

    def add_bot(self, bot: str) -> None:
        raise IllegalAction("Only the host can add a bot.")

    def skip(self, name: str) -> None:
        raise IllegalAction("Only the host can skip a turn.")

    def kick(self, name: str) -> None:
        raise IllegalAction("Only the host can remove someone.")

    async def close(self, *, leaving: bool) -> None:
        if self._private.turned_away != bool(self._guest.failure):
            self._private.turned_away = bool(self._guest.failure)
            self._saves.remember()
        self._guest.close(leaving=leaving)
        self._saves.close()
        if self._token:
            self._token.close()
        await self._ticker.stop()
        if self._wire:
            await self._wire.closed.wait()  # the guest has finished it, so this is bounded

    # Getting in, and back in.

    async def _get_in(self) -> None:
        if isinstance(code := self._code, RoomCode):
            found = await discovery.look_up(code, self._private.address, _LOOK_UP_TIME)
            if found is None:
                raise FarkleError(
                    f"No table on this network has the room code {code}. Check it with the host. "
                    "Some networks block room codes; the 12-character lobby ID works there too."
                )
            code = self._code = found
        try:
            async with asyncio.timeout(_OPENING_TIME):
                await self._connect(code)
                while self._guest.refusal == "taken" and self._spare_names:
                    self._start_over_as(self._spare_names.pop(0))
                    await self._connect(code)
        except OSError as error:
            invited = isinstance(code, Invite)
            raise FarkleError(join_errors.unreachable(error, code.ip, code.port, invited)) from None
        if self._guest.failure or not self._guest.ever_seated:
            raise FarkleError(self._guest.failure or join_errors.not_a_table(code.ip, code.port))

    def _new_guest(self, table: Table | None) -> Guest:
        private = self._private
        guest = Guest(private.name, table, clock=time.monotonic, save=self._save, tell=self.tell)
        guest.hints, guest.watching = private.hints, private.watch
        return guest

    def _start_over_as(self, name: str) -> None:
        if self._token and self._wire:
            self._token.close()
            self._wire.abort()
        self._private.name, self._private.token, self._token = name, None, None
        self._guest = self._new_guest(None)

    async def _stay_in(self) -> None:
        guest = self._guest
        while not guest.finished:
            if guest.link and self._wire:
                await self._wire.closed.wait()
                continue
            await asyncio.sleep(guest.retry_delay())
            moved_to, self._moved_to = self._moved_to, None
            try:
                async with asyncio.timeout(_DIAL_TIME):
                    await self._connect(moved_to or self._code)
            except _OtherTable:
                if not moved_to and not await self._find_again():
                    news = "The host has opened a different table, so this one is closed."
                    self._ticker.after(guest.give_up, news)
            except ConnectionRefusedError:
                self._ticker.after(guest.nobody_there)
            except OSError:
                pass

    async def _search(self) -> None:
        missed = False
        while not self._guest.finished:
            await asyncio.sleep(_SEARCH_EVERY)
            if missed and not self.connected and not self._guest.over:
                await self._find_again()
            missed = not self.connected

    async def _find_again(self) -> bool:
        """Look for the table by its room code: a resumed host may have a new address or port."""
        code, letters = self._code, self._current_private().room_code
        if not isinstance(code, LobbyId) or not letters:
            return False
        address = self._private.address or (LOOPBACK if is_loopback(code.ip) else None)
        with suppress(FarkleError):
            found = await discovery.look_up(RoomCode(letters), address, _LOOK_UP_TIME)
            self._moved_to = found if found != code else None
        return self._moved_to is not None

    async def _connect(self, code: LobbyId | Invite | RoomCode) -> None:
        assert not isinstance(code, RoomCode)
        guest = self._guest
        wire = await dial(code.ip, code.port, self._private.address)
        try:
            hello = self._hello(code, wire.pin or b"")
            self._wire = wire
            wire.on_data = lambda data: self._ticker.after(guest.received, wire, data)
            wire.on_close = lambda: self._ticker.after(guest.lost, wire)
            self._answered.clear()
            self._ticker.after(guest.connect, wire, hello)
            await self._answered.wait()
        except BaseException:
            wire.abort()
            raise
        if guest.ever_seated and code != self._code:
            self._code = code
            self._saves.remember()

    def _hello(self, code: LobbyId | Invite, pin: bytes) -> Hello:
        """Made only for the right certificate, since it holds the token and the secret."""
        private = self._private
        expected = code.pin.hex() if isinstance(code, Invite) else private.pin
        if expected not in (None, pin.hex()):
            raise _OtherTable(join_errors.wrong_certificate(code.ip, code.port))
        private.pin = pin.hex()
        seat_token = self._token = self._token or self._open_token(pin)
        return Hello(
            VERSION,
            private.name,
            seat_token.token,
            nonce=code.nonce if isinstance(code, LobbyId) else None,
            secret=code.secret.hex() if isinstance(code, Invite) else None,
            watch=private.watch,
            polite=seat_token.shared and not self._guest.ever_seated,
        )

    def _open_token(self, pin: bytes) -> SeatToken:
        private = self._private
        if self._wanted and not self.table and (earlier := _guest_private(self._wanted)):
            if (earlier.pin, earlier.watch) != (private.pin, private.watch):
                check_free(self._wanted)
            elif earlier.name.casefold() == private.name.casefold():
                private.token = earlier.token
        seat_token = SeatToken(pin, private.name, watch=private.watch, token=private.token)
        private.token = seat_token.token
        if seat_token.trouble and not private.watch:
            self.warn(
                f"Can't keep your seat's token on disk: {reason(seat_token.trouble)}. "
                "If you restart farkle, you may not get the seat back."
            )
        return seat_token

    def _tick(self) -> float:
        guest = self._guest
        wait = guest.tick()
        if guest.seated or not guest.link:
            self._answered.set()
        if guest.failure and not self._opening:  # until then, `open` raises it
            self._ticker.fail(FarkleError(guest.failure))
        return wait

    # Saving.

    def _save(self, table: Table) -> None:
        """A restarted guest goes on in the file that it was using."""
        earlier = self._wanted or (self._token.save if self._token else None)
        private = _guest_private(earlier) if earlier and not store.in_use(earlier) else None
        same = private and (private.game, private.token) == (table.setup.id, self._private.token)
        self._saves.begin(table, earlier if same else None)
        if self._token:
            self._token.note(self.saved_at)

    def _current_private(self) -> GuestFile:
        private, guest = self._private, self._guest
        private.code, private.name, private.hints = str(self._code), guest.name, guest.hints
        private.room_code = guest.lobby.room_code or private.room_code
        return private


def _guest_private(save: Path) -> GuestFile | None:
    with suppress(BadInput, OSError):
        if isinstance(private := read_private_file(save), GuestFile):
            return private
    return None
