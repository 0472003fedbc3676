"""Nothing that the other end sends can crash this one, change its game or command its terminal."""

import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from farkle import FarkleError
from farkle.game.actions import Rename
from farkle.game.engine import apply, legal_actions
from farkle.game.notation import parse
from farkle.text import printable
from tests.net.rig import NONCE, WELCOME, GuestRig, HostRig, line

NASTY = ["\x1b[2J", "\x9b31m", "\x1b]0;x\x07", "\x01\x02", "\u202e", "\ud800", "[/bob]", "\r", "\0"]
TEXT = st.lists(st.sampled_from(NASTY) | st.text(max_size=4), max_size=3).map("".join)
JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.just(10**400) | TEXT,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(TEXT, inner, max_size=3),
    max_leaves=5,
)
FACES = st.lists(st.sampled_from("01234567"), max_size=7).map(" ".join)
MOVES = st.one_of(
    st.builds("{} {}".format, st.sampled_from(["roll", "keep", "bank"]), FACES),
    st.sampled_from(["keep 1", "roll 1 1 1 1 1 1", "total 5000", "farkle", "undo", "edit 1 900"]),
    TEXT.map("add {}".format),
)
THROWN = ("roll 1 2 3 3 4 6", "bank 1", "roll 1 2 3 3 4 6")


def spoilt(data, value):
    """The same JSON, with one part of it, at any depth, replaced or left out."""
    if isinstance(value, dict) and value and data.draw(st.integers(0, 9)):
        key = data.draw(st.sampled_from(sorted(value)))
        rest = {other: part for other, part in value.items() if other != key}
        return rest | {key: spoilt(data, value[key])} if data.draw(st.integers(0, 5)) else rest
    if isinstance(value, list) and value and data.draw(st.booleans()):
        return [spoilt(data, value[0]), *value[1:]]
    return data.draw(TEXT | JSON if isinstance(value, str) else JSON)


def garbage(data, messages):
    good = data.draw(st.sampled_from(messages))
    whole = json.dumps(good).encode()
    cut = data.draw(st.integers(0, len(whole)))
    match data.draw(st.integers(0, 4)):
        case 0:
            return data.draw(st.binary()) + b"\n"
        case 1:
            return whole[:cut] + data.draw(st.binary(max_size=4)) + whole[cut + 1 :] + b"\n"
    return json.dumps(spoilt(data, good)).encode() + b"\n"


def assert_harmless(rig, lobby):
    names = [member.name for member in lobby.members] + [*lobby.watchers]
    for text in (*rig.notices.split("\n"), *sum(rig.chat, ()), *names):
        assert printable(text) == text


def is_legal(state, text):
    try:
        return bool(apply(state, parse(text))) and text.split()[0] in ("roll", "keep", "bank")
    except FarkleError:
        return False


@given(st.data())
@settings(max_examples=300)
@pytest.mark.slow
def test_garbage_at_the_host(data):
    rig = HostRig(seats=3)
    bob, cy = map(rig.join, ("Bob", "Cy"))
    rig.bank()
    table = rig.host.table
    messages = [
        {"type": "hello", "version": 2, "name": "Di", "token": "1" * 32, "nonce": NONCE}
        | {"watch": True, "secret": None, "game": table.setup.id, "have": 1, "check": 0}
        | {"device": "laptop", "loadout": "weighted", "proof": "a.b", "port": 1},
        {"type": "look", "version": 2, "nonce": NONCE},
        {"type": "move", "game": table.setup.id, "number": 3, "move": "bank 1"},
        {"type": "say", "text": "hello"},
        {"type": "pong", "id": 1},
        {"type": "name", "name": "Zed"},
        {"type": "again", "target": 5000, "first": "Bob"},
        {"type": "copy", "header": "{}", "first": 3, "moves": ["bank 1"]},
        {"type": "moves", "first": 3, "moves": ["bank 1"]},
    ]
    for sender in (rig.connect(), cy, rig.join("Fan", watch=True)):
        sender.write(garbage(data, messages))
    rig.wait(1)
    # Spoiling can leave a sound request for a new name, and in a game that is a move.
    name = rig.host.roster.players[2].name
    assert list(table.entries[3:]) == ([] if name == "Cy" else [Rename("Cy", name)])
    assert_harmless(rig, rig.host.status.lobby)
    assert all(printable(said["text"]) == said["text"] for said in bob.got("said"))
    bob.move("bank 1")
    assert rig.state.player.name == name


