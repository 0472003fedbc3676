"""What a phone needs in order to set a score sheet up, and to enter a real throw."""

from contextlib import suppress
from functools import partial

from msgspec import Struct

from farkle.errors import BadInput
from farkle.game.state import State
from farkle.rooms.blank_sheet import BlankSheet
from farkle.rooms.next_rules import NextRules
from farkle.rooms.room import Room
from farkle.rooms.status import RoomStatus
from farkle.rulebook.dice import LETTERS, sides_of
from farkle.rulebook.rules import Rules
from farkle.words.moves import letters_due
from farkle.words.prompts import how_to_tap_a_throw
from farkle.words.rule_sets import offers
from net.web.own_files import until_edited


class NextThrow(Struct, frozen=True):
    prompt: str
    letters: list[str]  # one for each die to be thrown; empty if the dice are all alike
    fewest: int  # dice that may be entered
    faces: list[int]  # that they can show


class OfferedRules(Struct, frozen=True):
    name: str  # as it is shown
    about: str
    target: str
    rules: str  # as `NewSheet` takes it


class SetUp(Struct, frozen=True):
    names: tuple[str, ...]  # on the list to begin with
    known: tuple[str, ...]  # one tap away
    sets: list[OfferedRules]  # the first is chosen to begin with


class SheetScene(Struct, frozen=True):
    target: str
    throw: NextThrow | None  # None unless one is due
    set_up: SetUp | None  # None once a game is under way


def sheet_scene(room: Room, status: RoomStatus) -> SheetScene | None:
    if not room.keeps_score:
        return None
    rules, table = status.rules, room.table
    known = room.last_time if isinstance(room, BlankSheet) else ()
    if table is None:
        return SheetScene(_target(rules), None, SetUp((), known, _offered(status)))
    state, set_up = table.state, None
    if state.over or not table.moves:  # this only saves a tap: the room refuses it in play
        tonight = (*(player.name for player in state.players), *status.tally.wins)
        known = tuple(dict.fromkeys((*tonight, *known)))
        set_up = SetUp(state.names_in_order, known, _offered(status))
    return SheetScene(_target(rules), _next_throw(state), set_up)


def _target(rules: Rules) -> str:
    return "" if rules.rounds else f"{rules.target:,}"


def _offered(status: RoomStatus) -> list[OfferedRules]:
    return (_sets_to_our_target if status.target_chosen else _sets_as_they_are)(status.rules)


def _sets(now: Rules, *, target_chosen: bool) -> list[OfferedRules]:
    offered = []
    for label, about, name, rules in offers(now):
        with suppress(BadInput):  # it is refused if it is picked, unless a target is typed
            rules = NextRules(now, target_chosen).after_set(name).rules
        offered.append(OfferedRules(label, about, _target(rules), name))
    return offered


_sets_to_our_target = until_edited(partial(_sets, target_chosen=True))
_sets_as_they_are = until_edited(partial(_sets, target_chosen=False))


def _next_throw(state: State) -> NextThrow | None:
    if state.phase != "chance":
        return None
    return NextThrow(
        how_to_tap_a_throw(state),
        [LETTERS[die] for die in letters_due(state)] or [""] * state.dice_left,
        state.fewest_dice,
        list(sides_of(state.dice_in_play)),
    )
