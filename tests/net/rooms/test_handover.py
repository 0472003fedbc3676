"""A table is passed on, with its phones, or else it is kept."""

import asyncio

from net.rooms.standby import Standby
from net.wire import limits
from tests.net.in_process import in_a_loop, until
from tests.net.rooms.test_takeover import finish, table_of


@in_a_loop
async def test_a_host_keeps_the_table_until_the_heir_answers(rooms, monkeypatch):
    ann, bob, cy = await table_of(rooms, "Bob", "Cy", heartbeat=0.2)
    with monkeypatch.context() as patch:
        patch.setattr(limits, "HEIR_TIME", 0.3)
        patch.setattr(Standby, "answer_calls", lambda standby, identity: asyncio.sleep(0))
        ann.host.hand_over("Bob")
        await until(lambda: "Bob's computer can't be reached" in " ".join(ann.notices))
    assert ann.hosting and cy.connected and not bob.hosting
    ann.host.hand_over("Bob")
    await until(lambda: bob.hosting and not ann.hosting)
    await finish(ann, bob, cy)


@in_a_loop
async def test_a_host_who_quits_at_once_still_hands_over(rooms):
    ann, bob, cy = await table_of(rooms, "Bob", "Cy")
    ann.host.hand_over("Bob")
    await ann.close(leaving=True)
    await until(lambda: "Bob is the host now." in cy.notices)
    assert bob.hosting
