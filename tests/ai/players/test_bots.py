import subprocess
import sys
from dataclasses import replace
from itertools import cycle, islice

import pytest
from hypothesis import given, settings

from ai.players.registry import make_bot
from farkle import PRESETS, BadInput, Bank, Keep, Player, Roll, State, apply, load_rules, new_game
from farkle.game.actions import Banked, Kept, Penalised
from farkle.rooms.rollers import seeded_roller
from tests.kit import SCORED_APART, any_rules

NAMES = ("rookie", "threshold:300", "myopic", "solved", "threshold:1000:2")


def play(rules, names, seed):
    """`apply` raises on an illegal move. No score may fall but by the penalty that it tells of."""
    bots = [make_bot(name, seed=seed) for name in names]
    state, roll = (
        new_game(rules, ["Ann", "Bob", "Cy", "Di", "Ed"][: len(names)]),
        seeded_roller(seed),
    )
    for _ in range(200_000):
        before, seat = state, state.seat
        move = bots[seat](state) if state.showing else Roll(roll(state.dice_left))
        state, events = apply(state, move)
        if state.players is not before.players:
            lost = sum(event.points for event in events if isinstance(event, Penalised))
            for place, (now, then) in enumerate(zip(state.players, before.players, strict=True)):
                assert now.score >= then.score - lost * (place == seat)
            assert lost <= rules.farkle_penalty
        if state.over:
            return state
    pytest.fail("The game did not end.")


@pytest.mark.parametrize("name", SCORED_APART)
@pytest.mark.slow
def test_400_games_of_three_bots_end(name):
    """Most are short, since it is at the opening and the ending that games differ."""
    whole, short = PRESETS[name], replace(PRESETS[name], target=min(PRESETS[name].target, 1500))
    for seed in range(400):
        rules = whole if seed < 20 else short
        final = play(rules, list(islice(cycle(NAMES), seed % 5, seed % 5 + 3)), seed)
        assert final.players[final.winners[0]].score >= rules.target


@settings(max_examples=25)
@given(any_rules(targets=(300, 1000)).filter(lambda r: not r.farkle_penalty or r.dice > 4))
def test_games_under_generated_rules_end(rules):
    assert play(rules, NAMES, 1).over


def facing(rules, dice, *scores, stake=0, farkles=0, opened=True, **more):
    rules = PRESETS[rules] if isinstance(rules, str) else rules
    me, *rivals = scores or (0, 0)
    players = [Player("Me", me, opened, farkles)]
    players += [Player(f"Rival {n}", score, True) for n, score in enumerate(rivals)]
    showing = tuple(sorted(map(int, dice)))
    return State(rules, tuple(players), len(showing), stake=stake, showing=showing, **more)


@pytest.mark.parametrize(
    ("name", "state", "move"),
    [
        ("threshold:300", facing("party", "222135"), Bank((1, 2, 2, 2, 5))),
        ("threshold:400", facing("party", "222135"), Keep((1, 2, 2, 2, 5))),
        ("threshold:300", facing("party", "123456"), Keep((1, 2, 3, 4, 5, 6))),  # hot dice
        ("threshold:300:2", facing("party", "444236"), Keep((4, 4, 4))),
        ("threshold:300:3", facing("party", "444236"), Bank((4, 4, 4))),
        ("threshold:5000", facing("classic", "123346", 900, 0), Bank((1,))),  # the target
        ("myopic", facing("party", "1234", stake=200), Keep((1,))),  # 300 is under 312.5
        ("myopic", facing("party", "1234", stake=250), Bank((1,))),
        ("solved", facing("party", "155346"), Keep((1,))),
        ("solved", facing("classic", "455", stake=150), Keep((5, 5))),
        ("solved", facing("classic", "123346", 900, 0), Bank((1,))),
        # A looming penalty: three dice are usually thrown with 350.
        ("solved", facing("facebook", "1234", stake=250), Keep((1,))),
        ("solved", facing("facebook", "1234", stake=250, farkles=2), Bank((1,))),
        # The very last turn: throw until ahead, and then stop.
        ("solved", facing("party", "12", 7000, 10_000, stake=2000, closer=1), Keep((1,))),
        ("solved", facing("party", "123346", 9950, 10_000, closer=1), Bank((1,))),
        # A shared win is half a win: better than one more throw of one die, not of five.
        ("solved", facing("party", "12", 9000, 10_000, stake=900, closer=1), Bank((1,))),
        ("solved", facing("party", "123346", 9900, 10_000, closer=1), Keep((1,))),
        ("solved", facing(load_rules(rounds=3), "12", 0, 3000, stake=900, round=3), Keep((1,))),
    ],
)
def test_a_bots_move(name, state, move):
    assert make_bot(name)(state) == move


