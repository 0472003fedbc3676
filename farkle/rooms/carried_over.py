"""What players bring from one score sheet to the next."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

from farkle.errors import BadInput
from farkle.game.table import Seat, Table
from farkle.rulebook.playable import playable_with
from farkle.rulebook.rules import Rules
from farkle.text import same_name


def carried_over(last: Table, rules: Rules, seats: Sequence[Seat]) -> list[Seat]:
    """Whoever was on the last sheet brings the same dice and badge, if these rules allow them."""
    found = list(seats)
    for before in last.seats:
        for n, seat in enumerate(seats):
            if same_name(seat.name, before.name):
                with suppress(BadInput):  # a head start, say, in what is now a game of fixed rounds
                    found[n] = replace(seat, loadout=playable_with(rules, before.loadout))
    return found
