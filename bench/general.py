"""The solver's speed and memory: each house rule, and dice with weights."""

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
    "confirm=alike,straight",
    "bank_dice=2",
    "throws=3",
    "pits=500-1000,1500-2000",
    "farkle_penalty=last",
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


def hints(*loadouts):
    """In a process of its own, with the game on disk: print how long each hint of a game takes,
    and how long the session spends getting ready for it before the dice are thrown."""
    from ai.coaching.advice import advice, prepare_advice
    from farkle import Roll, apply, load_rules, new_game
    from farkle.storage.catalogue import parse_loadout

    rules, source, asked, ahead = load_rules("kcd2"), Random(1), [], []
    state = new_game(rules, "AB", loadouts=[parse_loadout(dice, rules) for dice in loadouts])
    while not state.over:
        began = time.perf_counter()
        if state.showing:
            action = advice(state).moves[0].action
        else:
            prepare_advice(state, range(2))
            action = Roll([die.face(source.random()) for die in state.dice_in_play], state.in_play)
        (asked if state.showing else ahead).append(1000 * (time.perf_counter() - began))
        state = apply(state, action)[0]
    print(json.dumps([asked, ahead]))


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
        for bump in "0", "swap":
            yield from under(f"bump={bump}", 3, 300)
        yield from under("piggyback=true", 2, 500)
        words = ["--rules", "kcd2", *(word for dice in LOADOUTS for word in ("--loadout", dice))]
        yield from solve("six different dice each, to 4,000", words, 3, 500)
        script = "import sys; from bench.general import hints; hints(*sys.argv[1:])"
        times, ahead = json.loads(run(sys.executable, "-c", script, *LOADOUTS, **home).stdout)
        note = (
            f"first {times[0]:.1f} ms, median {median(times):.1f} ms, of {len(times)} hints; "
            f"{ahead[0]:.0f} ms in the background as the game opens"
        )
        yield Result("Slowest hint in that game", max(times), "ms", 50, note=note)
        done = run(FARKLE, "advise", "115236", "--scores", "0,0", *words, **home)
        yield Result("farkle advise in that game, as a whole process", done.seconds, "s")
