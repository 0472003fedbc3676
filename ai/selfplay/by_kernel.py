"""Games played by the kernel, which is handed each answer as it comes to need it."""

from functools import lru_cache
from typing import get_args

import numpy as np

from ai.players.registry import make_bot
from ai.points.policy import Policy
from ai.selfplay import arrays, by_engine, kernel
from ai.selfplay.arrays import Ints, Policies, Records, Terms
from ai.selfplay.dice import streams
from ai.selfplay.match import MOST_IDLE_TURNS, MOST_TURNS, Match, Results, as_played
from ai.selfplay.policy_arrays import PolicyArray, throws
from farkle.game.state import MOST_SEATS
from farkle.rulebook.odds import point_step
from farkle.rulebook.rules import Ending, Rules

_NO_CELLS = np.zeros((0, 0, 0), np.uint8)
_NO_PLANS = arrays.Plans(
    np.zeros((0, 0), np.int32),
    np.zeros(0, np.bool_),
    np.zeros(0, np.float32),
    np.zeros(0, np.int64),
)


def _terms(rules: Rules) -> Terms:
    derived = {
        "step": point_step(rules),
        "ending": get_args(Ending).index(rules.ending),
        "most_turns": MOST_TURNS,
        "most_idle_turns": MOST_IDLE_TURNS,
    }
    return Terms(*(derived[k] if k in derived else getattr(rules, k) for k in Terms._fields))


@lru_cache(maxsize=256)
def _array(rules: Rules, name: str) -> PolicyArray | None:
    """None for `perfect`, which has plans instead."""
    bot = make_bot(name)
    return PolicyArray(rules, bot) if isinstance(bot, Policy) else None


def _style(array: PolicyArray | None) -> int:
    if array is None:
        return arrays.PLANNED
    return arrays.WATCHFUL if array.bot.reads_the_table else arrays.SOLITARY


def _policies(bot_arrays: list[PolicyArray | None]) -> Policies:
    cells = [array.cells if array else _NO_CELLS for array in bot_arrays]
    cells += [_NO_CELLS] * (MOST_SEATS - len(bot_arrays))
    return Policies(tuple(cells), np.array([_style(array) for array in bot_arrays], np.int64))


def _new_games(match: Match, numbers: range, bots: Ints) -> tuple[Records, Records]:
    game, row = np.zeros(1, arrays.GAME), np.zeros((1, len(match.bots)), arrays.PLAYER)
    row["score"][:, 1:] = match.rules.head_start
    game["round"], game["closer"], game["plan"], game["highest"] = 1, -1, -1, row["score"].max()
    games, seats = game.repeat(len(numbers)), row.repeat(len(numbers), axis=0)
    games["dice"], seats["bot"] = streams(match.seed, numbers), bots
    return games, seats


def play_games(match: Match, numbers: range) -> Results:
    rules, names = match.rules, list(dict.fromkeys(match.bots))
    bot_arrays = [_array(rules, as_played(name, len(match.bots))) for name in names]
    bots = np.array([names.index(name) for name in match.bots], np.int64)
    games, seats = _new_games(match, numbers, bots[match.seating(numbers)])
    waiting, terms, plans = np.arange(len(numbers), dtype=np.int64), _terms(rules), _NO_PLANS
    if None in bot_arrays:
        from ai.selfplay.perfect_arrays import planning

        planner = planning(rules, len(match.bots))
        plans = planner.plans
    stopped = games["stopped"]
    while len(waiting):
        policies = _policies(bot_arrays)
        kernel.advance(terms, throws(rules)[0], policies, plans, games, seats, waiting)
        waiting = waiting[stopped[waiting] != arrays.OVER]
        movers, needs = seats["bot"][waiting, games["seat"][waiting]], stopped[waiting]
        if (needs == arrays.ENDLESS).any():
            raise match.endless()
        if len(unplanned := waiting[policies.styles[movers] == arrays.PLANNED]):
            games["plan"][unplanned], plans = planner.provide(games[unplanned], seats[unplanned])
        for bot, array in enumerate(bot_arrays):
            if not array or not len(waiting):
                continue
            array.fill(set(needs[(movers == bot) & (needs >= 0)].tolist()))
            beyond = waiting[(movers == bot) & (needs == arrays.OFF_THE_TABLE)]
            if len(beyond) and not array.outgrow(len(policies.cells[bot])):
                for index in beyond.tolist():
                    scores, turns = by_engine.play_games(match, numbers[index : index + 1])
                    seats["score"][index], games["decided"][index] = scores[0], turns[0]
                stopped[beyond] = arrays.OVER
        waiting = waiting[stopped[waiting] != arrays.OVER]
    return Results(seats["score"], games["decided"])
