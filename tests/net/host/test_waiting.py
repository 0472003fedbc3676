"""A table with no grace and no turn clock, as on a server, waits for whoever is away."""

import pytest

from farkle.rooms.commands import Start
from tests.net.rig import HostRig


@pytest.mark.parametrize("how", ["drops", "quits", "sleeps"])
def test_no_bot_plays_for_someone_who(how):
    rig = HostRig(grace=None, turn_time=0)
    bob = rig.join("Bob")
    rig.host.obey(Start("Bob"))
    if how == "sleeps":
        person = rig.host.roster.by_name("Bob")
        person.phone, person.address = True, bob.peer.address
    bob.say("leave") if how == "quits" else bob.drop()
    before = rig.host.table.number
    rig.wait(3600)
    assert (rig.host.table.number, rig.state.player.name) == (before, "Bob")
    assert rig.presence("Bob") == ("asleep" if how == "sleeps" else "away")
    rig.join("Bob", token=bob.token).move("bank 1")
    assert rig.state.players[0].score == 100


def test_a_turn_clock_still_runs():
    rig = HostRig(grace=None, turn_time=60)
    bob = rig.join("Bob")
    rig.host.obey(Start("Bob"))
    bob.drop()
    rig.wait(61)
    assert rig.state.player.name == "Ann"
