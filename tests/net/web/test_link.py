"""What browsers need of the page's sockets and its port."""

import asyncio
import socket
from contextlib import asynccontextmanager
from urllib.parse import urlsplit

import aiohttp
import pytest
from aiohttp import WSMsgType

from net.transport import ports
from net.web.link import PINGS
from tests.net.web.rig import PATIENCE, in_background, served, table


@asynccontextmanager
async def bare_socket():
    """A WebSocket that has been greeted, and that passes on pongs."""
    async with aiohttp.ClientSession() as http, served(table()) as room:
        origin, _, code = room.page_url.partition("/#")
        link = await http.ws_connect(f"{origin}/table?code={code}", origin=origin, autoping=False)
        assert (await link.receive_json())["type"] == "sign"
        yield link


def test_a_ping_is_answered_a_stray_pong_is_ignored_and_the_link_lives():
    async def run():
        async with bare_socket() as link:
            await link.pong(b"unasked")
            await link.ping(b"PING")
            frame = await link.receive(PATIENCE)
            assert (frame.type, frame.data) == (WSMsgType.PONG, b"PING")
            await link.send_json({"type": "hello", "version": 2, "name": "Bob", "token": "a" * 32})
            assert (await link.receive_json())["type"] == "welcome"

    asyncio.run(run())


def test_a_flood_of_pings_ends_the_link():
    async def run():
        async with bare_socket() as link:
            flood = 3 * int(PINGS.burst)
            for _ in range(flood):
                await link.ping()
            pongs = 0
            while pongs < flood and (await link.receive(PATIENCE)).type is WSMsgType.PONG:
                pongs += 1
            assert link.closed

    asyncio.run(run())


def test_no_connection_is_kept_for_a_phone_to_find_dead_when_it_wakes():
    async def run():
        async with aiohttp.ClientSession() as http, served(table()) as room:
            answer = await http.head(room.page_url)
            assert (answer.status, answer.headers["Connection"]) == (200, "close")

    asyncio.run(run())


def test_a_page_that_was_saved_on_a_blocked_port_moves_past_all_of_them():
    async def run():
        async with served(table(), port=6665) as room:
            assert 6669 < urlsplit(room.page_url).port == room.web_port

    asyncio.run(run())


def test_a_blocked_port_is_not_kept_when_the_system_picks_it():
    class FirstPicked(list):
        def __contains__(self, port):
            if port and not self:
                self.append(port)
            return super().__contains__(port)

    async def run():
        blocked = FirstPicked()
        server, port = await ports.listen(asyncio.Protocol, "127.0.0.1", 0, "--web-port", blocked)
        server.close()
        assert port != blocked[0]

    asyncio.run(run())


def test_a_room_in_the_background_is_closed_when_its_test_ends_early():
    room = table()
    with pytest.raises(pytest.skip.Exception), in_background(room):
        port = room.web_port
        pytest.skip("as where axe is missing")
    with pytest.raises(ConnectionRefusedError):
        socket.create_connection(("127.0.0.1", port))


@pytest.mark.parametrize("number", [13, 10013])
def test_a_port_that_is_denied_is_called_reserved_on_any_system(number):
    assert "it is reserved" in str(ports.cant_listen(80, OSError(number, "Denied"), "--port"))
