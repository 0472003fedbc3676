"""What the players of a score sheet bring again, when only the length of the game changes."""

import pytest

from farkle import load_rules
from farkle.game.table import Seat
from tests.in_process import run
from tui.brought import as_last_time


@pytest.mark.parametrize(
    ("badge", "length", "again"),
    [
        ("eye", {"target": 2000}, "eye"),
        ("eye", {"rounds": 5}, "eye"),
        ("tin-headstart", {"rounds": 5}, None),  # such a game has no target to take a share of
    ],
)
def test_the_same_badge_is_worn_if_it_can_be(badge, length, again):
    run("score", "--rules=kcd2", "--player=Ann", "--player=Bob", f"--badge={badge}", typed="500\n")
    seats = as_last_time([Seat("Ann"), Seat("Bob")], load_rules("kcd2", **length))
    assert seats[0].badge == again
