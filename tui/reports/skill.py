"""Skill over time: the win chance given away a decision, from one reviewed game to the next."""

from collections.abc import Iterator, Mapping, Sequence
from datetime import date
from typing import NamedTuple

from rich.text import Text

from farkle.statistics.error_rates import ErrorRate, Errors
from tui.console.charts import upright_bars
from tui.console.output import heading
from tui.console.theme import Look

_HEIGHT, _AXIS = 5, 7  # rows of bars, and the columns to their left
_MOST_CHARTS = 3


class Reviewed(NamedTuple):
    day: date | None  # None if the game is not among the saves
    errors: Errors


def skill_charts(people: Mapping[str, list[Reviewed]], look: Look, width: int) -> Iterator[Text]:
    """For those with the most reviewed games, which come oldest first."""
    dated = {name: [game for game in games if game.day] for name, games in people.items()}
    names = sorted((name for name in dated if dated[name][1:]), key=lambda name: -len(dated[name]))
    if people and not names:
        yield Text('\nRun "farkle review" on two games to see a chart of your skill.', "faint")
    for name in names[:_MOST_CHARTS]:
        games, half = dated[name], len(dated[name]) // 2
        yield heading(f"\n{name}'s skill: error over {len(games)} reviewed games (lower is better)")
        if not look.plain:
            yield from _chart(games, look, width)
        earlier, later = (in_percent(error_rate(each)) for each in (games[:half], games[half:]))
        yield Text(f"It went from {earlier} in the older games to {later} in the newer ones.")
    if names[_MOST_CHARTS:]:
        yield Text("For anyone else's chart: farkle stats NAME", "faint")


def error_rate(games: Sequence[Reviewed]) -> float:
    return ErrorRate.over([game.errors for game in games]).per_decision


def in_percent(rate: float) -> str:
    return f"{rate * 100:.2f}"


def _chart(games: Sequence[Reviewed], look: Look, width: int) -> Iterator[Text]:
    """A column for each game, or for each run of games if they are too many."""
    room = max(min(width, 80) - _AXIS - 1, 2)
    count = min(len(games), room // 2)
    ends = [len(games) * n // count for n in range(count + 1)]
    errors = [error_rate(games[ends[n] : ends[n + 1]]) for n in range(count)]
    top, wide = max(errors) or 0.01, min(room // count - 1, 4)
    shares = [max(error / top, 1 / 8 / _HEIGHT) for error in errors]  # so that each can be seen
    for row, strip in upright_bars(look, shares, _HEIGHT).items():
        label = {_HEIGHT - 1: in_percent(top), 0: "0"}.get(row, "")
        cells = [cell * wide for cell in strip]
        axis = f"{label:>{_AXIS - 2}} {look.glyph('│', '|')}"
        yield Text.assemble((axis, "faint"), (" ".join(cells).rstrip(), "points"))
    first, last = str(games[0].day), f" to {games[-1].day}"
    if first not in last:
        first += last.rjust(count * (wide + 1) - 1 - len(first))
    yield Text(" " * _AXIS + first, "faint")
