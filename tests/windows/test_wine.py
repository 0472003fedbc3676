"""The installed game on a Windows Python under Wine. It is slow, so it runs only when asked:

FARKLE_WINE=/some/folder pytest -n 0 tests/windows
"""

import json
import os
import re
import signal
import socket
import struct
import subprocess
import threading
from contextlib import ExitStack
from pathlib import Path

import pytest

from tests.kit import COMMAND
from tests.net.players import eventually

HERE = Path(__file__).parent
FOLDER = os.environ.get("FARKLE_WINE", "")
TABLE = ("--pace", 0, "--address", "127.0.0.1")
HOST = ("play", "--create", "--seats", 2, "--player", "Ann", "--port", 0, *TABLE)

pytestmark = [
    pytest.mark.skipif(
        not FOLDER, reason="needs Wine and micromamba, and FARKLE_WINE set to a folder to build in"
    ),
    pytest.mark.timeout(900),
]


class Running:
    """A process on pipes, since Python under Wine can't start on a redirected file."""

    def __init__(self, command, home):
        environment = os.environ | {"FARKLE_HOME": str(home)}
        for name in "PYTHONUTF8", "PYTHONPATH":  # as on a user's Windows
            environment.pop(name, None)
        self.output, pipe = "", subprocess.PIPE
        self.process = subprocess.Popen(
            list(map(str, command)),
            stdin=pipe,
            stdout=pipe,
            stderr=subprocess.STDOUT,
            env=environment,
            encoding="utf-8",
        )
        threading.Thread(target=self._read, daemon=True).start()

    def _read(self):
        for line in self.process.stdout:
            self.output += line

    def type(self, line):
        print(line, file=self.process.stdin, flush=True)
        return self

    def see(self, pattern):
        try:
            eventually(lambda: re.search(pattern, self.output))
        except AssertionError:
            pytest.fail(f"Never saw {pattern} in:\n{self.output}")
        assert "Traceback" not in self.output, self.output
        return re.search(pattern, self.output)

    def finish(self):
        self.process.stdin.close()
        assert self.process.wait(200) == 0, self.output
        return self

    def kill(self):
        self.process.send_signal(signal.SIGKILL)
        self.process.wait()


@pytest.fixture(scope="module")
def installed():
    subprocess.run(["bash", HERE / "wine.sh", FOLDER, HERE.parents[1]], check=True)
    return Path(FOLDER).absolute() / "farkle"


@pytest.fixture
def start(installed, tmp_path):
    with ExitStack() as stack:

        def start(*args, home="ann", command=(installed,)):
            running = Running([*command, *args], tmp_path / home)
            stack.callback(running.kill)
            return running

        yield start


def test_a_solo_game_under_a_name_that_windows_would_spoil(start):
    game = start("play", "--player", "Zoë王 %OS%", "--player", "*", "--pace", 0, "--seed", 1)
    game.type("auto").finish().see("wins with")
    shown = json.loads(start("show", "--json").finish().see(r"\{.*\}")[0])
    assert [player["name"] for player in shown["players"]] == ["Zoë王 %OS%", "*"]
    assert "Zoë王 %OS%" in game.output


def test_perfect_loads_its_libraries_while_the_keyboard_is_awaited(start):
    game = start("play", "--player", "Ann", "--bot", "perfect", "--pace", 0)
    game.type("auto").see("wins? with")
    game.finish()


def test_a_host_and_a_guest_play_after_connections_were_reset(start):
    host = start(*HOST).type("auto")
    lobby_id, port = host.see(r"Lobby ID: (\w+)")[1], host.see(r"127\.0\.0\.1:(\d+)")[1]
    for _ in range(4):
        with socket.create_connection(("127.0.0.1", int(port))) as rude:
            rude.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", 1, 0))
    guest = start("play", f"--join={lobby_id}", "--player", "Bob", *TABLE, home="bob").type("auto")
    assert guest.see(r"\w+ wins? with [\d,]+")[0] == host.see(r"\w+ wins? with [\d,]+")[0]
    guest.finish()
    host.finish()


def test_a_killed_host_resumes_and_its_guest_on_linux_comes_back(start):
    host = start(*HOST, "2000")
    joining = ("play", "--join", host.see(r"Lobby ID: (\w+)")[1], "--player", "Bob", *TABLE)
    guest = start(*joining, home="bob", command=COMMAND).type("auto")
    host.see(r"Your turn, Ann \(")
    guest.see("Ann throws")
    host.kill()
    again = start("resume", "--pace", 0).type("auto")
    assert guest.see(r"\w+ wins? with [\d,]+")[0] == again.see(r"\w+ wins? with [\d,]+")[0]


def test_a_compiled_solve_gives_what_it_gives_on_linux(start):
    solves = [
        start("solve", 4000, "--json"),
        start("solve", 4000, "--json", command=COMMAND, home="bob"),
    ]
    there, here = (json.loads(each.finish().see(r"\{.*\}")[0]) for each in solves)
    assert there["first_player_wins"] == pytest.approx(here["first_player_wins"], abs=1e-6)
