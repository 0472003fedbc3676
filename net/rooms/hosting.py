"""The host's room: the host's logic, joined to real sockets, a clock, a disk and bots."""

import asyncio
import secrets
import time
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Self

from farkle.errors import BadInput, IllegalAction
from farkle.game.actions import Entry
from farkle.game.state import MOST_SEATS
from farkle.game.table import Table
from farkle.rooms.bot_runner import Bots
from farkle.rooms.rollers import Roller
from farkle.rooms.room import MakeBot, Refresh
from farkle.rooms.ticker import Ticker
from farkle.rulebook.rules import Rules
from farkle.storage.config import LONGEST_PACE
from farkle.storage.saver import RoomSaves, Saver, check_free
from farkle.text import player_name
from net.codes import SECRET_BYTES, new_room_code
from net.host_side.host import Host
from net.host_side.roster import Roster, SavedPerson
from net.room import HostOptions, Lobby, NetworkRoom
from net.rooms.listener import Listener
from net.rooms.private_file import HostFile
from net.transport.addresses import parse_ip, parse_public
from net.transport.tls_link import LINGER, TlsLink

_LAST_CALL = 2.5  # seconds
_A_WEEK = 7 * 24 * 3600
_RANGES = {
    "port": (0, 65535),
    "seats": (1, MOST_SEATS),
    "heartbeat": (0.01, _A_WEEK),
    "timeout": (0.1, _A_WEEK),
    "grace": (0, _A_WEEK),
    "turn_time": (0, _A_WEEK),
    "pace": (0, LONGEST_PACE),
}


def checked_options(options: HostOptions) -> HostOptions:
    for name, (least, most) in _RANGES.items():
        if (value := getattr(options, name)) is not None and not least <= value <= most:
            flag = name.replace("_", "-")
            raise BadInput(f"--{flag} must be from {least:g} to {most:,}, not {value:g}.")
    if options.public_address is not None:
        parse_public(options.public_address)
    if options.address in (None, "0.0.0.0"):
        return replace(options, address=None)
    return replace(options, address=parse_ip(options.address or ""))


