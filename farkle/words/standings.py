"""Who leads: the scoreboard, the score sheet, and the summing-up of a finished game."""

from collections.abc import Mapping
from dataclasses import dataclass

from farkle.game.actions import Farkled
from farkle.game.history import turns
from farkle.game.state import State
from farkle.game.table import Table
from farkle.words.line import Line, line


@dataclass(frozen=True, slots=True)
class Cell:
    turn: int  # its number, for `edit`
    text: str  # 450, or farkle
    lost: bool


@dataclass(frozen=True, slots=True)
class Row:
    label: str  # the round's number
    cells: tuple[Cell | None, ...]  # by seat


def sheet(table: Table) -> tuple[Row, ...]:
    """A row for each round, as on paper."""
    rounds: dict[int, dict[int, Cell]] = {}
    for turn in turns(table.moves):
        text = f"{turn.points:,}" if turn.points else "farkle"
        rounds.setdefault(turn.round, {})[turn.seat] = Cell(turn.number, text, turn.farkled)
    seats = range(len(table.state.players))
    return tuple(Row(str(n), tuple(map(cells.get, seats))) for n, cells in rounds.items())


def places(state: State) -> tuple[int, ...]:
    """By seat, from 1. Equal scores share a place."""
    scores = [player.score for player in state.players]
    return tuple(1 + sum(other > score for other in scores) for score in scores)


def ordinal(place: int) -> str:
    return f"{place}{ {1: 'st', 2: 'nd', 3: 'rd'}.get(place, 'th') }"


def ranking(state: State) -> str:
    """`1st Bob 1,200, =2nd Ann 200, =2nd Cy 200`."""
    placed = places(state)
    ranked = sorted(zip(placed, state.players, strict=True), key=lambda pair: pair[0])
    return ", ".join(
        f"{'=' if placed.count(place) > 1 else ''}{ordinal(place)} {player.name} {player.score:,}"
        for place, player in ranked
    )


def tell_tally(tally: Mapping[str, int]) -> str:
    ranked = sorted(tally.items(), key=lambda pair: -pair[1])
    return f"Games won tonight: {', '.join(f'{name} {wins}' for name, wins in ranked)}."


def highlights(table: Table) -> list[Line]:
    """The best turn and the worst farkle, if there were any."""
    players, lines = table.state.players, []
    best = max(turns(table.moves), key=lambda turn: turn.points, default=None)
    if best and best.points > 0:
        words = f"{players[best.seat].name}'s {best.points:,} in round {best.round}."
        lines.append(line("Best turn: ", "good", (words, "")))
    farkles = [
        (event, move.before.round)
        for move in table.moves
        for event in move.events
        if isinstance(event, Farkled) and event.lost
    ]
    if farkles:
        worst, round_ = max(farkles, key=lambda pair: pair[0].lost)
        words = f"{players[worst.seat].name} lost {worst.lost:,} in round {round_}."
        lines.append(line("Worst farkle: ", "bad", (words, "")))
    return lines
