"""The solver's speed, beside a plain C solver, and the published figures that take a while."""

import json
import os
import shutil
import subprocess
import tempfile
import time
from pathlib import Path
from statistics import median
from unittest.mock import patch

from bench.measure import FARKLE, Result, run

BUSCHE_FIRST_PLAYER = 0.534870  # "Maximizing Win Probability in the Game of Farkle" (2016)


def yardstick(folder):
    program, source = folder / "yardstick", Path(__file__).with_name("yardstick.c")
    compiler = shutil.which("cc") or "cc"
    subprocess.run(
        [compiler, "-O3", "-march=native", "-ffast-math", source, "-o", program], check=True
    )
    done = middling(3, program)
    assert done.stdout.strip() == "0.53651", done.stdout
    return done.seconds


def middling(times, *command, **environment):
    """The run of median length."""
    runs = sorted((run(*command, **environment) for _ in range(times)), key=lambda r: r.seconds)
    return runs[times // 2]


def solving(folder):
    stick = yardstick(folder)
    places = {"FARKLE_HOME": folder / "home", "NUMBA_CACHE_DIR": folder / "compiled"}

    def solve(*words, times=1):
        return middling(times, FARKLE, "solve", *words, "--fresh", "--json", **places)

    def ratio(what, done, at_most=None):
        note = f"{done.seconds:.2f} s; yardstick {stick:.2f} s"
        return Result(what, done.seconds / stick, "x yardstick", at_most=at_most, note=note)

    hint = run(FARKLE, "advise", 1, 5, 5, 2, 3, 4, "--scores", "0,0", **places)
    yield ratio("First ever hint, with every cache empty", hint, 1 / 4)
    yield ratio("First ever solve, to 10,000, compiling included", solve(10_000), 3)
    usual = solve(10_000, times=5)
    yield ratio("Solve classic to 10,000", usual, 0.12)
    yield Result("Its memory", usual.megabytes, "MB", at_most=300)
    for target in (2000, 20_000):
        yield ratio(f"Solve classic to {target:,}", solve(target, times=3))
    facebook = solve("--rules", "facebook", times=3)
    yield ratio("Solve facebook to 10,000", facebook, 0.35)
    yield Result("Its memory", facebook.megabytes, "MB", at_most=500)
    first = json.loads(facebook.stdout)["first_player_wins"]
    miss, note = abs(first - BUSCHE_FIRST_PLAYER), f"{first:.7f}"
    yield Result("Its distance from Busche's figure", miss * 1e6, "millionths", 5, note=note)
    yield ratio("Solve zilch to 10,000", solve("--rules", "zilch", times=3), 0.5)
    yield ratio("Solve box to 10,000", solve("--rules", "box"))


def advising(folder):
    home = {"FARKLE_HOME": folder / "home"}
    start = middling(7, "sh", "-c", 'exec "$0" play --pace 0 </dev/null', FARKLE, **home).seconds
    for rules in ("classic", "zilch"):
        words = [1, 1, 5, 2, 3, 4, "--target", 10_000, "--scores", "3000,4500", "--rules"]
        took = middling(7, FARKLE, "advise", *words, rules, **home).seconds
        note = f"{took:.2f} s; start-up {start:.2f} s"
        yield Result(f"Advise, {rules}, cached", took / start, "x start-up", at_most=3, note=note)


def moving():
    from ai.chances.plans import plan
    from ai.players.perfect import perfect
    from farkle import Roll, apply, load_rules, new_game
    from farkle.rooms.rollers import seeded_roller

    for name, seats in (("classic", "AB"), ("zilch", "AB"), ("zilch", "ABCDEFGH")):
        rules, bot, roller, times = load_rules(name, target=10_000), perfect(), seeded_roller(1), []
        plan(state := new_game(rules, seats))
        while not state.over:
            began = time.perf_counter()
            action = bot(state) if state.showing else Roll(roller(state.dice_left))
            if state.showing:
                times.append(1000 * (time.perf_counter() - began))
            state = apply(state, action)[0]
        note = f"median {median(times):.2f} ms, of {len(times)} moves"
        what = f"Slowest perfect move, {name}, {len(seats)} players"
        yield Result(what, max(times), "ms", at_most=50, note=note)


def measure():
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        yield from solving(folder)
        yield from advising(folder)
        with patch.dict(os.environ, FARKLE_HOME=str(folder / "home")):
            yield from moving()
