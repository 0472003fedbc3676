"""What players bring from one game to the next."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from farkle.game.table import Seat, Table
from farkle.rulebook.playable import or_ordinary
from farkle.rulebook.rules import Rules
from farkle.text import one_line, same_name


def as_allowed(seat: Seat, rules: Rules, warn: Callable[[str], None]) -> Seat:
    """With ordinary dice, if these rules refuse its own: a head start, say, with fixed rounds."""
    dice, why = or_ordinary(rules, seat.loadout)
    if why:
        warn(f"{seat.name} plays with ordinary dice and no badge. {one_line(why)}")
    return replace(seat, loadout=dice)


def carried_over(
    last: Table, rules: Rules, seats: Sequence[Seat], warn: Callable[[str], None] = lambda why: None
) -> list[Seat]:
    """Whoever was on the last sheet brings the same dice and badge, if these rules allow them."""
    found = list(seats)
    for before in last.seats:
        for n, seat in enumerate(seats):
            if same_name(seat.name, before.name):
                found[n] = as_allowed(replace(seat, loadout=before.loadout), rules, warn)
    return found
