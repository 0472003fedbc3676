"""The tavern's rivals: their habits, their dice and their talk."""

import pytest
from hypothesis import Phase, given, settings

from ai.players.registry import built_in, make_bot
from farkle import BadInput, Bank, Keep, Roll, apply, load_rules, new_game, simulate
from farkle.game.table import Table
from farkle.rooms.bot_runner import built_in_only
from farkle.rooms.commands import AddBot, ChooseRules, Start
from farkle.rooms.rivals import LADDER, LADDER_RULES, own_dice
from farkle.rooms.seats import seats_for
from farkle.storage.record import new_setup
from farkle.words.narration import tell
from tests.kit import house_rules, play_out
from tests.net.rig import HostRig

TRADES = [rival.trade for rival in LADDER]


def table_of(rules, trades):
    return Table(new_setup("local", rules, seats_for([], trades, rules)))


@pytest.mark.parametrize(
    ("trade", "scores", "throw", "move"),
    [
        ("sellsword", (0, 0), (1, 1, 1, 5, 5, 2), Keep((1, 1, 1, 5, 5))),
        ("shepherd", (0, 0), (5, 2, 2, 3, 3, 6), Bank((5,))),
        ("tailor", (0, 0), (1, 2, 2, 2, 5, 6), Keep((1,))),
        ("tailor", (2900, 0), (1, 2, 2, 2, 5, 6), Bank((1, 2, 2, 2, 5))),
        ("miller", (0, 0), (1, 5, 5, 2, 3, 3), Keep((1, 5, 5))),
        ("miller", (0, 0), (5, 2, 2, 2, 3, 3), Bank((2, 2, 2, 5))),
        ("tinker", (500, 0), (5, 2, 2, 3, 3, 6), Bank((5,))),
        ("tinker", (0, 1500), (1, 1, 1, 5, 5, 2), Keep((1, 1, 1, 5, 5))),
    ],
)
def test_each_habit_shows(trade, scores, throw, move):
    state = apply(new_game(LADDER_RULES, "AB", scores=scores), Roll(throw))[0]
    assert make_bot(trade)(state) == move


def test_a_rival_is_built_in_and_takes_no_settings():
    assert all(built_in(trade) and built_in_only(trade) == trade for trade in TRADES)
    with pytest.raises(BadInput, match="no settings"):
        make_bot("shepherd:300")
    with pytest.raises(BadInput, match="Did you mean innkeeper"):
        make_bot("inkeeper")


@settings(max_examples=8, phases=[Phase.generate])
@given(house_rules(targets=(300, 600)).filter(lambda r: not r.farkle_penalty or r.dice > 4))
@pytest.mark.slow
def test_the_rivals_play_under_generated_house_rules(rules):
    bots = [make_bot(trade) for trade in TRADES[:-1]]
    assert play_out(table_of(rules, TRADES[:-1]), bots, 1).state.over


def test_loaded_dice_come_to_a_simulation_unless_others_are_given():
    def dice(**given):
        found = simulate(load_rules("classic"), ["miller", "tinker"], 4, jobs=1, **given)
        return [player.loadout for player in found.players]

    assert dice() == [None, ["Weighted die"] * 2 + ["Ordinary die"] * 4]
    assert dice(loadouts=["ordinary", "ordinary"]) == [None, None]


def test_loaded_dice_come_to_a_hosted_table_and_follow_its_rules():
    rig = HostRig()
    rig.host.obey(AddBot("alchemist"))
    rig.host.obey(ChooseRules.of(five := load_rules("greed")))
    rig.host.obey(Start())
    assert rig.state.players[1].loadout == own_dice("alchemist", five)
    assert [die.fair for die in rig.state.players[1].loadout] == [False] * 3 + [True] * 2


def test_table_talk_is_never_repeated_and_fits_the_result():
    table, said = table_of(load_rules("classic", target=10_000), ["miller", "tailor"]), []
    table.watch(lambda step: said.extend(each.plain for each in tell(step, table, frozenset())))
    (winner,) = play_out(table, [make_bot("miller"), make_bot("tailor")], 1).state.winners
    talk = [words for words in said if " says: " in words]
    assert len(talk) == len(set(talk)) > 4
    miller = LADDER[3].talk
    assert f"Miller says: {miller.loses if winner else miller.wins}" in talk[-2:]
