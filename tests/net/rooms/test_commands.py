"""A keyboard, a guest and a phone give the same commands, and one check says who may."""

import pytest

from farkle.errors import BadInput, IllegalAction
from farkle.rooms import commands
from farkle.rooms.commands import AddBot, Again, ChooseRules, HostCommand, Kick, Lock, SetTarget
from farkle.rulebook.presets import PRESETS, title
from net.wire import encoding
from tests.net.in_process import in_a_loop, until
from tests.net.rig import HostRig
from tests.net.rooms.test_takeover import finish, table_of

TYPED = {"rules": "box", "target": "5000", "set": "piggyback", "hints": "on", "bot": "rookie"}
TYPED |= {"pause": "", "lock": ""}


def parsed(kind, rig):
    return kind.parse(TYPED.get(kind.usage.split()[0], "Bob"), rig.host.status)


def visitor(rig, name, *, phone=False, in_charge=False):
    joined = rig.join(name)
    person = rig.host.roster.by_name(name)
    person.in_charge, person.phone, joined.peer.phone = in_charge, phone, phone
    return joined


def refusal_of(command, sender):
    before = len(sender.got("note"))
    sender.write(encoding.encode(command))
    return "".join(note["text"] for note in sender.got("note")[before:] if note.get("warning"))


@pytest.mark.parametrize("phone", [False, True])
@pytest.mark.parametrize("kind", list(commands.kinds_of(HostCommand)))
def test_a_hosts_command_is_refused_from_someone_who_is_not_in_charge(kind, phone):
    rig = HostRig()
    bob = visitor(rig, "Bob", phone=phone)
    before = rig.host.status
    assert refusal_of(parsed(kind, rig), bob) == HostCommand.not_here
    assert rig.host.status == before and rig.host.table is None


@pytest.mark.parametrize("kind", list(commands.kinds_of(HostCommand)))
def test_every_hosts_command_does_the_same_from_the_keyboard_as_from_a_guest_in_charge(kind):
    typed_at, sent_to = HostRig(), HostRig()
    for rig in typed_at, sent_to:
        rig.join("Bob")
        cy = visitor(rig, "Cy", in_charge=True)
    try:
        typed_at.host.obey(parsed(kind, typed_at))
        refusal = ""
    except IllegalAction as error:
        refusal = str(error)
    typed_at.tick()
    assert refusal != kind.not_here
    assert refusal_of(parsed(kind, sent_to), cy) == refusal
    assert sent_to.host.status == typed_at.host.status


def test_being_at_the_hosts_computer_is_not_enough():
    rig = HostRig()
    rig.host.roster.host.in_charge = False
    with pytest.raises(IllegalAction, match="for the host"):
        rig.host.obey(Lock())
    assert rig.host.status.hosting and not rig.host.status.in_charge


@pytest.mark.parametrize(
    ("command", "why"),
    [
        (AddBot("evil.py:bot"), "host's keyboard"),
        (Kick("Ann"), "can't be removed"),
        (Kick("Bob"), "yourself"),
        (ChooseRules({"dice": "x" * 900}), "dice"),
    ],
)
def test_a_guest_in_charge_has_no_power_over_the_hosts_computer(command, why):
    rig = HostRig()
    bob = visitor(rig, "Bob", in_charge=True)
    assert why in refusal_of(command, bob)
    assert rig.host.roster.names == ["Ann", "Bob"] and bob.open


@pytest.mark.parametrize("rules", PRESETS.values(), ids=PRESETS)
def test_chosen_rules_arrive_whole(rules):
    rig = HostRig()
    assert not refusal_of(ChooseRules.of(rules), visitor(rig, "Bob", in_charge=True))
    chosen = rig.host.status.rules
    assert (chosen, chosen.catalogue, title(chosen)) == (rules, rules.catalogue, title(rules))


def test_no_command_shares_its_type_with_another_message():
    tags = [kind.__struct_config__.tag for kind in commands.kinds_of(commands.Command)]
    assert len(set(tags)) == len(tags) and not set(tags) & set(encoding.TO_GUEST)


@in_a_loop
async def test_a_guest_who_is_put_in_charge_runs_the_table_from_their_own_room(rooms):
    def check_game(rules, seats):
        if rules.target == 666:
            raise BadInput("Not that target.")

    ann = await rooms.host(more={"check_game": check_game})
    bob = await rooms.join(ann)
    with pytest.raises(IllegalAction, match="for the host"):
        bob.obey(Lock())
    ann.host.roster.by_name("Bob").in_charge = True
    ann.obey(Lock())
    await until(lambda: bob.status.in_charge)
    assert not bob.status.hosting
    with pytest.raises(IllegalAction, match="too large"):
        bob.obey(Again(10**30))
    for command in SetTarget(700), SetTarget(666), commands.Start("Bob"):
        bob.obey(command)
    await until(lambda: bob.table)
    assert (bob.status.rules.target, bob.status.mine) == (700, {0})
    assert "Not that target." in bob.notices


@in_a_loop
async def test_a_terminal_that_sat_down_between_games_can_vote(rooms):
    ann, bob = await table_of(rooms, "Bob")
    await finish(ann, bob)
    cy = await rooms.join(ann, "Cy")
    await until(lambda: cy.status.connected)
    assert cy.table is None
    cy.obey(Again())
    await until(lambda: ann.status.lobby.votes == ("Cy",))
