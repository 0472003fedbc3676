"""Lets phones write on a score sheet, under the limits that a host holds its guests to."""

import asyncio
import time
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from farkle.errors import FarkleError, IllegalAction
from farkle.game.actions import Entry, Total
from farkle.game.state import State
from farkle.game.table import check_players_entry
from farkle.rooms.bot_runner import in_background
from farkle.rooms.commands import Again
from farkle.rooms.network import Link
from farkle.rooms.room import Room
from farkle.rooms.ticker import Ticker
from farkle.text import one_line
from farkle.words.entries import sheet_entry
from net.door.connections import Connections, Peer
from net.web.messages import PageWelcome
from net.wire import protocol
from net.wire.limits import Awake
from net.wire.options import HostOptions

Query = Callable[[State, Entry], str | None]  # what is unlikely about a total; may be slow

_BEAT = 2.0  # seconds


class Scorekeeper:
    """Any phone may enter the turn that is due. The move's number makes sure that only one does."""

    def __init__(self, room: Room, query: Query) -> None:
        self._room, self._query = room, query
        self._queried: tuple[Peer, protocol.Move] | None = None
        self._entering: dict[Peer, asyncio.Task[str]] = {}  # entries that are being checked
        usual = HostOptions()
        clock = Awake(time.monotonic, _BEAT)
        self.connections = Connections(clock, usual.heartbeat, usual.timeout, nonce=0, secret="")
        self._ticker = Ticker(self._tick)
        self._ticker.soon()

    def admit(self, link: Link, address: str) -> "_Visit":
        return _Visit(self, self.connections.admit(link, address, nearby=True))

    async def close(self) -> None:
        self.connections.shut()
        for task in self._entering.values():
            task.cancel()
        await self._ticker.stop()

    def received(self, peer: Peer, data: bytes) -> asyncio.Task[str] | None:
        """For an entry, the task that gives its refusal or an empty string."""
        earlier = self._entering.get(peer)
        self.connections.read(peer, data, self._handle)
        return None if earlier else self._entering.get(peer)

    def _handle(self, peer: Peer, message: protocol.Message) -> bool:
        match message:
            case protocol.Hello():
                peer.welcomed = True
                self.connections.send(peer, PageWelcome(self.connections.timeout))
            case protocol.Move(number=number) if peer in self._entering:
                self.connections.send(peer, protocol.Rejected(number, "One entry at a time."))
            case protocol.Move():
                self._entering[peer] = asyncio.create_task(self._enter(peer, message))
            case Again() if self._room.table and self._room.table.state.over:
                self._room.obey(Again())
        return False  # every message counts: undo would let a phone make moves without end

    async def _enter(self, peer: Peer, move: protocol.Move) -> str:
        try:
            entry = sheet_entry(self._state(move), move.move)
            check_players_entry("score", entry)
            if isinstance(entry, Total) and self._queried != (peer, move):
                doubt = await in_background(partial(self._query, self._state(move), entry))
                self._state(move)
                if doubt:
                    self._queried = peer, move
                    return doubt
            self._state(move)
            await self._room.submit(entry, move.number)
        except FarkleError as refusal:
            return str(refusal)
        finally:
            del self._entering[peer]
        return ""

    def _state(self, move: protocol.Move) -> State:
        """The position that the move was meant for, unless the game has moved on."""
        table = self._room.table
        if table is None or (move.game, move.number) != (table.setup.id, table.number):
            yours = one_line(move.move)
            raise IllegalAction(f"Another entry got there first, so your {yours} was not entered.")
        return table.state

    def _tick(self) -> float:
        self.connections.sweep()
        self.connections.departed.clear()
        return _BEAT


@dataclass(frozen=True, slots=True)
class _Visit:
    keeper: Scorekeeper
    peer: Peer

    @property
    def name(self) -> str | None:
        return "" if self.peer.welcomed else None

    def received(self, data: bytes) -> asyncio.Task[str] | None:
        return self.keeper.received(self.peer, data)

    def closed(self) -> None:
        self.keeper.connections.drop(self.peer)
