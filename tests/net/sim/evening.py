"""One seed is one evening: eight seats, a spectator, a game or two, and a run of bad luck."""

from collections import Counter
from contextlib import suppress
from dataclasses import replace

from farkle.errors import IllegalAction
from farkle.rooms.commands import AddBot, Again, Kick, Skip, Start
from farkle.rulebook.presets import PRESETS
from net.wire.options import HostOptions
from tests.net.sim.ledger import Ledger, promise
from tests.net.sim.machines import GuestMachine, HostMachine
from tests.net.sim.world import World

LONGEST_WAIT = 600  # seconds without a move, longer than any run of the faults below
FAULTS = (
    *("reset", "outage", "delay", "repeat", "repeat", "freeze", "crash", "quit", "vanish", "doze"),
    *("freeze_host", "crash_host", "crash_host_saving", "stop_host", "skip", "kick", "chat"),
)
MOST_FAULTS = 40


class Evening:
    def __init__(self, seed):
        self.world, self.ledger, self.tally = World(seed), Ledger(), Counter()
        pick = self.world.random.choice
        rules = replace(pick([*PRESETS.values()]), target=pick((1000, 1500)))
        heartbeat = pick((3, 10))
        options = HostOptions(
            seats=8,
            heartbeat=heartbeat,
            timeout=3 * heartbeat,
            grace=pick((0, 5, 20)),
            turn_time=pick((0, 10, 30)),
            pace=pick((0, 0, 0.3)),
        )
        self.host = HostMachine(self.world, self.ledger, rules, options)
        names = [f"Guest {n}" for n in range(pick((5, 7, 7)))]
        self.guests = [GuestMachine(self.world, self.ledger, name, self.host) for name in names]
        self.guests.append(GuestMachine(self.world, self.ledger, "Fan", self.host, watch=True))
        self._games = pick((1, 1, 2))
        self._faults = MOST_FAULTS
        self._gap = self.world.while_(2, 20)
        self._moves, self._moved_at = 0, 0.0
        self._done = False

    def play(self):
        """Raises Broken, or returns a count of what happened."""
        self.world.after(0, self._misfortune)
        self.world.after(3, self._look_round)
        while not self._done:
            self.world.step()
        self.ledger.audit(file for guest in self.guests for file in guest.files.items())
        return self.tally + Counter(games=len(self.ledger.disk), moves=self._moves)

    def _look_round(self):
        world, host = self.world, self.host
        if (moves := sum(map(len, self.ledger.seen.values()))) != self._moves:
            self._moves, self._moved_at = moves, world.now
        table = host.logic.table
        over = table is not None and table.state.over
        stuck = "a guest never caught up" if over else "the table is wedged"
        promise(world.now - self._moved_at < LONGEST_WAIT, stuck)
        if table is None or (over and len(self.ledger.disk) < self._games):
            host.process.call(self._deal)
        elif over:
            self._faults = 0
            self._done = host.process.alive and all(map(self._in_step, self.guests))
        world.after(2, self._look_round)

    def _in_step(self, guest):
        if guest.gone:
            return True
        if not (guest.process.alive and guest.logic.seated):
            return False
        table, replica = self.host.logic.table, guest.logic.table
        if not guest.watch and guest.name not in [seat.name for seat in table.seats]:
            return True  # it has a seat in the next game
        same_file = guest.files.get(table.setup.id) == self.ledger.disk[table.setup.id]
        return same_file and replica is not None and replica.state == table.state

    def _deal(self):
        """The host drops those who have left, fills the table with bots, and starts."""
        host = self.host.logic
        if host.table and (not host.table.state.over or len(self.ledger.disk) == self._games):
            return
        while sum(not player.left for player in host.roster.players) < 8:
            host.obey(AddBot("rookie"))
        host.obey(Again()) if host.table else host.obey(Start())

    def _misfortune(self):
        if self._faults:
            self._faults -= 1
            fault, guest = (self.world.random.choice(each) for each in (FAULTS, self.guests))
            if self.world.chance(0.5):  # the player whose turn it is has the most to lose
                guest = self._mover() or guest
            if guest.process.alive and (self.host.game or "host" not in fault):
                self.tally[fault] += 1
                getattr(self, fault)(guest)
            self.world.after(self.world.random.expovariate(1 / self._gap), self._misfortune)

    def _mover(self):
        table = self.host.logic.table
        return next((g for g in self.guests if table and g.name == table.state.player.name), None)

    def reset(self, guest):
        if link := guest.logic.link:
            self.world.random.choice((link, link.other)).abort()

    def outage(self, guest):
        guest.offline_until = self.world.now + self.world.while_(0.5, 90)
        if link := guest.logic.link:
            link.silence()

    def delay(self, guest):
        if link := guest.logic.link:
            self.world.random.choice((link, link.other)).stall(self.world.while_(0.2, 40))

    def repeat(self, guest):
        """Its latest moves arrive again, now and for the next few seconds."""

        def again():
            if link := guest.logic.link:
                for line in [line for line in link.sent if b'"type":"move"' in line][-2:]:
                    link.send(line)

        for seconds in (0, 0.5, 1, 2, 4):
            guest.process.later(seconds, again)

    def freeze(self, guest):
        guest.process.freeze(self.world.while_(0.5, 90))

    def crash(self, guest):
        guest.process.die()

    def quit(self, guest):
        guest.process.call(guest.quit)

    def vanish(self, guest):
        """Its power goes, for good."""
        if sum(other.gone for other in self.guests) < 2:
            self.outage(guest)
            guest.gone = True
            guest.process.die()

    def doze(self, guest):
        if self.host.options.turn_time:  # without a clock, the table has agreed to wait
            self.world.random.choice((guest, guest, self.host)).idle = True

    def freeze_host(self, _):
        self.host.process.freeze(self.world.while_(0.5, 90))

    def crash_host(self, _):
        self.host.process.die()

    def crash_host_saving(self, _):
        self.host.doomed = True

    def stop_host(self, _):
        self.host.process.call(self.host.stop)

    def skip(self, guest):
        self._typed(self.host, "obey", Skip(guest.name))

    def kick(self, guest):
        def kick():
            if self.host.logic.roster.by_name(guest.name) and not guest.watch:
                guest.kicked = True
                self.host.logic.obey(Kick(guest.name))

        if self.world.chance(0.2):
            self.host.process.call(kick)

    def chat(self, guest):
        for n in range(20):
            self._typed(guest, "say", f"line {n}")

    def _typed(self, machine, command, text):
        def obey():
            with suppress(IllegalAction):
                getattr(machine.logic, command)(text)

        machine.process.call(obey)
