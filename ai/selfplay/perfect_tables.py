"""`perfect`'s tables for the kernel: a plan for each position that games reach, made in batches.

A plan's first rows serve nearly every turn, so only those are kept until some turn runs past them.
"""

from functools import lru_cache

import numpy as np

from ai.chances.batch import Batches, columns_of
from ai.chances.endings import Positions
from ai.compute.arrays import Ints
from ai.selfplay.arrays import Records
from ai.selfplay.lineup import Lineup
from ai.selfplay.store import Store
from ai.turn.move_order import in_order
from farkle.rulebook.dice import all_ordinary

_WORTHS_AT_ONCE = 1 << 20

_batches = lru_cache(maxsize=16)(Batches)


def _banks(batches: Batches) -> Ints:
    """By column: that of the bank which is always allowed in its place, if it is only for that."""
    player, (banks, throws) = batches.mover, columns_of(batches.mover)
    always = (player.columns.barred < 0) & (not player.rules.piggyback)
    instead = np.full(throws.max() + 1, -1)
    instead[throws[always]] = banks[always]
    return instead


def _give(batches: Batches, store: Store, salt: int, games: Records, seats: Records) -> None:
    players = seats["score"], seats["opened"] > 0, seats["farkles"].astype(np.int64)
    seat, round_, closer = (games[key].astype(np.int64) for key in ("seat", "round", "closer"))
    at = Positions(*players, seat, round_, closer, seats["latest_bank"].astype(np.int64))
    keys, horizon = batches.planner.situations(at) + (salt << 32), batches.planner.horizon
    first_rows, banks = max(horizon // 8, 8), _banks(batches)
    at_once = max(_WORTHS_AT_ONCE // (horizon * len(banks)), 32)
    # Whole plans first, since they serve every game in the same situation.
    for rows, wanting in ((None, games["place"] > first_rows), (first_rows, True)):
        missing = np.flatnonzero(wanting & ~store.reaches(store.find(keys), games["place"]))
        new = missing[np.unique(keys[missing], return_index=True)[1]]
        new = new[np.argsort(at.scores[new, at.seat[new]])]  # turns of a length share a batch
        for start in range(0, len(new), at_once):
            some = new[start : start + at_once]
            orders = in_order(batches.worths(at.take(some), rows))
            store.link(keys[some], store.add(orders, orders.shape[1] != rows, banks))
    store.link(games["key"], store.find(keys))


def give_plans(lineup: Lineup, store: Store, place: int, games: Records, seats: Records) -> None:
    """For games in which this bot is to move, and all are still playing. May raise `Full`."""
    rules, count, dice = lineup.match.rules, seats.shape[1], lineup.loadouts
    if all_ordinary(dice) and len(games):
        _give(_batches(rules, count), store, 0, games, seats)
        return
    for seat in np.unique(games["seat"]).tolist():
        some, salt = games["seat"] == seat, place * count + seat
        seated = tuple(dice[bot] for bot in seats["bot"][some.argmax()].tolist())
        _give(_batches(rules, count, seated, seat), store, salt, games[some], seats[some])
