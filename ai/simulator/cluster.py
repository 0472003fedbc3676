"""A Dask cluster as a place to play chunks of games. Only this module needs Dask."""

import logging
import sys
import time
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import CancelledError, wait
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from ai.players.own_modules import is_hidden
from ai.selfplay.match import Match
from ai.selfplay.seeding import isolate
from ai.simulator.pools import Pool
from farkle.errors import BadInput, FarkleError, install_command
from farkle.rooms.bot_spec import BotSpec
from farkle.storage.files import reason
from farkle.text import cause_of, quoted, shortened
from farkle.threads import on_a_thread
from farkle.version import __version__

CONNECT_SECONDS = 10
MOST_SECONDS_TO_ANSWER = 30
MOST_SECONDS_WITHOUT_WORKERS = 120


def _connect(address: str) -> Any:
    try:
        from distributed import Client
        from distributed.comm import get_address_host_port
    except ImportError:
        raise FarkleError(
            "A scheduler needs Dask, which comes with the extra `cluster`. "
            f"Install it with: {install_command('distributed')}"
        ) from None
    try:
        if not 0 < get_address_host_port(address)[1] < 1 << 16:
            raise ValueError(address)
    except (ValueError, NotImplementedError):
        raise BadInput(
            f"{quoted(address)} is not a scheduler's address. Write it like tcp://10.0.0.5:8786."
        ) from None
    for name in ("distributed", "distributed.client"):  # failures are told in plain words instead
        logging.getLogger(name).setLevel(logging.CRITICAL + 1)
    try:
        return Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
    except Exception as error:  # a port can answer with anything
        raise FarkleError(
            f"No Dask scheduler answers at {quoted(address)}: {shortened(reason(error))}. "
            "Check the address, and that `dask scheduler` is running there."
        ) from None


def _in_time(ask: Callable[..., Any], *args: object) -> Any:
    """Dask's client would wait for ever on a scheduler that has frozen."""
    answer = on_a_thread(lambda: ask(*args))
    if not wait([answer], MOST_SECONDS_TO_ANSWER).done:
        raise FarkleError(
            f"The Dask scheduler has not answered for {MOST_SECONDS_TO_ANSWER:g} seconds. "
            "Check that it is still running, and that its machine is awake."
        )
    return answer.result()


def _loose_files(bots: Iterable[str]) -> set[Path]:
    """The bots' modules that are single files in this folder, which no worker has installed."""
    names = sorted(filter(None, (BotSpec.parse(name).module for name in bots)))
    for name in filter(is_hidden, names):  # Dask would load it in the other's place
        raise BadInput(
            f"The bot's module {name} can't be sent to a cluster, since another module has that "
            "name. Rename it."
        )
    modules = map(sys.modules.get, names)
    files = (Path(file) for module in modules if (file := getattr(module, "__file__", None)))
    return {file for file in files if file.resolve().parent == Path.cwd().resolve()}


def _on_a_worker(version: str, work: Callable[..., object], match: Match, games: range) -> object:
    if version != __version__:  # another release's bots might play otherwise
        raise FarkleError(f"A worker has farkle {__version__}, and this is {version}.")
    try:
        for place, name in enumerate(match.bots):
            if module := BotSpec.parse(name).module:
                match.bot(place)
                isolate(module)
        return work(match, games)
    except BadInput as error:
        raise FarkleError(f"On a worker: {error}") from None


class _Headcount:
    """Enough chunks to keep busy however many workers there are now."""

    def __init__(self, client: Any, warn: Callable[[str], None]) -> None:
        self._client, self._warn = client, warn
        self._threads, self._asked, self._manned = -1, -1.0, time.monotonic()

    def __call__(self) -> int:
        now = time.monotonic()
        if self._client.status != "running":
            raise ConnectionError("the scheduler has gone")
        if now - self._asked > 1:
            threads = sum(_in_time(self._client.nthreads).values())
            if not threads and self._threads:
                self._warn("The cluster has no workers. Waiting for one to join.")
            self._threads, self._asked = threads, now
        if self._threads:
            self._manned = now
        elif now - self._manned > MOST_SECONDS_WITHOUT_WORKERS:
            raise FarkleError("No worker joined the cluster. Start one with: dask worker ADDRESS")
        return 2 * self._threads


@contextmanager
def cluster(address: str, bots: Iterable[str], warn: Callable[[str], None]) -> Iterator[Pool]:
    """The scheduler plays a lost worker's chunks again, and they come out the same."""
    files, client = _loose_files(bots), _connect(address)
    executor = client.get_executor(pure=False)
    try:
        for file in files:
            _in_time(client.upload_file, str(file))
        yield Pool(
            lambda *call: executor.submit(_on_a_worker, __version__, *call),
            _Headcount(client, warn),
            seconds=1.0,
        )
    except FarkleError:
        raise
    except (OSError, CancelledError):
        raise FarkleError(f"The connection to the scheduler at {address} was lost.") from None
    except Exception as error:  # whatever a remote machine raised
        raise FarkleError(
            f"The cluster could not play the games ({cause_of(error)}). "
            f"The scheduler and every worker need farkle {__version__} and the same Python."
        ) from None
    finally:
        with suppress(Exception):
            client.close(timeout=2)
