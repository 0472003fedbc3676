"""Keeps one port mapped on the home router, as a small program of its own. `upnp` starts it.

miniupnpc blocks for seconds at a time and prints from C, so it stays out of the game's process.
This one prints a JSON line for each result. When its input closes it removes the mapping, which
therefore goes even if the game was killed outright. It imports nothing of the game's.
"""

import json
import os
import random
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import suppress
from ipaddress import IPv4Address
from typing import Any

LABEL = "farkle"
_PORTS_TRIED = 8
_DISCOVERY_MS = 2000


class Trouble(Exception):
    """Arguments: a kind that `upnp` has words for, and any detail."""


class Mapping:
    def __init__(self, ip: str, port: int, external: int, lease: int, url: str | None) -> None:
        self.ip, self.port, self.external, self.lease, self.url = ip, port, external, lease, url
        self.gateway: Any = None
        self.mapped = False
        self.busy = threading.Lock()  # held while the router is being asked to map

    def renew(self) -> dict[str, Any]:
        """Make the mapping, or make it last longer. Raises Trouble."""
        gateway, url = self._find()
        public = ""
        with suppress(Exception):  # some routers fail the question rather than answer nothing
            public = gateway.externalipaddress()
        if not _is_public(public):
            raise Trouble("second_nat", public)
        with self.busy:
            self.gateway = gateway
            self._add()
        return {"kind": "mapped", "ip": public, "port": self.external, "url": url}

    def remove(self) -> None:
        with self.busy, suppress(Exception):
            if self.mapped:
                self.gateway.deleteportmapping(self.external, "TCP")

    def _find(self) -> tuple[Any, str]:
        """Afresh each time, since a router that has restarted may answer at another port."""
        try:
            import miniupnpc
        except ImportError:
            raise Trouble("no_library", "") from None
        try:
            gateway = miniupnpc.UPnP(multicastif=self.ip, discoverdelay=_DISCOVERY_MS)
            if not self.url:
                gateway.discover()
        except Exception:  # miniupnpc raises nothing more exact
            raise Trouble("no_router", "") from None
        try:
            return gateway, gateway.selectigd(self.url) if self.url else gateway.selectigd()
        except Exception:
            raise Trouble("no_router", "") from None

    def _add(self) -> None:
        for external in self._candidates():
            refusal = self._try(external)
            if refusal == "OnlyPermanentLeasesSupported":
                self.lease = 0
                refusal = self._try(external)
            if refusal is None:
                self.external, self.mapped = external, True
                return
            if not refusal.startswith("Conflict"):
                break
            self.mapped = False  # that port is someone else's, and not ours to remove
        raise Trouble("refused", refusal)

    def _candidates(self) -> Iterator[int]:
        yield from range(self.external, min(self.external + _PORTS_TRIED // 2, 65536))
        yield from random.sample(range(20_000, 60_000), _PORTS_TRIED // 2)

    def _try(self, external: int) -> str | None:
        """None if the port is now mapped, or else the router's reason."""
        with suppress(Exception):  # a router lets us replace this machine's other mappings unasked
            held = self.gateway.getspecificportmapping(external, "TCP")
            if held and tuple(held[:2]) != (self.ip, self.port):
                return "ConflictInMappingEntry"
        try:
            self.gateway.addportmapping(external, "TCP", self.ip, self.port, LABEL, "", self.lease)
        except Exception as error:
            return str(error)
        return None


def _is_public(ip: str) -> bool:
    try:
        return IPv4Address(ip).is_global
    except ValueError:
        return False


def _report(result: dict[str, Any]) -> None:
    with suppress(OSError):
        print(json.dumps(result), flush=True)


def _keep(mapping: Mapping) -> None:
    period, last = mapping.lease / 2, None
    while True:
        try:
            result, wait = mapping.renew(), period
        except Trouble as trouble:
            result, wait = {"kind": trouble.args[0], "detail": trouble.args[1]}, period / 30
        if result != last:
            _report(last := result)
        # By the wall clock, since the router's lease also runs down while this machine sleeps.
        began = time.time()
        while 0 <= time.time() - began < wait:
            time.sleep(min(wait, 5))
        if result["kind"] == "no_library":
            return


def main(ip: str, port: str, external: str, lease: str, url: str | None = None) -> None:
    mapping = Mapping(ip, int(port), int(external), int(lease), url)
    threading.Thread(target=_keep, args=(mapping,), daemon=True).start()
    sys.stdin.buffer.read()
    mapping.remove()
    os._exit(0)  # without waiting for a search that is still going on


if __name__ == "__main__":
    main(*sys.argv[1:])
