"""Gets the host's bots to answer, however slow or broken one of them is."""

import asyncio
from collections.abc import Callable

from farkle.errors import FarkleError
from farkle.game.actions import Bank, Keep
from farkle.game.state import Bot
from farkle.rooms.bot_runner import safe_move, think
from farkle.rooms.referee import Job
from farkle.rooms.room import MakeBot
from net.host_side.roster import STAND_IN

PATIENCE = 30.0  # seconds that a table waits for a bot


class Bots:
    def __init__(self, make_bot: MakeBot, warn: Callable[[str], None]) -> None:
        self._make_bot, self._warn = make_bot, warn
        self._made: dict[str, Bot] = {}
        self._thinking: dict[str, asyncio.Future[tuple[Keep | Bank, str | None]]] = {}
        self._overdue: set[str] = set()
        self._warned: set[str] = set()

    def get(self, name: str) -> Bot:
        """Raises BadInput if there is no such bot."""
        if name not in self._made:
            self._made[name] = self._make_bot(name)
        return self._made[name]

    async def choose(self, job: Job) -> Keep | Bank:
        for name in dict.fromkeys((job.bot, STAND_IN)):
            if move := await self._ask(name, job):
                return move
        return safe_move(job.state)

    def close(self) -> None:
        for thought in self._thinking.values():
            thought.cancel()

    async def _ask(self, name: str, job: Job) -> Keep | Bank | None:
        # A thread can't be stopped, so a bot is asked nothing new while it is still thinking.
        earlier = self._thinking.get(name)
        if earlier and not earlier.done() and not await self._in_time(name):
            return None
        self._overdue.discard(name)
        try:
            bot = self.get(name)
        except FarkleError as error:
            self._warn_once(f"The bot {name} can't play, so another stands in. {error}")
            return None
        thought = self._thinking[name] = asyncio.ensure_future(think(bot, job.state))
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
            self._warn(f"The bot {name} is still thinking; another stands in until it is ready.")
        return bool(done)

    def _warn_once(self, text: str) -> None:
        if text not in self._warned:
            self._warned.add(text)
            self._warn(text)
