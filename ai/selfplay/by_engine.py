"""Games played move by move through the engine, which any bot can do."""

import sys
import threading
from collections.abc import Callable, Sequence
from concurrent.futures import Future, wait
from contextlib import redirect_stdout

import numpy as np

from ai.players.registry import built_in, make_bot
from ai.selfplay import seeding
from ai.selfplay.dice import roller, streams
from ai.selfplay.match import MOST_IDLE_TURNS, MOST_TURNS, Match, Results
from farkle.errors import FarkleError, IllegalAction
from farkle.game.actions import Bank, Keep, Roll
from farkle.game.engine import apply
from farkle.game.notation import spell, spell_dice
from farkle.game.state import Bot, State, new_game
from farkle.rooms.rollers import Roller
from farkle.text import printable

MOST_SECONDS_A_MOVE = 60.0

Watch = Callable[[tuple[str, State]], None]  # told who is about to move, and where

_global_chance = threading.Lock()


def _fault(name: str, state: State, fault: str) -> FarkleError:
    where = f"With {spell_dice(state.showing)} showing and {state.stake:,} at stake"
    return FarkleError(printable(f"{where}, the bot {name} {fault[:300]}."))


def _move(state: State, name: str, bot: Bot) -> State:
    try:
        move = bot(state)
    except (Exception, SystemExit) as error:  # a user's own bot can fail in any way
        if isinstance(error, FarkleError) and built_in(name):
            raise
        raise _fault(name, state, f"failed ({type(error).__name__}: {error})") from None
    if not isinstance(move, (Keep, Bank)):
        raise _fault(name, state, f"returned {move!r}, which is neither a Keep nor a Bank")
    try:
        return apply(state, move)[0]
    except (IllegalAction, TypeError) as refusal:
        why = str(refusal).rstrip(".")
        raise _fault(name, state, f"chose {spell(move)}, which was refused: {why}") from None


def _play(
    match: Match, state: State, seats: Sequence[tuple[str, Bot]], roll: Roller, watch: Watch
) -> tuple[State, int]:
    """The final state, and the turn in which someone reached the target."""
    highest, idle, decided = max(player.score for player in state.players), 0, 0
    while not state.winners:
        seat = state.seat
        decided += state.closer is None
        while True:
            state = apply(state, Roll(roll(state.dice_left)))[0]
            if state.showing:
                watch((seats[seat][0], state))
                state = _move(state, *seats[seat])
            if not state.stake:
                break
        score = state.players[seat].score
        highest, idle = (score, 0) if score > highest else (highest, idle + 1)
        if idle > MOST_IDLE_TURNS or decided > MOST_TURNS:
            raise match.endless()
    return state, decided


def _play_all(match: Match, games: range, watch: Watch) -> Results:
    start = new_game(match.rules, [f"Seat {n + 1}" for n in range(len(match.bots))])
    bots = [make_bot(name) for name in match.bots]
    own, scores, turns = not all(map(built_in, match.bots)), [], []
    for stream, seating in zip(streams(match.seed, games), match.seating(games), strict=True):
        luck = int(stream[0])
        if own:
            seeding.reseed(luck)
        for n, name in enumerate(match.bots):
            if built_in(name) == "rookie":
                bots[n] = make_bot(name, seed=luck + 2 + n)
        seats = [(match.bots[n], bots[n]) for n in seating.tolist()]
        final, decided = _play(match, start, seats, roller(stream), watch)
        scores.append([player.score for player in final.players])
        turns.append(decided)
    return Results(np.array(scores, np.int64), np.array(turns, np.int64))


def _supervised(match: Match, games: range) -> Results:
    """Play on a thread that can be left behind, since a user's bot may never return."""
    outcome: Future[Results] = Future()
    latest: list[tuple[str, State] | None] = [None]

    def play() -> None:
        try:
            outcome.set_result(_play_all(match, games, lambda now: latest.__setitem__(0, now)))
        except BaseException as error:
            outcome.set_exception(error)

    threading.Thread(target=play, daemon=True).start()
    seen, checks = latest[0], 0
    while not wait([outcome], MOST_SECONDS_A_MOVE / 100).done:
        seen, checks = latest[0], checks + 1 if latest[0] is seen else 0
        if checks >= 100 and seen and not built_in(seen[0]):
            raise _fault(*seen, f"took more than {MOST_SECONDS_A_MOVE:g} seconds over its move")
    return outcome.result()


def play_games(match: Match, numbers: range) -> Results:
    if all(map(built_in, match.bots)):
        return _play_all(match, numbers, lambda now: None)
    with _global_chance, redirect_stdout(sys.stderr):  # a bot's prints must not spoil the JSON
        return _supervised(match, numbers)
