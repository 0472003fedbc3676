"""The one room for network tables. At any moment it has either a host or a guest in it."""

import asyncio
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import Self

from farkle.errors import BadInput, FarkleError, IllegalAction
from farkle.game.actions import Entry
from farkle.game.state import MOST_SEATS, Bot
from farkle.game.table import Table
from farkle.rooms.bot_runner import Bots, MakeBot
from farkle.rooms.rollers import Roller, fair_roller
from farkle.rooms.room import NewGame, Notice, Refresh
from farkle.rooms.tally import Tally
from farkle.rulebook.dice import Loadout
from farkle.rulebook.rules import Rules
from farkle.storage.saver import RoomSaves, Saver, check_free
from farkle.text import new_name, player_name, unused_name
from net.files.private_file import GuestFile, HostFile, guest_file
from net.guest.connection import Stage
from net.host.host import Host
from net.lan.addresses import parse_ip
from net.rooms.hosting import Hosting, checked_options, new_host_file, next_rules
from net.rooms.joining import Joining
from net.wire import limits, protocol
from net.wire.codes import parse_code
from net.wire.options import HostOptions, Lobby, NetworkRoom

_FIRST_ANSWER = 3.5  # seconds that a resumed guest waits, before it says that it is waiting


class SharedRoom(NetworkRoom):
    """The game, its files and the bots stay, while the table passes from one host to another."""

    _side: Hosting | Joining

    def __init__(
        self, make_bot: MakeBot, roller: Roller, save: Path | None, pace: float | None = None
    ) -> None:
        super().__init__()
        self._roller, self._wanted, self._pace = roller, save, pace
        self._saves = RoomSaves(save, lambda: self._side.private, self.warn)
        self._bots = Bots(make_bot, self._bot_trouble)
        self._saved: Table | None = None  # until a host has taken it up
        self._resuming = False
        self._warnings: Sequence[str] = ()
        self._changed_sides = asyncio.Event()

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
    def table(self) -> Table | None:
        return self._side.logic.table or self._saved

    @property
    def rules(self) -> Rules:
        return self.table.setup.rules if self.table else self._side.logic.rules

    @property
    def mine(self) -> frozenset[int]:
        return self._side.logic.mine

    @property
    def name(self) -> str:
        return self._side.logic.name

    @property
    def hints(self) -> bool:
        return self._side.logic.hints

    @property
    def pace(self) -> float:
        return self._side.logic.pace if self._pace is None or self.host else self._pace

    @property
    def tally(self) -> Tally:
        return self._side.logic.tally

    @property
    def seconds_left(self) -> float | None:
        return self._side.logic.seconds_left

    @property
    def lobby(self) -> Lobby:
        return self._side.lobby

    @property
    def paused(self) -> bool:
        return self._side.logic.paused

    @property
    def saved_at(self) -> Path | None:
        return self._saves.saved_at

    @property
    def connected(self) -> bool:
        return self._side.guest.seated if isinstance(self._side, Joining) else self.hosting

    @property
    def inviting(self) -> bool:
        return bool(self.host and (self.host.options.upnp or self.host.briefing.signs.invite))

    @property
    def can_take_over(self) -> bool:
        side = self._side
        return isinstance(side, Joining) and side.guest.stage is Stage.HOST_GONE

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
        if self._resuming and not await side.settled(_FIRST_ANSWER) and not side.guest.over:
            self.warn(
                "The host is not there yet. The game goes on by itself when they run "
                "farkle resume. You can wait, or quit and pick another: farkle show --list"
            )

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

    async def _become_host(self, was: Joining) -> None:
        private, backup = was.as_a_host, was.guest.backup
        assert backup
        self.web_port, self.web_code = backup.web_port, ""
        self.web_address = private.options.address
        side = self._host_from(private, next_rules(private.night, self.rules))
        try:
            await side.open(
                lambda host: host.take_over(
                    self._saved, backup, side.shared_at_first, handed=was.guest.handed
                )
            )
        except FarkleError as error:
            self.warn(f"You can't host the table. {error}")
            await side.close(leaving=False)
            await self._become_guest(was.private)
            return
        self.tell(Notice(f"You are the host now. Lobby ID: {self.lobby.lobby_id}", warning=True))

    async def _become_guest(self, private: GuestFile) -> None:
        side = self._side = Joining(self, self._saves, private, self._saved, None)
        side.remember()
        await side.open(returning=True)

    def _host_from(self, private: HostFile, rules: Rules) -> Hosting:
        side = self._side = Hosting(self, self._saves, self._bots, self._roller, private, rules)
        return side

    # Commands.

    async def submit(self, entry: Entry, number: int) -> None:
        await self._side.submit(entry, number, auto=self.auto)

    def say(self, text: str) -> None:
        self._side.logic.say(text)
        self._side.ticker.soon()

    def again(self, target: int | None = None, first: str | None = None) -> None:
        if isinstance(side := self._side, Joining) and not side.guest.over:
            raise IllegalAction("Only the host can start a game. Vote for a rematch after one.")
        wish = f"to {target:,}" if target else f"with {first[:20]} first" if first else ""
        self._command(lambda host: host.again(target, first), protocol.Vote(wish))

    def rename(self, name: str) -> None:
        self._command(lambda host: host.rename(name), protocol.Name(new_name(name)))

    def sit(self) -> None:
        self._command(lambda host: host.want_seat(True), protocol.Sit())

    def watch(self) -> None:
        self._command(lambda host: host.want_seat(False), protocol.Watch())

    def pause(self) -> None:
        self._own_host.pause()

    def remember(self) -> None:
        self._side.remember()

    # Programs written for 1.0.0 ask the room itself for these controls of `host`.

    def start(self) -> None:
        self._own_host.start()

    def add_bot(self, bot: str) -> None:
        self._own_host.add_bot(bot)

    def skip(self, name: str) -> None:
        self._own_host.skip(name)

    def kick(self, name: str) -> None:
        self._own_host.kick(name)

    def announce(self, text: str) -> None:
        if self.host:
            self.host.announce(text)

    def _command(self, at_the_host: Callable[[Host], None], request: protocol.Message) -> None:
        if isinstance(self._side, Joining):
            self._side.guest.ask(request)
        else:
            at_the_host(self._own_host)

    @property
    def _own_host(self) -> Host:
        if self.host is None:
            raise IllegalAction("Only the host can do that.")
        return self.host

    def _bot_trouble(self, text: str) -> None:
        if self.host:
            self.host.announce(text, warning=True)
        else:
            self.warn(text)


