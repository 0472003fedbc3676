"""Phones that come to a game part-way are told it as a terminal is."""

from net.web.log import RoomLog
from tests.kit import played


def test_the_last_rounds_call_is_told_however_long_ago_it_came():
    names = [f"P{n}" for n in range(8)]
    turns = ["total 1000", *["roll 123444, keep 1, roll 22346"] * 5]
    log = RoomLog(played(", ".join(turns), "box", "target=1000", names=names))
    assert b"The score to beat is P0's 1,000." in log.after(0)
    assert log.latest_play.plain == "Farkle! P5 loses 100."
