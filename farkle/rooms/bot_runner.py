"""Asking a bot for its move, such that no bot can stall the screen or wedge the table."""

import asyncio
from collections.abc import Awaitable, Callable
from typing import TypeVar

from farkle.errors import FarkleError
from farkle.frozen import Frozen
from farkle.game.actions import Decision
from farkle.game.bot_faults import BadMove, after_bots_move, failure
from farkle.game.engine import choose, legal_actions, safest_first
from farkle.game.state import Bot, State
from farkle.game.table import Table
from farkle.rooms.bot_spec import BotSpec
from farkle.text import printable
from farkle.threads import on_a_thread

T = TypeVar("T")
MakeBot = Callable[[str], Bot]  # from a bot's name; quick, and raises BadInput

STAND_IN = "solved"  # plays for a person, and for a bot that can't
PATIENCE = 30.0  # seconds that a table waits for a bot


class Job(Frozen):
    """A move that a bot should make."""

    game: str
    number: int
    bot: str
    state: State

    @classmethod
    def due_at(cls, table: Table, bot: str) -> "Job":
        return cls(table.setup.id, table.number, bot, table.state)


async def in_background(work: Callable[[], T]) -> T:
    """Like asyncio.to_thread, but work that is stuck never holds up the program's exit."""
    return await asyncio.wrap_future(on_a_thread(work))


def safe_move(state: State) -> Decision:
    """Bank the most that is allowed, or else keep the most."""
    return safest_first(state)[0]


def checked_move(bot: Bot, state: State) -> tuple[Decision, str | None]:
    """A legal move, and what went wrong if it had to be made for the bot."""
    try:
        move = choose(bot, state)
        after_bots_move(state, move)
        # The listed move holds plain numbers, where a bot's own may hold numpy's.
        return next((legal for legal in legal_actions(state) if legal == move), move), None
    except BadMove as why:
        fault = str(why)
    except BaseException as error:  # a user's own bot can fail in any way, and no Ctrl-C comes here
        fault = failure(error)
    return played_safe(state, fault)


def played_safe(state: State, fault: str) -> tuple[Decision, str]:
    """The move for a bot that failed, and the warning. `fault` follows "Ann's bot"."""
    warning = f"{state.player.name}'s bot {fault}. So a safe move is made for it."
    return safe_move(state), printable(warning)


Think = Callable[[Bot, State], Awaitable[tuple[Decision, str | None]]]  # as `checked_move` answers


async def think(bot: Bot, state: State) -> tuple[Decision, str | None]:
    return await in_background(lambda: checked_move(bot, state))


def built_in_only(bot: str) -> str:
    """A bot that someone else has named must never make this program import their module."""
    return bot if BotSpec.parse(bot).may_be_seated(at_the_host=False) else STAND_IN


class Bots:
    """A room's bots. Each job gets a legal move in time, however slow or broken its bot is."""

    def __init__(
        self, make_bot: MakeBot, warn: Callable[[str], None], think: Think = think
    ) -> None:
        self._make_bot, self._warn, self._think = make_bot, warn, think
        self._made: dict[str, Bot] = {}
        self._thinking: dict[str, asyncio.Future[tuple[Decision, str | None]]] = {}
        self._overdue: set[str] = set()
        self._warned: set[str] = set()
        self._asked: tuple[Job, asyncio.Task[None]] | None = None

    def get(self, name: str) -> Bot:
        """Raises BadInput if there is no such bot."""
        if name not in self._made:
            self._made[name] = self._make_bot(name)
        return self._made[name]

    def work_on(self, job: Job | None, done: Callable[[Job, Decision], None]) -> None:
        """Have this job answered, and give up any other."""

        async def answer(job: Job) -> None:
            move = await self.choose(job)
            self._asked = None
            done(job, move)

        if self._asked and self._asked[0] != job:
            self._asked[1].cancel()
            self._asked = None
        if job and not self._asked:
            self._asked = job, asyncio.create_task(answer(job))

    async def choose(self, job: Job) -> Decision:
        for name in dict.fromkeys((job.bot, STAND_IN)):
            if move := await self._ask(name, job):
                return move
        return safe_move(job.state)

    def close(self) -> None:
        self.work_on(None, lambda job, move: None)
        for thought in self._thinking.values():
            thought.cancel()

    async def _ask(self, name: str, job: Job) -> Decision | None:
        # A thread can't be stopped, so a bot is asked nothing new while it is still thinking.
        earlier = self._thinking.get(name)
        if earlier and not earlier.done() and not await self._in_time(name):
            return None
        self._overdue.discard(name)
        try:
            bot = self.get(name)
        except FarkleError as error:
            self._warn_once(f"The bot {name} can't play, so another takes its place. {error}")
            return None
        thought = self._thinking[name] = asyncio.ensure_future(self._think(bot, job.state))
        if not await self._in_time(name):
            return None
        move, fault = thought.result()
        if fault:
            self._warn_once(fault)
        return move

    async def _in_time(self, name: str) -> bool:
        if name in self._overdue:
            return False
        done, _ = await asyncio.wait([self._thinking[name]], timeout=PATIENCE)
        if not done:
            self._overdue.add(name)
            self._warn(f"The bot {name} is still thinking; another plays until it is ready.")
        return bool(done)

    def _warn_once(self, text: str) -> None:
        if text not in self._warned:
            self._warned.add(text)
            self._warn(text)
