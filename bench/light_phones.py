"""Thousands of phones on one core. They say what the page says, and read only what they must.

They do their own WebSocket framing, so that the load stays light beside the server's work.
"""

import asyncio
import random
import secrets
import time
from contextlib import suppress

import msgspec

from bench.phone_talk import decode, hello, move_in
from net.web.dialling import ANSWER_TIME, RETRY_DELAYS, RETURN_TIME

UPGRADE = (
    "Connection: Upgrade\r\nUpgrade: websocket\r\n"
    f"Sec-WebSocket-Version: 13\r\nSec-WebSocket-Key: {'A' * 22}==\r\n"
)


def frame(**message):
    """Masked with zeros, which leaves the text as it is."""
    data = msgspec.json.encode(message)
    size = bytes([0x80 | len(data)]) if len(data) < 126 else b"\xfe" + len(data).to_bytes(2)
    return b"\x81" + size + bytes(4) + data


class Connection(asyncio.Protocol):
    """A request, and then whatever frames follow its answer."""

    def __init__(self, request, hear, patience):
        self._request, self._hear, self._data = request, hear, b""
        self._patience = patience
        self.status, self.ended = None, asyncio.Event()

    def connection_made(self, transport):
        self.transport = transport
        transport.write(self._request.encode())
        self.expect_an_answer()

    def expect_an_answer(self):
        self.impatience = asyncio.get_running_loop().call_later(
            self._patience, self.transport.abort
        )

    def connection_lost(self, error):
        self.impatience.cancel()
        self.ended.set()

    def data_received(self, data):
        data, at = self._data + data, 0
        if not self.status and b"\r\n\r\n" in data:
            self.status, at = int(data[9:12]), data.index(b"\r\n\r\n") + 4
            if self.status != 101:
                return self.transport.abort()
        while self.status and len(data) - at >= 2:
            size, start = data[at + 1], at + 2
            if size >= 126:
                start += 2 if size == 126 else 8
                size = int.from_bytes(data[at + 2 : start])
            if start + size > len(data):
                break
            if data[at] != 0x81:  # anything but text is a goodbye
                return self.transport.abort()
            self._hear(decode(data[start : start + size]))
            at = start + size
        self._data = data[at:]
        return None


class Phone:
    def __init__(self, table, name):
        self.table, self.name, self.token = table, name, secrets.token_hex(16)
        self.view, self.game, self.welcomes = None, "", 0
        self._latest, self._failures = None, 0

    async def _call(self, port, tls, start, more=""):
        """The answer's status, once the connection has ended."""
        link, loop = self.table.link, asyncio.get_running_loop()
        host = link.url.partition("://")[2]
        head = f"{start}?code={link.code} HTTP/1.1\r\nHost: {host}\r\nOrigin: {link.url}\r\n"
        patience = RETURN_TIME if more and self._failures > 1 else ANSWER_TIME
        self._latest = call = Connection(f"{head}{more}\r\n", self.hear, patience)
        await loop.create_connection(lambda: call, "127.0.0.1", port, **(tls or {}))
        try:
            await call.ended.wait()
        finally:
            call.transport.abort()
        return call.status

    async def stay(self, port, tls=None):
        """Dial whenever the connection is lost. Like the page, look first with a plain request."""
        while True:
            with suppress(OSError):
                if await self._call(port, tls, "HEAD /") == 200:
                    await self._call(port, tls, "GET /table", UPGRADE)
            self.view = None
            delay = RETRY_DELAYS[min(self._failures, len(RETRY_DELAYS) - 1)]
            self._failures += 1
            await asyncio.sleep(delay * random.uniform(0.5, 1))

    def send(self, data):
        transport = self._latest.transport
        if not transport.is_closing() and not transport.get_write_buffer_size():
            transport.write(data)

    def ask(self, kind, **fields):
        request = f"{random.getrandbits(64):016x}"
        self.send(
            frame(type=kind, request=request, game=self.game, number=self.view.number, **fields)
        )

    def hear(self, message):
        if parts := message.parts:
            self.game = parts.room.game if parts.room else self.game
            if parts.view:
                self.view = parts.view
                self.table.seen()
        elif message.type == "sign":
            self.send(frame(**hello(self.name, self.token, secret=self.table.link.secret)))
            self._latest.impatience.cancel()
            self._latest.expect_an_answer()
        elif message.type == "welcome":
            self._failures, self.welcomes = 0, self.welcomes + 1
            self._latest.impatience.cancel()
        elif message.type == "ping":
            self.send(frame(type="pong", id=message.id))
        elif message.refusal:
            self.table.refusals.append(message.refusal)


class Table:
    """Phones that take their turns. `times` gains the milliseconds that each move took, from its
    being sent until the last of them had it."""

    def __init__(self, times, names=("Ann", "Bob", "Cy", "Di")):
        self.phones = [Phone(self, name) for name in names]
        self.link, self.times, self.refusals = None, times, []
        self.last_move = 0.0  # when the latest move that reached everyone was sent
        self._due, self._sent, self._timer, self._gap = False, None, None, None

    @property
    def playing(self):
        return all(phone.view and phone.game for phone in self.phones)

    def play(self, gap):
        """Move every `gap` seconds, or with 0 as fast as the server allows."""
        self._gap, loop = gap, asyncio.get_running_loop()
        self._tick(loop.time() + random.uniform(0, gap), first=True)

    def rest(self):
        self._timer.cancel()
        self._due, self._gap = False, None

    def _tick(self, when, first=False):
        if first or self._gap:
            then = when if first else when + self._gap
            self._timer = asyncio.get_running_loop().call_at(then, self._tick, then)
        if not first:
            self._due = True
            self.seen()

    def seen(self):
        views = [phone.view for phone in self.phones]
        if not all(views):
            self._sent = None
            return
        if self._sent:
            number, began = self._sent
            if any(view.number <= number for view in views):
                return
            self.times.append((time.perf_counter() - began) * 1000)
            self._sent, self.last_move = None, began
        latest = max(view.number for view in views)
        for phone in self.phones if self._due else ():
            if phone.view.picks and phone.view.number == latest:
                self._due, self._sent = self._gap == 0, (latest, time.perf_counter())
                phone.ask("move", move=move_in(phone.view))
