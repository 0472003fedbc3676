"""Each saved game boiled down to what the statistics count. Whole tables would fill memory."""

import gc
import signal
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import BrokenExecutor, ProcessPoolExecutor
from contextlib import suppress
from dataclasses import dataclass
from itertools import chain
from pathlib import Path
from typing import Protocol, TypeVar

from farkle.game.actions import Decision, Skip
from farkle.game.history import turns
from farkle.game.state import places
from farkle.game.table import Setup, Table
from farkle.statistics.fair_dice import Throw, thrown
from farkle.storage import store
from farkle.storage.record import daily_date
from farkle.threads import usable_cores

GAMES_A_CORE = 150  # fewer than this don't repay starting a process


@dataclass(frozen=True, slots=True)
class Digest:
    setup: Setup
    length: int
    over: bool
    finishes: tuple[tuple[str, int, bool], ...]  # name, score, won
    turns: list[tuple[int, int, bool]]  # seat, points, farkled; of the turns that were not skipped
    throws: Counter[Throw]
    opening: tuple[Throw, ...]  # the first few throws, which only a seed would repeat
    places: tuple[int | None, ...] = ()  # None for a seat that neither wins nor loses
    on_auto: frozenset[int] = frozenset()  # people's seats that a bot mostly played
    target_moved: bool = False

    @property
    def game(self) -> str:
        return self.setup.id

    @property
    def fullness(self) -> tuple[int, int]:
        """Of two copies of a game, the one for which this is greater counts."""
        return self.length, len(self.on_auto)

    def is_person(self, seat: int) -> bool:
        """Did a person make this seat's choices?"""
        return seat not in self.on_auto and seat not in self.setup.bot_seats

    def best_turn(self, seat: int) -> int:
        return max([0, *(points for mover, points, _ in self.turns if mover == seat)])


class _Copy(Protocol):
    @property
    def game(self) -> str: ...
    @property
    def fullness(self) -> tuple[int, int]: ...


Copy = TypeVar("Copy", bound=_Copy)


def distinct(saved: Iterable[Copy]) -> list[Copy]:
    """A game that is saved twice, as by a host and a guest, counts once: by its fuller copy, or
    else by the first. Drills must start at once, so their `games_of` takes the latest."""
    copies = defaultdict[str, list[Copy]](list)
    for copy in saved:
        copies[copy.game].append(copy)
    return [max(same, key=lambda copy: copy.fullness) for same in copies.values()]


def digest(table: Table, bot_moves: Sequence[int] = ()) -> Digest:
    """`bot_moves` is, for each seat, how many of a person's choices were left to a bot."""
    state, throws = table.state, list(thrown(table.moves))
    on_auto = _on_auto(table, bot_moves) if any(bot_moves) else frozenset()
    daily = daily_date(table.setup)  # nobody is beaten in it
    return Digest(
        table.setup,
        table.number,
        state.over,
        tuple((each.name, each.score, state.has_won(n)) for n, each in enumerate(state.players)),
        [
            (turn.seat, turn.points, turn.farkled)
            for turn in turns(table.moves)
            if not isinstance(turn.moves[-1].action, Skip) and turn.seat not in on_auto
        ],
        Counter(throws),
        tuple(throws[:4]),
        tuple(None if daily or n in on_auto else place for n, place in enumerate(places(state))),
        on_auto,
        state.rules != table.setup.rules,
    )


def _on_auto(table: Table, bot_moves: Sequence[int]) -> frozenset[int]:
    choices = Counter(step.before.seat for step in table.moves if isinstance(step.action, Decision))
    return frozenset(seat for seat, count in enumerate(bot_moves) if 2 * count > choices[seat])


def saved_digests(warn: store.Warn) -> Iterator[Digest]:
    """The most recently played first. Each is replayed through the engine, on every core."""
    paths = store.saves()
    # The first is read here, so that forked workers need not each load chardet, at 0.1 s a time.
    first, paths = [_read(path) for path in paths[:1]], paths[1:]
    cores, results = min(usable_cores(), len(paths) // GAMES_A_CORE, 8), None
    if cores > 1:
        with (
            suppress(OSError, NotImplementedError, BrokenExecutor),  # one core will do
            ProcessPoolExecutor(cores, initializer=_become_a_worker) as pool,
        ):
            results = list(pool.map(_read, paths, chunksize=50))
    for result in chain.from_iterable(chain(first, results or map(_read, paths))):
        if isinstance(result, Digest):
            yield result
        else:
            warn(result)


def _become_a_worker() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the parent's to answer
    gc.disable()  # a replay makes many objects, and no cycles


def saved_digest(path: Path, warn: store.Warn) -> Digest | None:
    """None if the save does not open."""
    for _, table in store.games(warn, [path]):
        return digest(table, store.bot_moves(path, table))
    return None


def _read(path: Path) -> list[Digest | str]:
    """Any warnings about a save, and its digest."""
    warnings: list[str] = []
    game = saved_digest(path, warnings.append)
    return [*warnings, game] if game else [*warnings]