@pytest.mark.parametrize("name", NAMES)
def test_bots_obey_the_opening_minimum(name):
    state = facing("box", "444236", opened=False)
    assert all(isinstance(make_bot(name, seed=seed)(state), Keep) for seed in range(50))


def test_a_bots_last_keep_is_told_with_its_bank():
    state = facing("classic", "666234")
    kept, banked = apply(state, make_bot("solved")(state))[1]
    assert isinstance(kept, Kept)
    assert (kept.dice, kept.score.points, banked) == ((6, 6, 6), 600, Banked(0, 600, 600))


def test_rules_do_not_leak_from_one_game_to_the_next():
    bot = make_bot("threshold:300")
    for name, points in (("classic", 2000), ("greed", 1100)):
        state = facing(name, "11112")
        assert apply(state, bot(state))[0].players[0].score == points


def test_the_rookie_varies_but_repeats_with_its_seed():
    state = facing("party", "1234", stake=300)

    def moves(seed):
        bot = make_bot("rookie", seed=seed)
        return [bot(state) for _ in range(40)]

    assert moves(1) == moves(1) != moves(2)
    assert set(moves(1)) == {Keep((1,)), Bank((1,))}


def test_a_threshold_banks_even_where_all_dice_are_always_hot():
    rules = replace(load_rules("classic", ["dice=1"]), rounds=5)
    assert make_bot("threshold:100")(facing(rules, "1")) == Bank((1,))


def test_names_may_be_in_any_case_with_numbers_as_people_write_them():
    assert make_bot(" Threshold: 1,000 ") == make_bot("threshold:1k")


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("solvd", "Did you mean solved"),
        ("", "The bots are"),
        ("threshold", "threshold:POINTS"),
        ("threshold:lots", "not a whole number"),
        ("threshold:-5", "from 0 to"),
        ("threshold:300:7", "from 1 to 6"),
        ("myopic:3", "takes no settings"),
        ("mine.py", "write mine:play"),
        ("nowhere:play", "no module nowhere"),
        ("own_bots:ply", "Did you mean own_bots:play"),
        ("own_bots:play:3", "can't be made"),
        ("own_broken:play", "ZeroDivisionError"),
    ],
)
def test_a_bad_name_is_refused_with_its_cause(name, cause, tmp_path, monkeypatch):
    (tmp_path / "own_bots.py").write_text("def play(state): return state.showing\n")
    (tmp_path / "own_broken.py").write_text("1 / 0\n")
    monkeypatch.syspath_prepend(tmp_path)
    with pytest.raises(BadInput, match=cause):
        make_bot(name)


def test_a_bot_loads_numpy_only_to_move_and_never_numba():
    code = (
        "import sys, farkle, ai.players.registry as bots;"
        "game = farkle.new_game(farkle.Rules(), 'AB');"
        "bot = bots.make_bot('solved');"
        "print(sorted({'numpy', 'numba'} & set(sys.modules)));"
        "bot(farkle.apply(game, farkle.Roll((1, 2, 3, 3, 4, 6)))[0]);"
        "print(sorted({'numpy', 'numba'} & set(sys.modules)))"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "[]\n['numpy']\n"
