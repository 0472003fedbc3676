"""What the benchmarks share. Each module has `measure()`, which yields Results."""

import os
import subprocess
import sys
import time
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


def run(*command, **environment):
    """Time a whole process and read its peak memory (Linux)."""
    began = time.perf_counter()
    env = os.environ | {key: str(value) for key, value in environment.items()}
    child = subprocess.Popen(list(map(str, command)), stdout=subprocess.PIPE, text=True, env=env)
    stdout = child.stdout.read()
    _, status, usage = os.wait4(child.pid, 0)
    seconds = time.perf_counter() - began
    child.returncode = os.waitstatus_to_exitcode(status)
    if child.returncode:
        raise subprocess.CalledProcessError(child.returncode, command)
    return Run(seconds, usage.ru_maxrss / 1024, stdout)
