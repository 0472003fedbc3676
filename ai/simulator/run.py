"""Many games, dealt out in chunks.

A game depends only on the seed and its number, and tallies are whole numbers. So neither the size
of the chunks nor where they are played can change a result.
"""

import queue
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass

from ai import PLAYING, SOLVING, Progress, Stages, part_of, unwatched
from ai.compute.cores import cores
from ai.players.bank_rule import BankRule
from ai.players.turn_bot import TurnBot
from ai.selfplay import by_engine
from ai.selfplay.match import Match, MatchCounts
from ai.selfplay.own_bots import takes_the_offer
from ai.simulator import pools
from ai.simulator.pools import Pool
from farkle.errors import BadInput, FarkleError
from farkle.game.state import Offer, changed
from farkle.rulebook.odds import first_throws_points, point_step

KERNEL_GAMES, PERFECT_GAMES, ENGINE_GAMES = 1_000_000, 100_000, 2000
_PERFECT_ENGINE_GAMES = 200
_LONG_GAME = 300  # turns
_LARGEST_CHUNK = 1 << 15  # games; this limit keeps memory from growing with the run
_BULK_SECONDS = 2  # that a chunk may take while it fills the kernel's tables
_FEW_GAMES = 100  # so few are over before other processes could start


@dataclass(frozen=True, slots=True)
class Run:
    tallies: list[MatchCounts]  # one for each match
    seconds: float
    interrupted: bool

    @property
    def games_per_second(self) -> float:
        return sum(tally.games for tally in self.tallies) / self.seconds


def _can_be_tabulated(match: Match, place: int) -> bool:
    bot, rules = match.bot(place), match.rules
    if isinstance(bot, TurnBot) and rules.piggyback:
        offered = changed(match.start(), offer=Offer(point_step(rules), rules.dice))
        return takes_the_offer(bot, offered) is not None
    return isinstance(bot, (TurnBot, BankRule))


def in_kernel(match: Match) -> bool:
    """Can the kernel play all of its bots? If not, the engine does."""
    if not all(kind or _can_be_tabulated(match, n) for n, kind in enumerate(match.kinds)):
        return False
    from ai.compute.jit import HAVE_NUMBA

    return HAVE_NUMBA


def rough_turns(match: Match) -> float:
    """The turns in one game, if each banked its first throw. It is only for sizing a run."""
    rules = match.rules
    a_turn = first_throws_points(rules) / 6**rules.dice
    return len(match.bots) * (rules.rounds or rules.target / max(a_turn, 1))


def usual_games(matches: Sequence[Match]) -> int:
    """A few seconds' worth. It goes by no clock, so that a seed alone repeats a run."""
    solves = matches[0].needs_solution
    if not all(map(in_kernel, matches)):
        slow = solves and matches[0].unknown_to_chain
        games = _PERFECT_ENGINE_GAMES if slow else ENGINE_GAMES
    else:
        games = PERFECT_GAMES if solves else KERNEL_GAMES
        games = games if len(matches) == 1 else games // 10
    if (turns := rough_turns(matches[0])) > _LONG_GAME:
        return max(int(float(f"{games * 100 / turns:.1g}")), 2)
    return games


def _check_bots(matches: Sequence[Match]) -> None:
    """Raises BadInput for a name that makes no bot."""
    for match in matches:
        for place in range(len(match.bots)):
            match.bot(place)


def _solve_for(match: Match, progress: Progress) -> None:
    """Raises BadInput if the game is too large."""
    from ai.chances.fetch import prepare

    for first in set(match.seating(range(len(match.bots)))[:, 0].tolist()):
        prepare(match.start(first), progress)


def play_chunk(match: Match, games: range) -> tuple[MatchCounts, float]:
    """The tally, and the seconds that it took."""
    if in_kernel(match):
        from ai.selfplay.by_kernel import play_games
    else:
        play_games = by_engine.play_games
    began = time.perf_counter()
    tally = MatchCounts.of(play_games(match, games), match.seating(games[: len(match.bots)]))
    return tally, time.perf_counter() - began


