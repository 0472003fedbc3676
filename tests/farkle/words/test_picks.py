"""Keeps are previewed once for all tables, from only part of a position."""

import random

import pytest

from farkle.game.actions import Bank, Keep
from farkle.game.engine import apply, legal_actions
from farkle.game.notation import spell
from farkle.game.state import throw_risk
from farkle.storage.catalogue import parse_loadout
from farkle.storage.rules_file import load_rules
from farkle.words.moves import bank_from
from farkle.words.preview import GO_ON_PICKING, picks, preview, refused_picks
from tests.kit import HOUSE_KEYS, any_throw, played, table_for

EACH_RULE = [{key: values[-1]} for key, values in HOUSE_KEYS.items()]
TOGETHER = [{"throws": 2, "opening": 400}, {"throws": 2, "pits": "100-1500"}]


@pytest.mark.parametrize("changes", EACH_RULE + TOGETHER, ids=str)
def test_each_keep_is_previewed_as_the_whole_position_would_have_it(changes):
    chance, rules = random.Random(1), load_rules("classic", {"target": 3000} | changes)
    table = table_for(rules, loadouts=[(), parse_loadout("4:1:1:1:1:1", rules)])
    while not (state := table.state).over and table.number < 100:
        legal = legal_actions(state)
        if state.showing:  # the page's Bank button takes the first pick, if no dice are picked
            assert picks(state)[0].bank.picked == bank_from(state, "").dice
            kind = Bank if state.must_bank else Keep
            listed = {spell(move) for move in legal if isinstance(move, kind)}
            assert listed <= {pick.move.command for pick in picks(state)}  # so `?` shows them all
        if state.showing and not state.must_bank:
            risks = {pick.keep: pick.risk for pick in picks(state)}
            for keep in (move for move in legal if isinstance(move, Keep)):
                after = apply(state, keep)[0]
                assert risks[preview(state, keep)] == (0 if after.over else throw_risk(after))
        table.submit(chance.choice(legal) if legal else any_throw(state, chance))


def test_a_pick_is_unfinished_only_if_it_scores_nothing_yet():
    refused = refused_picks(played("roll 122236", "classic", "keep_all=yes").state)
    assert refused["22"] == refused["12"] == GO_ON_PICKING
    assert refused["1"].plain.endswith(": 1 2 2 2.")
    assert refused["13"].plain == "The 3 doesn't score."
