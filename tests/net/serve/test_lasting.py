"""A server's tables outlast its being killed, a full disk and each other's failures."""

import asyncio
import os
import shutil
import signal
import sys
import time
from dataclasses import replace
from pathlib import Path

import psutil
import pytest

from farkle.rulebook.plain import to_plain
from farkle.storage.rules_file import load_rules
from net.serve import journal
from net.wire.online import ServerLink
from tests.net.players import eventually
from tests.net.serve.rig import Caller, with_http

SAMPLES = Path(__file__).parents[2] / "games" / "served"
LONG = to_plain(load_rules("classic", target=500_000))
DAY = 24 * 3600

linux_only = pytest.mark.skipif(sys.platform != "linux", reason="limits another process")


def shown(phone):
    view = phone.view
    return view["number"], view["throw"], [(p["name"], p["score"]) for p in view["players"]]


async def under_way(server, http, **wanted):
    """A game for one, with dice showing."""
    ann = await server.open(http, rules=LONG, **wanted)
    assert not await ann.ask("start")
    await moved(ann)
    return ann


async def moved(phone):
    await phone.play()
    await phone.until(lambda: phone.view["phase"] == "pick")


async def logged(server, pattern):
    await asyncio.to_thread(server.expect, pattern)


@pytest.mark.slow
@with_http
async def test_a_killed_server_comes_back_with_everything(http, make_server):
    server = make_server().start()
    owner = server.owner
    ann = await under_way(server, http)
    assert not await ann.ask("lock", on=True)
    lobby = await server.open(http, bots=["rookie"])
    bob = await lobby.friend("Bob").join()
    assert not await lobby.ask("settarget", points=7000)
    sheet = await server.open(http, kind="sheet")
    assert not await sheet.ask("newsheet", names=["Cy", "Di"], target="1000")
    for entry in ("300", "1000"):
        assert not await sheet.ask("move", move=entry)
    assert not await sheet.ask("again")
    before, workers = shown(ann), psutil.Process(server.process.pid).children(recursive=True)
    with server.file_of(ann.link).open("ab") as file:
        file.write(b'{"move":"ke\0\0\0')  # as a power cut may leave it

    assert server.start().owner == owner
    assert workers
    eventually(lambda: not any(w.is_running() and w.status() != "zombie" for w in workers))
    assert await server.health(http) == {"ok": True, "tables": 3, "awake": 0, "sockets": 0}
    assert shown(await ann.join()) == before
    await moved(ann)
    await (late := ann.friend("Eve")).dial()
    assert (await late.hello())["reason"] == "locked"
    await bob.join()
    assert [player["name"] for player in bob.view["players"]] == ["Ann", "Rookie", "Bob"]
    assert "7,000" in bob.view["title"]
    assert not await (await lobby.join()).ask("start")
    await sheet.join()
    assert sheet.scene["room"]["download"]
    assert not await sheet.ask("move", move="undo")
    assert [player["score"] for player in sheet.view["players"]] == [300, 1000]
    assert not await sheet.ask("move", move="undo")
    before = shown(ann), shown(sheet)

    server.start()
    assert (shown(await ann.join()), shown(await sheet.join())) == before


@pytest.mark.skipif(sys.platform == "win32", reason="needs signals")
@pytest.mark.slow
@pytest.mark.parametrize("way", ["SIGTERM", "SIGHUP"])
@with_http
async def test_it_stops_cleanly_and_its_log_holds_no_key(http, make_server, way):
    server = make_server().start()
    ann = await under_way(server, http)
    reader, writer = await asyncio.open_connection("127.0.0.1", server.port)
    writer.write(f"GET /{ann.link.secret} {server.owner.key}\r\n\r\n".encode())
    assert b" 400 " in await reader.read()
    writer.close()
    server.process.send_signal(getattr(signal, way))
    assert (await ann.hear("bye"))["stopped"]
    assert await asyncio.to_thread(server.wait) == 0
    log = server.output.replace(f"Owner link: {server.owner}", "")
    assert f"table {ann.link.code} closed" in log
    assert not any(key in log for key in (server.owner.key[1:], ann.link.secret, ann.token))
    for path in (server.data / "owner.key", server.file_of(ann.link)):
        assert not path.stat().st_mode & 0o077


