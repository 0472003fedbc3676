"""Hosts' and guests' rooms in one process, over real TLS connections on loopback."""

import asyncio
import json
import os
import socket
import ssl
import sys
import threading
from contextlib import asynccontextmanager, suppress
from dataclasses import replace

import pytest

from ai.players.registry import make_bot
from farkle import BadInput, FarkleError, IllegalAction
from farkle.game.notation import spell
from farkle.game.table import Seat
from farkle.rooms import bot_runner
from farkle.rooms.commands import Again, Kick, Start
from farkle.rooms.local import LocalOptions, LocalRoom
from farkle.rooms.replay import ReplayRoom
from farkle.rooms.rollers import seeded_roller
from farkle.storage import record, store
from farkle.storage.record import new_setup
from net.rooms.resuming import resume
from net.rooms.shared import HostRoom
from net.transport import tls
from net.wire.codes import Invite, LobbyId, parse_code
from tests.net.in_process import HERE, OPTIONS, RULES, in_a_loop, play, until


def moves_in(room):
    return room.status.saved_at.read_bytes().partition(b"\n")[2]


@asynccontextmanager
async def serving(handle, context=None):
    async with await asyncio.start_server(handle, HERE, 0, ssl=context) as server:
        yield server.sockets[0].getsockname()[1]


@in_a_loop
async def test_one_seeded_game_is_the_same_locally_over_tcp_and_replayed(rooms):
    setup = new_setup("local", RULES, [Seat("Ann"), Seat("Myopic", "myopic"), Seat("Bob")])
    local = await rooms.open(LocalRoom(setup, LocalOptions(pace=0), make_bot, seeded_roller(5)))
    host = await rooms.host("myopic", seats=3)
    guest = await rooms.join(host)
    await asyncio.gather(*map(play, (local, host, guest)))
    replay = await rooms.open(ReplayRoom(store.load(guest.status.saved_at, pytest.fail), 0))
    await until(lambda: replay.table.state.over)
    assert moves_in(local) == moves_in(host) and local.table.number > 20
    assert (
        host.status.saved_at.read_bytes()
        == guest.status.saved_at.read_bytes()
        == record.encode(replay.table)
    )


@in_a_loop
async def test_a_host_that_closes_on_the_winning_move_still_shows_it_to_everyone(rooms):
    host = await rooms.host(seats=1)
    fans = [await rooms.join(host, "Fan", watch=True) for _ in range(3)]
    await play(host)
    await host.close(leaving=True)
    await until(lambda: not any(fan.status.connected for fan in fans))
    assert [fan.table.state for fan in fans] == [host.table.state] * 3


@in_a_loop
async def test_a_default_name_is_numbered_and_keeps_its_own_seat(rooms):
    host = await rooms.host(seats=3)
    second, third = [await rooms.join(host, "Ann", any_name=True) for _ in range(2)]
    assert (second.status.name, third.status.name) == ("Ann 2", "Ann 3")
    await third.close(leaving=True)
    back = await rooms.join(host, "Ann", any_name=True)
    await until(lambda: back.table)
    assert (back.status.name, back.status.mine) == ("Ann 3", {2})


@in_a_loop
async def test_the_hosts_commands_are_refused_at_a_guest_and_a_kick_ends_its_visit(rooms):
    host = await rooms.host()
    guest = await rooms.join(host)
    guest.obey(Again())
    await until(lambda: "The game has not started yet." in guest.notices)
    for command in (Start(), Kick("Ann")):
        with pytest.raises(IllegalAction, match="for the host"):
            guest.obey(command)
    host.announce("Solving")
    await until(lambda: "Solving" in guest.notices)
    host.obey(Kick("Bob"))
    with pytest.raises(FarkleError, match="removed you"):
        await guest.running


@in_a_loop
async def test_an_invite_lets_a_guest_in_and_is_shown_to_nobody_else(rooms):
    host = await rooms.host(public_address=HERE)
    guest = await rooms.join(host.status.lobby.invite)
    assert host.status.inviting and guest.status.connected and guest.status.lobby.invite is None
    with pytest.raises(FarkleError, match="does not accept that invite"):
        await rooms.join(replace(parse_code(host.status.lobby.invite), secret=bytes(8)), "Eve")


