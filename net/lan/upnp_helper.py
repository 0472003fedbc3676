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
from collections.abc import Callable, Iterable
from contextlib import suppress
from ipaddress import IPv4Address
from typing import Any

try:  # first, since Windows can't load a DLL while another thread waits on a piped stdin
    import miniupnpc
except ImportError:
    miniupnpc = None

LABEL = "farkle"
_PORTS_TRIED = 8
_DISCOVERY_MS = 2000
_TAKEN = "ConflictInMappingEntry"


class Trouble(Exception):
    """Arguments: a kind that `upnp` has words for, and any detail."""


class Mapping:
    """One port of this machine, and the router's port that leads to it."""

    def __init__(
        self,
        ip: str,
        port: int,
        external: int,
        lease: int,
        url: str | None,
        behind_nat: bool = False,
    ) -> None:
        self.ip, self.port, self.external, self.lease, self.url = ip, port, external, lease, url
        self.behind_nat = behind_nat  # map even if the router's outside address is private
        self.gateway: Any = None
        self.mapped = False
        self.busy = threading.Lock()  # held while the router is being asked to map

    def renew(self) -> dict[str, Any]:
        """Make the mapping, or make it last longer. Raises Trouble."""
        gateway, url = self._find()
        public = _answer(gateway.externalipaddress)
        if public is None and _answer(gateway.statusinfo) is None:
            raise Trouble("no_router", "")  # the library picked some other device, such as a TV
        if not (self.behind_nat or _is_public(public or "")):
            raise Trouble("second_nat", public or "")
        with self.busy:
            self.gateway = gateway
            self._add()
        return {"kind": "mapped", "ip": public or "", "port": self.external, "url": url}

    def remove(self) -> None:
        with self.busy, suppress(Exception):
            if self.mapped:
                self.gateway.deleteportmapping(self.external, "TCP")

    def _find(self) -> tuple[Any, str]:
        """Search anew each time: a router that has restarted may answer at another port."""
        if miniupnpc is None:
            raise Trouble("no_library", "")
        try:
            gateway = miniupnpc.UPnP(multicastif=self.ip, discoverdelay=_DISCOVERY_MS)
            if self.url:
                return gateway, gateway.selectigd(self.url)
            gateway.discover()
            return gateway, gateway.selectigd()
        except Exception:
            raise Trouble("no_router", "") from None

    def _add(self) -> None:
        refusals = []
        for external in self._candidates():
            refusal = self._try(external)
            if refusal is None:
                self.external, self.mapped = external, True
                return
            refusals.append(refusal)
            if refusal == _TAKEN:
                self.mapped = False  # that port is someone else's, and not ours to remove
            elif self.mapped or refusal.startswith("Miniupnpc"):
                break  # the invite names this port; or the router is not answering at all
        raise Trouble("refused", refusals[0])

    def _candidates(self) -> Iterable[int]:
        """Some routers keep a range for themselves, and some map a port only to its own number."""
        near = range(self.external, min(self.external + _PORTS_TRIED // 2, 65536))
        far = random.sample(range(20_000, 60_000), _PORTS_TRIED // 2)
        return dict.fromkeys([*near, self.port, *far])

    def _try(self, external: int) -> str | None:
        """None if the port is now mapped, or else the router's reason."""
        held = _answer(self.gateway.getspecificportmapping, external, "TCP")
        if held and tuple(held[:2]) != (self.ip, self.port):
            return _TAKEN  # a router lets us replace this machine's other mappings unasked
        refusal = self._ask(external)
        if refusal == _TAKEN and (held or self.mapped):  # some routers won't renew, only add
            _answer(self.gateway.deleteportmapping, external, "TCP")
            refusal = self._ask(external)
            if refusal == _TAKEN and held:
                return None  # it won't delete either, so our mapping still stands
        return refusal

    def _ask(self, external: int) -> str | None:
        """Routers that give only permanent leases say so with many different errors."""
        refusal = None
        for lease in (self.lease, 0):
            try:
                self.gateway.addportmapping(external, "TCP", self.ip, self.port, LABEL, "", lease)
            except Exception as error:
                if (refusal := str(error)) == _TAKEN:
                    break
            else:
                return None
        return refusal


def _answer(question: Callable[..., Any], *arguments: object) -> Any:
    """None if the router fails the question. miniupnpc raises nothing more exact."""
    try:
        return question(*arguments)
    except Exception:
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


def main(
    ip: str, port: str, external: str, lease: str, url: str | None = None, behind_nat: str = ""
) -> None:
    mapping = Mapping(ip, int(port), int(external), int(lease), url, bool(behind_nat))
    threading.Thread(target=_keep, args=(mapping,), daemon=True).start()
    sys.stdin.buffer.read()
    mapping.remove()
    os._exit(0)  # without waiting for a search that is still going on


if __name__ == "__main__":
    main(*sys.argv[1:])
