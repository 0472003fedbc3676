"""Eve shares the network, and has no code. Ann hosts, and Bob is her friend."""

import re
import secrets
import sys
from contextlib import suppress
from pathlib import Path

import pytest

from farkle.errors import BadInput
from net.wire.codes import parse_code
from tests.kit import scores
from tests.net.players import assert_one_record, bring_turn_to, eventually, play_out

pytestmark = pytest.mark.slow

ANN, EVE = "192.168.77.10", "192.168.77.12"
IMPATIENT = ("--heartbeat", 0.3, "--timeout", 1.5, "--grace", 600)
EAGER = "import net.guest.guest as guest; guest._OFFER_AFTER = 0.2"
NEIGHBOUR = Path(__file__).with_name("neighbour.py")
PRIVATE = r"\b(Ann|Bob|swordfish|throws|banks)\b"
WAITS = "Waiting for the host"
INSIDE = "The lobby is open|Farkle, "


def on_the_page(lab, url, *codes, machine="lan3", name="Eve", token=None):
    token = token or secrets.token_hex(16)
    return lab("run", machine, sys.executable, NEIGHBOUR, "page", url, name, token, *codes)


def announced(lab):
    words = lab("run", "lan3", sys.executable, NEIGHBOUR, "listen", EVE).split()
    assert ANN in words
    return words


def game_under_way(lab, *flags, bug=""):
    ann = lab.player("Ann", "lan").patched(bug).host("--web", *flags)
    ann.page = ann.expect(r"Web: (\S+)")[1]
    bob = lab.player("Bob", "lan2").join(ann.room_code)
    ann.type("start")
    bring_turn_to(bob, ann, bob)
    bob.type("say swordfish")
    ann.expect("swordfish")
    return ann, bob


def try_joining(eve, *flags):
    """All that she is shown, until she is in, is left waiting or is turned away."""
    eve.play(*flags)
    if "--join" in flags:
        eve.type("1")  # the only table in the list
    eventually(
        lambda: re.search(f"{WAITS}|{INSIDE}", eve.output) or eve.process.poll() is not None,
        lambda: eve.output,
    )
    if eve.process.poll() is not None:
        eve.wait()
    return eve.output


def assert_shut_out(shown):
    assert not re.search(f'{PRIVATE}|{INSIDE}|"welcome"', shown), f"Eve got in:\n{shown}"


def try_every_word(lab, ann):
    words, eve = announced(lab), lab.player("Eve", "lan3")
    for word in words:
        with suppress(BadInput):  # the command would refuse it before sending anything
            parse_code(word)
            assert_shut_out(try_joining(eve, f"--join={word}", "--watch"))
    assert_shut_out(on_the_page(lab, ann.page, *words))
    assert not eve.saves
    return words


def test_no_word_that_is_announced_opens_the_table_or_holds_a_code(lab):
    ann, _ = game_under_way(lab)
    words = " ".join(try_every_word(lab, ann)).upper()
    for code in ann.room_code, ann.lobby_id, ann.page.partition("#")[2]:
        assert code not in words
    lab.player("Cy", "lan2").join(ann.room_code, "--watch")  # her tries have cost friends nothing


def test_a_table_that_announces_its_code_is_caught(lab):
    bug = (
        "import zeroconf, net.rooms.hosting as hosting\n"
        "hosting.new_room_code, Info = lambda: 'MGTH', zeroconf.ServiceInfo\n"
        "zeroconf.ServiceInfo = lambda *a, **k: Info(*a, **k | {'properties': {'code': 'MGTH'}})"
    )
    ann, _ = game_under_way(lab, bug=bug)
    with pytest.raises(AssertionError, match="Eve got in"):
        try_every_word(lab, ann)


def test_with_no_code_she_sees_only_the_rules_and_how_many_sit_until_she_is_let_in(lab):
    ann, bob = game_under_way(lab)
    announced(lab)
    eve = lab.player("Eve", "lan3")
    shown = on_the_page(lab, ann.page, "", name="Eve's phone")
    assert '"players":2' in shown and '"asking":true' in shown
    assert_shut_out(shown)
    assert_shut_out(on_the_page(lab, ann.page, "", name="Bob"))
    for way in ("--join", f"--join={ANN}"):
        assert WAITS in try_joining(eve, way, "--watch")
        bob.type("say swordfish again")
        ann.expect("let Eve in")
        assert_shut_out(eve.output)
    assert not eve.saves
    ann.type("let Eve in")
    eve.expect("Bob")
    eve.type("who")
    eve.expect("Watching: Eve")
    assert ann.room_code not in eve.output and ann.lobby_id not in eve.output


def test_a_kick_holds_against_the_code_under_a_new_name_computer_and_address(lab):
    ann = lab.player("Ann", "lan").host("--web")
    page = ann.expect(r"Web: (\S+)")[1]
    eve = lab.player("Eve", "lan3").join(ann.room_code)
    ann.type("kick Eve")
    eve.expect("removed")
    lab.ip("lan3", f"addr del {EVE}/24 dev eth0")
    lab.ip("lan3", "addr add 192.168.77.99/24 brd + dev eth0")
    lab.ip("lan3", "route replace default via 192.168.77.1")
    for name, code in ("Mal", ann.room_code), ("Max", ann.lobby_id):
        assert_shut_out(try_joining(lab.player(name, "lan3"), f"--join={code}"))
    assert_shut_out(on_the_page(lab, page, page.partition("#")[2], ann.room_code, name="May"))
    bob = lab.player("Bob", "lan2").play(f"--join={ann.room_code}")
    ann.expect("let Bob in")
    ann.type("let Bob in")
    bob.expect("The lobby is open")


