"""People's dice and badges outlast their seats: someone who comes back has them again."""

from hashlib import sha256

from farkle.errors import BadInput
from farkle.game.table import Seat
from farkle.rulebook.badges import BADGES
from farkle.rulebook.dice import Loadout, wearing
from farkle.rulebook.playable import playable_with
from farkle.rulebook.rules import Rules
from farkle.storage import record
from net.host.roster import Person, Roster
from net.wire import limits
from net.wire.protocol import RoomRecord


def note_dice(room_record: RoomRecord, roster: Roster) -> None:
    here = {key: p.loadout for p in roster.everyone if p.loadout and (key := _key(p))}
    gone = [(key, dice) for key, dice in room_record.own_dice.items() if key not in here]
    room_record.own_dice = dict([*gone, *here.items()][-limits.CONTACTS :])
    worn = room_record.own_badges | {key: p.badge for p in roster.everyone if (key := _key(p))}
    badges = [(key, badge) for key, badge in worn.items() if badge]
    room_record.own_badges = dict(badges[-limits.CONTACTS :])


def give_dice(room_record: RoomRecord, roster: Roster, person: Person, dice: Loadout) -> None:
    person.loadout = dice
    room_record.own_dice.pop(_key(person) or "", None)  # ordinary dice are not noted
    note_dice(room_record, roster)


def return_dice(room_record: RoomRecord, newcomer: Person, rules: Rules) -> str:
    """Give back the dice that they had before. If that can't be done, returns the reason."""
    if not (dice := room_record.own_dice.get(_key(newcomer) or "")):
        return ""
    try:
        record.new_setup("network", rules, [Seat(newcomer.name, loadout=dice)])
    except BadInput:
        return "The dice that they had can't be used with the new rules."
    if newcomer.loadout:  # keep the dice that they were just given for the next new guest
        room_record.loadouts = [newcomer.loadout, *room_record.loadouts]
    newcomer.loadout = dice
    return ""


def return_badge(room_record: RoomRecord, newcomer: Person, rules: Rules) -> str:
    """The same for their badge."""
    if not (badge := room_record.own_badges.get(_key(newcomer) or "")):
        return ""
    try:
        playable_with(rules, wearing(newcomer.loadout, BADGES.get(badge)))
    except BadInput:
        return "The badge that they had can't be used with the new rules."
    if newcomer.badge:
        room_record.badges = [newcomer.badge, *room_record.badges]
    newcomer.badge = badge
    return ""


def _key(person: Person) -> str | None:
    """A pin, or for a phone a hash of its token: guests see this key, but never a token."""
    return person.pin or (person.token and sha256(person.token.encode()).hexdigest()[:24])
