"""Whole games under simulated faults, and proof that the simulation can find a bug."""

from collections import Counter

import pytest
from msgspec.structs import replace

from farkle.game.actions import Roll
from farkle.game.table import Table
from farkle.rooms.commands import PassTable
from farkle.rooms.referee import Referee
from net.guest.replica import Replica
from net.host import copies, seating, succession
from net.host.briefing import Briefing
from net.host.games import Games
from net.host.host import Host
from net.host.seating import Seating
from net.host.succession import Succession
from tests.net.sim import party
from tests.net.sim.evening import FAULTS, Evening
from tests.net.sim.last_throw import LastThrow
from tests.net.sim.ledger import Broken
from tests.net.sim.machines import HostMachine
from tests.net.sim.party import Party

SLOW = pytest.mark.slow


@pytest.mark.slow
def test_every_promise_is_kept_under_faults():
    tally = Counter()
    for seed in range(30):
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
    patch(
        Referee, "play", lambda self, who, move, _, auto: play(self, who, move, self.table.number)
    )


def show_before_saving(patch):
    def make(self, entry, seat=None, number=None, for_a_person=False):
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
    moved = Games._moved
    patch(Games, "_moved", lambda self, move: move.after.over or moved(self, move))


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


@pytest.mark.slow
def test_a_table_outlives_its_hosts_under_faults():
    tally = Counter()
    for seed in range(150):
        try:
            tally += Party(seed).play()
        except Exception as error:
            error.add_note(f"To replay it: python -m tests.net.sim party {seed}")
            raise
    assert {*party.FAULTS, "took over", "gave way", "caught up", "set aside"} <= set(tally)


@pytest.mark.parametrize("seed", [53536, 54699])
def test_a_new_host_waits_for_a_guest_that_it_had_given_up_or_that_drops_unheard(seed):
    assert Party(seed).play()["took over"]


def never_catch_up(patch):
    """A resumed host whose disk had failed then replaces its guests' longer copies."""
    patch(Succession, "is_ahead", lambda self, hello: False)


def play_without_waiting_for_guests(patch):
    gather = Succession.gather
    patch(Succession, "gather", lambda self, expected, seconds: gather(self, (), 0))


def resume_an_earlier_game(patch):
    ahead = Succession.is_ahead
    patch(Succession, "is_ahead", lambda self, hello: ahead(self, replace(hello, dealt=0)))


def never_give_way(patch):
    patch(Succession, "yields_to", lambda self, rival, summary: False)


def load_the_last_hosts_module(patch):
    patch(succession, "built_in_only", lambda bot: bot)


def share_the_tokens(patch):
    backup = Briefing.backup.fget
    patch(
        Briefing,
        "backup",
        property(lambda self: replace(backup(self), people=self._roster.holders)),
    )


def take_no_copy_once_a_move_is_made(patch):
    """A guest who left early, and hosts alone, then cuts everyone's save back to their own."""

    def reopen(self, table, *rest):
        real(self, table, *rest)
        self.succession.reopened_at = self.games.claim.have

    def wants(self, *arguments, **more):
        unplayed = self._games.claim.have == getattr(self, "reopened_at", None)
        return wants_copy(self, *arguments, **more) and unplayed

    real, wants_copy = Host._reopen, Succession.wants_copy
    patch(Host, "_reopen", reopen)
    patch(Succession, "wants_copy", wants)


def let_the_longer_copy_win_though_played_alone(patch):
    patch(copies, "played_without", lambda one, other: False)


def hand_over_without_calling(patch):
    def at_once(self, command, asker=None):
        obey(self, command, asker)
        if isinstance(command, PassTable):
            self.reached(self.handing.heir)

    obey = Host.obey
    patch(Host, "obey", at_once)


def wait_for_a_call_that_cannot_come(patch):
    patch(Succession, "_cannot_call", lambda self, rival: False)


def forget_dice_with_the_seat(patch):
    hand_out = seating.hand_out

    def forgetting(games, *others):
        games.room_record.own_dice.clear()
        return hand_out(games, *others)

    patch(seating, "hand_out", forgetting)


def adopt_without_saving(patch):
    adopt = Replica._adopt

    def unsaved(self):
        save = self._save
        self._save = save if self.table is None else lambda table: None
        adopt(self)
        self._save = save

    patch(Replica, "_adopt", unsaved)


@pytest.mark.parametrize(
    ("plant", "verdict"),
    [
        (never_catch_up, "thrown again|pulled back|a save lost|got shorter"),
        (resume_an_earlier_game, "pulled back"),
        (never_give_way, "never settled"),
        (load_the_last_hosts_module, "module"),
        (share_the_tokens, "token"),
        (adopt_without_saving, "destroyed"),
        (take_no_copy_once_a_move_is_made, "a save lost|got shorter|pulled back"),
        pytest.param(let_the_longer_copy_win_though_played_alone, "a save lost", marks=SLOW),
        (hand_over_without_calling, "out of reach"),
        pytest.param(wait_for_a_call_that_cannot_come, "never settled", marks=SLOW),
        (forget_dice_with_the_seat, "dice are gone"),
    ],
)
@pytest.mark.slow
def test_a_bug_planted_in_the_change_of_host_is_caught(plant, verdict, monkeypatch):
    plant(monkeypatch.setattr)
    with pytest.raises(Broken, match=verdict):
        for seed in range(1000):
            Party(seed).play()


def test_a_throw_that_only_some_guests_saw_is_not_thrown_again():
    tally = Counter()
    for seed in range(100):
        try:
            tally += LastThrow(seed).play()
        except Exception as error:
            error.add_note(f"To replay it: python -m tests.net.sim last-throw {seed}")
            raise
    assert tally["last_throw"] > 20 and tally["caught up"]


def test_a_new_host_that_does_not_wait_for_its_guests_is_caught(monkeypatch):
    play_without_waiting_for_guests(monkeypatch.setattr)
    with pytest.raises(Broken, match="thrown again"):
        for seed in range(100):
            LastThrow(seed).play()
