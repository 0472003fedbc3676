"""A table that changes hosts, or loses some of its files, in real rooms."""

import asyncio
import json
import shutil
import sys
import time
from dataclasses import replace
from pathlib import Path

import pytest

from ai.players.registry import make_bot
from farkle import FarkleError, IllegalAction, load_rules
from farkle.game.actions import Fresh
from farkle.rooms.commands import Again, ChooseRules, LetIn, Name, PassTable, Pause, Skip
from farkle.storage import record, saver, store
from farkle.storage.catalogue import parse_loadout
from farkle.words.view import view
from farkle.words.viewer import viewer_of
from net.files.spares import latest_table
from net.lan import addresses
from net.lan.addresses import Interface
from net.rooms import resuming
from net.transport import tls
from tests.net.in_process import HERE, OPTIONS, RULES, in_a_loop, play, until

GAMES = Path(__file__).parents[2] / "games"
SHORT = replace(RULES, target=600)


async def table_of(rooms, *names, moves=8, **options):
    host = await rooms.host(seats=1 + len(names), **options)
    everyone = [host, *[await rooms.join(host, name) for name in names]]
    await asyncio.gather(*(play(room, moves) for room in everyone))
    await until(lambda: len({room.table.number for room in everyone}) == 1)
    await until(
        lambda: host.table.state.over or len(everyone[1].status.lobby.members) == len(everyone)
    )
    return everyone


async def stop(host, *guests):
    await host.close(leaving=False)
    await until(lambda: not any(guest.status.connected for guest in guests))


async def finish(*everyone):
    await until(lambda: all(room.status.connected for room in everyone))
    for room in everyone:
        room.auto = True
    await until(lambda: all(room.table.state.over for room in everyone))
    assert len({room.status.saved_at.read_bytes() for room in everyone}) == 1
    assert sum(room.status.hosting for room in everyone) == 1


def cut_short(save, lines):
    save.write_bytes(b"".join(save.read_bytes().splitlines(keepends=True)[:lines]))


@in_a_loop
async def test_a_guest_takes_over_and_the_old_host_comes_back_as_a_guest(rooms):
    ann, bob, cy = await table_of(rooms, "Bob", "Cy", hints=True)
    state, code = ann.table.state, ann.status.lobby.room_code
    with pytest.raises(IllegalAction, match="still here"):
        await bob.take_over()
    ann.obey(Pause())
    await stop(ann, bob, cy)
    assert 'type "host"' in " ".join(cy.notices)
    await bob.take_over()
    await until(lambda: cy.status.connected)
    assert (bob.table.state, bob.status.lobby.room_code, bob.status.hints, bob.status.paused) == (
        state,
        code,
        True,
        True,
    )
    assert bob.status.lobby.members[
        0
    ].presence == "covered" and bob.status.lobby.lobby_id in " ".join(bob.notices)
    assert "Bob is the host now." in cy.notices
    ann = await rooms.resume(ann.status.saved_at)
    await until(lambda: not ann.status.hosting and ann.status.connected)
    bob.obey(Pause())
    assert ann.status.mine == {0}
    await finish(ann, bob, cy)


@in_a_loop
async def test_no_host_is_shown_the_token_that_another_was(rooms):
    ann, bob, cy = await table_of(rooms, "Bob", "Cy")
    tokens = [person.token for person in ann.host.roster.players[1:]]
    ann.obey(PassTable("Bob"))
    await until(
        lambda: (
            bob.status.hosting
            and cy.status.connected
            and ann.status.connected
            and not ann.status.hosting
        )
    )
    assert tokens[1] not in store.private_file(bob.status.saved_at).read_text()
    assert not bob.host.roster.by_token(tokens[1]) and cy.status.mine == {2}
    await finish(ann, bob, cy)


def bot_moves(room):
    return store.bot_moves(room.status.saved_at, room.table)


@in_a_loop
async def test_the_moves_that_bots_made_for_people_stay_counted(rooms):
    ann, bob, cy = await table_of(rooms, "Bob", "Cy")
    mover = ann.table.state.seat
    ann.obey(Skip(str(mover + 1)))
    await until(lambda: ann.table.state.seat != mover and ann.table.state.phase == "choice")
    await until(lambda: ann.table.number == bob.table.number == cy.table.number)
    await cy.close(leaving=False)
    await stop(ann, bob)
    counted = bot_moves(ann)
    assert counted[mover] and bot_moves(cy) == counted
    await bob.take_over()
    cy = await rooms.resume(cy.status.saved_at)
    cy.remember()
    assert bot_moves(bob) == bot_moves(cy) == counted


