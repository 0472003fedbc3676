"""1.0.0 itself, taken from its commit, shares a table with this code."""

import json
import subprocess
import sys
import tarfile
from io import BytesIO
from pathlib import Path

import msgspec
import pytest

from net import protocol
from tests.net.players import assert_one_record, play_out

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


def test_it_plays_as_a_guest_all_night_until_a_rule_is_too_new(player, release):
    ann, bob = player("Ann").host("--bot", "myopic", "--seats", 3), player("Bob")
    bob.command = release
    play_out(ann, bob.join(ann.lobby_id))
    ann.expect(ENDING)
    ann.type("again 1500")
    for each in ann, bob:
        each.expect(f"(?s)to 1,500.*{ENDING}")
    assert [save.read_bytes() for save in bob.saves] == [save.read_bytes() for save in ann.saves]
    ann.type("set piggyback=true")
    ann.type("again")
    bob.expect("You need to upgrade")


def test_it_hosts_a_guest_of_today(player, release):
    ann = player("Ann")
    ann.command = release
    bob = player("Bob").join(ann.host("--seats", 2).lobby_id)
    bob.type("name Zed")
    bob.expect("an older one")
    play_out(ann, bob)
    assert_one_record(ann, bob)


@pytest.mark.parametrize("line", SAMPLES, ids=lambda line: json.loads(line)["type"])
def test_a_message_that_it_sent_is_read_whole_and_written_the_same(line):
    message = protocol.decode(line, {**protocol.TO_HOST, **protocol.TO_GUEST})
    assert msgspec.json.decode(protocol.encode(message)) == json.loads(line)
