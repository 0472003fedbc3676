"""Playing at a server's tables, and who may come to them."""

import asyncio
import json
from dataclasses import replace

import pytest

from farkle.rooms.commands import HostCommand
from farkle.rulebook.plain import to_plain
from farkle.storage.rules_file import load_rules
from net.web.qr_code import qr_code, rows_of
from net.wire.online import ServerLink
from tests.net.serve.rig import Caller, downloaded, proxied, with_http

SHORT = to_plain(load_rules("classic", target=300))


@with_http
async def test_two_phones_play_a_game_and_a_spectator_downloads_it(http, server):
    ann = await server.open(http, rules=SHORT)
    bob = await ann.friend("Bob").join()
    assert bob.scene["invite"]["url"] == str(ann.link)
    assert bob.scene["invite"]["modules"] == rows_of(qr_code(str(ann.link)))
    assert "removed after 30 days" in bob.scene["room"]["kept"]
    assert await bob.ask("start") == HostCommand.not_here
    assert "once it is over" in await bob.ask("download")
    assert not await ann.ask("start")
    await asyncio.gather(ann.play_out(), bob.play_out())
    game = await downloaded(await ann.friend("Cy").join(watch=True))
    assert game.state.over
    assert [p.score for p in game.state.players] == [p["score"] for p in ann.view["players"]]
    assert not await ann.ask("again")
    assert (await downloaded(bob)).entries == game.entries
    server.expect(f"table {ann.link.code} opened")


@with_http
async def test_the_four_letters_only_ask_and_show_nothing(http, server):
    ann = await server.open(http)
    assert not await ann.ask("say", text="our plans")
    eve = Caller(server, http, replace(ann.link, secret=""), "Eve")
    await eve.dial()
    assert (await eve.hello(nonce=1))["asking"]
    await ann.told("Eve asks to come in")
    assert not any(word in str(eve.heard) for word in ("Ann", "our plans", ann.link.secret))
    assert not await ann.ask("letin", name="Eve")
    await eve.until(lambda: eve.scene)
    assert ann.link.secret not in str(eve.heard)


@with_http
async def test_nothing_of_one_table_counts_at_another_or_is_seen_there(http, server):
    ann, other = await server.open(http), await server.open(http, name="Zed")
    assert not await other.ask("say", text="between us")
    thief = Caller(server, http, replace(other.link, secret=ann.link.secret), "Zed")
    await thief.dial()
    assert (await thief.hello())["reason"] == "secret"
    thief.link, thief.token = replace(other.link, secret=""), ann.token
    await thief.dial()
    assert (await thief.hello())["asking"]
    assert not await ann.ask("say", text="done")
    seen = str(ann.heard + thief.heard)
    assert not any(word in seen for word in ("Zed", "between us", other.token, other.link.secret))


@with_http
async def test_a_seat_follows_its_token_to_another_address(http, server):
    ann = await server.open(http)
    bob = await ann.friend("Bob", headers=proxied("203.0.113.1")).join()
    bob.headers = proxied("203.0.113.2")
    await bob.join()
    assert [player["name"] for player in bob.view["players"]] == ["Ann", "Bob"]


@with_http
async def test_a_terminal_is_sent_moves_and_its_copy_is_never_taken(http, server):
    ann = await server.open(http)
    bob = ann.friend("Bob")
    await bob.dial("/play")
    hello = {"type": "hello", "version": 2, "name": "Bob", "token": bob.token}
    claim = {"game": "f" * 16, "have": 500, "dealt": 1 << 50, "secret": ann.link.secret}
    await bob.socket.send_str(json.dumps(hello | claim) + "\n")
    assert (await bob.read())["lobby"]["link"] == str(ann.link)
    assert not await ann.ask("start")
    while (kind := (await bob.socket.receive_json())["type"]) != "moves":
        assert kind not in ("fetch", "backup")
    await bob.socket.send_str('{"type":"leave"}\n')
    await ann.told("Bob is away, and keeps their place.")


@with_http
async def test_a_table_always_keeps_someone_to_run_it(http, server):
    ann = await server.open(http)
    assert "Somebody must run the table" in await ann.ask("cohost", name="Ann")
    assert "stays on its server" in await ann.ask("passtable", name="Ann")


@pytest.mark.parametrize("key", ["", "B" * 32, "é" * 32])
@with_http
async def test_only_the_owners_link_opens_tables(http, server, key):
    status, answer = await server.ask(http, key=key)
    assert (status, answer["reason"]) == (403, "key")


