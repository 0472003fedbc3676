"""What a phone shows, in parts that are encoded once for all the phones that share them."""

import re
from collections.abc import Callable
from functools import lru_cache

import msgspec
import segno

from farkle.game.actions import Rename, Roll
from farkle.game.state import MOST_SEATS, State, changed, new_game
from farkle.game.table import Table
from farkle.rooms.network import NetworkRoom
from farkle.rooms.room import Room
from farkle.rooms.status import Lobby
from farkle.rulebook.rules import Dice, Rules, title
from farkle.rulebook.scoring import Sets
from farkle.words.line import Line
from farkle.words.preview import refused_picks
from farkle.words.rule_card import badges_at, joker_at, rule_card
from farkle.words.throw import showing, turn_headline
from farkle.words.view import View, view
from farkle.words.viewer import viewer_of
from net.web.controls import ControlPanel
from net.web.dice_choice import dice_choice
from net.web.hints import Hints
from net.web.race import race
from net.web.reviews import Reviews
from net.web.sheet_scene import sheet_scene

Parts = dict[str, msgspec.Raw]

_NOTHING = msgspec.Raw(b"null")
_DIGITS = bytes.maketrans(b"\0\1", b"01")
_CONNECTED = re.compile(r"here|\d+ ms")


def _encoded(part: object) -> msgspec.Raw:
    return msgspec.Raw(msgspec.json.encode(part))


def screen_of(table: Table | None) -> tuple[str, int]:
    """The game's id and its move number. Renames at the end are not counted: they leave the dice
    as they were, so a tap made before one is still good."""
    if table is None:
        return "", 0
    number = table.number
    while number and isinstance(table.entries[number - 1], Rename):
        number -= 1
    return table.setup.id, number


class KeptParts:
    """A room's parts that are slow to make, each kept until what it is made from changes."""

    def __init__(self) -> None:
        self._parts: dict[object, tuple[object, msgspec.Raw]] = {}

    def made_by(self, make: Callable[..., msgspec.Raw], *given: object) -> msgspec.Raw:
        if (kept := self._parts.get(make)) is None or kept[0] != given:
            kept = self._parts[make] = given, make(*given)
        return kept[1]


class PageScene:
    """The room as it is at this moment. `latest` is the last news of the game."""

    def __init__(
        self,
        room: Room,
        latest: Line | None,
        hints: Hints,
        reviews: Reviews,
        panel: ControlPanel,
        kept: KeptParts,
        *,
        download: bool,
    ) -> None:
        self._room, self._latest, self._hints = room, latest, hints
        self._reviews, self._panel = reviews, panel
        self._table, self._scoring = room.table, room.keeps_score
        self._screen = screen_of(room.table)
        viewer = viewer_of(room)
        # A phone is not the player at this computer, whose status this is.
        self._status = status = changed(
            viewer.status, hosting=False, in_charge=False, name="", can_take_over=False
        )
        # Leave out the ping times: each new one would send the whole view again.
        notes = {
            n: "" if _CONNECTED.fullmatch(note) else note for n, note in viewer.members.items()
        }
        self._viewer = changed(viewer, members=notes)
        self._views: dict[tuple[frozenset[int], bool], msgspec.Raw] = {}
        table, rules = room.table, status.rules
        facts: dict[str, object] = {
            "game": self._screen[0],
            "round": _round(table.state) if table else "",
            "scoring": room.keeps_score,
            "hints": status.hints,
            "paused": status.paused,
            "thrown": bool(table and table.moves and isinstance(table.moves[-1].action, Roll)),
            "clock": status.seconds_left,
            "download": download,
            "kept": status.lobby.kept,
        }
        lobby = status.lobby
        if isinstance(room, NetworkRoom) and (table is None or table.state.over):
            rules = lobby.rules
        people = {**_sidelines(lobby, table, status.dealt_in), "votes": lobby.votes}
        self._shared = {
            "room": _encoded(facts),
            "lobby": _encoded(people),
            "race": _encoded(race(table)),
            "dice_choice": _encoded(dice_choice(status)),
            "sheet": _encoded(sheet_scene(room, status)),
            "card": kept.made_by(
                _card, rules, joker_at(table, lobby), badges_at(table, lobby), title(rules)
            ),
        }
        self._invite = kept.made_by(_invite, room.page_url or "", lobby.room_code)

    def parts_for(self, name: str, *, wants_seat: bool, with_code: bool) -> Parts:
        """Someone who was only let in is shown no code, or they could let in others."""
        status, table = self._status, self._table
        seat, mine = None, status.mine  # on a score sheet, every phone writes for everyone
        if not self._scoring:
            # Everyone but the mover gets a spectator's view, so few views are built.
            seat = status.seat_of(name)
            mine = frozenset([table.state.seat] if table and table.state.seat == seat else ())
        in_charge = name in status.lobby.in_charge
        viewing = mine, in_charge and (table is None or status.paused)  # only then is it another
        if viewing not in self._views:
            self._views[viewing] = _encoded(self._view(*viewing))
        panel = self._panel
        return {
            **self._shared,
            "invite": self._invite if with_code else _NOTHING,
            "view": self._views[viewing],
            "controls": _encoded(panel.controls(status, table, name)) if in_charge else _NOTHING,
            "next_game": _encoded(panel.next_game(status, table)) if in_charge else _NOTHING,
            "me": _encoded({"name": name, "seat": seat, "wants_seat": wants_seat}),
            "hint": _encoded(self._hints.shown_to(seat, self._screen)),
            "review": _encoded(self._reviews.shown_to(seat, table)),
            "my_dice": _encoded(
                next((m.loadout for m in status.lobby.members if m.name == name), None)
            ),
            "refusals": _refusals(table.state) if table and mine else _encoded({}),
        }

    def _view(self, mine: frozenset[int], in_charge: bool) -> View:
        room = self._room
        viewer = changed(self._viewer, status=changed(self._status, mine=mine, in_charge=in_charge))
        shown = view(self._status.rules, room.table, viewer)
        shown = changed(shown, number=self._screen[1])
        if not room.table or not shown.throw:
            return shown
        state = room.table.state
        if shown.phase == "enter":
            # Above the number pad, the headline says whose turn it is, and the status what
            # was last entered.
            status = shown.status if state.stake else self._latest or shown.status
            return changed(shown, throw=showing(state, mine), status=status)
        if state.offer:  # the turn's headline also says if this is a last turn
            throw = msgspec.structs.replace(shown.throw, headline=turn_headline(state, mine))
            return changed(shown, throw=throw)
        return shown


