"""The one room for network tables. At any moment it has either a host or a guest in it."""

import asyncio
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Self

from farkle.errors import BadInput, FarkleError, IllegalAction
from farkle.game.actions import Entry
from farkle.game.state import MOST_SEATS, Bot
from farkle.game.table import Table
from farkle.rooms.bot_runner import Bots, MakeBot
from farkle.rooms.commands import Command, Say, check_allowed, dice_text
from farkle.rooms.network import NetworkRoom
from farkle.rooms.rollers import Roller, fair_roller
from farkle.rooms.room import CheckGame, NewGame, Notice, Refresh, any_game, being_played
from farkle.rooms.status import RoomStatus, rules_to_show
from farkle.rulebook.dice import Badge, Loadout
from farkle.rulebook.rules import Rules
from farkle.storage.saver import RoomSaves, Saver, check_free
from farkle.text import new_name, unused_name
from net.door.door import Door
from net.files.private_file import GuestFile, HostFile, guest_file
from net.guest.connection import Stage
from net.host.host import Host
from net.lan.addresses import own_ip
from net.rooms.hosting import Hosting, checked_options, new_host_file, next_rules
from net.rooms.joining import Joining
from net.rooms.joining_lan import LanJoining
from net.rooms.running import seat_first_players
from net.wire import protocol
from net.wire.online import NewTable, is_link, parse_place
from net.wire.options import HostOptions

_FIRST_ANSWER = 3.5  # seconds that a resumed guest waits, before it says that it is waiting


class SharedRoom(NetworkRoom):
    """The game, its files and the bots stay, while the table passes from one host to another."""

    _side: Hosting | Joining

    def __init__(
        self,
        make_bot: MakeBot,
        check_game: CheckGame,
        roller: Roller,
        save: Path | None,
        pace: float | None = None,
    ) -> None:
        super().__init__()
        self._roller, self._wanted, self._pace = roller, save, pace
        self._check_game = check_game
        self._saves = RoomSaves(save, lambda: self._side.private, self.warn)
        self._bots = Bots(make_bot, self._bot_trouble)
        self._saved: Table | None = None  # until a host has taken it up
        self._resuming = False
        self._warnings: Sequence[str] = ()
        self._changed_sides = asyncio.Event()
        self.own_table: Callable[[], HostFile] | None = None  # for a resumed game that is shut out

    def go_on_with(self, table: Table | None, saver: Saver | None, warnings: Sequence[str]) -> None:
        """Have `open` take up a saved game, or a lobby that has had none."""
        self._saved, self._warnings, self._resuming = table, warnings, True
        if table and saver:
            self._saves.adopt(table, saver)

    # What there is to see.

    @property
    def host(self) -> Host | None:
        side = self._side
        return side.host if isinstance(side, Hosting) and not side.host.successor else None

    @property
    def entrance(self) -> Door | None:
        return self.host.door if self.host else None

    @property
    def table(self) -> Table | None:
        side = self._side
        return (side.host if isinstance(side, Hosting) else side.guest).table or self._saved

    @property
    def status(self) -> RoomStatus:
        side, table = self._side, self.table
        status = side.host.status if isinstance(side, Hosting) else _guests_status(side)
        return replace(
            status,
            rules=rules_to_show(table, status.lobby.rules),
            pace=status.pace if self._pace is None or status.hosting else self._pace,
            saved_at=self._saves.saved_at,
        )

    # Opening, changing sides and closing.

    async def open(self) -> None:
        side, table = self._side, self._saved
        for warning in self._warnings:
            self.warn(warning)
        if isinstance(side, Hosting):
            resume = partial(
                Host.resume,
                table=table,
                bot_moves=side.private.bot_moves,
                shared=side.shared_at_first,
            )
            await side.open(resume if self._resuming else lambda host: None)
            return
        if table:
            self.tell(NewGame(table))
        await side.open(returning=self._resuming)
        try:
            answered = not self._resuming or await side.settled(_FIRST_ANSWER)
        except FarkleError:
            if not (self.own_table and table and side.shut_out):
                raise
            await side.close(leaving=False)
            self._warnings = ()
            self._host_from(self.own_table(), table.setup.rules)
            await self.open()
            return
        if not answered and not side.guest.over:
            self.warn(side.waiting_for_host)

    async def run(self) -> None:
        while True:
            side = self._side
            side.ticker.spawn(self._play_auto(self._bots))
            await side.ticker.wait()
            self._saved = self.table
            await side.close(leaving=False)
            if isinstance(side, Hosting):
                await self._become_guest(side.as_a_guest)
            else:
                assert isinstance(side, LanJoining)  # a table on a server is never taken over
                await self._become_host(side)
            self._changed_sides.set()
            self.tell(Refresh())

    async def close(self, *, leaving: bool) -> None:
        try:
            await self._side.close(leaving=leaving)
        finally:
            self._saves.close()
            self._bots.close()

    async def take_over(self) -> None:
        if not isinstance(side := self._side, Joining):
            raise IllegalAction("You are the host already.")
        side.guest.take_over()
        side.ticker.soon()
        self._changed_sides.clear()
        await self._changed_sides.wait()

    async def _become_host(self, was: LanJoining) -> None:
        private, backup = was.as_a_host, was.guest.backup
        assert backup
        self.web_port, self.web_code = backup.web_port, ""
        self.web_address = private.options.address
        side = self._host_from(private, next_rules(private.night, self.status.rules))
        try:
            await side.open(
                lambda host: host.take_over(
                    self._saved,
                    backup,
                    side.shared_at_first,
                    private.bot_moves,
                    handed=was.guest.handed,
                )
            )
        except FarkleError as error:
            self.warn(f"You can't host the table. {error}")
            await side.close(leaving=False)
            await self._become_guest(was.private)
            return
        lobby_id = self.status.lobby.lobby_id
        self.tell(Notice(f"You are the host now. Lobby ID: {lobby_id}", warning=True))

    async def _become_guest(self, private: GuestFile) -> None:
        side = self._side = LanJoining(self, self._saves, private, self._saved, None)
        side.remember()
        await side.open(returning=True)

    def _host_from(self, private: HostFile, rules: Rules) -> Hosting:
        side = self._side = Hosting(
            self, self._saves, self._bots, self._roller, private, rules, self._check_game
        )
        return side

    # Moves and commands.

    async def submit(self, entry: Entry, number: int) -> None:
        await self._side.submit(entry, number, auto=self.auto)

    def obey(self, command: Command) -> None:
        if isinstance(side := self._side, Joining):
            _send(command, side)
        elif side.host.successor:
            raise IllegalAction("The table is changing hosts. Try again in a moment.")
        else:
            side.host.obey(command)

    def announce(self, text: str) -> None:
        if self.host:
            self.host.announce(text)

    def remember(self) -> None:
        self._side.remember()

    def _bot_trouble(self, text: str) -> None:
        if self.host:
            self.host.announce(text, warning=True)
        else:
            self.warn(text)


