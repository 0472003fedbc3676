"""All of a position that decides what keeping dice does, as a key. Many tables pass through the
same turns, and so can share what is said of them."""

from operator import attrgetter
from typing import Any

from farkle.game.state import Player, State
from farkle.rulebook.dice import Loadout

# Those fields of the state; the mover's dice; and their stake, score and `opened`, and whether they
# play alone.
Turn = tuple[tuple[Any, ...], Loadout, tuple[int, int, bool, bool]]

_FIELDS = "rules", "dice_left", "showing", "which", "aside", "sets", "throws_used"
_fields_of = attrgetter(*_FIELDS)


def turn_of(state: State) -> Turn:
    rules, player = state.rules, state.player
    score = player.score if rules.exact_finish or rules.pits else 0
    return _fields_of(state), player.loadout, (state.stake, score, player.opened, state.alone)


def throw_of(state: State) -> Turn:
    """All that decides which dice may be kept. The points matter only on the way to an exact
    finish, or on a last throw, whose keep must be banked."""
    if state.rules.exact_finish or state.must_bank:
        return turn_of(state)
    return _fields_of(state), state.player.loadout, (0, 0, True, False)


def state_of(turn: Turn) -> State:
    fields, loadout, (stake, score, opened, alone) = turn
    players = (Player("", score, opened, loadout=loadout),) * (1 if alone else 2)
    return State(players=players, stake=stake, **dict(zip(_FIELDS, fields, strict=True)))
