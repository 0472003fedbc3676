"""A hello that waits while a server's worker checks the dice that it brings."""

import asyncio

import pytest

from farkle.errors import FarkleError
from farkle.rooms.commands import Cohost, LetIn
from farkle.rulebook import verdicts
from farkle.storage.catalogue import parse_loadout
from net.serve import limits
from net.serve.checking import CommandQueue, HelloQueue
from net.web.dialling import ANSWER_TIME
from net.wire.refusals import Reason
from tests.net.host.test_next_game import refuse_own_dice
from tests.net.rig import HostRig
from tui.serve import pool
from tui.serve.worker import TooMuch


class Served(HostRig):
    def __init__(self, judge=None, **options):
        super().__init__(guest_dice=True, **options)
        verdicts._verdict.cache_clear()
        self.failures = []
        self.hellos = HelloQueue(self.host.door, judge or self.judge, self.failures.append)
        door = self.host.door
        self.commands = CommandQueue(door, judge or self.judge, self.failures.append, self.hellos)
        door.take_hello, door.take_command = self.hellos.take, self.commands.take

    async def judge(self, check):
        await asyncio.sleep(0)
        return check.fault()

    async def settle(self):
        await asyncio.gather(*self.hellos.answers, *self.commands._waiting)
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


class HeldJudge:
    """Gives no verdict until it is let go."""

    def __init__(self):
        self.asked, self.go = [], asyncio.Event()

    async def __call__(self, check):
        self.asked.append(check)
        await self.go.wait()
        return check.fault()


def test_few_hellos_wait_and_those_who_hang_up_leave_no_work(monkeypatch):
    monkeypatch.setattr(limits, "WAITING_HELLOS", 2)

    async def run():
        rig = Served(judge := HeldJudge())
        for n in range(2, 8):
            gone = rig.join("Zed", loadout=f"1:1:1:1:1:{n}")
            await asyncio.sleep(0)
            assert not gone.messages
            gone.drop()
        bob, cy, di = (rig.join(name, loadout="lucky") for name in ("Bob", "Cy", "Di"))
        assert di.refusal == Reason.BAD_DICE
        assert rig.join("Ed").got("welcome")
        judge.go.set()
        await rig.settle()
        assert bob.got("welcome")
        assert cy.got("welcome")
        assert len(judge.asked) == 2  # the first Zed's, and the lucky die's

    asyncio.run(run())


def test_a_check_that_outlasts_the_wait_is_made_once_and_serves_the_next_try(monkeypatch):
    monkeypatch.setattr(limits, "HELLO_WAIT", 0)

    async def run():
        rig = Served(judge := HeldJudge())
        for _ in range(2):
            bob = rig.join("Bob", loadout="lucky")
            await rig.settle()
            assert bob.refusal == Reason.BAD_DICE
        judge.go.set()
        await asyncio.sleep(0)
        assert rig.join("Bob", loadout="lucky").got("welcome")
        assert len(judge.asked) == 1

    asyncio.run(run())


@pytest.mark.parametrize("kept", ["set aside", "had"])
def test_without_a_verdict_a_guest_gets_the_dice_that_the_table_kept(kept):
    async def run():
        rig = Served(too_busy)
        record, lucky = rig.host.room_record, parse_loadout("lucky", rig.host.games.rules)
        if kept == "had":
            (earlier := rig.join("Bob", loadout="lucky", token="b" * 32)).say("leave")
            assert earlier.got("welcome")
        else:
            record.loadouts = [lucky]
        verdicts._verdict.cache_clear()
        rig.join("Bob", token="b" * 32)
        await rig.settle()
        assert rig.host.roster.by_name("Bob").loadout == lucky
        assert list(record.own_dice.values()) == [lucky]
        assert not record.loadouts

    asyncio.run(run())


@pytest.mark.parametrize("orders", ["letin start", "letin lock start", "setrules letin start"])
def test_a_deal_or_a_lock_waits_for_a_guest_who_was_let_in(orders):
    async def run():
        rig = Served()
        cy = rig.join("Cy")
        rig.host.obey(Cohost("Cy"))
        rig.join("Bob", loadout="lucky", nonce=None)
        cy.peer.phone, pings = True, len(cy.got("ping"))
        for order in orders.split():
            cy.say(order, **{"settings": ["opening=350"]} if order == "setrules" else {})
        assert len(cy.got("ping")) > pings  # or its page would give up on the tap
        await rig.settle()
        assert [seat.name for seat in rig.host.table.seats] == ["Ann", "Cy", "Bob"]

    asyncio.run(run())


def test_a_phone_is_answered_before_its_page_gives_up(monkeypatch):
    assert limits.PAGES_HELLO_WAIT < ANSWER_TIME
    monkeypatch.setattr(limits, "PAGES_HELLO_WAIT", 0)

    async def run():
        rig = Served(never_answers)
        bob, phone = rig.join("Bob", loadout="lucky"), rig.connect()
        phone.peer.phone = phone.peer.with_code = True
        phone.say("hello", version=2, name="Cy", token="c" * 32, loadout="lucky")
        await rig.hellos.answers[1]
        assert (bob.refusal, phone.refusal) == (None, Reason.BAD_DICE)

    asyncio.run(run())


class StandIn:
    """For a worker. Each job has the next of these ends, or else finds no fault."""

    def __init__(self, *ends):
        self.ends, self.jobs = list(ends), 0

    async def run(self, work):
        self.jobs += 1
        end = self.ends.pop(0) if self.ends else ""
        if end is TooMuch:
            raise TooMuch("Too much.")
        return await never_answers(work) if end is None else end


def test_a_check_waits_for_no_solve_until_its_table_has_had_too_many_slow_checks():
    async def run():
        quick, long, check = StandIn(TooMuch), StandIn(None), verdicts.Check(int, ())
        table = pool._TablesJobs(quick, quick, long)
        slow_job = asyncio.create_task(table.check_total(str))
        await asyncio.sleep(0)
        judged = asyncio.create_task(table.judge(check))
        await asyncio.sleep(0)
        assert (judged.done(), slow_job.done(), long.jobs) == (True, False, 1)
        slow_job.cancel()
        quick.ends, quick.jobs = [TooMuch] * 9, 0
        for _ in range(9):
            await table.judge(check)
        assert (quick.jobs, long.jobs) == (limits.SLOW_CHECKS.burst, 10)

    asyncio.run(run())
