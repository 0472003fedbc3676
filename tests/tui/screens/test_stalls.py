"""Trouble with the screen is never trouble for the table."""

import os
import re
import sys

import pytest

from farkle.storage import store
from tests.in_process import run
from tests.terminal import Terminal

LOOPBACK = ("--address", "127.0.0.1")


@pytest.mark.skipif(sys.platform != "linux", reason="finds the terminal in /proc")
@pytest.mark.parametrize("mode", [("--plain",), ()])
def test_a_table_plays_on_while_its_hosts_screen_reads_nothing(farkle, tmp_path, mode):
    import termios

    table = ("play", 2000, "--create", "--seats", 2, "--port", 0, "--pace", 0, "--turn-time", 0.05)
    with Terminal(*table, "--player", "Ann", *LOOPBACK, *mode) as host:
        code = host.see(r"Lobby ID: (\w+)")[1]
        host.see('Type "start"')
        port = os.open(f"/proc/{host.child.pid}/fd/1", os.O_RDWR | os.O_NOCTTY)
        termios.tcflow(port, termios.TCOOFF)  # as Ctrl-S does, or an ssh that has stalled
        said = farkle("play", "--join", code, "--player", "Bob", *LOOPBACK, typed="auto\n").stdout
        assert re.search("wins? with", said)
        host.read()
        assert "Bob" not in host.text
        termios.tcflow(port, termios.TCOON)
        os.close(port)
        host.see("wins? with")


def test_an_error_in_the_background_is_one_line_and_no_traceback(tmp_path):
    (tmp_path / "clumsy.py").write_text(
        "import asyncio\nloop = asyncio.get_running_loop\n"
        "from tui.session.session import Session\nrun = Session.run\n"
        "def clumsy(self, **how):\n"
        "    loop().call_soon(lambda: 1 / 0)\n"
        "    return run(self, **how)\n"
        "Session.run = clumsy\nimport cli\ncli.main()\n"
    )
    command = (sys.executable, str(tmp_path / "clumsy.py"))
    with Terminal("play", "--player", "Ann", "--seed", 3, command=command) as terminal:
        terminal.see(r"the game goes on:\s+ZeroDivisionError")
        terminal.enter("bank")
        terminal.see("Ann banks 500")
        assert b"Traceback" not in terminal.raw


def test_a_warning_on_resume_comes_with_no_false_turn():
    run("score", "5k", "--player", "Ann", "--player", "Bob", typed="500\n")
    with store.saves()[0].open("a") as save:
        save.write('"tot')
    said = run("resume").stdout
    assert "Ann's turn" not in said
    assert "Bob's turn" in said
