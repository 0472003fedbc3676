"""What a host says of its room, checked before it is shown or kept. Each raises Breach."""

from contextlib import suppress
from functools import lru_cache
from typing import get_args

from msgspec.structs import replace

from farkle.errors import BadInput
from farkle.rooms.status import Lobby, Member, Presence
from farkle.rulebook.dice import LONGEST_DIE_NAME
from farkle.rulebook.rules import Rules
from farkle.rulebook.shapes import MOST_DICE
from farkle.text import one_line
from net.wire.codes import LobbyId, RoomCode, parse_code
from net.wire.copying import DAMAGED_ROOM, checked_name, checked_room, name_or_none, rules_from
from net.wire.online import table_link
from net.wire.options import in_range
from net.wire.protocol import Backup, Breach, PlainRules, RollCall


class UnknownRule(Breach):
    """This program can't play the table's rules. The text tells the player why."""


def read_rules(plain: PlainRules) -> Rules:
    try:
        return rules_from(plain)
    except BadInput as error:
        raise UnknownRule(f"You can't play by that table's rules. {one_line(str(error))}") from None


def read_roll_call(roll: RollCall, rules: Rules) -> Lobby:
    members = tuple(map(_member, roll.members))
    return Lobby(
        members=members,
        watchers=tuple(map(checked_name, roll.watchers)),
        waiting=tuple(map(checked_name, roll.waiting)),
        in_charge=tuple(map(checked_name, roll.in_charge)),
        wishes=tuple(
            replace(wish, name=checked_name(wish.name), seat=name_or_none(wish.seat))
            for wish in roll.wishes
        ),
        coming=roll.coming,
        votes=tuple(map(checked_name, roll.votes)),
        host=checked_name(roll.host or next((m.name for m in members if m.host), "The host")),
        rules=rules if roll.rules is None else read_rules(roll.rules),
        locked=roll.locked,
        seats=roll.seats,
        lobby_id=_code(roll.lobby_id, LobbyId),
        room_code=_code(roll.room_code, RoomCode),
        link=_link(roll.link),
        kept=roll.kept,
    )


def checked_backup(backup: Backup) -> Backup:
    """The backup with its names made safe to show, if a table could be hosted from it."""
    people = checked_room(backup.people, backup.night)
    try:
        options = in_range(backup.options.shared)
    except BadInput:
        raise Breach(DAMAGED_ROOM) from None
    read_rules(backup.night.rules or {})
    return replace(backup, options=options, people=people)


def _member(member: Member) -> Member:
    return replace(
        member,
        name=checked_name(member.name),
        presence=member.presence if member.presence in _PRESENCES else "away",
        loadout=tuple(one_line(die)[:LONGEST_DIE_NAME] for die in member.loadout[:MOST_DICE]),
    )


_PRESENCES = get_args(Presence)


@lru_cache(maxsize=4)
def _link(text: str | None) -> str | None:
    with suppress(BadInput):
        return text and str(table_link(text))
    return None


@lru_cache(maxsize=4)
def _code(text: str | None, kind: type) -> str | None:
    with suppress(BadInput):
        if text and isinstance(code := parse_code(text), kind):
            return str(code)
    return None
