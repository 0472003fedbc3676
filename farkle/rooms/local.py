"""Rooms on this machine alone: solo, hot-seat and the scorekeeper."""

import asyncio
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Self

import msgspec

from farkle.errors import BadInput, IllegalAction
from farkle.game.actions import Entry, Roll
from farkle.game.state import Bot
from farkle.game.table import Seat, Setup, Table, bot_seat
from farkle.rooms.bot_runner import think
from farkle.rooms.rollers import Roller
from farkle.rooms.room import MakeBot, NewGame, Room, pause_before_throw
from farkle.rulebook.rules import Rules
from farkle.storage import store
from farkle.storage.config import PACE
from farkle.storage.record import new_setup
from farkle.storage.saver import Saver


class LocalOptions(msgspec.Struct, frozen=True):
    """What `resume` restores."""

    pace: float = PACE
    tutor: bool = False


class LocalRoom(Room):
    def __init__(
        self,
        setup: Setup,
        options: LocalOptions,
        make_bot: MakeBot,
        roller: Roller,
        save: Path | None = None,
    ) -> None:
        super().__init__()
        self.options = options
        self._table = Table(setup)
        self._bots: dict[str, Bot] = {s.bot: make_bot(s.bot) for s in setup.seats if s.bot}
        self._roller = roller
        self._save = save
        self._resuming = False
        self._saver: Saver | None = None
        self._changed = asyncio.Event()
        self.listen(lambda news: self._changed.set())

    @classmethod
    def resume(
        cls, path: Path, setup: Setup, make_bot: MakeBot, roller: Roller, pace: float | None
    ) -> Self:
        try:
            options = store.read_private(path, LocalOptions)
        except BadInput:  # someone else's game: don't import a module because their file says so
            options = LocalOptions()
            make_bot = _built_in_only(make_bot)
        if pace is not None:
            options = LocalOptions(pace, options.tutor)
        room = cls(setup, options, make_bot, roller, path)
        room._resuming = True
        return room

    @property
    def table(self) -> Table:
        return self._table

    @property
    def rules(self) -> Rules:
        return self._table.setup.rules

    @property
    def pace(self) -> float:
        return self.options.pace

    @property
    def mine(self) -> frozenset[int]:
        return frozenset(n for n, seat in enumerate(self._table.seats) if not seat.bot)

    @property
    def saved_at(self) -> Path | None:
        return self._saver.saved_at if self._saver else None

    async def open(self) -> None:
        if self._resuming:
            self._sit_at(*Saver.reopen(self._save or Path(), self.warn))
        else:
            self._begin(self._table)

    async def run(self) -> None:
        while True:
            table = self._table
            state, bot = table.state, table.seats[table.state.seat].bot
            if self._throw_due:
                await asyncio.sleep(pause_before_throw(table, self.pace))
                table.submit(Roll(self._roller(state.dice_left)))
            elif bot and state.showing:
                thought = think(self._bots[bot], state)
                (move, fault), _ = await asyncio.gather(thought, asyncio.sleep(self.pace))
                if fault:
                    self.warn(fault)
                table.submit(move)
            else:
                self._changed.clear()
                await self._changed.wait()

    async def submit(self, entry: Entry, number: int) -> None:
        table = self._table
        if isinstance(entry, Roll) and table.setup.kind != "score":
            raise IllegalAction("The computer throws the dice in this game.")
        if table.state.seat not in self.mine and not table.state.over:
            raise IllegalAction(f"It is {table.state.player.name}'s turn.")
        table.submit(entry, number=number)

    def again(self) -> None:
        if not self._table.state.over:
            raise IllegalAction("Finish this game first.")
        first, *others = self._table.seats
        self._begin(Table(new_setup(self._table.setup.kind, self.rules, [*others, first])))

    async def close(self, *, leaving: bool) -> None:
        if self._saver:
            self._saver.close()

    @property
    def _throw_due(self) -> bool:
        state = self._table.state
        return self._table.setup.kind != "score" and not state.showing and not state.over

    def _begin(self, table: Table) -> None:
        saver = Saver.begin(table, self._save, self.warn)
        if table.setup.kind != "score" and saver.saved_at:
            with suppress(OSError):  # only the pace and the tutor would be forgotten
                store.write_private(saver.path, self.options)
        self._sit_at(table, saver)

    def _sit_at(self, table: Table, saver: Saver) -> None:
        if self._saver:
            self._saver.close()
        self._table, self._saver = table, saver
        table.watch(self.tell)
        self.tell(NewGame(table))
        if self._throw_due:
            table.submit(Roll(self._roller(table.state.dice_left)))


def _built_in_only(make_bot: MakeBot) -> MakeBot:
    def make(bot: str) -> Bot:
        family, colon, _ = bot.partition(":")
        return make_bot("solved" if colon and family.lower() != "threshold" else bot)

    return make


def seats_for(players: Sequence[str], bots: Sequence[str]) -> list[Seat]:
    """People first, then bots."""
    seats = [Seat(name) for name in players]
    for bot in bots:
        seats.append(bot_seat(bot, [seat.name for seat in seats]))
    return seats