@in_a_loop
async def test_two_who_take_over_at_once_settle_on_one(rooms):
    ann, *guests = await table_of(rooms, "Bob", "Cy", "Di")
    await stop(ann, *guests)
    await asyncio.gather(guests[0].take_over(), guests[1].take_over())
    await until(lambda: sum(guest.status.hosting for guest in guests) == 1)
    await finish(*guests)


@in_a_loop
async def test_a_lobby_and_its_tally_are_handed_over(rooms):
    ann, bob = await table_of(rooms, "Bob", moves=1e9, rules=SHORT)
    ann.obey(ChooseRules.of(load_rules("classic", target=700)))
    tally = ann.status.tally
    ann.obey(PassTable(""))
    await until(lambda: bob.status.hosting and ann.status.connected and not ann.status.hosting)
    assert bob.status.tally == ann.status.tally == tally and tally.games == 1
    bob.obey(Again())
    await until(lambda: ann.status.rules.target == 700)
    await finish(ann, bob)
    assert ann.status.tally.games == 2
    await until(lambda: bot_moves(ann) == bot_moves(bob))
    assert sum(bot_moves(ann))


@in_a_loop
async def test_a_guest_restarted_after_a_takeover_has_its_seat_and_a_namesake_must_ask(rooms):
    ann, bob, cy = await table_of(rooms, "Bob", "Cy")
    await cy.close(leaving=False)
    await stop(ann, bob)
    await bob.take_over()
    cy = await rooms.join(bob.status.lobby.address, "Cy")
    ann = await rooms.join(bob, "Ann", patience=60)
    assert not ann.status.connected and "let Ann in" in " ".join(bob.notices)
    bob.obey(LetIn("Ann"))
    await until(lambda: ann.table and cy.table)
    assert (ann.status.mine, cy.status.mine) == ({0}, {2})


@in_a_loop
async def test_a_host_whose_save_is_short_catches_up_from_a_guest(rooms):
    ann, bob = await table_of(rooms, "Bob", moves=14)
    entries = [*bob.table.entries]
    await stop(ann, bob)
    cut_short(ann.status.saved_at, 3)
    ann = await rooms.resume(ann.status.saved_at)
    await until(lambda: "caught up" in " ".join(bob.notices))
    assert ann.table.entries == store.load(ann.status.saved_at, pytest.fail).entries == entries


@in_a_loop
async def test_a_tables_latest_game_is_resumed_and_only_once(rooms, tmp_path):
    ann, bob = await table_of(rooms, "Bob", moves=1e9, rules=SHORT, save=tmp_path / "friday.jsonl")
    ann.obey(Again(5000))
    live = ann.table.setup
    with pytest.raises(FarkleError, match="Another farkle is playing"):
        saver.copy(ann.status.saved_at, tmp_path / "copy.jsonl", pytest.fail)
    with pytest.raises(FarkleError, match="Another farkle is playing"):
        await rooms.resume(tmp_path / "friday.jsonl")
    await stop(ann, bob)
    ann = await rooms.resume(tmp_path / "friday.jsonl")
    assert (ann.table.setup, ann.status.tally.games) == (live, 1)


@in_a_loop
async def test_another_games_private_file_leads_nowhere_and_lends_nothing(rooms, tmp_path):
    save = tmp_path / "friday.jsonl"
    ann, bob = await table_of(rooms, "Bob", moves=1e9, rules=SHORT, save=save)
    ann.obey(Again(5000))
    await stop(ann, bob)
    stale = json.loads(store.private_file(save).read_text()) | {"bot_moves": [9, 9]}
    store.private_file(save).write_text(json.dumps(stale))
    shutil.copy(GAMES / "v3-host.jsonl", save)
    with pytest.raises(FarkleError, match="belongs to another game"):
        await rooms.resume(save)
    anew = await rooms.resume(save, anew=True, usual=OPTIONS)
    anew.remember()
    assert json.loads(store.private_file(save).read_text())["bot_moves"] == [0, 0]


