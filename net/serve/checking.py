"""New rules and dice are checked by a worker. The command or hello that brought them waits, and
no table does."""

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import nullcontext, suppress
from functools import partial
from typing import TypeVar

from farkle.errors import BadInput, FarkleError
from farkle.rooms import commands
from farkle.rooms.network import Refusal, refusal_of
from farkle.rulebook.verdicts import Check, Unchecked, judged_by, put_off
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

    def __init__(self, door: Door, judge: Judge, failed: Callable[[BaseException], None]) -> None:
        self._door, self._judge, self._failed = door, judge, failed
        self._waiting: dict[asyncio.Task[str], Peer] = {}  # the oldest first

    def take(self, peer: Peer, command: commands.Command) -> Refusal:
        earlier = [task for task, sender in self._waiting.items() if sender is peer]
        if not earlier:
            try:
                with judged_by(put_off) if command.brings_checks else nullcontext():
                    return self._door.obey(peer, command)
            except Unchecked:
                pass
        if len(earlier) >= limits.WAITING_COMMANDS:
            return "The server is still checking your last change. Try again in a moment."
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


class HelloQueue:
    """One table's guests whose dice are being checked. A hello can't wait as long as a command."""

    def __init__(self, door: Door, judge: Judge, failed: Callable[[BaseException], None]) -> None:
        self._door, self._judge, self._failed = door, judge, failed
        self._waiting: dict[Peer, asyncio.Task[None]] = {}

    def take(self, peer: Peer, hello: Hello, standing: Standing) -> None:
        if peer in self._waiting:
            return
        try:
            with judged_by(put_off):
                self._door.decide(peer, hello, standing)
        except Unchecked:
            self._waiting[peer] = asyncio.create_task(self._later(peer, hello, peer.stage))

    def close(self) -> None:
        for task in self._waiting.values():
            task.cancel()

    async def _later(self, peer: Peer, hello: Hello, stage: Stage) -> None:
        def decide() -> None:
            if peer.stage is stage:  # it may have hung up
                self._door.table.notice_caller()
                self._door.decide(peer, hello, self._door.table.standing(peer, hello))

        try:
            with suppress(FarkleError, TimeoutError):
                async with asyncio.timeout(limits.HELLO_WAIT):
                    return await once_checked(decide, self._judge)
            with judged_by(_too_busy):  # whoever has a place still comes back to it
                decide()
        except Exception as error:
            self._failed(error)
        finally:
            del self._waiting[peer]


def _too_busy(check: Check) -> str:
    """It raises, since a verdict would be kept."""
    raise BadInput("The server could not check those dice in time. Try again in a minute.")
