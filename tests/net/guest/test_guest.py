"""The guest's logic: it checks the host's word, and being cut off is a normal state."""

import errno
import sys

import pytest

from farkle import IllegalAction
from farkle.game.actions import Bank, Keep
from net.guest.join_errors import unreachable
from net.guest.server_guest import ServerGuest
from net.wire import limits
from net.wire.protocol import VERSION
from net.wire.refusals import RETRY_AFTER
from tests.net.rig import WELCOME, GuestRig, line

BOBS_THROW = ("roll 1 2 3 3 4 6", "bank 1", "roll 1 2 3 3 5 6")


def test_a_move_is_sent_again_after_a_drop_and_answered_once():
    rig = GuestRig().seated(*BOBS_THROW)
    rig.guest.submit(Keep((1,)), 3, rig.answers.append)
    rig.tick()
    sent = rig.link.got("move")
    rig.guest.lost(rig.link)
    rig.dial()
    assert rig.link.got("hello")[0]["have"] == 3
    rig.seated(first=3)
    assert rig.link.got("move") == sent != []
    rig.hear("moves", first=3, moves=["keep 1"])
    assert rig.answers == [None] and len(rig.saved) == 1


@pytest.mark.parametrize(("made", "answer"), [("keep 1", None), ("bank 1 5", "Too late")])
def test_a_move_that_was_settled_during_a_drop_is_not_sent_again(made, answer):
    rig = GuestRig().seated(*BOBS_THROW)
    rig.guest.lost(rig.link)
    rig.guest.submit(Keep((1,)), 3, rig.answers.append)
    rig.dial()
    rig.seated(made, first=3)
    assert not rig.link.got("move")
    assert [why and why[:8] for why in rig.answers] == [answer]


def test_a_move_outlasts_a_rename_and_is_sent_once():
    rig = GuestRig().seated(*BOBS_THROW)
    rig.guest.submit(Keep((1,)), 3, rig.answers.append)
    rig.tick()
    rig.hear("moves", first=3, moves=["rename Ann Anna"])
    assert not rig.answers
    rig.hear("moves", first=4, moves=["keep 1"])
    assert rig.answers == [None] and len(rig.link.got("move")) == 1


def test_a_rename_that_the_host_takes_back_is_a_breach():
    rig = GuestRig().seated(*BOBS_THROW, "rename Ann Anna")
    rig.hear("moves", first=3, moves=["keep 1"])
    assert rig.guest.table.number == 4 and not rig.guest.seated


def test_an_illegal_move_is_refused_without_asking_the_host():
    rig = GuestRig().seated(*BOBS_THROW)
    with pytest.raises(IllegalAction, match="score"):
        rig.guest.submit(Bank((2,)), 3, rig.answers.append)
    rig.tick()
    assert not rig.link.got("move")


def test_a_silent_host_times_out_but_the_guests_own_sleep_does_not_count():
    rig = GuestRig().seated()
    rig.now += 3600
    rig.wait(20)
    assert rig.guest.seated
    rig.wait(15)
    assert not rig.guest.seated and not rig.guest.finished and "Reconnecting" in rig.notices


def test_a_host_that_lost_its_last_moves_is_followed():
    rig = GuestRig().seated(*BOBS_THROW)
    rig.guest.lost(rig.link)
    rig.dial()
    rig.seated(*BOBS_THROW[:1])
    assert rig.guest.table.number == 1 and rig.saved[-1] is rig.guest.table


@pytest.mark.parametrize(
    ("message", "advice"),
    [
        (line("refused", reason="table"), "old one"),
        (line("refused", reason="invite"), "Ask for an invite"),
        (line("refused", reason="full"), "full. Add --watch"),
        (line("refused", reason="taken"), "The name Bob is taken"),
        (line("refused", reason="version", version=3), "You need to upgrade"),
        (line("refused", reason="version", version=1), "host needs to upgrade"),
        (line("welcome", version=3, shape="new"), "You need to upgrade"),
        (line("refused", reason="later", text="Closed for \x1blunch"), "Closed for ?lunch"),
        (b"220 mail ready\r\n", "does not seem to be a working farkle table"),
    ],
)
def test_each_refusal_has_its_own_advice(message, advice):
    rig = GuestRig()
    rig.write(message)
    assert rig.guest.finished and advice in rig.guest.failure