@pytest.mark.slow
@with_http
async def test_an_idle_table_is_put_away_and_only_a_visit_keeps_it(http, make_server):
    server = make_server().with_limits(IDLE=0.1).start()
    ann, zed = await under_way(server, http), await under_way(server, http)
    assert not await ann.ask("say", text="back on Sunday")
    # The line may come after the receipt.
    await ann.until(lambda: any("back on Sunday" in str(m.get("lines")) for m in ann.heard))
    before, had = shown(ann), max(n for m in ann.heard if m["type"] == "log" for n, _ in m["lines"])
    for phone in (ann, zed):
        await phone.socket.close()
        await logged(server, f"table {phone.link.code} closed: put away")
        os.utime(server.file_of(phone.link), (0, time.time() - 31 * DAY))
    assert (await server.health(http))["awake"] == 0
    assert shown(await ann.join()) == before
    retold = (await ann.hear("log"))["lines"]
    assert "back on Sunday" in str(retold)
    assert max(number for number, _ in retold) == had  # so a page that has them skips them
    await (stranger := Caller(server, http, replace(zed.link, secret=""), "Eve")).dial()
    assert (await stranger.hello())["asking"]

    await logged(server.start(), f"table {zed.link.code} removed")
    refused = await zed.dial()
    assert (refused["reason"], "30 days" in refused["text"]) == ("gone", True)
    assert shown(await ann.join()) == before


@pytest.mark.slow
@with_http
async def test_days_on_which_the_server_was_off_count_against_no_table(http, make_server):
    server = make_server().start()
    ann, zed = await under_way(server, http), await under_way(server, http)
    before, lock = shown(ann), server.data / "server.lock"
    server.stop()
    for path, days in (lock, 40), (server.file_of(ann.link), 69), (server.file_of(zed.link), 71):
        os.utime(path, (0, time.time() - days * DAY))
    await logged(server.start(), f"table {zed.link.code} removed")
    assert round((time.time() - server.file_of(ann.link).stat().st_mtime) / DAY) == 29
    assert time.time() - lock.stat().st_mtime < DAY
    assert shown(await ann.join()) == before


@pytest.mark.slow
@with_http
async def test_in_a_crowd_a_table_is_drawn_only_for_a_tap_or_a_running_clock(http, make_server):
    server = make_server().start()
    ann = await under_way(server, http)
    zed = await under_way(server, http, options={"turn_time": 3600})
    before = shown(ann), shown(zed)
    endless = "accepting._CROWD, accepting._LONGEST_CROWD = 0, 3600"
    server.patched(f"from net.serve import accepting; {endless}").start()
    await ann.dial()
    assert (await ann.hello())["type"] == "welcome"
    assert shown(await zed.join()) == before[1]
    assert not await ann.ask("say", text="hello")
    kinds = [message["type"] for message in ann.heard]
    since_the_welcome = kinds[len(kinds) - kinds[::-1].index("welcome") :]
    assert (since_the_welcome.count("update"), shown(ann)) == (1, before[0])
    assert "hello" in str(ann.heard[-2:])  # so nothing was drawn before the tap


@linux_only
@pytest.mark.slow
@with_http
async def test_play_goes_on_while_the_disk_is_full_and_all_is_saved_later(http, make_server):
    server = make_server().with_limits(IDLE=0.1).start()
    ann = await under_way(server, http)
    process = psutil.Process(server.process.pid)
    usual = process.rlimit(psutil.RLIMIT_FSIZE)
    process.rlimit(psutil.RLIMIT_FSIZE, (server.file_of(ann.link).stat().st_size + 5, usual[1]))
    await moved(ann)
    await ann.told("can't save this game")
    process.rlimit(psutil.RLIMIT_FSIZE, (5, usual[1]))
    assert not await ann.ask("name", name="Anne")
    await moved(ann)
    status, answer = await server.ask(http)
    assert (status, "can't save a new table" in answer["text"]) == (503, True)
    assert not (await server.health(http))["ok"]
    before = shown(ann)
    await ann.socket.close()
    process.rlimit(psutil.RLIMIT_FSIZE, usual)
    await logged(server, "is being saved again(.|\n)*put away")
    assert (await server.health(http))["ok"]
    server.start()
    assert shown(await ann.join()) == before
    assert ann.scene["me"]["name"] == "Anne"


