"""What a server's workers are asked. The solver is imported only where these run."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import TypeVar

from ai.players.registry import make_bot, needs_solution
from farkle.errors import BadInput
from farkle.game.actions import Bank, Decision, Entry, Keep
from farkle.game.state import State
from farkle.game.table import Setup, Table
from farkle.rooms.bot_runner import STAND_IN

T = TypeVar("T")

_made = lru_cache(maxsize=64)(make_bot)


@dataclass(frozen=True)
class NamedBot:
    """Only the name goes to a worker, which makes the bot itself."""

    name: str

    def __call__(self, state: State) -> Keep | Bank:
        too_large = needs_solution(self.name) and _too_large(state)
        return _made(STAND_IN if too_large else self.name)(state)


def _too_large(state: State) -> bool:
    from ai.chances.contest import check_size

    try:
        check_size(state)
    except BadInput:
        return True
    return False


def unless_unsolved(state: State, work: Callable[[], T]) -> T | None:
    """None if the work would have to begin with a solve."""
    from ai.chances.contest import grid_of, is_long
    from ai.chances.fetch import is_solved

    if state.over or _too_large(state) or is_solved(state):
        return work()
    grid = grid_of(state)
    estimated = grid and grid.seats > 2 and is_long(grid, playing=False)
    return work() if estimated else None


def hint(state: State) -> tuple[Decision, str]:
    from ai.coaching.advice import advice
    from tui.phones import as_a_hint

    move, text = as_a_hint(advice(state))
    refused = " This game is too large for the server to solve, so this aims for the most points."
    return move, text + (refused if _too_large(state) else "")


def summaries(setup: Setup, entries: Sequence[Entry]) -> list[list[str]]:
    from ai.coaching import summary

    return summary.summaries(Table(setup, entries))
