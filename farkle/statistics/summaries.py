"""Each saved game boiled down to what the statistics count. Whole tables would fill memory."""

import gc
import os
import signal
from collections import Counter
from collections.abc import Iterator, Sequence
from concurrent.futures import BrokenExecutor, ProcessPoolExecutor
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from farkle.game.history import turns
from farkle.game.table import Setup, Table
from farkle.statistics.fair_dice import Throw, thrown
from farkle.storage import store

GAMES_A_CORE = 150  # fewer than this don't repay starting a process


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
    """The most recently played first. Each is replayed through the engine, on every core."""
    for digests, warnings in _read_all(store.saves()):
        for warning in warnings:
            warn(warning)
        yield from digests


def _read_all(paths: Sequence[Path]) -> list[tuple[list[Digest], list[str]]]:
    cores = min(os.cpu_count() or 1, len(paths) // GAMES_A_CORE, 8)
    if cores > 1:
        size = -(-len(paths) // (cores * 4))
        shares = [paths[first : first + size] for first in range(0, len(paths), size)]
        with (
            suppress(OSError, NotImplementedError, BrokenExecutor),  # one core will do
            ProcessPoolExecutor(cores, initializer=_become_a_worker) as pool,
        ):
            return list(pool.map(_read, shares))
    return [_read(paths)]


def _become_a_worker() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the parent's to answer
    gc.disable()  # a replay makes many objects, and no cycles


def _read(paths: Sequence[Path]) -> tuple[list[Digest], list[str]]:
    warnings: list[str] = []
    return [digest(table) for _, table in store.games(warnings.append, paths)], warnings
