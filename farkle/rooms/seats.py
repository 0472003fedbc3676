"""The seats of a new game, from the names, bots and dice that were asked for."""

from collections.abc import Sequence
from dataclasses import replace

from farkle.game.table import Seat
from farkle.rooms.rivals import seat_with_dice
from farkle.rulebook.badges import with_badges
from farkle.rulebook.dice import Badge, Loadout
from farkle.rulebook.rules import Rules


def seats_for(
    players: Sequence[str], bots: Sequence[str], rules: Rules | None = None, *, script: bool = False
) -> list[Seat]:
    """People first, then bots."""
    seats = [Seat(name) for name in players]
    for bot in bots:
        seats.append(seat_with_dice(bot, [seat.name for seat in seats], rules, script=script))
    return seats


def with_loadouts(
    seats: Sequence[Seat], loadouts: Sequence[Loadout], badges: Sequence[Badge | None] = ()
) -> list[Seat]:
    """The first seats get these dice, in order."""
    worn = with_badges(loadouts, badges, [seat.loadout for seat in seats])
    return [replace(seat, loadout=dice) for seat, dice in zip(seats, worn, strict=True)]
