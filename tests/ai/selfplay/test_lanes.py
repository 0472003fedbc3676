"""Lanes play only from moves that are already known, so each match here is played twice."""

from unittest.mock import patch

import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from ai.selfplay import by_engine, by_kernel
from ai.selfplay.match import Match
from farkle import legal_actions, load_rules, turn_bot
from tests.kit import any_rules

BOTS = ("solved", "threshold:300", "myopic", "threshold:600:2") * 2


@turn_bot
def by_faces(state):
    moves = legal_actions(state)
    return moves[0 if state.stake < state.minimum + 50 * state.showing[-1] else -1]


def share_in_lanes(match, games):
    """Of all turns. The games must come out as without lanes, and as through the engine."""
    play, turns = by_kernel.play_usual_throws, []

    def counting(*given):
        play(*given)
        turns.append(given[-2]["decided"].sum())

    with patch.object(by_kernel, "play_usual_throws"):
        without = by_kernel.play_games(match, games)
    with patch.object(by_kernel, "play_usual_throws", counting):
        found = by_kernel.play_games(match, games)
    assert [each.tolist() for each in found] == [each.tolist() for each in without]
    assert found.scores[:3].tolist() == by_engine.play_games(match, games[:3]).scores.tolist()
    return sum(turns) / found.turns.sum()


@pytest.mark.parametrize("name", ["classic", "box", "zilch", "facebook"])
@pytest.mark.parametrize("length", [{"target": 10_000}, {"rounds": 12}])
@pytest.mark.slow
def test_lanes_play_most_turns_and_change_no_game(name, length):
    rules = load_rules(name, {**length, "head_start": 150})
    assert share_in_lanes(Match(rules, BOTS[:3], seed=1), range(5, 205)) > 0.5


def test_a_turn_bot_shares_the_lanes_with_a_built_in_one():
    rules, bots = load_rules("box", target=5000), ("solved", "by_faces")
    assert share_in_lanes(Match(rules, bots, seed=2, functions={1: by_faces}), range(150)) > 0.5


@settings(max_examples=20)
@given(any_rules(), st.integers(1, 8), st.sampled_from([3, 70]))
@pytest.mark.slow
def test_lanes_change_no_game_under_generated_rules(rules, seats, games):
    assume(rules.dice > 4 or rules.rounds or not rules.farkle_penalty)  # else it may never end
    share_in_lanes(Match(rules, BOTS[:seats], seed=5), range(games))
