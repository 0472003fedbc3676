"""Simulated strangers get nothing, and the simulation notices each door that is left open."""

from collections import Counter
from dataclasses import replace

import msgspec
import pytest

from net.door import door
from net.door.keys import KeyCheck
from net.door.verdict import Admit, Ask
from net.wire import limits
from net.wire.exchange import Exchange
from tests.net.sim.ledger import Broken
from tests.net.sim.machines import HostMachine
from tests.net.sim.strangers import PIN, TRICKS, Strangers


def test_strangers_get_nothing_and_friends_still_get_in():
    tally = Counter()
    for seed in range(8):
        try:
            tally += Strangers(seed).play()
        except Exception as error:
            error.add_note(f"To replay it: python -m tests.net.sim strangers {seed}")
            raise
    spent = {f"right code, {why}" for why in ("kicked", "locked", "guessed")}
    assert {*TRICKS, *spent, "prove_a_guess", "guessed out", "resumed"} <= set(tally)


def misjudge(patch, **wrong):
    judge = door.judge
    patch(door, "judge", lambda facts: judge(replace(facts, **wrong)))


def leave_the_door_open(patch):
    def judge(facts):
        verdict = real(facts)
        return Admit() if verdict == Ask("ask") and not facts.standing.name_taken else verdict

    real = door.judge
    patch(door, "judge", judge)


def trust_a_code_after_a_kick(patch):
    misjudge(patch, after_kick=False)


def let_an_old_token_pass_the_lock(patch):
    patch(door.Door, "keep_passes", lambda self, names: None)


def trust_a_token_from_any_address(patch):
    def judge(facts):
        return real(replace(facts, standing=replace(facts.standing, moved=False)))

    real = door.judge
    patch(door, "judge", judge)


def count_every_caller_as_local(patch):
    admit = door.Connections.admit
    patch(door.Connections, "admit", lambda self, link, ip, nearby: admit(self, link, ip, True))


def check_guesses_for_ever(patch):
    patch(KeyCheck, "guessed_out", False)


def forget_the_guesses_on_resuming(patch):
    def forgetful(self):
        remember(self)
        self._night = msgspec.structs.replace(self._night, wrong_codes=0)

    remember = HostMachine.remember
    patch(HostMachine, "remember", forgetful)


def leave_the_certificate_out_of_the_exchange(patch):
    make = Exchange.__init__
    patch(Exchange, "__init__", lambda self, side, kind, code, _: make(self, side, kind, code, PIN))


def announce_everyone_who_asks(patch):
    patch(limits, "REQUEST_NEWS", limits.Rate(1000, 1000))


def refuse_everyone_after_too_many_guesses(patch):
    def judge(facts):
        verdict = real(facts)
        return door.Refuse("busy") if facts.guessed_out and isinstance(verdict, Ask) else verdict

    real = door.judge
    patch(door, "judge", judge)


@pytest.mark.parametrize(
    ("plant", "verdict"),
    [
        (leave_the_door_open, "got in"),
        (trust_a_code_after_a_kick, "got in"),
        (let_an_old_token_pass_the_lock, "got in"),
        (trust_a_token_from_any_address, "got in"),
        (count_every_caller_as_local, "got in|a name is here"),
        (check_guesses_for_ever, "too many guesses"),
        (forget_the_guesses_on_resuming, "too many guesses"),
        (leave_the_certificate_out_of_the_exchange, "got in"),
        (announce_everyone_who_asks, "flooded"),
        (refuse_everyone_after_too_many_guesses, "a guest gave up"),
    ],
)
def test_a_bug_planted_in_the_door_is_caught(plant, verdict, monkeypatch):
    plant(monkeypatch.setattr)
    with pytest.raises(Broken, match=verdict):
        for seed in range(20):
            Strangers(seed).play()
