"""A party whose first fault is a host's death, with its last throw seen by only some guests."""

from dataclasses import replace

from farkle.game.actions import Roll
from farkle.game.history import Step
from tests.net.sim.party import OPTIONS, Party


class LastThrow(Party):
    """A guest who missed the throw may take over with it still due. Other faults follow."""

    # With no pause, a throw travels with the move before it, so no guest has one due.
    base_options = replace(OPTIONS, pace=0.05)
    sizes = (3, 0), (3, 1), (4, 0)

    def heard(self, computer, news):
        thrown = computer.host and isinstance(news, Step) and isinstance(news.action, Roll)
        # The ledger has a new host wait only for those who have been at the table for a while.
        due = self.world.now > 3 and not any(self.count.values())
        if thrown and due and self._ready() and self.world.chance(0.5):
            self._last_fault = self.world.now
            self.count["last_throw"] += 1
            ends = [end.other for _, host, end in self.links if host is computer and end.open]
            for end in self.world.random.sample(ends, (len(ends) + 1) // 2):
                end.losing = True
            computer.gone = True
            self.world.after(0.06, self.kill, computer)
        super().heard(computer, news)

    def _misfortune(self):
        table = self.computers[0].table
        if self.count["last_throw"] or (table and table.state.over):
            super()._misfortune()
