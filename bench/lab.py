"""The simulator beside PyPI's farkle-simulation, under every rule and with loadouts."""

import json
import os
import subprocess
import sys
import tempfile
import venv
from pathlib import Path

from bench.general import LOADOUTS, RULES
from bench.measure import FARKLE, Result, run
from bench.solver import yardstick

PEER = "farkle-simulation==0.1.0"
ROUNDS = 2  # of each timing under plain rules, taken in turn; the best counts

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
from farkle import Bank, bank_rule, farkle_chance, legal_actions, turn_bot

def careful(state):
    moves = legal_actions(state)
    keep = moves[0]
    left = state.dice_left - len(keep.dice) or state.rules.dice
    if farkle_chance(state.rules, left) > 0.2 and Bank(keep.dice) in moves:
        return Bank(keep.dice)
    return keep

tabulated = turn_bot(careful)

@bank_rule
def watchful(score, rival, stake, dice_left):
    return stake >= (150 if rival > score + 1000 else 100) * dice_left
"""
# What is timed, two of which bot play how many games, and the least ratio to farkle-simulation.
RATES = (
    ("Solved, plain rules", "solved", 8_000_000, 1500),
    ("A turn bot", "own_bots:tabulated", 2_000_000, 500),
    ("A bank rule", "own_bots:watchful", 1_000_000, 100),
    ("Any Python bot, through the engine", "own_bots:careful", 2000, 1),
)


def speed(home):
    """Neither program's rate counts its imports. Ours counts the filling of its tables.

    It returns the other program's rate.
    """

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
    return max(peer)


# Each match is played in a copy of one process, which has loaded the kernel and filled no table.
EVERY_GAME = """
import json, os, sys

import farkle

farkle.simulate(farkle.Rules(dice=2, target=100), ["myopic"], 1)
for bot, settings, loadouts, games in json.loads(sys.argv[1]):
    if not os.fork():
        rules = farkle.load_rules("classic", settings, target=10_000)
        found = farkle.simulate(rules, [bot] * 2, games, seed=1, jobs=1, loadouts=loadouts)
        print(found.games_per_second, flush=True)
        os._exit(0)
    if os.wait()[1]:
        sys.exit(1)
"""
BOTS = ("threshold:300", "chaser", "fussy", "myopic", "solved", "rookie")
FALLS = (
    "pits=500-1000,1500-2000,4500-5000,9000-10000",
    *(f"bump={how}" for how in (0, "swap", "last")),
    "farkle_penalty=last",
)
MANY_TABLES = ("exact_finish=true", "farkle_penalty=all")  # `solved` has one for each score


def every_game(home, peer):
    """For each house rule and for loadouts: the slowest of the other bots, and `rookie`."""
    for rule in dict.fromkeys((*RULES, *FALLS, "piggyback=true", "")):
        dice = () if rule else LOADOUTS
        many = [bot for bot in BOTS if dice or (bot == "solved" and rule in MANY_TABLES)]
        games = {bot: 1_000_000 if bot in many else 150_000 for bot in BOTS}
        matches = json.dumps([(bot, rule.split(), dice, games[bot]) for bot in BOTS])
        printed = run(sys.executable, "-c", EVERY_GAME, matches, FARKLE_HOME=home).stdout
        rates = dict(zip(BOTS, map(float, printed.split()), strict=True))
        for what, bots, least in (("The slowest bot", BOTS[:-1], 200), ("Rookie", BOTS[-1:], 100)):
            note = "; ".join(f"{bot} {rates[bot]:,.0f}/s over {games[bot]:,}" for bot in bots)
            ratio = min(map(rates.get, bots)) / peer
            what += f", {rule or 'six different dice a seat'}"
            yield Result(what, ratio, "x", at_least=least, note=note)


def perfect(home):
    """Whole processes, with the game still to be solved."""
    stick = yardstick(home)
    simulate(home, 5000, "--set", "keep_all=true", bots=["perfect"] * 2, games=1)  # compiles
    dice = [word for each in LOADOUTS for word in ("--loadout", each)]
    for what, words in (("piggyback", ["--set", "piggyback=true"]), ("loadouts", dice)):
        done, _ = simulate(home, 4000, *words, bots=["perfect"] * 2, games=1_000_000)
        what = f"A million perfect games to 4,000, with {what}"
        note = f"{done.seconds:.1f} s, {done.megabytes:.0f} MB; yardstick {stick:.2f} s"
        yield Result(what, done.seconds / stick, "x yardstick", at_most=10, note=note)


def measure():
    with tempfile.TemporaryDirectory() as folder:
        home = Path(folder)
        peer = yield from speed(home)
        yield from every_game(home, peer)
        yield from perfect(home)
