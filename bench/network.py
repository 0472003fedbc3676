"""A full table on loopback: the real command hosts 7 guests and 32 spectators, who all save.

The guests share one process, so each waits behind the others: separate computers would be quicker.
"""

import asyncio
import gc
import multiprocessing
import os
import re
import secrets
import socket
import statistics
import subprocess
import tempfile
import time
from contextlib import asynccontextmanager, contextmanager, suppress
from unittest.mock import patch

import pexpect

from bench.joining import CROWD, all_at_once, by_room_code
from bench.measure import FARKLE, Result, peak_megabytes
from farkle.game.history import Step
from farkle.rooms.bot_runner import safe_move
from farkle.rooms.commands import Say
from net.rooms.shared import GuestRoom
from net.transport import tls
from net.wire import encoding, protocol
from net.wire.codes import LobbyId, parse_code

PLAYERS, SPECTATORS = 7, 32
LONG, STORMY = 2000, 1000  # guests' keeps and banks


@contextmanager
def in_a_process(work, *arguments):
    process = multiprocessing.get_context("fork").Process(target=work, args=arguments)
    process.start()
    try:
        yield
    finally:
        process.kill()
        process.join()


@contextmanager
def hosting(options, way_in, *, auto=False):
    """Runs a host on a terminal. Gives the way in that it shows, and its process id."""
    command = ["play", *options, "--player", "Ann"]
    host = pexpect.spawn(FARKLE, command, env=os.environ | {"TERM": "xterm-256color"})
    try:
        host.expect(re.compile(way_in))
        shown = host.match[1].decode()
        if auto:
            host.expect('Type "start"')
            host.send("auto\r")
        with in_a_process(drain, host.child_fd):
            yield shown, host.pid
    finally:
        host.close(force=True)


def hosted(look):
    """The host's lobby ID and process id. It runs on a terminal, and a bot plays its seat."""
    options = "--create --address 127.0.0.1 --port 0 --seats 8 --rounds 1000 --pace 0 --timeout 600"
    return hosting([*options.split(), *look], rb"Lobby ID: (\w{16})", auto=True)


def drain(terminal):
    with suppress(OSError):
        while os.read(terminal, 1 << 16):
            pass


def spectator_socket(lobby_id, name):
    code = parse_code(lobby_id)
    plain = socket.socket()
    plain.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 1024)
    plain.connect((code.ip, code.port))
    secure = tls.guest_context().wrap_socket(plain)
    hello = protocol.Hello(
        protocol.VERSION,
        name,
        secrets.token_hex(16),
        code.nonce,
        watch=True,
    )
    secure.sendall(encoding.encode(hello))
    return secure


def flood(lobby_id, rounds):
    """Chat as fast as the socket takes it, and come straight back when dropped."""
    chatter = encoding.encode(Say("x" * 100)) * 500
    while True:
        with suppress(OSError), spectator_socket(lobby_id, "Flood") as secure:
            rounds.value += 1
            while True:
                secure.sendall(chatter)


class Crowd:
    def __init__(self):
        self.rooms = []
        self._waiting_for, self._left = None, 0
        self._all_have_it, self._news = asyncio.Event(), asyncio.Event()

    async def join(self, lobby_id, spectators):
        for n in range(spectators + PLAYERS):
            room = GuestRoom.join(
                lobby_id, f"Guest {n}", watch=n < spectators, address="127.0.0.1", save=None
            )
            room.listen(lambda news, room=room: self._hear(room, news))
            self.rooms.append(room)
            await room.open()

    def _hear(self, room, news):
        self._news.set()
        if isinstance(news, Step) and room.table.number == self._waiting_for:
            self._left -= 1
            if not self._left:
                self._arrived = time.perf_counter()
                self._all_have_it.set()

    def _mover(self):
        tables = [room.table for room in self.rooms]
        if all(tables) and len({table.number for table in tables}) == 1:
            state = tables[0].state
            return next(
                (r for r in self.rooms[-PLAYERS:] if state.showing and state.seat in r.status.mine),
                None,
            )
        return None

    async def time_a_move(self):
        """Milliseconds from a guest's submitting a move until the last table has it, saved."""
        while not (mover := self._mover()):
            self._news.clear()
            await self._news.wait()
        table = mover.table
        self._waiting_for, self._left = table.number + 1, len(self.rooms)
        self._all_have_it.clear()
        move, began = safe_move(table.state), time.perf_counter()
        await mover.submit(move, table.number)
        await self._all_have_it.wait()
        return (self._arrived - began) * 1000

    async def time_moves(self, count):
        return [await self.time_a_move() for _ in range(count)]


def p99(what, times, note=""):
    detail = f"median {statistics.median(times):.1f} ms of {len(times):,} moves{note}"
    return Result(what, statistics.quantiles(times, n=100)[98], "ms", at_most=20, note=detail)


def peak_memory(what, pid):
    return Result(what, peak_megabytes(pid), "MB", at_most=65)


@asynccontextmanager
async def full_table(lobby_id, spectators=SPECTATORS):
    crowd = Crowd()
    await crowd.join(lobby_id, spectators)
    await crowd.time_moves(50)  # the host's bot works out its strategy
    yield crowd
    assert all(room.status.connected and room.status.saved_at for room in crowd.rooms)
    await asyncio.gather(*(room.close(leaving=False) for room in crowd.rooms))


