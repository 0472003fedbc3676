"""The parts of a scene that no move changes: who is there, the rules, and a co-host's controls.

Keeping them from one move to the next saves a fifth of a server's work.
"""

from functools import lru_cache

import msgspec

from farkle.game.state import changed
from farkle.game.table import Table
from farkle.rooms.room import Room
from farkle.rooms.status import Lobby, RoomStatus
from farkle.rulebook.rules import title
from farkle.words.rule_card import OnCard, card_for, rule_card
from farkle.words.viewer import Viewer, viewer_of
from net.web.controls import ControlPanel
from net.web.dice_choice import dice_choice
from net.web.qr_code import qr_code, rows_of

Parts = dict[str, msgspec.Raw]

NOTHING = msgspec.Raw(b"null")
_CONNECTED = ("here", "slow link")


def encoded(part: object) -> msgspec.Raw:
    return msgspec.Raw(msgspec.json.encode(part))


def _made_from(room: Room, status: RoomStatus) -> object:
    """Equal rules may name different games' dice, so their catalogues are compared too."""
    table = room.table
    game = table and (table, table.state.over, [player.name for player in table.state.players])
    catalogues = status.rules.catalogue, status.lobby.rules.catalogue
    return changed(status, seconds_left=None), catalogues, game, room.page_url


class RoomScene:
    def __init__(self, room: Room, panel: ControlPanel, earlier: "RoomScene | None" = None) -> None:
        viewer, table = viewer_of(room), room.table
        self._panel, self._table = panel, table
        self._made_from = _made_from(room, viewer.status)
        # A phone is not the player at this computer, whose status this is.
        self.status = status = changed(
            viewer.status, hosting=False, in_charge=False, name="", can_take_over=False
        )
        # Leave out how fast each link is: each change would send the whole view again.
        notes = {n: "" if note in _CONNECTED else note for n, note in viewer.members.items()}
        self._viewer = changed(viewer, members=notes)
        lobby, card = status.lobby, card_for(table, status)
        self._shared = {
            "lobby": encoded({**_sidelines(lobby, table, status.dealt_in), "votes": lobby.votes}),
            "dice_choice": encoded(dice_choice(status)),
            "card": _card(card, title(card.rules)),
        }
        self._ways_in: tuple[str, str | None] = room.page_url or "", lobby.room_code
        self._invite: msgspec.Raw = (
            earlier._invite
            if earlier and earlier._ways_in == self._ways_in
            else _invite(room.page_qr, *self._ways_in)
        )
        self._parts: dict[object, Parts] = {}

    def still_shows(self, room: Room, status: RoomStatus) -> bool:
        return self._made_from == _made_from(room, status)

    def viewer(self, mine: frozenset[int], in_charge: bool) -> Viewer:
        return changed(self._viewer, status=changed(self.status, mine=mine, in_charge=in_charge))

    def parts_for(self, name: str, seat: int | None, wants_seat: bool, with_code: bool) -> Parts:
        """Someone who was only let in is shown no code, or they could let in others."""
        status, table, panel = self.status, self._table, self._panel
        in_charge = name in status.lobby.in_charge
        mover = table.state.seat if table and in_charge else None  # whose turn they may skip
        if (key := (name, wants_seat, with_code, mover)) not in self._parts:
            dice = next((each.loadout for each in status.lobby.members if each.name == name), None)
            self._parts[key] = {
                **self._shared,
                "invite": self._invite if with_code else NOTHING,
                "controls": encoded(panel.controls(status, table, name)) if in_charge else NOTHING,
                "next_game": encoded(panel.next_game(status, table)) if in_charge else NOTHING,
                "me": encoded({"name": name, "seat": seat, "wants_seat": wants_seat}),
                "my_dice": encoded(dice),
            }
        return self._parts[key]


def _sidelines(
    lobby: Lobby, table: Table | None, dealt_in: tuple[str, ...]
) -> dict[str, list[str]]:
    """Those who are not on the scoreboard."""
    coming, waiting = lobby.line_up()
    newly_seated = [each.name for each in lobby.members if table and each.name not in dealt_in]
    return {
        "next": [*newly_seated, *coming],
        "waiting": waiting,
        "spectators": [name for name in lobby.watchers if name not in lobby.waiting],
    }


@lru_cache(maxsize=64)  # tables with the same rules share it
def _card(card: OnCard, _title: str) -> msgspec.Raw:
    """`_title` is only for the cache's key: equal rules may have different titles."""
    return encoded(rule_card(*card))


def _invite(qr: str, url: str, code: str | None) -> msgspec.Raw:
    return encoded({"url": url, "modules": rows_of(qr or qr_code(url)), "code": code})