@pytest.mark.slow
@with_http
async def test_one_tables_failure_or_damaged_file_stops_no_other(http, make_server):
    server = make_server().patched(
        "from net.serve import limits; limits.AFTER_A_FAILURE = 0\n"
        "from net.host.chat import ChatQueue; ChatQueue.chat = lambda *_: 1 / 0"
    )
    server.start()
    ann, zed = await under_way(server, http), await under_way(server, http)
    before = shown(ann)
    await ann.send("say", text="boom")
    while await ann.read():
        pass
    await logged(server, f"table {ann.link.code} closed: it failed(.|\n)*ZeroDivisionError")
    await moved(zed)
    assert shown(await ann.join()) == before

    lost = Caller(server, http, ServerLink(server.url, (await server.open_link(http)).code), "Cy")
    server.file_of(lost.link).write_text("not a table\n")
    assert (await lost.dial())["reason"] == "broken"
    assert server.file_of(lost.link).read_text() == "not a table\n"
    await moved(ann)


@pytest.mark.slow
@with_http
async def test_a_table_that_fails_as_it_is_put_away_does_not_stop_the_server(http, make_server):
    server = make_server().patched(
        "from net.serve import limits, tables; limits.IDLE = 0.1\n"
        "put_away = tables.Tables._put_away\n"
        "def spoilt(self, table):\n"
        "    table.journal.room = lambda: 1 / 0\n"
        "    put_away(self, table)\n"
        "tables.Tables._put_away = spoilt"
    )
    server.start()
    ann, zed = await under_way(server, http), await under_way(server, http)
    await ann.socket.close()
    await logged(server, f"table {ann.link.code} closed: it failed")
    await moved(zed)


@pytest.mark.slow
@with_http
async def test_a_tables_file_stays_small_and_whole_however_often_the_room_changes(http, server):
    ann = await under_way(server, http)
    path = server.file_of(ann.link)
    for n in range(150):
        assert not await ann.ask("sethints", on=n % 2 == 0)
        if n % 5 == 0:
            await moved(ann)
    await asyncio.to_thread(eventually, lambda: path.stat().st_size < 100_000)
    contents = journal.read(path)
    assert (contents.table.number, contents.room.options.hints) == (ann.view["number"], False)


@pytest.mark.slow
@with_http
async def test_the_files_of_the_first_release_with_a_server_open(http, make_server):
    server = make_server()
    shutil.copytree(SAMPLES, server.data / "served", copy_function=shutil.copyfile)
    server.start()
    for path in SAMPLES.iterdir():
        link = ServerLink(server.url, path.stem, journal.read(path).room.web_code)
        ann = Caller(server, http, link, "Ann")
        ann.token = "a" * 32
        await ann.join()
        assert {player["name"] for player in ann.view["players"]} == {"Ann", "Bob"}
        assert max(player["wins"] for player in ann.view["players"]) == 1
        assert not await ann.ask("download")
    assert (await server.health(http))["awake"] == 2


@pytest.mark.skipif(sys.platform == "win32", reason="needs signals")
@pytest.mark.slow
@with_http
async def test_no_move_is_made_once_a_stopping_table_has_closed_its_file(http, make_server):
    server = make_server().patched(
        "from net.serve import tables; close = tables.Tables._close\n"
        "def watched(self, table):\n"
        "    close(self, table)\n"
        "    print('Stopped:', table.room.host.stopped, flush=True)\n"
        "tables.Tables._close = watched"
    )
    await under_way(server.start(), http)
    server.process.terminate()
    assert (await asyncio.to_thread(server.expect, r"Stopped: (\w+)\s"))[1] == "True"
