"""The parts of a scene that no move changes: who is there, the rules, and a co-host's controls.

Keeping them from one move to the next saves a quarter of a server's work.
"""

from functools import lru_cache

import msgspec

from farkle.game.actions import Rename
from farkle.game.history import Step
from farkle.game.state import changed
from farkle.game.table import Table
from farkle.rooms.room import Chat, News, Room
from farkle.rooms.status import how_long_kept
from farkle.rulebook.rules import identity_of
from farkle.words.line import Line
from farkle.words.prompts import or_by_hand, turn_buttons
from farkle.words.rule_card import OnCard, card_for, rule_card
from farkle.words.view import Scoreboard, scoreboard, sidelines
from farkle.words.viewer import CONNECTED, Viewer, viewer_of
from net.web.controls import ControlPanel
from net.web.dice_choice import dice_choice
from net.web.qr_code import qr_code, rows_of
from net.web.sheet_scene import sheet_scene

Parts = dict[str, msgspec.Raw]

NOTHING = msgspec.Raw(b"null")
_encode = msgspec.json.Encoder().encode


def encoded(part: object) -> msgspec.Raw:
    return msgspec.Raw(_encode(part))


def outdates_the_room(news: News, room: Room) -> bool:
    """Must a `RoomScene` be made anew after this news? A score sheet's follows its moves."""
    if not isinstance(news, Step):
        return not isinstance(news, Chat)
    return isinstance(news.action, Rename) or news.after.over or room.keeps_score


class RoomScene:
    def __init__(self, room: Room, panel: ControlPanel, earlier: "RoomScene | None" = None) -> None:
        viewer, table = viewer_of(room), room.table
        self._panel, self._table = panel, table
        # A phone is not the player at this computer, whose status this is.
        self.status = status = changed(
            viewer.status, hosting=False, in_charge=False, name="", can_take_over=False
        )
        # Leave out how fast each link is: each change would send the whole view again.
        notes = {n: "" if note in CONNECTED else note for n, note in viewer.members.items()}
        self._viewer = changed(viewer, members=notes)
        lobby, card = status.lobby, card_for(table, status)
        unlisted = [m.name for m in lobby.members if table and m.name not in status.dealt_in]
        others = " ".join(each.plain for each in sidelines(lobby, unlisted))
        self._dice_choice = encoded(dice_choice(status))
        self._shared = {
            "lobby": encoded({"others": others, "votes": lobby.votes}),
            "sheet": encoded(sheet_scene(room, viewer.status)),
            "card": _card(card, identity_of(card.rules)),
        }
        self._ways_in: tuple[str, str | None] = room.page_url or "", lobby.room_code
        self._invite: msgspec.Raw = (
            earlier._invite
            if earlier and earlier._ways_in == self._ways_in
            else _invite(room, *self._ways_in)
        )
        self._parts: dict[object, Parts] = {}
        self._viewers: dict[object, Viewer] = {}
        self._scores: tuple[object, Scoreboard] = None, ()
        self.facts = {
            "scoring": room.keeps_score,
            "resting": turn_buttons(viewer),
            "paused": status.paused,
            "kept": how_long_kept(lobby.kept) if lobby.kept else "",
        }

    def scoreboard(self, table: Table) -> Scoreboard:
        """One serves every phone, and lasts through a throw. It was 6% of a move's work."""
        state = table.state
        if self._scores[0] != (key := (state.seat, state.stake, state.play_off, state.players)):
            self._scores = key, scoreboard(table, self._viewer)
        return self._scores[1]

    def viewer(self, mine: frozenset[int], in_charge: bool) -> Viewer:
        if (key := (mine, in_charge)) not in self._viewers:
            status = changed(self.status, mine=mine, in_charge=in_charge)
            self._viewers[key] = changed(self._viewer, status=status)
        return self._viewers[key]

    def parts_for(self, name: str, seat: int | None, wants_seat: bool, with_code: bool) -> Parts:
        """Someone who was only let in is shown no code, or they could let in others."""
        status, table = self.status, self._table
        in_charge = name in status.lobby.in_charge
        mover = table.state.seat if in_charge and table else None  # whose turn they may skip
        if (parts := self._parts.get(key := (name, wants_seat, with_code, mover))) is None:
            panel, cohost = self._panel, self.viewer(frozenset(), in_charge)
            dice = next((each.loadout for each in status.lobby.members if each.name == name), None)
            me = {"name": name, "seat": seat, "wants_seat": wants_seat}
            parts = self._parts[key] = {
                **self._shared,
                "invite": self._invite if with_code else NOTHING,
                "controls": encoded(panel.controls(cohost, table, name)) if in_charge else NOTHING,
                "next_game": encoded(panel.next_game(status)) if in_charge else NOTHING,
                "me": encoded({**me, "watcher": status.lobby.only_watches(name)}),
                "dice_choice": NOTHING if dice is None else self._dice_choice,
                "my_dice": encoded(dice),
            }
        return parts


@lru_cache(maxsize=64)  # tables with the same rules share it
def _card(card: OnCard, _identity: object) -> msgspec.Raw:
    """`_identity` is only for the cache's key."""
    return encoded(rule_card(*card))


def _invite(room: Room, url: str, code: str | None) -> msgspec.Raw:
    by_hand = Line() if room.keeps_score else or_by_hand(url, code)  # only its link opens a sheet
    modules = rows_of(room.page_qr or qr_code(url))
    return encoded({"url": url, "modules": modules, "by_hand": by_hand})
