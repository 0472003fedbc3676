"""Opening a port on the home router, and what to tell the host when that fails."""

import asyncio
import subprocess
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import IO
from urllib.parse import urlsplit

import msgspec

from farkle.errors import install_command
from farkle.storage.files import reason
from farkle.text import one_line
from farkle.threads import on_a_thread

LEASE = 3600  # seconds
_EXIT_WAIT = 1.0  # seconds; a slower router is dealt with after the game has exited

_TROUBLES = {
    "no_library": (
        "UPnP needs the miniupnpc library, which is not installed ({install} adds it, and may "
        "need a C compiler)"
    ),
    "no_router": "UPnP found no router: none answered, or UPnP is switched off in it",
    "second_nat": (
        "UPnP can't help: your router is behind a second NAT, or is offline (its outside address "
        "is {detail}), so the outer router, or your provider, must forward the port as well"
    ),
    "refused": "The router refused the UPnP mapping ({detail})",
    "loopback": "UPnP was not tried, since this table is open to this computer only",
    "failed": "UPnP could not be run ({detail})",
}


@dataclass(frozen=True, slots=True)
class Outcome:
    kind: str  # "mapped", or one of the troubles
    ip: str = ""
    port: int = 0
    url: str = ""
    detail: str = ""

    @property
    def router(self) -> str | None:
        with suppress(ValueError):
            return urlsplit(self.url).hostname
        return None


def trouble(outcome: Outcome, ip: str, port: int) -> str:
    detail = one_line(outcome.detail)[:80] or "unknown"
    cause = _TROUBLES[outcome.kind].format(detail=detail, install=install_command("miniupnpc"))
    if outcome.kind == "second_nat":
        way = f"have TCP {port} forwarded to your router, and host with --upnp"
    else:
        way = f"forward TCP {port} to {ip} by hand in the router's settings, and host with"
    return (
        f"{cause}. People on your own network can still play. For guests from outside, {way} "
        "--public-address YOUR_PUBLIC_IP."
    )


async def keep_mapped(
    ip: str,
    port: int,
    external: int,
    report: Callable[[Outcome], None],
    *,
    lease: int = LEASE,
    url: str | None = None,
    behind_nat: bool = False,
) -> None:
    """Map a port until cancelled, reporting each change. `url` names a router, to save a search.
    With `behind_nat` the host knows the public address, so the router need not have it."""
    program = Path(__file__).with_name("upnp_helper.py")
    arguments = [ip, str(port), str(external), str(lease), url or "", "yes" if behind_nat else ""]
    try:
        child = subprocess.Popen(
            [sys.executable, "-P", str(program), *arguments],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            bufsize=0,
            start_new_session=True,  # Ctrl-C and a closing terminal must leave it time to tidy up
            creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
        )
    except OSError as error:
        return report(Outcome("failed", detail=reason(error)))
    assert child.stdin and child.stdout
    lines = _lines_from(child.stdout)
    try:
        while line := await lines.get():
            with suppress(msgspec.MsgspecError):  # the library prints lines of its own
                report(msgspec.json.decode(line, type=Outcome))
        report(Outcome("failed", detail="it stopped"))
    finally:
        child.stdin.close()
        deadline = time.monotonic() + _EXIT_WAIT
        while child.poll() is None and time.monotonic() < deadline:
            await asyncio.sleep(0.01)


def _lines_from(pipe: IO[bytes]) -> asyncio.Queue[bytes]:
    """Each line, and then an empty one. The thread that reads the pipe is the one to close it:
    closed under a reader, its descriptor could go to the next pipe, whose lines would be stolen."""
    loop, lines = asyncio.get_running_loop(), asyncio.Queue[bytes]()

    def read() -> None:
        with suppress(RuntimeError):  # the loop has closed, so nobody is listening
            with suppress(OSError), pipe:
                while line := pipe.readline():
                    loop.call_soon_threadsafe(lines.put_nowait, line)
            loop.call_soon_threadsafe(lines.put_nowait, b"")

    on_a_thread(read)
    return lines
