"""The dice and badges that a table keeps: for those who may come back, and for new guests."""

from collections.abc import Mapping
from typing import Any, TypeVar

from farkle.errors import BadInput
from farkle.rulebook.dice import Loadout
from farkle.rulebook.verdicts import NoVerdict
from farkle.text import one_line
from net.host.games import Games
from net.host.roster import Person, Roster
from net.wire import limits
from net.wire.codes import pin_of
from net.wire.options import HostOptions
from net.wire.protocol import Hello, RoomRecord

_Brought = TypeVar("_Brought")  # dice, or a badge's name


def note_dice(room_record: RoomRecord, roster: Roster) -> None:
    here = {key: person for person in roster.everyone if (key := _key(person))}
    room_record.own_dice = _noted(room_record.own_dice, {k: p.loadout for k, p in here.items()})
    room_record.own_badges = _noted(room_record.own_badges, {k: p.badge for k, p in here.items()})


def _noted(
    known: Mapping[str, _Brought], here: Mapping[str, _Brought | None]
) -> dict[str, _Brought]:
    """Those who have been gone longest are forgotten first."""
    gone = [(key, had) for key, had in known.items() if key not in here]
    return dict([*gone, *((key, has) for key, has in here.items() if has)][-limits.CONTACTS :])


def check_may_bring(options: HostOptions, what: str, flag: str = "") -> None:
    """`flag` is the one with which a guest asked for them, as it joined."""
    if not options.guest_dice:
        ask = f"Join without {flag}, or ask" if flag else "Ask"
        raise BadInput(
            f"Guests can't bring their own {what} to this table. {ask} the host to start with "
            "--guest-dice."
        )


def hand_out(games: Games, newcomer: Person, hello: Hello) -> tuple[list[str], list[list[Any]]]:
    """In place of what they did not bring, a newcomer gets what they had before, or else what the
    host set aside for their seat. Returns a sentence for each thing that could not be given, and
    the lists of spares whose first is used up once they are in."""
    room_record, key, news = games.room_record, _key(newcomer) or "", []
    used: list[list[Any]] = []

    def gets(what: str, thing: Loadout | str) -> bool:
        dice, badge = (
            (newcomer.loadout, thing) if isinstance(thing, str) else (thing, newcomer.badge)
        )
        try:
            games.equip(newcomer, dice, badge)
        except NoVerdict:  # the table took them once, and a busy server must not cost them those
            newcomer.loadout, newcomer.badge = dice, badge
        except BadInput as error:
            news.append(f"They don't get {what}. {one_line(str(error))}")
            return False
        return True

    for what, brought, had, spares in (
        ("dice", hello.loadout, room_record.own_dice.get(key), room_record.loadouts),
        ("badge", hello.badge, room_record.own_badges.get(key), room_record.badges),
    ):
        spare = spares[0] if newcomer.wants_seat and spares else None
        has_own = not brought and had and gets(f"the {what} that they had", had)
        if spare and not (brought or has_own):
            gets(f"the {what} that the host set aside", spare)
        if newcomer.wants_seat and not (spare and has_own):  # or it stays for the next new guest
            used.append(spares)
    return news, used


def _key(person: Person) -> str | None:
    """A pin, or for a phone a hash of its token: guests see this key, but never a token."""
    return person.pin or (person.token and pin_of(person.token.encode()))
