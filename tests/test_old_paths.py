"""Every module of 1.0.0 still imports, and still has the names that it defined."""

import subprocess
import sys
from importlib import import_module
from pathlib import Path

import pytest

from farkle._old_paths import MODULES
from net.guest_side.guest import Guest
from tests.net.rig import HostRig

LISTED = (Path(__file__).with_name("games") / "v1-names.txt").read_text().splitlines()


@pytest.mark.parametrize("line", LISTED, ids=lambda line: line.split()[0])
def test_a_released_module_has_its_names(line):
    path, *names = line.split()
    module = import_module(path)
    assert [name for name in names if not hasattr(module, name)] == []


def test_an_old_path_gives_the_same_module_as_the_new():
    assert all(import_module(old) is import_module(new) for old, new in MODULES.items())
    assert all(sys.modules[new].__spec__.name == new for new in MODULES.values())


@pytest.mark.parametrize(
    "code",
    [
        "import net.wire; net.wire.Wire",
        "from ai.duel.grid import Grid",
        "from ai.duel import Progress, cache",
        "from tui import narration",
        "import farkle; farkle.engine.apply",
    ],
)
def test_an_old_path_can_be_a_programs_first_import(code):
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0


def test_a_host_and_a_guest_have_their_parts_under_the_old_names():
    rig = HostRig()
    guest = Guest("Ann", None, clock=lambda: 0.0, save=print, tell=print)
    assert (rig.host.door, guest.mirror) == (rig.host.connections, guest.replica)


def test_a_name_that_never_was_is_still_an_error():
    with pytest.raises(ImportError):
        from net.talk import nothing  # noqa: F401
