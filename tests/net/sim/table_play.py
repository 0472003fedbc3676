"""What the table really played, by which each save that is replaced is judged."""

from farkle.storage.saver import moves_not_in
from tests.net.sim.ledger import promise

NOTED_WITHIN = 2.5  # seconds in which a running host writes down that a guest has moved


class TablePlay:
    """Kept from what happens at each computer, and never from what any of them claims."""

    def __init__(self, party):
        self.party, self.world = party, party.world
        self._together = []  # for each guest's move: its game, and the moves before it
        self._in_company = {}  # for a host's copy and a guest: how far it got while they were there
        self._held = {}  # the same for a guest's copy, when it was last level with a host's
        self._visited = set()  # (computer, host), for each host that has fed it

    def guest_moved(self, guest, table, number):
        def note():
            if host.up and host.host is logic and host not in self.party.lost_writes:
                self._together.append((table.setup.id, table.entries[:number]))

        host, logic = guest.last_host, guest.last_host.host
        self.world.after(NOTED_WITHIN, note)

    def look_at(self, computer):
        if not (table := computer.table):
            return
        if host := computer.host:
            for person in host.roster.everyone:
                if person.peer and person.peer not in host.succession.asked:
                    self._in_company[table, person.name] = table.number
        elif computer.guest.replica.caught_up:
            self._held[computer, table.setup.id] = table.entries[:]
            self._visited.add((computer, computer.last_host.host))

    def had_company(self, game, moves=(), but=None):
        return any(
            table.setup.id == game and table.entries[:reach][: len(moves)] == [*moves]
            for (table, name), reach in self._in_company.items()
            if name != but
        )

    def stayed_with_host(self, computer):
        """Has it left this host before, while another guest may have stayed?"""
        host = computer.last_host.host
        back = computer.guest and (computer, host) in self._visited
        return back and len([*host.connections.welcomed()]) > 1 if host else True

    def replacing(self, computer, old, new):
        game, parting = new.setup.id, old.number - moves_not_in(old, new)
        if parting == old.number or computer in self.party.lost_writes:
            return
        if computer.guest and self.stayed_with_host(computer):
            return
        played_on = any(
            each == game and len(moves) > parting and old.entries[: len(moves)] == moves
            for each, moves in self._together
        )
        first = new.entries[: parting + 1]
        alone = new.number == parting or not self.had_company(game, first, but=computer.name)
        promise(not (played_on and alone), "a save lost the game that the table played")
        shared = self._held.get((computer, game)) == old.entries
        promise(not shared or new.number >= old.number, "a guest's save got shorter")
