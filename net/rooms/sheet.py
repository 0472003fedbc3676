"""A score sheet as a table behind a door. It has no seats to give: any phone writes for anyone."""

import asyncio
from collections.abc import Awaitable, Callable

from farkle.errors import FarkleError, IllegalAction
from farkle.game.actions import Entry
from farkle.game.state import State
from farkle.rooms.blank_sheet import NOBODY_YET
from farkle.rooms.commands import Command, check_allowed
from farkle.rooms.message import Message
from farkle.rooms.network import refusal_of
from farkle.rooms.room import Room, check_first_to_enter, submit_unless_doubted
from farkle.rooms.ticker import Ticker
from farkle.rulebook.plain import to_plain
from farkle.words.entries import sheet_entry
from net.door.connections import Connections, Peer
from net.door.door import Door, Outcome
from net.door.keys import Keys
from net.door.verdict import Standing
from net.wire.limits import since_boot
from net.wire.options import HostOptions
from net.wire.protocol import VERSION, Hello, Move, RollCall, RoomRecord, Welcome

# Gives a question if a total is unlikely, or the tutor's objection to a move. The same entry, made
# again, goes through.
Query = Callable[[State, Entry, object], Awaitable[str | None]]


class OpenSheet:
    """Any phone may make any entry. Its number makes sure that it is for the sheet as it stands."""

    def __init__(self, room: Room, query: Query, options: HostOptions) -> None:
        """Of the options, only the times of the pings count."""
        self.closed = False
        self._room, self._query, self._beat = room, query, options.beat
        self._entering: dict[Peer, asyncio.Task[str]] = {}  # entries that are being checked
        self._connections = Connections(since_boot, options)
        self.door = Door(self._connections, self, Keys(), RoomRecord(), room.tell)
        self._ticker = Ticker(self._tick)
        self._ticker.soon()

    async def close(self, *, stopped: bool = False) -> None:
        self.closed = True
        self._connections.shut(stopped=stopped)
        for task in self._entering.values():
            task.cancel()
        await self._ticker.stop()

    def notice_caller(self) -> None:
        """Nothing on a score sheet depends on who is connected."""

    @property
    def summary(self) -> None:
        """Only its link opens a score sheet."""

    def notice_door(self, *, lasting: bool) -> None:
        """Nobody asks, and no code can be guessed."""

    def standing(self, peer: Peer, hello: Hello) -> Standing:
        return Standing()

    def greet(self, peer: Peer, hello: Hello, name: str | None) -> None:
        connections, status = self._connections, self._room.status
        self.door.welcome(peer, hello)
        times = connections.heartbeat, connections.timeout, status.pace
        welcome = Welcome(VERSION, "", to_plain(status.rules), *times, status.hints, RollCall(()))
        connections.send(peer, welcome)

    def name_of(self, peer: Peer) -> str | None:
        return "" if peer.welcomed else None

    def move(self, peer: Peer, move: Move) -> Outcome:
        """Every entry counts against the rate limit: with undo, a phone could go on for ever."""
        if peer in self._entering:
            raise IllegalAction("One entry at a time.")
        task = self._entering[peer] = asyncio.create_task(self._enter(peer, move))
        return Outcome(task)

    def command(self, peer: Peer, command: Command) -> None:
        check_allowed(command, in_charge=False, sheet=True)
        self._room.obey(command)

    def other(self, peer: Peer, message: Message) -> None:
        """The other messages are about seats and copies of a game, and a phone here has neither."""

    async def _enter(self, peer: Peer, move: Move) -> str:
        try:
            state = self._position_for(move)
            entry = sheet_entry(state, move.move)
            doubt, made_at = self._query(state, entry, peer), (move.game, move.number)
            return await submit_unless_doubted(self._room, entry, made_at, doubt, move.move)
        except FarkleError as refusal:
            return refusal_of(refusal)
        finally:
            del self._entering[peer]

    def _position_for(self, move: Move) -> State:
        """The position that the move was meant for. Raises if the game has moved on."""
        if (table := self._room.table) is None:
            raise IllegalAction(NOBODY_YET)
        check_first_to_enter(table, move.game, move.number, move.move)
        return table.state

    def _tick(self) -> float:
        self._connections.sweep()
        self._connections.departed.clear()
        return self._beat
