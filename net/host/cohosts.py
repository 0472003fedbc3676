"""Who is in charge beside the host, so that a table can be run with nobody at its keyboard."""

from collections.abc import Container

from net.host.roster import Person, Roster
from net.wire.protocol import RoomRecord


def cohosts(roster: Roster) -> list[Person]:
    return [person for person in roster.everyone if person.in_charge and not person.host]


def next_cohost(roster: Roster, room_record: RoomRecord, asking: Container[str]) -> Person | None:
    """Who must be put in charge now, if the host has no seat and no co-host is left to act.

    A co-host who has lost their phone is asking for their own seat, and can't let themselves in.
    """
    if not roster.host.unseated or room_record.no_cohost:
        return None
    if any(p.presence != "covered" and p.name not in asking for p in cohosts(roster)):
        return None
    players = (p for p in roster.everyone if p.peer and p.wants_seat and not p.in_charge)
    return next((player for player in players if player.with_code), None)