def test_a_lock_holds_against_the_old_token_of_someone_who_has_left(lab):
    ann = lab.player("Ann", "lan").host()
    eve = lab.player("Eve", "lan3").join(ann.room_code, "--watch")
    eve.stop()
    ann.expect("Eve lost the connection")
    ann.type("lock")
    ann.expect("is locked")
    assert_shut_out(try_joining(eve, f"--join={ann.lobby_id}", "--watch"))
    assert "lock" in eve.output


@pytest.mark.parametrize("flags", [["--watch"], []], ids=["spectator", "player"])
def test_someone_who_was_only_let_in_cannot_take_over_when_the_hosts_link_drops(lab, flags):
    ann = lab.player("Ann", "lan").host(*IMPATIENT)
    bob = lab.player("Bob", "lan2").join(ann.room_code)
    eve = lab.player("Eve", "lan3").patched(EAGER).play(f"--join={ANN}", *flags)
    ann.expect("let Eve in")
    ann.type("let Eve in")
    eve.expect("The lobby is open")
    ann.type("start")
    eve.expect("Farkle, ")
    lab.ip("rtr", "link set p10 down")
    for guest in eve, bob:
        guest.expect("Reconnecting")
    eve.output = ""
    eve.type("host")
    eve.expect("code")
    lab.ip("rtr", "link set p10 up")
    ann.expect("Bob is back")
    assert "You are the host" not in eve.output
    play_out(ann, bob, *([] if flags else [eve]))
    assert_one_record(ann, bob)


def test_an_owner_who_is_removed_by_the_new_host_still_hosts_her_own_save(lab):
    ann = lab.player("Ann", "lan").host("--seats", 3, *IMPATIENT)
    bob = lab.player("Bob", "lan2").join(ann.room_code)
    eve = lab.player("Eve", "lan3").patched(EAGER).join(ann.room_code)
    state = bring_turn_to(bob, ann, bob, eve)
    ann.stop()
    eve.expect('type "host"')
    eve.type("host")
    eve.expect("(?s)You are the host.*Bob is back")
    eve.type("kick Ann")
    eve.expect("removed Ann")
    old = ann.room_code
    code = ann.run("resume", "--anew").expect(r"Room code: (\w+)")[1]
    assert code != old and ann.table.state == state
    assert_shut_out(try_joining(eve, f"--join={ANN}"))


def test_a_caller_from_the_hosts_vpn_is_not_local_even_with_the_code(lab):
    lab.ip("lan", f"link add tun0 type veth peer name tun0 netns {lab.name}_wan")
    for machine, ip in ("lan", "10.8.0.2"), ("wan", "10.8.0.3"):
        lab.ip(machine, f"addr add {ip}/24 dev tun0")
        lab.ip(machine, "link set tun0 up")
    lab.ip("wan", "route add 192.168.77.0/24 via 10.8.0.2")
    ann = lab.player("Ann", "lan").host("--web", "--open")
    page = ann.expect(r"Web: (\S+)")[1]
    eve = lab.player("Eve", "wan")
    for way in "10.8.0.2", ANN, ann.lobby_id:
        assert_shut_out(shown := try_joining(eve, f"--join={way}"))
        assert "invite" in shown
    assert on_the_page(lab, page, page.partition("#")[2], machine="wan") == "HTTP 403\n"
    assert "Eve" not in ann.output
    lab.player("Bob", "lan2").join(ANN)


def test_only_a_score_sheets_whole_link_lets_anyone_enter_a_turn(lab):
    ann = lab.player("Ann", "lan").run("score", "--player", "Ann", "--player", "Bob", "--web")
    page, secret = ann.expect(r"Web: (\S+#(\w+))").groups()
    assert len(secret) >= 20
    assert_shut_out(on_the_page(lab, page, "", secret[:4], secret[:-1], "MGTH"))
    assert not ann.table or ann.table.number == 0
    on_the_page(lab, page, secret, machine="lan2")
    eventually(lambda: ann.table and scores(ann.table) == [450, 0])


def test_a_phones_token_and_link_that_were_overheard_are_no_use_from_another_address(lab):
    ann = lab.player("Ann", "lan").host("--web")
    page, secret = ann.expect(r"Web: (\S+#(\w+))").groups()
    bobs = {"name": "Bob", "token": secrets.token_hex(16)}
    assert '"welcome"' in on_the_page(lab, page, secret, machine="lan2", **bobs)
    assert_shut_out(on_the_page(lab, page, secret, **bobs))
    assert_shut_out(on_the_page(lab, page, "", **bobs))
    ann.expect(EVE)
    assert '"welcome"' in on_the_page(lab, page, "", machine="lan2", **bobs)