def _guests_status(side: Joining) -> RoomStatus:
    guest = side.guest
    return RoomStatus(
        rules=guest.lobby.rules,  # until `status` has looked for a game
        mine=guest.mine,
        pace=guest.pace,
        hints=guest.hints,
        paused=guest.paused,
        tally=guest.tally,
        in_charge=guest.name in guest.lobby.in_charge,
        name=guest.name,
        on_a_server=guest.on_a_server,
        lobby=side.lobby,
        playing=being_played(guest.table),
        dealt_in=guest.dealt_in,
        connected=guest.seated,
        seconds_left=guest.seconds_left,
        can_take_over=guest.stage is Stage.HOST_GONE,
    )


def _send(command: Command, side: Joining) -> None:
    """The host has the last word, but a command that only it may give is refused here at once."""
    guest = side.guest
    check_allowed(command, in_charge=_guests_status(side).in_charge)
    if isinstance(command, Say):
        guest.say(command.text)  # chat that comes too fast is queued, where a command is refused
    else:
        guest.ask(command)
    side.ticker.soon()


class HostRoom(SharedRoom):
    """A room that opens as the host."""

    def __init__(
        self,
        rules: Rules,
        papers: HostFile,
        make_bot: MakeBot,
        roller: Roller,
        save: Path | None,
        check_game: CheckGame = any_game,
    ) -> None:
        super().__init__(make_bot, check_game, roller, save)
        self.page_from(papers)
        self._host_from(papers, rules)

    @classmethod
    def create(
        cls,
        rules: Rules,
        name: str,
        bots: Sequence[str],
        options: HostOptions,
        make_bot: MakeBot,
        roller: Roller,
        save: Path | None,
        *,
        watch: bool = False,
        first: str | None = None,
        target_chosen: bool | None = None,
        loadouts: Sequence[Loadout] = (),
        badges: Sequence[Badge | None] = (),
        check_game: CheckGame = any_game,
    ) -> Self:
        check_free(save)
        me = protocol.SavedPerson(new_name(name), host=True, watching=watch, wants_seat=not watch)
        private = new_host_file(checked_options(options), (me,))
        seat_first_players(private, rules, bots, loadouts, first, badges, check_game, target_chosen)
        room = cls(rules, private, make_bot, roller, save, check_game)
        for bot in bots:
            room._bots.get(bot)
        return room


def _no_bots(name: str) -> Bot:
    raise BadInput("This table was opened without bots.")


class GuestRoom(SharedRoom):
    """A room that opens as a guest."""

    def __init__(
        self,
        papers: GuestFile,
        table: Table | None,
        save: Path | None,
        pace: float | None,
        make_bot: MakeBot = _no_bots,
        check_game: CheckGame = any_game,
    ) -> None:
        super().__init__(make_bot, check_game, fair_roller, save, pace)
        kind: type[Joining] = LanJoining
        if is_link(papers.code):
            from net.rooms.joining_server import ServerJoining  # aiohttp is slow to load

            kind = ServerJoining
        self._joining = self._side = kind(self, self._saves, papers, table, save)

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
        make_bot: MakeBot = _no_bots,
        check_game: CheckGame = any_game,
        loadout: str | None = None,
        badge: str | None = None,
        asks_for_seat: bool = False,
        new_table: NewTable | None = None,
    ) -> Self:
        """`any_name`: the name is only a default, so it may be numbered if it is taken.
        `asks_for_seat`: if an absent player has the name, first ask for their seat.
        `new_table`: `code` is a server's address, and this table is first opened there."""
        if not new_table:
            code = str(parse_place(code))
        private = GuestFile(
            code=code,
            name=new_name(name),
            watch=watch,
            address=own_ip(address or None),
            loadout=loadout and dice_text(loadout),
            badge=badge,
        )
        # A guest's save may be of this very game: `open` finds out.
        if new_table or not (save and guest_file(save)):
            check_free(save)
        room = cls(private, None, save, pace, make_bot, check_game)
        room._joining.asks_for_seat, room._joining.new_table = asks_for_seat, new_table
        while any_name and len(names := room._joining.spare_names) < MOST_SEATS:
            names.append(unused_name(private.name, [private.name, *names]))
        return room