@in_a_loop
async def test_a_seat_is_the_same_by_whichever_code_its_owner_comes_back(rooms):
    host = await rooms.host(public_address=HERE, seats=2)
    await (await rooms.join(host)).close(leaving=True)
    back = await rooms.join(host.status.lobby.invite)
    await until(lambda: back.table)
    assert back.status.mine == {1}


@in_a_loop
async def test_an_impostor_with_another_certificate_is_sent_nothing(rooms):
    heard = asyncio.Queue()

    async def listen(reader, writer):
        words = b""
        with suppress(OSError):
            words = await reader.readline()
        heard.put_nowait(words)
        writer.transport.abort()

    identity = tls.new_identity()
    async with serving(listen, tls.host_context(identity)) as port:
        with pytest.raises(FarkleError, match="certificate does not match"):
            await rooms.join(Invite(HERE, port, bytes(12), b"a secret"))
        with pytest.raises(FarkleError, match="does not answer as a farkle table"):
            await rooms.join(Invite(HERE, port, bytes.fromhex(tls.own_pin(identity)), b"a secret"))
    words = list(filter(None, (heard.get_nowait() for _ in range(heard.qsize()))))
    assert [json.loads(line)["secret"] for line in words] == [b"a secret".hex()]


@in_a_loop
async def test_only_tls_1_3_gets_in_and_junk_leaves_the_table_open(rooms):
    host = await rooms.host()
    port = parse_code(host.status.lobby.lobby_id).port
    old = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    old.check_hostname, old.verify_mode = False, ssl.CERT_NONE
    old.maximum_version = ssl.TLSVersion.TLSv1_2
    with pytest.raises(OSError):
        await asyncio.open_connection(HERE, port, ssl=old)
    for junk in (b'{"type":"look","version":2,"nonce":0}\n', b"GET / HTTP/1.0\r\n\r\n" * 9000):
        reader, writer = await asyncio.open_connection(HERE, port)
        writer.write(junk)
        answer = b""
        with suppress(OSError):  # a reset ends it just as well
            while part := await reader.read(1 << 16):
                answer += part
        assert b"Ann" not in answer
        writer.close()
    assert (await rooms.join(host)).status.connected


@in_a_loop
async def test_a_client_written_from_the_protocol_page_can_play(rooms):
    host = await rooms.host(seats=2)
    code = parse_code(host.status.lobby.lobby_id)
    reader, writer = await asyncio.open_connection(HERE, code.port, ssl=tls.guest_context())

    def send(**message):
        writer.write(json.dumps(message).encode() + b"\n")

    hello = {"version": 2, "name": "Bob", "token": "ab" * 16, "nonce": code.nonce}
    send(type="hello", **hello, later=[1])
    playing, lines, bot = asyncio.create_task(play(host)), [], make_bot("myopic")
    while not lines or not (table := record.decode("\n".join(lines))[0]).state.over:
        if lines and table.state.showing and table.state.seat == 1:
            move = spell(bot(table.state))
            send(type="move", game=table.setup.id, number=len(lines) - 1, move=move)
        while (message := json.loads(await reader.readline()))["type"] not in ("game", "moves"):
            if message["type"] == "ping":
                send(type="pong", id=message["id"])
        lines += [json.dumps({"move": move}) for move in message.get("moves", ())]
        lines += filter(None, [message.get("header")])
    await playing
    writer.close()
    assert table.entries == host.table.entries


@in_a_loop
async def test_a_port_that_says_nothing_and_an_unknown_room_code_get_advice(rooms, monkeypatch):
    monkeypatch.setattr("net.wire.limits.OPENING_TIME", 0.2)
    with socket.create_server((HERE, 0)) as mute, pytest.raises(FarkleError, match="no answer"):
        await rooms.join(LobbyId(*mute.getsockname(), 7))
    with pytest.raises(FarkleError, match="No table on this network has the room code AAAA"):
        await rooms.join("aaaa")


