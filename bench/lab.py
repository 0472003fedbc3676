"""The simulator beside PyPI's farkle-simulation, and the figures that need millions of games."""

import json
import os
import subprocess
import sys
import tempfile
import venv
from pathlib import Path

from bench.measure import FARKLE, Result, run

PEER = "farkle-simulation==0.1.0"
ROUNDS = 3  # of each timing, taken in turn; the best counts

# Its plotting and neural-network libraries are gigabytes, and take no part in these games.
PEER_GAMES = """
import contextlib, os, sys, time
from unittest.mock import MagicMock

os.chdir(sys.argv[1])  # it keeps its table of throws in the working folder
for name in ("torch", "matplotlib", "matplotlib.pyplot", "seaborn", "pandas"):
    sys.modules[name] = MagicMock()
sys.modules["torch"].nn.Module = object
from farkle_simulation.components.simulation import simulate_game
from farkle_simulation.components.strategy import NaiveStrategy

def games_a_second(games):
    began = time.perf_counter()
    for _ in range(games):
        simulate_game(NaiveStrategy(True), NaiveStrategy(True), True)
    return games / (time.perf_counter() - began)

with open(os.devnull, "w") as nowhere, contextlib.redirect_stdout(nowhere):
    games_a_second(1000)  # fills that table
    rate = games_a_second(2000)
print(rate)
"""


def install_peer(folder):
    venv.create(folder, with_pip=True)
    python = folder / "bin" / "python"
    pip = [python, "-m", "pip", "install", "--quiet", "--disable-pip-version-check"]
    subprocess.run([*pip, "--no-deps", PEER, "numpy", "orjson", "tqdm"], check=True)
    return python


def simulate(home, *args, bots, games):
    seats = [word for bot in bots for word in ("--bot", bot)]
    options = ["--games", games, "--seed", 1, "--json"]
    path = os.pathsep.join(filter(None, [os.environ.get("PYTHONPATH"), str(home)]))
    done = run(FARKLE, "simulate", *args, *seats, *options, FARKLE_HOME=home, PYTHONPATH=path)
    return done, json.loads(done.stdout)


# The manual's kind of bot: it lists its moves, weighs the risk, and makes a move of its own.
OWN_BOTS = """
from farkle import Bank, farkle_chance, legal_actions, turn_bot

def careful(state):
    moves = legal_actions(state)
    keep = moves[0]
    left = state.dice_left - len(keep.dice) or state.rules.dice
    if farkle_chance(state.rules, left) > 0.2 and Bank(keep.dice) in moves:
        return Bank(keep.dice)
    return keep

tabulated = turn_bot(careful)
"""
# What is timed, two of which bot play how many games, and the least ratio to farkle-simulation.
RATES = (
    ("Built-in bots", "solved", 8_000_000, 1200),
    ("A turn bot", "own_bots:tabulated", 2_000_000, 300),
    ("Rookie", "rookie", 300_000, 100),
    ("Any Python bot, through the engine", "own_bots:careful", 3000, 1.5),
)


def speed(home):
    """Neither program's rate counts its imports. Ours counts the filling of its tables."""

    def play(bot, games, jobs=1):
        return simulate(home, 10_000, "--jobs", jobs, bots=[bot] * 2, games=games)

    python, games = install_peer(home / "peer"), RATES[0][2]
    (home / "own_bots.py").write_text(OWN_BOTS)
    play("rookie", 1)  # compiles
    peer, two, rates = [], [], {bot: [] for _, bot, _, _ in RATES}
    for _ in range(ROUNDS):
        peer.append(float(run(python, "-c", PEER_GAMES, home, TQDM_DISABLE=1).stdout))
        for _, bot, count, _ in RATES:
            rates[bot].append(play(bot, count)[1]["games_per_second"])
        two.append(play("solved", games, 2))
    for what, bot, _, least in RATES:
        ours, theirs = max(rates[bot]), max(peer)
        note = f"{ours:,.0f} games/s on one core; its rate is {theirs:,.0f}"
        yield Result(f"{what}, to farkle-simulation", ours / theirs, "x", at_least=least, note=note)
    alone, both = max(rates["solved"]), max(found["games_per_second"] for _, found in two)
    yield Result("Two cores, to one", both / alone, "x", at_least=1.6, note=f"{both:,.0f} games/s")
    small, large = play("solved", games // 10, 2)[0].megabytes, max(d.megabytes for d, _ in two)
    note = f"{small:.0f} MB, then {large:.0f} MB"
    yield Result("Memory, for ten times the games", large / small, "x", at_most=1.1, note=note)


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
        for part in (speed, perfect, engine):
            yield from part(Path(folder))
