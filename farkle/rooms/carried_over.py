"""What players bring from one game to the next."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from farkle.errors import BadInput
from farkle.game.table import Seat, Table
from farkle.rulebook.playable import playable_with
from farkle.rulebook.rules import Rules
from farkle.text import one_line, same_name


def as_allowed(seat: Seat, rules: Rules, warn: Callable[[str], None]) -> Seat:
    """With ordinary dice, if these rules refuse its own: a head start, say, with fixed rounds."""
    try:
        return replace(seat, loadout=playable_with(rules, seat.loadout))
    except BadInput as error:
        warn(f"{seat.name} plays with ordinary dice and no badge. {one_line(str(error))}")
        return replace(seat, loadout=())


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
