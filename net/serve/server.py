"""Starts a server, and stops it: its data folder, its owner's key and its port."""

import asyncio
import socket
import sys
from collections.abc import AsyncIterator, Iterator, Sized
from contextlib import AsyncExitStack, asynccontextmanager, contextmanager, suppress
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from farkle.errors import FarkleError
from farkle.storage.files import claim, make_folder, read_or_create, reason, saving
from net.serve import limits, log
from net.serve.accepting import BACKLOG, accepting, at_once, let_the_crowd_in
from net.serve.front import Front
from net.serve.settings import Settings, plain_url
from net.serve.tables import LOCK, Tables
from net.serve.thinking import NewThinking
from net.transport.ports import cant_listen
from net.transport.tls_link import LINGER
from net.wire.codes import Address, is_link_secret, new_link_secret
from net.wire.online import KEY_SECRET_LENGTH, ServerLink

_READ_AT_ONCE = 16 << 10  # bytes, so that no one read of a flood takes long
_OTHER_FILES = 100  # descriptors, for files and workers


class Serving(NamedTuple):
    place: Address
    owner_link: ServerLink
    upkeep: asyncio.Task[None]  # it ends only by failing
    awake: Sized  # the tables that are in memory


@asynccontextmanager
async def serving(settings: Settings, thinking: NewThinking) -> AsyncIterator[Serving]:
    """Raises FarkleError if it can't start."""
    with _claimed(settings.data) as folder, _listening(settings) as listener:
        secret = _owner_secret(settings.data / "owner.key")
        port = listener.getsockname()[1]
        settings = replace(
            settings, url=settings.url or plain_url(settings.address, port, log.warning)
        )
        tables = Tables(folder, settings.url, settings.letters, thinking)
        usual, for_a_crowd = at_once(files := _most_files())
        connections = files - _OTHER_FILES - 2 * (usual + for_a_crowd)
        front = Front(settings, secret, tables, thinking, connections)
        port_open = AsyncExitStack()
        port_open.callback(listener.close)
        await port_open.enter_async_context(accepting(listener, front, usual))
        upkeep = asyncio.create_task(_keep(listener, front, for_a_crowd, tables))
        log.info(
            "serving %s, with %d tables in %s, and room for %d sockets",
            *(settings.url, len(tables.codes), settings.data, front.most_sockets),
        )
        try:
            owner_link = ServerLink(settings.url, key=settings.letters[0] + secret)
            yield Serving(Address(settings.address, port), owner_link, upkeep, tables.awake)
        finally:
            upkeep.cancel()
            await port_open.aclose()
            front.pre_shutdown()
            await tables.close()
            await front.shutdown(LINGER)
            log.info("stopped")


async def _keep(listener: socket.socket, front: Front, for_a_crowd: int, tables: Tables) -> None:
    await asyncio.gather(let_the_crowd_in(listener, front, for_a_crowd, tables), tables.keep())


@contextmanager
def _claimed(data: Path) -> Iterator[Path]:
    """The folder of tables, which only this server may write to."""
    try:
        make_folder(data)
        (folder := data / "served").mkdir(mode=0o700, exist_ok=True)
        held = claim(data / LOCK)
    except OSError as error:
        raise FarkleError(
            f"Can't keep tables in {data}: {reason(error)}. Choose another folder with --data."
        ) from None
    if not held:
        raise FarkleError(f"Another server is using {data}. Give each its own --data.")
    with held:
        yield folder


def _owner_secret(path: Path) -> str:
    with saving(path):
        written = read_or_create(path, f"{new_link_secret(KEY_SECRET_LENGTH)}\n")
    secret = written.decode(errors="replace").strip()
    if not is_link_secret(secret, KEY_SECRET_LENGTH):
        raise FarkleError(f"{path} is damaged. Delete it to get a new owner link.")
    return secret


def _listening(settings: Settings) -> socket.socket:
    """No other port is tried, since links and the proxy name this one."""
    try:
        listener = socket.create_server((settings.address, settings.port), backlog=BACKLOG)
    except OSError as error:
        raise cant_listen(settings.port, error, "--port") from None
    listener.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, _READ_AT_ONCE)
    return listener


def _most_files() -> int:
    """Raise this process's limit on open files as far as is needed, and see what that allows."""
    if sys.platform == "win32":
        return 600  # its `select` takes 512 sockets
    import resource

    wanted = limits.FILES
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    if soft != resource.RLIM_INFINITY and soft < wanted:
        allowed = wanted if hard == resource.RLIM_INFINITY else min(wanted, hard)
        with suppress(OSError, ValueError):
            resource.setrlimit(resource.RLIMIT_NOFILE, (allowed, hard))
        wanted = resource.getrlimit(resource.RLIMIT_NOFILE)[0]
    return wanted
