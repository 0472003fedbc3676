"""One seed is one game on a shared network, where strangers try every way in as friends play."""

import json
from collections import Counter
from contextlib import suppress
from functools import partial

from farkle.errors import IllegalAction
from farkle.rooms.commands import Kick, LetIn, Lock, Say, Start
from farkle.rooms.room import Notice
from farkle.rulebook.rules import Rules
from net.guest.proving import Proving
from net.wire import limits
from net.wire.encoding import encode
from net.wire.options import HostOptions
from net.wire.protocol import VERSION, Hello, Pong, Probe
from tests.net.sim.ledger import Ledger, promise
from tests.net.sim.machines import NONCE, GuestMachine, HostMachine
from tests.net.sim.world import Process, World, connection

ROOM_CODE, LINK, PIN = "MGTH", "Q" * 24, "ab" * 12
FRIENDS = "Bob", "Cyril"
PHONE, PHONES_ADDRESS, PHONES_TOKEN = "Dinah", "10.0.0.4", "d" * 32
PRIVATE = ("Host", *FRIENDS, PHONE, ROOM_CODE, LINK)
FOR_ANYONE = {"refused", "ping", "summary", "challenge", "bye"}
MOST_NOTICES = 12  # about strangers, in any minute of one run of the host
LONGEST = 900  # seconds
TRICKS = (
    *("ask", "ask_by_phone", "barge_in", "look", "call_from_outside", "use_overheard_token"),
    *("guess_lobby_id", "guess_on_the_page", "guess_link", "use_a_spent_code"),
)


class Owner(HostMachine):
    """Lets in one friend who comes late, and nobody else."""

    def __init__(self, *arguments):
        self.guessed_out = False  # as its screen has said
        self._answering = False
        super().__init__(*arguments)

    def boot(self):
        super().boot()
        keys, self._notices = self.logic.door.keys, []
        keys.room_code, keys.link, keys.pin = ROOM_CODE, LINK, PIN

    def hear(self, news):
        super().hear(news)
        text = news.text if isinstance(news, Notice) else ""
        self.guessed_out |= "wrong codes" in text
        if "come in" in text:
            now = self.world.now
            self._notices = [*(at for at in self._notices if at > now - 60), now]
            promise(len(self._notices) <= MOST_NOTICES, "strangers flooded the host's screen")

    def answer_requests(self):
        if "Late" in self.logic.door.requests.names and not self._answering:
            self._answering = True
            self.process.later(self.world.while_(0.5, 5), self.type, LetIn("Late"))

    def type(self, command):
        with suppress(IllegalAction):
            self.logic.obey(command)


