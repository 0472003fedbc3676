"""`farkle serve` and its workers on one core, and 1,000 tables of four phones on another.

Phones cost a server more than terminals do, since it draws their views.
"""

import asyncio
import compileall
import gc
import itertools
import os
import resource
import shutil
import statistics
import sys
import tempfile
import time
from contextlib import asynccontextmanager, suppress
from math import inf
from pathlib import Path
from typing import NamedTuple

import aiohttp

from bench.light_phones import Table, frame
from bench.measure import FARKLE, Result, peak_megabytes
from bench.screen import RUNS, first_prompt
from net.wire.codes import LETTERS
from net.wire.online import parse_link
from net.wire.protocol import VERSION
from tests.net.proxy.caddy import ONE_SERVER, new_caddy
from tests.net.test_release import ROOT, unpack_release

TABLES, GAP, PUT_AWAY = 1000, 2, 10_000
WATCH = 30  # seconds
CORES = sorted(os.sched_getaffinity(0))


async def until(ready, what, seconds=90):
    deadline = time.perf_counter() + seconds
    while not ready():
        assert time.perf_counter() < deadline, f"gave up waiting for {what}"
        await asyncio.sleep(0.05)


def stat_of(pid):
    return Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()


def cpu_seconds(pid):
    return sum(map(int, stat_of(pid)[11:13])) / os.sysconf("SC_CLK_TCK")


def descendants(pid):
    found = []
    for other in filter(str.isdigit, os.listdir("/proc")):
        with suppress(OSError):  # it has ended
            found += [int(other)] * (int(stat_of(other)[1]) == pid)
    return [each for child in found for each in (child, *descendants(child))]


class Server:
    def __init__(self, folder, *flags):
        self.folder, self.flags, self.port, self.process = folder, flags, 0, None
        self.data, self.log = folder / "data", folder / "log"

    async def start(self):
        """Seconds until it listens."""
        began = time.perf_counter()
        with self.log.open("ab") as log:
            self.process = await asyncio.create_subprocess_exec(
                *("taskset", "-c", str(CORES[0]), FARKLE, "serve", *self.flags),
                *("--data", self.data, "--port", str(self.port)),
                stdout=asyncio.subprocess.PIPE,
                stderr=log,
                start_new_session=True,
            )
        listening, owner = [(await self.process.stdout.readline()).decode() for _ in range(2)]
        assert owner, self.log.read_text()
        self.port, self.owner = int(listening.rpartition(":")[2]), parse_link(owner.split()[-1])
        return time.perf_counter() - began

    def kill_now(self):
        """It blocks. The event loop would attend to 4,000 dropped phones before it came back."""
        with suppress(ProcessLookupError, ChildProcessError):
            os.killpg(self.process.pid, 9)
            os.waitid(os.P_PID, self.process.pid, os.WEXITED | os.WNOWAIT)

    async def kill(self):
        self.kill_now()
        await self.process.wait()

    def seconds(self):
        return cpu_seconds(self.process.pid)

    def workers_seconds(self):
        return sum(map(cpu_seconds, descendants(self.process.pid)))

    def megabytes(self):
        """The peaks of the server and its workers, added up."""
        return sum(map(peak_megabytes, (self.process.pid, *descendants(self.process.pid))))

    async def open(self, table, rules, bots=(), **options):
        """Give the table its link, unless the server refuses."""
        opener = table.phones[0]
        wanted = {
            "version": VERSION,
            "key": self.owner.key,
            "rules": rules,
            "bots": bots,
            "name": opener.name,
            "token": opener.token,
            "phone": True,
            "options": {"seats": len(table.phones) + len(bots), **options},
        }
        url = f"http://127.0.0.1:{self.port}/tables"
        async with aiohttp.request("POST", url, json=wanted) as answer:
            assert answer.status in (201, 400), await answer.text()
            table.link = parse_link((await answer.json())["link"]) if answer.ok else None
        return table.link


class Watched(NamedTuple):
    p99: float
    per_move: float  # milliseconds of the server's core
    note: str


