"""What a phone shows, in parts that are encoded once for all the phones that share them."""

from functools import lru_cache

import msgspec
from msgspec.structs import replace

from farkle.game.actions import Roll
from farkle.game.state import State
from farkle.game.table import Table
from farkle.rooms.room import Room
from farkle.words.narration import round_name
from farkle.words.preview import refused_picks
from farkle.words.shared_turn import Turn, state_of, throw_of
from farkle.words.view import View, view
from net.web.hints import Hints
from net.web.log import RoomLog
from net.web.messages import Update
from net.web.race import race
from net.web.reviews import Reviews
from net.web.room_scene import NOTHING, Parts, RoomScene, encoded
from net.wire.encoding import encode

Shown = tuple[Parts, Parts]  # the room's and the game's

_NOBODY = frozenset[int]()
_UNREVIEWED: tuple[str, ...] = ()
_NO_REVIEW, _NO_REFUSALS = encoded(()), encoded({})


def screen_of(table: Table | None) -> tuple[str, int]:
    """The game's id and its move number. It stays the same while a tap made earlier is good."""
    return (table.setup.id, table.good_from) if table else ("", 0)


class PageScene:
    """The room as it is at this moment."""

    def __init__(
        self,
        room: Room,
        around: RoomScene,
        log: RoomLog,
        hints: Hints,
        reviews: Reviews,
        *,
        download: bool,
    ) -> None:
        self._around, self._hints, self._reviews = around, hints, reviews
        self._latest = log.latest_play
        table, status = room.table, around.status
        self._table, self._scoring, self._screen = table, room.keeps_score, screen_of(table)
        self._mover = table.state.seat if table else -1
        self._movers = frozenset([self._mover])
        # Mostly nobody has a hint or a review, and a co-host's view is like anyone's:
        # `test_view.py` holds it to that.
        self._personal = not table or status.paused or table.state.over or hints.asked(self._screen)
        last = table.last_played if table else None
        facts: dict[str, object] = {
            **around.facts,
            "game": self._screen[0],
            "round": _round(table.state) if table else "",
            "thrown": bool(last and isinstance(last.action, Roll)),
            "clock": room.seconds_left,
            "download": download,
            "notice": log.latest_notice if self._scoring else "",
        }
        self._shared = {"room": encoded(facts), "race": encoded(race(table))}
        self._games: dict[object, Parts] = {}
        self._views: dict[object, msgspec.Raw] = {}
        self._updates: dict[object, tuple[bytes, Shown]] = {}

    def parts_for(self, name: str, wants_seat: bool, with_code: bool) -> Shown:
        """Phones that are shown the same are given the same objects."""
        status, table = self._around.status, self._table
        seat, mine = None, status.mine  # on a score sheet, every phone writes for everyone
        if not self._scoring:
            # Everyone but the mover gets a spectator's view, so few views are built.
            seat = status.seat_of(name)
            mine = self._movers if seat == self._mover else _NOBODY
        in_charge, hint, review = False, None, _UNREVIEWED
        if self._personal:
            in_charge = name in status.lobby.in_charge
            hint = self._hints.shown_to(seat, self._screen)
            review = tuple(self._reviews.shown_to(seat, table))
        if (game := self._games.get(key := (mine, in_charge, hint, review))) is None:
            if (mine, in_charge) not in self._views:
                self._views[mine, in_charge] = encoded(self._view(mine, in_charge))
            game = self._games[key] = {
                **self._shared,
                "view": self._views[mine, in_charge],
                "hint": encoded(hint) if hint else NOTHING,
                "review": encoded(review) if review else _NO_REVIEW,
                "refusals": _refusals(table.state) if table and mine else _NO_REFUSALS,
            }
        return self._around.parts_for(name, seat, wants_seat, with_code), game

    def update(self, shown: Shown, due: Shown) -> bytes:
        """The message that takes a phone from one to the other, if they differ. It is encoded once
        for all who watch a move."""
        if shown[0] is not due[0]:
            return _update(shown[0] | shown[1], due[0] | due[1])
        if (known := self._updates.get(key := (id(shown[1]), id(due[1])))) is None:
            # `shown` is kept, so that no other object can take its id.
            known = self._updates[key] = _update(shown[1], due[1]), shown
        return known[0]

    def _view(self, mine: frozenset[int], in_charge: bool) -> View:
        table, around = self._table, self._around
        players = around.scoreboard(table) if table else ()
        shown = view(around.status.rules, table, around.viewer(mine, in_charge), players)
        if shown.number != self._screen[1]:
            shown = replace(shown, number=self._screen[1])
        if table and shown.phase == "enter" and self._latest and not table.state.stake:
            return replace(shown, status=self._latest)  # a sheet's page has no log to say it
        return shown


def _update(old: Parts, new: Parts) -> bytes:
    parts = {key: part for key, part in new.items() if old.get(key) != part}
    return encode(Update(parts)) if parts else b""


def _round(state: State) -> str:
    return round_name(state).capitalize() if state.rules.rounds and not state.over else ""


def _refusals(state: State) -> msgspec.Raw:
    return _refusals_for(throw_of(state)) if state.showing else _NO_REFUSALS


@lru_cache(maxsize=2048)  # tables with the same rules share them, which saves a sixth of a move
def _refusals_for(turn: Turn) -> msgspec.Raw:
    return encoded(refused_picks(state_of(turn)))
