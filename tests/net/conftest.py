import pytest

from tests.net.in_process import Rooms
from tests.net.players import Player


@pytest.fixture
def rooms():
    return Rooms()


@pytest.fixture
def player(tmp_path):
    """Makes players, and ends their processes afterwards."""
    made = []

    def make(name, prefix=()):
        made.append(Player(name, tmp_path / f"player-{len(made)}", prefix))
        return made[-1]

    yield make
    for each in made:
        each.stop()
