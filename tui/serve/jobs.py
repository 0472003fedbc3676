"""What a server's workers are asked. The solver is imported only where these run."""

from collections.abc import Callable
from functools import lru_cache
from typing import TypeVar

from ai.players.registry import NamedBot, needs_solution
from farkle.errors import BadInput
from farkle.game.actions import Decision
from farkle.game.state import Bot, State
from farkle.rooms.bot_runner import STAND_IN

T = TypeVar("T")


class ServersBot(NamedBot):
    """Only its name goes to a worker. In a game too large to solve, the stand-in plays for it."""

    def playing(self, state: State) -> Bot:
        too_large = needs_solution(self.name) and _too_large(state)
        return _made(STAND_IN) if too_large else super().playing(state)

    def __reduce__(self) -> tuple[object, ...]:
        return _made, (self.name,)


@lru_cache(maxsize=64)
def _made(name: str) -> ServersBot:
    return ServersBot(name)


def _too_large(state: State) -> bool:
    from ai.chances.contest import check_size

    try:
        check_size(state)
    except BadInput:
        return True
    return False


def unless_unsolved(state: State, work: Callable[[], T]) -> T | None:
    """None if the work would have to begin with a solve."""
    from ai.chances.fetch import waits_for

    return work() if state.over or _too_large(state) or not waits_for(state) else None


def hint(state: State) -> tuple[Decision, str]:
    from ai.coaching.advice import advice
    from tui.phones import as_a_hint

    return as_a_hint(advice(state))
