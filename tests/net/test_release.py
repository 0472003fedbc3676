"""1.0.0 itself, taken from its commit, shares a table with this code."""

import json
import subprocess
import sys
import tarfile
from io import BytesIO
from pathlib import Path

import msgspec
import pytest

from net.wire import protocol
from tests.net.players import play_out

ROOT = Path(__file__).parents[2]
RELEASE = "3dd1e5f"
SAMPLES = (ROOT / "tests" / "games" / "v1-messages.jsonl").read_bytes().splitlines()
ENDING = "(wins|share the win) with"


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


def test_it_hosts_a_guest_of_today(player, release):
    ann = player("Ann")
    ann.command = release
    bob = player("Bob").join(ann.host("--seats", 2).lobby_id)
    bob.type("name Zed")
    bob.expect("an older one")
    play_out(ann, bob)
    hosted, followed = (each.saves[0].read_bytes() for each in (ann, bob))
    assert followed == hosted.replace(b'"version":1', b'"version":3')


@pytest.mark.parametrize("line", SAMPLES, ids=lambda line: json.loads(line)["type"])
def test_a_message_that_it_sent_is_read_whole_and_written_the_same(line):
    message = protocol.decode(line, {**protocol.TO_HOST, **protocol.TO_GUEST})
    assert msgspec.json.decode(protocol.encode(message)) == json.loads(line)