@in_a_loop
async def test_each_of_several_tables_is_found_by_its_own_room_code(rooms):
    tables = [await rooms.host() for _ in range(3)]
    for table, name in zip(tables, ("Bob", "Cy", "Di"), strict=True):
        await rooms.join(table.status.lobby.room_code, name)
        assert table.host.roster.names == ["Ann", name]


@in_a_loop
async def test_a_bot_that_hangs_or_fails_does_not_stop_the_game(rooms, monkeypatch):
    monkeypatch.setattr(bot_runner, "PATIENCE", 0.3)
    release = threading.Event()
    rooms.callback(release.set)
    own = {"hangs": lambda state: release.wait(), "fails": lambda state: 1 / 0}

    def make(name):
        return own.get(name) or make_bot("myopic")

    seats = [Seat("Ann"), *(Seat(name, name) for name in own)]
    local = LocalRoom(
        new_setup("local", RULES, seats), LocalOptions(pace=0), make, seeded_roller(5)
    )
    for room in await rooms.host(*own, make=make, seats=3), await rooms.open(local):
        await play(room)
        await until(lambda room=room: "ZeroDivisionError" in " ".join(room.notices))
        told = " ".join(room.notices)
        assert "hangs is still thinking" in told and told.count("ZeroDivisionError") == 1


@in_a_loop
async def test_a_disk_that_fails_warns_the_host_and_play_goes_on(rooms, tmp_path):
    (tmp_path / "file").touch()
    host = await rooms.host(seats=2, save=tmp_path / "file" / "game.jsonl")
    guest = await rooms.join(host)
    await asyncio.gather(play(host), play(guest))
    assert host.status.saved_at is None and "Play goes on, unsaved" in " ".join(host.notices)
    assert guest.status.saved_at.read_bytes() == record.encode(host.table)


@in_a_loop
async def test_secrets_stay_out_of_the_record_and_a_resume_needs_them(rooms):
    host = await rooms.host(seats=2)
    await rooms.join(host)
    await host.close(leaving=True)
    save, private = host.status.saved_at, store.private_file(host.status.saved_at)
    kept = json.loads(private.read_text())
    for secret in (kept["secret"], kept["holders"][1]["token"], "PRIVATE KEY"):
        assert secret in private.read_text() and secret not in save.read_text()
    assert sys.platform == "win32" or os.stat(private).st_mode & 0o777 == 0o600
    for damage in ({"game": "another"}, {"holders": []}, {"identity": "x"}, {"nonce": "x"}):
        private.write_text(json.dumps(kept | damage))
        with pytest.raises(BadInput, match=private.name):
            resume(save, make_bot, seeded_roller(1), None)


@in_a_loop
async def test_a_guest_can_resume_before_the_host_does(rooms, tmp_path):
    host = await rooms.host(seats=2)
    guest = await rooms.join(host, save=tmp_path / "mine.jsonl")
    await until(lambda: guest.table)
    for room in (guest, host):
        await room.close(leaving=False)
    guest = await rooms.open(resume(guest.status.saved_at, make_bot, seeded_roller(1), None))
    assert "not there yet" in guest.notices[0]
    host = await rooms.open(resume(host.status.saved_at, make_bot, seeded_roller(1), None))
    await asyncio.gather(play(host), play(guest))
    assert (tmp_path / "mine.jsonl").read_bytes() == host.status.saved_at.read_bytes()


@pytest.mark.parametrize(
    ("options", "why"),
    [
        ({"timeout": 0}, "--timeout must be from"),
        ({"grace": float("nan")}, "--grace must be from"),
        ({"seats": 1}, "has 1 seat, and that is 2 players"),
        ({"address": "router"}, "--address takes"),
    ],
)
def test_a_bad_option_is_named(options, why):
    with pytest.raises(BadInput, match=why):
        HostRoom.create(RULES, "Ann", ["rookie"], replace(OPTIONS, **options), make_bot, None, None)
