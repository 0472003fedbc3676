"""Badges at a network table."""

import pytest

from farkle import BadInput, load_rules
from farkle.rooms.commands import Again, ChooseRules, Start
from tests.net.host.test_night import HostRig, won_by_ann


def badges(table):
    return {seat.name: seat.badge for seat in table.seats}


def test_guests_bring_a_badge_only_if_the_host_allows_it():
    assert HostRig().join("Bob", badge="eye").refusal == "dice"
    rig = HostRig(guest_dice=True)
    assert "has no badge called" in rig.join("Bob", badge="might").got("refused")[0]["text"]
    bob = rig.join("Bob", badge="gold-headstart")
    assert bob.got("welcome")[0]["lobby"]["members"][1]["badge"] == "gold-headstart"
    with pytest.raises(BadInput, match="fixed rounds"):
        rig.host.obey(ChooseRules.of(load_rules(rounds=3)))
    bob.say("choosedice", dice=["odd"])
    rig.host.obey(Start())
    player = rig.state.players[1]
    assert (player.score, len(player.loadout)) == (rig.state.rules.target // 5, 6)


def test_a_guest_who_comes_back_with_another_badge_has_it_in_the_next_game():
    rig, bob = won_by_ann("Bob", guest_dice=True)
    rig.join("Bob", token=bob.token, badge="might")
    assert "Their badge stays as it was" in rig.notices
    rig.join("Bob", token=bob.token, badge="eye")
    rig.host.obey(Again())
    assert badges(rig.host.table) == {"Ann": None, "Bob": "eye"}