@pytest.mark.parametrize("left", [b"", b'{"role":"ho'])
@in_a_loop
async def test_private_files_lost_in_a_power_cut_are_made_good(rooms, left):
    ann, bob = await table_of(rooms, "Bob")
    for room in bob, ann:
        await room.close(leaving=False)
        store.private_file(room.status.saved_at).write_bytes(left)
    again, bob = await rooms.resume(ann.status.saved_at), await rooms.resume(bob.status.saved_at)
    assert (
        again.status.lobby.lobby_id == ann.status.lobby.lobby_id
        and bob.status.connected
        and bob.status.mine == {1}
    )


@in_a_loop
async def test_a_save_alone_can_be_hosted_anew_and_loads_no_module(rooms, tmp_path):
    ann = await rooms.host("theirs:bot", make=lambda name: make_bot("myopic"), seats=3)
    await rooms.join(ann)
    shutil.copy(ann.status.saved_at, tmp_path / "found.jsonl")
    bob = await rooms.resume(tmp_path / "found.jsonl", name="bob", usual=OPTIONS)
    assert bob.host.roster.players[1].bot == "solved"
    await finish(bob, await rooms.join(bob, "Ann"))


@in_a_loop
async def test_a_lobby_that_was_cut_off_is_reopened_with_its_guests(rooms):
    ann = await rooms.host("rookie")
    bob = await rooms.join(ann)
    ann.obey(ChooseRules.of(load_rules("kcd1")))
    assert latest_table(None) is None
    await stop(ann, bob)
    lobby = latest_table(None)
    ann = await rooms.open(resuming.reopen_lobby(lobby, make_bot, None, None, None))
    await until(lambda: bob.status.connected)
    assert [member.name for member in ann.status.lobby.members] == ["Ann", "Rookie", "Bob"]
    assert ann.status.rules.catalogue == "kcd1"
    await ann.close(leaving=True)
    assert latest_table(None) is None


@in_a_loop
async def test_new_rules_weighted_dice_and_a_new_name_cross_the_wire(rooms):
    rules = load_rules("classic", ["piggyback=true"], target=1500)
    more = {"loadouts": [parse_loadout("weighted x2", rules)], "first": "Bob"}
    ann = await rooms.host(rules=rules, seats=2, guest_dice=True, more=more)
    bob = await rooms.join(ann, loadout="devil's head")
    await until(lambda: bob.table)
    bob.obey(Name("Zed"))
    await asyncio.gather(play(ann), play(bob))
    assert (
        ann.status.saved_at.read_bytes()
        == bob.status.saved_at.read_bytes()
        == record.encode(ann.table)
    )
    assert json.loads(bob.status.saved_at.read_text().splitlines()[0])["version"] == 3
    assert [(p.name, len(p.loadout)) for p in bob.table.state.players] == [("Zed", 6), ("Ann", 6)]
    assert Fresh() in bob.table.entries and bob.status.mine == {0}


def test_a_proof_is_good_for_one_host_only():
    identity = tls.new_identity()
    proof = tls.prove(identity, "a" * 24)
    assert tls.prover(proof, "a" * 24) == tls.own_pin(identity)
    assert [tls.prover(bad, "b" * 24) for bad in (proof, "", "a.b", "é.é", proof[9:])] == [None] * 5


WIFI, MOVED = Interface("wlan0", "192.168.1.5"), Interface("wlan0", "192.168.1.6")
CABLE, DOCKER = Interface("eth0", "10.0.0.2"), Interface("docker0", "172.17.0.1")
ALONE = Interface("lo", HERE, 8)


@pytest.mark.parametrize(
    ("last", "found", "confined", "now"),
    [
        (WIFI, [CABLE, WIFI], False, WIFI),
        (WIFI, [DOCKER, MOVED], True, MOVED),
        (WIFI, [DOCKER, ALONE], False, None),
        (WIFI, [CABLE], False, CABLE),
        (WIFI, [CABLE], True, None),
        (ALONE, [ALONE, WIFI], False, WIFI),
    ],
)
def test_a_table_follows_its_computer_to_a_real_address(last, found, confined, now):
    assert addresses.follow(last, found, confined=confined) == now


