"""Whether a game can be played at all by those who are seated for it."""

from collections.abc import Sequence

from ai.players.endless import check_reachable, may_never_end
from ai.players.registry import needs_solution
from farkle.game.state import nameless_game
from farkle.game.table import Seat
from farkle.rulebook.dice import Loadout
from farkle.rulebook.rules import Rules


def needs_checking(rules: Rules, seats: Sequence[Seat]) -> bool:
    """Could `check_game` find a fault? This is quick, where that may not be."""
    return may_never_end(rules, _loadouts(seats)) or _solves(seats)


def check_game(rules: Rules, seats: Sequence[Seat]) -> None:
    """Raises BadInput if this game could not end, or is too large for a bot that must solve it."""
    check_reachable(rules, _loadouts(seats))
    if _solves(seats):
        from ai.chances.contest import check_size

        check_size(nameless_game(rules, len(seats), _loadouts(seats)))


def _loadouts(seats: Sequence[Seat]) -> list[Loadout]:
    return [seat.loadout for seat in seats] or [()]


def _solves(seats: Sequence[Seat]) -> bool:
    return any(seat.bot and needs_solution(seat.bot) for seat in seats)
