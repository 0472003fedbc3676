"""Who is in charge beside the host, so that a table can be run with nobody at its keyboard."""

from collections.abc import Container

from net.host.roster import Person, Roster
from net.wire.protocol import RoomRecord

PATIENCE = 120.0  # seconds for which a co-host's phone may be off before another is appointed


def cohosts(roster: Roster) -> list[Person]:
    return [person for person in roster.everyone if person.in_charge and not person.host]


class Appointments:
    """Keeps a co-host at the table of a host who has no seat."""

    def __init__(self, roster: Roster, room_record: RoomRecord) -> None:
        self._roster, self._room_record = roster, room_record
        self._attended_at = 0.0  # when a co-host was last connected

    def due(self, now: float, asking: Container[str]) -> Person | None:
        """Who must be put in charge now, since no co-host is left to act.

        One who has lost their phone is `asking` for their own seat, and can't let themselves in.
        """
        roster = self._roster
        if not roster.host.unseated or self._room_record.no_cohost:
            return None
        if any(person.peer for person in cohosts(roster)):
            self._attended_at = now
            return None
        expected = any(p.presence != "covered" and p.name not in asking for p in cohosts(roster))
        if expected and now - self._attended_at < PATIENCE:
            return None
        return next((p for p in roster.everyone if p.peer and p.wants_seat and p.with_code), None)
