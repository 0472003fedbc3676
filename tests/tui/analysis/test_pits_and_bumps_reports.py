"""Each command that calculates counts pits, bumps and a lost bank, or says that it does not."""

import pytest

import farkle
from farkle import load_rules
from tests.in_process import json_of, run


@pytest.mark.parametrize(
    ("words", "said"),
    [
        ("strategy --set pits=200-700", "from 200 to 700, that works in 60% of turns"),
        ("strategy --set bump=0", "leave out bumps"),
        ("strategy --set farkle_penalty=last", "still stands, count that as at stake"),
        ("advise 1 5 --turn 300 --set pits=0-500", "you are in a pit, and need 500"),
        ("advise 1 5 --turn 300 --set bump=0", "leave out bumps"),
        ("advise 1 5 2 - - - --loadout weighted --scores 200", "Points above 800 in one turn"),
    ],
)
def test_points_say_what_they_leave_out(words, said):
    assert said in " ".join(run(*words.split()).stdout.split())


@pytest.mark.slow
@pytest.mark.parametrize("change", ["pits=0-900", "bump=0", "bump=last", "farkle_penalty=last"])
def test_a_games_length_is_simulated_under_the_rule(change):
    plain = load_rules("classic", ["dice=3"])
    found = farkle.length(load_rules(plain, [change, "farkle_streak=1"]), check=20_000, seed=1)
    assert not found.exact
    assert found.mean > farkle.length(plain).mean


def test_a_penalty_that_depends_on_history_has_no_long_run():
    assert json_of("strategy", "--set", "farkle_penalty=last")["long_run"] is None


def test_a_pit_that_any_bank_leaves_is_not_said_to_set_the_least_bank():
    words = "advise 1 5 --turn 300 --set pits=0-50 --set bank_minimum=300"
    assert "to get out" not in " ".join(run(*words.split()).stdout.split())
