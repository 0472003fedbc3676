"""Many games, dealt out in chunks.

A game depends only on the seed and its number, and tallies are whole numbers. So neither the size
of the chunks nor where they are played can change a result.
"""

import queue
import sys
import time
from collections.abc import Callable, Sequence
from concurrent.futures import Future
from contextlib import AbstractContextManager, redirect_stdout
from dataclasses import dataclass

from ai import Progress
from ai.cores import cores
from ai.players.registry import built_in, make_bot
from ai.selfplay import by_engine
from ai.selfplay.match import Match, Tally
from ai.simulator import pools
from ai.simulator.pools import Pool
from farkle.errors import FarkleError

_TABULATED = ("threshold", "myopic", "solved", "perfect")
_LARGEST_CHUNK = 1 << 15  # which is what keeps memory flat
_FEW_GAMES = 100  # the engine plays these before other processes could start


@dataclass(frozen=True, slots=True)
class Run:
    tallies: list[Tally]  # one for each match
    seconds: float
    interrupted: bool

    @property
    def games_per_second(self) -> float:
        return sum(tally.games for tally in self.tallies) / self.seconds


def in_kernel(match: Match) -> bool:
    return all(built_in(name) in _TABULATED for name in match.bots)


def check_bots(matches: Sequence[Match]) -> None:
    """Raises BadInput for a name that makes no bot."""
    with redirect_stdout(sys.stderr):  # a user's module may print as it loads
        for name in dict.fromkeys(name for match in matches for name in match.bots):
            make_bot(name)


def prepare_bots(matches: Sequence[Match], progress: Progress) -> None:
    """Solve the game first, if `perfect` is to play. Raises BadInput if it is too large."""
    for match in matches:
        if "perfect" in map(built_in, match.bots) and len(match.bots) > 1:
            from ai.players.perfect import prepare

            prepare(match.rules, len(match.bots), progress)


def play_chunk(match: Match, games: range) -> tuple[Tally, float]:
    """The tally, and the seconds that it took."""
    if in_kernel(match):
        from ai.selfplay.by_kernel import play_games
    else:
        play_games = by_engine.play_games
    began = time.perf_counter()
    tally = Tally.of(play_games(match, games), match.seating(games))
    return tally, time.perf_counter() - began


class _Dealer:
    """Deals the matches' games evenly, so that a sweep cut short has some of each."""

    def __init__(self, matches: Sequence[Match], games: int) -> None:
        self.matches, self.games = matches, games
        self.tallies = [Tally.empty(match) for match in matches]
        self._dealt = [0] * len(matches)
        self._sizes = [256 if in_kernel(match) else 2 for match in matches]

    def play(self, pool: Pool, progress: Progress) -> None:
        under_way: dict[Future[tuple[Tally, float]], int] = {}
        finished: queue.SimpleQueue[Future[tuple[Tally, float]]] = queue.SimpleQueue()
        done, total = 0, self.games * len(self.matches)
        while done < total:
            room = pool.room()
            while len(under_way) < room and min(self._dealt) < self.games:
                index = self._dealt.index(min(self._dealt))
                chunk = pool.submit(play_chunk, self.matches[index], self._deal(index))
                under_way[chunk] = index
                chunk.add_done_callback(finished.put)
            try:
                chunk = finished.get(timeout=0.25)  # Windows sees Ctrl-C only between waits
            except queue.Empty:
                continue
            index, (tally, seconds) = under_way.pop(chunk), chunk.result()
            self.tallies[index] += tally  # in one step, so Ctrl-C never leaves half of it
            growth = min(pool.seconds / max(seconds, 1e-6), 8)
            self._sizes[index] = min(int(tally.games * growth) + 1, _LARGEST_CHUNK)
            done += tally.games
            progress(done / total)

    def _deal(self, index: int) -> range:
        first = self._dealt[index]
        self._dealt[index] = min(first + self._sizes[index], self.games)
        return range(first, self._dealt[index])


def _local_pool(matches: Sequence[Match], games: int, jobs: int) -> AbstractContextManager[Pool]:
    if all(map(in_kernel, matches)):
        play_chunk(matches[0], range(1))  # compiles here, where Ctrl-C can reach it
        return pools.threads(jobs) if jobs > 1 else pools.this_thread()
    many = games * len(matches) > _FEW_GAMES
    return pools.processes(jobs) if many and jobs > 1 else pools.this_thread()


def simulate(
    matches: Sequence[Match],
    games: int,
    *,
    jobs: int | None = None,
    scheduler: str | None = None,
    progress: Progress = lambda share: None,
    warn: Callable[[str], None] = lambda text: None,
) -> Run:
    """So many games of each match. After Ctrl-C, the games so far."""
    check_bots(matches)
    dealer, interrupted, began = _Dealer(matches, games), False, time.perf_counter()
    try:
        progress(0)
        if scheduler is None:
            place = _local_pool(matches, games, jobs or cores())
        else:
            from ai.simulator.cluster import cluster

            place = cluster(scheduler, {name for match in matches for name in match.bots}, warn)
        with place as pool:
            began = time.perf_counter()
            dealer.play(pool, progress)
    except KeyboardInterrupt:
        interrupted = True
        if not any(tally.games for tally in dealer.tallies):
            raise FarkleError("Stopped before any game was finished.") from None
    return Run(dealer.tallies, time.perf_counter() - began, interrupted)
