"""Lobby IDs, room codes, invites, and the address that goes into them."""

import base64

import pytest
from hypothesis import given
from hypothesis import strategies as st

from farkle import BadInput
from net.lan.addresses import Interface, is_nearby, parse_public, ranked
from net.wire.codes import Address, Invite, LobbyId, RoomCode, new_room_code, parse_code
from net.wire.online import ServerLink, parse_link

ALPHABET = "ABCDEFGHIJKLMNOPQRSTUVWXYZ234567"
IPS = st.tuples(st.integers(1, 223), *[st.integers(0, 255)] * 3).map(
    "{0[0]}.{0[1]}.{0[2]}.{0[3]}".format
)
PORTS = st.integers(1, 65535)
IDS = st.builds(LobbyId, IPS, PORTS, st.integers(0, (1 << 28) - 1))
INVITES = st.builds(
    Invite, IPS, PORTS, st.binary(min_size=12, max_size=12), st.binary(min_size=8, max_size=8)
)


def slips(text):
    return [
        text[:n] + c + text[n + 1 :] for n in range(len(text)) for c in ALPHABET if c != text[n]
    ]


def accepted(text):
    try:
        return bool(parse_code(text))
    except BadInput:
        return False


def test_a_lobby_id_is_plain_base_32():
    text = str(LobbyId("192.168.1.20", 9313, 7))
    assert base64.b32decode(text)[:6] == bytes([192, 168, 1, 20, 0x24, 0x61])
    assert int.from_bytes(base64.b32decode(text)[6:]) >> 4 == 7


def test_a_lobby_id_from_1_1_still_says_where_the_table_is():
    assert parse_code("YCUACFBEMEDQ") == Address("192.168.1.20", 9313)


@given(IDS | INVITES)
def test_a_code_survives_careless_typing(code):
    text = str(code)
    careless = f" {text[:4]}-{text[4:8]} {text[8:]}\n".translate(str.maketrans("OIB", "018"))
    assert parse_code(text) == parse_code(careless.lower()) == code


def test_a_slip_is_noticed():
    lobby_id = slips(str(LobbyId("192.168.1.20", 9313, 7)))
    assert sum(map(accepted, lobby_id)) <= len(lobby_id) / 31
    assert not any(map(accepted, slips(str(Invite("11.22.33.1", 9313, bytes(12), bytes(8))))))


@pytest.mark.parametrize(
    "typed", ["NONSENSE", "", "ABC", "1234", "router.lan", "\x1b[2J", "é" * 12]
)
def test_anything_else_is_refused_with_what_an_id_looks_like(typed):
    with pytest.raises(BadInput, match="16 characters") as refusal:
        parse_code(typed)
    assert "\x1b" not in str(refusal.value)


def test_a_cut_invite_is_not_repeated_in_the_error():
    text = str(Invite("11.22.33.1", 9313, bytes(range(12)), bytes(range(8))))[:-1]
    with pytest.raises(BadInput, match="incomplete") as refusal:
        parse_code(text)
    assert text[:12] not in str(refusal.value)


def test_room_codes_have_no_vowels_and_a_look_alike_is_read_as_the_letter():
    codes = {new_room_code() for _ in range(2000)}
    assert len(codes) > 1500
    assert not set("".join(codes)) & set("AEIOU")
    assert (parse_code("8o5 2"), parse_code("Mi10")) == (RoomCode("BQSZ"), RoomCode("MLLQ"))
    assert all(parse_code(code.lower()) == RoomCode(code) for code in codes)


@pytest.mark.parametrize(
    "other",
    [
        Interface("tun0", "10.8.0.2"),
        Interface("utun4", "10.8.0.2"),
        Interface("corp", "10.8.0.2", 32),
        Interface("docker0", "172.17.0.1", 16),
        Interface("tailscale0", "100.101.1.2", 32),
        Interface("VirtualBox Host-Only Ethernet Adapter", "192.168.56.1"),
        Interface("eth1", "169.254.3.4", 16),
    ],
)
def test_the_lans_address_is_preferred_even_when_traffic_leaves_by_another(other):
    lan = Interface("wlan0", "192.168.1.20")
    assert ranked([Interface("lo", "127.0.0.1", 8), other, lan], other.ip)[0] == lan


def test_the_default_route_breaks_a_tie():
    both = [Interface("eth0", "192.168.0.5"), Interface("wlan0", "192.168.1.20")]
    assert ranked(both, "192.168.1.20")[0].name == "wlan0"


def test_only_private_addresses_are_nearby():
    assert all(map(is_nearby, ["10.1.1.1", "172.31.0.1", "192.168.0.9", "127.0.0.1"]))
    assert not any(map(is_nearby, ["11.22.33.2", "172.32.0.1", "203.0.113.5", "100.64.0.1"]))
    assert is_nearby("100.64.0.1", "100.100.1.1")


@pytest.mark.parametrize("typed", ["example.org", "11.22.33.1:0", "11.22.33.1:x", "0.0.0.0", "::1"])
def test_a_bad_public_address_names_the_option(typed):
    with pytest.raises(BadInput, match="--public-address"):
        parse_public(typed)


@pytest.mark.parametrize("mark", ["BCDF-", "BCDF%2D", "bcdf%20", "\uff22CDF-"])
def test_a_link_is_read_as_a_chat_program_may_have_written_it(mark):
    url, secret = "https://dice.example", "A2" * 12
    assert parse_link(f"{url}/#{mark}{secret}") == ServerLink(url, "BCDF", secret)


@pytest.mark.parametrize("read", [parse_code, parse_public])
def test_an_address_is_read_by_one_rule_wherever_it_is_typed(read):
    assert read(" LocalHost:80 ") in (Address("127.0.0.1", 80), ("127.0.0.1", 80))
    for port in ("+80", "8_0", "", "0", "65536", "٨٠"):
        with pytest.raises(BadInput):
            read(f"10.0.0.1:{port}")


@pytest.mark.parametrize("mark", [f"BCDF-{'O' * 23}0", f"B{'O' * 30}0"])
def test_a_secret_that_no_server_could_have_made_is_never_tried(mark):
    with pytest.raises(BadInput, match="has a typo"):
        parse_link(f"https://dice.example/#{mark}")
