"""What the benchmarks share. Each module has `measure()`, which yields Results."""

import os
import re
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

FARKLE = str(Path(sys.executable).with_name("farkle"))


@dataclass(frozen=True)
class Result:
    what: str
    value: float
    unit: str
    at_most: float | None = None
    at_least: float | None = None
    note: str = ""  # the raw times behind a ratio

    @property
    def met(self):
        low = self.at_least is None or self.value >= self.at_least
        return low and (self.at_most is None or self.value <= self.at_most)


@dataclass(frozen=True)
class Run:
    seconds: float
    megabytes: float
    stdout: str


# A process's peak memory starts from its parent's, so a small go-between starts the command.
_GO_BETWEEN = """
import os, sys, time
began = time.perf_counter()
_, status, usage = os.wait4(os.posix_spawnp(sys.argv[1], sys.argv[1:], os.environ), 0)
print("", time.perf_counter() - began, usage.ru_maxrss / 1024, sep="\\0", end="")
sys.exit(os.waitstatus_to_exitcode(status))
"""


def run(*command, **environment):
    """Time a whole process and read its peak memory (Linux)."""
    env = os.environ | {key: str(value) for key, value in environment.items()}
    command = [sys.executable, "-S", "-c", _GO_BETWEEN, *map(str, command)]
    printed = subprocess.check_output(command, text=True, env=env)
    stdout, seconds, megabytes = printed.rsplit("\0", 2)
    return Run(float(seconds), float(megabytes), stdout)


def peak_megabytes(pid):
    return int(re.search(r"VmHWM:\s+(\d+)", Path(f"/proc/{pid}/status").read_text())[1]) / 1024
