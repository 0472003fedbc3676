"""One seed is one short party, at which hosts die, the network splits, and guests take over."""

from collections import Counter
from contextlib import suppress
from dataclasses import replace

from farkle.errors import IllegalAction
from farkle.game.history import Step
from farkle.rooms.commands import Again, PassTable
from farkle.rooms.room import NewGame, Notice
from farkle.rulebook.dice import Die
from farkle.rulebook.rules import Rules
from net.wire.options import HostOptions
from net.wire.protocol import RoomRecord, SavedPerson
from tests.net.sim.computers import Computer
from tests.net.sim.ledger import promise
from tests.net.sim.table_play import TablePlay
from tests.net.sim.world import World

RULES = Rules(target=500), Rules(target=400, ending="last-turn"), Rules(target=1200)
HOSTS_DICE, GUESTS_DICE = ((Die(f"{n}s", (n, 1, 1, 1, 1, 1)),) * 6 for n in (2, 3))
OPTIONS = HostOptions(heartbeat=4, timeout=12, grace=3, turn_time=15, pace=0)
LONGEST_WAIT = 200  # seconds after the last fault
FAULTS = (
    *("kill_for_good", "kill_for_good", "kill", "power_cut", "split", "split", "sleep", "lag"),
    *("hand_over", "fill_disk", "stale_resume", "stall_screen", "change_address"),
    *("leave_early", "leave_early", "hand_over"),
)


class Ledger:
    """What must hold as a table changes hands. It sees every computer, as no player can."""

    def __init__(self, party):
        self.party, self.world = party, party.world
        self.accepted = []  # each such move, with those before it, and who made it
        self.games = {}  # the order in which they were dealt
        self.seated = {}  # for a guest: at which host, since when, and until when
        self._began = {}  # for a host that has not played yet: when, and whom it must hear first
        self._hosted = {}  # when each computer last began to host
        self._shown = {}  # for each computer: its games, and when the host's clock dealt each

    def accept(self, computer, table, number):
        self.accepted.append((computer, table.setup.id, table.entries[: number + 1]))
        if computer.guest:
            self.party.table_play.guest_moved(computer, table, number)

    def began_hosting(self, host, *, resumed):
        now, last = self.world.now, self.seated.get(host)
        self._hosted[host] = now
        others = [c for c in self.party.computers if c is not host and c.guest and c.up]
        if resumed:  # those who have noticed that it went
            waited_for = [c for c in others if not c.guest.link]
        else:  # those who were at the table with it for a while, when it last heard from a host
            waited_for = [c for c in others if last and _together(last, self.seated.get(c))]
        self._began[host] = host.host, now, waited_for

    def playing(self, host):
        """It is about to throw, and so must have caught up from everyone in reach."""
        logic, since, waited_for = self._began.pop(host, (None, 0, ()))
        for other in waited_for if logic is host.host else ():
            steady = other.up and max(other.steady_since, host.steady_since) <= since
            seated_at = self.seated.get(other, [None])[0]
            elsewhere = other.host or (seated_at is not logic and other.guest.link)
            rivals = self.party.rivalry or self._hosted.get(other, -1) > since
            if (
                steady
                and other.side == host.side
                and not host.firewalled
                and not elsewhere
                and not rivals
            ):
                ours, theirs = host.table, other.table
                if theirs.setup.id == ours.setup.id and theirs.number > ours.number:
                    caught_up = theirs.entries[: ours.number] != ours.entries
                    promise(caught_up, "a throw that a guest saw was thrown again")

    def shown(self, computer, table):
        order = self.games.setdefault(table.setup.id, len(self.games))
        was, computer.order = getattr(computer, "order", order), order
        play = self.party.table_play
        host = computer.last_host.host
        seen = self._shown.setdefault(computer, {})
        dealt = computer.guest.replica.dealt if computer.guest else computer.host.room_record.dealt
        # A stale resume can deal two games after the same one. Only the clocks can order those.
        sibling = table.setup.id not in seen and dealt > max(seen.values(), default=0)
        seen[table.setup.id] = dealt
        if computer.guest and order < was and host and not (self.party.rivalry or sibling):
            alone = not play.had_company([*self.games][was])
            promise(
                alone or play.stayed_with_host(computer),
                "a guest was pulled back into an earlier game",
            )

    def audit(self, host, guests):
        for guest in guests:
            seats = {n for n, seat in enumerate(host.table.seats) if seat.name == guest.name}
            promise(guest.guest.name == guest.name, "a seat changed hands")
            promise(guest.guest.mine == seats, "a seat changed hands")
            promise(guest.guest.tally == host.host.games.tally, "tallies differ")
        for computer in (host, *guests):
            dice = host.host.roster.by_pin(computer.pin).loadout
            promise(dice == self.party.dice_of(computer), "someone's dice are gone")
        for computer, game, moves in self.accepted:
            if computer not in self.party.lost_writes:
                saves = [*computer.disk.saves.values(), *computer.disk.set_aside]
                kept = any(s.setup.id == game and s.entries[: len(moves)] == moves for s in saves)
                promise(kept, "an accepted move was destroyed")


