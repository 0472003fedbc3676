"""A network table's people, and the ways to join it."""

from rich.text import Text

from farkle.rooms.network import NetworkRoom
from farkle.rooms.status import HINTS_ON, Lobby, RoomStatus, how_long_kept, most_seats
from farkle.rulebook.dice import ORDINARY, dice_names
from farkle.rulebook.presets import preset_name
from farkle.rulebook.rules import Rules
from farkle.words.prompts import or_by_hand
from farkle.words.view import Standing, at_the_table, sidelines
from farkle.words.viewer import viewer_of
from tui.console.theme import styled
from tui.session.screen import labelled, page_address

_ID, _CODE, _INVITE = "Lobby ID", "Room code", "Invite"
LINK = "Link"


def codes(lobby: Lobby, page_url: str | None) -> list[Text]:
    ways = {_ID: lobby.lobby_id, _CODE: lobby.room_code, _INVITE: lobby.invite, LINK: lobby.link}
    lines = [labelled(way, code) for way, code in ways.items() if code]
    return [*lines, page_address(page_url)] if page_url and not lobby.link else lines


def ways_in(status: RoomStatus, page_url: str | None) -> list[Text]:
    """Every code and address, for plain mode and for `who`."""
    lobby, lines = status.lobby, codes(status.lobby, page_url)
    if status.hosting and lobby.lobby_id:
        lines += [*_what_to_do(lobby, page_url), Text(f"Hosting at {lobby.address}.", "faint")]
        if not status.inviting:
            lines.append(Text("For friends beyond your own network, host with --upnp.", "faint"))
    if lobby.link:
        lines.append(Text("Send the link to your friends. It opens in any browser."))
    if lobby.kept:
        lines.append(Text(how_long_kept(lobby.kept), "faint"))
    return lines + _hints(status)


def ways_in_briefly(status: RoomStatus, page_url: str | None) -> list[Text]:
    """For a lobby that is read across a room: a line for phones, and one for computers."""
    lobby = status.lobby
    if not (status.hosting and lobby.lobby_id):
        return ways_in(status, page_url)
    lines = _what_to_do(lobby, page_url)
    if lobby.invite:
        lines.append(labelled(_INVITE, lobby.invite))
    code = f"{_CODE}: {lobby.room_code}  " if lobby.room_code else ""
    lines.append(Text(f"{code}{_ID}: {lobby.lobby_id}", "faint"))
    return lines + _hints(status)


def _what_to_do(lobby: Lobby, page_url: str | None) -> list[Text]:
    phones = Text('type "qr" here, for a code to scan')
    if page_url:
        phones = Text("scan") + styled(or_by_hand(page_url, lobby.room_code))
    join = f"farkle play --join={lobby.room_code or lobby.lobby_id}"
    return [Text.assemble("Phones: ", phones), labelled("Computers", join)]


def _hints(status: RoomStatus) -> list[Text]:
    return [Text(HINTS_ON, "warning")] if status.hints else []


def roll_call(room: NetworkRoom) -> list[Text]:
    viewer = viewer_of(room)
    lines = [
        Text.assemble(f"{n}. {each.name} ", (f"({each.note}){_brought(each)}", "faint"))
        for n, each in enumerate(at_the_table(viewer), 1)
    ]
    return lines + [Text(each.plain, "faint") for each in sidelines(viewer.status.lobby)]


def _brought(player: Standing) -> str:
    dice = dice_names(name for name in player.loadout if name != ORDINARY.name)
    things = dice, player.badge and f"the {player.badge}"
    return f" with {' and '.join(filter(None, things))}" if any(things) else ""


def seats_filled(room: NetworkRoom) -> str:
    lobby = room.status.lobby
    return f"{len(lobby.members)} of {most_seats(lobby.seats)} seats filled"


def summary(rules: Rules) -> str:
    from farkle.words import rule_card

    return rule_card.summary(rules)


def if_house_rules(rules: Rules) -> str:
    """Their summary, since they have no name that a player could know them by."""
    return "" if preset_name(rules) else summary(rules)