async def in_a_storm(crowd, lobby_id, count):
    rounds = multiprocessing.Value("i", 0)
    with spectator_socket(lobby_id, "Deaf"), in_a_process(flood, lobby_id, rounds):
        times = await crowd.time_moves(count)
    assert rounds.value > 1
    return times, f"; the flooder connected {rounds.value:,} times"


async def with_a_plain_host(lobby_id, pid):
    async with full_table(lobby_id) as crowd:
        calm = await crowd.time_moves(LONG)
        with hosted(["--plain"]) as (second_id, _):
            async with full_table(second_id) as second:
                await second.time_moves(LONG // 20)
                # By turns, so that whatever else the machine is doing slows both alike.
                pairs = [
                    (await second.time_a_move(), await crowd.time_a_move())
                    for _ in range(LONG // 20)
                ]
        stormy, note = await in_a_storm(crowd, lobby_id, STORMY)
    early, late = map(statistics.median, zip(*pairs, strict=True))
    medians = f"medians {early:.1f} ms and {late:.1f} ms"
    return [
        p99("A move reaches 40 tables, 99th percentile", calm),
        p99("The same, while one peer floods and one never reads", stormy, note),
        Result("A move in a game ten times as long", late / early, "x", 1.25, note=medians),
        peak_memory("The host's peak memory", pid),
    ]


async def with_a_full_screen_host(lobby_id, pid):
    """Moves come back to back here, so some of them wait for the host's screen to be redrawn."""
    async with full_table(lobby_id) as crowd:
        stormy, note = await in_a_storm(crowd, lobby_id, STORMY)
    return [
        p99("A move in that flood, with the host's full screen on", stormy, note),
        peak_memory("That host's peak memory", pid),
    ]


async def while_a_crowd_joins(lobby_id, pid):
    ready, seated = multiprocessing.Event(), multiprocessing.Value("i", 0)
    async with full_table(lobby_id, spectators=0) as players:
        with in_a_process(all_at_once, lobby_id, ready, seated):
            assert ready.wait(30)
            began, times = time.perf_counter(), []
            while seated.value < CROWD:
                assert time.perf_counter() - began < 30, f"only {seated.value} got in"
                times.append(await players.time_a_move())
            note = f"of {len(times):,} moves; all were in after {time.perf_counter() - began:.1f} s"
            times += await players.time_moves(20)  # as they are sent the game so far
    what = f"The slowest move while {CROWD} join at once"
    return [Result(what, max(times), "ms", at_most=100, note=note)]


def slowest_advice():
    """The two refusals that can only be told by waiting."""
    with socket.create_server(("127.0.0.1", 0)) as mute:
        codes = {"a silent port": LobbyId(*mute.getsockname(), 7), "an unknown room code": "AAAA"}
        for what, code in codes.items():
            command = [FARKLE, "play", f"--join={code}", "--address", "127.0.0.1"]
            began = time.perf_counter()
            assert subprocess.run(command, input=b"", capture_output=True).returncode == 1
            yield Result(f"Advice on joining {what}", time.perf_counter() - began, "s", at_most=5)


def takeover():
    """Eight real processes. The host is killed, and then each new one, five times in all."""
    options = "--create --port 0 --seats 8 --rounds 1000 --pace 0.05 --player P0"

    def start(words):
        command = ["play", "--plain", "--address", "127.0.0.1", *words.split()]
        return pexpect.spawn(FARKLE, command, encoding="utf-8", timeout=60)

    def await_all(pattern):
        for player in players:
            player.expect(pattern)

    players, times = [start(options)], []
    try:
        players[0].expect(r"Lobby ID: (\w{16})")
        players += [start(f"--join={players[0].match[1]} --player P{n}") for n in range(1, 8)]
        await_all("Farkle, ")
        for player in players:
            player.delaybeforesend = None
            player.sendline("auto")
        await_all(r"P7 throws")
        for _ in range(5):
            players.pop(0).close(force=True)
            await_all('type "host"')
            began = time.perf_counter()
            players[0].sendline("host")
            await_all(" throws ")
            times.append(time.perf_counter() - began)
            await_all("(?s)( throws .*){8}")
    finally:
        for player in players:
            player.close(force=True)
    note = f"the slowest of {len(times)}; median {statistics.median(times):.2f} s"
    return Result("From typing host until all see the next throw", max(times), "s", 2, note=note)


def measure():
    with tempfile.TemporaryDirectory() as home, patch.dict(os.environ, FARKLE_HOME=home):
        yield takeover()
        yield by_room_code()
        yield from slowest_advice()
        gc.disable()  # here it would sweep 39 guests' games at once; the host's stays on
        try:
            for play, look in (
                (with_a_plain_host, ["--plain"]),
                (with_a_full_screen_host, []),
                (while_a_crowd_joins, []),
            ):
                with hosted(look) as (lobby_id, pid):
                    yield from asyncio.run(play(lobby_id, pid))
        finally:
            gc.enable()
