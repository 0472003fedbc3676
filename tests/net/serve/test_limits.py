"""Whom a server answers, and how much it lets anyone have."""

import asyncio
import socket

import pytest
from aiohttp.test_utils import make_mocked_request

from farkle.errors import BadInput
from net.serve import limits
from net.serve.callers import Caller as Calling
from net.serve.callers import caller_of, cant_be_overheard
from net.serve.meter import Meter
from net.serve.settings import settings_from
from net.web.origin import own_origin
from net.wire.online import ServerLink
from tests.net.serve.rig import Caller, downloaded, proxied, with_http

HTTPS, LAN = "https://dice.example", "http://192.168.1.5:9390"


@pytest.mark.parametrize(
    ("peer", "headers", "url", "proxy", "calling"),
    [
        ("127.0.0.1", {}, HTTPS, None, Calling("127.0.0.1", here=True, safe=True)),
        ("127.0.0.1", proxied("203.0.113.9"), HTTPS, None, Calling("203.0.113.9", safe=True)),
        ("127.0.0.1", proxied("203.0.113.9", "http"), HTTPS, None, Calling("203.0.113.9")),
        ("127.0.0.1", proxied("127.0.0.1, 203.0.113.9", ""), LAN, None, Calling("203.0.113.9")),
        ("127.0.0.1", proxied("nonsense", "http"), LAN, None, Calling("unknown")),
        ("127.0.0.1", proxied("2001:db8::5"), HTTPS, None, Calling("2001:db8::/64", safe=True)),
        ("203.0.113.9", proxied("127.0.0.1"), HTTPS, None, Calling("203.0.113.9")),
        ("203.0.113.9", {}, LAN, None, Calling("203.0.113.9")),
        ("192.168.1.7", proxied("10.0.0.1"), LAN, None, Calling("192.168.1.7", safe=True)),
        ("192.168.1.7", proxied("10.0.0.1"), HTTPS, None, Calling("192.168.1.7")),
        ("10.0.0.2", proxied("203.0.113.9"), HTTPS, "10.0.0.2", Calling("203.0.113.9", safe=True)),
        ("10.0.0.3", proxied("203.0.113.9"), HTTPS, "10.0.0.2", Calling("10.0.0.3")),
    ],
)
def test_only_the_proxy_is_believed(peer, headers, url, proxy, calling):
    assert caller_of(peer, headers, url, proxy) == calling


def settings(**given):
    none = dict.fromkeys(("address", "port", "url", "data", "codes", "proxy"))
    return settings_from(**none | given, public=False)


@pytest.mark.parametrize(
    ("given", "words"),
    [
        ({"url": "http://dice.example"}, "plain HTTP"),
        ({"url": "http://203.0.113.9:9390"}, "plain HTTP"),
        ({"url": "https://dice.example/farkle"}, "ends with its name"),
        ({"url": "ftp://dice.example"}, "not a server's address"),
        ({"proxy": "203.0.113.9"}, "private network"),
        ({"codes": "AE"}, "no vowels"),
        ({"codes": "B-"}, "like B-M"),
    ],
)
def test_flags_that_are_unsafe_or_wrong_are_refused(given, words):
    with pytest.raises(BadInput, match=words):
        settings(**given)


def test_flags_are_read_as_people_type_them():
    assert settings(url="Dice.Example:443/").url == HTTPS
    assert settings(url="http://pi.local:9390").url == "http://pi.local:9390"
    assert settings(url="http://pi.fritz.box").url == "http://pi.fritz.box"
    assert settings(codes="a-d, x").letters == "BCDX"


@with_http
async def test_no_secret_goes_over_plain_http_to_the_internet(http, server):
    plain = proxied("203.0.113.9", "http")
    status, text = await server.ask(http, plain)
    assert (status, "plain HTTP" in text) == (403, True)
    for path, status in {"/": 403, "/table?code=BCDF": 403, "/health": 200}.items():
        assert (await http.get(server.url + path, headers=plain)).status == status
    assert (await server.ask(http, proxied("203.0.113.9")))[0] == 201


@pytest.mark.parametrize("headers", [{"Host": "site.example"}, {"Origin": "https://site.example"}])
@with_http
async def test_another_website_is_refused(http, server, headers):
    assert (await server.ask(http, headers))[0] == 403
    headers = {"Origin": server.url} | headers
    assert (await http.get(f"{server.url}/table?code=BCDF", headers=headers)).status == 403


@with_http
async def test_guessing_slows_only_the_real_caller(http, server):
    ann = await server.open(http)
    eve = Caller(server, http, ServerLink(server.url, "AAAA"), "Eve", proxied("203.0.113.66"))
    reasons = [(await eve.dial())["reason"] for _ in range(int(limits.WRONG_TRIES.burst) + 5)]
    assert (reasons[0], reasons[-1]) == ("gone", "wait")
    await ann.friend("Bob", headers=proxied("203.0.113.67")).join()
    statuses = [(await server.ask(http, proxied("203.0.113.68"), key="B" * 32))[0] for _ in reasons]
    assert (statuses[0], statuses[-1]) == (403, 429)