class Strangers:
    def __init__(self, seed):
        self.world = world = World(seed)
        self.count, self._pick = Counter(), world.random.choice
        options = HostOptions(heartbeat=3, timeout=9, grace=5, turn_time=5, pace=0)
        self.host = Owner(world, Ledger(), Rules(target=1500), options)
        self._friends = [self._friend(name) for name in FRIENDS]
        self._process = Process(world, lambda: 1e6, lambda: None)  # all but the friends' terminals
        self._crowd = self._pick((1, 5, 250))  # how many addresses the strangers have
        self._spent = None  # the hello of someone who had a code, and was kicked or locked out
        self._trying = True

    def play(self):
        """Raises Broken, or returns a count of what happened."""
        world, host = self.world, self.host
        self._call(PHONES_ADDRESS, [Hello(VERSION, PHONE, PHONES_TOKEN)], page=LINK)
        self._until(lambda: len(host.logic.roster.players) == 4, "friends were kept out")
        host.process.call(host.type, Start())
        self._try_something()
        self._wait(world.while_(1, 20))
        self._pick((self._kick_someone, self._lock_someone_out, lambda: None))()
        for _ in range(self._pick((0, 1, 4))):
            self._wait(world.while_(5, 20))
            host.process.die()
            self._until(lambda: host.process.alive, "the host never came back")
            self.count["resumed"] += 1
        self._wait(world.while_(5, 60))
        if host.logic.room_record.locked:
            self._spent = None
            self._wait(1)
            host.process.call(host.type, Lock())
        self._trying = world.chance(0.5) and self._crowd < limits.REQUESTS
        late = self._friend("Late", watch=True)
        self._until(lambda: late.logic.seated, "strangers locked a friend out")
        self._trying = False
        self._until(lambda: host.logic.table.state.over, "the table is wedged")
        self.count["guessed out"] += host.guessed_out
        return +self.count

    def _friend(self, name, watch=False):
        return GuestMachine(self.world, self.host.ledger, name, self.host, watch=watch)

    def _wait(self, seconds):
        end = self.world.now + seconds
        self._until(lambda: self.world.now >= end, "time stood still")

    def _until(self, done, complaint):
        end = self.world.now + LONGEST
        while not done():
            promise(self.world.now < end, complaint)
            self.world.step()

    # Someone who had a code, and has lost their welcome.

    def _visit(self):
        hello, roster = Hello(VERSION, "Lee", "e" * 32, NONCE, watch=True), self.host.logic.roster
        link = self._call("10.0.0.5", [hello])
        self._wait(1)
        return (hello, link) if roster.by_name("Lee") else (None, None)

    def _kick_someone(self):
        hello, _ = self._visit()
        if hello:
            self.host.process.call(self.host.type, Kick("Lee"))
            self._spent = "kicked", hello

    def _lock_someone_out(self):
        hello, link = self._visit()
        if hello:
            link.abort()
            self._wait(1)
            self.host.process.call(self.host.type, Lock())
            self._spent = "locked", hello

    # The tricks. None may get more than FOR_ANYONE.

    def _try_something(self):
        if self._trying:
            if self.host.process.alive:
                trick = "prove_a_guess" if self.world.chance(0.005) else self._pick(TRICKS)
                self.count[trick] += 1
                getattr(self, trick)()
            self.world.after(self.world.while_(0.02, 0.4), self._try_something)

    def ask(self):
        self._stranger([self._hello()])

    def ask_by_phone(self):
        self._stranger([self._hello()], page="")

    def barge_in(self):
        self._stranger([self._hello(), self._pick((LetIn(), Say("hi"), Kick("Bob")))])

    def look(self):
        self._stranger([Probe(VERSION)])

    def call_from_outside(self):
        self._stranger([self._hello(nonce=NONCE)], nearby=False)

    def use_overheard_token(self):
        self._stranger([Hello(VERSION, PHONE, PHONES_TOKEN)], page=self._pick((LINK, "", None)))

    def guess_lobby_id(self):
        self._stranger([self._hello(nonce=NONCE + 1)], guess=True)

    def guess_on_the_page(self):
        self._stranger([self._hello()], page="WXYZ", guess=True)

    def guess_link(self):
        self._stranger([self._hello()], page=self._pick((LINK[1:], LINK[1:] + "R")))

    def prove_a_guess(self):
        """A wrong code; or the right one, as a false host with another certificate passes it on."""
        proving = Proving("room", *self._pick((("WXYZ", PIN), (ROOM_CODE, "cd" * 12))))
        self._stranger([proving.opening], guess=True, proving=proving)

    def use_a_spent_code(self):
        """A right code, which a kick or a lock has spent, or which is one guess too many."""
        why, hello = self._spent or ("guessed", None)
        if hello or self.host.guessed_out:
            self.count[f"right code, {why}"] += 1
            if hello and self.world.chance(0.5):
                self._stranger([hello])
            elif self.world.chance(0.5):
                self._stranger([self._hello(nonce=NONCE, name="Eve")])
            else:
                self._stranger([self._hello(name="Eve")], page=self._pick((ROOM_CODE, LINK)))

    def _hello(self, nonce=None, name=None):
        name = name or self._pick(("Eve", f"Eve {self.count.total()}", "Host", PHONE, *FRIENDS))
        token = f"{self.world.random.getrandbits(128):032x}"
        return Hello(VERSION, name, token, nonce, watch=self.world.chance(0.5))

    def _stranger(self, says, *, guess=False, proving=None, **how):
        def check(link, line):
            message = json.loads(line)
            promise(message["type"] in FOR_ANYONE, f"a stranger got in, and was sent {line}")
            told = [word for word in PRIVATE if f'"{word}"'.encode() in line]
            promise(not told, f"a stranger was told of {told}")
            promise(message.get("reason") != "taken", "a stranger was told that a name is here")
            self.count["guesses checked"] += guess and message.get("reason") == "table"
            few = self.count["guesses checked"] <= limits.WRONG_CODES
            promise(few, "too many guesses were checked")
            if message["type"] == "challenge":
                link.send(proving.received(line + b"\n"))

        link = self._call(f"10.0.1.{self.world.random.randrange(self._crowd)}", says, check, **how)
        self._process.later(self.world.while_(0.1, 20), link.abort)

    def _call(self, address, says, check=lambda link, line: None, *, page=None, nearby=True):
        """Connect as a terminal, or as a phone whose `page` was given this code."""

        def accept():
            if page is None:
                peer = host.connections.admit(theirs, address, nearby)
                theirs.on_data = partial(host.received, peer)
                theirs.on_close = partial(host.connections.drop, peer)
            else:
                visit = host.door.admit(theirs, address, page)
                theirs.on_data, theirs.on_close = visit.received, visit.closed

        def read(data):
            nonlocal unread
            *lines, unread = (unread + data).split(b"\n")
            for line in lines:
                check(mine, line)
                if line.startswith(b'{"type":"ping"'):
                    mine.send(encode(Pong(json.loads(line)["id"])))

        host, unread = self.host.logic, b""
        mine, theirs = connection(self._process, self.host.process)
        mine.on_data, mine.on_close = read, lambda: None
        self.host.process.call(accept)
        for message in says:
            mine.send(message if isinstance(message, bytes) else encode(message))
        return mine
