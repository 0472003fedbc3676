"""What a phone shows, in parts that are encoded once for all the phones that share them."""

import re
from dataclasses import replace
from functools import lru_cache

import msgspec
import segno

from farkle.game.actions import Roll
from farkle.rooms.network import Lobby, NetworkRoom
from farkle.rooms.room import Room
from farkle.rulebook.rules import Rules, title
from farkle.words.line import Line
from farkle.words.rule_card import rule_card
from farkle.words.throw import showing
from farkle.words.view import View, view
from farkle.words.viewer import viewer_of

Parts = dict[str, msgspec.Raw]

_CONNECTED = re.compile(r"here|\d+ ms")


def _encoded(part: object) -> msgspec.Raw:
    return msgspec.Raw(msgspec.json.encode(part))


class Scene:
    """The room as it is at this moment. `latest` is the last line of its log."""

    def __init__(self, room: Room, latest: Line | None) -> None:
        self._room, self._latest = room, latest
        viewer = viewer_of(room)
        # Pings mean little to a phone's owner, and each new one would resend the view.
        notes = {
            n: "" if _CONNECTED.fullmatch(note) else note for n, note in viewer.members.items()
        }
        self._viewer = replace(viewer, members=notes)
        self._views: dict[frozenset[int], msgspec.Raw] = {}
        table, rules = room.table, room.rules
        facts: dict[str, object] = {
            "game": table.setup.id if table else "",
            "scoring": room.host is None,
            "hints": room.hints,
            "paused": room.paused,
            "thrown": bool(table and table.moves and isinstance(table.moves[-1].action, Roll)),
            "clock": None,
        }
        lobby = Lobby()
        if isinstance(room, NetworkRoom):
            lobby, facts["clock"] = room.lobby, room.seconds_left
            rules = lobby.rules if table is None or table.state.over else rules
        people = {
            "seated": [member.name for member in lobby.members],
            "spectators": lobby.watchers,
            "waiting": lobby.waiting,
            "votes": lobby.votes,
        }
        self._shared = {
            "room": _encoded(facts),
            "lobby": _encoded(people),
            "card": _card(rules, title(rules)),
            "invite": _invite(room.page_url or ""),
        }

    def parts_for(self, name: str) -> Parts:
        room = self._room
        seat, mine = None, room.mine  # on a score sheet, every phone writes for everyone
        if room.host:
            # Those who are waiting for their turn see what a spectator sees: two views serve all.
            seat = room.host.seat_of(name)
            to_move = {room.table.state.seat} if room.table else set()
            mine = frozenset(each for each in to_move if each == seat)
        if mine not in self._views:
            self._views[mine] = _encoded(self._view(mine))
        me = _encoded({"name": name, "seat": seat})
        return {**self._shared, "view": self._views[mine], "me": me}

    def _view(self, mine: frozenset[int]) -> View:
        room = self._room
        shown = view(room.rules, room.table, replace(self._viewer, mine=mine))
        if shown.phase == "enter" and room.table:
            # Over a number pad, whose total is wanted matters more than how the last turn went.
            turn = showing(room.table.state, mine)
            shown = replace(shown, throw=turn, status=self._latest or shown.status)
        return replace(shown, recent=())  # the log has those


@lru_cache(maxsize=1)
def _card(rules: Rules, _title: str) -> msgspec.Raw:
    """Rules that are equal may still have different titles."""
    return _encoded(rule_card(rules))


@lru_cache(maxsize=1)
def _invite(url: str) -> msgspec.Raw:
    rows = segno.make_qr(url).matrix_iter(border=2)
    return _encoded({"url": url, "modules": ["".join(map(str, row)) for row in rows]})
