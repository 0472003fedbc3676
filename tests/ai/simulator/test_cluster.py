"""A real Dask scheduler and two workers, as processes on loopback."""

import json
import os
import re
import signal
import socket
import subprocess
import sys
import time

import psutil
import pytest

from ai.selfplay.match import Match
from ai.simulator import cluster
from ai.simulator.run import simulate
from farkle import PRESETS, BadInput, FarkleError
from tests.kit import COMMAND

pytest.importorskip("distributed")

LOOPBACK = ("--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0")

# On the doomed worker it stops in mid-game and says so. The other waits for that, so that it
# can't finish the run alone.
BOT = """
import os, pathlib, random, time
from farkle import legal_actions

moves = 0

def play(state):
    global moves
    moves += 1
    if moves == 20 and (stuck := os.environ.get("STUCK")):
        if os.environ["DOOMED"]:
            pathlib.Path(stuck).write_text("in mid-game")
            time.sleep(100)
        while not os.path.exists(stuck):
            time.sleep(0.05)
    return random.choice(legal_actions(state))
"""


def wait_for(path):
    deadline = time.monotonic() + 90
    while not (path.exists() and path.stat().st_size):
        assert time.monotonic() < deadline, f"{path.name} never appeared"
        time.sleep(0.05)


@pytest.fixture
def start(tmp_path):
    started = []

    def process(*command, cwd=tmp_path, **environment):
        env = os.environ | {"DASK_TEMPORARY_DIRECTORY": str(tmp_path)} | environment
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
        started.append(subprocess.Popen(list(map(str, command)), cwd=cwd, env=env, **pipes))
        return started[-1]

    yield process
    for each in started:
        each.kill()
        each.communicate()


@pytest.mark.slow
def test_killing_a_worker_in_mid_run_still_gives_the_local_result(start, tmp_path):
    where, stuck, mine = tmp_path / "scheduler.json", tmp_path / "stuck", tmp_path / "mine"
    mine.mkdir()
    (mine / "whim.py").write_text(BOT)  # the workers don't have it, so it must be sent
    dask = sys.executable, "-m", "dask"
    scheduler = start(*dask, "scheduler", *LOOPBACK, "--port", 0, "--scheduler-file", where)
    worker = *dask, "worker", *LOOPBACK, "--scheduler-file", where, "--no-nanny", "--nthreads", 1
    doomed, spared = (start(*worker, STUCK=str(stuck), DOOMED=fate) for fate in ("yes", ""))
    wait_for(where)
    address = json.loads(where.read_text())["address"]

    def farkle(*args):
        return start(*COMMAND, "simulate", "--seed", 1, "--json", *args, cwd=mine)

    def players(process):
        out, errors = process.communicate(timeout=120)
        assert process.returncode == 0, errors
        return json.loads(out)["games"], json.loads(out)["players"]

    own = "--bot", "whim:play", "--bot", "myopic", "--games", 400
    remote = farkle(*own, "--scheduler", address)
    wait_for(stuck)
    for process in (scheduler, doomed, spared, remote):
        sockets = psutil.Process(process.pid).net_connections()
        assert {each.laddr.ip for each in sockets} == {"127.0.0.1"}
    assert remote.poll() is None
    doomed.kill()
    assert players(remote) == players(farkle(*own, "--jobs", 2))

    sweep = "--sweep", "threshold:200..400:100", "--bot", "myopic", "--games", 5000
    assert players(farkle(*sweep, "--scheduler", address)) == players(farkle(*sweep))

    spared.kill()
    stranded = farkle("--scheduler", address)
    assert "no workers" in stranded.stderr.readline()
    scheduler.kill()
    errors = stranded.communicate(timeout=60)[1]
    assert (stranded.returncode, errors.count("\n"), "was lost" in errors) == (1, 1, True), errors


MATCH = Match(PRESETS["classic"], ("rookie",), seed=1)


@pytest.mark.parametrize("address", ["", "127.0.0.1", "127.0.0.1:99999", "ftp://127.0.0.1:21"])
def test_a_malformed_address_is_bad_usage(address):
    with pytest.raises(BadInput, match="not a scheduler's address"):
        simulate([MATCH], 1, scheduler=address)


def test_a_bots_file_whose_name_is_taken_is_not_sent(tmp_path, monkeypatch):
    (tmp_path / "re.py").write_text("def play(state): pass")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", [*sys.path])
    monkeypatch.setitem(sys.modules, "distributed", None)  # so nothing can be dialled
    with pytest.raises(BadInput, match="module re can't be sent"):
        simulate([Match(MATCH.rules, ("re:play",), seed=1)], 1, scheduler="127.0.0.1:1")


@pytest.mark.skipif(sys.platform == "win32", reason="stops a process with a signal")
def test_a_frozen_scheduler_is_given_up_on(start, tmp_path, monkeypatch):
    where = tmp_path / "scheduler.json"
    dask = sys.executable, "-m", "dask", "scheduler"
    scheduler = start(*dask, *LOOPBACK, "--port", 0, "--scheduler-file", where)
    wait_for(where)

    def freeze(no_workers):
        scheduler.send_signal(signal.SIGSTOP)
        monkeypatch.setattr(cluster, "MOST_SECONDS_TO_ANSWER", 0.5)

    with pytest.raises(FarkleError, match="has not answered"):
        simulate([MATCH], 1, scheduler=json.loads(where.read_text())["address"], warn=freeze)


def test_a_scheduler_that_is_not_there(monkeypatch):
    monkeypatch.setattr(cluster, "CONNECT_SECONDS", 0.3)
    with socket.socket() as silent:
        silent.bind(("127.0.0.1", 0))
        with pytest.raises(FarkleError, match="No Dask scheduler answers"):
            simulate([MATCH], 1, scheduler=f"127.0.0.1:{silent.getsockname()[1]}")


def test_without_dask_only_the_scheduler_is_missed(monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    assert simulate([MATCH], 3).tallies[0].games == 3
    with pytest.raises(FarkleError, match=re.escape(f'"{sys.executable}" "distributed"')):
        simulate([MATCH], 3, scheduler="127.0.0.1:1")
