"""Simulated dice: a stream for each game, which depends only on the seed and the game's number.

Philox, keyed by the seed, turns a game's number into 256 bits. Those start an SFC64 generator,
which gives one word for each throw. So games can be shared out in any way and still be the same.

The kernel can't call numpy's generator, so kernel_throws.py draws the same throws again. It has
time for one look-up, so a word picks a whole throw, where a table's `next_throw` goes die by die.
"""

from collections.abc import Callable, Iterator
from functools import cache, lru_cache
from itertools import chain, repeat
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ai.compute.arrays import Array
from ai.turn.graph import TurnGraph, turn_graph
from farkle.game.actions import Roll
from farkle.game.state import State
from farkle.rulebook.dice import SIDES
from farkle.rulebook.odds import ordered_throws

Thrower = Callable[[State], Roll]  # throws whichever dice the player to move has


def streams(seed: int, games: range) -> NDArray[np.uint64]:
    """The generator's four words of state for each of these games."""
    source = np.random.Philox(key=seed % 2**128, counter=games.start)
    return source.random_raw(4 * len(games)).reshape(-1, 4)


def _words(state: NDArray[np.uint64], source: np.random.SFC64 | None = None) -> Iterator[int]:
    source = source or np.random.SFC64(0)
    source.state = {
        "bit_generator": "SFC64",
        "state": {"state": state},
        "has_uint32": 0,
        "uinteger": 0,
    }
    return chain.from_iterable(source.random_raw(96).tolist() for _ in repeat(None))


@cache
def _rolls(count: int) -> list[Roll]:
    distinct = {dice: Roll(dice) for dice in set(ordered_throws(count))}
    return [distinct[dice] for dice in ordered_throws(count)]


def fair_pick(word: Any, ways: Any) -> Any:
    """Which of so many ways a word's top 48 bits pick. It is fair to 2 parts in 10 billion."""
    return (word >> 16) * ways >> 48


def height(word: Any) -> Any:
    """Its top 53 bits."""
    return word >> 11


def bounds(chances: Array) -> NDArray[np.uint64]:
    """A word picks the first of a loadout's throws whose bound is above its `height`."""
    total = np.cumsum(chances)
    return np.asarray(total / total[-1] * 2**53, np.uint64)


@lru_cache(maxsize=512)
def _weighted(graph: TurnGraph, dice: tuple[int, ...]) -> tuple[list[int], Array, Array]:
    """The throws of the node of these very dice: the dice in order, their sides, and the bounds."""
    firsts, sides, chances = graph.faces(graph.nodes[graph.node(dice, ())].dice)
    waiting, order = list(dice), []
    for first in firsts:
        order.append(next(n for n in waiting if graph.kinds[n] == graph.kinds[first]))
        waiting.remove(order[-1])
    return order, sides, bounds(chances)


def thrower(stream: NDArray[np.uint64], source: np.random.SFC64 | None = None) -> Thrower:
    """One game's throws. `source` is a generator to reuse, which is quicker than making one."""
    words = _words(stream, source)

    def throw(state: State) -> Roll:
        if not state.players[state.seat].loadout:
            rolls = _rolls(state.dice_left)
            return rolls[int(fair_pick(next(words), len(rolls)))]
        order, sides, tops = _weighted(turn_graph(state.rules, state.player.loadout), state.in_play)
        thrown = sides[tops.searchsorted(np.uint64(height(next(words))), "right")]
        return Roll([SIDES[side] for side in thrown.tolist()], order)

    return throw
