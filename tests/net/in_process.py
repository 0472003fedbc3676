"""Real rooms in one process, over TLS on loopback."""

import asyncio
from contextlib import AsyncExitStack
from dataclasses import replace
from functools import wraps

from ai.players.registry import make_bot
from farkle.game.engine import choose
from farkle.rooms.network import NetworkRoom
from farkle.rooms.rollers import seeded_roller
from farkle.rooms.room import Notice
from farkle.rulebook.presets import PRESETS
from net.rooms.resuming import resume
from net.rooms.shared import GuestRoom, HostRoom
from net.wire.options import HostOptions

HERE = "127.0.0.1"
RULES = replace(PRESETS["box"], target=2000)
OPTIONS = HostOptions(address=HERE, port=0, pace=0, grace=600)


def in_a_loop(test):
    @wraps(test)
    def run(*arguments, **fixtures):
        async def go():
            async with asyncio.timeout(90), fixtures["rooms"]:
                await test(*arguments, **fixtures)

        asyncio.run(go())

    return run


class Rooms(AsyncExitStack):
    """Opens rooms, keeps what each was told, and closes them all at the end."""

    async def open(self, room):
        room.notices = []
        room.listen(lambda news: isinstance(news, Notice) and room.notices.append(news.text))
        self.push_async_callback(room.close, leaving=False)
        await room.open()
        room.running = asyncio.create_task(room.run())
        self.callback(lambda: room.running.cancel() or room.running.exception())
        return room

    def host(self, *rivals, make=make_bot, save=None, rules=RULES, more=None, **options):
        options, dice = replace(OPTIONS, **options), seeded_roller(5)
        return self.open(
            HostRoom.create(rules, "Ann", rivals, options, make, dice, save, **more or {})
        )

    def resume(self, save, **more):
        return self.open(resume(save, make_bot, seeded_roller(1), 0, **more))

    def join(self, code, name="Bob", *, watch=False, save=None, patience=0, **more):
        code = code.status.lobby.lobby_id if isinstance(code, NetworkRoom) else str(code)
        room = GuestRoom.join(
            code, name, watch=watch, address=HERE, save=save, make_bot=make_bot, **more
        )
        room.patience = patience
        return self.open(room)


async def until(ready):
    while not ready():
        await asyncio.sleep(0.002)


async def play(room, moves=1e9):
    """Until the game is over, or has this many moves and a choice to make."""
    bot = make_bot("threshold:300")
    while not ((table := room.table) and table.state.over):
        if table and table.state.phase == "choice":
            if table.number >= moves:
                return
            if table.state.seat in room.status.mine:
                await room.submit(choose(bot, table.state), table.number)
        await asyncio.sleep(0.001)
