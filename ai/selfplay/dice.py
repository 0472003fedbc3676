"""The lab's dice: a stream for each game, which depends only on the seed and the game's number.

Philox, keyed by the seed, turns a game's number into 256 bits. Those start an SFC64 generator,
which gives one word for each throw. So games can be shared out in any way and still be the same.
"""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from farkle.rooms.rollers import Roller
from farkle.rulebook.odds import ordered_throws


def streams(seed: int, games: range) -> NDArray[np.uint64]:
    """The generator's four words of state for each of these games."""
    source = np.random.Philox(key=seed % 2**128, counter=games.start)
    return source.random_raw(4 * len(games)).reshape(-1, 4)


def _words(state: NDArray[np.uint64]) -> Iterator[int]:
    source = np.random.SFC64(0)
    source.state = {**source.state, "state": {"state": state}}
    while True:
        yield from source.random_raw(128).tolist()


def roller(state: NDArray[np.uint64]) -> Roller:
    """One game's dice. A word's top 48 bits pick the throw, fair to 2 parts in 10 billion."""
    words = _words(state)
    return lambda count: ordered_throws(count)[(next(words) >> 16) * 6**count >> 48]
