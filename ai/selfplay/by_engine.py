"""Games played move by move through the engine, which any bot can do."""

import threading
from collections.abc import Callable
from concurrent.futures import CancelledError, Future, wait
from functools import partial
from typing import TypeVar

import numpy as np

from ai.players.registry import BUILT_IN
from ai.selfplay import seeding
from ai.selfplay.dice import Thrower, streams, thrower
from ai.selfplay.match import MOST_IDLE_TURNS, MOST_TURNS, Match, Results
from farkle.errors import FarkleError, IllegalAction
from farkle.game.actions import Bank, Keep
from farkle.game.engine import apply, choose
from farkle.game.notation import spell, spell_dice
from farkle.game.state import Bot, State
from farkle.text import printable

MOST_SECONDS_A_MOVE = 60.0
_MOVES = (Keep, Bank)

Watch = Callable[[tuple[str, State] | None], None]  # told which user's bot is thinking, and where
T = TypeVar("T")


def fault(name: str, state: State, what: str) -> FarkleError:
    where = f"With {spell_dice(state.showing)} showing and {state.stake:,} at stake"
    if state.offer:
        where = f"With {state.offer.stake:,} on offer"
    return FarkleError(printable(f"{where}, the bot {name} {what[:300]}."))


def failure(name: str, state: State, error: BaseException) -> FarkleError:
    return fault(name, state, f"failed ({type(error).__name__}: {error})")


def make_move(state: State, name: str, move: object) -> State:
    """Raises FarkleError, naming the bot, unless its move is legal."""
    if not isinstance(move, _MOVES):
        raise fault(name, state, f"returned {move!r}, which is neither a Keep nor a Bank")
    try:
        return apply(state, move)[0]
    except (IllegalAction, TypeError) as refusal:
        why = str(refusal).rstrip(".")
        raise fault(name, state, f"chose {spell(move)}, which was refused: {why}") from None


def supervised(work: Callable[[Watch], T]) -> T:
    """Work on a thread that can be left behind, since a user's bot may never return."""
    outcome: Future[T] = Future()
    latest: tuple[str, State] | None = None
    abandoned = False

    def watch(thinking: tuple[str, State] | None) -> None:
        nonlocal latest
        latest = thinking
        if abandoned:
            raise CancelledError

    def run() -> None:
        try:
            outcome.set_result(work(watch))
        except BaseException as error:
            outcome.set_exception(error)

    thread = threading.Thread(target=run, daemon=True)
    try:
        thread.start()
        seen, checks = latest, 0
        while not wait([outcome], MOST_SECONDS_A_MOVE / 200).done:
            seen, checks = latest, checks + 1 if latest is seen else 0
            if checks >= 200 and seen:
                raise fault(*seen, f"took more than {MOST_SECONDS_A_MOVE:g} seconds over its move")
        return outcome.result()
    finally:
        abandoned = True
        wait([outcome], 0.5)  # so that it draws on `random` no more


class _Game:
    """One game, from its first throw to its last."""

    def __init__(self, match: Match, state: State, throw: Thrower, watch: Watch) -> None:
        self._match, self._throw, self._watch = match, throw, watch
        self.state = state
        self.turns = self.decided = 0  # in all, and until someone reached the target

    def play(self, seats: list[tuple[str, Bot, bool]]) -> None:
        """Each seat has a name and a bot, and says whether that is a user's own."""
        highest, idle = max(player.score for player in self.state.players), 0
        while not self.state.winners:
            seat = self.state.seat
            self.turns += 1
            self.decided += self.state.closer is None
            self._take_turn(*seats[seat])
            score = self.state.players[seat].score
            highest, idle = (score, 0) if score > highest else (highest, idle + 1)
            if idle > MOST_IDLE_TURNS or self.decided > MOST_TURNS:
                raise self._match.endless()

    def _take_turn(self, name: str, bot: Bot, own: bool) -> None:
        state, throw, watch = self.state, self._throw, self._watch
        seat, round_ = state.seat, state.round
        while state.seat == seat and state.round == round_ and not state.winners:
            if not (offered := state.offer):
                state = apply(state, throw(state))[0]
                if not state.showing:  # a farkle
                    break
            watch((name, state) if own else None)
            try:
                move = choose(bot, state) if offered else bot(state)
            except (Exception, SystemExit) as error:  # a user's own bot can fail in any way
                if not own:
                    raise
                raise failure(name, state, error) from error
            state = apply(state, move)[0] if offered else make_move(state, name, move)
        self.state = state


def _play_all(match: Match, games: range, watch: Watch) -> Results:
    kinds, rows = match.kinds, []
    bots = [match.bot(place) for place in range(len(kinds))]
    starts = [match.start(first) for first in range(len(kinds))]
    by_chance = [n for n, kind in enumerate(kinds) if kind and BUILT_IN[kind].random]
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
    if all(match.kinds):
        return _play_all(match, numbers, lambda thinking: None)
    with seeding.borrowed():
        return supervised(partial(_play_all, match, numbers))
