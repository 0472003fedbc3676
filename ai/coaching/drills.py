"""Mistakes from saved games, as positions to try again."""

from collections.abc import Collection
from dataclasses import dataclass
from datetime import date

from ai.coaching.decision import Decision
from ai.coaching.review import Review
from ai.players.builtin import Solved
from farkle.game import actions
from farkle.game.engine import choose
from farkle.game.table import Table
from farkle.statistics.summaries import started


@dataclass(frozen=True, slots=True)
class Drill:
    key: str  # the same whenever this mistake is found again
    day: date
    mistake: Decision
    exact: bool


def played_by(table: Table, seats: Collection[int]) -> bool:
    """Did any of these seats make a choice? If not, the game need not be solved."""
    choices = (step for step in table.moves if isinstance(step.action, actions.Decision))
    declined = (step for step in table.moves if step.before.offer and step.before.offer.dice_left)
    return any(step.before.seat in seats for step in (*choices, *declined))


def _key(table: Table, mistake: Decision) -> str:
    state = mistake.state
    return f"{table.setup.id} {mistake.turn} {'offer' if state.offer else state.stake}"


def drills_in(
    table: Table, found: Review, seats: Collection[int], on_auto: Collection[int] = ()
) -> list[Drill]:
    """The worst first. In a seat that a bot sometimes played, that bot's own moves are left out."""
    day = started(table.setup).date()
    return [
        Drill(_key(table, each), day, each, found.exact)
        for each in found.mistakes
        if each.state.seat in seats
        and not (each.state.seat in on_auto and each.played == choose(Solved(), each.state))
    ]
