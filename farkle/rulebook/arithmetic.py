"""Rules on plain whole numbers. The engine calls these very functions, and the simulator compiles
them, so they may use nothing but arithmetic and loops."""

from typing import Any

NO_BUMP, BUMP_SWAP, BUMP_LAST = -1, -2, -3  # any other bump is the score to fall to
LATEST_BANK = -1  # any other penalty is points
WHOLE_SCORE = 1 << 29  # more points than any score, with room to add two in 32 bits


def fits(points: Any, room: Any, may_land: Any, wins: Any) -> Any:
    """Does an exact finish that leaves this much room allow a keep? It also takes arrays."""
    return (points < room + may_land) | wins


def way_out(pits: Any, score: int) -> int:
    """The bank that gets out of every pit that a score is in, or 0. Each pit is a pair."""
    most = 0
    for n in range(len(pits)):
        most = max(most, (pits[n][1] - score) * (pits[n][0] <= score))
    return most


def bumped(bump: int, score: int, began: int, latest: int) -> int:
    """A bump never raises a score."""
    if bump == BUMP_SWAP:
        return began
    if bump == BUMP_LAST:
        return score - latest
    if bump == NO_BUMP:
        return score
    return bump if score > bump else min(score, 0)


def penalised(penalty: int, floor: int, score: int, latest: int) -> int:
    if penalty == LATEST_BANK:
        return score - latest
    return min(score, max(score - penalty, floor))
