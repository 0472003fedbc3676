"""A table that is run with nobody at the host's keyboard."""

import msgspec
import pytest

from farkle.errors import IllegalAction
from farkle.rooms.commands import AddBot, Cohost, Kick, Lock, Pause, Sit, Start, Watch
from farkle.rulebook.rules import Rules
from farkle.words.viewer import Viewer
from net.guest.checks import read_roll_call
from net.host.cohosts import PATIENCE
from net.host.roster import Roster
from net.web.controls import ControlPanel
from net.wire import limits
from net.wire.protocol import VERSION, RollCall
from tests.net.door.test_door import phone
from tests.net.rig import ROOM_CODE, HostRig, line

WINNING = "111115"


def unseated(*throws, **options):
    rig = HostRig(*throws, **options)
    rig.host.obey(Watch())
    return rig


def cohosts(rig):
    return rig.host.status.lobby.cohosts


def finished(rig, winner):
    rig.host.obey(Start("Bob"))
    winner.move("bank 1 1 1 1 1 5")
    assert rig.state.over
    return rig.host.table


def test_cohost_gives_the_hosts_commands_and_takes_them_back():
    rig = HostRig()
    bob = rig.join("Bob")
    assert cohosts(rig) == ()
    rig.host.obey(Cohost("b"))
    bob.say("settarget", points=700)
    rig.host.obey(Cohost("Bob"))
    bob.say("settarget", points=800)
    assert rig.host.status.lobby.rules.target == 700
    assert "Bob is a co-host" in rig.notices and "Bob is no longer a co-host" in rig.notices


@pytest.mark.parametrize(("name", "why"), [("Ann", "always in charge"), ("Rookie", "is a bot")])
def test_only_a_guest_can_be_a_cohost(name, why):
    rig = HostRig()
    rig.host.obey(AddBot("rookie"))
    with pytest.raises(IllegalAction, match=why):
        rig.host.obey(Cohost(name))


def test_the_first_player_runs_the_table_of_a_host_with_no_seat_and_then_the_next():
    rig = unseated()
    rig.join("TV", watch=True)
    bob, _ = rig.join("Bob"), rig.join("Cy")
    assert cohosts(rig) == ("Bob",)
    bob.say("leave")
    assert cohosts(rig) == ("Cy",)


def test_a_player_who_came_with_no_code_is_not_put_in_charge():
    rig = unseated(open=True)
    assert rig.join("Eve", nonce=None).got("welcome")
    assert cohosts(rig) == ()
    rig.join("Bob")
    assert cohosts(rig) == ("Bob",)


def test_nobody_takes_the_place_of_a_cohost_who_was_stood_down():
    rig = unseated()
    rig.join("Bob")
    rig.host.obey(Cohost("Bob"))
    rig.join("Cy")
    assert cohosts(rig) == ()


def test_a_cohost_who_has_lost_their_seat_is_let_in_by_the_next_player():
    rig = unseated()
    bob, cy = rig.join("Bob"), rig.join("Cy")
    bob.say("start")
    bob.drop()
    new = rig.join("Bob")
    rig.wait(1)
    assert cy.got("lobby")[-1]["wishes"] == [{"name": "Bob", "seat": "Bob"}]
    cy.say("letin", name="Bob")
    assert rig.join("Bob", token=new.token).got("welcome")
    assert cohosts(rig) == ("Bob", "Cy")


def on_a_phone(rig, name):
    visitor = rig.join(name)
    rig.host.roster.by_name(name).phone = visitor.peer.phone = True
    return visitor


def test_asking_for_a_connected_cohosts_seat_puts_nobody_in_charge():
    rig = unseated()
    on_a_phone(rig, "Bob")
    rig.join("Cy")
    asker = rig.connect()
    asker.peer.phone = asker.peer.with_code = True
    asker.say("hello", version=VERSION, name="Bob", token="1" * 32)
    assert rig.host.status.lobby.asking == ("Bob",) and cohosts(rig) == ("Bob",)


def test_a_cohost_is_warned_of_an_asker_who_was_removed():
    rig = unseated()
    bob = rig.join("Bob")
    rig.join("Cy")
    rig.host.obey(Kick("Cy"))
    asker = rig.connect()
    asker.peer.with_code = True
    asker.say("hello", version=VERSION, name="Cy", token="1" * 32)
    rig.wait(1)
    roll = msgspec.convert(bob.got("lobby")[-1], RollCall)
    for lobby in (rig.host.status.lobby, read_roll_call(roll, Rules())):
        assert (
            lobby.wishes[0].news()
            == "Cy, who seems to be someone that was removed, asks to come in."
        )


def test_a_cohost_hears_of_requests_as_often_as_the_host_but_of_no_address(monkeypatch):
    monkeypatch.setattr(limits, "REQUEST_NEWS", limits.Rate(1 / 2, 1))
    rig = unseated()
    bob, cy = rig.join("Bob"), rig.join("Cy")
    rig.host.obey(Lock(True))

    def told(visitor):
        return [note["text"] for note in visitor.got("note") if "come in. To" in note["text"]]

    for n, name in enumerate(("Di", "Ed", "Flo")):
        asker = rig.connect(f"192.168.1.{50 + n}")
        asker.peer.with_code = True
        asker.say("hello", version=VERSION, name=name, token=str(n) * 32)
    assert [wish["name"] for wish in bob.got("lobby")[-1]["wishes"]] == ["Di"]
    rig.wait(3)
    assert told(bob) == [
        'Di asks to come in. To agree, type "y" or "let Di in".',
        'Ed and Flo ask to come in. To agree, type "let NAME in".',
    ]
    assert told(cy) == []
    rig.host.obey(Cohost("Cy"))
    rig.wait(3)
    assert told(cy) == ['Di, Ed and Flo ask to come in. To agree, type "let NAME in".']
    assert len(told(bob)) == 2


