"""How soon the first prompt appears, and how soon a keystroke is redrawn."""

import os
import statistics
import sys
import tempfile
import time
from pathlib import Path

import pexpect

from bench.measure import FARKLE, Result, run

GAME = ["play", "10k", "--player", "Ann", "--seed", "3", "--pace", "0"]
RUNS = 15
KEYS = [*"keep 1 4 4 4", *"\x7f" * 12, *["\x1b[C", " "] * 4, *["\x1b[B"] * 3]  # typed, then picked


def _spawn(command, home, size=(24, 80)):
    env = os.environ | {"FARKLE_HOME": home, "TERM": "xterm-256color"}
    child = pexpect.spawn(command[0], command[1:], dimensions=size, env=env)
    child.delaybeforesend = child.delayafterread = None
    return child


def first_prompt(settings="", command=(FARKLE,)):
    """Seconds from starting a game to its first prompt."""
    with tempfile.TemporaryDirectory() as home:
        if settings:
            Path(home, "config.toml").write_text(settings)
        began = time.perf_counter()
        child = _spawn([*command, *GAME], home)
        child.expect_exact("[help]")
        seconds = time.perf_counter() - began
        child.close(force=True)
    return seconds


def _heavy_libraries():
    with tempfile.TemporaryDirectory() as home:
        child = _spawn([sys.executable, "-X", "importtime", FARKLE, *GAME], home)
        child.expect_exact("[help]")
        child.close(force=True)
    assert b"prompt_toolkit" in child.before
    return sum(name in child.before for name in (b"numpy", b"numba"))


def _keystrokes(size):
    """Seconds from each key to the end of its redraw, which is when the cursor shows again."""
    times = []
    with tempfile.TemporaryDirectory() as home:
        child = _spawn([FARKLE, *GAME, *["--bot", "rookie"] * 7], home, size)
        child.expect_exact("[help]")
        for key in KEYS * 6:
            child.expect(pexpect.TIMEOUT, timeout=0.03)
            child.buffer = b""
            child.expect(r"(?s).*", timeout=0)
            began = time.perf_counter()
            child.send(key)
            child.expect_exact("\x1b[?25h")
            times.append(time.perf_counter() - began)
        child.close(force=True)
    return times


def measure():
    libraries = (sys.executable, "-c", "import click, prompt_toolkit, rich.console")
    named = 'name = "Ann"\n'
    runs = [(first_prompt(), first_prompt(named), run(*libraries).seconds) for _ in range(RUNS)]
    bare, settled, theirs = map(statistics.median, zip(*runs, strict=True))
    for what, ours, at_most in (
        ("First prompt, over importing its libraries", bare, 1.2),
        ("The same, with a settings file", settled, None),
    ):
        note = f"{ours:.3f} s against {theirs:.3f} s, medians of {RUNS}"
        yield Result(what, ours / theirs, "x", at_most, note=note)
    yield Result("numpy and numba loaded by then", _heavy_libraries(), "", at_most=0)
    for rows, columns in (24, 80), (40, 120):
        times = _keystrokes((rows, columns))
        yield Result(
            f"A keystroke redrawn, 8 players at {columns}x{rows}, 95th percentile",
            statistics.quantiles(times, n=20)[-1] * 1000,
            "ms",
            at_most=10,
            note=f"median {statistics.median(times) * 1000:.1f} ms of {len(times)} keys",
        )
