"""A hello that waits while a server's worker checks the dice that it brings."""

import asyncio

import pytest

from farkle.errors import FarkleError
from farkle.rooms.commands import LetIn
from farkle.rulebook import verdicts
from net.serve import limits
from net.serve.checking import HelloQueue
from net.wire.refusals import Reason
from tests.net.host.test_next_game import refuse_own_dice
from tests.net.rig import HostRig


class Served(HostRig):
    def __init__(self, judge=None, **options):
        super().__init__(guest_dice=True, **options)
        verdicts._verdict.cache_clear()
        self.failures = []
        self.hellos = HelloQueue(self.host.door, judge or self.judge, self.failures.append)
        self.host.door.take_hello = self.hellos.take

    async def judge(self, check):
        await asyncio.sleep(0)
        return check.fault()

    async def settle(self):
        await asyncio.gather(*self.hellos._waiting.values())
        self.tick()
        assert not self.failures


def test_a_game_that_starts_by_itself_is_dealt_with_the_dice_that_were_waited_for():
    async def run():
        rig = Served(seats=2)
        bob = rig.join("Bob", loadout="lucky")
        assert not bob.messages
        assert rig.host.roster.names == ["Ann"]
        await rig.settle()
        assert [bool(seat.loadout) for seat in rig.host.table.seats] == [False, True]

    asyncio.run(run())


def test_the_workers_verdict_on_the_whole_game_refuses_a_guest_who_was_let_in():
    async def run():
        rig = Served()
        rig.host.games.check_game = lambda rules, seats: verdicts.check_once(
            refuse_own_dice, rules, tuple(seats)
        )
        bob = rig.join("Bob", loadout="lucky", nonce=None)
        rig.host.obey(LetIn("Bob"))
        await rig.settle()
        assert bob.got("refused")[-1]["text"] == "Too large."
        assert rig.host.roster.names == ["Ann"]

    asyncio.run(run())


def test_a_guest_who_hangs_up_meanwhile_gets_no_seat():
    async def run():
        rig = Served()
        rig.join("Bob", loadout="lucky").drop()
        await rig.settle()
        assert rig.host.roster.names == ["Ann"]

    asyncio.run(run())


async def too_busy(check):
    raise FarkleError("Busy.")


async def never_answers(check):
    await asyncio.Event().wait()


@pytest.mark.parametrize("judge", [too_busy, never_answers])
def test_without_a_verdict_only_someone_who_has_a_place_comes_in(judge, monkeypatch):
    monkeypatch.setattr(limits, "HELLO_WAIT", 0)

    async def run():
        rig = Served(judge)
        bob = rig.join("Bob", token=rig.join("Bob").token, loadout="lucky")
        cy = rig.join("Cy", loadout="lucky")
        await rig.settle()
        assert bob.got("welcome")
        assert "Their dice stay as they were. The server could not check" in rig.notices
        assert cy.refusal == Reason.BAD_DICE
        rig.host.door.take_hello = rig.host.door.decide
        assert rig.join("Cy", loadout="lucky").got("welcome")  # no false verdict was kept

    asyncio.run(run())
