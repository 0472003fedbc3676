"""Real rooms that serve their page on loopback, with dice that are known beforehand."""

import asyncio
import secrets
import threading
from contextlib import asynccontextmanager, contextmanager

import aiohttp

from ai.players.registry import make_bot
from farkle.game.notation import parse_dice
from farkle.rooms.blank_sheet import BlankSheet
from farkle.rooms.local import LocalOptions, LocalRoom
from farkle.rooms.seats import seats_for
from farkle.storage.record import new_setup
from farkle.storage.rules_file import load_rules
from net.rooms.shared import HostRoom
from net.wire.options import HostOptions
from tui.phones import PhonePage
from tui.session.coaching import Coach

PATIENCE = 60  # seconds; only a failing test waits this long


def table(throws="", *changes, bots=(), watch=False, **options):
    """Ann's table. After the throws given, every throw has one 1 in it."""
    waiting = [parse_dice(throw) for throw in throws.split()]

    def roller(count):
        return waiting.pop(0) if waiting else (1, 2, 3, 3, 4, 6)[:count]

    options = HostOptions(**{"address": "127.0.0.1", "port": 0, "pace": 0, **options})
    rules = load_rules("classic", ["target=2000", *changes])
    return HostRoom.create(rules, "Ann", bots, options, make_bot, roller, None, watch=watch)


def sheet(*names, preset="classic"):
    setup = new_setup("score", load_rules(preset, target=2000), seats_for(names, ()))
    return LocalRoom(setup, LocalOptions(), make_bot, None)


def blank_sheet(*last_time):
    def set_up(rules, names):
        return new_setup("score", rules, seats_for(names, ()))

    return BlankSheet(load_rules("classic"), last_time, set_up, LocalOptions(), make_bot)


@asynccontextmanager
async def served(room, port=0):
    room.web_port, room.web_address = port, "127.0.0.1"
    page = PhonePage(room, Coach())
    await room.open()
    await page.open()
    running = asyncio.create_task(room.run())
    try:
        yield room
    finally:
        running.cancel()
        await room.close(leaving=False)
        await page.close()


@contextmanager
def in_background(room):
    """Serves the room from a thread, and gives a function that calls into that thread."""
    loop, serving = asyncio.new_event_loop(), served(room)
    thread = threading.Thread(target=loop.run_forever)

    def call(function, *arguments):
        async def work():
            result = function(*arguments)
            return await result if asyncio.iscoroutine(result) else result

        return asyncio.run_coroutine_threadsafe(work(), loop).result(PATIENCE)

    thread.start()
    try:
        call(serving.__aenter__)
        try:
            yield call
        finally:
            call(serving.__aexit__, None, None, None)
    finally:
        loop.call_soon_threadsafe(loop.stop)
        thread.join()
        loop.close()


class Client:
    """Speaks the page's protocol, with no browser. `scene` is what a page would be showing."""

    def __init__(self, http, url, name=""):
        self._http, self.name, self.token = http, name, secrets.token_hex(16)
        self.origin, _, self.code = url.partition("/#")
        self.scene, self.heard = {}, []

    async def dial(self):
        """Returns the host's first message."""
        url = f"{self.origin}/table?code={self.code}"
        self.socket = await self._http.ws_connect(url, origin=self.origin)
        self.scene = {}
        return await self.read()

    async def join(self, **hello):
        await self.dial()
        await self.send("hello", version=2, name=self.name, token=self.token, **hello)
        await self.until(lambda: self.scene)
        return self

    async def send(self, kind, **fields):
        await self.socket.send_json({"type": kind, **fields})

    async def move(self, move):
        game, number = self.scene["room"]["game"], self.view["number"]
        await self.send("move", game=game, number=number, move=move)

    async def read(self):
        """None once the host has hung up."""
        frame = await self.socket.receive(PATIENCE)
        if frame.type is not aiohttp.WSMsgType.TEXT:
            return None
        self.heard.append(message := frame.json())
        self.scene |= message.get("parts", {})
        if message["type"] == "ping":
            await self.send("pong", id=message["id"])
        return message

    def stop_reading(self):
        """As a frozen tab does, with the connection still open."""
        self.socket._conn.transport.pause_reading()

    async def until(self, ready):
        while not ready():
            assert await self.read(), f"The host hung up, after {self.heard[-2:]}"

    async def hear(self, kind):
        self.heard.clear()
        await self.until(lambda: self.heard and self.heard[-1]["type"] == kind)
        return self.heard[-1]

    @property
    def view(self):
        return self.scene["view"]
