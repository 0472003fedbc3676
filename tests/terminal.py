"""The real command in a real pseudo-terminal, and the screen that a person would see."""

import os
import re
import sys
import time

import pexpect
import pyte
import pytest

from tests.kit import COMMAND

PATIENCE = 60  # seconds; only a failing test waits this long


class Terminal:
    def __init__(self, *args, size=(80, 24), command=COMMAND, **environment):
        if sys.platform == "win32":
            pytest.skip("Windows has no pseudo-terminal")
        self.screen = pyte.Screen(*size)
        self.screen.write_process_input = lambda answer: self.child.send(answer)
        self.raw = b""
        self._stream = pyte.ByteStream(self.screen)
        program, *rest = [*command, *map(str, args)]
        self.child = pexpect.spawn(
            program, rest, dimensions=size[::-1], env=os.environ | environment
        )
        self.child.delaybeforesend = None

    def __enter__(self):
        return self

    def __exit__(self, *error):
        self.child.close(force=True)

    @property
    def text(self):
        return "\n".join(self.screen.display)

    def read(self, seconds=0.05):
        """Take in what has been drawn, until the program falls quiet. False once it has gone."""
        try:
            while True:
                data = self.child.read_nonblocking(1 << 16, seconds)
                self.raw += data
                self._stream.feed(data)
                seconds = min(seconds, 0.02)
        except pexpect.TIMEOUT:
            return True
        except pexpect.EOF:
            return False

    def until(self, ready, what="it"):
        deadline, alive = time.monotonic() + PATIENCE, True
        while not (found := ready()):
            assert alive and time.monotonic() < deadline, f"Never saw {what} in:\n{self.text}"
            alive = self.read()
        return found

    def see(self, pattern):
        return self.until(lambda: re.search(pattern, self.text), repr(pattern))

    def press(self, keys):
        self.child.send(keys)

    def enter(self, line):
        self.press(line + "\r")

    def click(self, column, row):
        self.press("".join(f"\x1b[<0;{column + 1};{row + 1}{end}" for end in "Mm"))

    def find(self, word):
        """The column and row where a word first stands."""
        self.see(re.escape(word))
        return next(
            (row.index(word), n) for n, row in enumerate(self.screen.display) if word in row
        )

    def resize(self, columns, rows):
        self.screen.resize(rows, columns)
        self.child.setwinsize(rows, columns)

    def exit_status(self):
        self.until(lambda: not self.read(), "the program end")
        self.child.wait()
        for trouble in b"Traceback", b"Something went wrong":
            assert trouble not in self.raw, self.raw[-3000:].decode(errors="replace")
        return self.child.exitstatus
