"""That each of the ladder's rivals beats the one below, in the ladder's own game."""

import os
import tempfile
from itertools import pairwise
from unittest.mock import patch

from ai.players.registry import needs_solution
from bench.measure import Result
from farkle import simulate
from farkle.rooms.rivals import LADDER, LADDER_RULES

GAMES, PERFECT_GAMES = 1500, 500  # for each pair, with the seats taken in turn


def measure():
    with tempfile.TemporaryDirectory() as home, patch.dict(os.environ, FARKLE_HOME=home):
        for below, rival in pairwise(LADDER):
            bots = [rival.trade, below.trade]
            games = PERFECT_GAMES if needs_solution(rival.trade) else GAMES
            upper = simulate(LADDER_RULES, bots, games, seed=1).players[0]
            low, high = upper.interval
            note = f"wins {upper.win_rate:.1%} of {games:,}; 95% interval {low:.1%} to {high:.1%}"
            what = f"{rival.name} beats {below.name}: the least win rate within the margin"
            yield Result(what, 100 * low, "%", at_least=50, note=note)
