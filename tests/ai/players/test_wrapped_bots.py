"""Whatever a bot is wrapped in, it still answers a piggyback for itself."""

import pickle

import pytest

import farkle
from farkle import Fresh, Take, choose, load_rules, new_game
from farkle.game.state import Offer, changed
from tui.serve.pool import _built_in_bot

START = new_game(load_rules("classic", {"piggyback": True}), "AB")


class Careful:
    def __call__(self, state):
        return farkle.legal_actions(state)[-1]

    def piggyback(self, state):
        return state.offer.dice_left > 2


WRAPPED = {
    "by name": lambda: farkle.bot("solved"),
    "in a server's worker": lambda: pickle.loads(pickle.dumps(_built_in_bot("solved"))),
    "a turn bot made of an object": lambda: farkle.turn_bot(Careful()),
}


@pytest.mark.parametrize("how", WRAPPED)
def test_a_good_offer_is_taken_and_a_poor_one_is_not(how):
    bot = WRAPPED[how]()
    assert choose(bot, changed(START, offer=Offer(3000, 5))) == Take()
    assert choose(bot, changed(START, offer=Offer(50, 1))) == Fresh()


def test_a_piggyback_given_after_the_decorator_sees_the_rules_that_the_turn_bot_does():
    bot = farkle.turn_bot(Careful().__call__)
    bot.piggyback = lambda state: farkle.score(state.rules, (3, 5)) is not None
    start = farkle.new_game(START.rules, "AB", badges=["cut"])
    assert choose(bot, changed(start, offer=Offer(50, 1))) == Take()
    assert choose(bot, changed(START, offer=Offer(50, 1))) == Fresh()