class HostRoom(NetworkRoom):
    def __init__(
        self, rules: Rules, private: HostFile, make_bot: MakeBot, roller: Roller, save: Path | None
    ) -> None:
        super().__init__()
        self._private = private
        self._saves = RoomSaves(save, self._current_private, self.warn)
        self._host = Host(
            rules,
            Roster(private.holders, private.kicked),
            private.options,
            nonce=private.nonce,
            secret=private.secret,
            roller=roller,
            clock=time.monotonic,
            store=self._saves,
            tell=self.tell,
        )
        self._bots = Bots(make_bot, lambda text: self._host.announce(text, warning=True))
        self._ticker = Ticker(self._tick)
        self._listener = Listener(private, self._ticker, self._post, self.tell)
        self._wires: set[TlsLink] = set()
        self._saved: Table | None = None
        self._warnings: Sequence[str] = ()
        self._opened = False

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
    ) -> Self:
        options = checked_options(options)
        if len(bots) >= (seats := options.seats or MOST_SEATS):
            raise BadInput(f"You and the bots need {len(bots) + 1} seats, and there are {seats}.")
        check_free(save)
        private = HostFile(
            options=options,
            nonce=secrets.randbelow(256),
            secret=secrets.token_hex(SECRET_BYTES),
            room_code=new_room_code(),
            holders=(SavedPerson(player_name(name), host=True),),
        )
        room = cls(rules, private, make_bot, roller, save)
        for bot in bots:
            room._bots.get(bot)
            room._host.roster.add_bot(bot)
        return room

    def go_on_with(self, table: Table, saver: Saver, warnings: Sequence[str]) -> None:
        """Have `open` take up a saved game."""
        self._saved, self._warnings = table, warnings
        self._saves.adopt(table, saver)

    @property
    def table(self) -> Table | None:
        return self._host.table or self._saved

    @property
    def rules(self) -> Rules:
        return self._host.rules

    @property
    def mine(self) -> frozenset[int]:
        seats = self.table.setup.seats if self.table else ()
        return frozenset(n for n, seat in enumerate(seats) if seat.name == self.name)

    @property
    def saved_at(self) -> Path | None:
        return self._saves.saved_at

    @property
    def hints(self) -> bool:
        return self._private.options.hints

    @property
    def pace(self) -> float:
        return self._private.options.pace

    @property
    def inviting(self) -> bool:
        return self._private.options.upnp or self.lobby.invite is not None

    @property
    def hosting(self) -> bool:
        return True

    @property
    def name(self) -> str:
        return self._host.roster.host.name

    @property
    def lobby(self) -> Lobby:
        return self._host.lobby

    @property
    def connected(self) -> bool:
        return True

    @property
    def seconds_left(self) -> float | None:
        return self._host.seconds_left

    async def open(self) -> None:
        for warning in self._warnings:
            self.warn(warning)
        await self._listener.open(self._accept)
        if self._saved:
            self._host.resume(self._saved)
            self._saves.remember()
        self._opened = True
        self._ticker.now()

    async def run(self) -> None:
        await self._ticker.wait()

    async def submit(self, entry: Entry, number: int) -> None:
        self._host.submit(entry, number)
        self._ticker.now()
        await asyncio.sleep(0)  # a keyboard that never waits must not starve the guests

    def again(self, target: int | None = None, first: str | None = None) -> None:
        self._host.again()
        self._ticker.soon()

    def say(self, text: str) -> None:
        self._host.say(text)
        self._ticker.soon()

    def announce(self, text: str) -> None:
        self._host.announce(text)
        self._ticker.soon()

    def start(self) -> None:
        self._host.start()
        self._ticker.soon()

    def add_bot(self, bot: str) -> None:
        try:
            self._bots.get(bot)
        except BadInput as error:
            raise IllegalAction(str(error)) from None
        self._host.add_bot(bot)
        self._ticker.soon()

    def skip(self, name: str) -> None:
        self._host.skip(name)
        self._ticker.soon()

    def kick(self, name: str) -> None:
        self._host.kick(name)
        self._ticker.soon()

    async def close(self, *, leaving: bool) -> None:
        try:
            if leaving:
                await self._wait_for_stragglers()
        finally:
            self._listener.close()
            self._host.close()
            self._saves.close()
            await asyncio.gather(self._ticker.stop(), self._see_off())
            self._bots.close()

    async def _wait_for_stragglers(self) -> None:
        """Once this table closes, a player who missed the end would wait for it for ever."""
        deadline = time.monotonic() + _LAST_CALL
        while self._host.owes_the_ending and time.monotonic() < deadline:
            await asyncio.sleep(0.05)

    async def _see_off(self) -> None:
        with suppress(TimeoutError):
            async with asyncio.timeout(LINGER):
                while self._wires:
                    await next(iter(self._wires)).closed.wait()
        for wire in tuple(self._wires):
            wire.abort()

    def _current_private(self) -> HostFile:
        roster = self._host.roster
        self._private.holders, self._private.kicked = roster.holders, tuple(roster.kicked)
        return self._private

    def _post(self, signs: Lobby) -> None:
        self._host.post(signs)
        if self._opened:
            self._saves.remember()
            self.tell(Refresh())
            self._ticker.soon()

    def _accept(self, wire: TlsLink) -> TlsLink:
        def opened(address: str) -> None:
            host, ticker = self._host, self._ticker
            peer = host.connections.admit(wire, address, self._listener.is_nearby(address))
            self._wires.add(wire)
            wire.wait(host.connections.delay_for(address))

            def closed() -> None:
                self._wires.discard(wire)
                ticker.after(host.connections.drop, peer)

            wire.on_data = lambda data: ticker.after(host.received, peer, data)
            wire.on_close = closed

        wire.on_open = opened
        return wire

    def _tick(self) -> float:
        wait = self._host.tick()
        self._bots.work_on(self._host.job, partial(self._ticker.after, self._host.bot_moved))
        return wait
