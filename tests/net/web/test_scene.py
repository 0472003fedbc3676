"""The short cuts in making a scene and sending it give what the long way gives."""

import asyncio

import aiohttp
import msgspec
import pytest
import segno

from farkle.words.preview import refused_picks
from net.web import scene
from net.web.link import SocketLink
from tests.kit import played


@pytest.mark.parametrize(
    ("script", "settings"),
    [
        ("roll 122456", ()),
        ("roll 122456", ("keep_all=true",)),
        ("roll 444236, keep 444, roll 423", ("add_to_triple=true",)),
        ("roll 111256, bank 1, roll 223346, roll 111256", ("exact_finish=true",)),
        ("roll 444236, bank 444", ("piggyback=true",)),
    ],
)
def test_shared_refusals_are_those_of_the_position(script, settings):
    state = played(script, "classic", *settings).state
    assert msgspec.json.decode(scene._refusals(state)) == refused_picks(state)


def test_the_qr_code_is_the_librarys_with_its_border():
    url = "https://dice.example/#BCDF-" + "A" * 24
    rows = segno.make_qr(url, mask=2).matrix_iter(border=2)
    modules = msgspec.json.decode(scene._invite(url, "BCDF"))["modules"]
    assert modules == ["".join(map(str, row)) for row in rows]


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