def _sidelines(
    lobby: Lobby, table: Table | None, dealt_in: tuple[str, ...]
) -> dict[str, list[str]]:
    """Those who are not on the scoreboard. Between games, whoever fits has sat down already."""
    free = 0
    if table and not table.state.over:
        free = MOST_SEATS - sum(member.presence != "covered" for member in lobby.members)
    newly_seated = [each.name for each in lobby.members if table and each.name not in dealt_in]
    return {
        "next": [*newly_seated, *lobby.waiting[:free]],
        "waiting": list(lobby.waiting[free:]),
        "spectators": [name for name in lobby.watchers if name not in lobby.waiting],
    }


def _round(state: State) -> str:
    rounds = state.rules.rounds
    if not rounds or state.over:
        return ""
    return "Play-off" if state.round > rounds else f"Round {state.round} of {rounds}"


def _refusals(state: State) -> msgspec.Raw:
    if state.offer or state.points_to_go is not None:
        return _encoded(refused_picks(state))
    return _refusals_for(state.own_rules, state.showing, state.sets, state.which)


@lru_cache(maxsize=2048)  # tables with the same rules share them, which saves a sixth of a move
def _refusals_for(rules: Rules, dice: Dice, sets: Sets, which: tuple[int, ...]) -> msgspec.Raw:
    state = changed(new_game(rules, ["Anyone"]), showing=dice, sets=sets, which=which)
    return _encoded(refused_picks(state))


@lru_cache(maxsize=64)  # tables with the same rules share it
def _card(rules: Rules, joker: bool, badges: tuple[str, ...], _title: str) -> msgspec.Raw:
    """`_title` is only for the cache's key: equal rules may have different titles."""
    return _encoded(rule_card(rules, joker, badges))


def _invite(url: str, code: str | None) -> msgspec.Raw:
    # Most of it is a random secret, which one mask suits as well as another. Trying all eight
    # takes five times as long.
    rows = [f"00{row.translate(_DIGITS).decode()}00" for row in segno.make_qr(url, mask=2).matrix]
    border = ["0" * len(rows[0])] * 2
    modules = [*border, *rows, *border]
    return _encoded({"url": url, "modules": modules, "code": code})
