"""The protocol page is a promise: its examples must go on meaning what it says."""

import json
import re
from pathlib import Path

import msgspec

from net.wire import encoding
from net.wire.codes import LobbyId, parse_code
from net.wire.encoding import TO_GUEST, decode, encode
from net.wire.limits import NOTICE_LENGTH
from net.wire.protocol import Note, Refused, Rejected
from net.wire.refusals import Reason
from tests.net.rig import GuestRig

PAGE = (Path(__file__).parents[2] / "docs" / "protocol.md").read_text("utf-8")
EXAMPLES = re.findall(r'^\{"type".*', PAGE, re.M)
KINDS = {**encoding.TO_HOST, **encoding.TO_GUEST}


def test_every_message_has_an_example_and_every_field_a_mention():
    messages = [encoding.decode(example.encode(), KINDS) for example in EXAMPLES]
    assert {message.__struct_config__.tag for message in messages} == set(KINDS)
    for message in messages:
        for field in msgspec.structs.fields(message):
            assert f"`{field.name}{'' if field.required else '?'}`" in PAGE


def test_the_example_visit_ends_with_bobs_win():
    rig = GuestRig()
    hello = next(n for n, example in enumerate(EXAMPLES) if '"hello"' in example)
    for example in EXAMPLES[hello : EXAMPLES.index('{"type":"bye"}')]:
        if json.loads(example)["type"] in encoding.TO_GUEST:
            rig.write(example.encode() + b"\n")
    assert rig.guest.table.state.winners == (1,) and rig.guest.mine == {1}


def test_the_example_codes_and_checksum():
    assert parse_code("YCUACFBEMFLAP3LY") == LobbyId("192.168.1.20", 9313, 90210007)
    invite = parse_code("AHFQA4IFERQQAAICAMCAKBQHBAEQUCYAAEBAGBAFAYD2WGJR")
    assert (invite.ip, invite.pin, invite.secret) == (
        "203.0.113.5",
        bytes(range(12)),
        bytes(range(8)),
    )
    assert GuestRig().seated("roll 1 2 3 3 4 6", "keep 1").guest.replica.check == 1548990193


def test_a_text_that_is_too_long_is_cut_and_not_left_for_the_reader_to_hang_up_on():
    long = "é" * (NOTICE_LENGTH + 1)
    for message in (Note(long), Rejected(1, long), Refused("dice", text=long)):
        assert decode(encode(message), TO_GUEST).text == long[:-1]


def test_every_reason_for_a_refusal_is_in_the_manual():
    manual = (Path(__file__).parents[2] / "docs" / "protocol.md").read_text("utf-8")
    assert [reason for reason in Reason if f"`{reason}`" not in manual] == []
