"""Each saved game boiled down to what the statistics count. Whole tables would fill memory."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

from farkle.game.history import turns
from farkle.game.table import Setup, Table
from farkle.statistics.fair_dice import Throw, thrown
from farkle.storage import store

GAMES_A_CORE = 150  # no longer used here, but released


@dataclass(frozen=True, slots=True)
class Digest:
    setup: Setup
    length: int
    over: bool
    finishes: tuple[tuple[str, int, bool], ...]  # name, score, won
    turns: list[tuple[int, int]]  # seat, points
    throws: Counter[Throw]
    opening: tuple[Throw, ...]  # the first few throws, which only a seed would repeat


def digest(table: Table) -> Digest:
    state, throws = table.state, list(thrown(table.moves))
    return Digest(
        table.setup,
        table.number,
        state.over,
        tuple((each.name, each.score, n in state.winners) for n, each in enumerate(state.players)),
        [(turn.seat, turn.points) for turn in turns(table.moves)],
        Counter(throws),
        tuple(throws[:4]),
    )


def saved_digests(warn: store.Warn) -> Iterator[Digest]:
    """The most recently played first."""
    return (digest(table) for _, table in store.games(warn))
