"""Who is in charge beside the host, so that a table can be run with nobody at its keyboard."""

from net.door.door import Door
from net.host.roster import Person, Roster
from net.wire.protocol import RoomRecord

PATIENCE = 120.0  # seconds for which a co-host's phone may be off before another is appointed


def cohosts(roster: Roster) -> list[Person]:
    """A guest has only names, and asks `Lobby.cohosts`."""
    return [person for person in roster.everyone if person.in_charge and not person.host]


def put_in_charge(person: Person, *, on: bool = True) -> str:
    """Returns the news of it."""
    person.in_charge = on
    now = "a co-host, and can run the table" if on else "no longer a co-host"
    return f"{person.name} is {now}."


class Appointments:
    """Keeps a co-host at the table of a host who has no seat."""

    def __init__(self, roster: Roster, room_record: RoomRecord) -> None:
        self._roster, self._room_record = roster, room_record
        self._attended_at = 0.0  # when a co-host was last connected

    def due(self, now: float, door: Door, *, anyone: bool = False) -> Person | None:
        """Who must be put in charge now, since no co-host is left to act.

        One who has lost their phone is asking for their own seat, and can't let themselves in.
        `anyone`: with no co-host expected, and no keyboard to fall back on, no code is needed.
        """
        roster = self._roster
        if not roster.host.unseated or self._room_record.no_cohost:
            return None
        for person in cohosts(roster):
            if person.peer:
                self._attended_at = now
                return None
        asking = door.requests.with_code
        expected = any(p.presence != "covered" and p.name not in asking for p in cohosts(roster))
        if expected and now - self._attended_at < PATIENCE:
            return None
        here = [person for person in roster.everyone if person.peer and person.wants_seat]
        trusted = [person for person in here if person.with_code]
        deserted = anyone and all(person.left for person in cohosts(roster))
        return next(iter(trusted or (here if deserted else ())), None)
