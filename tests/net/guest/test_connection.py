"""A guest goes through its named stages as the host comes and goes."""

import pytest

from farkle import IllegalAction
from farkle.game.actions import Keep
from net.guest.connection import Stage
from tests.net.rig import WELCOME, GuestRig

PIN = "ab" * 12
BOBS_THROW = ("roll 1 2 3 3 4 6", "bank 1", "roll 1 2 3 3 5 6")


def able_to_host():
    rig = GuestRig().seated(*BOBS_THROW)
    rig.guest.pin = PIN
    contacts = [{"pin": PIN, "ip": "192.168.1.2", "port": 9313}]
    rig.hear("backup", nonce=7, options={}, night={"contacts": contacts}, people=[])
    return rig


def test_the_table_is_offered_once_each_time_that_the_host_goes():
    rig = able_to_host()
    for times in 1, 2:
        rig.guest.lost(rig.link)
        rig.wait(1)
        assert rig.guest.stage is Stage.DIALLING
        rig.wait(9)
        assert rig.guest.stage is Stage.HOST_GONE and rig.notices.count('type "host"') == times
        rig.dial()
        assert rig.seated(first=3).guest.stage is Stage.SEATED


def test_a_guest_who_is_asking_cannot_take_over_and_gives_up_in_time():
    rig = able_to_host()
    rig.guest.patience = 5
    rig.guest.lost(rig.link)
    for _ in range(2):
        rig.dial()
        rig.hear("refused", reason="taken", asking=True)
        rig.wait(2)
        assert rig.guest.stage is Stage.ASKING and not rig.guest.can_take_over and rig.link.open
    rig.wait(2)
    assert rig.guest.stage is Stage.FINISHED and rig.notices.count("Waiting for the host") == 1


@pytest.mark.parametrize(
    ("heir", "stage"), [(PIN, Stage.HANDED_THE_TABLE), ("cd" * 12, Stage.DIALLING)]
)
def test_a_handover_ends_the_visit_of_the_heir_alone(heir, stage):
    rig = able_to_host()
    rig.hear("handover", pin=heir, name="Someone")
    assert rig.guest.stage is stage and not rig.link.open


def test_a_late_welcome_does_not_undo_a_takeover():
    rig = able_to_host()
    rig.guest.lost(rig.link)
    rig.guest.submit(Keep((1,)), 3, rig.answers.append)
    rig.dial()
    rig.guest.take_over()
    rig.hear("welcome", **WELCOME)
    rig.guest.close(leaving=False)
    assert rig.guest.stage is Stage.TAKING_OVER and not rig.link.open
    assert rig.answers == ["The table has changed hosts. Make that move again."]
    with pytest.raises(IllegalAction, match="changed hosts"):
        rig.guest.submit(Keep((1,)), 3, rig.answers.append)
