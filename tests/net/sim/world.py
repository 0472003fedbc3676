"""A clock, processes and TCP connections that exist only in a queue of events."""

import heapq
import random
from itertools import count


class Killed(BaseException):
    """Raised inside a process to end it half-way through whatever it is doing."""


class World:
    def __init__(self, seed):
        self.random = random.Random(seed)
        self.now = 0.0
        self._events = []
        self._order = count()

    def at(self, time, action, *arguments):
        heapq.heappush(self._events, (time, next(self._order), action, arguments))

    def after(self, seconds, action, *arguments):
        self.at(self.now + seconds, action, *arguments)

    def step(self):
        self.now, _, action, arguments = heapq.heappop(self._events)
        action(*arguments)

    def chance(self, odds):
        return self.random.random() < odds

    def while_(self, least, most):
        """A length of time, as likely to be near the least as near the most on a log scale."""
        return least * (most / least) ** self.random.random()


class Process:
    """One run of the program. It calls `tick` as the real event loop does."""

    def __init__(self, world, tick, on_death):
        self.world, self.alive, self.ends = world, True, []
        self._tick, self._on_death = tick, on_death
        self._held = None  # what has happened while it was frozen
        self._alarm = None

    @property
    def frozen(self):
        return self._held is not None

    def call(self, action, *arguments):
        if not self.alive:
            return
        if self._held is not None:
            self._held.append((action, arguments))
            return
        try:
            action(*arguments)
            if self.alive:
                self._wake_at(self.world.now + max(self._tick(), 1e-6))
        except Killed:
            self.die()

    def later(self, seconds, action, *arguments):
        self.world.after(seconds, self.call, action, *arguments)

    def freeze(self, seconds):
        if self._held is None:
            self._held = []
            self.world.after(seconds, self._thaw)

    def die(self):
        if self.alive:
            self.alive = False
            for end in self.ends:
                end.abort()
            self._on_death()

    def _thaw(self):
        held, self._held = self._held, None
        self.call(lambda: None)  # the worst order: its timers go off before it reads its sockets
        for action, arguments in held:
            self.call(action, *arguments)

    def _wake_at(self, time):
        if self._alarm is None or time < self._alarm:
            self._alarm = time
            self.world.at(time, self._ring, time)

    def _ring(self, time):
        if time == self._alarm:
            self._alarm = None
            self.call(lambda: None)


class End:
    """One end of a connection: bytes arrive in order, late and in pieces, or never again."""

    def __init__(self, process):
        self.process, self.world = process, process.world
        self.other = self.on_data = self.on_close = None
        self.open = True
        self.dead = False  # the link has gone silent, and neither end is told
        self.losing = False  # nothing more that it sends arrives, but its hang-up does
        self.backlog = 0
        self.sent = []
        self._arrives = 0.0
        process.ends.append(self)

    def send(self, data):
        if not self.open:
            return
        self.sent.append(data)
        if self.losing:
            return
        cut = self.world.random.randrange(len(data)) if self.world.chance(0.05) else 0
        for piece in filter(None, (data[:cut], data[cut:])):
            self.backlog += len(piece)
            self._in_order(self._deliver, piece)

    def stall(self, seconds):
        self._arrives = max(self._arrives, self.world.now + seconds)

    def finish(self):
        if self.open:
            self.open = False
            self._in_order(self._hang_up)

    def abort(self):
        """What is still on its way may or may not arrive."""
        if not self.open:
            return
        self.open = False
        self.process.later(0, lambda: self.on_close())
        if self.world.chance(0.5):
            self._in_order(self._hang_up)
        else:
            self.world.after(self.world.while_(0.001, 0.05), self._hang_up)

    def silence(self):
        self.dead = self.other.dead = True

    def _in_order(self, action, *arguments):
        self._arrives = max(self._arrives, self.world.now + 0.001 + self.world.random.random() / 20)
        self.world.at(self._arrives, action, *arguments)

    def _deliver(self, piece):
        if not self.dead:
            self.backlog -= len(piece)
            if self.other.open:
                self.other.process.call(lambda: self.other.on_data(piece))

    def _hang_up(self):
        if not self.dead:
            self.other.abort()


def connection(one, other):
    ends = End(one), End(other)
    ends[0].other, ends[1].other = ends[1], ends[0]
    return ends