class _Dealer:
    """Deals the matches' games evenly, so that a sweep cut short has some of each."""

    def __init__(self, matches: Sequence[Match], games: int) -> None:
        self.matches, self.games = matches, games
        self.tallies = [MatchCounts.empty(match) for match in matches]
        self._dealt = [0] * len(matches)
        self._sizes = [256 if in_kernel(match) else 2 for match in matches]
        self._tabulated = [in_kernel(match) for match in matches]

    def play(self, pool: Pool, progress: Progress) -> None:
        under_way: dict[Future[tuple[MatchCounts, float]], int] = {}
        finished: queue.SimpleQueue[Future[tuple[MatchCounts, float]]] = queue.SimpleQueue()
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
            if self._tabulated[index]:  # it spends its time filling tables, best done in bulk
                in_bulk = 2 if tally.games < 4096 else 1
                growth = max(growth, min(in_bulk, _BULK_SECONDS / max(seconds, 1e-6)))
            self._sizes[index] = min(int(tally.games * growth) + 1, _LARGEST_CHUNK)
            done += tally.games
            progress(done / total)

    def _deal(self, index: int) -> range:
        first = self._dealt[index]
        self._dealt[index] = min(first + self._sizes[index], self.games)
        return range(first, self._dealt[index])


def _why_unsendable(matches: Sequence[Match]) -> str:
    """Why some bot's function can't go to another process, if it can't."""
    import cloudpickle

    for match in matches:
        for place, function in match.functions.items():
            try:
                cloudpickle.dumps(function)
            except Exception as error:  # whatever it holds may refuse in any way
                return f"The bot {match.bots[place]} can't be sent to other processes ({error})."
    return ""


def _compile(match: Match, progress: Progress) -> Progress:
    """Here, where Ctrl-C can reach it. It takes the start of the bar, and gives back the rest."""
    from ai.compute.jit import compiling
    from ai.selfplay.by_kernel import warm_up

    used = 0.0

    def advance(share: float) -> None:
        nonlocal used
        progress(used := share)

    with compiling(advance):
        warm_up(match)
    return part_of(progress, used, 1)


def _local_pool(
    matches: Sequence[Match], games: int, jobs: int | None
) -> AbstractContextManager[Pool]:
    workers = jobs or cores()
    if all(map(in_kernel, matches)):
        return pools.threads(workers) if workers > 1 else pools.this_thread()
    if workers == 1 or games * len(matches) <= _FEW_GAMES:
        return pools.this_thread()
    if (why := _why_unsendable(matches)) and jobs:
        raise BadInput(f"{why} Play it with jobs=1.")
    return pools.this_thread() if why else pools.processes(workers)


@contextmanager
def until_stopped(any_finished: Callable[[], bool], keep_partial: bool) -> Iterator[None]:
    """With `keep_partial`, Ctrl-C ends the play, and leaves the games so far to report."""
    try:
        yield
    except KeyboardInterrupt:
        if not keep_partial:
            raise
        if not any_finished():
            raise FarkleError("Stopped before any game was finished.") from None


def simulate(
    matches: Sequence[Match],
    games: int | None = None,
    *,
    jobs: int | None = None,
    scheduler: str | None = None,
    stages: Stages = unwatched,
    warn: Callable[[str], None] = lambda text: None,
    keep_partial: bool = True,
) -> Run:
    """So many games of each match, after any solve that a bot needs.

    After Ctrl-C, the games so far if `keep_partial`.
    """
    _check_bots(matches)
    games = games or usual_games(matches)
    if scheduler is None and (unsolved := [match for match in matches if match.needs_solution]):
        with stages(SOLVING) as progress:
            for match in unsolved:
                _solve_for(match, progress)
    dealer, began = _Dealer(matches, games), time.perf_counter()
    stopping = until_stopped(lambda: any(tally.games for tally in dealer.tallies), keep_partial)
    with stopping, stages(PLAYING) as progress:
        progress(0)
        if scheduler is None:
            if all(map(in_kernel, matches)):
                progress = _compile(matches[0], progress)
            place = _local_pool(matches, games, jobs)
        else:
            from ai.simulator.cluster import cluster

            place = cluster(scheduler, {name for each in matches for name in each.bots}, warn)
        with place as pool:
            began = time.perf_counter()
            dealer.play(pool, progress)
    interrupted = any(tally.games < games for tally in dealer.tallies)
    return Run(dealer.tallies, time.perf_counter() - began, interrupted)
