"""A network table's people, and the ways to join it."""

from rich.text import Text

from farkle.rooms.network import NetworkRoom
from farkle.rooms.status import HINTS_ON, Lobby, Member, RoomStatus, how_long_kept, most_seats
from farkle.rulebook.dice import ORDINARY, dice_names
from farkle.rulebook.rules import Rules
from farkle.words.badges import badge_note
from farkle.words.prompts import or_by_hand
from farkle.words.view import sidelines
from farkle.words.viewer import presence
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
    lobby = room.status.lobby
    lines = [
        Text.assemble(
            f"{n}. {member.name} ", (f"({presence(member, lobby)}){_dice(member, lobby)}", "faint")
        )
        for n, member in enumerate(lobby.members, 1)
    ]
    return lines + [Text(each.plain, "faint") for each in sidelines(lobby)]


def _dice(member: Member, lobby: Lobby) -> str:
    named = dice_names(die for die in member.loadout if die != ORDINARY.name)
    badge = badge_note(lobby.badges.get(member.name))
    brought = " and ".join(filter(None, [named, f"the {badge}" if badge else ""]))
    return f" with {brought}" if brought else ""


def seats_filled(room: NetworkRoom) -> str:
    lobby = room.status.lobby
    return f"{len(lobby.members)} of {most_seats(lobby.seats)} seats filled"


def summary(rules: Rules) -> str:
    from farkle.words import rule_card

    return rule_card.summary(rules)