class Crowd:
    def __init__(self, server, count):
        self.server, self.times = server, []
        self.tables = [Table(self.times) for _ in range(count)]

    async def watch(self, seconds):
        self.times.clear()
        welcomes, theirs, ours = self._welcomes(), self.server.seconds(), time.process_time()
        await asyncio.sleep(seconds)
        theirs, ours = self.server.seconds() - theirs, time.process_time() - ours
        times = self.times[:]
        assert not [refusal for table in self.tables for refusal in table.refusals]
        note = (
            f"median {statistics.median(times):.1f} ms of {len(times):,} moves in {seconds} s; "
            f"the server used {theirs / seconds:.0%} of its core, and the load {ours / seconds:.0%}"
        )
        p99 = statistics.quantiles(times, n=100)[98]
        # A move that never arrived would otherwise add no time at all.
        stuck = sum(table.last_move < time.perf_counter() - 5 * GAP for table in self.tables)
        if (dropped := self._welcomes() - welcomes) or stuck:
            p99, note = inf, f"{dropped} phones were dropped, and {stuck} tables stuck; {note}"
        if len(times) < 0.98 * len(self.tables) * seconds / GAP:  # throws came too late to keep up
            p99, note = (
                inf,
                f"the tables fell behind, at {p99:.0f} ms; {note}",
            )
        return Watched(p99, theirs / len(times) * 1000, note)

    async def restart(self):
        """Seconds from a `kill -9` until a new move has reached everyone, at every table."""
        began = time.perf_counter()
        self.server.kill_now()
        dead = time.perf_counter()
        await self.server.start()
        while not all(table.last_move > dead for table in self.tables):
            if time.perf_counter() > began + 30:
                return inf
            await asyncio.sleep(0.05)
        return time.perf_counter() - began

    def _welcomes(self):
        return sum(phone.welcomes for table in self.tables for phone in table.phones)


@asynccontextmanager
async def seated(tables, port, tls=None):
    staying = []
    try:
        for batch in (tables[n : n + 50] for n in range(0, len(tables), 50)):
            staying += [asyncio.create_task(p.stay(port, tls)) for t in batch for p in t.phones]
            await until(lambda batch=batch: all(t.playing for t in batch), "games to begin")
        yield
    finally:
        for task in staying:
            task.cancel()
        await asyncio.gather(*staying, return_exceptions=True)


@asynccontextmanager
async def crowd_at(server, count, port=None, tls=None):
    crowd = Crowd(server, count)
    for table in crowd.tables:
        assert await server.open(table, {"target": 100_000})  # so that no game ends
    async with seated(crowd.tables, port or server.port, tls):
        for table in crowd.tables:
            table.play(GAP)
        yield crowd
        for table in crowd.tables:
            table.rest()


async def against_perfect(server, target):
    """A table whose bot moves only once its game is solved, or None if that is refused."""
    table = Table([], ["Ann"])
    return table if await server.open(table, {"target": target}, ["perfect"], pace=0) else None


async def largest_solve(server):
    allowed, refused = 1000, 1_000_000
    assert not await against_perfect(server, refused)
    while refused - allowed > 50:
        middle = (allowed + refused) // 100 * 50
        if await against_perfect(server, middle):
            allowed = middle
        else:
            refused = middle
    return allowed


async def solve(server, target):
    table = await against_perfect(server, target)
    async with seated([table], server.port):
        table.play(0)
        ann = table.phones[0]
        await until(lambda: ann.view.round > 2, "the bot to play two turns", seconds=180)
        table.rest()


async def keep_solving(server, largest, solved):
    """Each target is new, so that none is found in the cache."""
    for target in itertools.count(largest, -50):
        await solve(server, target)
        solved.append(target)


async def flood(server, times):
    """Four play with no pause at all. A fifth chats as fast as its socket takes it, and comes
    straight back when it is dropped."""
    table, loud = Table(times), Table([], ["Loud"])
    loud.link = await server.open(table, {"target": 1_000_000}, pace=0)
    chatter = frame(type="say", text="x" * 100) * 200
    async with seated([table], server.port), seated([loud], server.port):
        table.play(0)
        while True:
            if loud.playing:
                loud.phones[0].send(chatter)
            await asyncio.sleep(0.01)


async def in_a_storm(crowd, largest):
    server, flooded, solved = crowd.server, [], []
    async with asyncio.TaskGroup() as group:
        storm = flood(server, flooded), keep_solving(server, largest, solved)
        tasks = [group.create_task(each) for each in storm]
        watched = await crowd.watch(WATCH)
        for task in tasks:
            task.cancel()
    assert flooded
    note = (
        f"{watched.note}; the flood made {len(flooded):,} moves; the workers had "
        f"{server.workers_seconds():.1f} s, and finished {len(solved)} solves to about {largest:,}"
    )
    what = "The same, while one table floods and one asks for the largest solve"
    yield Result(what, watched.p99, "ms", at_most=100, note=note)
    yield Result("The peak memory then, with the workers'", server.megabytes(), "MB", at_most=500)


def put_away(folder):
    """Copies of a table in mid-game, under codes that are free."""
    sample = folder.parent / "sample"
    shutil.copy(max(folder.iterdir(), key=os.path.getsize), sample)
    paths = (folder / f"{''.join(code)}.table" for code in itertools.product(LETTERS, repeat=4))
    made = list(itertools.islice((path for path in paths if not path.exists()), PUT_AWAY))
    for path in made:
        path.hardlink_to(sample)
    sample.unlink()
    return made