def test_a_cohost_whose_phone_stays_off_is_joined_by_the_next_player():
    rig = unseated()
    bob = on_a_phone(rig, "Bob")
    rig.join("Cy")
    bob.drop()
    rig.wait(PATIENCE - 5)
    assert cohosts(rig) == ("Bob",)
    rig.wait(10)
    assert cohosts(rig) == ("Bob", "Cy")


def test_only_those_in_charge_learn_who_is_asking():
    rig = unseated()
    bob, cy = rig.join("Bob"), rig.join("Cy")
    bob.say("lock")
    rig.wait(1)
    rig.join("Di")
    rig.wait(1)
    assert bob.got("lobby")[-1]["wishes"] == [{"name": "Di"}]
    assert "Di" not in str(cy.messages)


def test_a_cohost_who_is_removed_is_in_charge_no_more():
    rig = HostRig()
    rig.join("Bob")
    for command in Cohost("Bob"), Start(), Kick("Bob"):
        rig.host.obey(command)
    assert cohosts(rig) == ()


def test_a_cohost_is_saved_even_as_a_spectator_and_the_hosts_own_charge_is_not():
    rig = HostRig()
    rig.join("Bob")
    rig.join("Gran", watch=True)
    rig.host.obey(Cohost("Gran"))
    saved = rig.host.roster.holders
    assert [each.name for each in saved if each.in_charge] == ["Gran"]
    assert [each.name for each in Roster(saved).everyone if each.in_charge] == ["Ann", "Gran"]


@pytest.mark.parametrize("by_renaming", [False, True])
def test_a_host_with_no_seat_holds_no_name(by_renaming):
    rig = unseated()
    assert rig.host.status.lobby.watchers == ()
    ann = rig.join("Bob" if by_renaming else "ann")
    if by_renaming:
        ann.say("name", name="ann")
    rig.host.obey(Sit())
    assert [member.name for member in rig.host.status.lobby.members] == ["ann", "Host"]


def test_two_taps_on_one_switch_do_not_undo_each_other():
    rig = HostRig()
    rig.join("Bob")
    rig.host.obey(Start())
    for command in 2 * [Lock(on=True), Pause(on=True), Cohost("Bob", on=True)]:
        rig.host.obey(command)
    assert rig.host.status.paused and rig.host.status.lobby.locked and cohosts(rig) == ("Bob",)


def test_a_rematch_is_dealt_when_every_seated_person_has_voted():
    rig = unseated(WINNING)
    rig.host.obey(AddBot("rookie"))
    bob, cy = rig.join("Bob"), rig.join("Cy")
    rig.join("TV", watch=True)
    rig.host.obey(Cohost("Bob"))
    first = finished(rig, bob)
    bob.say("again")
    assert rig.host.table is first and "Bob votes for a rematch (1 of 2)" in rig.notices
    cy.say("again")
    assert rig.host.table is not first and not rig.host.status.lobby.votes


def test_a_rematch_waits_for_a_seated_host_and_not_for_someone_who_has_gone():
    rig = HostRig(WINNING)
    bob, cy = rig.join("Bob"), rig.join("Cy")
    first = finished(rig, bob)
    bob.say("again")
    cy.say("leave")
    assert rig.host.table is first
    rig.host.obey(Watch())
    rig.tick()
    assert [seat.name for seat in rig.host.table.seats] == ["Bob"]


def test_what_is_offered_for_each_person_is_what_the_host_would_do():
    rig = HostRig()
    rig.host.obey(AddBot("rookie"))
    rig.join("Bob")
    cy = rig.join("Cy")
    rig.join("TV", watch=True)
    rig.host.obey(Start())
    cy.say("leave")
    rig.host.obey(Cohost("Bob"))
    status = rig.host.status
    assert [name for name, _ in Kick.offers(status)] == ["Bob", "Cy", "TV"]
    assert [name for name, _ in Cohost.offers(status)] == ["Bob", "TV"]
    rows = (
        ControlPanel({"solved": ""}).controls(Viewer(status=status), rig.host.table, "Bob").people
    )
    assert {row.text: [each.label for each in row.controls] for row in rows} == {
        "Cy": ["Remove"],
        "TV": ["Make co-host", "Remove"],
    }
    for command, why in (Cohost("Cy"), "has left"), (Kick("Rookie"), "keeps its seat"):
        with pytest.raises(IllegalAction, match=why):
            rig.host.obey(command)


@pytest.mark.parametrize("in_charge", [True, False])
def test_only_a_cohost_whose_phone_slept_through_a_turn_stays_on_as_a_spectator(in_charge):
    rig = HostRig("123346", "123346", WINNING, turn_time=60)
    cy = phone(rig, ROOM_CODE)
    rig.host.obey(Cohost("Cy", on=in_charge))
    rig.host.obey(Start("Ann"))
    cy.visit.received(line("watch"))
    cy.visit.closed()
    rig.bank()
    rig.wait(61)
    assert rig.presence("Cy") == "covered"
    rig.bank()
    assert rig.state.over
    assert rig.host.status.lobby.watchers == cohosts(rig) == (("Cy",) if in_charge else ())


@pytest.mark.parametrize("names", [["Bob"], ["Bob", "Cy"]])
def test_a_cohost_on_a_phone_can_step_down_unless_there_is_no_other(names):
    rig = HostRig()
    for name in names:
        rig.join(name)
        rig.host.obey(Cohost(name))
    rows = ControlPanel({"solved": ""}).controls(Viewer(status=rig.host.status), None, "Bob").people
    offered = [each.command for row in rows for each in row.controls]
    assert (Cohost("Bob", on=False) in offered) == ("Cy" in names)
