"""A full table of phones on loopback: the real command hosts 8 players and 32 spectators.

The phones share one process, so each waits behind the others: separate ones would be quicker.
"""

import asyncio
import gc
import os
import secrets
import sys
import tempfile
import time
from dataclasses import replace
from unittest.mock import patch

import aiohttp

from bench.measure import Result, run
from bench.network import hosting, p99, peak_memory
from bench.phone_talk import View, decode, hello, move_in

PLAYERS, SPECTATORS = 8, 32
MOVES = 1000


def hosted(look):
    """The page's address and the host's process id. The host is on a terminal, with no seat."""
    options = "--web --watch --address 127.0.0.1 --port 0 --web-port 0 --rounds 1000 --pace 0"
    given = [*options.split(), "--seats", str(PLAYERS), *look]
    return hosting(given, rb"(http://[\d.:]+/#\w{24})")


class Crowd:
    def __init__(self):
        self.views, self._game, self._readers = {}, "", []
        self._news = asyncio.Event()
        self._arrived = 0.0

    async def join(self, http, url):
        origin, _, code = url.partition("/#")
        for n in range(SPECTATORS + PLAYERS):
            socket = await http.ws_connect(f"{origin}/table?code={code}", origin=origin)
            await socket.send_json(hello(f"Phone {n}", secrets.token_hex(16), watch=n < SPECTATORS))
            self.views[socket] = View(0, 0, [])
            self._readers.append(asyncio.create_task(self._read(socket)))

    async def _read(self, socket):
        async for frame in socket:
            message = decode(frame.data)
            if message.type == "ping":
                await socket.send_json({"type": "pong", "id": message.id})
            if room := message.parts and message.parts.room:
                self._game = room.game
            if view := message.parts and message.parts.view:
                if view.number > self.views[socket].number:
                    self._arrived = time.perf_counter()
                self.views[socket] = view
                self._news.set()

    async def _until(self, ready):
        while not (found := ready()):
            self._news.clear()
            await self._news.wait()
        return found

    def _mover(self):
        if len({view.number for view in self.views.values()}) == 1:
            return next((socket for socket, view in self.views.items() if view.picks), None)
        return None

    async def time_a_move(self):
        """Milliseconds from a phone's sending a move until the last phone has the new view."""
        mover = await self._until(self._mover)
        number, move = self.views[mover].number, move_in(self.views[mover])
        began = time.perf_counter()
        await mover.send_json({"type": "move", "game": self._game, "number": number, "move": move})
        await self._until(lambda: all(view.number > number for view in self.views.values()))
        return (self._arrived - began) * 1000


async def play(url):
    async with aiohttp.ClientSession() as http, asyncio.timeout(300):
        await (crowd := Crowd()).join(http, url)
        return [await crowd.time_a_move() for _ in range(MOVES)]


def loaded_without_the_flag():
    """Start-up is timed in bench/screen.py. This is how much of it the page could account for."""
    code = (
        "import atexit, sys, cli\n"
        "heavy = ('aiohttp', 'segno', 'net.web')\n"
        "atexit.register(lambda: print(sum(name.startswith(heavy) for name in sys.modules)))\n"
        "sys.stdin = open('/dev/null')\n"
        "cli.main()"
    )
    command = "play --create --address 127.0.0.1 --port 0"
    count = int(run(sys.executable, "-c", code, *command.split()).stdout.split()[-1])
    return Result("The page's modules that a host loads without --web", count, "", at_most=0)


def measure():
    with tempfile.TemporaryDirectory() as home, patch.dict(os.environ, FARKLE_HOME=home):
        yield loaded_without_the_flag()
        gc.disable()  # the host's stays on
        try:
            for look, flags in (("plain", ["--plain"]), ("full-screen", [])):
                with hosted(flags) as (url, pid):
                    times = asyncio.run(play(url))
                    what = f"A move reaches 40 phones from a {look} host, 99th percentile"
                    yield replace(p99(what, times), at_most=30)
                    yield replace(peak_memory("That host's peak memory", pid), at_most=120)
        finally:
            gc.enable()