@with_http
async def test_a_flood_is_dropped_and_its_table_goes_on(http, server):
    ann = await server.open(http)
    eve = await ann.friend("Eve", headers=proxied("203.0.113.70")).join()
    await eve.socket.send_str('{"type":"noise"}\n' * 230)
    await ann.told("it sent too many messages")
    assert not await ann.ask("start")


def test_a_table_that_takes_more_than_its_share_must_rest(monkeypatch):
    used = [0.0]
    monkeypatch.setattr("time.thread_time", lambda: used[-1])
    meter = Meter(pytest.fail)
    meter.run(lambda: used.append(limits.SHARE[1] / 2))
    assert meter.rest == 0
    meter.run(lambda: used.append(10 * limits.SHARE[1]))
    assert meter.rest > 0


@pytest.mark.slow
@with_http
async def test_a_public_server_refuses_clearly_past_each_limit(http, make_server):
    server = make_server("--public", "--codes", "Q")
    server.with_limits(TABLES=12, AWAKE=2, SOCKETS=4, SOCKETS_PER_CALLER=1, LONGEST_GAME=6).start()
    assert 'data-server="public"' in await (await http.get(server.url)).text()
    assert "--heartbeat" in (await server.ask(http, key="", options={"heartbeat": 0.01}))[1]["text"]
    answers = [await server.ask(http, proxied("203.0.113.1"), key="") for _ in range(11)]
    assert [status for status, _ in answers] == [201] * 10 + [429]
    assert all("/#Q" in answer["link"] for _, answer in answers[:10])
    assert server.owner.route == "Q"
    ann, zed = await server.open(http), await server.open(http)
    assert "it holds 12 tables" in (await server.ask(http))[1]["text"]

    third = Caller(server, http, ServerLink(server.url, answers[0][1]["link"][-29:-25]), "Cy")
    assert "2 tables are in play" in (await third.dial())["text"]
    bob = await ann.friend("Bob", headers=proxied("203.0.113.2")).join(watch=True)
    again = bob.friend("Cy", headers=proxied("203.0.113.2"))
    assert "from your address" in (await again.dial())["text"]
    di = await ann.friend("Di").join(watch=True)
    assert "4 people are on it" in (await di.friend("Ed").dial())["text"]
    await zed.socket.close()
    while (await server.health(http))["sockets"] == 4:
        await asyncio.sleep(0.02)
    assert (await third.dial())["type"] == "sign"

    assert not await ann.ask("start")
    while ann.view["number"] < 6:
        await ann.play()
    await ann.told("it has had 6 moves")
    assert ann.scene["room"]["download"]
    ended = await downloaded(ann)
    assert ended.number == 7 and ended.state.over
    assert not await ann.ask("again")


@pytest.mark.slow
def test_a_connection_that_says_nothing_is_closed(make_server):
    server = make_server().with_limits(REQUEST_TIME=0.1).start()
    with socket.create_connection(("127.0.0.1", server.port), timeout=60) as silent:
        assert silent.recv(1) == b""


@pytest.mark.slow
def test_two_servers_share_no_folder_and_no_port(server, player):
    second = player("second")
    second.run("serve", "--port", 0, "--data", server.data).expect("Another server is using")
    second.run("serve", "--port", server.port).expect("it is busy")
    assert second.wait() == 1


@pytest.mark.parametrize(("port", "own"), [("", True), (":443", True), (":80", False)])
def test_only_the_usual_port_of_a_servers_own_scheme_may_be_left_out(port, own):
    request = make_mocked_request("GET", "/", {"Host": f"dice.example{port}"})
    request.transport.get_extra_info = lambda name, default=None: ("127.0.0.1", 9390)
    assert own_origin(request, HTTPS) == (HTTPS if own else None)


@pytest.mark.parametrize(
    ("url", "private"),
    [
        *((f"http://{host}:9390", True) for host in ("localhost", "127.0.0.1", "[::1]")),
        *((f"http://{host}", False) for host in ("127.lan", "10.0.0.1")),
        (HTTPS, True),
    ],
)
def test_a_phone_keeps_its_seat_at_any_address_only_where_nobody_can_overhear(url, private):
    assert cant_be_overheard(url) is private


@with_http
async def test_an_old_page_is_told_to_reload_and_an_old_terminal_to_upgrade(http, server):
    _, to_a_page = await server.ask(http, {"Origin": server.url}, version=1)
    _, to_a_terminal = await server.ask(http, version=1)
    assert "Reload this page" in to_a_page["text"]
    assert "You need to upgrade" in to_a_terminal["text"]


@pytest.mark.slow
@with_http
async def test_a_sheet_that_has_had_too_many_moves_can_be_ended_and_followed(http, make_server):
    ann = await make_server().with_limits(LONGEST_GAME=1).start().open(http, kind="sheet")
    assert not await ann.ask("newsheet", names=["Ann", "Bob"])
    assert not await ann.ask("move", move="500")
    assert "can't go on" in await ann.ask("move", move="500")
    assert not await ann.ask("move", move="end")
    assert not await ann.ask("again")
