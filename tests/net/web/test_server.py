"""Whom the page's server answers, over real sockets on loopback."""

import asyncio
import re
import socket
from contextlib import asynccontextmanager
from ipaddress import IPv4Network

import aiohttp
import pytest

from net.door.connections import Connections
from net.lan.addresses import LocalNetwork
from net.web.files import PAGE
from net.web.link import Guard
from net.web.server import LOADING, PageServer
from tests.net.web.rig import Client, served, sheet

UPGRADE = {
    "Connection": "Upgrade",
    "Upgrade": "websocket",
    "Sec-WebSocket-Version": "13",
    "Sec-WebSocket-Key": "ZmFya2xlIGZhcmtsZSEhIQ==",
}


async def _hang_up(link, address, code):
    link.finish()
    await link.run(print, Guard())


@asynccontextmanager
async def connection(server, peer="127.0.0.1"):
    """A loopback connection, whose server end is told that the other is at `peer`."""

    class Disguised(socket.socket):
        def getpeername(self):
            return peer, 50000

    with socket.create_server(("127.0.0.1", 0)) as listener:
        reader, writer = await asyncio.open_connection(*listener.getsockname())
        accepted = Disguised(fileno=listener.accept()[0].detach())
    transport, _ = await asyncio.get_running_loop().connect_accepted_socket(server, accepted)
    yield reader, writer
    writer.close()
    transport.abort()


async def ask(server, line="GET /", peer="127.0.0.1", **headers):
    """The status and the headers of the answer."""
    fields = "".join(f"{k}: {v}\r\n" for k, v in {"Host": "127.0.0.1:9380", **headers}.items())
    async with connection(server, peer) as (reader, writer):
        writer.write(f"{line} HTTP/1.1\r\n{fields}\r\n".encode())
        head = (await reader.readuntil(b"\r\n\r\n")).decode()
    return int(head.split()[1]), head


def answer(*request, network="192.168.1.0/24", **headers):
    async def serve():
        return await ask(
            PageServer(_hang_up, lambda address: 0, LocalNetwork(IPv4Network(network))),
            *request,
            **headers,
        )

    return asyncio.run(serve())


@pytest.mark.parametrize(
    ("peer", "network", "status"),
    [
        ("192.168.1.7", "192.168.1.0/24", 200),
        ("192.168.2.7", "192.168.1.0/24", 403),
        ("10.1.2.3", "192.168.1.0/24", 403),
        ("203.0.113.9", "192.168.1.0/24", 403),
        ("100.64.0.9", "192.168.1.0/24", 403),
        ("100.64.0.9", "100.64.0.0/10", 200),
    ],
)
def test_only_the_pages_own_network_is_served(peer, network, status):
    assert answer("GET /", peer, network=network)[0] == status


def test_a_public_peer_gets_no_websocket():
    assert answer("GET /table", "203.0.113.9", Origin="http://127.0.0.1:9380", **UPGRADE)[0] == 403


@pytest.mark.parametrize(
    "host", ["site.example", "127.0.0.1.site.example:9380", "127.0.0.1:9380; img-src *", ""]
)
def test_a_name_that_was_pointed_at_the_host_is_refused(host):
    assert answer("GET /", Host=host)[0] == 403
    assert answer("GET /table", Host=host, Origin=f"http://{host}", **UPGRADE)[0] == 403


@pytest.mark.parametrize(
    ("origin", "status"),
    [
        ({"Origin": "http://127.0.0.1:9380"}, 101),
        ({"Origin": "http://127.0.0.1:8080"}, 403),
        ({"Origin": "https://site.example"}, 403),
        ({"Origin": "null"}, 403),
        ({}, 403),
    ],
)
def test_only_the_page_itself_opens_a_websocket(origin, status):
    assert answer("GET /table", **origin, **UPGRADE)[0] == status


@pytest.mark.parametrize(
    ("line", "status"),
    [("GET /../server.py", 404), ("GET /%2e%2e/server.py", 404), ("POST /", 405), ("??", 400)],
)
def test_nothing_but_the_page_is_served(line, status):
    assert answer(line)[0] == status


def test_the_policy_allows_only_the_hosts_own_files():
    policy = re.search("Content-Security-Policy: (.*)\r", answer()[1])[1]
    rules = dict(rule.split(" ", 1) for rule in policy.split("; "))
    assert rules["default-src"] == rules["frame-ancestors"] == "'none'"
    assert rules.pop("connect-src") == "'self' ws://127.0.0.1:9380"
    assert rules.pop("media-src") == "data:"  # the clip that keeps a screen on
    assert set(rules.values()) == {"'none'", "'self'", "'script'"}


def test_idle_connections_give_way_to_a_phone():
    async def crowd():
        server = PageServer(_hang_up, lambda address: 0, LocalNetwork())
        listener = await asyncio.get_running_loop().create_server(server, "127.0.0.1", 0)
        where = listener.sockets[0].getsockname()
        async with connection(server, "192.168.1.7") as (slow_phone, _):
            idle = [await asyncio.open_connection(*where) for _ in range(LOADING + 5)]
            assert (await ask(server))[0] == 200
            assert await idle[0][0].read() == b""
            assert not slow_phone.at_eof()
        listener.close()
        for _, writer in idle:
            writer.close()

    asyncio.run(crowd())


def test_a_phone_waits_for_as_long_as_the_table_holds_its_address_back(monkeypatch):
    delays = [0, 3600]
    monkeypatch.setattr(Connections, "delay_for", lambda self, address: delays.pop())

    async def dial_twice():
        async with served(room := sheet("Ann")), aiohttp.ClientSession() as http:
            held = asyncio.create_task(Client(http, room.page_url).dial())
            while len(delays) > 1 and not held.done():
                await asyncio.sleep(0.002)
            await Client(http, room.page_url).dial()
            assert not held.done()
            held.cancel()

    asyncio.run(dial_twice())


def test_the_page_is_small_and_names_no_other_site():
    files = [file.read_text("utf-8") for file in PAGE.rglob("*.*")]
    assert sum(len(text.encode()) for text in files) < 120_000
    assert re.findall(r"https?://[\w.]+", "".join(files)) == ["http://www.w3.org"]  # SVG's name