def _together(one, other):
    return other and other[0] is one[0] and other[1] + 2 < one[2] <= other[2] + 0.1


class Party:
    base_options = OPTIONS
    sizes = (2, 1), (3, 0), (3, 0), (3, 1), (4, 0)  # people and bots

    def __init__(self, seed):
        self.world = world = World(seed)
        pick = world.random.choice
        self.ledger, self.count = Ledger(self), Counter()
        self.table_play, self._weighted = TablePlay(self), world.chance(0.3)
        self.rules, self._games = pick(RULES), pick((1, 1, 2))
        people, bots = pick(self.sizes)
        self.options = replace(self.base_options, seats=people + bots)
        self.multicast = world.chance(0.5)
        self.rivalry = False  # there have been two hosts at once
        self.links, self.lost_writes = [], set()
        self._faults, self._last_fault, self._done = pick((1, 2, 2, 3, 4)), 0.0, False
        self.computers = []
        for number in range(people):
            self.computers.append(Computer(self, number))
        first, *guests = self.computers
        seats = [SavedPerson(first.name, host=True, pin=first.pin, loadout=self.dice_of(first))]
        seats += [SavedPerson("Own", bot="mine:own")] * bots
        guests[-1].firewalled = world.chance(0.3)
        night = RoomRecord(loadouts=[self.dice_of(guest) for guest in guests])
        first.start(first.open, seats, night, lambda host: None)
        for guest in guests:
            guest.start(guest.join, None)

    def play(self):
        """Raises Broken, or returns a count of what happened."""
        self.world.after(1, self._look_round)
        while not self._done:
            self.world.step()
        return self.count

    def dice_of(self, computer):
        dice = HOSTS_DICE if computer is self.computers[0] else GUESTS_DICE
        return dice if self._weighted else ()

    def skew(self):
        return self.world.random.uniform(-3, 3)

    def patience(self):
        """Seconds before someone who is cut off types `host`: some do at once."""
        return self.world.while_(0.01, 12) if self.world.chance(0.6) else 15

    def heard(self, computer, news):
        if guest := computer.guest:
            host, now = computer.last_host.host, self.world.now
            was = self.ledger.seated.get(computer)
            if guest.seated:
                same = was and was[0] is host and was[3] is guest.link
                self.ledger.seated[computer] = host, was[1] if same else now, now, guest.link
        if isinstance(news, NewGame):
            self.ledger.shown(computer, news.table)
        elif isinstance(news, Notice):
            honest = "was dropped:" not in news.text and "The host sent" not in news.text
            promise(honest, f"an honest peer was blamed: {news.text}")
            self.count["kept the table"] += "You are still the host" in news.text
            self.count["caught up"] += bool(computer.host) and "has caught up" in news.text
        elif isinstance(news, Step) and computer.host and self._faults and self.world.chance(0.15):
            # The worst moment is just after a move, while it is on its way to some of the guests.
            self.world.after(self.world.while_(0.0005, 0.1), self._misfortune)

    def _look_round(self):
        world = self.world
        if self._faults and world.chance(0.1):
            self._misfortune()
        alive = [c for c in self.computers if not c.gone]
        hosts = [c for c in alive if c.host]
        self.rivalry |= len(hosts) > 1
        late = world.now - self._last_fault > LONGEST_WAIT
        promise(not late, "two hosts never settled" if len(hosts) > 1 else "the table is wedged")
        for host in hosts:
            ready = host.up and not host.host.succession.gathering
            if ready and host.table and host.table.state.over:
                if host.host.games.tally.games < self._games:
                    self._typed(host, host.host.obey, Again())
                elif len(hosts) == 1:
                    self._finish(host, [c for c in alive if c is not host])
        world.after(1, self._look_round)

    def _finish(self, host, guests):
        if self._faults and not self.count:
            self._misfortune()
            return
        self._faults, table = 0, host.table
        for guest in guests:
            if not (guest.up and guest.guest.replica.caught_up and guest.last_host is host):
                return
            if self.ledger.seated[guest][0] is not host.host or guest.table.state != table.state:
                return
            if self.world.now - self.ledger.seated[guest][1] < 0.5 or guest.guest.link.dead:
                return
        for guest in guests:
            same = (guest.table.setup, guest.table.entries) == (table.setup, table.entries)
            promise(same, "connected players have different records")
        self.ledger.audit(host, guests)
        self.count["set aside"] += sum(len(each.disk.set_aside) for each in self.computers)
        self._done = True

    # The faults. Each is given a host, more often than not.

    def _ready(self):
        return all(c.table and (c.host or c.guest.can_host) for c in self.computers)

    def _misfortune(self):
        if not self._faults or not self._ready() or not (up := [c for c in self.computers if c.up]):
            return
        hosts = [computer for computer in up if computer.host]
        victim = self.world.random.choice(hosts if hosts and self.world.chance(0.8) else up)
        fault = self.world.random.choice(FAULTS)
        self._faults, self._last_fault = self._faults - 1, self.world.now
        self.count[fault] += 1
        getattr(self, fault)(victim)

    def _cut(self, severed):
        self.links = [link for link in self.links if link[2].open or link[2].other.open]
        for one, other, end in self.links:
            if severed(one, other):
                end.silence()

    def _typed(self, computer, command, *arguments):
        def obey():
            with suppress(IllegalAction):
                command(*arguments)

        computer.process.call(obey)

    def kill(self, victim):
        victim.process.die()

    def kill_for_good(self, victim):
        victim.gone |= sum(not computer.gone for computer in self.computers) > 1
        self.world.random.choice((self.kill, self.power_cut))(victim)

    def power_cut(self, victim):
        self._cut(lambda *ends: victim in ends)
        victim.disk.lose_power()
        self.lost_writes.add(victim)
        victim.process.die()

    def split(self, victim):
        def regroup(sides):
            for computer, side in zip(self.computers, sides, strict=True):
                computer.side, computer.steady_since = side, self.world.now
            self._cut(lambda one, other: one.side != other.side)

        regroup([computer is victim or self.world.chance(0.3) for computer in self.computers])
        self.world.after(self.world.while_(5, 30), regroup, [0] * len(self.computers))

    def sleep(self, victim):
        victim.process.freeze(seconds := self.world.while_(2, 30))
        victim.steady_since = self.world.now + seconds

    def lag(self, victim):
        """Some guests fall behind the others, and then their host is gone."""
        for _, host, end in self.links:
            if host is victim and self.world.chance(0.5):
                end.other.stall(60)
        self.world.after(self.world.while_(0.1, 2), self.kill_for_good, victim)

    def hand_over(self, victim):
        if victim.host and (heirs := victim.host.status.lobby.heirs):
            heirs += tuple(c.name for c in self.computers if c.firewalled and c.name in heirs) * 3
            self._typed(victim, victim.host.obey, PassTable(self.world.random.choice(heirs)))

    def leave_early(self, _):
        """A guest quits. The rest play on and stop, and the guest is the first to come back."""

        def break_up():
            for computer in self.computers:
                if computer.process.alive:
                    computer.away_for = world.while_(20, 50)
                    computer.process.die()

        world = self.world
        if guests := [each for each in self.computers if each.guest and each.up]:
            guest, rest = world.random.choice(guests), world.while_(3, 12)
            guest.away_for = rest + 0.1
            guest.process.call(guest.quit)
            world.after(rest, break_up)

    def fill_disk(self, victim):
        """Play goes on unsaved; then its owner stops it, makes room, and resumes."""
        victim.disk.full = True
        self.lost_writes.add(victim)
        self.world.after(self.world.while_(0.5, 5), victim.process.die)

    def stale_resume(self, victim):
        victim.stale = True
        self.kill(victim)

    def stall_screen(self, victim):
        victim.reads_at = self.world.now + self.world.while_(2, 30)

    def change_address(self, victim):
        """Not beside a firewall: two hosts can't meet if neither is able to call the other."""
        walled = any(computer.firewalled for computer in self.computers)
        if self.multicast and self.count["change_address"] == 1 and not walled:
            self._cut(lambda *ends: victim in ends)
            victim.ip, victim.steady_since = victim.ip.replace("10.0.0", "10.0.1"), float("inf")
