"""Runs a server until it is told to stop."""

import asyncio
import logging
import os
from contextlib import suppress
from logging.handlers import QueueHandler, QueueListener
from queue import Full, Queue
from typing import Any

import click

from farkle.rooms.ticker import run_loop
from net.serve.server import serving
from net.serve.settings import Settings, settings_from
from tui.console.interrupts import catch_signals
from tui.serve.garbage import collect_garbage
from tui.serve.pool import Pool

_UNWRITTEN_LINES = 20_000


def serve(**given: Any) -> None:
    settings = settings_from(**given)
    # Tables are then offered only the rules and dice that were put there, and not the owner's own.
    os.environ["FARKLE_HOME"] = str(settings.data)
    # A thread writes the log, so that a stalled or full one loses its lines and stops no table.
    lines = Queue[logging.LogRecord](_UNWRITTEN_LINES)
    form = "%(asctime)s %(levelname)s %(message)s"
    logging.basicConfig(format=form, level=logging.INFO, handlers=[QueueHandler(lines)])
    logging.raiseExceptions = False
    writer = QueueListener(lines, logging.StreamHandler())
    writer.start()
    try:
        run_loop(_serve(settings), _new_loop)
    finally:
        with suppress(Full):
            writer.stop()


def _new_loop() -> asyncio.AbstractEventLoop:
    """uvloop is installed wherever it has wheels. It saves a fifth of a restart."""
    with suppress(ImportError):
        import uvloop

        return uvloop.new_event_loop()
    return asyncio.SelectorEventLoop()


async def _serve(settings: Settings) -> None:
    pool, stop = Pool(), asyncio.Event()
    catch_signals(asyncio.get_running_loop(), lambda number: stop.set())
    try:
        async with serving(settings, pool.thinking) as server:
            collecting = asyncio.create_task(collect_garbage(server.awake))
            click.echo(f"Listening on {server.place}\nOwner link: {server.owner_link}")
            server.upkeep.add_done_callback(lambda _: stop.set())
            await stop.wait()
            collecting.cancel()
            if server.upkeep.done():
                server.upkeep.result()
    finally:
        await pool.close()
