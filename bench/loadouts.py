"""`farkle loadout` beside the yardstick, and how often its unproven search finds the true best."""

import json
import random
import tempfile
from pathlib import Path

from ai.loadouts.best import best_loadouts
from bench.measure import FARKLE, Result, run
from bench.solver import yardstick
from farkle import load_rules
from farkle.rulebook.dice import Die
from farkle.storage.catalogue import catalogue

RULES = load_rules("kcd2")
KINDS = list(
    {each.die.chances: each.die for each in catalogue(RULES) if not each.die.fair}.values()
)
INVENTORIES = 40


def commands(folder):
    stick = yardstick(folder)

    def loadout(inventory):
        words = inventory, "--rules", "kcd2", "--json"
        return run(FARKLE, "loadout", *words, FARKLE_HOME=folder / "home")

    loadout("odd, devil")  # compiles
    # Dice that are nearly alike leave the bound the least to rule out.
    alike = [":".join("11" if n >> face & 1 else "10" for face in range(6)) for n in range(1, 21)]
    for what, inventory, at_most, searched in (
        ("20 different dice", ",".join(die.name for die in KINDS[:20]), 6, 60_460),
        ("20 dice that are nearly alike", ",".join(alike), 6, 60_460),
        ("the whole catalogue, unproven", "all", 10, None),
    ):
        done = loadout(inventory)
        tried = json.loads(done.stdout)["searched"]
        assert searched in (tried, None), tried
        note = f"{tried:,} loadouts in {done.seconds:.2f} s; yardstick {stick:.2f} s"
        ratio = done.seconds / stick
        yield Result(f"The best of {what}, to 4,000", ratio, "x yardstick", at_most, note=note)
        yield Result("Its memory", done.megabytes, "MB", at_most=500)


def inventory(chance):
    """Half are from the catalogue, and half have lopsided dice that score only in company."""
    if chance.random() < 0.5:
        kinds = chance.sample(KINDS, 12)
    else:
        weights = [[chance.choice([1, 1, 1, 2, 4, 12]) for _ in range(6)] for _ in range(12)]
        kinds = [Die(f"Die {n}", tuple(each)) for n, each in enumerate(weights)]
    return [die for die in kinds for _ in range(chance.choice([1, 1, 2, 3, 6]))]


def searching():
    chance, found, tried, possible = random.Random(1), 0, 0, 0
    for _ in range(INVENTORIES):
        dice = inventory(chance)
        quick, whole = (
            best_loadouts(RULES, dice, top=1, exhaustive=each) for each in (False, True)
        )
        found += quick.loadouts[0].expected >= whole.loadouts[0].expected - 1e-9
        tried, possible = tried + quick.searched, possible + whole.searched
    note = f"{found} of {INVENTORIES} inventories, trying {tried:,} of {possible:,} loadouts"
    share = 100 * found / INVENTORIES
    yield Result("The unproven search finds the true best", share, "%", at_least=95, note=note)


def measure():
    with tempfile.TemporaryDirectory() as name:
        yield from commands(Path(name))
    yield from searching()
