"""The figures that need millions of games of `perfect` under plain rules."""

import json
import sys
import tempfile
from pathlib import Path

from bench.lab import simulate
from bench.measure import FARKLE, Result, run


def off_by(what, player, expected):
    """In standard errors, of which luck passes 3 in 1 run of 370."""
    low, high = player["interval"]
    errors = abs(player["win_rate"] - expected) / ((high - low) / 2 / 1.96)
    note = f"{low:.5f} to {high:.5f}; solved {expected:.5f}"
    return Result(what, errors, "standard errors", at_most=3, note=note)


def perfect(home):
    for rules in ("classic", "party", "facebook"):
        game = 10_000, "--rules", rules
        exact = json.loads(run(FARKLE, "solve", *game, "--json", FARKLE_HOME=home).stdout)
        simulate(home, *game, bots=["perfect"] * 2, games=1)  # compiles
        done, found = simulate(home, *game, "--fixed-seats", bots=["perfect"] * 2, games=1_000_000)
        note = f"{done.megabytes:.0f} MB"
        yield Result(f"A million perfect games, {rules}", done.seconds, "s", at_most=60, note=note)
        yield off_by("Those games, from solve", found["players"][0], exact["first_player_wins"])


# The tests do this at small targets, which are quick to solve.
SAME_GAMES = """
from ai.selfplay import by_engine, by_kernel
from ai.selfplay.match import Match
from farkle import PRESETS

differ = 0
for rules in PRESETS.values():
    match = Match(rules, ("perfect", "perfect"), seed=1)
    kernel, engine = (way.play_games(match, range(40)).scores for way in (by_kernel, by_engine))
    differ += (kernel != engine).any(axis=1).sum()
print(differ)
"""


def engine(home):
    differ = int(run(sys.executable, "-c", SAME_GAMES, FARKLE_HOME=home).stdout)
    what, note = "Perfect games that the engine plays otherwise", "of 40 for each preset, in full"
    yield Result(what, differ, "", at_most=0, note=note)


def measure():
    with tempfile.TemporaryDirectory() as folder:
        for part in (perfect, engine):
            yield from part(Path(folder))
