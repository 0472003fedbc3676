"""All of a position that decides what keeping dice does, as a key. Many tables pass through the
same turns, and so can share what is said of them."""

from operator import attrgetter
from typing import Any

from farkle.game.state import Player, State
from farkle.rulebook.dice import Loadout

# Those fields of the state; the mover's dice, score and `opened`; and whether they play alone.
Turn = tuple[tuple[Any, ...], Loadout, int, bool, bool]

_FIELDS = "rules", "dice_left", "stake", "showing", "which", "aside", "sets", "throws_used"
_fields_of = attrgetter(*_FIELDS)


def turn_of(state: State) -> Turn:
    rules, player = state.rules, state.player
    score = player.score if rules.exact_finish or rules.pits else 0
    return _fields_of(state), player.loadout, score, player.opened, state.alone


def state_of(turn: Turn) -> State:
    fields, loadout, score, opened, alone = turn
    players = (Player("", score, opened, loadout=loadout),) * (1 if alone else 2)
    return State(players=players, **dict(zip(_FIELDS, fields, strict=True)))
