"""Games played move by move through the engine, which any bot can do."""

from collections.abc import Callable
from concurrent.futures import CancelledError, Future, wait
from contextlib import nullcontext
from functools import partial
from typing import TypeVar

import numpy as np

from ai.players.turn_bot import TurnBot
from ai.selfplay import seeding
from ai.selfplay.dice import Thrower, streams, thrower
from ai.selfplay.match import Match, Results, gives_up, idle_turns
from ai.selfplay.own_bots import Asked, CheckedTurnBot, fail, fault, make_move
from farkle.game.bot_faults import ANY_FAILURE
from farkle.game.engine import apply, choose
from farkle.game.state import Bot, State
from farkle.threads import on_a_thread

MOST_SECONDS_A_MOVE = 60.0

Watch = Callable[[tuple[str, Asked] | None], None]  # told which user's bot is thinking, and where
T = TypeVar("T")


def supervised(match: Match, work: Callable[[Watch], T]) -> T:
    """A user's bot may never return, so its games are on a thread that can be left behind."""
    if all(match.kinds):
        return work(lambda thinking: None)
    outcome: Future[T] = Future()  # stands in, if Ctrl-C comes while the thread starts
    latest: tuple[str, Asked] | None = None
    abandoned = False

    def watch(thinking: tuple[str, Asked] | None) -> None:
        nonlocal latest
        latest = thinking
        if abandoned:
            raise CancelledError

    try:
        outcome = on_a_thread(lambda: work(watch))
        seen, checks = latest, 0
        while not wait([outcome], MOST_SECONDS_A_MOVE / 200).done:
            seen, checks = latest, checks + 1 if latest is seen else 0
            if checks >= 200 and seen:
                raise fault(*seen, f"took more than {MOST_SECONDS_A_MOVE:g} seconds over its move")
        return outcome.result()
    finally:
        abandoned = True
        wait([outcome], 0.5)  # let the thread stop before `random` is given back


class _Game:
    """One game, from its first throw to its last."""

    def __init__(self, match: Match, state: State, throw: Thrower, watch: Watch) -> None:
        self._match, self._throw, self._watch = match, throw, watch
        self.state = state
        self.turns = self.decided = 0  # in all, and until someone reached the target

    def play(self, seats: list[tuple[str, Bot, bool]]) -> None:
        """Each seat has a name and a bot, and says whether that is a user's own."""
        state, idle = self.state, 0
        highest = max(player.score for player in state.players)
        while not state.winners:
            seat = state.seat
            self.turns += 1
            self.decided += state.closer is None
            name, bot, own = seats[seat]
            state = self._turn(state, name, bot, own)
            score = state.players[seat].score
            idle, highest = idle_turns(idle + 1, score, highest), max(highest, score)
            if gives_up(idle, self.decided):
                raise self._match.endless()
        self.state = state

    def _turn(self, state: State, name: str, bot: Bot, own: bool) -> State:
        throw, watch = self._throw, self._watch
        seat, round_ = state.seat, state.round
        while state.seat == seat and state.round == round_ and not state.winners:
            if not (offered := state.offer):
                state = apply(state, throw(state))[0]
                if not state.showing:  # a farkle
                    break
            watch((name, state) if own else None)
            try:
                move = choose(bot, state) if offered else bot(state)
            except ANY_FAILURE as error:
                if not own:
                    raise
                fail(name, state, error)
            state = make_move(state, name, move)
        return state


def _checked(name: str, bot: Bot) -> Bot:
    return CheckedTurnBot(name, bot) if isinstance(bot, TurnBot) else bot


def _play_all(match: Match, games: range, watch: Watch) -> Results:
    kinds, rows = match.kinds, []
    bots = [_checked(name, match.bot(place)) for place, name in enumerate(match.bots)]
    starts = [match.start(first) for first in range(len(kinds))]
    by_chance = match.by_chance
    seatings, source = match.seating(games).tolist(), np.random.SFC64(0)
    for stream, seating in zip(streams(match.seed, games), seatings, strict=True):
        luck = int(stream[0])
        watch(None)
        if None in kinds:
            seeding.reseed(luck)
        for place in by_chance:
            bots[place] = match.bot(place, luck)
        game = _Game(match, starts[seating[0]], thrower(stream, source), watch)
        game.play([(match.bots[n], bots[n], kinds[n] is None) for n in seating])
        winners = sum(1 << seat for seat in game.state.winners)
        rows.append([game.decided, winners, game.turns, *(p.score for p in game.state.players)])
    table = np.array(rows, np.int64)
    return Results(table[:, 3:], *table.T[:3])


def play_games(match: Match, numbers: range) -> Results:
    """Only here may a user's bot use chance: the kernel remembers an answer for every game."""
    with nullcontext() if all(match.kinds) else seeding.borrowed():
        return supervised(match, partial(_play_all, match, numbers))
