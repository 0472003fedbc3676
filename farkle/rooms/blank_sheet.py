"""A score sheet that opens with nobody on it, so that a phone can set it up."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path

from farkle.errors import IllegalAction
from farkle.game.table import Seat, Setup, Table
from farkle.rooms.bot_runner import MakeBot
from farkle.rooms.commands import Command, NewSheet
from farkle.rooms.local import LocalOptions, LocalRoom
from farkle.rooms.next_rules import NextRules
from farkle.rooms.rollers import fair_roller
from farkle.rooms.room import CheckGame, any_game
from farkle.rooms.status import RoomStatus
from farkle.rulebook.rules import Rules
from farkle.storage.record import new_setup

SetUp = Callable[[Rules, Sequence[str]], Setup]  # a first game that follows the command line

NOBODY_YET = "Say who is playing first."


class BlankSheet(LocalRoom):
    """It has no table and no save until its first `NewSheet`. Then it is like any other sheet."""

    def __init__(
        self,
        rules: Rules,
        last_time: Sequence[str],
        set_up: SetUp | None,
        options: LocalOptions,
        make_bot: MakeBot,
        save: Path | None = None,
        check_game: CheckGame = any_game,
    ) -> None:
        only_rules = new_setup("score", rules, [Seat("Nobody")])  # never shown or saved
        super().__init__(only_rules, options, make_bot, fair_roller, save, check_game)
        self.last_time = tuple(last_time)  # who played then, in order
        self.typed: list[str] = []  # the names given at the keyboard so far
        self._set_up, self._blank = set_up, True

    @property
    def table(self) -> Table | None:  # type: ignore[override]
        return None if self._blank else self._table

    @property
    def keeps_score(self) -> bool:
        return True

    @property
    def status(self) -> RoomStatus:
        return replace(super().status, mine=frozenset()) if self._blank else super().status

    async def open(self) -> None:
        """There is nothing to save yet."""

    def obey(self, command: Command) -> None:
        if self._blank and not isinstance(command, NewSheet):
            raise IllegalAction(NOBODY_YET)
        super().obey(command)

    def _new_sheet(self, coming: NextRules, names: Sequence[str]) -> None:
        if not self._blank:
            super()._new_sheet(coming, names)
            return
        rules = coming.rules
        table = Table(self._set_up(rules, names)) if self._set_up else self._sheet_for(rules, names)
        self._blank, self._target_chosen = False, coming.target_chosen
        self._begin(table)
