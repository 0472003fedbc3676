"""Skill over time: the win chance given away a decision, from one reviewed game to the next."""

from collections.abc import Iterator, Mapping, Sequence
from datetime import date
from typing import NamedTuple

from rich.text import Text

from farkle.statistics.error_rates import ErrorRate, Errors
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
        earlier, later = _error(games[:half]), _error(games[half:])
        yield Text(
            f"It went from {earlier:.2f} in the older games to {later:.2f} in the newer ones."
        )
    if names[_MOST_CHARTS:]:
        yield Text("For anyone else's chart: farkle stats NAME", "faint")


def _error(games: Sequence[Reviewed]) -> float:
    """In percentage points."""
    return 100 * ErrorRate.over([game.errors for game in games]).per_decision


def _chart(games: Sequence[Reviewed], look: Look, width: int) -> Iterator[Text]:
    """A column for each game, or for each run of games if they are too many."""
    room = max(min(width, 80) - _AXIS - 1, 2)
    count = min(len(games), room // 2)
    ends = [len(games) * n // count for n in range(count + 1)]
    errors = [_error(games[ends[n] : ends[n + 1]]) for n in range(count)]
    top, wide = max(errors) or 1, min(room // count - 1, 4)
    blocks = look.glyph(" ▁▂▃▄▅▆▇█", " ___####")
    steps = len(blocks) - 1
    heights = [max(1, round(error / top * _HEIGHT * steps)) for error in errors]
    for row in reversed(range(_HEIGHT)):
        label = {_HEIGHT - 1: f"{top:.2f}", 0: "0"}.get(row, "")
        cells = [blocks[min(max(height - row * steps, 0), steps)] * wide for height in heights]
        axis = f"{label:>{_AXIS - 2}} {look.glyph('│', '|')}"
        yield Text.assemble((axis, "faint"), (" ".join(cells).rstrip(), "points"))
    first, last = str(games[0].day), f" to {games[-1].day}"
    if first not in last:
        first += last.rjust(count * (wide + 1) - 1 - len(first))
    yield Text(" " * _AXIS + first, "faint")
