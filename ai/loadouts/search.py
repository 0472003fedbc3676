"""Looking for the loadouts that make the most points: by local search, then by branch and bound."""

import heapq
from collections.abc import Iterable, Iterator

import numpy as np

from ai import Progress
from ai.loadouts.inventory import Choice, Choices, Inventory
from ai.loadouts.turns import LoadoutValues

BEAM = 16  # the fewest leaders whose neighbours are tried
ROUNDING = 1e-4  # of the bar: far more than single precision can lose
_BATCH = 64
_PART = 4096


class Search:
    """The loadouts solved so far. Any other that was tried is proved worse than the leaders."""

    def __init__(self, inventory: Inventory, turns: LoadoutValues) -> None:
        self._inventory, self._turns = inventory, turns
        self._points: dict[Choice, float] = {}

    def leaders(self, count: int) -> list[Choice]:
        return heapq.nlargest(count, self._points, key=self._points.__getitem__)

    def _try(self, loadouts: Choices, wanted: int) -> None:
        """Solve those that may be among the best `wanted`, the likeliest first."""
        while len(loadouts):
            leaders = self.leaders(wanted)
            bar = self._points[leaders[-1]] * (1 - ROUNDING) if len(leaders) == wanted else 0
            bounds = self._turns.bounds(loadouts, bar)
            ranked = loadouts[np.argsort(-bounds, kind="stable")[: np.sum(bounds >= bar)]]
            ranked = ranked[[tuple(row) not in self._points for row in ranked.tolist()]]
            batch, loadouts = np.split(ranked, [max(_BATCH, len(ranked) // 4)])
            points = self._turns.points(batch).tolist()
            self._points.update(zip(map(tuple, batch.tolist()), points, strict=True))

    def climb(self, wanted: int, progress: Progress) -> int:
        """Beam search, until no leader gains by changing one die. Returns how many were tried."""
        beam, tried = max(wanted, BEAM), set[Choice]()
        fresh, rounds = self._inventory.themes(), 0
        while fresh:
            self._try(np.array(sorted(fresh), np.int16), beam)
            tried |= fresh
            fresh = set().union(*map(self._inventory.neighbours, self.leaders(beam))) - tried
            rounds += 1
            progress(rounds / (rounds + 2))
        return len(tried)

    def exhaust(self, wanted: int, progress: Progress) -> int:
        """Try every loadout, and return how many there are."""
        tried, total = 0, self._inventory.count()
        for part in _evened(self._inventory.every()):
            self._try(part, wanted)
            tried += len(part)
            progress(tried / total)
        return tried


def _evened(parts: Iterable[Choices]) -> Iterator[Choices]:
    """The same rows, in parts large enough to fill the lanes and small enough to move a bar."""
    waiting = None
    for part in parts:
        waiting = part if waiting is None else np.vstack([waiting, part])
        while len(waiting) >= _PART:
            yield waiting[:_PART]
            waiting = waiting[_PART:]
    if waiting is not None:
        yield waiting
