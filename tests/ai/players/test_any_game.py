"""The built-in bots under house rules and with weighted dice."""

import pytest
from hypothesis import Phase, given, settings
from hypothesis import strategies as st

from ai.players import endless
from ai.players.registry import make_bot
from ai.selfplay.match import gives_up
from farkle import BadInput, Bank, Keep, Roll, apply, legal_actions, load_rules, new_game
from farkle.game.actions import Fresh, Take
from farkle.game.engine import choose
from farkle.game.state import MOST_PLAYERS, Offer, changed
from farkle.rooms.bot_spec import BotSpec, bot_seat
from farkle.storage.catalogue import parse_loadout
from tests.kit import any_loadout, house_rules, play_out, table_for

SIMPLE = ("rookie", "threshold:300", "myopic", "solved")


def facing(changes, dice="", scores=(0, 0), loadout="", target=4000, **more):
    rules = load_rules("classic", changes, target=target)
    loadouts = [parse_loadout(loadout, rules)] if loadout else []
    state = changed(new_game(rules, "AB", scores=scores, loadouts=loadouts), **more)
    if not dice:
        return state
    state = changed(state, dice_left=len(dice))
    return apply(state, Roll(list(map(int, dice)), state.in_play if loadout else ()))[0]


@settings(max_examples=12, phases=[Phase.generate])
@given(
    house_rules(targets=(300, 600)).filter(lambda r: not r.farkle_penalty or r.dice > 4), st.data()
)
@pytest.mark.slow
def test_games_under_generated_house_rules_and_dice_end(rules, data):
    loadouts = [data.draw(any_loadout(rules)) if rules.dice < 6 else ()] * 4
    table = table_for(rules, "ABCD", loadouts=loadouts)
    assert play_out(table, [make_bot(name, seed=1) for name in SIMPLE], 1).state.over


@pytest.mark.parametrize("name", [*SIMPLE, "perfect"])
def test_a_rich_piggyback_is_taken_and_a_poor_one_is_not(name):
    bot = make_bot(name, seed=1)
    for offer, answer in ((Offer(1000, 5), Take()), (Offer(150, 1), Fresh())):
        assert choose(bot, facing({"piggyback": True}, target=1100, offer=offer)) == answer


def test_a_simulation_does_not_give_up_on_the_longest_game_that_a_table_allows():
    turns = endless.LONGEST_GAME  # each
    assert not gives_up(idle=turns, turns=turns * MOST_PLAYERS)


def test_a_game_is_refused_if_no_seats_dice_can_outrun_the_penalty(monkeypatch):
    monkeypatch.setattr(endless, "LONGEST_GAME", 50)
    rules = load_rules("classic", ["farkle_penalty=500"], target=3000)
    poor = parse_loadout("0:9:0:0:0:0 x2, 0:0:9:0:0:0 x2, 0:0:0:9:0:0, 1:0:0:0:0:99", rules)
    endless.check_reachable(rules, [poor, ()])
    endless.check_reachable(rules, [poor, parse_loadout("odd", rules)])
    with pytest.raises(BadInput, match="never end"):
        endless.check_reachable(rules, [poor, poor])


def test_a_bot_with_no_hook_declines():
    state = facing({"piggyback": True}, offer=Offer(3000, 5))
    assert choose(lambda state: legal_actions(state)[0], state) == Fresh()


@pytest.mark.parametrize("name", SIMPLE)
@pytest.mark.parametrize(
    "state",
    [
        facing({"exact_finish": True}, "115236", (3900, 0)),
        facing({"scoring.hands": {"2 3": "win"}}, "111235"),
        facing({"hot_dice": "must", "add_to_triple": True}, "15", (3900, 0)),
    ],
)
def test_a_win_on_the_spot_is_never_missed(name, state):
    for seed in range(20):
        assert apply(state, choose(make_bot(name, seed=seed), state))[0].winners == (0,)


@pytest.mark.parametrize("name", SIMPLE)
def test_a_whole_score_is_not_risked_for_little(name):
    state = facing({"farkle_penalty": "all", "farkle_streak": 1}, "1234", (3000, 0))
    assert choose(make_bot(name, seed=1), state) == Bank((1,))


@pytest.mark.parametrize(
    ("state", "move"),
    [
        (facing({}, "666234", target=10_000), Bank((6, 6, 6))),
        (facing({"add_to_triple": True}, "666234", target=10_000), Keep((6, 6, 6))),
        # A rival would gladly take over 1,100 and four dice.
        (facing({}, "12334", stake=1000), Bank((1,))),
        (facing({"piggyback": True}, "12334", stake=1000), Keep((1,))),
        # Needing 100 is the easiest finish, and one die is a poor way to find it.
        (facing({"exact_finish": True}, "12", (3600, 0), stake=200), Bank((1,))),
        (facing({}, "112344", loadout="weighted, unlucky"), Keep((1,), (1,))),
        (
            facing(
                {"add_to_triple": True, "ending": "last-turn"}, "12", (0, 3000), stake=900, closer=1
            ),
            Keep((1,)),
        ),
    ],
)
def test_solved_plays_to_the_rule(state, move):
    assert choose(make_bot("solved"), state) == move


def test_solved_beats_myopic_at_an_exact_finish_with_piggybacks():
    rules = load_rules("classic", {"exact_finish": True, "piggyback": True}, target=1500)
    bots, wins = [make_bot("solved"), make_bot("myopic")], 0
    for seed in range(300):
        seat = seed % 2
        wins += play_out(table_for(rules), bots[:: 1 - 2 * seat], seed).state.winners == (seat,)
    assert wins > 165


@pytest.mark.parametrize(
    ("name", "kind", "module"),
    [
        (" Threshold: 300 : 2", "threshold", ""),
        ("threshold:lots", "threshold", ""),
        ("miller", "miller", ""),
        ("miller:play", "", "miller"),
        ("my.bots:make:3", "", "my.bots"),
    ],
)
def test_a_name_alone_says_whether_it_loads_code(name, kind, module):
    spec = BotSpec.parse(name)
    assert (spec.kind, spec.module) == (kind, module)


def test_a_seat_is_named_after_its_bots_function_or_kind():
    bots = "mine:play", "my.bots:make:3", "Threshold: 300"
    assert [bot_seat(bot, []).name for bot in bots] == ["Play", "Make 3", "Threshold 300"]
