"""A room's time as a guest: the guest's logic, joined to a real socket, a clock and a disk."""

import asyncio
import errno
import time
from abc import ABC, abstractmethod
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Protocol

from farkle.errors import FarkleError, IllegalAction
from farkle.game.actions import Entry
from farkle.game.table import Table
from farkle.rooms.network import Link
from farkle.rooms.room import Room
from farkle.rooms.status import Lobby
from farkle.rooms.ticker import Ticker
from farkle.storage import store
from farkle.storage.files import reason
from farkle.storage.saver import RoomSaves, check_free
from net.files.private_file import GuestFile, guest_file, same_visit
from net.files.tokens import SeatToken, device_mark
from net.guest.guest import Guest
from net.lan.addresses import no_longer_own
from net.rooms.changes import SETTLING, Changes
from net.wire.online import NewTable
from net.wire.protocol import VERSION, Hello
from net.wire.refusals import Reason


class GuestLink(Link, Protocol):
    on_data: Callable[[bytes], None]
    on_close: Callable[[], None]
    closed: asyncio.Event


class Joining(ABC):
    """Keeps a guest's seat and saves. `LanJoining` and `ServerJoining` add how the table is
    dialled. `ticker` finishes when the guest is to become the host."""

    guest_kind = Guest
    no_answer: str  # why a resumed guest must wait, and for what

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
        self.new_table: NewTable | None = None  # for a server to open first
        self.ticker = Ticker(self._tick)
        self._room, self._saves, self._private, self._wanted = room, saves, private, wanted
        self.guest = self._new_guest(table)
        self._opening = True  # until `open` returns
        self._token: SeatToken | None = None
        self._link: GuestLink | None = None
        self._answered = asyncio.Event()  # the latest connection was welcomed, or has ended
        self._tried = asyncio.Event()  # it is back in, or a round of dialling has failed
        self._changes = Changes()
        self._address_gone = False  # and the player has been warned of it

    @property
    def waiting_for_host(self) -> str:
        return f"{self.no_answer} You can wait, or quit and pick another: farkle show --list"

    @property
    def lobby(self) -> Lobby:
        return self.guest.lobby

    @property
    def private(self) -> GuestFile:
        private, guest = self._private, self.guest
        private.name, private.hints = guest.name, guest.hints
        private.game = guest.table.setup.id if guest.table else private.game
        private.nonce = guest.nonce
        private.room_code = guest.lobby.room_code or private.room_code
        if guest.seated:
            private.watch = guest.lobby.only_watches(guest.name)
        private.backup, private.dealt = guest.backup, guest.replica.dealt
        private.shared, private.bot_moves = guest.replica.shared, guest.replica.bot_moves
        return private

    @property
    def shut_out(self) -> bool:
        """Can this copy go on only at a table of its own? A former host need not be kicked."""
        guest = self.guest
        # After these, the table still has a place for this player, here or in another window.
        mendable = guest.refusal in (Reason.VERSION, Reason.REPLACED, Reason.TAKEN)
        lost = self._private.hosted and bool(guest.failure) and not mendable
        return lost or guest.refusal == Reason.KICKED

    async def open(self, *, returning: bool) -> None:
        """A guest who is `returning` to a table waits for it; a new one gets in, or is told why."""
        if not returning:
            await self._get_in()
        self._opening = False
        self.ticker.soon()
        self.ticker.spawn(self._stay_in())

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

    async def close(self, *, leaving: bool) -> None:
        # Only an upgrade brings this very copy back: after "taken", another window has its seat.
        self._private.turned_away = (
            bool(self.guest.failure) and self.guest.refusal != Reason.VERSION
        )
        self._private.removed = self.shut_out
        self.remember()
        self.guest.close(leaving=leaving)
        if self._token:
            self._token.close()
        await self.ticker.stop()
        if self._link:
            await self._link.closed.wait()  # a finished link closes within LINGER

    def remember(self) -> None:
        self._saves.remember()
        if self._token and self.guest.ever_seated:
            self._token.note(self._saves.saved_at or self._token.save, self.private)

    # Getting in, and back in.

    async def _get_in(self) -> None:
        """Return once the guest is seated or asking, or raise FarkleError with advice."""
        try:
            await self._call(new_name=False)
            while self._try_another_name():
                await self._call(new_name=True)
        except OSError as error:
            raise FarkleError(self._why_not_in(error)) from None
        if self.guest.failure or not (self.guest.ever_seated or self.guest.asking):
            raise FarkleError(self._why_not_in(None))

    async def _stay_in(self) -> None:
        while not self.guest.finished:
            if self.guest.link and self._link:
                await self._link.closed.wait()
            else:
                await asyncio.sleep(self.guest.retry_delay())
                await self._call_again()

    @abstractmethod
    async def _call(self, *, new_name: bool) -> None:
        """Dial as a newcomer, at first or under a spare name. Raises OSError or FarkleError."""

    @abstractmethod
    def _why_not_in(self, error: OSError | None) -> str:
        """With no `error`, the table has refused the guest or hung up."""

    @abstractmethod
    async def _call_again(self) -> None:
        """One round of dialling, for a guest who has no link."""

    def _notice_address_gone(self, error: OSError) -> bool:
        """Did a call fail for want of the address that --address chose? That is said once."""
        gone = bool(self._private.address) and error.errno == errno.EADDRNOTAVAIL
        if gone and not self._address_gone:
            self._address_gone = True
            self._room.warn(
                f"{no_longer_own(self._private.address)} "
                "Wait for it, or quit and run: farkle resume --address IP"
            )
        return gone

    def _new_guest(self, table: Table | None) -> Guest:
        private = self._private
        guest = self.guest_kind(
            private.name,
            table,
            clock=time.monotonic,
            save=self._save,
            tell=self._room.tell,
            backup=private.backup,
        )
        guest.hints, guest.watching = private.hints, private.watch
        guest.nonce = private.nonce
        guest.replica.dealt, guest.replica.shared = private.dealt, private.shared
        if table:
            guest.replica.counted[table.setup.id] = private.bot_moves
        return guest

    def _try_another_name(self) -> bool:
        """If the name was refused as taken and there is a spare one, start over as that."""
        if self.guest.refusal != Reason.TAKEN or not self.spare_names:
            return False
        if self._token and self._link:
            self._token.close()
            self._link.abort()
        self._private.name, self._private.token, self._token = self.spare_names.pop(0), None, None
        self.guest = self._new_guest(None)
        return True

    async def _greet(self, link: GuestLink, hello: Callable[[], Hello], seconds: float) -> None:
        """Say hello on a new link, and wait so many `seconds` for the answer. Raises OSError."""
        guest, self._address_gone = self.guest, False
        if link.closed.is_set():
            raise ConnectionResetError
        try:
            if guest.link or guest.finished:  # while this call was being made
                link.abort()
                return
            greeting, self._link = hello(), link
            link.on_data = lambda data: self.ticker.after(guest.received, link, data)
            link.on_close = lambda: self.ticker.after(guest.lost, link)
            self._answered.clear()
            self.ticker.after(guest.connect, link, greeting)
            async with asyncio.timeout(seconds):
                await self._answered.wait()
        except BaseException:
            if not guest.finished:
                link.abort()
            raise

    def _hello(self, pin: str) -> Hello:
        """What is said at any table. The seat's token is the one that is filed under `pin`."""
        private, guest = self._private, self.guest
        token = self._token = self._token or self._open_token(pin)
        guest.asks_for_seat = self.asks_for_seat or not (self.spare_names and self._opening)
        guest.patience = self._room.patience
        return Hello(
            VERSION,
            guest.name,
            private.token or token.token,
            watch=private.watch,
            polite=token.shared and not guest.ever_seated,
            device=device_mark(pin),
            loadout=private.loadout,
            badge=private.badge,
        )

    def _open_token(self, pin: str) -> SeatToken:
        private, new = self._private, self._opening
        earlier = guest_file(self._wanted) if self._wanted and new else None
        if earlier and not earlier.was_at(pin, watch=private.watch):
            check_free(self._wanted)
        elif earlier and earlier.is_seat(pin, private.name, private.watch):
            private.token = earlier.token_at(pin)
            private.identity = earlier.identity or private.identity
        token = SeatToken(pin, private.name, watch=private.watch, token=private.token)
        private.token = token.token
        if new and token.identity:
            private.identity = token.identity
        if token.trouble and not private.watch:
            self._room.warn(
                f"Can't save the key to your seat: {reason(token.trouble)}. If you restart "
                "farkle, you may not get the seat back."
            )
        return token

    def _tick(self) -> float:
        guest = self.guest
        wait = guest.tick()
        if guest.seated:  # the table has them now, and asking again would undo a later choice
            self._private.loadout = self._private.badge = None
        if guest.seated or guest.asking or not guest.link:
            self._answered.set()
        if guest.seated or guest.asking or guest.finished:
            self._tried.set()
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
        self._saves.begin(table, earlier if same else None)
        self.remember()