@pytest.mark.parametrize(
    ("wanted", "words"),
    [
        ({"bots": ["os:getcwd"]}, "only farkle's own bots"),
        ({"bots": ["../mine.py"]}, "only farkle's own bots"),
        ({"bots": ["rooky"]}, "Did you mean rookie?"),
        ({"bots": ["threshold:lots"]}, "threshold:POINTS"),
        ({"rules": "house.toml"}, "not a request for a table"),
        ({"rules": {"no_such_rule": 1}}, "no_such_rule"),
        ({"loadouts": ["dice.toml"]}, "There is no die called"),
        ({"options": {"upnp": True}}, "upnp"),
        ({"options": {"seats": 1}, "bots": ["rookie"]}, "has 1 seat, and that is 2 players"),
        ({"options": {"turn_time": -1}}, "--turn-time must be from"),
        ({"name": " "}, "Give your name"),
        ({"name": "x" * 20_000}, "up to 16 KiB"),
        ({"kind": "sheet", "bots": ["rookie"]}, "nothing else"),
        ({"version": 1}, "You need to upgrade"),
    ],
)
@with_http
async def test_a_bad_request_is_refused_with_its_cause(http, server, wanted, words):
    before = (await server.health(http))["tables"]
    status, answer = await server.ask(http, **wanted)
    assert status == 400
    assert words in answer["text"]
    assert (await server.health(http))["tables"] == before


@with_http
async def test_no_command_names_a_file_or_a_module(http, server):
    (rules := server.home / "rules" / "mine.toml").parent.mkdir(parents=True)
    rules.write_text("target = 777")
    ann = await server.open(http)
    assert "mine" not in str(ann.scene["next_game"])
    assert "Python file" in await ann.ask("addbot", bot="os:getcwd")
    sheet = await server.open(http, kind="sheet")
    for name in ("mine", str(rules)):
        assert "no rules called" in await sheet.ask("newsheet", names=["A", "B"], rules=name)


@pytest.mark.parametrize("code", ["", "../..", "AAAA"])
@with_http
async def test_a_code_that_no_table_has(http, server, code):
    lost = Caller(server, http, ServerLink(server.url, code), "Ann", proxied("203.0.113.9"))
    assert (await lost.dial())["reason"] == "gone"


@with_http
async def test_a_score_sheet_opens_only_to_its_link_and_only_to_phones(http, server):
    ann = await server.open(http, kind="sheet")
    assert not await ann.ask("newsheet", names=["Ann", "Bob"])
    eve = Caller(server, http, replace(ann.link, secret=""), "Eve")
    await eve.dial()
    assert (await eve.hello())["reason"] == "table"
    assert "Bob" not in str(eve.heard)
    terminal = ann.friend("Cy")
    await terminal.dial("/play")
    assert (await terminal.read())["reason"] == "sheet"


@pytest.mark.slow
@with_http
async def test_a_bot_plays_and_a_hint_and_a_review_are_given(http, server):
    ann = await server.open(
        http, bots=["perfect"], options={"hints": True}, rules=SHORT | {"target": 1000}
    )
    assert not await ann.ask("start")
    await ann.until(lambda: ann.view["phase"] in ("pick", "over"))
    if ann.view["phase"] == "pick":
        assert not await ann.ask("hint")
        await ann.until(lambda: (ann.scene["hint"] or {}).get("dice"))
        assert ann.scene["hint"]["text"].startswith("Best: ")
    await ann.play_out()
    await ann.until(lambda: len(ann.scene["review"]) > 1)
    assert "a safe move is made" not in str(ann.heard)


@pytest.mark.slow
@with_http
async def test_a_large_solve_is_refused(http, server):
    large = to_plain(load_rules("classic", target=100_000))
    status, answer = await server.ask(http, bots=["perfect"], rules=large)
    assert status == 400
    assert "too large to solve" in answer["text"]
    ann = await server.open(http, options={"hints": True}, rules=large)
    assert "too large to solve" in await ann.ask("addbot", bot="perfect")
    assert not await ann.ask("addbot", bot="rookie")
    assert not await ann.ask("start")
    await ann.until(lambda: ann.view["phase"] == "pick")
    assert not await ann.ask("hint")
    await ann.told("too large to solve, so this aims for the most points")


@with_http
async def test_a_guest_who_was_let_in_runs_a_table_that_its_opener_has_left(http, server):
    ann = await server.open(http)
    bob = Caller(server, http, replace(ann.link, secret=""), "Bob")
    await bob.dial()
    await bob.hello()
    assert not await ann.ask("letin")
    await ann.send("leave")
    await bob.told("Bob is a co-host")


@pytest.mark.parametrize("kind", ["game", "sheet"])
@with_http
async def test_a_phone_may_be_silent_for_a_minute_at_any_table(http, server, kind):
    ann = await server.open(http, kind=kind)
    assert [each["timeout"] for each in ann.heard if each["type"] == "welcome"] == [60]
