"""The real Host and Guest, on machines that can crash, each with someone at its keyboard."""

from functools import partial

from msgspec.structs import replace

from farkle.errors import IllegalAction
from farkle.game.actions import Bank, Roll
from farkle.game.engine import legal_actions
from farkle.game.table import entry_of
from farkle.rooms.commands import LetIn
from farkle.rooms.room import Notice
from farkle.storage import record
from net.guest.guest import Guest
from net.host.host import Host
from net.host.roster import Roster
from net.wire.protocol import VERSION, Hello, RoomRecord, SavedPerson
from tests.net.sim.ledger import promise
from tests.net.sim.world import Killed, Process, connection

NONCE = 7


class Machine:
    def __init__(self, world, ledger, name):
        self.world, self.ledger, self.name = world, ledger, name
        self.process = self.logic = None
        self.idle = False  # nobody is at the keyboard
        self._thinking = None

    def hear(self, news):
        self.ledger.shown(self.logic.table, news)
        if isinstance(news, Notice):
            honest = "was dropped:" not in news.text and "The host sent" not in news.text
            promise(honest, f"an honest peer was blamed: {news.text}")

    def choose(self, game, number, state):
        legal = legal_actions(state)
        banks = [move for move in legal if isinstance(move, Bank)]
        move = self.world.random.choice(banks if banks and state.stake >= 200 else legal)
        self.ledger.chosen.add((game, number, move))
        return move

    def look_at_the_dice(self):
        table = self.logic.table
        if self.idle or not table or not table.state.showing:
            return
        turn = (self.process, table, table.number)
        if table.state.player.name == self.name and turn != self._thinking:
            self._thinking = turn
            pause = self.world.while_(0.01, 4)
            self.process.later(pause, self._type, table, table.number, table.state)

    def _type(self, table, number, state):
        if table is self.logic.table:
            try:
                self.submit(table.setup.id, number, self.choose(table.setup.id, number, state))
            except IllegalAction:
                self._thinking = None


class HostMachine(Machine):
    def __init__(self, world, ledger, rules, options):
        super().__init__(world, ledger, "Host")
        self.rules, self.options = rules, options
        self.game = None
        self.doomed = False  # it will die in the middle of its next write
        self._private = (SavedPerson(self.name, host=True),), ()
        self._night = RoomRecord()
        self._job = None
        self.boot()

    def boot(self):
        world = self.world
        self.process, self._job = Process(world, self._tick, self._died), None
        self.logic = Host(
            self.rules,
            Roster(*self._private),
            self.options,
            nonce=NONCE,
            secret="00" * 8,
            roller=self._roll,
            clock=lambda: world.now,
            store=self,
            tell=self.hear,
            room_record=replace(self._night),
        )
        self.process.call(self._resume if self.game else lambda: None)

    def load(self):
        return record.decode(self.ledger.disk[self.game].decode())[0]

    def _resume(self):
        table = self.load()
        self.begin(table)
        self.logic.resume(table)

    def _died(self):
        self.world.after(self.world.while_(0.1, 60), self.boot)

    def stop(self):
        """As on SIGTERM."""
        self.logic.close()
        self.process.die()

    def accept(self, end, address):
        host = self.logic
        peer = host.connections.admit(end, "127.0.0.1", nearby=True)
        end.on_data, end.on_close = (
            partial(host.received, peer),
            partial(host.connections.drop, peer),
        )

    def submit(self, game, number, move):
        self.logic.submit(move, number)
        self.ledger.accepted.add((game, number, move))

    def _roll(self, count):
        self.ledger.throws += 1
        return tuple(self.world.random.randint(1, 6) for _ in range(count))

    def answer_requests(self):
        while asking := self.logic.door.requests.names:  # after a kick, newcomers ask
            self.logic.obey(LetIn(asking[0]))

    def _tick(self):
        self.answer_requests()
        wait, job = self.logic.tick(), self.logic.job
        if job and job != self._job:
            move = self.choose(job.game, job.number, job.state)
            self.process.later(self.world.while_(0.001, 1), self.logic.bot_moved, job, move)
        self._job = job
        self.look_at_the_dice()
        return wait

    # The disk.

    def begin(self, table):
        self.game = table.setup.id
        self.ledger.disk[self.game] = record.encode(table)
        self.remember()
        table.watch(self.append)

    def remember(self):
        self._private = self.logic.roster.holders, tuple(self.logic.roster.kicked)
        self._night = replace(self.logic.room_record)

    def append(self, change):
        line = record.entry_line(entry_of(change))
        if not self.doomed:
            self.ledger.disk[self.game] += line
            return
        self.doomed = False
        written = self.world.random.choice((b"", line[: len(line) // 2], line))
        self.ledger.disk[self.game] += written
        self.ledger.unseen += written != line and isinstance(entry_of(change), Roll)
        raise Killed


class GuestMachine(Machine):
    def __init__(self, world, ledger, name, host, *, watch=False):
        super().__init__(world, ledger, name)
        self.host, self.watch = host, watch
        self.token = f"{world.random.getrandbits(128):032x}"
        self.files = {}
        self.offline_until = 0.0
        self.gone = False  # will not be started again
        self.kicked = False
        self._dialling = False
        self.boot()

    def boot(self):
        """By `farkle resume`, which has the saved game, or by `--join` again, which has not."""
        if self.gone:
            return
        world, table = self.world, None
        if self.files and world.chance(0.5):
            table = record.decode([*self.files.values()][-1].decode())[0]
            self._save(table)
        self.process, self._dialling = Process(world, self._tick, self._died), False
        self.logic = Guest(
            self.name, table, clock=lambda: world.now, save=self._save, tell=self.hear
        )
        self.logic.patience = 1e9
        self.process.call(lambda: None)

    def quit(self):
        self.logic.close(leaving=True)
        self.process.die()

    def submit(self, game, number, move):
        def answer(refusal):
            if refusal is None:
                self.ledger.accepted.add((game, number, move))

        self.logic.submit(move, number, answer)

    def _died(self):
        self.world.after(self.world.while_(0.1, 90), self.boot)

    def _save(self, table):
        def append(change):
            self.files[game] += record.entry_line(entry_of(change))

        game = table.setup.id
        self.files[game] = record.encode(table)
        table.watch(append)

    def _tick(self):
        guest = self.logic
        wait = guest.tick()
        if guest.finished:
            self._turned_away(guest.failure or "")
        elif not guest.link and not self._dialling:
            self._dialling = True
            self.process.later(guest.retry_delay(), self._dial)
        if not self.watch:
            self.look_at_the_dice()
        return wait

    def _turned_away(self, why):
        if self.kicked or "is full" in why:
            self.watch, self.kicked = True, False
            self.name, self.token = f"{self.name} too", self.token[::-1]
        else:
            promise(not why, f"a guest gave up: {why}")
        self.process.die()

    def _dial(self):
        guest, host = self.logic, self.host
        self._dialling = False
        if self.world.now < self.offline_until or not host.process.alive:
            return
        mine, theirs = connection(self.process, host.process)
        mine.on_data, mine.on_close = partial(guest.received, mine), partial(guest.lost, mine)
        host.process.call(host.accept, theirs, self.name)
        guest.connect(mine, Hello(VERSION, self.name, self.token, NONCE, watch=self.watch))
