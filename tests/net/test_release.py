"""1.1.0 itself, taken from its commit: it is told to upgrade, and its table goes on afterwards."""

import subprocess
import sys
import tarfile
from io import BytesIO
from pathlib import Path

import pytest

from tests.kit import COMMAND
from tests.net.players import assert_one_record, bring_turn_to, play_out

ROOT = Path(__file__).parents[2]
RELEASE = "228fcc0"

# That release reads text through a library which this one does not install.
UTF_8_ONLY = """
class Reading(str):
    submatch = ()

def from_bytes(data, **options):
    return [Reading(data, "utf-8")]
"""

pytestmark = pytest.mark.slow


def unpack_release(folder):
    """The command that runs it. This needs git, and a clone with its history."""
    parts = ("cli.py", "farkle", "ai", "net", "tui")
    command = ["git", "archive", RELEASE, *parts]
    done = subprocess.run(command, cwd=ROOT, capture_output=True, check=True)
    with tarfile.open(fileobj=BytesIO(done.stdout)) as archive:
        archive.extractall(folder, filter="data")
    (folder / "charset_normalizer.py").write_text(UTF_8_ONLY)
    return sys.executable, str(folder / "cli.py")


@pytest.fixture(scope="module")
def release(tmp_path_factory):
    try:
        return unpack_release(tmp_path_factory.mktemp("release"))
    except (FileNotFoundError, subprocess.CalledProcessError):
        pytest.skip(f"git is needed, and a copy whose history has commit {RELEASE}")


@pytest.mark.parametrize("first", ["host", "guest"])
def test_a_game_goes_on_once_both_have_upgraded(player, release, first):
    ann, bob = player("Ann"), player("Bob")
    ann.command = bob.command = release
    bob.join(ann.host("--seats", 2, "--grace", 600).lobby_id)
    bring_turn_to(bob, ann, bob)
    before = ann.table.entries
    assert '"highest":2' in Path(f"{ann.saves[0]}.private").read_text()

    early, late = (ann, bob) if first == "host" else (bob, ann)
    early.stop()
    early.command = COMMAND
    early.run("resume")
    bob.expect("You need to upgrade" if first == "host" else "The host needs to upgrade")
    assert bob.wait() == 1

    late.command = COMMAND
    late.run("resume")
    if first == "guest":
        bob.run("resume")
    ann.expect("Bob is back")
    play_out(ann, bob)
    assert_one_record(ann, bob)
    assert ann.table.entries[: len(before)] == before