async def restarts(crowd):
    """With the tables that are put away and without, by turns."""
    server, runs = crowd.server, {False: [], True: []}
    for many in (False, True, True, False):
        extra = put_away(server.data / "served") if many else []
        seconds = await crowd.restart()
        await asyncio.sleep(GAP)
        runs[many].append((seconds, server.megabytes()))
        for path in extra:
            path.unlink()
    times = [seconds for seconds, _ in runs[False]]
    what = "From kill -9 until every table has moved again"
    yield Result(what, max(times), "s", at_most=10, note=f"the slower of {len(times)}")
    few, many = ([*map(statistics.mean, zip(*runs[key], strict=True))] for key in runs)
    what, note = f"The same with {PUT_AWAY:,} more put away", f"{many[0]:.1f} s and {few[0]:.1f} s"
    yield Result(what, many[0] / few[0], "x", at_most=1.2, note=f"{note}, means of 2")
    note = f"{many[1]:.0f} MB and {few[1]:.0f} MB"
    yield Result("Memory with those put away", many[1] / few[1], "x", at_most=1.2, note=note)


async def on_one_core(folder):
    server = Server(folder)
    await server.start()
    try:
        largest = await largest_solve(server)
        await solve(server, 10_000)  # which compiles the solver, once in a server's life
        await server.kill()
        await server.start()
        async with crowd_at(server, TABLES) as crowd:
            await asyncio.sleep(2 * GAP)
            calm = await crowd.watch(WATCH)
            what = f"A move reaches all four, at {TABLES:,} tables, 99th percentile"
            return [
                Result(what, calm.p99, "ms", at_most=50, note=calm.note),
                Result("The server's processor time for a move", calm.per_move, "ms"),
                Result("Its peak memory", server.megabytes(), "MB", at_most=500),
                *[result async for result in in_a_storm(crowd, largest)],
                *[result async for result in restarts(crowd)],
            ]
    finally:
        await server.kill()


async def behind_caddy(folder):
    """What the proxy costs. It shares the load's core, so a quarter as many tables play."""
    with new_caddy() as caddy:
        server = Server(folder, "--url", caddy.url)
        await server.start()
        try:
            with caddy.running(ONE_SERVER, {"9390": server.port}, debug=False):
                pid, tls = caddy.process.pid, {"ssl": caddy.trust, "server_hostname": "localhost"}
                empty = peak_megabytes(pid)
                async with crowd_at(server, TABLES // 4, caddy.port, tls) as crowd:
                    await asyncio.sleep(GAP)
                    before = cpu_seconds(pid)
                    watched = await crowd.watch(WATCH // 3)
                    per_move = (cpu_seconds(pid) - before) / len(crowd.times) * 1000
                    per_phone = (peak_megabytes(pid) - empty) * 1024 / (4 * len(crowd.tables))
        finally:
            await server.kill()
    what = f"A move through Caddy and HTTPS, at {len(crowd.tables)} tables, 99th percentile"
    return [
        Result(what, watched.p99, "ms", note=watched.note),
        Result("Caddy's processor time for a move", per_move, "ms"),
        Result("Caddy's memory for a phone", per_phone, "KB"),
    ]


def start_up(folder):
    """Against 1.1.0, which has no server. Both are started in the same way."""
    unpack_release(folder)
    compileall.compile_dir(folder, quiet=1)
    code = "import sys; sys.path.insert(0, {!r}); import cli; cli.main()"
    commands = [(sys.executable, "-c", code.format(str(root))) for root in (ROOT, folder)]
    runs = [[first_prompt(command=each) for each in commands] for _ in range(RUNS)]
    now, before = map(statistics.median, zip(*runs, strict=True))
    note = f"{now:.3f} s against {before:.3f} s, medians of {RUNS} by turns"
    return Result("A terminal game's first prompt, over 1.1.0's", now / before, "x", 1, note=note)


def measure():
    assert len(CORES) > 1, "this part needs two cores"
    most_files = resource.getrlimit(resource.RLIMIT_NOFILE)[1]
    resource.setrlimit(resource.RLIMIT_NOFILE, (most_files, most_files))
    os.sched_setaffinity(0, CORES[1:])
    gc.disable()  # the server's stays on
    try:
        with tempfile.TemporaryDirectory() as folder:
            yield start_up(Path(folder))
        for part in (on_one_core, behind_caddy) if shutil.which("caddy") else (on_one_core,):
            with tempfile.TemporaryDirectory() as folder:
                yield from asyncio.run(part(Path(folder)))
    finally:
        gc.enable()
        os.sched_setaffinity(0, CORES)
