"""How the game stands, for the big board and the sounds."""

from msgspec import Struct

from farkle.game.actions import Farkled
from farkle.game.table import Table
from farkle.words.narration import tell_ending

_FRESH = 3  # moves, after which a farkle is old news to a phone that has just woken


class Race(Struct, frozen=True):
    call: str = ""  # the last round or a play-off, while it lasts
    farkle: tuple[int, int] | None = None  # the number of its move, and whose seat it was


def race(table: Table | None) -> Race:
    if table is None:
        return Race()
    state = table.state
    calls = () if state.over else tell_ending(state)
    first = max(len(table.moves) - _FRESH, 0)
    farkles = [
        (number, event.seat)
        for number, move in enumerate(table.moves[first:], first + 1)
        for event in move.events
        if isinstance(event, Farkled)
    ]
    return Race(calls[0].plain if calls else "", farkles[-1] if farkles else None)
