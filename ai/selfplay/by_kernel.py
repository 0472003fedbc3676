"""Games played by the kernel, which is handed each answer as it comes to need it."""

from functools import lru_cache, partial
from typing import cast, get_args

import numpy as np

from ai.compute.arrays import Ints
from ai.players.chance import STATES
from ai.players.policy import Policy
from ai.selfplay import arrays, by_engine, kernel
from ai.selfplay.arrays import KernelRules, Policies, Records, Rookies
from ai.selfplay.by_engine import Watch
from ai.selfplay.dice import streams
from ai.selfplay.lanes import play_usual_throws
from ai.selfplay.match import MOST_IDLE_TURNS, MOST_TURNS, Match, Results, bot_seed
from ai.selfplay.policy_arrays import PolicyArray, TurnBotArray, merged_kinds, rookie_habits, throws
from ai.turn.turn import most_dice_left
from farkle.game.state import MOST_SEATS
from farkle.rulebook.odds import point_step
from farkle.rulebook.rules import Ending, Rules

Array = PolicyArray | TurnBotArray | None

_NO_ROOKIES = Rookies(np.zeros((0, 0), np.int32), np.zeros(0), np.zeros((0, 0), np.int64))
_NO_CELLS = np.zeros((0, 0, 0), np.uint8)
_NO_PLANS = arrays.Plans(
    np.zeros((0, 0), np.int32),
    np.zeros(0, np.bool_),
    np.zeros(0, np.float32),
    np.zeros(0, np.int64),
)


def _terms(rules: Rules) -> KernelRules:
    derived = {
        "step": point_step(rules),
        "ending": get_args(Ending).index(rules.ending),
        "most_turns": MOST_TURNS,
        "most_idle_turns": MOST_IDLE_TURNS,
        "bankable": most_dice_left(rules),
    }
    return KernelRules(
        *(derived[k] if k in derived else getattr(rules, k) for k in KernelRules._fields)
    )


@lru_cache(maxsize=256)
def _policy_array(rules: Rules, policy: Policy) -> PolicyArray:
    return PolicyArray(rules, policy)


@lru_cache(maxsize=256)
def _turn_bot_arrays(run: int) -> dict[int, TurnBotArray]:
    return {}


def _played_as(match: Match, place: int) -> tuple[int, Array]:
    """A bot's style, and its array of moves if it has one."""
    kind, name = match.kinds[place], match.bots[place]
    if kind in ("rookie", "perfect"):
        return arrays.ROOKIE if kind == "rookie" else arrays.PLANNED, None
    if kind:
        policy = cast(Policy, match.bot(place))
        style = arrays.WATCHFUL if policy.reads_the_table else arrays.SOLITARY
        return style, _policy_array(match.rules, policy)
    known = _turn_bot_arrays(match.run)
    same = [(label, id(match.functions.get(n))) for n, label in enumerate(match.bots)]
    place = same.index(same[place])  # a bot in two seats is asked once
    if place not in known:
        known[place] = TurnBotArray(match.rules, name, match.bot(place))
    return arrays.TURN_BOT, known[place]


def _new_games(match: Match, numbers: range) -> tuple[Records, Records]:
    game, row = np.zeros(1, arrays.GAME), np.zeros((1, len(match.bots)), arrays.PLAYER)
    row["score"][:, 1:] = match.rules.head_start
    game["round"], game["closer"], game["plan"], game["highest"] = 1, -1, -1, row["score"].max()
    game["dice_left"] = match.rules.dice
    # Copied as plain words, which numpy does far faster than records.
    games = np.tile(game.view(np.int64), len(numbers)).view(arrays.GAME)
    seats = np.tile(row.view(np.int64), (len(numbers), 1)).view(arrays.PLAYER)
    games["dice"] = streams(match.seed, numbers)
    seats["bot"] = match.seating(numbers)
    return games, seats


def _rookies(match: Match, games: Records) -> Rookies:
    if "rookie" not in match.kinds:
        return _NO_ROOKIES
    seeds = [bot_seed(games["dice"][:, 0], place) % STATES for place in range(len(match.bots))]
    return Rookies(*rookie_habits(match.rules), np.column_stack(seeds).astype(np.int64))


def _supply(array: PolicyArray | TurnBotArray, rows: int, needs: Ints, watch: Watch) -> bool:
    """Give stopped games what they need of an array of so many rows. False if it can't grow."""
    if places := set(needs[needs >= 0].tolist()):
        array.fill(sorted(places), watch)
    return not (needs == arrays.OFF_THE_TABLE).any() or array.outgrow(rows)


def _play_batch(match: Match, numbers: range, watch: Watch) -> Results:
    rules, terms, plans = match.rules, _terms(match.rules), _NO_PLANS
    styles, bot_arrays = zip(*(_played_as(match, n) for n in range(len(match.bots))), strict=True)
    games, seats = _new_games(match, numbers)
    kinds, rookies = throws(rules)[0], _rookies(match, games)
    every_throw = throws(rules, merged=False)[0] if max(styles) >= arrays.TURN_BOT else kinds
    if arrays.PLANNED in styles:
        from ai.selfplay.perfect_arrays import planning

        planner = planning(rules, len(match.bots))
        plans = planner.plans
    if all(bot_arrays):
        own = np.arange(len(every_throw.most), dtype=np.uint16)
        merged = own if every_throw is kinds else merged_kinds(rules)
        bots = [(a.cells, own if isinstance(a, TurnBotArray) else merged) for a in bot_arrays]
        play_usual_throws(terms, every_throw, bots, games, seats)
    stopped, waiting = games["stopped"], np.arange(len(games), dtype=np.int64)
    while len(waiting):
        cells = [array.cells if array else _NO_CELLS for array in bot_arrays]
        cells += [_NO_CELLS] * (MOST_SEATS - len(cells))
        policies = Policies(tuple(cells), np.array(styles, np.int64), every_throw, rookies)
        kernel.advance(terms, kinds, policies, plans, games, seats, waiting)
        waiting = waiting[stopped[waiting] != arrays.OVER]
        if (stopped[waiting] == arrays.ENDLESS).any():
            raise match.endless()
        movers = seats["bot"][waiting, games["seat"][waiting]]
        if len(unplanned := waiting[policies.styles[movers] == arrays.PLANNED]):
            games["plan"][unplanned], plans = planner.provide(games[unplanned], seats[unplanned])
        for bot, array in enumerate(bot_arrays):
            its = waiting[movers == bot]
            if array and not _supply(array, len(cells[bot]), stopped[its], watch):
                for index in its[stopped[its] == arrays.OFF_THE_TABLE].tolist():
                    scores, turns = by_engine.play_games(match, numbers[index : index + 1])
                    seats["score"][index], games["decided"][index] = scores[0], turns[0]
                    stopped[index] = arrays.OVER
        waiting = waiting[stopped[waiting] != arrays.OVER]
    return Results(seats["score"], games["decided"])


def play_games(match: Match, numbers: range) -> Results:
    """Only for a match that is `in_kernel`."""
    if unknown := match.unknown_to_arrays:
        raise ValueError(f"The kernel does not know {', '.join(unknown)}.")
    if all(match.kinds):
        return _play_batch(match, numbers, lambda thinking: None)
    return by_engine.supervised(partial(_play_batch, match, numbers))