@pytest.mark.parametrize("version", [2, 3])
@in_a_loop
async def test_a_stored_table_is_resumed_and_finished(rooms, tmp_path, version):
    blanks = {}  # no key is kept in the repository
    for prefix in "", "GUEST_":
        identity = blanks[f"{prefix}IDENTITY"] = tls.new_identity()
        blanks[f"{prefix}PIN"] = tls.own_pin(identity)
    everyone = []
    for role in "host", "guest":
        save = Path(shutil.copy(GAMES / f"v{version}-{role}.jsonl", tmp_path))
        private = (GAMES / f"v{version}-{role}.jsonl.private").read_text()
        for blank, value in blanks.items():
            private = private.replace(json.dumps(blank), json.dumps(value))
        store.private_file(save).write_text(private)
        everyone.append(await rooms.resume(save))
    await finish(*everyone)
    assert [room.status.tally.games for room in everyone] == [2, 2]


@pytest.mark.skipif(sys.platform == "win32", reason="there every clock counts a sleep")
@in_a_loop
async def test_a_host_notices_a_sleep_that_the_event_loop_does_not(rooms, monkeypatch):
    ann, _ = await table_of(rooms, "Bob")
    term, clock = ann.host.room_record.term, time.clock_gettime
    monkeypatch.setattr(time, "clock_gettime", lambda which: clock(which) + 3600)
    ann.host.tick()
    assert ann.host.succession.gathering and ann.host.room_record.term > term


@in_a_loop
async def test_nobody_is_invited_to_take_over_during_a_handover(rooms):
    ann, bob, cy = await table_of(rooms, "Bob", "Cy", moves=1e9, rules=SHORT)
    invited, next_games = [], []

    def look(_):
        invited.extend(room.status.name for room in (ann, cy) if room.status.can_take_over)
        next_games.extend(view(ann.status.rules, ann.table, viewer_of(ann)).next_game)

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("net.guest.guest._OFFER_AFTER", 90)  # however busy this machine is
        ann.listen(look)
        cy.listen(look)
        ann.obey(PassTable("Bob"))
        await until(
            lambda: (
                bob.status.hosting
                and cy.status.connected
                and ann.status.connected
                and not ann.status.hosting
            )
        )
    assert not invited and all("Bob" in line.plain for line in next_games)


@in_a_loop
async def test_a_host_who_missed_the_last_game_keeps_the_next_games_rules(rooms):
    ann, bob = await table_of(rooms, "Bob", moves=1e9, rules=SHORT)
    ann.obey(ChooseRules.of(load_rules("classic", target=700)))
    cy = await rooms.join(ann, "Cy")
    ann.obey(PassTable("Cy"))
    await until(lambda: cy.status.hosting and cy.table and bob.status.connected)
    assert (cy.status.lobby.rules.target, cy.status.tally.games) == (700, 1)


@in_a_loop
async def test_a_lost_hosts_seat_does_not_count_towards_starting(rooms):
    ann = await rooms.host(seats=3)
    bob = await rooms.join(ann)
    await until(lambda: bob._side.guest.can_host)
    await stop(ann, bob)
    await bob.take_over()
    await rooms.join(bob, "Cy")
    assert bob.table is None
    await rooms.join(bob, "Di")
    assert [seat.name for seat in bob.table.seats] == ["Bob", "Cy", "Di"]


@in_a_loop
async def test_at_a_terminal_a_default_name_asks_for_its_absent_owners_seat(rooms):
    ann, bob = await table_of(rooms, "Bob")
    await stop(ann, bob)
    await bob.take_over()
    usual = {"any_name": True, "asks_for_seat": True, "patience": 60}
    ann, namesake = await rooms.join(bob, "Ann", **usual), await rooms.join(bob, "Bob", **usual)
    bob.obey(LetIn("Ann"))
    await until(lambda: ann.table)
    assert (ann.status.mine, namesake.status.name) == ({0}, "Bob 2")


@pytest.mark.parametrize("address", ["banana", "203.0.113.5"])
@in_a_loop
async def test_a_wrong_address_is_not_blamed_on_the_private_file(rooms, address):
    everyone = await table_of(rooms, "Bob")
    for room in everyone:
        await room.close(leaving=False)
    for room in everyone:
        with pytest.raises(FarkleError, match=address) as refusal:
            await rooms.resume(room.status.saved_at, address=address)
        assert "private" not in str(refusal.value)
