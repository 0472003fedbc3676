"""A table is passed on, with its phones, or else it is kept."""

import asyncio

import aiohttp
import pytest

from farkle import IllegalAction
from farkle.rooms.commands import PassTable
from net.rooms.standby import Standby
from net.wire import limits
from tests.net.in_process import HERE, in_a_loop, until
from tests.net.rooms.test_takeover import finish, table_of
from tests.net.web.rig import Client
from tui.phones import PhonePage
from tui.session.coaching import Coach


@in_a_loop
async def test_a_host_keeps_the_table_until_the_heir_answers(rooms, monkeypatch):
    ann, bob, cy = await table_of(rooms, "Bob", "Cy", heartbeat=0.2)
    with monkeypatch.context() as patch:
        patch.setattr(limits, "HEIR_TIME", 0.3)
        patch.setattr(Standby, "answer_calls", lambda standby, identity: asyncio.sleep(0))
        ann.obey(PassTable("Bob"))
        await until(lambda: "Bob's computer can't be reached" in " ".join(ann.notices))
    assert ann.status.hosting and cy.status.connected and not bob.status.hosting
    ann.obey(PassTable("Bob"))
    await until(lambda: bob.status.hosting and not ann.status.hosting)
    await finish(ann, bob, cy)


@in_a_loop
async def test_a_host_who_quits_at_once_still_hands_over(rooms):
    ann, bob, cy = await table_of(rooms, "Bob", "Cy")
    ann.obey(PassTable("Bob"))
    await ann.close(leaving=True)
    await until(lambda: "Bob is the host now." in cy.notices)
    assert bob.status.hosting


@in_a_loop
async def test_phones_are_sent_to_the_new_page_and_keep_their_seats(rooms):
    ann = await rooms.host(seats=3)
    ann.web_port, ann.web_address = 0, HERE
    bob = await rooms.join(ann)
    for room in ann, bob:
        page = PhonePage(room, Coach())
        await page.open()
        rooms.push_async_callback(page.close)
    http = await rooms.enter_async_context(aiohttp.ClientSession())
    kim = await Client(http, ann.page_url, "Kim").join()
    with pytest.raises(IllegalAction, match=r'Kim is on a phone.*type "handover \w+" again'):
        ann.obey(PassTable("Bob"))
    assert not ann.host.handing.busy
    ann.obey(PassTable("Bob"))
    moved = await kim.hear("moved")
    assert moved["url"] == bob.page_url and moved["token"] != kim.token
    kim = Client(http, moved["url"], moved["name"])
    kim.token = moved["token"]
    await kim.join()
    await until(lambda: not ann.status.hosting and ann.status.connected)
    assert [(member.name, member.presence) for member in bob.status.lobby.members] == [
        (name, "here") for name in ("Ann", "Bob", "Kim")
    ]
