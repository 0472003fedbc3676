"""The kernel plays the engine's very games, under any rules and with any dice and bots."""

from unittest.mock import patch

import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

import farkle
from ai.selfplay import by_engine, by_kernel, store
from ai.selfplay.match import Match
from ai.simulator.run import in_kernel, play_chunk, simulate
from farkle import bank_rule, legal_actions, load_rules, turn_bot
from farkle.storage.catalogue import parse_loadout
from tests.kit import any_loadout, house_rules

BUILT_IN = ("solved", "rookie", "threshold:300", "chaser", "fussy", "myopic", "threshold:600:2")


@turn_bot
def by_faces(state):
    """It tells apart throws that pay alike, and heeds the minimum, any set, offer and limit."""
    moves = legal_actions(state)
    bold = state.stake < state.minimum + 50 * state.showing[-1] + 100 * len(state.sets)
    bold &= state.throws_left != 1
    return moves[sum(state.showing) % 2 % len(moves) if bold else -1]


by_faces.piggyback = lambda state: state.offer.stake * state.offer.dice_left > 700


@bank_rule
def watchful(score, rival, stake, dice_left):
    return stake >= 90 * dice_left + min(rival - score, 1500) // 4


OWN = {"by_faces": by_faces, "watchful": watchful}


def match_of(rules, bots, loadouts=(), seed=1):
    functions = {place: OWN[name] for place, name in enumerate(bots) if name in OWN}
    return Match(rules, tuple(bots), seed, False, tuple(loadouts), functions)


def rows(results):
    columns = results.scores, results.turns, results.winners, results.all_turns
    return list(zip(*(column.tolist() for column in columns), strict=True))


def assert_same_games(match, games):
    """Twice, since the second time the kernel and its lanes play from what they remember."""
    assert in_kernel(match)
    engine = rows(by_engine.play_games(match, games))
    with patch.object(by_engine, "play_games", side_effect=AssertionError("left to the engine")):
        assert rows(by_kernel.play_games(match, games)) == engine
        assert rows(by_kernel.play_games(match, games)) == engine


def game(words, *dice):
    preset, *changes = words.split()
    rules = load_rules(preset, changes)
    return rules, [parse_loadout(each, rules) for each in dice]


GAMES = [
    ("classic target=2500 piggyback=true opening=350",),
    ("party target=1500 piggyback=true add_to_triple=true hot_dice=must",),
    ("classic target=2000 exact_finish=true piggyback=true",),
    ("classic exact_finish=true keep_all=true scoring.single_five=100 dice=4", "odd", "weighted"),
    ("classic target=2000 farkle_penalty=all farkle_streak=2 toxic=22",),
    ("facebook target=1500 piggyback=true score_floor=-500",),
    ("greed rounds=1 opening=0 dice=2 tie=play-off",),
    ("greed target=300 dice=3 tie=play-off piggyback=true",),
    ("classic target=3000 scoring.hands.666=win keep_all=true",),
    ("classic target=2500 pits=0-300,500-1200,2200-2600 opening=350 piggyback=true",),
    ("classic target=2000 pits=500-1000,1500-2000 bump=200 exact_finish=true",),
    ("greed target=1000 dice=3 bump=swap tie=play-off farkle_penalty=last farkle_streak=2",),
    ("classic rounds=6 dice=3 bump=last farkle_penalty=150 piggyback=true",),
    ("classic target=2000 bump=last farkle_penalty=last farkle_streak=1 piggyback=true",),
    ("kcd2 target=1500 dice=4 add_to_triple=true", "weighted, devil's head, weighted", "odd"),
    ("classic target=1000 dice=5 confirm=alike,straight bank_dice=2",),
    ("box target=2000 throws=3 confirm=all hot_dice=must piggyback=true",),
    ("classic dice=4 throws=2 exact_finish=true keep_all=true confirm=alike", "odd", "weighted"),
    ("kcd2 target=1000 dice=4 throws=2 bank_minimum=200 add_to_triple=true", "devil's head"),
    ("classic target=600 dice=4 exact_finish=true confirm=alike",),
    ("classic throws=1 piggyback=true ending=finish-round",),
]


