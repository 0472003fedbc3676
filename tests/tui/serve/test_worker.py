"""A server's worker does one job at a time, in another process, and no job can wedge it."""

import asyncio
import os
import sys
import time
from functools import partial

import psutil
import pytest

from farkle.errors import FarkleError
from farkle.game.engine import apply
from farkle.game.notation import parse
from farkle.game.state import new_game
from farkle.rulebook.presets import PRESETS
from farkle.rulebook.verdicts import Check
from tui.serve import pool
from tui.serve.worker import Worker

pytestmark = pytest.mark.slow


def test_a_worker_that_dies_is_replaced_and_a_long_queue_is_refused():
    async def run():
        worker = Worker(most_waiting=1, seconds=60, niceness=1)
        try:
            first = await worker.run(os.getpid)
            assert first != os.getpid()
            jobs = [worker.run(job) for job in (partial(os._exit, 1), os.getpid, os.getpid)]
            died, second, refused = await asyncio.gather(*jobs, return_exceptions=True)
            assert "too much for this server" in str(died)
            assert "too busy" in str(refused)
            assert second != first
        finally:
            await worker.close()
        assert not psutil.pid_exists(second)

    asyncio.run(run())


def test_a_job_that_takes_too_long_is_stopped():
    async def run():
        worker = Worker(most_waiting=1, seconds=0.2, niceness=1)
        with pytest.raises(FarkleError, match="too much for this server"):
            await worker.run(partial(time.sleep, 3600))
        await worker.close()

    asyncio.run(run())


@pytest.mark.skipif(sys.platform == "win32", reason="has no timer of processor time")
def test_a_slow_job_moves_aside_with_its_table_and_others_do_not_wait_for_it(monkeypatch):
    monkeypatch.setattr(pool, "_QUICK", 0.2)

    def endless():
        while True:
            pass

    async def run():
        quick, long = (Worker(most_waiting=9, seconds=200, niceness=19) for _ in range(2))
        greedy, other = (pool._TablesJobs(quick, quick, long) for _ in range(2))
        job = asyncio.create_task(greedy.check_total(endless))
        await asyncio.sleep(0)
        try:
            assert await other.check_total(os.getpid)
            assert not job.done()
        finally:
            job.cancel()
            await asyncio.gather(quick.close(), long.close())

    asyncio.run(run())


def test_an_ordinary_bot_does_not_wait_for_another_tables_job(monkeypatch):
    monkeypatch.setattr(pool, "hold_to", lambda *_: None)  # or it would hold later tests too
    state, _ = apply(new_game(PRESETS["classic"], ["Ann"]), parse("roll 1 1 1 2 3 4"))

    async def run():
        workers = pool.Pool()
        workers._for_quick._seconds = 3600
        stuck = asyncio.create_task(workers.thinking().judge(Check(time.sleep, (3600,))))
        await asyncio.sleep(0)
        try:
            other = workers.thinking()
            _, fault = await asyncio.wait_for(other.think(other.make_bot("solved"), state), 100)
            assert (fault, stuck.done()) == (None, False)
        finally:
            stuck.cancel()
            await workers.close()

    asyncio.run(run())
