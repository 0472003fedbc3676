"""Real processes on separate computers of one home network."""

import signal
import sys

import pytest

from net.wire.codes import parse_code
from tests.net import players
from tests.net.players import assert_one_record, bring_turn_to, play_out

GUESTS = ("Bob", "lan2"), ("Cy", "lan"), ("Di", "lan2")
IMPATIENT = ("--heartbeat", 0.3, "--timeout", 1.5)
FETCH = (
    "import sys; from urllib.request import ProxyHandler, build_opener; "
    "print(build_opener(ProxyHandler({})).open(sys.argv[1]).read())"
)


@pytest.mark.slow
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


@pytest.mark.slow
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


@pytest.mark.slow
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


@pytest.mark.slow
def test_a_second_table_takes_the_next_port_and_each_is_found_by_its_code_and_listed(lab):
    ann = lab.player("Ann", "lan").host()
    bob = lab.player("Bob", "lan").host("--open")
    bob.expect("Port 9313 is busy, so this table is on port 9314")
    lab.player("Di", "lan2").join(bob.room_code)
    lab.player("Ed", "lan2").join(ann.room_code, "--watch")
    ann.expect("Ed is watching")
    cy = lab.player("Cy", "lan2").play("--join")
    cy.expect("192.168.77.10:9313 +A private table.*1 waiting")
    cy.expect("192.168.77.10:9314 +Bob's table.*2 waiting")


@pytest.mark.slow
def test_a_table_outlives_two_hosts_with_multicast_blocked(lab):
    lab("nft", "add table bridge quiet")
    lab("nft", "add chain bridge quiet out { type filter hook forward priority 0; }")
    lab("nft", "add rule bridge quiet out udp dport 5353 drop")
    ann = lab.player("Ann", "lan").host("--seats", 4, "--grace", 600)
    eager = "import net.guest.guest as guest; guest._OFFER_AFTER = 0.2"
    bob, cy, di = [lab.player(*who).patched(eager).play(f"--join={ann.lobby_id}") for who in GUESTS]
    state = bring_turn_to(di, ann, bob, cy, di)
    for dying, heir in (ann, bob), (bob, cy):
        heir.output = ""
        dying.stop()
        heir.expect('type "host"')
        heir.type("host")
        heir.expect(r"(?s)You are the host now\. Lobby ID: \w{16}.*Di is back")
        cy.expect("Cy is back|You are the host")
        assert heir.table.state == di.table.state == state
    ann.run("resume").expect("Cy becomes the host")
    cy.expect("Ann is back")
    play_out(ann, cy, di)
    assert_one_record(cy, ann, di)


def move_host(lab, ann, *flags):
    bob = lab.player("Bob", "lan2").join(ann.host("--seats", 2, *IMPATIENT, *flags).room_code)
    bob.expect("Farkle, ")
    lab.ip("lan", "addr del 192.168.77.10/24 dev eth0")
    lab.ip("lan", "addr add 192.168.77.20/24 brd + dev eth0")
    bob.expect("Reconnecting")
    return bob


@pytest.mark.slow
def test_guests_follow_a_host_whose_address_changes(lab):
    ann = lab.player("Ann", "lan")
    bob = move_host(lab, ann, "--web")
    ann.expect("(?s)This table has moved.*Bob is back")
    page = ann.expect(r"Web: (http://192.168.77.20\S+)")[1]
    assert "Your name" in lab("run", "lan2", sys.executable, "-c", FETCH, page)
    ann.type("who")
    ann.expect("Hosting at 192.168.77.20")
    play_out(ann, bob)
    assert_one_record(ann, bob)


@pytest.mark.slow
def test_a_host_that_ignores_its_new_address_is_caught(lab, monkeypatch):
    bug = "from net.lan import addresses\naddresses.follow = lambda last, *_, **__: last"
    ann = lab.player("Ann", "lan").patched(bug)
    move_host(lab, ann)
    monkeypatch.setattr(players, "PATIENCE", 2)  # a host looks at its addresses every second
    with pytest.raises(AssertionError, match="never said"):
        ann.expect("This table has moved|Bob is back")


@pytest.mark.slow
def test_a_table_resumed_offline_is_not_stuck_there_and_a_lost_address_is_named(lab):
    ann = lab.player("Ann", "lan").host("--seats", 2, "--grace", 600)
    bob = lab.player("Bob", "lan2").join(ann.lobby_id, "--address", "192.168.77.11")
    bob.expect("Farkle, ")
    ann.stop()
    lab.ip("lan", "addr del 192.168.77.10/24 dev eth0")
    ann.run("resume").expect("on no network")
    ann.stop()
    lab.ip("lan", "addr add 192.168.77.10/24 brd + dev eth0")
    lab.ip("lan2", "addr del 192.168.77.11/24 dev eth0")
    lab.ip("lan2", "addr add 192.168.77.21/24 brd + dev eth0")
    ann.run("resume").expect("Hosting at 192.168.77.10")
    bob.expect("no longer has the address 192.168.77.11")
    bob.run("resume").expect("no longer has the address 192.168.77.11")
    bob.run("resume", "--address", "192.168.77.21")
    ann.expect("Bob is back")


@pytest.mark.parametrize("planted", [False, True])
@pytest.mark.slow
def test_a_host_whose_screen_reads_nothing_plays_on_unless_it_waits_for_it(lab, planted):
    bug = "import contextlib, tui.launch\ntui.launch.spooled_stdout = contextlib.nullcontext"
    ann = lab.player("Ann", "lan").patched(bug if planted else "")
    ann.host("--seats", 2, "--turn-time", 0.02, "--rounds", 20, *IMPATIENT)
    ann.stop_reading()
    bob = lab.player("Bob", "lan2").play(f"--join={ann.lobby_id}")
    play_out(bob)
    ending = bob.expect("(wins|share the win) with|Lost the connection to the host|no answer")
    assert (ending[1] is None) == planted
