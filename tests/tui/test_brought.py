"""What the players of a score sheet bring again, when only the length of the game changes."""

import pytest

from farkle import load_rules
from farkle.game.table import Seat
from farkle.storage.config import set_value
from tests.in_process import json_of, run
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


@pytest.mark.parametrize(("flags", "again"), [((), "eye"), (("--badge=none",), None)])
def test_a_sheet_for_phones_brings_the_same_as_one_without(flags, again, monkeypatch):
    run("score", "--rules=kcd2", "--player=Ann", "--player=Bob", "--badge=eye", typed="500\n")
    monkeypatch.setattr("tui.starting.at_a_terminal", lambda: True)
    run("score", "--web-port=0", "--address=127.0.0.1", *flags, typed="\n300\n")
    ann = json_of("show")["players"][0]
    assert (ann["score"], ann.get("badge")) == (300, again)


@pytest.mark.parametrize("names", ["", "ann, bob\n"], ids=["enter", "typed"])
def test_remembered_dice_replace_only_their_owners_dice(names, monkeypatch):
    brought = "--loadout=lucky", "--loadout=odd", "--badge=cut", "--badge=eye"
    run("score", "--rules=kcd2", "--player=Ann", "--player=Bob", *brought, typed="500\n")
    set_value("name", "Bob")
    set_value("loadout", "weighted")
    sat = []
    monkeypatch.setattr("tui.starting.at_a_terminal", lambda: True)
    monkeypatch.setattr("tui.starting.sit_in", lambda room, *rest: sat.extend(room.table.seats))
    run("score", "--rules=kcd2", typed=f"{names}\n")
    assert [seat.badge for seat in sat] == ["cut", "eye"]
    assert [seat.loadout[0].name for seat in sat] == ["Lucky die", "Weighted die"]
