"""Rooms on this machine alone: solo, hot-seat and the scorekeeper."""

import time
from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime, timedelta
from pathlib import Path
from typing import Self

import msgspec

from farkle.errors import FarkleError, IllegalAction
from farkle.game.actions import Decision, Entry, Redo, Rename, Target, Undo
from farkle.game.amendments import seat_of
from farkle.game.history import Step
from farkle.game.table import Seat, Setup, Table
from farkle.rooms.bot_runner import Bots, Job, MakeBot, built_in_only
from farkle.rooms.carried_over import carried_over
from farkle.rooms.commands import Again, Command, Name, NewSheet, NextRival, Pause, ThrowDice
from farkle.rooms.local_file import LocalFile, Previous, Undone
from farkle.rooms.mode import Mode
from farkle.rooms.next_rules import NextRules, rules_after, seems_chosen, was_chosen
from farkle.rooms.pausing import check_not_paused, pause_news, paused_after
from farkle.rooms.referee import LocalPlayer, Referee
from farkle.rooms.rollers import Roller
from farkle.rooms.room import (
    NO_SEAT,
    CheckGame,
    NewGame,
    Notice,
    Room,
    any_game,
    being_played,
    check_next_game,
    check_over,
    next_order,
    renaming,
)
from farkle.rooms.seats import seats_for
from farkle.rooms.status import RoomStatus
from farkle.rooms.tally import Tally
from farkle.rooms.ticker import Ticker
from farkle.rulebook.presets import PRESETS
from farkle.rulebook.rules import Rules
from farkle.storage import record, store
from farkle.storage.config import PACE
from farkle.storage.full_game import full_game
from farkle.storage.record import new_setup
from farkle.storage.saver import RoomSaves, Saves
from farkle.text import new_name

_IDLE = 3600.0  # seconds between ticks when only a person can move things on


class LocalOptions(msgspec.Struct, frozen=True):
    pace: float = PACE
    tutor: bool = False
    dated: bool = False  # the games are copied from paper, so a rematch is on the same day
    target_chosen: bool | None = None  # of the first game

    @property
    def turn_time(self) -> float:
        return 0


