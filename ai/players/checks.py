"""Whether a game can be played at all by those who are seated for it."""

from collections.abc import Callable, Sequence
from functools import partial

from ai.players.endless import check_reachable, may_never_end
from ai.players.registry import needs_solution
from farkle.game.state import nameless_game
from farkle.game.table import Seat
from farkle.rulebook.dice import Loadout
from farkle.rulebook.rules import Rules


def checks_for(rules: Rules, seats: Sequence[Seat]) -> list[Callable[[], None]]:
    """Those that could find a fault in this game. Listing them is quick, where they may not be."""
    loadouts = [seat.loadout for seat in seats] or [()]
    checks: list[Callable[[], None]] = []
    if may_never_end(rules, loadouts):
        checks.append(partial(check_reachable, rules, loadouts))
    if any(seat.bot and needs_solution(seat.bot) for seat in seats):
        checks.append(partial(_check_solvable, rules, loadouts))
    return checks


def check_game(rules: Rules, seats: Sequence[Seat]) -> None:
    """Raises BadInput if this game could not end, or is too large for a bot that must solve it."""
    for check in checks_for(rules, seats):
        check()


def _check_solvable(rules: Rules, loadouts: Sequence[Loadout]) -> None:
    from ai.chances.contest import check_size

    check_size(nameless_game(rules, len(loadouts), loadouts))
