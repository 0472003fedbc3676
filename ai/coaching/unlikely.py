"""A scorekeeper's total that is more likely a slip than a turn."""

from contextlib import suppress

from farkle.errors import FarkleError
from farkle.game.actions import Edit, Entry, Insert, Total
from farkle.game.refusals import bad_total
from farkle.game.state import State
from farkle.rulebook.odds import richest_hand

RARE = 100_000  # a total is queried if fewer than one turn in so many could reach it


def points_claimed(state: State, entry: Entry) -> int:
    """What an entry says that a turn made from throws that nobody entered."""
    if isinstance(entry, (Edit, Insert)) and isinstance(entry.total, Total):
        return entry.total.points
    if isinstance(entry, Total) and not (state.showing or bad_total(state, entry.points)):
        return entry.points - state.stake
    return 0


def unlikely(state: State, points: int) -> str | None:
    """A query, if so large a turn is more likely a slip. It may take a second."""
    rules = state.own_rules
    if points <= richest_hand(rules) and not state.player.loadout:
        return None  # one throw can make it, and no throw of fair dice is that rare
    from ai.turn.stakes import chance_of_at_least

    with suppress(FarkleError):  # rules too large to work out
        if chance_of_at_least(rules, points, state.player.loadout) * RARE < 1:
            rarity = f"Fewer than one turn in {RARE:,} makes {points:,}"
            return f"{rarity}, so it was not written down. Enter it again if it is right."
    return None
