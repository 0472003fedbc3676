"""Dice and a badge that are each allowed, but not together, never meet in one seat."""

import pytest

from farkle import BadInput, load_rules
from farkle.rooms.commands import ChooseRules, Start
from farkle.rulebook.badges import BADGES
from farkle.storage.catalogue import parse_loadout
from net.rooms.hosting import new_host_file
from net.rooms.running import seat_first_players
from net.wire.options import HostOptions
from net.wire.protocol import SavedPerson
from tests.net.rig import HostRig

RULES = load_rules("classic", ["hot_dice=must"], target=1000)
# The Cut badge scores the 3 with the 5, so every throw would be hot dice.
TYPED = "1:0:0:0:1:0 x2, 1:0:0:0:0:0 x2, 0:0:1:0:0:0, 0:0:0:0:1:0"
DICE = parse_loadout(TYPED, RULES)


def table(**options):
    rig = HostRig(guest_dice=True, **options)
    rig.host.obey(ChooseRules.of(RULES))
    return rig


def bobs(rig):
    seat = next(seat for seat in rig.host.table.seats if seat.name == "Bob")
    return tuple(seat.loadout), seat.badge


def test_a_guest_who_brings_both_is_told_why_not():
    bob = table().join("Bob", loadout=TYPED, badge="cut")
    assert "hot dice at every throw" in bob.got("refused")[0]["text"]


def test_the_hosts_spare_badge_is_not_given_to_a_guest_whose_dice_it_does_not_suit():
    rig = table(seats=2)
    rig.host.room_record.badges = ["cut"]
    rig.join("Bob", loadout=TYPED)
    assert bobs(rig) == (DICE, None)
    assert "They don't get the badge that the host set aside" in rig.notices


def test_nor_are_spare_dice_given_to_a_guest_whose_badge_they_do_not_suit():
    rig = table(seats=2)
    rig.host.room_record.loadouts = [DICE]
    rig.join("Bob", badge="cut")
    assert bobs(rig) == ((), "cut")


def test_a_guest_who_comes_back_with_such_dice_keeps_the_old_ones():
    rig = table()
    bob = rig.join("Bob", badge="cut")
    rig.join("Bob", token=bob.token, loadout=TYPED)
    assert "Their dice stay as they were" in rig.notices
    rig.host.obey(Start())
    assert bobs(rig) == ((), "cut")


def test_a_guest_who_comes_back_may_change_both_at_once():
    rig = table()
    bob = rig.join("Bob", badge="cut")
    rig.join("Bob", token=bob.token, loadout=TYPED, badge="none")
    rig.host.obey(Start())
    assert bobs(rig) == (DICE, None)


def test_dice_from_an_earlier_visit_must_suit_the_badge_of_this_one():
    rig = table()
    bob = rig.join("Bob", loadout=TYPED)
    bob.say("leave")
    rig.join("Bob", token=bob.token, badge="cut")
    rig.host.obey(Start())
    assert bobs(rig) == ((), "cut")


def test_new_rules_must_suit_the_spare_dice_with_the_spare_badge():
    rig = HostRig()
    rig.host.room_record.loadouts, rig.host.room_record.badges = [DICE], ["cut"]
    with pytest.raises(BadInput, match="hot dice at every throw"):
        rig.host.obey(ChooseRules.of(RULES))


@pytest.mark.parametrize("seat", [0, 1])
def test_a_table_does_not_open_with_such_a_seat(seat):
    file = new_host_file(HostOptions(), (SavedPerson("Ann", host=True),))
    dice, badges = [()] * seat + [DICE], [None] * seat + [BADGES["cut"]]
    with pytest.raises(BadInput, match="hot dice at every throw"):
        seat_first_players(file, RULES, [], dice, None, badges)


def test_the_game_is_dealt_even_if_a_reopened_table_holds_such_a_seat():
    rig = table(seats=2)
    rig.host.roster.host.loadout, rig.host.roster.host.badge = DICE, "cut"
    rig.join("Bob")
    assert [seat.loadout for seat in rig.host.table.seats] == [(), ()]
    assert "Ann plays with ordinary dice and no badge" in rig.notices
