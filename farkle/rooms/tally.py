"""The night's tally: who has won how many of a room's games."""

from collections.abc import Mapping

import msgspec
from msgspec.structs import replace

from farkle.game.table import Table
from farkle.text import name_key, same_name

MOST_LINES = 60


class TallyLine(msgspec.Struct, frozen=True):
    name: str
    wins: int = 0
    points: int = 0
    games: int = 0


class Tally(msgspec.Struct, frozen=True, omit_defaults=True):
    games: int = 0
    lines: tuple[TallyLine, ...] = ()  # the leader first
    last: str = ""  # the id of the latest game counted

    @property
    def wins(self) -> dict[str, int]:
        return {line.name: line.wins for line in self.lines}

    def renamed(self, names: Mapping[str, str]) -> "Tally":
        """A line that already has one of the new names gives way to its new owner."""
        names = {self._as_listed(old): new for old, new in names.items() if old != new}
        taken = {name_key(names[line.name]) for line in self.lines if line.name in names}
        kept = (
            line for line in self.lines if line.name in names or name_key(line.name) not in taken
        )
        lines = tuple(replace(line, name=names.get(line.name, line.name)) for line in kept)
        return replace(self, lines=lines)

    def including(self, table: Table | None) -> "Tally":
        """Under the names that this game now uses, and with its result if it has one."""
        if table is None or table.setup.id == self.last:
            return self
        state = table.state
        earlier = self._named_as_at(table) if self.lines else self
        if not state.over:
            return earlier
        lines = {line.name: line for line in earlier.lines}
        for seat, player in enumerate(state.players):
            if not player.removed:
                was = lines.get(player.name) or TallyLine(player.name)
                wins, points = was.wins + state.has_won(seat), was.points + player.score
                lines[player.name] = TallyLine(player.name, wins, points, was.games + 1)
        ranked = sorted(lines.values(), key=lambda line: (-line.wins, -line.points))
        return Tally(self.games + 1, tuple(ranked[:MOST_LINES]), table.setup.id)

    def _named_as_at(self, table: Table) -> "Tally":
        """A player's line is under the name that they sat down with."""
        players, seats = table.state.players, table.setup.seats
        changes: dict[str, str] = {}
        for seat, player in enumerate(players):
            was = self._as_listed(seats[seat].name if seat < len(seats) else player.name)
            if was != player.name:
                changes.setdefault(was, player.name)
        return self.renamed(changes) if changes else self

    def _as_listed(self, name: str) -> str:
        """A name is the same in any case."""
        for line in self.lines:
            if line.name == name:
                return name
        return next((line.name for line in self.lines if same_name(line.name, name)), name)
