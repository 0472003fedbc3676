"""A server's new rules and dice are checked as on the LAN, but never on its event loop."""

import asyncio
import json

import pytest

from farkle.rulebook.plain import to_plain
from farkle.storage.rules_file import load_rules
from tests.net.serve.rig import with_http

pytestmark = pytest.mark.slow

ENDLESS = ["farkle_penalty=5000", "farkle_streak=1", "dice=3", "target=50000"]
# Any slow check that the server's own process makes fails its table.
NO_CHECKS_HERE = "from farkle.rulebook import verdicts; verdicts._judges[0] = lambda check: 1 / 0"


@with_http
async def test_a_worker_checks_every_change_and_a_restart_checks_none_again(http, make_server):
    server = make_server().patched(NO_CHECKS_HERE).start()
    unusual = to_plain(load_rules("classic", ["opening=650"]))
    status, answer = await server.ask(http, rules=unusual | {"opening": 9000})
    assert (status, "Fewer than 1 turn" in answer["text"]) == (400, True)
    wanted = {"rules": unusual, "loadouts": ["1:1:1:1:1:2"], "options": {"guest_dice": True}}
    ann = await server.open(http, **wanted)
    assert "Fewer than 1 turn" in await ann.ask("setrules", settings=["opening=9000"])
    assert "No throw of that" in await ann.ask(
        "choosedice", dice=["0:1:0:0:0:0 x2, 0:0:1:0:0:0 x2, 0:0:0:1:0:0, 0:0:0:0:0:1"]
    )
    assert not await ann.ask("choosedice", dice=["1:1:1:1:1:3"])
    assert not await ann.ask("settarget", points=7000)
    assert not await ann.ask("start")
    assert "7,000" in ann.view["title"]
    sheet = await server.open(http, kind="sheet", rules=unusual)
    assert not await sheet.ask("newsheet", names=["Cy", "Di"], target="1000")
    assert not await sheet.ask("move", move="target 6000")

    server.start()
    await (await ann.join()).play()
    assert not await (await sheet.join()).ask("move", move="1000")


@with_http
async def test_a_worker_checks_the_dice_in_a_hello_with_the_whole_game(http, make_server):
    patient = "from net.serve import limits; limits.PAGES_HELLO_WAIT = 60"
    patient += "; from net.wire import limits; limits.GREETING_TIME = 60"
    server = make_server().patched(f"{NO_CHECKS_HERE}\n{patient}").start()
    rules = to_plain(load_rules("kcd2", target=30_000))
    ann = await server.open(http, rules=rules, bots=["perfect"], options={"guest_dice": True})
    await (bob := ann.friend("Bob")).dial()
    assert "too large to solve" in (await bob.hello(loadout="devil x6"))["text"]
    await ann.friend("Cy").join(loadout="1:1:1:1:1:2")
    assert not await ann.ask("addbot", bot="rookie")
    assert not await ann.ask("start")


@with_http
async def test_a_terminals_commands_keep_their_order_and_it_hears_a_refusal(http, server):
    link = await server.open_link(http)
    socket = await http.ws_connect(f"{server.url}/play?code={link.code}")
    for message in (
        {"type": "hello", "version": 2, "name": "Ann", "token": "a" * 32, "secret": link.secret},
        {"type": "setrules", "settings": ENDLESS},
        {"type": "setrules", "settings": ["opening=850"]},
        {"type": "start"},
    ):
        await socket.send_str(json.dumps(message) + "\n")
    heard = ""
    async with asyncio.timeout(100):
        while '"type":"moves"' not in heard:
            heard += await socket.receive_str()
    assert "Lower farkle_penalty" in heard
    assert (
        '"opening":850'
        in server.file_of(link).read_text().partition('{"format":')[2].split("\n")[0]
    )
