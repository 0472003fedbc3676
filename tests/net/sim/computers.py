"""A computer that is a guest or the host by turns, with a disk, a screen and a person."""

from contextlib import suppress
from dataclasses import dataclass
from functools import partial

import msgspec
from msgspec.structs import replace

from farkle.errors import IllegalAction
from farkle.game.actions import Bank
from farkle.game.engine import legal_actions
from farkle.game.history import Step
from farkle.game.table import Setup, Table, entry_of
from farkle.rooms.status import Lobby
from farkle.storage.saver import moves_not_in
from net.guest.guest import Guest
from net.host.host import Host
from net.host.roster import Roster
from net.host.succession import inherited
from net.lan import addresses
from net.lan.addresses import Interface
from net.wire.encoding import encode
from net.wire.protocol import VERSION, Hello, Probe, Summary
from tests.net.sim.ledger import promise
from tests.net.sim.world import Process, connection

NONCE, PORT = 7, 9313


@dataclass
class Save:
    setup: Setup
    entries: list
    synced: int = 0  # how many of them would outlast a power cut
    private: tuple = ()

    @property
    def number(self):
        return len(self.entries)


class Disk:
    """While it is full, nothing is written. What is appended is synced once a second."""

    def __init__(self, world):
        self.world, self.full = world, False
        self.saves, self.set_aside = {}, []
        self.lobby = ()  # the private file, before any game
        self._synced_at = 0.0

    def begin(self, table):
        old = self.saves.get(game := table.setup.id)
        if not self.full:
            if old and moves_not_in(old, table):
                self.set_aside.append(old)
            self.saves.pop(game, None)
            self.saves[game] = Save(table.setup, [*table.entries], table.number)
            self.append_to(table)

    def append_to(self, table):
        def append(change):
            if not self.full and save.number == table.number - 1:
                if self.world.now - self._synced_at > 1:
                    self._synced_at, save.synced = self.world.now, save.number
                save.entries.append(entry_of(change))

        save = self.saves[table.setup.id]
        table.watch(append)

    def remember(self, table, private):
        if not self.full and table is None:
            self.lobby = private
        elif not self.full and table.setup.id in self.saves:
            self.saves[table.setup.id].private = private

    def lose_power(self):
        for save in self.saves.values():
            del save.entries[save.synced :]


class Roller:
    def __init__(self, computer):
        self._computer, self._random = computer, computer.world.random

    def __call__(self, count):
        return tuple(int(self.draw() * 6) + 1 for _ in range(count))

    def draw(self):
        self._computer.party.ledger.playing(self._computer)
        return self._random.random()


