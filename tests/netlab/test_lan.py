"""Real processes on separate computers of one home network."""

import signal

from net.codes import parse_code
from tests.net.players import assert_one_record, bring_turn_to, play_out

IMPATIENT = ("--heartbeat", 0.3, "--timeout", 1.5)


def test_a_cut_link_and_a_killed_host_lose_nothing(lab):
    ann = lab.player("Ann", "lan").host("--seats", 2, "--grace", 600, *IMPATIENT)
    bob = lab.player("Bob", "lan2").join(ann.room_code)
    state = bring_turn_to(bob, ann, bob)

    lab.ip("rtr", "link set p11 down")
    ann.expect("Bob lost the connection")
    bob.expect("Reconnecting")
    lab.ip("rtr", "link set p11 up")
    ann.expect("(?s)Bob lost the connection.*Bob is back")
    assert ann.table.state == bob.table.state == state

    ann.stop()
    ann.run("resume").expect("Bob is back")
    assert f"Lobby ID: {ann.lobby_id}" in ann.output
    assert ann.table.state == state
    play_out(ann, bob)
    assert_one_record(ann, bob)


def test_a_bot_plays_for_a_stopped_guest_who_then_catches_up(lab):
    ann = lab.player("Ann", "lan").host("--seats", 3, "--grace", 0.5, *IMPATIENT)
    bob = lab.player("Bob", "lan2").join(ann.lobby_id)
    cy = lab.player("Cy", "lan2").join(ann.lobby_id)
    bob.expect("Farkle, ")
    bob.process.send_signal(signal.SIGSTOP)
    play_out(ann, cy)
    for told in (ann, cy):
        told.expect("A bot plays for Bob")
    ann.expect("(wins|share the win) with")
    bob.process.send_signal(signal.SIGCONT)
    assert_one_record(ann, bob, cy)


def test_the_lans_address_is_shared_with_a_vpn_and_docker_present(lab):
    for words in (
        "link add tun0 type veth peer name docker0",
        "addr add 10.8.0.2/24 dev tun0",
        "addr add 172.17.0.1/16 dev docker0",
        "link set docker0 up",
        "link set tun0 up",
        "route replace default dev tun0",
    ):
        lab.ip("lan", words)
    lab("upnpd")
    ann = lab.player("Ann", "lan").host("--upnp")
    assert parse_code(ann.lobby_id).ip == "192.168.77.10"
    ann.expect(r"The table is at 192\.168\.77\.10 \(eth0\)")
    lab.player("Bob", "lan2").join(ann.room_code)
    ann.expect("UPnP mapped external port 9313")


def test_a_second_table_takes_the_next_port_and_both_are_listed(lab):
    ann = lab.player("Ann", "lan").host()
    bob = lab.player("Bob", "lan").host()
    bob.expect("Port 9313 is busy, so this table is on port 9314")
    lab.player("Di", "lan2").join(bob.room_code)  # so both have been announced by now
    cy = lab.player("Cy", "lan2").play("--join")
    cy.expect(f"{ann.room_code} +Ann's table.*1 waiting")
    cy.expect(f"{bob.room_code} +Bob's table.*2 waiting")
