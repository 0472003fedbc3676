"""Which copy of a game wins, and whose word a host takes for it."""

import pytest

from net.host.copies import wins
from net.wire.protocol import Claim, Shared
from tests.net.rig import HostRig


def guest(moves, dealt=1):
    return Claim(f"game {dealt}", dealt, moves, None)


def host(moves, surely, at_most, dealt=1):
    return Claim(f"game {dealt}", dealt, moves, Shared((1, surely), (1, at_most)))


@pytest.mark.parametrize(
    ("winner", "loser"),
    [
        pytest.param(guest(888), host(3, 2, 2), id="left early"),
        pytest.param(guest(30), host(900, 2, 2), id="left early, and played longer"),
        pytest.param(guest(30), host(5, 2, 2, dealt=2), id="left early, and dealt again"),
        pytest.param(host(888, 0, 2), host(3, 2, 2), id="both alone"),
        pytest.param(host(600, 100, 100), host(101, 100, 101), id="a move died with its host"),
        pytest.param(guest(20), host(5, 90, 90), id="a power cut"),
        pytest.param(guest(1, dealt=2), guest(300), id="a later game"),
        pytest.param(Claim("game 1", 0, 9, None), guest(8), id="one game with two dates"),
    ],
)
def test_one_copy_wins_from_either_side(winner, loser):
    assert wins(winner, loser) and not wins(loser, winner)


@pytest.mark.parametrize("cy_stays", [False, True])
def test_someone_who_left_is_believed_only_if_nobody_stayed(cy_stays):
    rig = HostRig(seats=3)
    bob, cy = rig.join("Bob"), rig.join("Cy")
    for leaver in (bob,) if cy_stays else (bob, cy):
        leaver.drop()
    back = rig.join("Bob", token=bob.token, game=rig.host.table.setup.id, have=99)
    assert bool(back.got("fetch")) != cy_stays
