"""New rules and dice are checked by a worker. The command or hello that brought them waits, and
no table does."""

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import nullcontext
from functools import partial
from typing import NamedTuple, TypeVar

from farkle.errors import FarkleError
from farkle.rooms import commands
from farkle.rooms.network import Refusal, refusal_of
from farkle.rulebook.verdicts import Check, NoVerdict, Unchecked, judged_by, put_off
from net.door.connections import Peer
from net.door.door import Door
from net.door.stages import Stage
from net.door.verdict import Standing
from net.serve import limits
from net.wire.protocol import Hello

T = TypeVar("T")
Judge = Callable[[Check], Awaitable[str]]  # gives the fault; raises FarkleError if too busy


async def once_checked(work: Callable[[], T], judge: Judge) -> T:
    """Tries the work until each verdict that it needs is known."""
    while True:
        try:
            with judged_by(put_off):
                return work()
        except Unchecked as wanted:
            wanted.check.note(await judge(wanted.check))


class CommandQueue:
    """One table's. Each person's commands are obeyed in the order in which they gave them."""

    def __init__(
        self,
        door: Door,
        judge: Judge,
        failed: Callable[[BaseException], None],
        hellos: "HelloQueue",
    ) -> None:
        self._door, self._judge, self._failed, self._hellos = door, judge, failed, hellos
        self._waiting: dict[asyncio.Task[str], Peer] = {}  # the oldest first

    def take(self, peer: Peer, command: commands.Command) -> Refusal:
        earlier = [task for task, sender in self._waiting.items() if sender is peer]
        if not (earlier or self._hellos.before(command)):
            try:
                with judged_by(put_off) if command.brings_checks else nullcontext():
                    return self._door.obey(peer, command)
            except Unchecked:
                pass
        if len(earlier) >= limits.WAITING_COMMANDS:
            return "The server is still checking your last change. Try again in a moment."
        if peer.phone:  # a page that hears nothing after a tap soon dials again
            self._door.connections.ping(peer)
        task = asyncio.create_task(self._later(peer, command, earlier))
        self._waiting[task] = peer
        return task

    def close(self) -> None:
        for task in self._waiting:
            task.cancel()

    async def _later(
        self, peer: Peer, command: commands.Command, earlier: list[asyncio.Task[str]]
    ) -> str:
        obey = partial(self._obey, peer, command)
        try:
            if earlier:
                await asyncio.wait(earlier)
            if hellos := self._hellos.before(command):  # an earlier command may have let one in
                await asyncio.wait(hellos)
            return await once_checked(obey, self._judge) if command.brings_checks else obey()
        except FarkleError as busy:
            return refusal_of(busy)
        except Exception as error:
            self._failed(error)
            return "The server could not do that."
        finally:
            self._waiting.pop(asyncio.current_task(), None)  # type: ignore[arg-type]

    def _obey(self, peer: Peer, command: commands.Command) -> str:
        if not peer.welcomed:
            return "Your connection dropped before that was done. Try again."
        return self._door.obey(peer, command)


class _Guest(NamedTuple):
    hello: Hello
    stage: Stage  # in which it was left to wait
    timer: asyncio.TimerHandle
    answered: asyncio.Future[None]


class HelloQueue:
    """One table's guests whose dice are being checked, the oldest first. They have one job at a
    time between them. It outlasts a guest's wait, so that their next try finds its verdict."""

    def __init__(self, door: Door, judge: Judge, failed: Callable[[BaseException], None]) -> None:
        self._door, self._judge, self._failed = door, judge, failed
        self._waiting: dict[Peer, _Guest] = {}
        self._working: asyncio.Task[None] | None = None

    @property
    def answers(self) -> list[asyncio.Future[None]]:
        """One for each guest who waits now, which is done when they no longer do."""
        for peer in [peer for peer in self._waiting if peer.done]:
            self._forget(peer)
        return [guest.answered for guest in self._waiting.values()]

    def before(self, command: commands.Command) -> list[asyncio.Future[None]]:
        """A deal or a lock must not leave out those whom the door has already passed."""
        shuts_out = isinstance(command, commands.Start | commands.Again | commands.Lock)
        return self.answers if shuts_out else []

    def take(self, peer: Peer, hello: Hello, standing: Standing) -> None:
        if peer in self._waiting:
            return
        try:
            with judged_by(put_off if len(self.answers) < limits.WAITING_HELLOS else _too_busy):
                self._door.decide(peer, hello, standing)
        except Unchecked:
            loop = asyncio.get_running_loop()
            wait = limits.PAGES_HELLO_WAIT if peer.phone else limits.HELLO_WAIT
            timer = loop.call_later(wait, self._decide, peer, _too_busy)
            self._waiting[peer] = _Guest(hello, peer.stage, timer, loop.create_future())
            if not self._working or self._working.done():
                self._working = asyncio.create_task(self._work())

    def close(self) -> None:
        for peer in tuple(self._waiting):
            self._forget(peer)
        if self._working:
            self._working.cancel()

    async def _work(self) -> None:
        while peer := next(iter(self._waiting), None):
            if check := self._decide(peer, put_off):
                try:
                    check.note(await self._judge(check))
                except FarkleError:
                    self._decide(peer, _too_busy)

    def _decide(self, peer: Peer, judge: Callable[[Check], str]) -> Check | None:
        """Returns the check for which they must still wait, if there is one."""
        guest, table = self._waiting.get(peer), self._door.table
        try:
            if guest and peer.stage is guest.stage:  # it may have hung up
                table.notice_caller()
                with judged_by(judge):
                    self._door.decide(peer, guest.hello, table.standing(peer, guest.hello))
        except Unchecked as wanted:
            return wanted.check
        except Exception as error:
            self._failed(error)
        self._forget(peer)
        return None

    def _forget(self, peer: Peer) -> None:
        if guest := self._waiting.pop(peer, None):
            guest.timer.cancel()
            guest.answered.set_result(None)


def _too_busy(check: Check) -> str:
    """It raises, since a verdict would be kept."""
    raise NoVerdict("The server could not check those dice in time. Try again in a minute.")
