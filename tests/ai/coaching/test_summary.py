"""A review in a few sentences."""

from dataclasses import replace

import pytest

from ai.coaching.review import judged
from ai.coaching.summary import summaries, summary
from ai.solver import cache
from ai.solver.grid import grid_for
from farkle.game.notation import parse
from farkle.game.table import Seat, Table
from farkle.storage.record import new_setup
from farkle.storage.rules_file import load_rules
from farkle.text import percent

TIMID = "roll 1 2 2 3 4 6; bank 1"
WASTEFUL = "roll 1 1 1 1 2 3; bank 1"
FARKLE = "roll 2 2 3 3 4 6"


def game(*turns, changes=()):
    rules = load_rules("classic", ["target=2000", *changes])
    moves = [parse(move) for turn in turns for move in turn.split("; ")]
    return Table(new_setup("score", rules, [Seat("Ann"), Seat("Bob")]), moves)


def test_a_player_is_told_their_luck_and_only_their_two_worst_choices():
    table = game(TIMID, FARKLE, WASTEFUL, FARKLE, TIMID, "roll 1 1 1 1 1 5; bank 1 1 1 1 1 5")
    found, (ann, bob) = judged(table), summaries(table)
    assert len(found.mistakes) == 3 and len(ann) == 3
    assert ann[1] == (
        "In round 2 you threw 1 1 1 1 2 3 and banked 1, but banking 1 1 1 1 would have added "
        f"{percent(found.mistakes[0].cost, 1)} in chance of winning."
    )
    assert "and banked 1, but keeping 1 and throwing on would" in ann[2]
    assert bob[0].startswith("You were lucky")
    assert bob[1:] == ["You made no mistake that mattered."]


@pytest.mark.parametrize(
    ("luck", "by_chance", "told"),
    [
        (0.01, True, "Your luck was about average."),
        (0.3, True, "You were lucky: your throws added 30% to your chance of winning."),
        (-0.3, True, "You were unlucky: your throws took 30% off your chance of winning."),
        (-1.2, True, "You were unlucky: your throws were enough to lose a game."),
        (0.05, False, "You were lucky: your throws were worth about 500 points more than average."),
    ],
)
def test_luck_is_put_in_plain_words(luck, by_chance, told):
    found = judged(game(FARKLE))
    found = replace(found, by_chance=by_chance, players=(replace(found.players[0], luck=luck),))
    assert summary(found, 0) == [told, "No choices were made, so there is no play to judge."]


def test_a_game_that_is_slow_to_solve_is_judged_by_points(monkeypatch):
    monkeypatch.setattr("ai.coaching.summary.LONGEST_SOLVE", 0)
    table = game(WASTEFUL, changes=["target=2350"])
    assert summaries(table)[0][1].endswith(" points on average.")
    assert not cache.path_for(grid_for(table.start.rules, table.start.players, (0, 1))).exists()
