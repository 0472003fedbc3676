"""A guest writes a crowd of spectators down once, and anything else at once."""

from types import SimpleNamespace

from net.rooms.changes import Changes
from net.wire.options import HostOptions
from net.wire.protocol import Backup, Contact, RoomRecord, SavedPerson

BOB = SavedPerson("Bob", pin="bob")


def guest(spectators=0, port=1, locked=False):
    contacts = [Contact(str(n), "127.0.0.1", 9) for n in range(spectators)]
    record = RoomRecord(
        contacts=[Contact("bob", "127.0.0.1", port), *contacts],
        passes={each.pin: True for each in contacts},
        locked=locked,
    )
    backup, replica = Backup(1, HostOptions(), record, (BOB,)), SimpleNamespace(shared=None)
    return SimpleNamespace(nonce=1, name="Bob", watching=False, replica=replica, backup=backup)


def writes(guests):
    """Which of these, a quarter of a second apart, are written."""
    changes = Changes()
    return [n for n, each in enumerate(guests) if changes.due(each, n / 4)]


def test_a_crowd_is_written_a_second_after_the_last_of_it_came():
    assert writes([guest(min(n, 8)) for n in range(30)]) == [0, 12]


def test_a_crowd_that_keeps_coming_is_written_within_five_seconds():
    assert writes([guest(n) for n in range(30)]) == [0, 21]


def test_a_lock_and_a_players_new_address_are_written_at_once():
    assert writes([guest(), guest(1), guest(2, locked=True), guest(3, 2, True)]) == [0, 2, 3]
