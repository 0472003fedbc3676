"""The page's protocol, over real WebSockets and with no browser."""

import asyncio
import socket

from farkle.rooms.commands import Again, Say, Start
from farkle.rooms.room import Refresh
from net.wire import limits
from tests.kit import scores
from tests.net.in_process import until
from tests.net.web.asking import ask, at, note_on, play, start
from tests.net.web.rig import sheet, table


@at(table)
async def test_a_wrong_code_learns_nothing_and_guessing_is_slowed(room, client):
    guesser = client("Eve")
    guesser.code, right = "A" * 24, guesser.code
    answers = [await guesser.dial() for _ in range(int(limits.WRONG_SECRETS.burst))]
    assert answers == [{"type": "refused", "reason": "table", "version": 2}] * len(answers)
    assert await guesser.read() is None
    guesser.code = right
    assert (await guesser.dial())["reason"] == "wait"


@at(lambda: table("122456"))
async def test_only_the_mover_is_offered_moves_and_a_move_sent_twice_is_made_once(room, client):
    bob, cy = await client("Bob").join(), await client("Cy").join()
    await start(room, bob, cy)
    assert [pick["keep"]["command"] for pick in bob.view["picks"]] == [
        *("keep 1 5", "keep 1", "keep 5")
    ]
    assert cy.view["picks"] == []
    await cy.move("bank 1")
    assert (await cy.hear("rejected"))["text"] == "It is Bob's turn."
    await bob.move("keep 1")
    await bob.move("keep 1")
    await bob.hear("rejected")
    assert room.table.state.stake == 100


@at(table)
async def test_a_phone_is_sent_no_token_secret_or_move_list(room, client):
    bob, cy = await client("Bob").join(), await client("Cy").join()
    await start(room, bob, cy)
    kinds = {message["type"] for message in cy.heard}
    assert kinds <= {"sign", "welcome", "update", "log", "note", "ping"}
    assert bob.token not in str(cy.heard)
    assert {"type": "welcome", "timeout": 30} in cy.heard


@at(lambda: table(grace=0, turn_time=600))
async def test_a_sleeping_phone_keeps_its_seat_and_gets_the_turn_clock(room, client):
    bob, cy = await client("Bob").join(), await client("Cy").join()
    await bob.socket.close()
    await cy.until(lambda: note_on(cy, "Bob") == "asleep")
    room.obey(Start("Bob"))
    await cy.until(lambda: cy.scene["room"]["clock"])
    assert cy.scene["room"]["clock"] > 500
    room.obey(Say("Wake up"))
    await cy.hear("log")
    await bob.join()
    assert (bob.view["phase"], bob.view["number"]) == ("pick", 1)
    assert "Wake up" in str(await bob.hear("log"))


@at(lambda: table(turn_time=0.05))
async def test_a_phone_that_never_wakes_does_not_stall_the_table(room, client):
    bob, tv = await client("Bob").join(), await client("TV").join(watch=True)
    await bob.socket.close()
    room.auto = True
    room.obey(Start())
    await tv.until(lambda: tv.view["phase"] == "over")
    assert min(scores(room.table)) > 0


@at(table)
async def test_a_phone_that_sends_rubbish_or_floods_is_cut_off_and_play_goes_on(room, client):
    bob = await client("Bob").join()
    rubbish = [["{"], [b"\0"], ["x" * 2 * limits.GUEST_MESSAGE], ['{"type":"hint"}'] * 400]
    for n, frames in enumerate(rubbish):
        eve = await client(f"Eve {n}").join(watch=True)
        for frame in frames:
            await (eve.socket.send_str if isinstance(frame, str) else eve.socket.send_bytes)(frame)
        while await eve.read():
            pass
    await start(room, bob)
    assert bob.view["phase"] == "pick"


@at(lambda: sheet("Ann", "Bob"))
async def test_two_phones_that_enter_one_turn_record_it_once(room, client):
    phones = [await client().join(), await client().join()]
    refusals = await asyncio.gather(*(play(phone, "300+150") for phone in phones))
    assert sorted(refusals) == [
        *("", "Someone else entered something first, so your 300+150 was not entered.")
    ]
    assert scores(room.table) == [450, 0]
    await phones[0].until(lambda: phones[0].view["number"] == 1)
    await phones[0].move("undo")
    await phones[1].until(lambda: phones[1].view["number"] == 2)
    assert scores(room.table) == [0, 0]


@at(lambda: sheet("Ann", "Bob"))
async def test_a_score_sheet_refuses_what_is_no_turn_and_queries_what_is_unlikely(room, client):
    phone = await client().join()
    for move, why in {"hello": "not a move", "35": "35", "45000": "again"}.items():
        assert why in await play(phone, move)
    assert room.table.number == 0
    await phone.move("45000")
    await phone.until(lambda: phone.view["phase"] == "over")


@at(lambda: table(turn_time=0.001))
async def test_a_phone_that_stops_reading_is_dropped_and_does_not_stall_the_table(room, client):
    bob, tv = await client("Bob").join(), await client("TV").join(watch=True)
    seated = room.host.roster.by_name("Bob")
    hosts_end = seated.peer.link._link._transport.get_extra_info("socket")
    hosts_end.setsockopt(socket.SOL_SOCKET, socket.SO_SNDBUF, 4096)  # or it would hold megabytes
    bob.stop_reading()
    while seated.peer:
        room.obey(Start())
        await tv.until(lambda: tv.scene["room"]["game"] == room.table.setup.id)
        await tv.until(lambda: tv.view["phase"] == "over")
    assert seated.presence != "here" and min(scores(room.table)) > 0


@at(lambda: sheet("Ann"))
async def test_a_page_that_is_served_anew_replaces_the_old_one_and_has_the_last_game(room, client):
    await play(await client().join(), "2000")
    first, listeners = room.table.setup.id, len(room._listeners)
    room.obey(Again())
    for port in None, 0:
        room.web_port = port
        room.tell(Refresh())
        await until(lambda port=port: bool(room.page_url) == (port == 0))
    phone = await client().join()
    assert await ask(phone, "download") == ""
    assert first in next(each["text"] for each in phone.heard if each["type"] == "save")
    assert len(room._listeners) == listeners


@at(lambda: table("122456"))
async def test_dice_still_count_as_just_thrown_after_a_rename(room, client):
    bob = await client("Bob").join()
    await start(room, bob)
    assert await ask(bob, "name", name="Rob") == ""
    assert bob.scene["me"]["name"] == "Rob" and bob.scene["room"]["thrown"]
