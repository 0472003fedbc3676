"""For tests that speak the page's protocol, with no browser."""

import asyncio
import secrets

import aiohttp

from farkle.rooms.commands import Start
from farkle.rooms.local import LocalOptions, LocalRoom
from farkle.rooms.seats import seats_for
from farkle.storage.record import new_setup
from farkle.storage.rules_file import load_rules
from tests.net.web.rig import Client, served


def piggyback_sheet(*names):
    rules = load_rules("classic", ["piggyback=true", "target=100000"])
    return LocalRoom(new_setup("score", rules, seats_for(names, ())), LocalOptions(), None, None)


def at(make_room):
    """Runs the test with a served room, and a function that makes its clients."""

    def decorate(test):
        async def run():
            async with aiohttp.ClientSession() as http, served(make_room()) as room:
                await test(room, lambda name="": Client(http, room.page_url, name))

        def plain():
            asyncio.run(run())

        return plain

    return decorate


async def start(room, first, *others):
    room.obey(Start(first.name))
    for client in (first, *others):
        await client.until(lambda client=client: client.view["number"])


def note_on(client, name):
    return next(player["note"] for player in client.view["players"] if player["name"] == name)


def screen(phone):
    return {"game": phone.scene["room"]["game"], "number": phone.view["number"]}


async def ask(phone, kind, request=None, **fields):
    """Returns the refusal, which is empty if there was none."""
    request = request or secrets.token_hex(8)
    await phone.send(kind, request=request, **fields)
    earlier = len(phone.heard)
    await phone.until(lambda: any(m.get("request") == request for m in phone.heard[earlier:]))
    return phone.heard[-1]["refusal"]


async def play(phone, move):
    return await ask(phone, "move", move=move, **screen(phone))
