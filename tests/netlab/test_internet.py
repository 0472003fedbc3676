"""Guests from outside, through a real UPnP router."""

import subprocess
import sys
from dataclasses import replace

import pytest

from farkle.game.notation import spell
from net.wire.codes import parse_code
from tests.net.players import assert_one_record, bring_turn_to, eventually, play_out

BY_HAND = r".*forward TCP 9313 to 192\.168\.77\.10 by hand.*--public-address"
OUTER_ROUTER = r".*have TCP 9313 forwarded to your router.*--upnp --public-address"


@pytest.fixture
def capture(lab, tmp_path):
    """A file of every packet on the home network."""
    path = tmp_path / "capture.pcap"
    command = [*lab.inside("rtr"), "tcpdump", "-i", "br0", "-U", "--immediate-mode", "-w", "-"]
    with (
        path.open("wb") as file,
        subprocess.Popen(command, stdout=file, stderr=subprocess.PIPE) as tcpdump,
    ):
        assert any(b"listening on" in line for line in tcpdump.stderr)
        yield path
        tcpdump.kill()


@pytest.mark.slow
def test_one_game_from_inside_and_outside_shows_nothing_on_the_wire(lab, capture):
    lab("upnpd")
    ann = lab.player("Annabelle", "lan").host("--upnp", "--seats", 3, "--grace", 600)
    bob = lab.player("Robertson", "lan2").join(ann.lobby_id)
    invite = ann.expect(r"(?s)UPnP mapped external port 9313.*Invite: (\w+)")[1]
    assert "192.168.77.10:9313" in lab.mappings[0]

    guessed = replace(parse_code(ann.lobby_id), ip="11.22.33.1")
    forged = replace(parse_code(invite), pin=bytes(12))
    eves = [lab.player("Eve", "wan").play(f"--join={code}") for code in (guessed, forged)]
    for eve, advice in zip(eves, ("Ask for an invite", "certificate does not match"), strict=True):
        assert eve.wait() == 1 and advice in eve.output
        assert ann.name not in eve.output and bob.name not in eve.output

    cy = lab.player("Cyprianus", "wan").join(invite)
    cy.type("say the walls have ears")
    bob.expect("the walls have ears")
    state = bring_turn_to(cy, ann, bob, cy)
    ann.stop()
    eventually(lambda: not lab.mappings)  # even after kill -9
    ann.run("resume").expect("Cyprianus is back")
    assert f"Invite: {invite}" in ann.output and ann.table.state == state
    play_out(ann, bob, cy)
    assert_one_record(ann, bob, cy)
    eventually(lambda: not lab.mappings)

    packets, table = capture.read_bytes(), ann.table
    assert b"_farkle" in packets  # what is sent in the clear is there to be found
    assert packets.count(b"\x17\x03\x03") > table.number / 2  # and so are the TLS records
    private = [ann.name, bob.name, cy.name, "walls have", parse_code(invite).secret.hex()]
    private += [ann.room_code, ann.lobby_id]
    assert not [text for text in (*private, *map(spell, table.entries)) if text.encode() in packets]


def test_the_router_is_left_alone_without_the_flag(lab, capture):
    lab("upnpd")
    ann = lab.player("Ann", "lan").host()
    lab.player("Bob", "lan2").join(ann.room_code)
    ann.quit()
    assert ann.output.count("--upnp") == 1 and "Invite" not in ann.output
    packets = capture.read_bytes()
    assert b"_farkle" in packets and b"M-SEARCH" not in packets


@pytest.mark.slow
def test_another_computers_mapping_is_left_and_the_next_port_taken(lab):
    lab("upnpd")
    squat = (
        "import miniupnpc; router = miniupnpc.UPnP(); "
        "router.selectigd('http://192.168.77.1:5000/rootDesc.xml'); "
        "router.addportmapping(9313, 'TCP', '192.168.77.11', 9313, 'other', '')"
    )
    lab("run", "lan2", sys.executable, "-c", squat)
    theirs = lab.mappings
    ann = lab.player("Ann", "lan").host("--upnp")
    invite = ann.expect(r"(?s)UPnP mapped external port 9314.*Invite: (\w+)")[1]
    lab.player("Cy", "wan").join(invite)
    ann.quit()
    eventually(lambda: lab.mappings == theirs != [])


@pytest.mark.parametrize(
    ("lab", "router", "notice"),
    [
        ({}, None, "UPnP found no router" + BY_HAND),
        ({"WAN_IP": "10.9.8.1"}, "", "behind a second NAT" + OUTER_ROUTER),
        ({}, "deny 0-65535 0.0.0.0/0 0-65535", "The router refused" + BY_HAND),
    ],
    indirect=["lab"],
    ids=["no router", "second NAT", "refusal"],
)
@pytest.mark.slow
def test_without_a_mapping_the_host_is_told_why_and_the_lan_game_goes_on(lab, router, notice):
    if router is not None:
        lab("upnpd", EXTRA_CONF=router)
    ann = lab.player("Ann", "lan").host("--upnp", "--seats", 2)
    bob = lab.player("Bob", "lan2").join(ann.lobby_id)
    play_out(ann, bob)
    ann.expect(notice)
    assert "Invite" not in ann.output and not lab.mappings
    assert_one_record(ann, bob)