@given(st.sampled_from(["Bob", "Cy", "Fan"]), MOVES, st.integers(2, 4), st.integers(0, 5))
@settings(max_examples=300)
def test_only_the_movers_legal_move_for_this_throw_changes_the_hosts_game(who, move, number, game):
    rig = HostRig(seats=3)
    guests = {name: rig.join(name, watch=name == "Fan") for name in ("Bob", "Cy", "Fan")}
    rig.bank()
    before = rig.state
    guests[who].move(move, number=number, **({} if game else {"game": "another"}))
    if (who, number) == ("Bob", 3) and game and is_legal(before, move):
        assert rig.host.table.entries[3] in legal_actions(before)
    else:
        assert rig.state is before and rig.host.table.number == 3
        assert guests[who].got("rejected") or not guests[who].open


@given(st.data(), st.booleans())
@settings(max_examples=500)
@pytest.mark.slow
def test_garbage_at_a_guest(data, seated):
    rig = GuestRig().seated(*THROWN) if seated else GuestRig()
    lobby = WELCOME["lobby"] | {"watchers": ["Fan"], "lobby_id": "x", "room_code": "y", "clock": 1}
    rules = {"target": 500, "dice": 6, "scoring": {"single_one": 100}}
    welcome = {"type": "welcome", **WELCOME, "lobby": lobby, "rules": rules}
    refused = {"type": "refused", "reason": "later", "text": "no", "version": 2}
    messages = [
        {"type": "lobby", **lobby},
        {"type": "game", "header": rig.header, "first": 0, "count": 0},
        {"type": "moves", "first": 3, "moves": ["keep 2 3"], "clock": 5},
        {"type": "said", "name": "Ann", "text": "hello"},
        {"type": "note", "text": "hello", "warning": True},
        {"type": "rejected", "number": 3, "text": "no"},
        {"type": "named", "name": "Rob"},
        {"type": "backup", "nonce": 7, "options": {}, "night": {}, "people": [{"name": "Ann"}]},
        {"type": "fetch", "game": rig.setup.id, "have": 1, "check": 0},
        {"type": "handover", "pin": "0" * 24, "name": "Cy"},
        {"type": "ping", "id": 1},
    ]
    rig.write(garbage(data, [welcome, refused, *messages * seated]))
    rig.wait(1)
    assert (rig.guest.table.number == 3) if seated else (rig.guest.table is None)
    assert_harmless(rig, rig.guest.lobby)
    assert printable(said := f"{rig.guest.failure} {rig.guest.name}") == said


@given(st.data())
@settings(max_examples=200)
def test_a_spoilt_header_is_refused_or_safe_to_play(data):
    rig = GuestRig()
    rig.hear("welcome", **WELCOME)
    rig.hear("game", header=json.dumps(spoilt(data, json.loads(rig.header))), first=0, count=0)
    if table := rig.guest.table:
        assert all(printable(seat.name) == seat.name for seat in table.seats)
    else:
        assert not rig.link.open and not rig.saved


@given(MOVES, st.integers(0, 5), st.sampled_from([2, 3]))
@settings(max_examples=300)
def test_only_the_next_legal_move_changes_a_guests_game(move, first, made):
    rig = GuestRig().seated(*THROWN[:made])
    before = rig.guest.table.state
    rig.write(line("moves", first=first, moves=[move]))
    assert rig.guest.table.number == made + (first == made and is_legal(before, move))
    assert rig.saved == [rig.guest.table]
