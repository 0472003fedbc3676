"""A server's worker does one job at a time, in another process, and no job can wedge it."""

import asyncio
import os
import time
from functools import partial

import psutil
import pytest

from farkle.errors import FarkleError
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