class Computer:
    def __init__(self, party, number):
        self.party, self.world, self.disk = party, party.world, Disk(party.world)
        self.name, self.pin = f"P{number}", f"{party.world.random.getrandbits(96):024x}"
        self.ip = self.posted = f"10.0.0.{number + 1}"
        self.side = 0  # of a split network
        self.gone = False
        self.away_for = None  # seconds for which it stays off, when it next stops
        self.firewalled = False  # it can call out, but can't be called
        self.stale = False  # it will be resumed from an earlier game's file
        self.reads_at = 0.0  # until then its screen takes nothing
        self.steady_since = 0.0  # running, and on the network as it is now
        self.process = self.host = self.guest = None
        self.last_host = party.computers[0] if number else self
        self._job = self._thinking = self._impatient = None

    @property
    def table(self):
        return (self.host or self.guest).table

    @property
    def up(self):
        return self.process.alive and not self.process.frozen

    # Starting, and changing sides.

    def start(self, action, *arguments):
        self.process = Process(self.world, self._tick, self._died)
        self.steady_since = self.world.now
        self.process.call(action, *arguments)

    def resume(self):
        saves = [save for save in self.disk.saves.values() if save.private]
        save = saves[0 if self.stale and saves[0].private[0] == "host" else -1]
        table, (role, *private) = Table(save.setup, save.entries), save.private
        self.stale = False
        self.disk.append_to(table)
        if role == "guest":
            self.join(table, *private)
            return
        people, night, shared = private
        self.open(people, replace(night), lambda host: host.resume(table, shared=shared))
        self.party.ledger.began_hosting(self, resumed=True)

    def open(self, people, night, take_up):
        self.guest = self._job = None
        self.host = host = Host(
            self.party.rules,
            Roster(people),
            self.party.options,
            nonce=NONCE,
            secret="00" * 8,
            roller=Roller(self),
            clock=self._clock,
            store=self,
            tell=self._hear,
            room_record=night,
            prover=lambda proof: proof[:24] if proof[24:] == self.pin else None,
            calendar=partial(lambda skew: self.world.now + 1000 + skew, self.party.skew()),
        )
        self._post()
        take_up(host)
        self.remember()
        self.process.later(0, self._look_round, host)

    def join(self, table, backup=None, dealt=0, shared=None):
        self.host = None
        self.guest = guest = Guest(
            self.name, table, clock=self._clock, save=self.begin, tell=self._hear, backup=backup
        )
        guest.pin, guest.replica.dealt, guest.replica.shared = self.pin, dealt, shared
        self._dialling, self._remembered = False, (backup, shared)
        self.remember()

    def _take_over(self):
        guest, backup = self.guest, self.guest.backup
        promise(not (guest.handed and self.firewalled), "the table went to an heir out of reach")
        guest.close(leaving=False)
        self.open(
            inherited(backup, self.pin, self.name),
            replace(backup.night, dealt=guest.replica.dealt),
            lambda host: host.take_over(
                guest.table, backup, guest.replica.shared, handed=guest.handed
            ),
        )
        self.party.ledger.began_hosting(self, resumed=False)

    def quit(self):
        self.guest.close(leaving=True)
        self.process.die()

    def _died(self):
        if not self.gone:
            self.world.after(self.away_for or self.world.while_(0.1, 20), self._restart)
            self.away_for = None

    def _restart(self):
        if not (self.gone or self.process.alive):
            self.disk.full = False
            self.start(self.resume)

    # The host's store, which the guest shares.

    def begin(self, table):
        if old := self.disk.saves.get(table.setup.id):
            self.party.table_play.replacing(self, old, table)
        self.disk.begin(table)
        self.remember()

    def remember(self):
        if host := self.host:
            private = "host", host.roster.holders, replace(host.room_record), host.games.shared
        else:
            replica = self.guest.replica
            private = "guest", self.guest.backup, replica.dealt, replica.shared
        self.disk.remember(self.table, private)

    # Running.

    def _clock(self):
        return self.world.now

    def _hear(self, news):
        if self.host and isinstance(news, Step):
            self.party.table_play.look_at(self)
        self.party.heard(self, news)

    def _tick(self):
        if self.guest and self.guest.taking_over:
            self._take_over()
        elif self.host and self.host.successor:
            self.party.count["gave way"] += 1
            backup, shared = self.host.backup, self.host.games.shared
            night = replace(backup.night)
            self.join(self.table, replace(backup, night=night), night.dealt, shared)
        wait = self._tick_host() if self.host else self._tick_guest()
        self.party.table_play.look_at(self)
        table = self.table
        my_move = table and table.state.showing and table.state.player.name == self.name
        if my_move and (turn := (self.process, self.host, table, table.number)) != self._thinking:
            self._thinking = turn
            pause = self.world.while_(0.02, 1.5) + max(0, self.reads_at - self.world.now)
            self.process.later(pause, self._type, table, table.number)
        return wait

    def _tick_host(self):
        wait, job = self.host.tick(), self.host.job
        if job and job != self._job:
            mine = self is self.party.computers[0] or ":" not in job.bot
            promise(mine, "a new host was to load a module that someone else named")
            self.process.later(0.01, self.host.bot_moved, job, self._choose(job.state))
        self._job = job
        return wait

    def _tick_guest(self):
        guest = self.guest
        wait = guest.tick()
        promise(not guest.failure, f"a guest gave up: {guest.failure}")
        if guest.backup is not self._remembered[0] or guest.replica.shared != self._remembered[1]:
            self._remembered = guest.backup, guest.replica.shared
            self.remember()
        if not guest.link and not self._dialling:
            self._dialling = True
            self.process.later(guest.retry_delay(), self._dial, guest)
        if guest.seated:
            self._impatient = None
        elif self._impatient is not guest and guest.can_take_over:
            self._impatient = guest
            self.process.later(self.party.patience(), self._type_host, guest)
        return wait

    def _choose(self, state):
        legal = legal_actions(state)
        banks = [move for move in legal if isinstance(move, Bank)]
        return banks[0] if banks and self.world.chance(0.7) else legal[0]

    def _type(self, table, number):
        if table is not self.table or number != table.number:
            return
        move = self._choose(table.state)
        accepted = partial(self.party.ledger.accept, self, table, number)
        try:
            if self.host:
                self.host.submit(move, number)
                accepted()
            else:
                self.guest.submit(move, number, lambda no: self._again() if no else accepted())
        except IllegalAction:
            self.process.later(0.5, self._again)

    def _again(self):
        self._thinking = None

    def _type_host(self, guest):
        if guest is self.guest and guest is self._impatient:
            self._impatient = None
            with suppress(IllegalAction):
                guest.take_over()
                self.party.count["took over"] += 1

    # The network.

    def _post(self):
        self.posted = self.ip
        self.host.post(Lobby(address=f"{self.ip}:{PORT}"))

    def _call(self, ips):
        """A connection to a computer that is hosting at one of these addresses."""
        near = [c for c in self.party.computers if c.host and c.up and c.side == self.side]
        near = [c for c in near if not c.firewalled]
        if not (open_ := [c for c in near if c.ip in ips and not c.host.closed and c is not self]):
            return None, None
        other = self.world.random.choice(open_)
        mine, theirs = connection(self.process, other.process)
        peer = other.host.connections.admit(theirs, self.ip, nearby=True)
        theirs.on_data = partial(other.host.received, peer)
        theirs.on_close = partial(other.host.connections.drop, peer)
        self.party.links.append((self, other, mine))
        return other, mine

    def _dial(self, guest):
        if guest is not self.guest or guest.link:
            return
        self._dialling = False
        ips = [contact.ip for contact in guest.contacts] or [self.last_host.ip]
        if self.party.multicast:
            ips += [computer.posted for computer in self.party.computers]
        other, link = self._call(ips)
        if link:
            self.last_host = other
            link.on_data = partial(self._receive, guest, link)
            link.on_close = partial(guest.lost, link)
            token = self.pin[:16] + other.pin[:16]
            proof = self.pin + other.pin
            guest.connect(link, Hello(VERSION, self.name, token, NONCE, proof=proof, port=PORT))

    def _receive(self, guest, link, data):
        promise(b'"token"' not in data, "a guest was sent a token")
        guest.received(link, data)

    def _look_round(self, host):
        if host is not self.host:
            return
        was, now = Interface("eth0", self.posted), Interface("eth0", self.ip)
        if was != now and addresses.follow(was, [now], confined=False) == now:
            self._post()
        if (heir := host.handing.heir) and self._answers(heir):
            self.process.later(self.world.while_(0.002, 0.1), host.reached, heir)
        for contact in host.succession.absent:
            other, link = self._call([contact.ip])
            if link:
                link.on_data, link.on_close = self._answer_from(host, contact, link), lambda: None
                link.send(encode(Probe(VERSION, self.pin + other.pin, PORT)))
        soon = host.succession.gathering or host.handing.heir
        self.process.later(0.25 if soon else 1, self._look_round, host)

    def _answers(self, heir):
        other = next(computer for computer in self.party.computers if computer.pin == heir.pin)
        listening = other.up and other.guest and other.guest.expects_a_call
        return listening and (other.ip, other.side) == (heir.ip, self.side) and not other.firewalled

    def _answer_from(self, host, contact, link):
        def read(data):
            heard.extend(data)
            if heard.endswith(b"\n"):
                link.abort()
                host.meet(contact, msgspec.json.decode(heard, type=Summary))

        heard = bytearray()
        return read
