"""The two workers that all of a server's tables share. Solves have one to themselves, so that no
table's bot waits for another table's solve."""

import logging
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import TypeVar

from ai.players import registry
from ai.players.checks import check_game, check_solvable
from ai.solver.grid import hold_to
from farkle.errors import BadInput, FarkleError
from farkle.game.actions import Decision
from farkle.game.state import Bot, State
from farkle.game.table import Seat, Table
from farkle.rooms.bot_runner import STAND_IN, checked_move, safe_move
from farkle.rooms.bot_spec import BotSpec
from farkle.rulebook.rules import Rules
from net.rooms.sheet import Query
from net.serve import limits
from net.serve.thinking import Thinking
from tui.phones import doubt_of, offered_bots
from tui.serve import jobs
from tui.serve.worker import SOLVE_BYTES, SOLVE_SECONDS, Worker
from tui.session.coaching import Coach

T = TypeVar("T")


class Pool:
    def __init__(self) -> None:
        hold_to(SOLVE_SECONDS, SOLVE_BYTES)
        self._quick = Worker(most_waiting=2 * limits.AWAKE, seconds=20, niceness=5)
        # The first solve must also compile the solver, and may be sharing its core.
        self._solver = Worker(most_waiting=32, seconds=180, niceness=19)
        self.thinking = Thinking(
            offered=offered_bots(STAND_IN),
            make_bot=_built_in_bot,
            think=self._think,
            check_game=_check_quickly,
            check_fully=self._check_fully,
            advise=self._advise,
            summarise=self._summarise,
            new_query=self._new_query,
        )

    async def close(self) -> None:
        await self._quick.close()
        await self._solver.close()

    async def _run(self, worker: Worker, work: Callable[[], T]) -> T:
        """Raises only FarkleError."""
        try:
            return await worker.run(work)
        except FarkleError:
            raise
        except Exception:
            logging.getLogger("farkle.serve").exception("a worker's job failed")
            raise FarkleError("The server could not work that out.") from None

    async def _solving_first(self, state: State, work: Callable[[], T]) -> T:
        found = await self._run(self._quick, partial(jobs.unless_unsolved, state, work))
        return await self._run(self._solver, work) if found is None else found

    async def _think(self, bot: Bot, state: State) -> tuple[Decision, str | None]:
        work = partial(checked_move, bot, state)
        try:
            if isinstance(bot, jobs.NamedBot) and registry.needs_solution(bot.name):
                return await self._solving_first(state, work)
            return await self._run(self._quick, work)
        except FarkleError as error:
            return safe_move(state), f"{state.player.name}'s bot plays safe. {error}"

    async def _advise(self, state: State, _: Callable[[float], None]) -> tuple[Decision, str]:
        return await self._solving_first(state, partial(jobs.hint, state))

    async def _summarise(self, table: Table) -> list[list[str]]:
        work = partial(jobs.summaries, table.setup, tuple(table.entries))
        return await self._run(self._solver, work)

    async def _check_fully(self, rules: Rules, seats: Sequence[Seat]) -> None:
        solves = any(seat.bot and registry.needs_solution(seat.bot) for seat in seats)
        if solves or rules.farkle_penalty:  # otherwise there is nothing to check
            await self._run(self._quick, partial(check_game, rules, seats))

    def _new_query(self) -> Query:
        coach = Coach()
        coach.check_total = partial(self._run, self._quick)
        return partial(doubt_of, coach)


def _built_in_bot(name: str) -> Bot:
    if BotSpec.parse(name).module or not registry.built_in(name):
        raise BadInput(f"A server seats only farkle's own bots: {', '.join(registry.BOT_NAMES)}.")
    registry.make_bot(name)  # refuses wrong settings
    return jobs.NamedBot(name)


def _check_quickly(rules: Rules, seats: Sequence[Seat]) -> None:
    """As if the dice were fair: sizing up a game with weighted ones is a job for a worker."""
    check_solvable(rules, [replace(seat, loadout=()) for seat in seats])
