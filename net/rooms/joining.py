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
from farkle.rulebook.rules import Rules
from farkle.storage import store
from farkle.storage.files import reason
from farkle.storage.saver import Saver, check_free
from farkle.text import player_name, unused_name
from net.codes import Invite, LobbyId, RoomCode, parse_code
from net.guest_side import join_errors
from net.guest_side.guest import Guest
from net.protocol import VERSION, Hello
from net.room import Lobby, NetworkRoom
from net.rooms.private_file import GuestPapers, Keeper, read_papers
from net.rooms.tokens import Ticket
from net.transport import discovery
from net.transport.addresses import LOOPBACK, check_own, is_loopback, parse_ip
from net.transport.ticker import Pulse
from net.transport.tls_link import Wire, dial

# Seconds. With the program's own start, the first two each keep their advice within 5.
_LOOK_UP_TIME = 3.5
_OPENING_TIME = 3.5
_DIAL_TIME = 4.0
_SEARCH_EVERY = 2.0  # while the host can't be reached, in case it has moved


class _OtherTable(FarkleError):
    """The certificate is not the one that was expected."""


class GuestRoom(NetworkRoom):
    def __init__(
        self, papers: GuestPapers, table: Table | None, save: Path | None, pace: float | None
    ) -> None:
        super().__init__()
        self._papers, self._wanted, self._pace = papers, save, pace
        self._code = parse_code(papers.code)
        self._keeper = Keeper(save, self._current_papers, self.warn)
        self._guest = self._new_guest(table)
        self._spare_names: list[str] = []
        self._pulse = Pulse(self._tick)
        self._opening = True
        self._ticket: Ticket | None = None
        self._wire: Wire | None = None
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
        papers = GuestPapers(
            code=str(parse_code(code)),
            name=player_name(name),
            watch=watch,
            address=parse_ip(address) if address else None,
        )
        if not (save and _guest_papers(save)):  # it may be this very game: `open` finds out
            check_free(save)
        room = cls(papers, None, save, pace)
        while any_name and len(names := room._spare_names) < MOST_SEATS:
            names.append(unused_name(papers.name, [papers.name, *names]))
        return room

    def go_on_with(self, table: Table, saver: Saver, warnings: Sequence[str]) -> None:
        self._warnings = warnings
        self._keeper.adopt(table, saver)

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
        return self._keeper.saved_at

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
        elif self._papers.address:
            check_own(self._papers.address)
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
        self._pulse.soon()
        self._pulse.spawn(self._stay_in())
        self._pulse.spawn(self._search())

    async def run(self) -> None:
        await self._pulse.wait()

    async def submit(self, entry: Entry, number: int) -> None:
        answers: asyncio.Queue[str | None] = asyncio.Queue()
        self._guest.submit(entry, number, answers.put_nowait)
        self._pulse.soon()
        if (refusal := await answers.get()) is not None:
            raise IllegalAction(refusal)

    def say(self, text: str) -> None:
        self._guest.say(text)
        self._pulse.soon()

    def announce(self, text: str) -> None:
        pass

    def again(self) -> None:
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
        if self._papers.turned_away != bool(self._guest.failure):
            self._papers.turned_away = bool(self._guest.failure)
            self._keeper.remember()
        self._guest.close(leaving=leaving)
        self._keeper.close()
        if self._ticket:
            self._ticket.close()
        await self._pulse.stop()
        if self._wire:
            await self._wire.closed.wait()  # the guest has finished it, so this is bounded

    # Getting in, and back in.

    async def _get_in(self) -> None:
        if isinstance(code := self._code, RoomCode):
            found = await discovery.look_up(code, self._papers.address, _LOOK_UP_TIME)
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
        papers = self._papers
        guest = Guest(papers.name, table, clock=time.monotonic, save=self._save, tell=self.tell)
        guest.hints, guest.watching = papers.hints, papers.watch
        return guest

    def _start_over_as(self, name: str) -> None:
        if self._ticket and self._wire:
            self._ticket.close()
            self._wire.abort()
        self._papers.name, self._papers.token, self._ticket = name, None, None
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
                    self._pulse.after(guest.give_up, news)
            except ConnectionRefusedError:
                self._pulse.after(guest.nobody_there)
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
        code, letters = self._code, self._current_papers().room_code
        if not isinstance(code, LobbyId) or not letters:
            return False
        address = self._papers.address or (LOOPBACK if is_loopback(code.ip) else None)
        with suppress(FarkleError):
            found = await discovery.look_up(RoomCode(letters), address, _LOOK_UP_TIME)
            self._moved_to = found if found != code else None
        return self._moved_to is not None

    async def _connect(self, code: LobbyId | Invite | RoomCode) -> None:
        assert not isinstance(code, RoomCode)
        guest = self._guest
        wire = await dial(code.ip, code.port, self._papers.address)
        try:
            hello = self._hello(code, wire.pin or b"")
            self._wire = wire
            wire.on_data = lambda data: self._pulse.after(guest.received, wire, data)
            wire.on_close = lambda: self._pulse.after(guest.lost, wire)
            self._answered.clear()
            self._pulse.after(guest.connect, wire, hello)
            await self._answered.wait()
        except BaseException:
            wire.abort()
            raise
        if guest.ever_seated and code != self._code:
            self._code = code
            self._keeper.remember()

    def _hello(self, code: LobbyId | Invite, pin: bytes) -> Hello:
        """Made only for the right certificate, since it holds the token and the secret."""
        papers = self._papers
        expected = code.pin.hex() if isinstance(code, Invite) else papers.pin
        if expected not in (None, pin.hex()):
            raise _OtherTable(join_errors.wrong_certificate(code.ip, code.port))
        papers.pin = pin.hex()
        ticket = self._ticket = self._ticket or self._take_ticket(pin)
        return Hello(
            VERSION,
            papers.name,
            ticket.token,
            nonce=code.nonce if isinstance(code, LobbyId) else None,
            secret=code.secret.hex() if isinstance(code, Invite) else None,
            watch=papers.watch,
            polite=ticket.shared and not self._guest.ever_seated,
        )

    def _take_ticket(self, pin: bytes) -> Ticket:
        papers = self._papers
        if self._wanted and not self.table and (earlier := _guest_papers(self._wanted)):
            if (earlier.pin, earlier.watch) != (papers.pin, papers.watch):
                check_free(self._wanted)
            elif earlier.name.casefold() == papers.name.casefold():
                papers.token = earlier.token
        ticket = Ticket(pin, papers.name, watch=papers.watch, token=papers.token)
        papers.token = ticket.token
        if ticket.trouble and not papers.watch:
            self.warn(
                f"Can't keep your seat's token on disk: {reason(ticket.trouble)}. "
                "If you restart farkle, you may not get the seat back."
            )
        return ticket

    def _tick(self) -> float:
        guest = self._guest
        wait = guest.tick()
        if guest.seated or not guest.link:
            self._answered.set()
        if guest.failure and not self._opening:  # until then, `open` raises it
            self._pulse.fail(FarkleError(guest.failure))
        return wait

    # Saving.

    def _save(self, table: Table) -> None:
        """A restarted guest goes on in the file that it was using."""
        earlier = self._wanted or (self._ticket.save if self._ticket else None)
        papers = _guest_papers(earlier) if earlier and not store.in_use(earlier) else None
        same = papers and (papers.game, papers.token) == (table.setup.id, self._papers.token)
        self._keeper.begin(table, earlier if same else None)
        if self._ticket:
            self._ticket.note(self.saved_at)

    def _current_papers(self) -> GuestPapers:
        papers, guest = self._papers, self._guest
        papers.code, papers.name, papers.hints = str(self._code), guest.name, guest.hints
        papers.room_code = guest.lobby.room_code or papers.room_code
        return papers


def _guest_papers(save: Path) -> GuestPapers | None:
    with suppress(BadInput, OSError):
        if isinstance(papers := read_papers(save), GuestPapers):
            return papers
    return None
