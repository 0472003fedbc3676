"""The real command, running as several players at once."""

import os
import re
import subprocess
import threading
import time
from contextlib import suppress
from pathlib import Path

from farkle.storage import record
from tests.kit import COMMAND

PATIENCE = 90  # seconds; only a failing test waits this long


def eventually(ready, complaint=lambda: ""):
    deadline = time.monotonic() + PATIENCE
    while not (result := ready()):
        assert time.monotonic() < deadline, complaint()
        time.sleep(0.02)
    return result


class Player:
    """One computer, with its own FARKLE_HOME, on which farkle runs with pipes for a terminal."""

    def __init__(self, name, home, prefix=()):
        self.name, self.home, self._prefix = name, home, prefix
        self.command, self._reading = COMMAND, threading.Event()
        self.process, self.output = None, ""

    def run(self, *arguments):
        self.stop()
        self.output = ""
        self._reading.set()
        self.process = subprocess.Popen(
            [*self._prefix, *self.command, *map(str, arguments)],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            env=os.environ | {"FARKLE_HOME": str(self.home)},
        )
        self._reader = threading.Thread(target=self._read, args=(self.process.stdout,))
        self._reader.start()
        return self

    def patched(self, code):
        """Its farkle is first changed by this Python code."""
        start = f"import sys; sys.path.insert(0, {str(Path(COMMAND[1]).parent)!r}); import cli"
        self.command = (COMMAND[0], "-c", f"{start}\n{code}\ncli.main()")
        return self

    def play(self, *arguments):
        # Outside a namespace, nothing may leave loopback.
        confined = () if self._prefix else ("--address", "127.0.0.1")
        return self.run("play", "--player", self.name, *confined, *arguments)

    def host(self, *arguments):
        """A game of 10 rounds, so that its length does not depend on the dice."""
        port = () if self._prefix or "--port" in arguments else ("--port", 0)
        self.play("--create", "--pace", 0, "--rounds", 10, *port, *arguments)
        self.lobby_id = self.expect(r"Lobby ID: (\w+)")[1]
        self.room_code = self.expect(r"Room code: (\w+)")[1]
        return self

    def join(self, code, *arguments):
        self.play(f"--join={code}", *arguments).expect("The lobby is open|Farkle, ")
        return self

    def type(self, line):
        self.process.stdin.write(line.encode("utf-8", "surrogateescape") + b"\n")
        self.process.stdin.flush()

    def stop_reading(self):
        """Its output backs up within a page, as behind Ctrl-S or a stalled ssh. Linux only."""
        import fcntl

        self._reading.clear()
        fcntl.fcntl(self.process.stdout, fcntl.F_SETPIPE_SZ, 4096)
        with open(f"/proc/{self.process.pid}/fd/1", "wb", buffering=0) as screen:
            screen.write(b"\n" * 3500)

    def expect(self, pattern):
        def found():
            ended = not self._reader.is_alive()
            match = re.search(pattern, self.output)
            assert match or not ended, f"{self.name} exited without {pattern!r}:\n{self.output}"
            return match

        return eventually(found, lambda: f"{self.name} never said {pattern!r}:\n{self.output}")

    def wait(self):
        status = self.process.wait(PATIENCE)
        self._reader.join(PATIENCE)
        assert "Traceback" not in self.output, self.output
        return status

    def quit(self):
        self.type("quit")
        assert self.wait() == 0, self.output

    def stop(self):
        if self.process:
            self.process.kill()
            self.process.wait()
            self._reading.set()
            with suppress(OSError):
                self.process.stdin.close()
            self._reader.join(PATIENCE)

    @property
    def saves(self):
        return sorted((self.home / "saves").glob("*.jsonl"), key=os.path.getmtime)

    @property
    def table(self):
        text = self.saves[-1].read_text("utf-8") if self.saves else ""
        return record.decode(text)[0] if "\n" in text else None

    def _read(self, stream):
        with stream:
            for line in stream:
                self.output += line.decode("utf-8", "replace")
                self._reading.wait()


def bring_turn_to(wanted, host, *guests):
    """The others bank until this player has a choice to make, with points at stake."""
    players = {player.name: player for player in (host, *guests)}
    while True:
        table = eventually(lambda: (table := host.table) and table.state.showing and table)
        mover = players[table.state.player.name]
        if mover is wanted and table.state.stake:
            eventually(lambda n=table.number: wanted.table and wanted.table.number == n)
            return table.state
        mover.type("keep all" if mover is wanted else "bank")
        eventually(lambda n=table.number: host.table.number > n, lambda m=mover: m.output)


def play_out(*players):
    for player in players:
        player.type("auto")


def assert_one_record(host, *guests):
    """Everyone sees the winner, and leaves with the same file."""
    for player in (host, *guests):
        player.expect("(wins|share the win) with")
    for player in (*guests, host):
        player.quit()
    assert host.table.state.over
    for guest in guests:
        assert [save.read_bytes() for save in guest.saves] == [s.read_bytes() for s in host.saves]
