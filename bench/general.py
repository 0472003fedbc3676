"""The general solver's speed and memory: each house rule, and dice with weights."""

import json
import sys
import tempfile
import time
from pathlib import Path
from random import Random
from statistics import median

from bench.measure import FARKLE, Result, run
from bench.solver import yardstick

RULES = (
    "add_to_triple=true",
    "toxic=2222",
    "keep_all=true",
    "exact_finish=true",
    "farkle_penalty=all",
    "scoring.alike=[2000,3000,10000]",
    "scoring.full_house_bonus=250",
    "scoring.hands.35=150",
    "scoring.hands.111111=win",
    "tie=play-off ending=last-turn",  # only a last turn can end in a tie
)
LOADOUTS = (
    "aranka's, cautious cheater's, favourable, heavenly kingdom, lucky, weighted",
    "devil's head, odd, painted, king's, greasy, grimy",
)


def hints():
    """In a process of its own, with the game on disk: print how long each hint of a game takes."""
    from ai.chances.plans import plan
    from farkle import Roll, apply, load_rules, new_game
    from farkle.storage.catalogue import parse_loadout

    rules, source, times = load_rules("kcd2"), Random(1), []
    state = new_game(rules, "AB", loadouts=[parse_loadout(dice, rules) for dice in LOADOUTS])
    while not state.over:
        if state.showing:
            began = time.perf_counter()
            action = plan(state).ranked(state)[0][0]
            times.append(1000 * (time.perf_counter() - began))
        else:
            action = Roll([die.face(source.random()) for die in state.dice_in_play], state.in_play)
        state = apply(state, action)[0]
    print(json.dumps(times))


def measure():
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        stick, home = yardstick(folder), {"FARKLE_HOME": folder / "home"}

        def solve(what, words, times=None, megabytes=None):
            done = run(FARKLE, "solve", *words, "--fresh", "--json", **home)
            note = f"{done.seconds:.2f} s; yardstick {stick:.2f} s"
            yield Result(f"Solve {what}", done.seconds / stick, "x yardstick", times, note=note)
            yield Result("Its memory", done.megabytes, "MB", at_most=megabytes)

        def under(settings, *limits):
            words = [word for setting in settings.split() for word in ("--set", setting)]
            return solve(f"classic to 10,000, {settings}", [10_000, *words], *limits)

        run(FARKLE, "solve", 5000, "--set", "keep_all=true", **home)  # compiles the kernel
        for settings in RULES:
            yield from under(settings, 1, 300)
        yield from under("piggyback=true", 2, 500)
        words = ["--rules", "kcd2", *(word for dice in LOADOUTS for word in ("--loadout", dice))]
        yield from solve("six different dice each, to 4,000", words, 3, 500)
        script = "from bench.general import hints; hints()"
        times = json.loads(run(sys.executable, "-c", script, **home).stdout)
        note = f"first {times[0]:.1f} ms, median {median(times):.2f} ms, of {len(times)} hints"
        yield Result("Slowest hint in that game, from disk", max(times), "ms", 50, note=note)
