"""What a host is told of the port that it asked its router for. The router is a stand-in."""

import asyncio

import pytest

from farkle.rooms.ticker import Ticker
from net.lan import discovery, upnp
from net.rooms import listener
from net.rooms.hosting import new_host_file, pin_for
from net.wire.codes import LobbyId, parse_code
from net.wire.options import HostOptions


@pytest.mark.parametrize(
    ("public", "given", "news", "invited_to"),
    [
        ("11.2.3.4:5000", 5000, "port 5000 at 11.2.3.4.", ("11.2.3.4", 5000)),
        ("11.2.3.4:5000", 5001, "port 5001 (not 5000) at 11.2.3.4.", ("11.2.3.4", 5000)),
        (None, 9314, "port 9314 (not 9313) at 11.9.9.9.", ("11.9.9.9", 9314)),
    ],
)
def test_the_news_names_the_port_that_was_asked_for(monkeypatch, public, given, news, invited_to):
    async def router(ip, port, external, report, behind_nat):
        assert external == (5000 if public else 9313)
        report(upnp.Outcome("mapped", "11.9.9.9", given))

    async def map_a_port():
        private = new_host_file(HostOptions(public_address=public), ())
        await pin_for(private)
        table = listener.Listener(private, None, posted.append, told.append)
        table._id = LobbyId("192.168.1.20", 9313, 0)  # so that no port is opened
        await table._map()

    posted, told = [], []
    monkeypatch.setattr(upnp, "keep_mapped", router)
    asyncio.run(map_a_port())
    invite = parse_code(posted[-1].invite)
    assert [each.text for each in told] == [f"UPnP mapped external {news}"]
    assert (invite.ip, invite.port) == invited_to


def test_a_table_that_has_moved_offers_no_invite_to_its_old_router(monkeypatch):
    async def router(ip, port, external, report, behind_nat):
        report(upnp.Outcome("mapped", "11.9.9.9", port) if ip == home else upnp.Outcome("failed"))

    async def move():
        private = new_host_file(HostOptions(upnp=True), ())
        await pin_for(private)
        table = listener.Listener(private, Ticker(lambda: 1), posted.append, lambda news: None)
        table._server, private.port = "open", 9313  # so that no port is opened
        for ip in home, "192.168.2.20":
            await table._open_at(ip)
            await asyncio.gather(*table._publicity)
            invites.append(posted[-1].invite and parse_code(posted[-1].invite).ip)

    home, posted, invites = "192.168.1.20", [], []
    monkeypatch.setattr(upnp, "keep_mapped", router)
    monkeypatch.setattr(discovery, "announce", lambda place, pin: asyncio.sleep(0))
    asyncio.run(move())
    assert invites == ["11.9.9.9", None]