def test_a_host_who_leaves_is_waited_for_only_in_the_middle_of_a_game():
    lobby, playing, over = GuestRig(), GuestRig(), GuestRig()
    lobby.hear("welcome", **WELCOME)
    playing.seated(*BOBS_THROW)
    over.seated("roll 1 1 1 2 3 4", "bank 1 1 1")
    for rig in lobby, playing, over:
        rig.hear("bye")
    assert "before the game started" in lobby.guest.failure
    assert not playing.guest.finished and "farkle resume" in playing.notices
    assert over.guest.finished and over.guest.failure is None


@pytest.mark.parametrize(
    "flood",
    [
        line("note", text="hi") * 6000,
        b" " * (limits.HOST_MESSAGE + 1),
        b'{"type":"later","x":' + b"[" * 5000 + b"\n",
    ],
    ids=["rate", "size", "nesting"],
)
def test_a_host_is_held_to_limits_and_given_up_on_the_third_time(flood):
    rig = GuestRig().seated(*BOBS_THROW)
    for _ in range(2):
        rig.write(flood)
        assert not rig.link.open and not rig.guest.finished
        rig.wait(1)
        rig.dial()
        rig.seated(first=3)
    rig.write(flood)
    assert rig.guest.failure and rig.guest.table.number == 3


def test_pasted_chat_stays_inside_the_hosts_rate_limit():
    rig = GuestRig().seated()
    for n in range(120):
        rig.guest.say(str(n))
    assert len(rig.link.got("say")) < limits.FROM_GUEST.burst / 2
    rig.wait(25)
    assert [said["text"] for said in rig.link.got("say")] == list(map(str, range(120)))
    with pytest.raises(IllegalAction, match="can have only 500"):
        rig.guest.say("x" * 501)


def test_fields_and_messages_from_a_later_release_are_skipped():
    rig = GuestRig()
    members = [{"name": "Ann", "presence": "dozing", "colour": "red"}]
    rig.hear("welcome", **WELCOME | {"motto": "hi", "lobby": {"members": members}})
    rig.hear("confetti", amount=3)
    rig.hear("said", name="Ann", text="hello", mood="glad")
    assert rig.chat == [("Ann", "hello")] and rig.guest.lobby.members[0].presence == "away"


def test_a_newcomer_between_games_stays_for_the_next_host():
    rig = GuestRig()
    rig.hear("welcome", **WELCOME)
    rig.hear("backup", nonce=7, options={}, night={}, people=[], game="the last one")
    rig.hear("bye")
    assert not rig.guest.finished


@pytest.mark.parametrize("system", ["darwin", "linux"])
def test_only_a_mac_is_told_to_allow_the_local_network(system, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(sys, "platform", system)
        advice = unreachable(TimeoutError(), "192.168.1.20", 9313, invited=False)
    assert ("Local Network" in advice) == (system == "darwin")


@pytest.mark.parametrize("timeout", [7, 90])
def test_a_silent_host_is_waited_for_as_long_as_its_welcome_said(timeout):
    rig = GuestRig()
    rig.hear("welcome", **WELCOME | {"timeout": timeout})
    rig.wait(timeout - 1)
    assert rig.guest.link
    rig.wait(2)
    assert not rig.guest.link


@pytest.mark.parametrize(("reason", "seconds"), RETRY_AFTER.items())
def test_a_server_that_refuses_for_now_is_left_alone_for_as_long_as_a_page_does(reason, seconds):
    rig = GuestRig(ServerGuest).seated()
    rig.hear("refused", reason=reason, version=VERSION)
    assert seconds < rig.guest.retry_delay() < seconds + 1


def test_a_computer_with_no_way_to_the_host_is_not_told_of_a_firewall():
    advice = unreachable(OSError(errno.ENETUNREACH, ""), "192.168.1.20", 9313, invited=False)
    assert "on no network that leads there" in advice and "firewall" not in advice


@pytest.mark.parametrize(("reason", "asking"), [("ask", True), ("taken", True), ("locked", False)])
def test_a_guest_is_not_told_a_line_that_could_let_in_a_namesake(reason, asking):
    rig = GuestRig()
    rig.hear("refused", reason=reason, version=VERSION, asking=asking)
    assert " in." in rig.guest.failure and "let Bob in" not in rig.guest.failure
