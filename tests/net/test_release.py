"""1.0.0 itself, taken from its commit, shares a table with this code."""

import subprocess
import sys
import tarfile
from io import BytesIO
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
RELEASE = "3dd1e5f"


@pytest.fixture(scope="module")
def release(tmp_path_factory):
    """The command that runs it."""
    parts = ("cli.py", "farkle", "ai", "net", "tui")
    try:
        done = subprocess.run(["git", "archive", RELEASE, *parts], cwd=ROOT, capture_output=True)
    except FileNotFoundError:
        pytest.skip("git is needed to get 1.0.0")
    if done.returncode:
        pytest.skip(f"this copy has no history, and so no commit {RELEASE}")
    folder = tmp_path_factory.mktemp("release")
    with tarfile.open(fileobj=BytesIO(done.stdout)) as archive:
        archive.extractall(folder, filter="data")
    command = (sys.executable, str(folder / "cli.py"))
    where = "import net.door as door; print(door.__file__)"
    found = subprocess.run(
        [sys.executable, "-c", where], cwd=folder, capture_output=True, text=True
    )
    assert Path(found.stdout.strip()).is_relative_to(folder)
    return command


def test_it_is_told_to_upgrade_as_a_guest(player, release):
    ann, bob = player("Ann").host("--seats", 2), player("Bob")
    bob.command = release
    bob.play(f"--join={ann.lobby_id}")
    bob.expect("You need to upgrade")


def test_it_is_told_to_upgrade_as_a_host(player, release):
    ann, bob = player("Ann"), player("Bob")
    ann.command = release
    bob.play(f"--join={ann.host('--seats', 2).lobby_id}")
    bob.expect("The host needs to upgrade")
