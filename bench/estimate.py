"""The estimate of win chances: how far off it is, and how quick.

An error is that of one seat's chance as a turn starts, at positions drawn from whole games.
"""

import os
import tempfile
import time
from random import Random
from statistics import median
from unittest.mock import patch

import numpy as np

from ai.chances.contest import turn_start
from ai.chances.everyone import win_chances
from ai.chances.fetch import prepare
from ai.chances.planners import estimate_for
from ai.chances.plans import Plan
from ai.coaching.advice import advice
from ai.coaching.review import judged
from ai.players.registry import make_bot
from bench.measure import Result
from bench.play_outs import PlayOuts
from farkle import load_rules, new_game
from tests.kit import play_out, table_for

# The rules, the players, and how many positions.
SOLVED = (
    ("classic target=4000", 3, 200),
    ("box target=2000", 3, 100),
    ("classic target=2000 pits=500-1000,1500-2000", 3, 100),
    ("classic target=2000 exact_finish=true", 3, 100),
    ("classic target=2000 piggyback=true", 3, 100),
    ("classic target=2000 bump=0", 2, 100),
    ("classic target=2000 bump=swap", 2, 100),
)
# And then the play-outs from each position.
PLAYED_OUT = (
    ("classic target=4000", 4, 150, 200),
    ("classic target=4000", 8, 150, 150),
    ("box target=4000", 6, 60, 100),
    ("party target=4000", 8, 40, 100),
    ("classic target=10000", 6, 40, 60),
    ("classic target=4000", 20, 30, 100),
    ("classic rounds=6", 4, 40, 150),
    ("facebook target=4000", 5, 40, 100),
    ("greed ending=finish-round", 5, 40, 60),
)
PLAYED_AGAIN, TIMES_MORE = 3, 8  # the worst positions get new play-outs, so noise doesn't pick one


def start_of(words, players):
    preset, *settings = words.split()
    return new_game(load_rules(preset, settings), [str(seat) for seat in range(players)])


def game(rules, bots, seed):
    table = table_for(rules, [str(seat) for seat in range(len(bots))], kind="score")
    return play_out(table, [make_bot(bot) for bot in bots], seed)


def estimated(state):
    return np.roll(Plan(turn_start(state), 0, estimate_for(state)).chances(state), state.seat)


def off_by(what, mean, worst, *, has_target, note):
    most_mean, most = (1, 3) if has_target else (None, None)
    yield Result(f"Mean error, {what}", 100 * mean, "points", at_most=most_mean, note=note)
    yield Result(f"Worst error, {what}", 100 * worst, "points", at_most=most)


def against_solved(words, players, count):
    prepare(start := start_of(words, players), patient=True)
    states, seed = {}, 0
    while len(states) < count:
        moves = game(start.rules, ["perfect"] * players, seed := seed + 1).moves
        ends = (move.after for move in moves if move.ends_turn)
        states |= dict.fromkeys(state for state in ends if state.phase == "chance")
    errors = np.abs([estimated(state) - win_chances(state) for state in states])
    what, note = f"{players} players, {words}", f"{len(states)} positions, against the solution"
    yield from off_by(what, errors.mean(), errors.max(), has_target=False, note=note)


def against_play_outs(words, players, count, games):
    start = start_of(words, players)
    played = PlayOuts(start.rules, players, seed=7)
    states = Random(7).sample(list(dict.fromkeys(played.positions(start, 40))), count)
    guesses = np.array([estimated(state) for state in states])
    errors = np.abs(guesses - played.chances(states, guesses, games)[0])
    worst = np.argsort(-errors.max(axis=1))[:PLAYED_AGAIN]
    won, noise = played.chances([states[n] for n in worst], guesses[worst], games * TIMES_MORE)
    errors[worst] = np.abs(guesses[worst] - won)
    note = f"{count} positions; the worst have a standard error of {100 * noise.max():.2f} or less"
    what = f"{players} players, {words}"
    yield from off_by(what, errors.mean(), errors.max(), has_target=players <= 8, note=note)


def speed(words, players):
    rules, times = start_of(words, players).rules, []
    table = game(rules, ["solved"] * players, 1)
    choices = [move.before for move in table.moves if move.before.phase == "choice"]
    for state in choices[:: len(choices) // 20]:  # each in a new turn
        began = time.process_time()
        advice(state)
        times.append(1000 * (time.process_time() - began))
    what, note = f"{players} players, {words}", f"the first, which makes tables: {times[0]:.0f} ms"
    yield Result(f"A hint, {what}", median(times), "ms", at_most=50, note=note)
    began = time.process_time()
    judged(table)
    seconds, note = time.process_time() - began, f"{len(table.moves):,} moves"
    yield Result(f"A review, {what}", seconds, "s", at_most=10, note=note)


def measure():
    with tempfile.TemporaryDirectory() as home, patch.dict(os.environ, FARKLE_HOME=home):
        for words in ("classic target=10000", "box"):
            yield from speed(words, 20)
        for row in SOLVED:
            yield from against_solved(*row)
        for row in PLAYED_OUT:
            yield from against_play_outs(*row)
