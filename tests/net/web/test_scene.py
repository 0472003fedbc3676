"""The short cuts in making a scene and sending it give what the long way gives."""

import asyncio
import secrets

import aiohttp
import msgspec
import pytest
import segno

from farkle.words.line import Line
from farkle.words.preview import refused_picks
from net.web import room_scene, scene
from net.web.link import SocketLink
from net.web.qr_code import qr_code, rows_of
from tests.kit import played
from tests.net.web.rig import Client, served, table


@pytest.mark.parametrize(
    ("script", "settings"),
    [
        ("roll 122456", ()),
        ("roll 122456", ("keep_all=true",)),
        ("roll 444236, keep 444, roll 423", ("add_to_triple=true",)),
        ("roll 111256, bank 1, roll 223346, roll 111256", ("exact_finish=true",)),
        ("roll 444236, bank 444", ("piggyback=true",)),
        ("roll 123346, keep 1, roll 11125", ("throws=2", "bank_minimum=300")),
    ],
)
def test_shared_refusals_are_those_of_the_position(script, settings):
    state = played(script, "classic", *settings).state
    assert msgspec.json.decode(scene._refusals(state), type=dict[str, Line]) == refused_picks(state)


def test_the_qr_code_is_the_librarys_with_its_border():
    url = "https://dice.example/#BCDF-" + "A" * 24
    rows = segno.make_qr(url, mask=2).matrix_iter(border=2)
    assert rows_of(qr_code(url)) == ["".join(map(str, row)) for row in rows]


def test_messages_of_every_size_arrive_whole_and_in_order():
    texts = ["x" * size for size in (1, 125, 126, 65_535, 65_536)]

    async def answer(request):
        link = await SocketLink.accept(request)
        for text in texts[:-1]:
            link.send(text.encode())
        await link.turn_away(texts[-1].encode())
        return link.socket

    async def run():
        loop = asyncio.get_running_loop()
        async with await loop.create_server(aiohttp.web.Server(answer), "127.0.0.1", 0) as server:
            url = f"http://127.0.0.1:{server.sockets[0].getsockname()[1]}"
            async with aiohttp.ClientSession() as http, http.ws_connect(url) as socket:
                assert [frame.data async for frame in socket] == texts

    asyncio.run(run())


def test_a_room_scene_that_is_kept_gives_what_a_new_one_would(monkeypatch):
    """Through moves, a rename, a pause, a co-host, the game's end and new rules."""
    kept, parts_for = [], room_scene.RoomScene.parts_for
    room = table("", "target=200", watch=True)

    def checked(self, *who):
        fresh = room_scene.RoomScene(room, self._panel)
        kept.append((self, parts_for(self, *who) == parts_for(fresh, *who)))
        return parts_for(self, *who)

    async def ask(phone, kind, **fields):
        game, number = phone.scene["room"]["game"], phone.view["number"]
        await phone.send(kind, request=secrets.token_hex(8), game=game, number=number, **fields)
        assert (await phone.hear("receipt"))["refusal"] == ""

    async def play():
        async with served(room), aiohttp.ClientSession() as http:
            ann = await Client(http, room.page_url, "Ann").join()
            bob = await Client(http, room.page_url, "Bob").join()
            await ask(ann, "start")
            await ask(ann, "move", move="bank 1")
            for kind, fields in ("name", {"name": "Anna"}), ("pause", {}), ("pause", {}):
                await ask(ann, kind, **fields)
            await ask(ann, "cohost", name="Bob")
            while not room.table.state.over:
                mover = (ann, bob)[room.table.state.seat]
                await mover.until(lambda mover=mover: mover.view["phase"] == "pick")
                await ask(mover, "move", move="bank 1")
            await ask(ann, "setrules", settings=["opening=100"])

    monkeypatch.setattr(room_scene.RoomScene, "parts_for", checked)
    asyncio.run(play())
    assert all(same for _, same in kept)
    assert len({around for around, _ in kept}) < len(kept) / 2  # so some outlasted a move
