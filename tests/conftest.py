import json
import signal
import subprocess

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
