"""The bots and the simulator under pits, bumps and a penalty that undoes a bank."""

import numpy as np
import pytest

from ai.players.goals import Goal, goal_for
from ai.players.registry import make_bot
from ai.selfplay import by_engine, by_kernel
from ai.selfplay.match import Match
from ai.turn.choices import handed_on
from ai.turn.stakes import StakeValues, Terms, for_points
from farkle import Bank, Keep, Roll, apply, load_rules, new_game
from farkle.game.state import changed


def facing(changes, dice, scores, banks=(), **more):
    start = new_game(load_rules("classic", changes, target=4000), "AB", scores=scores)
    players = changed(start.players[0], banks=banks), start.players[1]
    state = changed(start, players=players, dice_left=len(dice), **more)
    return apply(state, Roll(dice))[0]


@pytest.mark.parametrize("name", ["threshold:300", "myopic", "solved", "chaser", "fussy", "rookie"])
def test_a_bot_throws_on_until_it_is_out_of_a_pit(name):
    state = facing(["pits=500-1500"], (1, 2), (500, 0), stake=800)
    assert make_bot(name, seed=1)(state) == Keep((1,))


def test_solved_guards_a_large_bank_and_risks_a_small_one():
    changes, bot = ["farkle_penalty=last", "farkle_streak=1"], make_bot("solved")
    throw = (1, 2, 3, 4, 6)
    assert bot(facing(changes, throw, (3000, 0), (2950, 50))) == Keep((1,))
    assert bot(facing(changes, throw, (3000, 0), (50, 2950))) == Bank((1,))


@pytest.mark.parametrize(("bump", "move"), [("0", Bank), ("none", Keep)])
def test_in_the_last_turn_drawing_level_is_enough_if_it_bumps(bump, move):
    state = facing([f"bump={bump}", "rounds=1"], (1, 2, 3, 4, 6, 6), (3000, 2900), seat=1)
    assert make_bot("solved")(state) == move((1,))


@pytest.mark.parametrize(
    ("bump", "scores", "banks", "goal"),
    [
        ("last", (3000, 2900), (3000,), Goal.LAST),
        ("last", (3000, 2900), (), Goal.TIE),
        ("swap", (0, -100), (), Goal.LAST),
        ("500", (0, -100), (), Goal.TIE),
    ],
)
def test_drawing_level_counts_as_a_win_only_if_the_leader_falls(bump, scores, banks, goal):
    changes = [f"bump={bump}", "rounds=1", "farkle_penalty=500"]
    state = facing(changes, (1, 2, 3, 4, 6, 6), scores, banks, seat=1)
    assert goal_for(state) == (goal, 100)
    assert apply(state, Bank((1,)))[0].winners == ((1,) if goal is Goal.LAST else (0, 1))


@pytest.mark.parametrize(("seat", "share"), [(0, 1), (1, 0)])
def test_the_last_bank_of_a_game_is_handed_to_nobody(seat, share):
    changes = ["piggyback=true", "opening=0", "rounds=1"]
    assert handed_on(facing(changes, (1, 2), (0, 0), seat=seat)) == share


@pytest.mark.slow
@pytest.mark.parametrize(
    "changes",
    [
        ["farkle_penalty=500", "farkle_streak=1", "score_floor=0"],
        ["bump=last", "head_start=300", "rounds=1"],
        ["piggyback=true", "rounds=2"],
    ],
)
def test_the_kernel_knows_the_floor_the_leaders_bank_and_the_last_turn(changes):
    rules = load_rules("classic", [*changes, "opening=0"], target=2000)
    match, games = Match(rules, ("solved",) * 3, seed=1), range(100)
    expected = by_engine.play_games(match, games)
    assert by_kernel.play_games(match, games).scores.tolist() == expected.scores.tolist()


@pytest.mark.slow
def test_a_game_that_undoes_more_banks_than_the_kernel_holds_is_still_the_same(monkeypatch):
    rules = load_rules("classic", ["dice=2", "bump=0", "farkle_penalty=last", "rounds=200"])
    match, games = Match(rules, ("myopic", "myopic"), seed=1), range(40)
    expected, play, left = by_engine.play_games(match, games), by_engine.play_games, []
    monkeypatch.setattr(by_engine, "play_games", lambda *a: left.append(a) or play(*a))
    assert by_kernel.play_games(match, games).scores.tolist() == expected.scores.tolist()
    assert 0 < len(left) < len(games)


@pytest.mark.parametrize("changes", [[], ["hot_dice=must"], ["throws=3"], ["scoring.hands.66=win"]])
@pytest.mark.parametrize(
    "terms", [Terms(minimum=725), Terms(cost=900), Terms(300, 20_000)], ids=str
)
def test_a_table_read_from_the_plain_one_is_the_one_worked_out_afresh(changes, terms):
    rules, stakes = load_rules("classic", ["dice=4", *changes]), np.arange(0, 15_000, 50)
    read, afresh = for_points(rules, (), terms), StakeValues(rules, (), terms)
    assert read.by_node(stakes)[0] == pytest.approx(afresh.by_node(stakes)[0])


@pytest.mark.parametrize(
    ("minimum", "short", "share"), [(0, 50, 0), (0, 100, 1), (300, 300, 0), (300, 350, 1)]
)
def test_nothing_is_handed_to_a_rival_who_has_no_room_for_it(minimum, short, share):
    changes = ["piggyback=true", "exact_finish=true", "opening=0", f"bank_minimum={minimum}"]
    state = facing(changes, (5, 2), (0, 4000 - short), stake=max(minimum - 50, 0))
    assert handed_on(state) == share == bool(apply(state, Bank((5,)))[0].offer)
