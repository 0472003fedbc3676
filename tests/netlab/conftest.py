"""A sealed home network for each test: three computers, a router, and a computer outside."""

import os
import secrets
import shutil
import subprocess
import sys
import tempfile
from functools import cache
from pathlib import Path

import pytest

from tests.net.conftest import player  # noqa: F401

SCRIPT = Path(__file__).with_name("netlab.sh")
FOLDER = Path(os.environ.get("LAB") or Path(tempfile.gettempdir(), "farkle-lab"))


class Lab:
    def __init__(self, make_player):
        self.name = f"farkle{secrets.token_hex(4)}"
        self._make_player = make_player

    def __call__(self, *arguments, **settings):
        environment = os.environ | {"NS": self.name, "LAB": str(FOLDER)} | settings
        done = subprocess.run(
            ["bash", SCRIPT, *arguments], env=environment, capture_output=True, text=True
        )
        assert done.returncode == 0, done.stderr
        return done.stdout

    def inside(self, machine):
        return ("ip", "netns", "exec", f"{self.name}_{machine}")

    def ip(self, machine, words):
        self("run", machine, "ip", *words.split())

    def player(self, name, machine):
        return self._make_player(name, self.inside(machine))

    @property
    def mappings(self):
        chain = self("nft", "list", "chain", "inet", "filter", "prerouting_miniupnpd")
        return [rule.strip() for rule in chain.splitlines() if "dnat" in rule]


@cache
def obstacle():
    if sys.platform != "linux":
        return "the lab is made of Linux network namespaces"
    if missing := [tool for tool in ("ip", "tcpdump") if not shutil.which(tool)]:
        return f"the lab needs {' and '.join(missing)}"
    probe = f"farkle{secrets.token_hex(4)}"
    made = subprocess.run(["ip", "netns", "add", probe], capture_output=True, text=True)
    if made.returncode:
        return f"can't make a network namespace: {made.stderr.strip()}"
    subprocess.run(["ip", "netns", "del", probe], check=True)
    if not (FOLDER / "root/usr/sbin/miniupnpd").exists():
        return "the lab has no router yet: run bash tests/netlab/netlab.sh fetch"
    return None


@pytest.fixture
def lab(request):
    """Parametrise it indirectly to give netlab.sh settings."""
    if why := obstacle():
        (pytest.fail if os.environ.get("FARKLE_LAB") == "required" else pytest.skip)(why)
    lab = Lab(request.getfixturevalue("player"))
    try:
        lab("up", **getattr(request, "param", {}))
        yield lab
    finally:
        lab("down")
