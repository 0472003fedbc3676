"""When a guest's private file is to be written again."""

from msgspec.structs import replace

from net.guest.guest import Guest
from net.wire.protocol import Backup

SETTLING = 1.0  # seconds without an arrival, after which the latest ones are written
_LONGEST = 5.0  # seconds that they may wait in all


def _without_spectators(backup: Backup) -> Backup:
    seated = {person.pin for person in backup.people}
    record = backup.night
    contacts = [contact for contact in record.contacts if contact.pin in seated]
    return replace(backup, present=(), night=replace(record, contacts=contacts, passes={}))


class Changes:
    """Each write waits for the disk. So when a crowd arrives to watch, it is written down once,
    and not for each newcomer. Every other change is written at once."""

    def __init__(self) -> None:
        self.waiting = False
        self._seen: object = None
        self._urgent: object = None
        self._first = self._last = 0.0

    def due(self, guest: Guest, now: float) -> bool:
        own, backup = (guest.nonce, guest.name, guest.watching, guest.replica.shared), guest.backup
        if (own, backup) != self._seen:
            self._seen, self._last = (own, backup), now
            if (urgent := (own, backup and _without_spectators(backup))) != self._urgent:
                self._urgent, self.waiting = urgent, False
                return True
            if not self.waiting:
                self._first, self.waiting = now, True
        if self.waiting and now >= min(self._last + SETTLING, self._first + _LONGEST):
            self.waiting = False
            return True
        return False
