"""Whether a game can be played at all by those who are seated for it."""

from collections.abc import Sequence

from ai.players.endless import check_reachable
from ai.players.registry import needs_solution
from farkle.game.table import Seat
from farkle.rulebook.rules import Rules


def check_game(rules: Rules, seats: Sequence[Seat]) -> None:
    """Raises BadInput if this game could not end, or is too large for a bot that must solve it."""
    check_reachable(rules, [seat.loadout for seat in seats] or [()])
    if any(seat.bot and needs_solution(seat.bot) for seat in seats):
        from ai.players.perfect import check_size

        check_size(rules, len(seats), [seat.loadout for seat in seats])
