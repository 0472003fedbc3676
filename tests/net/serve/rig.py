"""A real `farkle serve` on loopback, and callers that speak as the page does."""

import asyncio
import secrets
from functools import wraps
from inspect import Signature, signature
from urllib.parse import urlsplit

import aiohttp

from farkle.storage import record
from net.wire.online import parse_link
from net.wire.protocol import VERSION
from tests.net.players import Player
from tests.net.web.rig import Client


class Server(Player):
    def __init__(self, folder, *flags):
        super().__init__("server", folder / "home")
        self.data, self.port, self.flags = folder / "data", 0, flags

    def start(self):
        """After a restart it has the same port."""
        self.run("serve", "--data", self.data, "--port", self.port, *self.flags)
        self.port = int(self.expect(r"Listening on [\d.]+:(\d+)\s")[1])
        self.owner = parse_link(self.expect(r"Owner link: (\S+)\s")[1])
        self.url = f"http://127.0.0.1:{self.port}"
        return self

    def with_limits(self, **limits):
        return self.patched(f"from net.serve import limits; vars(limits).update({limits!r})")

    def file_of(self, link):
        return self.data / "served" / f"{link.code}.table"

    async def ask(self, http, headers=None, **wanted):
        """The status and the body of the answer to a request for a table."""
        usual = {"version": VERSION, "key": self.owner.key, "name": "Ann", "token": "a" * 32}
        async with http.post(f"{self.url}/tables", json=usual | wanted, headers=headers) as answer:
            is_json = answer.content_type == "application/json"
            return answer.status, await (answer.json() if is_json else answer.text())

    async def open_link(self, http, **wanted):
        status, answer = await self.ask(http, **wanted)
        assert status == 201, answer
        return parse_link(answer["link"])

    async def open(self, http, **wanted):
        """A new table's opener, who is in."""
        ann = Caller(self, http, None, "Ann")
        if wanted.get("kind") != "sheet":
            wanted["options"] = {"pace": 0} | wanted.get("options", {})
        ann.link = await self.open_link(http, token=ann.token, phone=True, **wanted)
        return await ann.join()

    async def health(self, http):
        async with http.get(f"{self.url}/health") as answer:
            return await answer.json()


class Caller(Client):
    def __init__(self, server, http, link, name, headers=None):
        super().__init__(http, server.url, name)
        self.server, self.link, self.headers = server, link, headers or {}

    def friend(self, name, **changes):
        return Caller(self.server, self._http, self.link, name, **changes)

    async def dial(self, path="/table"):
        url = f"{self.origin}{path}?code={self.link.code}"
        self.socket = await self._http.ws_connect(url, headers=self.headers, origin=self.origin)
        self.scene = {}
        return await self.read() if path == "/table" else None

    async def hello(self, **hello):
        """The answer to it."""
        secret = {"secret": self.link.secret} if self.link.secret else {}
        await self.send(
            "hello", version=VERSION, name=self.name, token=self.token, **secret, **hello
        )
        return await self.read()

    async def join(self, **hello):
        assert (await self.dial())["type"] == "sign", self.heard[-1]
        assert (await self.hello(**hello))["type"] == "welcome", self.heard[-1]
        await self.until(lambda: self.scene)
        return self

    async def ask(self, kind, **fields):
        """The refusal, which is empty if it was obeyed."""
        request = secrets.token_hex(8)
        if self.scene:
            fields = {"game": self.scene["room"]["game"], "number": self.view["number"]} | fields
        await self.send(kind, request=request, **fields)
        await self.until(lambda: self.heard[-1].get("request") == request)
        return self.heard[-1]["refusal"]

    async def play(self):
        """Make one move, as soon as it is this player's turn. False if the game is over."""
        await self.until(lambda: self.view["phase"] in ("pick", "over"))
        if self.view["phase"] == "over":
            return False
        best = self.view["picks"][0]
        assert not await self.ask("move", move=best["bank"]["command"] or best["keep"]["command"])
        return True

    async def play_out(self):
        while await self.play():
            pass

    async def told(self, words):
        await self.until(lambda: words in str(self.heard))


async def downloaded(phone):
    assert not await phone.ask("download")
    save = next(message for message in reversed(phone.heard) if message["type"] == "save")
    assert save["name"].endswith(".jsonl")
    return record.decode(save["text"])[0]


def proxied(address, scheme="https", url=None):
    """The headers with which a proxy passes a caller on."""
    host = {"Host": urlsplit(url).netloc} if url else {}
    return {"X-Forwarded-For": address, "X-Forwarded-Proto": scheme, **host}


def with_http(test):
    """Runs an async test, whose first parameter is given an HTTP session."""

    async def in_a_session(fixtures):
        async with aiohttp.ClientSession(connector=aiohttp.TCPConnector(limit=0)) as http:
            await test(http, **fixtures)

    @wraps(test)
    def run(**fixtures):
        asyncio.run(in_a_session(fixtures))

    run.__signature__ = Signature([*signature(test).parameters.values()][1:])
    return run