class LocalRoom(Room):
    """A referee runs its games, except that with real dice every line comes from a person."""

    def __init__(
        self,
        setup: Setup,
        options: LocalOptions,
        make_bot: MakeBot,
        roller: Roller,
        save: Path | None = None,
        check_game: CheckGame = any_game,
    ) -> None:
        super().__init__()
        self.options = options
        self._table = Table(setup)
        self._bots = Bots(make_bot, self.warn)
        for bot in filter(None, (seat.bot for seat in setup.seats)):
            self._bots.get(bot)
        self._roller, self._check_game = roller, check_game
        self._saves: Saves = RoomSaves(save, self._private, self.warn)
        self._ticker = Ticker(self._tick)
        self._referee: Referee | None = None
        self._resumed: tuple[Path, tuple[int, ...]] | None = None
        self._earlier = Tally()
        self._previous: Previous | None = None
        self._undone: tuple[Undone, ...] = ()
        self._paused = False
        self._target_chosen = was_chosen(setup.rules, options.target_chosen)
        self._full_target = full_game(PRESETS["classic"]).target if setup.kind == "local" else 0

    @classmethod
    def resume(
        cls,
        path: Path,
        setup: Setup,
        make_bot: MakeBot,
        roller: Roller,
        pace: float | None,
        check_game: CheckGame = any_game,
        usual_pace: float = PACE,
    ) -> Self:
        private, make = store.private_of(path, setup.id, LocalFile), make_bot
        if private is None:  # it may be someone else's game
            private, make = LocalFile(pace=usual_pace), lambda bot: make_bot(built_in_only(bot))
        options = LocalOptions(private.pace if pace is None else pace, private.tutor, private.dated)
        room = cls(setup, options, make, roller, path, check_game)
        room._resumed = path, private.bot_moves
        room._earlier_games_from(private)
        room.page_from(private)
        return room

    @property
    def table(self) -> Table:
        return self._table

    @property
    def status(self) -> RoomStatus:
        return RoomStatus(
            rules=self._table.state.rules,
            mine=self._mine,
            pace=self.options.pace,
            paused=self._paused,
            to_throw=self._to_throw,
            shared_keyboard=self._referee is not None and self._shared,
            can_undo=self._table.can_undo or self._previous is not None,
            tally=self._earlier.including(self._table),
            mode=self._mode,
            target_chosen=self._next_rules.target_chosen,
            full_target=self._full_target,
            saved_at=self._saves.saved_at,
        )

    @property
    def _next_rules(self) -> NextRules:
        return rules_after(self._table, self._target_chosen)

    @property
    def _mode(self) -> Mode | None:
        return None

    @property
    def _mine(self) -> frozenset[int]:
        return self._table.people

    @property
    def _to_throw(self) -> bool:
        return bool(self._referee and self._referee.to_throw and not self.auto)

    async def open(self) -> None:
        if self._resumed:
            path, bot_moves = self._resumed
            self._take_up(self._saves.reopen(self._table.setup.id, path), bot_moves)
        else:
            self._begin(self._table)

    async def run(self) -> None:
        self._ticker.spawn(self._play_auto(self._bots))
        self.listen(lambda news: self._ticker.soon())
        self._ticker.soon()
        await self._ticker.wait()

    async def submit(self, entry: Entry, number: int) -> None:
        if isinstance(entry, Undo) and self._previous and not self._table.can_undo:
            self._table.check_turn(None, number)
            self._undo_rematch(self._previous)
            return
        if isinstance(entry, Redo) and self._rematch_is_next_to_redo():
            self._table.check_turn(None, number)
            undone = self._undone[-1]
            rematch = record.decode(undone.record)[0]
            chosen = was_chosen(rematch.setup.rules, undone.target_chosen)
            self._follow_with(rematch, chosen, self._undone[:-1])
            return
        if isinstance(entry, Rename):
            self._rename(seat_of(self._table.state, entry.old), entry.new, number)
            return
        if isinstance(entry, Target) and self.keeps_score:
            self._check_target(entry.points)
        if (referee := self._referee) is None:
            self._table.submit(entry, number=number, typed=True)
            return
        check_not_paused(self._paused)
        referee.play(referee.players[self._my_seat()], entry, number, auto=self.auto)

    def obey(self, command: Command) -> None:
        match command:
            case ThrowDice():
                self._throw()
            case Pause():
                self._pause(command)
            case Name(name):
                self._rename(self._my_seat(), name)
            case Again(target, first):
                self._again(target, first)
            case NewSheet(names) if self.keeps_score:
                rules = self._next_rules.after_set(command.rules, command.target)
                self._new_sheet(rules, [new_name(name) for name in names])
            case NextRival():
                self._next_rival()
            case _:
                raise IllegalAction(command.not_here)

    def _check_target(self, target: int) -> None:
        self._check_rules(self._next_rules.after_target(target).rules)

    def _check_rules(self, rules: Rules) -> None:
        """The checks of a new game. The engine makes fewer, since it must replay every save."""
        state, seats = self._table.state, self._table.seats
        playing = [seats[seat] for seat in state.playing_order if not state.players[seat].removed]
        check_next_game(rules, playing, self._check_game)

    def _rename(self, seat: int, name: str, number: int | None = None) -> None:
        self._table.submit(renaming(self._table.seats[seat].name, name), number=number)

    def _next_rival(self) -> None:
        raise IllegalAction(NextRival.not_here)

    def _throw(self) -> None:
        check_not_paused(self._paused)
        if not (self._referee and self._to_throw):
            raise IllegalAction(ThrowDice.not_here)
        self._referee.throw_once()

    def _pause(self, command: Pause) -> None:
        playing = bool(self._referee) and being_played(self.table)
        if (paused := paused_after(command, self._paused, playing=playing)) != self._paused:
            self._paused = paused
            self.tell(Notice(pause_news(paused, in_charge=True)))

    def _again(self, target: int | None, first: str | None) -> None:
        table = self._table
        check_over(table)
        rules, target_chosen = self._next_rules.after_target(target)
        if target is not None:
            self._check_rules(rules)
        players, last = table.state.players, table.state.playing_order
        seats = [None if players[n].removed else table.seats[n] for n in last]
        order = next_order(seats, first, rematch=True)
        rematch = self._next_table(rules, [table.seats[last[n]] for n in order])
        self._follow_with(rematch, target_chosen)

    def _new_sheet(self, coming: NextRules, names: Sequence[str]) -> None:
        table = self._table
        if table.moves:
            check_over(table)
        sheet = self._sheet_for(coming.rules, names)
        if table.moves:
            self._follow_with(sheet, coming.target_chosen)
        else:
            self._saves.discard()
            self._undone, self._target_chosen = (), coming.target_chosen
            self._begin(sheet)

    def _sheet_for(self, rules: Rules, names: Sequence[str]) -> Table:
        seats = carried_over(self._table, rules, seats_for(names, ()), self.warn)
        check_next_game(rules, seats, self._check_game)
        return self._next_table(rules, seats)

    def _next_table(self, rules: Rules, seats: Sequence[Seat]) -> Table:
        last = self._table.setup
        setup = new_setup(last.kind, rules, seats)
        if self.options.dated:  # a second later, which keeps the day's games in order
            started = datetime.fromisoformat(last.started) + timedelta(seconds=1)
            setup = replace(setup, started=started.isoformat())
        return Table(setup)

    def remember(self) -> None:
        self._saves.remember()

    async def close(self, *, leaving: bool) -> None:
        self._bots.close()
        self.remember()
        self._saves.close()
        await self._ticker.stop()

    def _my_seat(self) -> int:
        """The mover's, or while a bot moves, that of the person who plays next."""
        seat = self._table.state.seat
        if not self._mine:
            raise IllegalAction(NO_SEAT)
        return min(self._mine, key=lambda other: (other < seat, other))

    def _follow_with(
        self, rematch: Table, target_chosen: bool, undone: tuple[Undone, ...] = ()
    ) -> None:
        self._undone = ()
        self.remember()
        if rematch.setup.kind == "score":
            save = store.path_to_store(self._saves.saved_at)
            self._previous = Previous(self._table.setup.id, save, self._target_chosen)
        self._earlier, self._undone = self.status.tally, undone
        self._target_chosen = target_chosen
        self._begin(rematch)

    def _undo_rematch(self, previous: Previous) -> None:
        """The earlier game is read from its save, so this works after a `resume` as well."""
        try:
            table = self._saves.reopen(
                previous.game, Path(previous.save) if previous.save else None
            )
        except FarkleError as error:
            raise IllegalAction(f"Can't go back to the game before this one. {error}") from None
        private = self._file_of(previous)
        rematch = record.encode(self._table).decode()
        self._undone += (Undone(rematch, table.number, self._target_chosen),)
        self._target_chosen = was_chosen(table.setup.rules, previous.target_chosen)
        self._earlier, self._previous = private.tally, private.previous
        self._take_up(table)
        self.remember()
        self.tell(
            Notice(
                'Undone: the new game. You are back in the last one, and "undo" now changes it.',
                warning=True,
            )
        )

    def _file_of(self, previous: Previous) -> LocalFile:
        """A night's first game has none."""
        return store.private_of(Path(previous.save or ""), previous.game, LocalFile) or LocalFile()

    def _rematch_is_next_to_redo(self) -> bool:
        """Has all that was undone since been redone, with nothing new entered?"""
        if not self._undone:
            return False
        since = self._table.entries[self._undone[-1].number :]
        return since.count(Undo()) == since.count(Redo()) == len(since) / 2

    def _private(self) -> LocalFile | None:
        """A single score sheet needs none, though one that was once written must not go stale."""
        written = self._saves.saved_at and store.private_file(self._saves.saved_at).exists()
        needed = written or self._earlier.games or self._undone or self.options.dated
        needed = needed or self._target_chosen != seems_chosen(self._table.setup.rules)
        if self._table.setup.kind == "score" and not needed and self.web_port is None:
            return None
        private = LocalFile(
            pace=self.options.pace,
            tutor=self.options.tutor,
            dated=self.options.dated,
            bot_moves=tuple(self._referee.bot_moves) if self._referee else (),
        )
        self._earlier_games_into(private)
        self.page_into(private)
        return private

    def _earlier_games_from(self, file: LocalFile) -> None:
        self._earlier, self._previous, self._undone = file.tally, file.previous, file.undone
        if file.target_chosen is not None:
            self._target_chosen = file.target_chosen

    def _earlier_games_into(self, file: LocalFile) -> None:
        file.tally, file.previous, file.undone = self._earlier, self._previous, self._undone
        file.target_chosen = self._target_chosen

    def _begin(self, table: Table) -> None:
        self._table, self._referee = table, None
        self._saves.begin(table)
        self._take_up(table)

    def _take_up(self, table: Table, bot_moves: Sequence[int] = ()) -> None:
        self._table = table
        table.watch(self.tell)
        if table.setup.kind != "score":
            players = [LocalPlayer(seat.name, seat.bot) for seat in table.seats]
            self._referee = Referee(
                table,
                players,
                self.options,
                self._roller,
                time.monotonic,
                lambda: self._paused,
                self.warn,
                bot_moves,
                self._moved,
            )
            self._referee.own_throws = self._shared
        self.tell(NewGame(table))
        if self.options.dated:
            day = record.started(table.setup)
            self.tell(Notice(f"This game is recorded under {day.day} {day:%B %Y}."))
        if self._referee:
            self._referee.begin()

    @property
    def _shared(self) -> bool:
        return self.own_throws and len(self._mine) > 1 and not self.auto

    def _moved(self, step: Step) -> None:
        """For a room that has more to do, once a move is saved and told."""

    def _tick(self) -> float:
        if (referee := self._referee) is None:
            return _IDLE
        referee.own_throws = self._shared
        wait = referee.step()
        self._bots.work_on(referee.job, self._bot_moved)
        return wait or _IDLE

    def _bot_moved(self, job: Job, move: Decision) -> None:
        if self._referee:
            self._ticker.after(self._referee.finish, job, move)
