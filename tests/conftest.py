import json
import os
import signal
import subprocess
import tempfile
from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import HealthCheck, settings

from tests.kit import COMMAND

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=[*HealthCheck]
)
settings.load_profile("seeded")

# A background job ignores SIGINT, and under nohup SIGHUP, as would each process that a test starts.
signal.signal(signal.SIGINT, signal.default_int_handler)
if hasattr(signal, "SIGHUP"):
    signal.signal(signal.SIGHUP, signal.SIG_DFL)


# Between them, these use the kernels that take longest to compile.
_COMPILING = (
    "simulate 1000 --bot solved --bot rookie --games 1 --jobs 1",
    "solve 2000 --players 3",
    "solve 10000",
)


def pytest_xdist_setupnodes():
    """Compile before the workers start, or each of them would compile the same kernels at once."""
    with tempfile.TemporaryDirectory() as folder, ThreadPoolExecutor(2) as threads:
        for words in _COMPILING:
            command, env = [*COMMAND, *words.split()], os.environ | {"FARKLE_HOME": folder}
            threads.submit(subprocess.run, command, env=env, capture_output=True)


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """Every test has an empty FARKLE_HOME, and a terminal's usual settings."""
    monkeypatch.setenv("FARKLE_HOME", str(tmp_path / "home"))
    monkeypatch.setenv("TERM", "xterm-256color")
    monkeypatch.setenv("PYTHONUTF8", "1")
    for name in ("NO_COLOR", "FORCE_COLOR", "COLORFGBG", "COLUMNS", "LINES"):
        monkeypatch.delenv(name, raising=False)
    return tmp_path / "home"


class Farkle:
    """The real command, as a process."""

    command = COMMAND

    def __call__(self, *args, typed="", status=0):
        done = subprocess.run(
            [*self.command, *map(str, args)],
            input=typed,
            capture_output=True,
            encoding="utf-8",
            timeout=200,
        )
        assert "Traceback" not in done.stderr, done.stderr
        assert done.returncode == status, done.stdout[-2000:] + done.stderr
        return done

    def json(self, *args):
        return json.loads(self(*args, "--json").stdout)


@pytest.fixture
def farkle():
    return Farkle()
