"""Changing seats at a score sheet."""

import random

import pytest

from farkle import IllegalAction
from farkle.game.actions import Farkle, Reseat, Swap, Total
from farkle.game.history import turns
from farkle.game.notation import parse
from farkle.game.table import Seat, Table
from farkle.storage import record
from farkle.storage.rules_file import load_rules
from farkle.words.scorekeeping import add_from

NAMES = ["Ann", "Bob", "Cy", "Mary Jo"]


def sheet(lines, *changes, names=NAMES[:3]):
    rules = load_rules("classic", ["target=5000", *changes])
    table = Table(record.new_setup("score", rules, [Seat(name) for name in names]))
    for line in filter(None, lines.split(";")):
        table.submit(parse(f"total {line}" if line.isdigit() else line))
    return table


def coming(table, count):
    """Who plays the next turns, and in which rounds, until the game ends."""
    played = []
    while len(played) < count and not table.state.over:
        played.append(f"{table.state.player.name[0]}{table.state.round}")
        table.submit(Farkle())
    return " ".join(played)


@pytest.mark.parametrize(
    ("lines", "expected"),
    [
        ("move Cy before Ann", "C1 A1 B1 C2 A2"),
        ("50;move Cy before Bob", "C1 B1 A2 C2 B2"),
        ("50;swap Ann Bob", "B1 C1 B2 A2 C2"),
        ("50;move Ann after Cy", "B1 C1 B2 C2 A2"),
        ("50;move Cy before Ann", "C1 B1 C2 A2 B2"),
        ("50;roll 1 2 3 3 4 6;keep 1;swap Bob Cy", "B1 C1 A2 C2 B2"),
        ("50;swap Ann Bob;add Di", "B1 C1 D1 B2 A2"),
        ("50;swap Ann Bob;seat Di after Bob", "B1 D1 C1 B2 D2"),
        ("50;swap Ann Cy;remove Cy", "B1 B2 A2 B3 A3"),
        ("50;remove Cy;swap Ann Bob", "B1 B2 A2 B3 A3"),
        ("50;swap Ann Cy;undo", "B1 C1 A2 B2 C2"),
        ("50;swap Ann Cy;undo;redo", "C1 B1 C2 B2 A2"),
        ("50;swap Ann Cy;100;edit 1 200", "B1 C2 B2 A2 C3"),
    ],
)
def test_who_plays_next(lines, expected):
    assert coming(sheet(lines), 5) == expected


@pytest.mark.parametrize(
    ("ending", "expected"), [("last-turn", ["A", "C"]), ("finish-round", ["C"])]
)
def test_nobody_misses_a_last_turn(ending, expected):
    table = sheet("50;swap Ann Bob;5000", f"ending={ending}")
    assert [turn[0] for turn in coming(table, 9).split()] == expected


def test_a_piggyback_goes_to_whoever_is_now_next_but_never_to_its_banker():
    state = sheet("300;swap Bob Cy", "piggyback=true").state
    assert (state.player.name, state.offer.stake) == ("Cy", 300)
    state = sheet("farkle;farkle;300;move Cy before Ann", "piggyback=true").state
    assert (state.player.name, state.offer) == ("Cy", None)


@pytest.mark.parametrize(
    ("lines", "why"),
    [
        ("swap Ann ann", "two different"),
        ("move Ann before Bob", "already plays"),
        ("swap Ann Zed", "Nobody here"),
        ("remove Cy;swap Ann Cy", "Cy has left"),
        ("5000;swap Bob Cy", "last round"),
    ],
)
def test_refusals(lines, why):
    with pytest.raises(IllegalAction, match=why):
        sheet(lines, "ending=last-turn")


@pytest.mark.parametrize("seed", range(25))
def test_everyone_has_one_turn_a_round_and_the_save_replays(seed):
    chance, table = random.Random(seed), sheet("", "rounds=4", "tie=share", names=NAMES)
    while not table.state.over:
        one, other = chance.sample(NAMES, 2)
        side = chance.choice(["before", "after"])
        try:
            table.submit(chance.choice([Total(50), Swap(one, other), Reseat(one, side, other)]))
        except IllegalAction as refusal:
            assert "already plays" in str(refusal)
    played = sorted((turn.round, turn.seat) for turn in turns(table.moves))
    assert played == [(round_, seat) for round_ in range(1, 5) for seat in range(4)]
    again = record.decode(record.encode(table).decode())[0]
    assert (again.entries, again.state) == (table.entries, table.state)


@pytest.mark.parametrize(
    ("gone", "typed", "order"),
    [
        ("Ann", "Ann before Bob", "Ann Bob Cy"),
        ("Cy", "cy 500 before Ann", "Ann Bob Cy"),
        ("Cy", "Cy before Bob", "Ann Cy Bob"),
        ("Ann", "Di before Bob", "Di Bob Cy"),
    ],
)
def test_someone_is_added_before_another_after_a_removal(gone, typed, order):
    table = sheet(f"remove {gone}")
    table.submit(add_from(table.state, typed))
    assert table.state.names_in_order == tuple(order.split())
