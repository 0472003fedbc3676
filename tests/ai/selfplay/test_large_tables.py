"""A game with real dice seats up to 20, and the kernel plays it as the engine does."""

import pytest

from farkle.game.state import MOST_PLAYERS
from tests.ai.selfplay.test_same_games import assert_same_games, game, match_of


@pytest.mark.slow
@pytest.mark.parametrize(
    ("words", "bots"),
    [
        ("classic target=3000", ["threshold:300"] * 12),
        ("classic target=2000", ["solved", "myopic"] * (MOST_PLAYERS // 2)),
        ("greed rounds=1 opening=0 dice=1 tie=play-off", ["solved"] * MOST_PLAYERS),
        ("classic target=1000 bump=last piggyback=true", ["rookie", "chaser"] * 10),
        ("classic target=500 dice=3 tie=play-off", ["perfect"] * 9),
    ],
)
def test_the_kernel_plays_the_engines_games(words, bots):
    assert_same_games(match_of(game(words)[0], bots), range(2 if "perfect" in bots else 40))
