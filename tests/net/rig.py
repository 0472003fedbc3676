"""A Host or a Guest with the test at the other end of its connections, and holding its clock."""

import json
import secrets
from dataclasses import replace
from itertools import chain, repeat

from farkle.rooms.bot_runner import safe_move
from farkle.rooms.room import Chat, Notice
from farkle.rulebook.rules import Rules
from farkle.storage import record
from net.guest.guest import Guest
from net.host.host import Host
from net.host.roster import Roster
from net.wire.options import HostOptions
from net.wire.protocol import VERSION, Hello, SavedPerson
from tests.kit import table_for

NONCE, SECRET, ROOM_CODE = 7, "0123456789abcdef", "MGTH"


def line(kind, **fields):
    return json.dumps({"type": kind, **fields}).encode() + b"\n"


def dice(*throws):
    """A roller that gives these throws, and then for ever one die that scores: a 1."""
    coming = chain(throws, repeat("123346"))
    return lambda count: tuple(map(int, next(coming)[:count]))


class Line:
    """Keeps what is sent down it."""

    def __init__(self):
        self.messages, self.open, self.reading, self.backlog = [], True, True, 0

    def send(self, data):
        self.messages.append(json.loads(data))
        self.backlog += 0 if self.reading else len(data)

    def finish(self):
        self.open = False

    abort = finish

    def got(self, kind):
        return [message for message in self.messages if message["type"] == kind]


class Listener:
    def __init__(self):
        self.now, self.news = 0.0, []

    @property
    def notices(self):
        return "\n".join(news.text for news in self.news if isinstance(news, Notice))

    @property
    def chat(self):
        return [(news.name, news.text) for news in self.news if isinstance(news, Chat)]

    def wait(self, seconds):
        until = self.now + seconds
        while self.now < until:
            self.now = min(self.now + max(self.tick(), 1e-6), until)
        self.tick()


class HostRig(Listener):
    """Ann's table."""

    def __init__(self, *throws, target=1000, **options):
        super().__init__()
        self.visitors = []
        self.host = Host(
            Rules(target=target),
            Roster([SavedPerson("Ann", host=True)]),
            replace(HostOptions(pace=0), **options),
            nonce=NONCE,
            secret=SECRET,
            room_code=ROOM_CODE,
            roller=dice(*throws),
            clock=lambda: self.now,
            store=self,
            tell=self.news.append,
        )

    def begin(self, table):
        pass

    def remember(self):
        pass

    @property
    def state(self):
        return self.host.table.state

    def presence(self, name):
        return self.host.roster.by_name(name).presence

    def tick(self):
        wait = self.host.tick()
        for visitor in self.visitors:
            visitor.answer_pings()
        if job := self.host.job:
            self.host.bot_moved(job, safe_move(job.state))
            return self.tick()
        return wait

    def connect(self, address="192.168.1.2", nearby=True):
        self.visitors.append(Visitor(self, address, nearby))
        return self.visitors[-1]

    def join(self, name, *, address="192.168.1.2", nearby=True, **fields):
        visitor = self.connect(address, nearby)
        visitor.token = fields.pop("token", None) or secrets.token_hex(16)
        hello = {"version": VERSION, "name": name, "token": visitor.token, "nonce": NONCE}
        visitor.say("hello", **hello | fields)
        return visitor

    def bank(self):
        """Ann ends her turn."""
        self.host.submit(safe_move(self.state), self.host.table.number)
        self.tick()


class Visitor(Line):
    def __init__(self, rig, address, nearby):
        super().__init__()
        self.rig, self.awake, self._asked = rig, True, None
        self.peer = rig.host.connections.admit(self, address, nearby)

    def send(self, data):
        super().send(data)
        if self.messages[-1]["type"] == "ping":
            self._asked = self.messages[-1]["id"]

    def write(self, data):
        self.rig.host.received(self.peer, data)
        self.rig.tick()

    def say(self, kind, **fields):
        self.write(line(kind, **fields))

    def move(self, move, **fields):
        table = self.rig.host.table
        self.say("move", **{"game": table.setup.id, "number": table.number, "move": move} | fields)

    def drop(self):
        self.rig.host.connections.drop(self.peer)
        self.rig.tick()

    def answer_pings(self):
        if self.awake and self._asked:
            asked, self._asked = self._asked, None
            self.rig.host.received(self.peer, line("pong", id=asked))

    @property
    def refusal(self):
        return next((message["reason"] for message in self.got("refused")), None)

    @property
    def moves(self):
        return [move for message in self.got("moves") for move in message["moves"]]


WELCOME = {
    "version": VERSION,
    "name": "Bob",
    "rules": {},
    "heartbeat": 10,
    "timeout": 30,
    "pace": 0,
    "hints": False,
    "lobby": {"members": [{"name": "Ann", "presence": "here", "host": True}]},
}


class GuestRig(Listener):
    """Bob, who has dialled Ann's table."""

    def __init__(self, kind=Guest):
        super().__init__()
        self.saved, self.answers = [], []
        self.guest = kind(
            "Bob", None, clock=lambda: self.now, save=self.saved.append, tell=self.news.append
        )
        self.setup = table_for(Rules(), kind="network").setup
        self.header = record.header_line(self.setup).decode().strip()
        self.dial()

    def tick(self):
        return self.guest.tick()

    def dial(self):
        self.link = Line()
        self.guest.connect(self.link, Hello(VERSION, "Bob", "0" * 32, NONCE))

    def write(self, data):
        self.guest.received(self.link, data)
        self.tick()

    def hear(self, kind, **fields):
        self.write(line(kind, **fields))

    def seated(self, *moves, first=0):
        self.hear("welcome", **WELCOME)
        self.hear("game", header=self.header, first=first, count=first + len(moves))
        self.hear("moves", first=first, moves=moves)
        return self
