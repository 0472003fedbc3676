"""The rules that the engine, the solver and the kernel share."""

import numpy as np
import pytest

from farkle import load_rules
from farkle.rulebook.arithmetic import next_streak, penalty_due, replies
from farkle.rulebook.in_force import turns_stand_alone


@pytest.mark.parametrize(
    ("changes", "closer", "play_off", "by_place"),
    [
        ("ending=instant", -1, False, [0, 0, 0]),
        ("ending=instant", 1, True, [2, 1, 0]),
        ("ending=finish-round", -1, False, [2, 1, 0]),
        ("ending=last-turn", -1, False, [2, 2, 2]),
        ("ending=last-turn", 1, False, [0, 2, 1]),
        ("ending=last-turn exact_finish=true", -1, False, [0, 0, 0]),
        ("rounds=3", -1, False, [2, 1, 0]),
    ],
)
def test_replies_for_numbers_and_for_arrays(changes, closer, play_off, by_place):
    rules = load_rules("classic", changes.split())
    assert [replies(rules, place, 3, closer, play_off) for place in range(3)] == by_place
    assert replies(rules, np.arange(3), 3, np.full(3, closer), play_off).tolist() == by_place


def test_a_streak_is_counted_only_towards_a_penalty():
    rules, farkles = load_rules("classic", ["farkle_penalty=all"]), np.arange(3)
    assert penalty_due(rules, farkles).tolist() == [False, False, True]
    assert next_streak(rules, farkles).tolist() == [1, 2, 0]
    assert not penalty_due(load_rules("classic"), 2)
    assert not next_streak(load_rules("classic"), 0)


@pytest.mark.parametrize(
    "change", ["piggyback=true", "bump=0", "pits=100-300", "farkle_penalty=last", "tie=play-off"]
)
def test_turns_stand_alone_only_under_rules_that_are_known_to_allow_it(change):
    assert turns_stand_alone(load_rules("greed", ["farkle_penalty=all", "throws=3"]))
    assert not turns_stand_alone(load_rules("greed", [change]))
