"""The three workers that all of a server's tables share. Ordinary bots have one to themselves, and
so have solves and other long jobs, so that no table's bot waits for what another table asks."""

import asyncio
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from typing import TypeVar

from ai.players import registry
from ai.players.checks import check_game, checks_for
from ai.solver.grid import hold_to
from farkle.errors import BadInput, FarkleError
from farkle.game.actions import Decision
from farkle.game.state import Bot, State
from farkle.game.table import USUAL_BOT, Seat, Table
from farkle.rooms.bot_runner import checked_move, played_safe
from farkle.rooms.bot_spec import BotSpec
from farkle.rulebook.dice import all_ordinary
from farkle.rulebook.presets import preset_name
from farkle.rulebook.rules import Rules
from farkle.rulebook.verdicts import Check, check_once
from net.serve import limits, log
from net.serve.thinking import Thinking
from net.wire.limits import Allowance
from tui.phones import offered_bots, summarising
from tui.serve import jobs
from tui.serve.worker import SOLVE_BYTES, SOLVE_SECONDS, TooMuch, Worker, within
from tui.session.coaching import Coach

T = TypeVar("T")

_QUICK = 2.0  # seconds of work, past which a job is a long one


class Pool:
    def __init__(self) -> None:
        hold_to(SOLVE_SECONDS, SOLVE_BYTES)
        self._for_bots = Worker(most_waiting=2 * limits.AWAKE, seconds=30, niceness=5)
        self._for_quick = Worker(most_waiting=2 * limits.AWAKE, seconds=30, niceness=10)
        # The first solve must also compile the solver, and may be sharing its core.
        self._for_long = Worker(most_waiting=32, seconds=180, niceness=19)
        self._offered = offered_bots(USUAL_BOT)

    def thinking(self) -> Thinking:
        """For one table."""
        table, coach = _TablesJobs(self._for_bots, self._for_quick, self._for_long), Coach()
        coach.check_total = table.check_total
        return Thinking(
            offered=self._offered,
            make_bot=_built_in_bot,
            think=table.think,
            check_game=_check_game,
            judge=table.judge,
            advise=table.advise,
            summarise=table.summarise,
            query=coach.doubt,
        )

    async def close(self) -> None:
        for worker in (self._for_bots, self._for_quick, self._for_long):
            await worker.close()


async def _run(worker: Worker, work: Callable[[], T]) -> T:
    """Raises only FarkleError."""
    try:
        return await worker.run(work)
    except FarkleError:
        raise
    except Exception:
        log.exception("a worker's job failed")
        raise FarkleError("The server could not work that out.") from None


class _TablesJobs:
    """A table has one quick job at a time. Once one proves slow, its later jobs count as long.
    Its checks take turns of their own, since a guest at the door can't wait for anyone's solve."""

    def __init__(self, for_bots: Worker, for_quick: Worker, for_long: Worker) -> None:
        self._for_bots, self._for_quick, self._for_long = for_bots, for_quick, for_long
        self._turn, self._slow = asyncio.Lock(), False
        self._checks_turn = asyncio.Lock()
        self._slow_checks = Allowance(limits.SLOW_CHECKS, time.monotonic())

    async def _in_time(self, work: Callable[[], T]) -> T:
        """On the quick worker, or TooMuch."""
        return await _run(self._for_quick, partial(within, _QUICK, work))

    async def _quickly(self, work: Callable[[], T]) -> T:
        async with self._turn:
            if not self._slow:
                with suppress(TooMuch):
                    return await self._in_time(work)
            self._slow = True
            return await _run(self._for_long, work)

    async def _solving_first(self, state: State, work: Callable[[], T]) -> T:
        found = await self._quickly(partial(jobs.unless_unsolved, state, work))
        return await _run(self._for_long, work) if found is None else found

    async def think(self, bot: Bot, state: State) -> tuple[Decision, str | None]:
        work = partial(checked_move, bot, state)
        try:
            if isinstance(bot, jobs.ServersBot) and registry.needs_solution(bot.name):
                return await self._solving_first(state, work)
            if _is_ordinary(state):
                return await _run(self._for_bots, work)
            return await self._quickly(work)
        except FarkleError as error:
            return played_safe(state, f"gave no move. {str(error).rstrip('.')}")

    async def advise(self, state: State, _: Callable[[float], None]) -> tuple[Decision, str]:
        return await self._solving_first(state, partial(jobs.hint, state))

    async def summarise(self, table: Table) -> list[list[str]]:
        return await _run(self._for_long, summarising(table))

    async def judge(self, check: Check) -> str:
        async with self._checks_turn:
            if self._slow_checks.left(time.monotonic()) >= 1:
                with suppress(TooMuch):
                    return await self._in_time(check.fault)
                self._slow_checks.spend(time.monotonic())
        self._slow = True
        return await self._quickly(check.fault)

    async def check_total(self, work: Callable[[], str | None]) -> str | None:
        """A total that can't be checked is taken as it is."""
        with suppress(FarkleError):
            return await self._quickly(work)
        return None


def _built_in_bot(name: str) -> Bot:
    if not (BotSpec.parse(name).may_be_seated(at_the_host=False) and registry.built_in(name)):
        own, near = ", ".join(registry.BOT_NAMES), registry.bot_meant(name)
        raise BadInput(f"A server seats only farkle's own bots: {own}. {near}".strip())
    return jobs.ServersBot(name)


def _is_ordinary(state: State) -> bool:
    """With a preset and fair dice, a bot's move is known to be quick."""
    return bool(preset_name(state.rules)) and all_ordinary(each.loadout for each in state.players)


def _check_game(rules: Rules, seats: Sequence[Seat]) -> None:
    if checks_for(rules, seats):
        check_once(check_game, rules, tuple(seats))
