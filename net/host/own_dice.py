"""The dice and badges that a table keeps: for those who may come back, and for new guests."""

from hashlib import sha256

from farkle.errors import BadInput
from farkle.rulebook.dice import Loadout
from farkle.rulebook.rules import Rules
from farkle.text import one_line
from net.host.roster import Person, Roster
from net.wire import limits
from net.wire.codes import PIN_BYTES
from net.wire.protocol import Hello, RoomRecord


def note_dice(room_record: RoomRecord, roster: Roster) -> None:
    here = {key: p.loadout for p in roster.everyone if p.loadout and (key := _key(p))}
    gone = [(key, dice) for key, dice in room_record.own_dice.items() if key not in here]
    room_record.own_dice = dict([*gone, *here.items()][-limits.CONTACTS :])
    worn = room_record.own_badges | {key: p.badge for p in roster.everyone if (key := _key(p))}
    badges = [(key, badge) for key, badge in worn.items() if badge]
    room_record.own_badges = dict(badges[-limits.CONTACTS :])


def give_dice(
    room_record: RoomRecord, roster: Roster, person: Person, rules: Rules, dice: Loadout
) -> None:
    person.equip(rules, dice, person.badge)
    room_record.own_dice.pop(_key(person) or "", None)  # ordinary dice are not noted
    note_dice(room_record, roster)


def hand_out(room_record: RoomRecord, newcomer: Person, hello: Hello, rules: Rules) -> list[str]:
    """In place of what they did not bring, a newcomer gets what they had before, or else what the
    host set aside for their seat. Returns a sentence for each thing that could not be given."""
    key, news = _key(newcomer) or "", []

    def gets(what: str, dice: Loadout, badge: str | None) -> bool:
        try:
            newcomer.equip(rules, dice, badge)
        except BadInput as error:
            news.append(f"They don't get {what}. {one_line(str(error))}")
            return False
        return True

    spares, badges = room_record.loadouts, room_record.badges
    spare = spares.pop(0) if newcomer.wants_seat and spares else ()
    if not hello.loadout:
        had = room_record.own_dice.get(key)
        if had and gets("the dice that they had", had, newcomer.badge):
            spares[:0] = [spare] if spare else []  # for the next new guest
        elif spare:
            gets("the dice that the host set aside", spare, newcomer.badge)
    offered = badges.pop(0) if newcomer.wants_seat and badges else None
    if not hello.badge:
        worn = room_record.own_badges.get(key)
        if worn and gets("the badge that they had", newcomer.loadout, worn):
            badges[:0] = [offered] if offered else []
        elif offered:
            gets("the badge that the host set aside", newcomer.loadout, offered)
    return news


def _key(person: Person) -> str | None:
    """A pin, or for a phone a hash of its token: guests see this key, but never a token."""
    return person.pin or (person.token and sha256(person.token.encode()).digest()[:PIN_BYTES].hex())
