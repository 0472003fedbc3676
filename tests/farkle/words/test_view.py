import json

import msgspec

from farkle.game.notation import parse
from farkle.game.table import Seat, Table
from farkle.storage.record import new_setup
from farkle.storage.rules_file import load_rules
from farkle.words.view import view
from farkle.words.viewer import Viewer

ANN = Viewer(mine=frozenset({0}))


def game(moves="", *, rules="classic", settings=(), kind="local", names=("Ann", "Bob")):
    setup = new_setup(kind, load_rules(rules, settings), [Seat(name) for name in names])
    return Table(setup, map(parse, filter(None, moves.split(";"))))


def seen(table, viewer=ANN):
    return view(table.setup.rules, table, viewer)


def test_a_view_is_json_and_has_a_preview_for_each_pick():
    shown = seen(game("roll 123444"))
    assert json.loads(msgspec.json.encode(shown))["phase"] == "pick"
    assert [(pick.key, pick.points) for pick in shown.picks] == [
        ("1444", 500),
        ("444", 400),
        ("1", 100),
    ]
    triple = shown.picks[1]
    assert triple.keep.line.plain == "+400, 3 dice left, 28% farkle risk (three 4s)"
    assert (triple.keep.command, triple.bank.command) == ("keep 4 4 4", "bank 4 4 4")


def test_a_bank_that_falls_short_has_a_reason_and_no_command():
    bank = seen(game("roll 123346", rules="box")).picks[0].bank
    assert bank.command is None
    assert "500 to open" in bank.line.plain


def test_only_the_seat_to_move_is_offered_moves():
    other = seen(game("roll 123444"), Viewer(mine=frozenset({1})))
    assert (other.phase, other.picks, other.status.plain) == ("wait", (), "It is Ann's turn.")
    assert not any(button.primary for button in other.buttons)


def test_a_farkle_stays_in_view_until_the_next_throw():
    throw = seen(game("roll 123444;keep 1444;roll 26")).throw
    assert throw.headline.plain == "Farkle! Ann loses 500."
    assert [(die.face, die.mood) for die in throw.dice] == [(2, "farkle"), (6, "farkle")]