class HostRoom(SharedRoom):
    """One that opens as the host."""

    def __init__(
        self, rules: Rules, papers: HostFile, make_bot: MakeBot, roller: Roller, save: Path | None
    ) -> None:
        super().__init__(make_bot, roller, save)
        self.web_port, self.web_code = papers.web_port, papers.web_code
        self.web_address = papers.web_address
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
        loadouts: Sequence[Loadout] = (),
    ) -> Self:
        """`loadouts` go to the seats in order, and so any that are left over go to guests."""
        options, taken = checked_options(options), len(bots) + (not watch)
        if max(taken, len(loadouts)) > (seats := options.seats or MOST_SEATS):
            who = "The loadouts" if len(loadouts) > taken else "You and the bots"
            raise BadInput(f"{who} need {max(taken, len(loadouts))} seats, and there are {seats}.")
        check_free(save)
        me = protocol.SavedPerson(new_name(name), host=True, watching=watch, wants_seat=not watch)
        private = new_host_file(options, (me,))
        private.night.first = first and player_name(first)
        private.night.loadouts = list(loadouts[taken:])
        room = cls(rules, private, make_bot, roller, save)
        roster = room._own_host.roster
        for bot in bots:
            room._bots.get(bot)
            roster.add_bot(bot, rules)
        for player, loadout in zip(roster.players, loadouts, strict=False):
            player.loadout = loadout
        return room


def _no_bots(name: str) -> Bot:
    raise BadInput("This room was opened without bots.")


class GuestRoom(SharedRoom):
    """One that opens as a guest."""

    def __init__(
        self,
        papers: GuestFile,
        table: Table | None,
        save: Path | None,
        pace: float | None,
        make_bot: MakeBot = _no_bots,
    ) -> None:
        super().__init__(make_bot, fair_roller, save, pace)
        self._joining = self._side = Joining(self, self._saves, papers, table, save)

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
        loadout: str | None = None,
        asks_for_seat: bool = False,
    ) -> Self:
        """`any_name`: the name is only a default, so it may be numbered if it is taken.
        `asks_for_seat`: but not if its owner is absent, since this may be them."""
        if loadout and len(loadout) > limits.NOTICE_LENGTH:
            raise BadInput(f"A guest's --loadout holds up to {limits.NOTICE_LENGTH} characters.")
        private = GuestFile(
            code=str(parse_code(code)),
            name=new_name(name),
            watch=watch,
            address=parse_ip(address) if address else None,
            loadout=loadout,
        )
        if not (save and guest_file(save)):  # it may be this very game: `open` finds out
            check_free(save)
        room = cls(private, None, save, pace, make_bot)
        room._joining.asks_for_seat = asks_for_seat
        while any_name and len(names := room._joining.spare_names) < MOST_SEATS:
            names.append(unused_name(private.name, [private.name, *names]))
        return room
