"""The coach's speed, and the review's claims over more games than a test can afford."""

import os
import tempfile
from dataclasses import replace
from itertools import cycle, product
from pathlib import Path
from statistics import fmean, stdev
from unittest.mock import patch

from ai.coaching.review import GRADES, judged
from ai.players.registry import make_bot
from bench.measure import FARKLE, Result, run
from bench.solver import yardstick
from farkle import PRESETS, load_rules
from farkle.storage import record
from tests.kit import play_out, table_for

BOTS = ("perfect", "solved", "myopic", "threshold:300", "rookie")
ENDINGS = ("instant", "last-turn", "finish-round")
GAMES = 200


def game(rules, bots, seed):
    return play_out(table_for(rules), [make_bot(bot, seed=seed) for bot in bots], seed)


def speed(folder):
    for preset in ("classic", "zilch"):
        path = folder / f"{preset}.jsonl"
        path.write_bytes(record.encode(game(load_rules(preset, target=10_000), BOTS[-2:], 1)))
        run(FARKLE, "review", path)  # solves the game
        took = sorted(run(FARKLE, "review", path).seconds for _ in range(3))[1]
        yield Result(f"Review a {preset} game to 10,000, cached", took, "s", at_most=2)


def cheat_sheets(folder):
    unit = yardstick(folder)
    five, one = "scoring.single_five=51", "scoring.single_one=100000"
    for settings, most in ([five], 0.3), ([one], 0.3), ([one, "scoring.single_five=1"], 1):
        flags = [f"--set={setting}" for setting in settings]
        took = sorted(run(FARKLE, "strategy", *flags).seconds for _ in range(3))[1]
        note = f"{took:.2f} s against {unit:.2f} s"
        what = f"strategy with {' and '.join(settings)}"
        yield Result(what, took / unit, "x yardstick", at_most=most, note=note)


def accounts():
    worst = 0.0
    for seed, (preset, ending) in zip(range(GAMES), cycle(product(PRESETS.values(), ENDINGS))):
        rules = replace(preset, target=3000, ending=ending)
        me, rival = judged(game(rules, [BOTS[seed % 5], BOTS[seed // 5 % 5]], seed)).players
        swing = (me.luck - rival.luck) - (me.error - rival.error)
        worst = max(worst, abs(me.result - me.start - swing))
    what = f"Most that luck and error leave unexplained, in {GAMES} games"
    yield Result(what, worst * 1e6, "millionths", at_most=100)


def grades():
    rules, luck = load_rules("classic", target=10_000), []
    for n, bot in enumerate(BOTS):
        seeds = range(n * GAMES, (n + 1) * GAMES)
        cards = [judged(game(rules, [bot, "perfect"], seed)).players[0] for seed in seeds]
        luck += [card.luck for card in cards]
        graded = sorted((card.grade for card in cards if card.grade), key=GRADES.index)
        usual = graded[len(graded) // 2]
        note = f"accuracy {fmean(card.accuracy for card in cards):.1%}, median grade {usual}"
        error, most = 100 * fmean(card.error for card in cards), 0 if bot == "perfect" else None
        yield Result(f"Error a game, {bot} against perfect", error, "points", most, note=note)
    mean, spread = fmean(luck), stdev(luck) / len(luck) ** 0.5
    what, note = f"Mean luck over {len(luck):,} games", f"{mean:+.4f}, standard error {spread:.4f}"
    yield Result(what, abs(mean) / spread, "standard errors", at_most=2, note=note)


def measure():
    with tempfile.TemporaryDirectory() as name, patch.dict(os.environ, FARKLE_HOME=name):
        yield from cheat_sheets(Path(name))
        yield from speed(Path(name))
        yield from accounts()
        yield from grades()
