"""Keeps are previewed once for all tables, from only part of a position."""

import random

import pytest

from farkle.game.actions import Keep
from farkle.game.engine import apply, legal_actions
from farkle.game.state import throw_risk
from farkle.storage.catalogue import parse_loadout
from farkle.storage.rules_file import load_rules
from farkle.words.moves import bank_from
from farkle.words.preview import picks, preview
from tests.kit import HOUSE_KEYS, any_throw, table_for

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
        if state.showing and not state.must_bank:
            risks = {pick.keep: pick.risk for pick in picks(state)}
            for keep in (move for move in legal if isinstance(move, Keep)):
                after = apply(state, keep)[0]
                assert risks[preview(state, keep)] == (0 if after.over else throw_risk(after))
        table.submit(chance.choice(legal) if legal else any_throw(state, chance))
