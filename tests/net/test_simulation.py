"""Whole games under simulated faults, and proof that the simulation can find a bug."""

from collections import Counter

import pytest

from farkle.game.actions import Roll
from farkle.game.table import Table
from farkle.rooms.referee import Referee
from net.host_side.host import Host
from net.host_side.seating import Seating
from tests.net.sim.evening import FAULTS, Evening
from tests.net.sim.ledger import Broken
from tests.net.sim.machines import HostMachine


@pytest.mark.parametrize("first", range(0, 200, 50))
def test_every_promise_is_kept_under_faults(first):
    tally = Counter()
    for seed in range(first, first + 50):
        try:
            tally += Evening(seed).play()
        except Exception as error:
            error.add_note(f"To replay it: python -m tests.net.sim {seed}")
            raise
    assert set(FAULTS) <= set(tally)


@pytest.mark.parametrize("seed", [8668, 8928, 9897])
def test_a_seat_that_is_given_away_after_the_game_strands_nobody(seed):
    assert Evening(seed).play()["games"]


def test_a_seed_replays_exactly():
    first, second = Evening(3), Evening(3)
    assert first.play() == second.play()
    assert [*first.ledger.seen.values()] == [*second.ledger.seen.values()]
    assert first.world.now == second.world.now


def ignore_move_numbers(patch):
    play = Referee.play
    patch(Referee, "play", lambda self, who, move, _: play(self, who, move, self.table.number))


def show_before_saving(patch):
    def make(self, entry, seat=None, number=None):
        saving, self.table._watchers = self.table._watchers, []
        real(self, entry, seat, number)
        self.table._watchers = saving
        for save in saving:
            save(self.table.moves[-1])

    real = Referee._make
    patch(Referee, "_make", make)


def throw_afresh_on_resuming(patch):
    def load(self):
        table = real(self)
        thrown = table.state.showing and isinstance(table.entries[-1], Roll)
        return Table(table.setup, table.entries[:-1]) if thrown else table

    real = HostMachine.load
    patch(HostMachine, "load", load)


def wait_for_the_absent_for_ever(patch):
    detach = Seating._detach

    def detach_for_ever(self, person):
        peer = detach(self, person)
        person.due_back = 1e8
        return peer

    patch(Seating, "_detach", detach_for_ever)


def hold_back_the_winning_move(patch):
    moved = Host._moved
    patch(Host, "_moved", lambda self, move: move.after.over or moved(self, move))


@pytest.mark.parametrize(
    ("plant", "verdict"),
    [
        (ignore_move_numbers, "nobody chose"),
        (show_before_saving, "shown before it was saved"),
        (throw_afresh_on_resuming, "thrown twice"),
        (wait_for_the_absent_for_ever, "wedged"),
        (hold_back_the_winning_move, "never caught up|new game in the middle of one"),
    ],
)
def test_a_planted_bug_is_caught(plant, verdict, monkeypatch):
    plant(monkeypatch.setattr)
    with pytest.raises(Broken, match=verdict):
        for seed in range(200):
            Evening(seed).play()