@pytest.mark.parametrize("words", GAMES, ids=lambda words: words[0])
@pytest.mark.slow
def test_every_bot_under_house_rules(words):
    rules, dice = game(*words)
    assert_same_games(match_of(rules, (*BUILT_IN[:6], *OWN), dice * 4), range(3, 27))


@pytest.mark.slow
@pytest.mark.parametrize("words", GAMES, ids=lambda words: words[0])
def test_perfect_under_house_rules(words, monkeypatch):
    monkeypatch.setattr("ai.chances.contest.WAIT_FOR_A_COMMAND", 0.3)  # most get the estimate
    rules, dice = game(*words)
    assert_same_games(match_of(rules, ["perfect"] * 2, dice), range(20))
    assert_same_games(match_of(rules, ["perfect", "myopic", "perfect"], dice), range(12))


@pytest.mark.slow
@settings(max_examples=40)
@given(
    st.data(), house_rules(), st.lists(st.sampled_from([*BUILT_IN, *OWN]), min_size=1, max_size=4)
)
def test_generated_rules_and_dice(data, rules, bots):
    assume(rules.dice > 4 or rules.rounds or not rules.farkle_penalty)  # else it may never end
    loadouts = [data.draw(any_loadout(rules)) for _ in bots[:2]]
    assert_same_games(match_of(rules, bots, loadouts), range(10))


def test_a_bank_rule_that_throws_on_leaves_the_same_dice_to_throw():
    # Near an exact finish a bank may leave out a scoring die, and so has a choice of which.
    rules, dice = game("classic target=1000 dice=4 exact_finish=true", "weighted, odd, even")
    bold = bank_rule(lambda score, rival, stake, dice_left: stake >= 2000)
    assert_same_games(Match(rules, ("bold",), 1, False, tuple(dice), {0: bold}), range(40))


def test_moves_that_are_remembered_in_a_pit_are_not_made_outside_it():
    rules, _ = game("classic target=2500 pits=0-600,1000-1900")
    assert_same_games(match_of(rules, ["myopic", "solved"]), range(80))


def test_one_result_on_any_number_of_cores():
    rules, dice = game("kcd2 dice=4 piggyback=true", "odd, weighted")
    bots = "watchful", "solved", "by_faces", "rookie"
    whole = play_chunk(match_of(rules, bots, dice), range(5000))[0]
    for jobs in (1, 3):
        assert simulate([match_of(rules, bots, dice)], 5000, jobs=jobs).tallies == [whole]


@pytest.mark.parametrize("bots", [("perfect", "solved"), ("watchful", "by_faces", "chaser")])
@pytest.mark.slow
def test_forgetting_tables_changes_no_game(bots, monkeypatch):
    rules = load_rules("classic")
    roomy = rows(by_kernel.play_games(match_of(rules, bots), range(200)))
    monkeypatch.setattr(store, "FEWEST_ENTRIES", 1 << 10)
    monkeypatch.setattr(store, "MOST_ENTRIES", 1 << 16)
    assert rows(by_kernel.play_games(match_of(rules, bots), range(200))) == roomy


def test_a_game_whose_tables_fit_no_store_goes_through_the_engine(monkeypatch):
    monkeypatch.setattr(store, "FEWEST_ENTRIES", 64)
    monkeypatch.setattr(store, "MOST_ENTRIES", 64)
    match = match_of(load_rules("classic"), BUILT_IN[:2])
    assert rows(by_kernel.play_games(match, range(5))) == rows(
        by_engine.play_games(match, range(5))
    )


@pytest.mark.parametrize("least", [0, 400])
def test_a_turn_bot_may_look_at_the_scores_to_answer_a_piggyback(least):
    def bot(state):
        return legal_actions(state)[-1]

    bot.piggyback = lambda state: state.offer.stake > least and state.player.score < 500
    rules = load_rules("classic", ["piggyback=true"])
    marked, bare = (farkle.simulate(rules, [b, "myopic"], 40, seed=1) for b in (turn_bot(bot), bot))
    assert marked == bare
